"""How far runs are."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from genesieve_backend.runs import queue
from genesieve_backend.runs.schemas import RunStatus, RunSummary
from genesieve_backend.tables import ACTIVE, Part, Run, Study

_COLUMNS = ("id", "kind", "name", "state", "error", "settings", "headline", "created", "started", "finished")

# Built once, since every open page sends them again and again.
_PARTS = (
    select(Part.name, Part.state, Part.stage, Part.share, Part.score, Part.attempt, Part.seconds, Part.turn)
    .where(Part.run_id == bindparam("run"))
    .order_by(Part.id)
)
_STUDY = select(Study.name).where(Study.id == bindparam("study"))
_AHEAD = (
    select(func.count(Part.run_id.distinct()), func.coalesce(func.sum(Run.part_seconds), 0.0))
    .join_from(Part, Run)
    .where(Part.state == "waiting", Part.turn < bindparam("turn"), Part.run_id != bindparam("run"))
)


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
    parts = session.execute(_PARTS, {"run": run.id}).all()
    study = session.scalar(_STUDY, {"study": run.study_id}) or ""
    workers = queue.workers(session)
    progress = sum(part.share for part in parts) / max(1, len(parts))
    running = [part.stage for part in parts if part.state == "running" and part.stage]
    return RunStatus(
        **_summary(run, study, progress),
        stage=running[0] if running else "",
        parts=[part._asdict() for part in parts],
        place=1 + _ahead(session, run, parts[0])[0] if run.state == "queued" and parts else None,
        seconds_left=_seconds_left(session, run, parts, workers)
        if workers and parts and run.state in ACTIVE
        else None,
        workers=workers,
    )


def _summary(run: Run, study: str, progress: float) -> dict[str, Any]:
    columns = {name: getattr(run, name) for name in _COLUMNS}
    return columns | {"dataset_id": run.study_id, "dataset_name": study, "progress": progress}


def _ahead(session: Session, run: Run, part: Any) -> tuple[int, float]:
    """How many other runs have parts whose turns come before this one's, and those parts' seconds."""
    runs, seconds = session.execute(_AHEAD, {"run": run.id, "turn": part.turn}).one()
    return runs, seconds


def _seconds_left(session: Session, run: Run, parts: Sequence[Any], workers: int) -> float:
    """The run's own work at its pace so far, and the work of others that comes first."""
    timed = [part.seconds for part in parts if part.seconds is not None]
    each = sum(timed) / len(timed) if timed else run.part_seconds
    left = [each * (1 - part.share) for part in parts[:-1]]
    return float(max(*left, (sum(left) + _ahead(session, run, parts[-1])[1]) / workers))
