"""The web application."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, Depends, FastAPI
from starlette.middleware.gzip import GZipMiddleware

from genesieve_backend import health
from genesieve_backend.apart import apart
from genesieve_backend.config import Config
from genesieve_backend.datasets import routes as datasets
from genesieve_backend.dependencies import current_user
from genesieve_backend.errors import Problem
from genesieve_backend.guard import Guard
from genesieve_backend.handlers import add_handlers
from genesieve_backend.pages import routes as pages
from genesieve_backend.pathways import routes as pathways
from genesieve_backend.predictions import routes as predictions
from genesieve_backend.results import routes as results
from genesieve_backend.runs import routes as runs
from genesieve_backend.runs.kinds import KINDS
from genesieve_backend.runs.reconciler import Reconciler
from genesieve_backend.site import Site
from genesieve_backend.users import routes as users

# These answer without a token, or check it themselves.
OPEN: list[APIRouter] = [
    health.router,
    users.router,
    pages.router,
]
# The first route that matches wins, so the results' /api/runs/{run_id}/{file} comes last.
SIGNED_IN: list[APIRouter] = [
    datasets.router,
    runs.router,
    predictions.router,
    pathways.router,
    results.router,
]


def create_app(config: Config) -> FastAPI:
    """The app of a site that is already set up: see `startup.set_up`."""
    app = FastAPI(
        title="genesieve",
        version=version("genesieve"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        responses={"4XX": {"model": Problem, "description": "A refusal, with its cause and remedy"}},
    )
    app.state.site = Site(config)
    app.state.reconciler = Reconciler(app.state.site)
    for router in SIGNED_IN:
        app.include_router(router, dependencies=[Depends(current_user)])
    for router in OPEN:
        app.include_router(router)
    add_handlers(app)
    app.add_middleware(GZipMiddleware, minimum_size=16_384, compresslevel=1)
    app.add_middleware(Guard, hosts=config.hosts)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # Each upload that waits for a reader holds a thread, and must leave some for other requests.
    current_default_thread_limiter().total_tokens = 200
    app.state.reconciler.start()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    yield
    app.state.reconciler.stop()
    app.state.site.engine.dispose()


def _warm_up() -> None:
    """Pay for the first upload's and the first run's imports while the user is still choosing a file."""
    apart(int)
    for kind in KINDS.values():
        import_module(kind.module)
