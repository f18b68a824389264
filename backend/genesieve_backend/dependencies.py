"""What routes ask for, as types to annotate their arguments with. None reaches another user's rows."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from genesieve.comparison.result import Comparison
from genesieve.dataset import Dataset
from genesieve.result import Result
from genesieve_backend.errors import Refusal, not_found
from genesieve_backend.runs.kinds import KINDS
from genesieve_backend.site import Site
from genesieve_backend.tables import Run, Study, User, is_id
from genesieve_backend.users import accounts

Owned = TypeVar("Owned", Run, Study)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


async def _session(site: ThisSite) -> AsyncIterator[Session]:
    session = site.sessions()
    try:
        yield session
    finally:
        if session.in_transaction():
            await run_in_threadpool(session.close)


Db = Annotated[Session, Depends(_session, scope="function")]


def cookie_name(request: Request) -> str:
    """Browsers share cookies between a host's ports, so two servers there need two names."""
    return f"genesieve-{request.headers['host'].rpartition(':')[2] if request.url.port else 'site'}"


def current_user(
    request: Request,
    session: Db,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> User:
    token = bearer.credentials if bearer else request.cookies.get(cookie_name(request), "")
    user = accounts.bearer_of(session, token, cookies=bearer is None)
    session.commit()  # gives the connection back, which an upload would otherwise hold for minutes
    if user is None:
        raise Refusal(
            401, "You are not signed in: open the link that genesieve serve printed, or send your token."
        )
    return user


CurrentUser = Annotated[User, Depends(current_user)]


def owned(session: Session, user: User, table: type[Owned], row_id: str) -> Owned:
    row = session.get(table, row_id) if is_id(row_id) else None
    session.commit()
    if row is None or row.user_id != user.id:
        raise not_found(table.__name__.lower())
    return row


def _study(dataset_id: str, session: Db, user: CurrentUser) -> Study:
    return owned(session, user, Study, dataset_id)


def _run(run_id: str, session: Db, user: CurrentUser) -> Run:
    return owned(session, user, Run, run_id)


OwnStudy = Annotated[Study, Depends(_study)]
OwnRun = Annotated[Run, Depends(_run)]


@dataclass(frozen=True)
class Finished:
    """A run that is done. Whatever is put in its folder counts toward the quota, and goes with the run."""

    run: Run
    folder: Path  # holds result.json
    reading: Path  # the Dataset that it ran on

    @property
    def result(self) -> Result | Comparison:
        return _result(self.run.kind, self.folder)

    @property
    def analysis(self) -> Result:
        """The result, for a route that has no use for a comparison."""
        if not isinstance(result := self.result, Result):
            raise Refusal(409, "This run compares methods and has no gene panel: choose an analysis.")
        return result

    @property
    def data(self) -> Dataset:
        return dataset_in(self.reading)


def finished_run(run_id: str, session: Db, user: CurrentUser, site: ThisSite) -> Finished:
    run = owned(session, user, Run, run_id)
    if run.state != "done":
        raise Refusal(409, f"This run has no result, as its state is {run.state}: choose one that is done.")
    return Finished(run, site.store.run(run), site.store.reading(run))


FinishedRun = Annotated[Finished, Depends(finished_run)]


# What these folders hold never changes, and their names are never used again.
@lru_cache(maxsize=8)
def _result(kind: str, folder: Path) -> Result | Comparison:
    return KINDS[kind].load(folder)


@lru_cache(maxsize=8)
def dataset_in(reading: Path) -> Dataset:
    return Dataset.load(reading)


def forget_files() -> None:
    """After a deletion: a matrix that is still mapped would keep its space on the disk."""
    _result.cache_clear()
    dataset_in.cache_clear()
