"""Starts a machine's workers and keeps them alive.

It renews their leases, which a worker deep in one long numerical call could not, and ends a worker
whose part is no longer wanted.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from genesieve_backend.runs import queue
from genesieve_backend.site import Site
from genesieve_backend.tables import Part, Worker, new_id
from genesieve_worker.worker import IDLE, STARTING, Post, warm_up, work

log = logging.getLogger(__name__)

TICK = 0.1  # seconds, as are the next two
PATIENCE = 0.5  # for a worker to notice by itself that its part was cancelled
PAUSE_AFTER_BAD_START = 2
MOST_BY_DEFAULT = 8  # a login node's hundred cores are not all ours


class Child:
    def __init__(self, site: Site, processes: Any, card: str | None) -> None:
        self.post = Post(site.config, new_id(), card, processes.RawValue("q", STARTING))
        self.id = self.post.worker_id
        self.renewed = -float("inf")
        self.unwanted: tuple[int, float] | None = None  # a part, and since when
        self.dismissed = False
        site.engine.dispose()  # no connection survives a fork
        self.process = processes.Process(target=work, args=(self.post,), daemon=True)
        self.process.start()
        log.info("worker %s: started as process %d", self.id, self.process.pid)

    @property
    def doing(self) -> int:
        return int(self.post.doing.value)

    def dismiss(self) -> None:
        self.dismissed = True
        self.process.kill()
        self.process.join()

    @property
    def cause_of_death(self) -> str:
        code = self.process.exitcode
        if code == -signal.SIGKILL:
            return (
                "its worker was killed, most likely for lack of memory: use fewer workers or a larger machine"
            )
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return f"its worker died ({how}): the worker's log says more"


class Supervisor:
    def __init__(self, site: Site, size: int | None, attached: bool) -> None:
        """`size` is by default a worker a card, or else a core. `attached` stops it when its input ends."""
        self.site, self.attached = site, attached
        cards = _cards()
        size = size or len(cards) or min(_cores(), MOST_BY_DEFAULT)
        self.cards = [cards[number % len(cards)] if cards else None for number in range(size)]
        # Forked workers share one loaded torch, and restart at once. CUDA and macOS do not allow it.
        self.forks = sys.platform == "linux" and not cards
        self.processes = multiprocessing.get_context("fork" if self.forks else "spawn")
        self.children: list[Child] = []
        self.stopping = False

    def run(self) -> None:
        if self.forks:
            warm_up()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "stopping", True))
        if self.attached:
            threading.Thread(target=self._stop_with_input, daemon=True).start()
        self.children = [Child(self.site, self.processes, card) for card in self.cards]
        try:
            while not self.stopping:
                with suppress(SQLAlchemyError):  # the database is away, as the workers will say
                    self._tend()
                time.sleep(TICK)
        finally:
            self._stop()

    def _stop_with_input(self) -> None:
        os.read(0, 1)
        self.stopping = True

    def _tend(self) -> None:
        for number, child in enumerate(self.children):
            if child.process.is_alive():
                self._renew(child)
                self._enforce_cancel(child)
            if not child.process.is_alive() and not self.stopping:
                with self.site.sessions.begin() as session:
                    self._bury(session, child)
                if child.doing == STARTING:
                    time.sleep(PAUSE_AFTER_BAD_START)
                self.children[number] = Child(self.site, self.processes, child.post.card)

    def _renew(self, child: Child) -> None:
        lease = self.site.config.lease_seconds
        # By the wall clock, which unlike the monotonic one goes on during a laptop's sleep.
        if child.doing != STARTING and abs(time.time() - child.renewed) > lease / 5:
            child.post.renew_lease(self.site)
            child.renewed = time.time()

    def _enforce_cancel(self, child: Child) -> None:
        if (part_id := child.doing) <= IDLE:
            return
        with self.site.sessions() as session:
            its = select(Part.state).where(Part.id == part_id, Part.worker_id == child.id)
            wanted = session.scalar(its) in ("running", "done")
        if wanted:
            child.unwanted = None
        elif child.unwanted is None or child.unwanted[0] != part_id:
            child.unwanted = part_id, time.monotonic()
        elif time.monotonic() - child.unwanted[1] > PATIENCE and child.doing == part_id:
            log.info("worker %s: ended, as its part is no longer wanted", child.id)
            child.dismiss()

    def _bury(self, session: Session, child: Child) -> None:
        if not child.dismissed:
            log.warning("worker %s: died with status %d", child.id, child.process.exitcode)
        for claim in queue.claims(session, Part.worker_id == child.id):
            if child.dismissed:
                queue.put_back(session, claim)
            else:
                queue.retry(session, claim, child.cause_of_death, self.site.config.max_attempts)
        session.execute(delete(Worker).where(Worker.id == child.id))

    def _stop(self) -> None:
        for child in self.children:
            child.dismiss()
        with suppress(SQLAlchemyError), self.site.sessions.begin() as session:  # or the leases run out
            for child in self.children:
                self._bury(session, child)


def _cards() -> list[str]:
    import torch

    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    count = torch.cuda.device_count()
    return visible.split(",")[:count] if visible else [str(card) for card in range(count)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
