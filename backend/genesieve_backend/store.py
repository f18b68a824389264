"""The data folder.

users/USER/incoming/ID/                  an upload or a reading in the making
          /studies/STUDY/ID/             one upload's files, or one reading of them all
          /runs/RUN/result.json          and parts/ until it is assembled
          /runs/RUN/KIND/ID/             one of its predictions or pathways
unclaimed/ID/                            a folder that the database did not know at a start
"""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from genesieve.errors import InputError
from genesieve_backend.tables import Run, new_id


@dataclass(frozen=True)
class Store:
    root: Path

    def make_private(self) -> None:
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            if self.root.stat().st_mode & stat.S_ISVTX:  # /tmp and the like, which root could close to all
                raise PermissionError(errno.EPERM, "it is everyone's")
            self.root.chmod(0o700)
            (self.root / "users").mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{self.root} cannot be the data folder ({error.strerror}): name one of your own."
            ) from None

    def user(self, user_id: str) -> Path:
        return self.root / "users" / user_id

    def study(self, user_id: str, study_id: str) -> Path:
        return self.user(user_id) / "studies" / study_id

    def run(self, run: Run) -> Path:
        return self.user(run.user_id) / "runs" / run.id

    def reading(self, run: Run) -> Path:
        return self.study(run.user_id, run.study_id) / run.reading

    def used(self, user_id: str) -> int:
        """Bytes on disk. Measured rather than tallied, so that no crash can leave the count wrong."""
        total = 0
        for folder, _, names in os.walk(self.user(user_id)):
            for name in names:
                with suppress(FileNotFoundError):
                    total += Path(folder, name).stat().st_size
        return total

    @contextmanager
    def staging(self, user_id: str) -> Iterator[Path]:
        """An empty folder, which is removed afterwards unless it was moved into place."""
        folder = self.user(user_id) / "incoming" / new_id()
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            remove(folder)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def move(folder: Path, destination: Path) -> None:
    """Put a finished folder in place, whole or not at all, with its files safely on disk."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    destination.parent.mkdir(parents=True, exist_ok=True)
    folder.rename(destination)


def write(path: Path, content: bytes, durable: bool = True) -> None:
    """Write a file whole or not at all; unless `durable`, without waiting for the disk."""
    draft = path.with_name(f".{new_id()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
