"""What a woken worker does: claim the fairest waiting part, compute it, store it, and claim the next."""

import json
import logging
import math
import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.jobs import Job, Progress
from genesieve_backend import store
from genesieve_backend.errors import DISK_FULL, is_disk_full
from genesieve_backend.runs import queue
from genesieve_backend.runs.kinds import KINDS, RESULT
from genesieve_backend.runs.queue import Claim
from genesieve_backend.site import Site
from genesieve_backend.tables import ASSEMBLY, Part, Run

log = logging.getLogger(__name__)

T = TypeVar("T")

REPORT_EVERY = 0.25  # seconds
OUT_OF_MEMORY = "it ran out of memory: use fewer workers, a smaller study or a larger machine"


class Lost(BaseException):
    """The run was cancelled, or the part went to another worker. No `except Exception` may stop this."""


class Labour:
    def __init__(
        self, site: Site, worker_id: str, cuda: bool = False, announce: Callable[[int], None] = lambda _: None
    ) -> None:
        """`announce` is told the id of each part as it starts, and 0 as it ends."""
        self.site, self.worker_id, self.cuda, self.announce = site, worker_id, cuda, announce

    def drain(self) -> None:
        """Work until no part waits."""
        while claim := self._persist(self._claim):
            self.announce(claim.part_id)
            try:
                self._attempt(claim)
            except Lost:
                log.info("%s: no longer wanted", claim)
            finally:
                self.announce(0)
        _job.cache_clear()  # so that a deleted study's matrix does not stay mapped

    def _claim(self, session: Session) -> Claim | None:
        # A claim that was committed, but whose answer was lost with the connection, is still ours.
        ours = queue.claims(session, Part.worker_id == self.worker_id)
        return ours[0] if ours else queue.claim(session, self.worker_id, self.cuda)

    def _attempt(self, claim: Claim) -> None:
        run = self._persist(lambda session: self._start(session, claim))
        try:
            (self._assemble if claim.name == ASSEMBLY else self._compute)(run, claim)
        except Exception as error:
            if is_disk_full(error):  # first, since recording the failure takes space too
                store.remove(self.site.store.run(run) / "parts")
            self._persist(partial(self._blame, claim, error))

    def _start(self, session: Session, claim: Claim) -> Run:
        run = session.get(Run, claim.run_id)
        if run is None:
            raise Lost
        if run.state == "queued":
            queue.mark_started(session, run.id)
        return run

    def _compute(self, run: Run, claim: Claim) -> None:
        start = time.monotonic()
        output = self._job_of(run).compute(claim.name, self._progress(claim))
        # Every attempt yields the same output, so a late one that overwrites it does no harm.
        store.write(self._output(run, claim.name), output.model_dump_json().encode(), durable=False)
        score = output.score if output.score is not None and math.isfinite(output.score) else None
        seconds = time.monotonic() - start
        self._persist(lambda session: queue.finish(session, claim, score, seconds))

    def _assemble(self, run: Run, claim: Claim) -> None:
        start, job, folder = time.monotonic(), self._job_of(run), self.site.store.run(run)

        def output(name: str) -> Any:
            try:
                return job.output.model_validate_json(self._output(run, name).read_bytes())
            except (FileNotFoundError, ValidationError):  # after a power cut, a restore or an upgrade
                return job.compute(name, self._progress(claim))

        result = job.assemble({name: output(name) for name in job.parts})
        store.write(folder / RESULT, result.model_dump_json().encode())
        headline, seconds = KINDS[run.kind].headline(result), time.monotonic() - start
        if self._persist(lambda session: queue.conclude(session, claim, seconds, headline)):
            store.remove(folder / "parts")

    def _blame(self, claim: Claim, error: Exception, session: Session) -> None:
        if isinstance(error, InputError) or is_disk_full(error):
            queue.fail(session, claim, DISK_FULL if is_disk_full(error) else str(error))
        elif queue.claims(session, Part.id == claim.part_id, Part.attempt == claim.attempt):
            log.error("%s: raised", claim, exc_info=error)
            fault = f"it raised {type(error).__name__}: the worker's log says more"
            reason = OUT_OF_MEMORY if isinstance(error, MemoryError) else fault
            queue.retry(session, claim, reason, self.site.config.max_attempts)

    def _progress(self, claim: Claim) -> Progress:
        due = time.monotonic() + REPORT_EVERY

        def report(stage: str, share: float) -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            try:
                with self.site.sessions.begin() as session:
                    if not queue.report(session, claim, stage=stage, share=float(share)):
                        raise Lost
            except OperationalError:
                pass  # the part can go on while the database is away
            due = time.monotonic() + REPORT_EVERY

        return report

    def _persist(self, change: Callable[[Session], T]) -> T:
        """Commit a change, waiting for as long as the database is away."""
        warned = False
        while True:
            try:
                with self.site.sessions.begin() as session:
                    return change(session)
            except OperationalError as error:
                if not warned:
                    log.warning("Waiting for the database: %s", error.orig)
                warned = True
                time.sleep(0.5)

    def _job_of(self, run: Run) -> Job[Any, Any, Any]:
        return _job(run.kind, self.site.store.reading(run), json.dumps(run.settings))

    def _output(self, run: Run, name: str) -> Path:
        return self.site.store.run(run) / "parts" / f"{name}.json"


@lru_cache(maxsize=8)
def _job(kind: str, reading: Path, settings: str) -> Job[Any, Any, Any]:
    return KINDS[kind].job(Dataset.load(reading), KINDS[kind].settings.model_validate_json(settings))
