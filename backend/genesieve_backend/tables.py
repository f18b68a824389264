"""The database's tables. Matrices and results are files: see store.py. Times are seconds since 1970."""

import re
import secrets
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from genesieve_backend.database import Now

ACTIVE = ("queued", "running")
ASSEMBLY = "result"  # the name of every run's last part


def new_id() -> str:
    return secrets.token_hex(8)


def is_id(text: str) -> bool:
    """Whether `new_id` could have made it, and so whether it is safe in a path or a query."""
    return re.fullmatch("[0-9a-f]{16}", text) is not None


Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
Created = Annotated[float, mapped_column(default=Now())]
OwnerId = Annotated[str, mapped_column(ForeignKey("users.id"), index=True)]


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, float: Double, dict[str, Any]: JSON(none_as_null=True)}


class User(Table):
    __tablename__ = "users"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    created: Mapped[Created]


class Token(Table):
    __tablename__ = "tokens"

    hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[OwnerId]
    kind: Mapped[str]  # "personal"; "link", which `serve` prints; or "cookie", a browser's
    created: Mapped[Created]


class Study(Table):
    """An upload. The API calls it a dataset; the engine's Dataset is one reading of it."""

    __tablename__ = "studies"

    id: Mapped[Id]
    user_id: Mapped[OwnerId]
    name: Mapped[str]
    created: Mapped[Created]
    files: Mapped[dict[str, Any]]  # "matrix", "sheet", "annotation": paths within the study's folder
    given: Mapped[dict[str, Any]]  # the ReadOptions that the user set
    reading: Mapped[str | None]  # the current one; None until `question` is answered
    question: Mapped[dict[str, Any] | None]
    shape: Mapped[dict[str, Any]]  # what a list of studies shows of the reading


class Run(Table):
    __tablename__ = "runs"

    id: Mapped[Id]
    user_id: Mapped[OwnerId]
    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), index=True)
    reading: Mapped[str]  # the study's when the run was made, which later corrections leave alone
    kind: Mapped[str]
    name: Mapped[str]
    settings: Mapped[dict[str, Any]]
    needs_cuda: Mapped[bool]
    part_seconds: Mapped[float]  # an estimate for its average part
    state: Mapped[str] = mapped_column(default="queued")  # then running, and done, failed or cancelled
    error: Mapped[str | None]
    headline: Mapped[dict[str, Any] | None]
    created: Mapped[Created]
    started: Mapped[float | None]
    finished: Mapped[float | None]


class Part(Table):
    __tablename__ = "parts"
    __table_args__ = (Index("ix_parts_queue", "state", "turn", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    turn: Mapped[float]  # the lowest goes first
    state: Mapped[str] = mapped_column(default="waiting")  # then running, and done or dropped
    worker_id: Mapped[str | None]
    attempt: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)  # attempts that died; a clean stop is not one
    stage: Mapped[str] = mapped_column(default="")
    share: Mapped[float] = mapped_column(default=0.0)
    score: Mapped[float | None]
    seconds: Mapped[float | None]


class Worker(Table):
    """A worker process that is alive. Its row is the lease on the part that it has claimed."""

    __tablename__ = "workers"

    id: Mapped[Id]
    host: Mapped[str]
    cuda: Mapped[bool]
    expires: Mapped[float]
