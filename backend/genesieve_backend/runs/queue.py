"""The queue of parts. The database is the truth: each step is a conditional UPDATE, safe to repeat.

Callers commit. Whatever changes both a run and its parts locks the run first, so nothing deadlocks.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Update,
    and_,
    bindparam,
    event,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)
from sqlalchemy.orm import Session, aliased

from genesieve_backend.database import Now
from genesieve_backend.tables import ACTIVE, ASSEMBLY, Part, Run, Worker

log = logging.getLogger(__name__)

OPEN = ("waiting", "running")


@dataclass(frozen=True)
class Claim:
    """One attempt at a part. Once it is not the latest, nothing that it reports is taken."""

    part_id: int
    attempt: int
    run_id: str
    name: str

    def __str__(self) -> str:
        return f"run {self.run_id} part {self.name} attempt {self.attempt}"


_CLAIM = (Part.id, Part.attempt, Part.run_id, Part.name)


def enqueue(session: Session, run: Run, names: Sequence[str], runs_before: int) -> None:
    """Give each part its turn, by fair queueing.

    A run's turns start at the one being served, and are as far apart as its parts are long, so a small
    run goes between two parts of a large one. Each run that its user already has in the queue spaces
    them further, so nobody crowds others out by sending many.
    """
    serving = session.scalar(select(func.max(Part.turn)).where(Part.state == "running"))
    start = serving or session.scalar(select(func.min(Part.turn)).where(Part.state == "waiting")) or 0
    step = (1 + runs_before) * run.part_seconds
    turns = {name: start + step * number for number, name in enumerate(names, 1)}
    turns[ASSEMBLY] = turns[names[-1]]
    session.execute(insert(Part), [{"run_id": run.id, "name": n, "turn": turn} for n, turn in turns.items()])


@cache  # as with the other statements that are sent often, building one costs more than running it
def ready() -> Select[int, str]:
    """The parts that could start now. A run's assembly waits for all its others."""
    part, other = aliased(Part, name="ready"), aliased(Part)
    unfinished = exists().where(other.run_id == part.run_id, other.id != part.id, other.state != "done")
    return (
        select(part.id, part.run_id)
        .where(part.state == "waiting", or_(part.name != ASSEMBLY, ~unfinished))
        .order_by(part.turn, part.id)
    )


def claim(session: Session, worker_id: str, cuda: bool = False) -> Claim | None:
    taken = session.connection().execute(_claiming(cuda), {"claimant": worker_id}).first()
    return Claim(*taken) if taken else None


@cache
def _claiming(cuda: bool) -> Update:
    waiting = ready()
    part_id, run_id = waiting.selected_columns
    if not cuda:  # with no card anywhere, such a run is taken, and fails with the reason
        a_card = exists().where(Worker.cuda, Worker.expires > Now())
        waiting = waiting.where(~and_(exists().where(Run.id == run_id, Run.needs_cuda), a_card))
    first = waiting.with_only_columns(part_id).limit(1).with_for_update(skip_locked=True)
    return (
        update(Part)
        .where(Part.id == first.scalar_subquery(), Part.state == "waiting")
        .values(state="running", worker_id=bindparam("claimant"), attempt=Part.attempt + 1)
        .returning(*_CLAIM)
    )


def mark_started(session: Session, run_id: str) -> None:
    queued = update(Run).where(Run.id == run_id, Run.state == "queued")
    session.execute(queued.values(state="running", started=Now()))


def report(session: Session, claim: Claim, **values: Any) -> bool:
    """Change a claimed part. False if the claim no longer holds."""
    held = update(Part).where(
        Part.id == claim.part_id, Part.attempt == claim.attempt, Part.state == "running"
    )
    return session.scalar(held.values(**values).returning(Part.id)) is not None


def finish(session: Session, claim: Claim, score: float | None, seconds: float) -> bool:
    return report(session, claim, state="done", share=1.0, stage="", score=score, seconds=seconds)


def conclude(session: Session, claim: Claim, seconds: float, headline: dict[str, Any]) -> bool:
    """Finish the assembly, and with it the run."""
    _lock(session, claim.run_id)
    return finish(session, claim, None, seconds) and end(session, claim.run_id, "done", headline=headline)


def fail(session: Session, claim: Claim, error: str) -> bool:
    """Fail the run, for a reason that another attempt would meet again."""
    _lock(session, claim.run_id)
    held = report(session, claim, state="dropped")
    return held and end(session, claim.run_id, "failed", error=error.replace("\0", " "))


def retry(session: Session, claim: Claim, reason: str, max_attempts: int) -> None:
    """Give a part that died another attempt, or fail its run if it has had them all."""
    _lock(session, claim.run_id)
    if not report(session, claim, failures=Part.failures + 1):
        return
    log.warning("%s: %s", claim, reason)
    if session.scalars(select(Part.failures).where(Part.id == claim.part_id)).one() < max_attempts:
        put_back(session, claim)
    else:
        fail(session, claim, f"Part {claim.name} was given up after {max_attempts} attempts, as {reason}.")


def put_back(session: Session, claim: Claim) -> None:
    report(session, claim, state="waiting", worker_id=None, stage="", share=0.0)


def end(session: Session, run_id: str, state: str, **values: Any) -> bool:
    """End a run that is active, and drop what is left of its parts."""
    active = update(Run).where(Run.id == run_id, Run.state.in_(ACTIVE))
    if session.scalar(active.values(state=state, finished=Now(), **values).returning(Run.id)) is None:
        return False
    session.execute(update(Part).where(Part.run_id == run_id, Part.state.in_(OPEN)).values(state="dropped"))
    words = ": ".join(filter(None, [state, values.get("error")]))
    event.listen(session, "after_commit", lambda _: log.info("run %s: %s", run_id, words), once=True)
    return True


def claims(session: Session, *conditions: ColumnElement[bool]) -> list[Claim]:
    running = select(*_CLAIM).where(Part.state == "running", *conditions).order_by(Part.run_id)
    return [Claim(*row) for row in session.execute(running)]


@cache
def alive() -> Select[Any]:
    return select(Worker.id).where(Worker.expires > Now())


def workers(session: Session) -> int:
    """How many are alive."""
    return len(session.execute(alive()).all())


def count(session: Session, rows: Select[*tuple[Any, ...]]) -> int:
    return session.scalars(select(func.count()).select_from(rows.subquery())).one()


def _lock(session: Session, run_id: str) -> None:
    session.execute(select(Run.id).where(Run.id == run_id).with_for_update())
