"""Where results go: checked before the work starts, and written whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from genesieve.errors import InputError


def check_folder(folder: Path, names: Iterable[str], record: str, inputs: Iterable[Path]) -> None:
    """Files called `names` are replaced only where they are earlier results, which `record` shows."""
    _check_writable(folder)
    taken = [folder / name for name in names if (folder / name).exists()]
    for path in taken:
        check_file(path, inputs)
    if taken and not (folder / record).exists():
        raise InputError(f"{taken[0]} would be overwritten: choose another folder.", option="out")


def check_file(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file: name the file to write.", option="out")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input and would be overwritten: choose another place.", option="out")
    _check_writable(path.parent)


def _check_writable(folder: Path) -> None:
    try:
        TemporaryFile(dir=_nearest(folder)).close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder} ({error.strerror}): choose another place.", "out"
        ) from None


def _nearest(path: Path) -> Path:
    """The path or, while it does not exist, its parent."""
    return next(place for place in (path.absolute(), *path.absolute().parents) if os.path.lexists(place))


@contextmanager
def staged(folder: Path, stale: Iterable[str] = ()) -> Iterator[Path]:
    """A place to write files, which move into `folder` once all are written and replace the `stale` ones."""
    with TemporaryDirectory(prefix=".genesieve-", dir=_nearest(folder)) as stage:
        yield Path(stage)
        folder.mkdir(parents=True, exist_ok=True)
        for name in stale:
            (folder / name).unlink(missing_ok=True)
        for path in Path(stage).iterdir():
            path.replace(folder / path.name)


def write_file(path: Path, content: bytes) -> None:
    with staged(path.parent) as stage:
        (stage / path.name).write_bytes(content)
