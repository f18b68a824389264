"""The app's one document, its static files, and the API's reference."""

import gzip
from functools import cache
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined

from genesieve import example
from genesieve.comparison.settings import CompareSettings
from genesieve.figures.labels import METRICS
from genesieve.options import ReadOptions
from genesieve.settings import Settings
from genesieve_backend.pages import reference
from genesieve_backend.pages.forms import form_fields

STATIC = Path(str(files("genesieve_frontend") / "static"))
# Browsers keep the app's own files, and ask each time whether they have changed.
REVALIDATE = {"Cache-Control": "no-cache"}
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}

router = APIRouter(include_in_schema=False)


@router.get("/")
@router.get("/studies/{study}")
@router.get("/runs/{run}")
@router.get("/runs/{run}/beside/{other}")
def app_page() -> HTMLResponse:
    return HTMLResponse(_app_document(), headers=REVALIDATE)


@router.get("/docs")
def reference_page(request: Request) -> HTMLResponse:
    api = request.app.openapi()
    page = _templates().get_template("reference.html")
    return HTMLResponse(page.render(operations=reference.operations(api), records=reference.records(api)))


@router.get("/static/plotly-{version}.js")
def plotly_script(request: Request) -> Response:
    """From the plotly wheel. Its address changes with its version, so it is fetched once."""
    packed = "gzip" in request.headers.get("Accept-Encoding", "")
    headers = FOR_GOOD | ({"Content-Encoding": "gzip"} if packed else {})
    return Response(_plotly(packed), media_type="text/javascript", headers=headers)


@router.get("/static/{path:path}")
async def static_file(request: Request, path: str) -> Response:
    response = await StaticFiles(directory=STATIC).get_response(path, request.scope)
    response.headers.update(REVALIDATE)
    return response


@cache
def _templates() -> Environment:
    loader = PackageLoader("genesieve_frontend")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals["plotly"] = f"/static/plotly-{version('plotly')}.js"
    return templates


@cache
def _app_document() -> str:
    page = _templates().get_template("app.html")
    return page.render(
        modules=sorted(module.name for module in (STATIC / "js").glob("*.js")),
        example_credit=example.CREDIT,
        metrics=list(METRICS.items()),
        reading=form_fields(ReadOptions),
        settings=form_fields(Settings),
        compare_settings=form_fields(CompareSettings),
    )


@cache
def _plotly(packed: bool) -> bytes:
    script = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return gzip.compress(script, compresslevel=3) if packed else script
