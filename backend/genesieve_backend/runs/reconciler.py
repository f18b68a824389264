"""Keeps the queue moving whatever was lost: wakes idle workers, and frees dead workers' parts."""

import logging
import threading

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from genesieve_backend.database import Now
from genesieve_backend.runs import queue
from genesieve_backend.site import Site
from genesieve_backend.tables import Part, Worker

log = logging.getLogger(__name__)

SILENT = "its worker stopped answering: see the workers' logs, then run it again"


class Reconciler:
    """A thread of the API. It alone talks to the broker, so that no request waits on one that is down."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.broker_answers = False
        self._last_look = self._watching_since = 0.0
        self._nudged = threading.Event()
        self._stopped = False

    def start(self) -> None:
        threading.Thread(target=self._loop, name="reconciler", daemon=True).start()

    def nudge(self) -> None:
        """Look at once: there is a new run."""
        self._nudged.set()

    def stop(self) -> None:
        self._stopped = True
        self.nudge()

    def _loop(self) -> None:
        from genesieve_backend import broker  # Celery is slow to import, and the first page does not need it

        app = broker.celery_app(self.site.config)
        trouble = ""
        while not self._stopped:
            self._nudged.clear()
            try:
                with self.site.sessions.begin() as session:
                    self.free_expired(session, session.scalars(select(Now())).one())
                    wanted = _wanted(session)
                try:
                    broker.wake(app, wanted)
                except Exception:
                    self.broker_answers = False
                    raise
                self.broker_answers, trouble = True, ""
            except Exception as error:
                if trouble != (trouble := type(error).__name__):
                    log.warning("The queue is held up, and will go on by itself: %s", error)
            self._nudged.wait(min(0.5, self.site.config.lease_seconds / 8))

    def free_expired(self, session: Session, now: float) -> None:
        lease = self.site.config.lease_seconds
        # After a gap (a laptop's sleep, the database's restart) every lease has run out through no
        # fault of its worker, so each gets the time to renew.
        if now - self._last_look > lease / 2:
            self._watching_since = now
        self._last_look = now
        if now - self._watching_since < lease:
            return
        for claim in queue.claims(session, Part.worker_id.not_in(queue.alive())):
            queue.retry(session, claim, SILENT, self.site.config.max_attempts)
        if expired := session.scalars(select(Worker.id).where(Worker.expires < now)).all():
            session.execute(delete(Worker).where(Worker.id.in_(expired), Worker.expires < now))


def _wanted(session: Session) -> int:
    """How many workers to wake. A busy one needs no message, as it claims its next part by itself."""
    busy = select(Part.worker_id).where(Part.state == "running")
    idle = queue.count(session, queue.alive().where(Worker.id.not_in(busy)))
    return idle and queue.count(session, queue.ready().limit(idle))
