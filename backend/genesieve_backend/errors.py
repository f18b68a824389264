"""Refusals, each one sentence with the cause and the remedy."""

import errno

from pydantic import BaseModel, ByteSize
from sqlalchemy.exc import DBAPIError

from genesieve.errors import InputError

DISK_FULL = "The server's disk is full; nothing stored was harmed: free some space, then try again."


class Refusal(InputError):
    """An InputError with an HTTP status of its own. A plain one answers 422."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Problem(BaseModel):
    """The body of every error."""

    detail: str
    option: str | None = None  # the field that would settle it
    choices: list[str] = []

    @classmethod
    def of(cls, error: InputError) -> "Problem":
        return cls(detail=str(error), option=error.option, choices=error.choices)


def not_found(noun: str) -> Refusal:
    """The same answer for what never was, what was deleted and what is another user's."""
    return Refusal(404, f"You have no such {noun}: it may have been deleted.")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, DBAPIError):
        code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None)
        return code in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100")
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def in_bytes(size: int) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ").replace(".0 ", " ")
