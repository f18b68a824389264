import logging
from typing import Any

from fastapi import APIRouter, Request
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from genesieve.jobs import Job
from genesieve.outcome import outcome_of
from genesieve.reading.review import Review
from genesieve_backend import store
from genesieve_backend.datasets import folders, studies
from genesieve_backend.dependencies import CurrentUser, Db, OwnRun, ThisSite, dataset_in, forget_files, owned
from genesieve_backend.errors import Refusal
from genesieve_backend.runs import queue
from genesieve_backend.runs.kinds import KINDS, aim
from genesieve_backend.runs.schemas import (
    Estimate,
    NewAnalysis,
    NewComparison,
    RunChange,
    RunStatus,
    RunSummary,
)
from genesieve_backend.runs.status import status, summaries
from genesieve_backend.site import Site
from genesieve_backend.tables import ACTIVE, Run, Study, User
from genesieve_backend.users.accounts import lock

log = logging.getLogger(__name__)
router = APIRouter(prefix="/api", tags=["Runs"])


@router.post("/runs")
def start_analysis(
    new: NewAnalysis, request: Request, user: CurrentUser, session: Db, site: ThisSite
) -> RunStatus:
    """Select genes from a study, and validate the selection."""
    return _start(new, request, user, session, site)


@router.post("/comparisons")
def start_comparison(
    new: NewComparison, request: Request, user: CurrentUser, session: Db, site: ThisSite
) -> RunStatus:
    """Compare methods on a study. The answer is a run like any other."""
    return _start(new, request, user, session, site)


@router.post("/estimates")
def estimate(new: NewAnalysis | NewComparison, user: CurrentUser, session: Db, site: ThisSite) -> Estimate:
    """How long a run would take, or why it would be refused. Send `kind` for a comparison."""
    job = _plan(new, owned(session, user, Study, new.dataset_id), site)
    workers = queue.workers(session)
    return Estimate(seconds=job.seconds / max(1, min(workers, len(job.parts))), workers=workers)


@router.get("/runs")
def list_runs(user: CurrentUser, session: Db) -> list[RunSummary]:
    """The user's runs of both kinds, newest first."""
    return summaries(session, user.id)


@router.get("/runs/{run_id}")
def get_run(run: OwnRun, session: Db) -> RunStatus:
    """A run's state and progress."""
    return status(session, run)


@router.get("/runs/{run_id}/review")
def get_run_review(run: OwnRun, site: ThisSite) -> Review:
    """The study as it was read for this run, whatever was corrected since."""
    return studies.review_in(site.store.reading(run))


@router.patch("/runs/{run_id}")
def rename_run(change: RunChange, run: OwnRun, session: Db) -> RunStatus:
    """Rename a run."""
    run.name = change.name
    session.commit()
    return status(session, run)


@router.post("/runs/{run_id}/cancel")
def cancel_run(run: OwnRun, session: Db, site: ThisSite) -> RunStatus:
    """Stop a run. One that has already ended is left as it is."""
    cancelled = queue.end(session, run.id, "cancelled")
    session.refresh(run)
    session.commit()
    if cancelled:
        store.remove(site.store.run(run))
    return status(session, run)


@router.delete("/runs/{run_id}", status_code=204)
def delete_run(run: OwnRun, session: Db, site: ThisSite) -> None:
    """Delete a run with its files, stopping it if need be."""
    session.execute(delete(Run).where(Run.id == run.id))
    session.commit()
    forget_files()
    store.remove(site.store.run(run))
    folders.drop_unused(site, session, run.study_id, {run.reading})
    log.info("run %s: deleted", run.id)


def _plan(new: NewAnalysis | NewComparison, study: Study, site: Site) -> Job[Any, Any, Any]:
    """Making the job refuses a study that cannot be validated."""
    kind = KINDS[new.kind]
    settings = kind.settings.of(**new.model_dump(include=set(kind.settings.model_fields)))
    return kind.job(dataset_in(studies.reading_of(site, study)), settings)


def _start(
    new: NewAnalysis | NewComparison, request: Request, user: User, session: Session, site: Site
) -> RunStatus:
    study = owned(session, user, Study, new.dataset_id)
    job = _plan(new, study, site)
    site.room(user.id, wanted=1)

    lock(session, user.id)
    studies.check_unchanged(session, study)
    active = queue.count(session, select(Run.id).where(Run.user_id == user.id, Run.state.in_(ACTIVE)))
    if active >= site.config.queue_quota:
        raise Refusal(429, f"Your quota of {active} runs in the queue is full: wait for one, or cancel one.")
    run = Run(
        user_id=user.id,
        study_id=study.id,
        reading=study.reading,
        kind=new.kind,
        name=new.name or study.name,
        settings=job.settings.model_dump(),
        headline=aim(job.data.label, outcome_of(job.data, None)),
        needs_cuda=new.device == "cuda",
        part_seconds=job.seconds / len(job.parts),
    )
    session.add(run)
    session.flush()
    queue.enqueue(session, run, job.parts, runs_before=active)
    (site.store.run(run) / "parts").mkdir(parents=True)
    session.commit()

    request.app.state.reconciler.nudge()
    log.info("run %s: queued for %s, in %d parts", run.id, user.name, len(job.parts))
    return status(session, run)
