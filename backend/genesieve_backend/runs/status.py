"""How far runs are."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from genesieve_backend.runs import queue
from genesieve_backend.runs.schemas import RunStatus, RunSummary
from genesieve_backend.tables import ACTIVE, Part, Run, Study

_COLUMNS = ("id", "kind", "name", "state", "error", "settings", "headline", "created", "started", "finished")
_PART = (Part.name, Part.state, Part.stage, Part.share, Part.score, Part.attempt, Part.seconds, Part.turn)


def summaries(session: Session, user_id: str) -> list[RunSummary]:
    unfinished = select(Run.id).where(Run.user_id == user_id, Run.state != "done")
    shares = (
        select(Part.run_id, func.avg(Part.share)).where(Part.run_id.in_(unfinished)).group_by(Part.run_id)
    )
    runs = select(Run, Study.name).join(Study).where(Run.user_id == user_id).order_by(Run.created.desc())
    rows = session.execute(runs).all()
    progress = dict(session.execute(shares).all())
    return [RunSummary(**_summary(run, study, progress.get(run.id, 1.0))) for run, study in rows]


def status(session: Session, run: Run) -> RunStatus:
    parts = session.execute(select(*_PART).where(Part.run_id == run.id).order_by(Part.id)).all()
    study = session.scalar(select(Study.name).where(Study.id == run.study_id)) or ""
    workers = queue.count(session, queue.alive())
    progress = sum(part.share for part in parts) / max(1, len(parts))
    running = [part.stage for part in parts if part.state == "running" and part.stage]
    return RunStatus(
        **_summary(run, study, progress),
        stage=running[0] if running else "",
        parts=[part._asdict() for part in parts],
        place=_place(session, parts) if run.state == "queued" and parts else None,
        seconds_left=_seconds_left(session, run, parts, workers)
        if workers and parts and run.state in ACTIVE
        else None,
        workers=workers,
    )


def _summary(run: Run, study: str, progress: float) -> dict[str, Any]:
    columns = {name: getattr(run, name) for name in _COLUMNS}
    return columns | {"dataset_id": run.study_id, "dataset_name": study, "progress": progress}


def _place(session: Session, parts: Sequence[Any]) -> int:
    ahead = select(Part.run_id).where(Part.state == "waiting", Part.turn < parts[0].turn).distinct()
    return 1 + queue.count(session, ahead)


def _seconds_left(session: Session, run: Run, parts: Sequence[Any], workers: int) -> float:
    """The run's own work at its pace so far, and that of the parts of others whose turns come first."""
    timed = [part.seconds for part in parts if part.seconds is not None]
    each = sum(timed) / len(timed) if timed else run.part_seconds
    left = [1 - part.share for part in parts[:-1] if part.state != "done"]
    ahead = (
        select(Part.run_id, func.count().label("parts"))
        .where(Part.state == "waiting", Part.turn < parts[-1].turn, Part.run_id != run.id)
        .group_by(Part.run_id)
        .subquery()
    )
    theirs = select(func.sum(ahead.c.parts * Run.part_seconds)).join_from(
        ahead, Run, Run.id == ahead.c.run_id
    )
    return float(
        max(each * max(left, default=0), (each * sum(left) + (session.scalar(theirs) or 0)) / workers)
    )
