"""One worker process: a Celery worker with one task and one compute thread."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from genesieve.dataset import Dataset
from genesieve.settings import Settings
from genesieve_backend import broker, logs
from genesieve_backend.config import Config
from genesieve_backend.database import Now
from genesieve_backend.runs.kinds import KINDS
from genesieve_backend.site import Site
from genesieve_backend.tables import Worker
from genesieve_worker.parts import Labour

log = logging.getLogger(__name__)

STARTING, IDLE = -1, 0


@dataclass(frozen=True)
class Post:
    """What a worker is given by its supervisor."""

    config: Config
    worker_id: str
    card: str | None
    doing: Any  # a number that both can see: STARTING, IDLE or the id of a part

    def renew_lease(self, site: Site) -> None:
        expires, cuda = Now() + self.config.lease_seconds, self.card is not None
        with site.sessions.begin() as session:
            session.merge(Worker(id=self.worker_id, host=socket.gethostname(), cuda=cuda, expires=expires))


def warm_up() -> None:
    """Run a tiny study, so that no user's part waits for torch and the rest to load."""
    for module in ("celery.worker", "celery.worker.consumer", *(kind.module for kind in KINDS.values())):
        import_module(module)
    values = np.random.default_rng(0).normal(size=(20, 8)).astype(np.float32)
    samples, genes = ([str(number) for number in range(size)] for size in values.shape)
    data = Dataset(values, samples, genes, labels=np.array(["a", "b"] * 10))
    job = KINDS["analysis"].job(data, Settings(n_genes=2, folds=2, repeats=1, device="cpu"))
    job.assemble({part: job.compute(part) for part in job.parts})


def work(post: Post) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the supervisor, which ends this process
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    if post.card is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = post.card
    if sys.platform != "win32":
        os.nice(5)  # pages stay quick while every core computes
    logs.configure()
    warm_up()

    def announce(part_id: int) -> None:
        post.doing.value = part_id

    site = Site(post.config, durable=False)
    labour = Labour(site, post.worker_id, post.card is not None, announce)
    app = broker.celery_app(post.config)
    app.set_current()

    @app.task(name=broker.WAKE)  # type: ignore[untyped-decorator]
    def wake() -> None:
        try:
            labour.drain()
        except Exception:  # Celery would carry on, and the claim would be held for ever
            log.exception("worker %s: cannot go on", post.worker_id)
            os._exit(1)

    controller = app.WorkController(
        hostname=post.worker_id,
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    import_module("celery.app.trace").setup_worker_optimizations(app, post.worker_id)
    post.renew_lease(site)  # before the first claim, which would otherwise look abandoned
    announce(IDLE)
    labour.drain()
    controller.start()


def _end_with_supervisor() -> None:
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os._exit(1)
