"""Where results go: checked before the work starts, and written whole or not at all."""

from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from genesieve.errors import InputError


def check_file(path: Path, header: str) -> None:
    """An existing file is replaced only if it is an earlier table, which begins with `header`."""
    check_writable(path.parent)
    if _exists(path) and not path.is_file():
        raise InputError(f"{path} is not a plain file: name the file to write.", option="out")
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(header)) not in (b"", header.encode()):
                raise InputError(
                    f"{path} holds something else, and would be overwritten: name another.", "out"
                )


def check_writable(folder: Path) -> None:
    """The folder need not exist yet, and is not made."""
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if _exists(place))
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder} ({error.strerror}): choose another place.", "out"
        ) from None


def _exists(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".genesieve-", dir=path.parent) as stage:
        Path(stage, path.name).write_bytes(content)
        Path(stage, path.name).replace(path)
