"""Saving to a folder that may hold other things.

A list of checksums says which files genesieve wrote. Only those, and only while they are as it wrote
them, are ever replaced or removed.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import TypeAdapter, ValidationError

from genesieve.comparison.methods import METHODS
from genesieve.comparison.result import Comparison
from genesieve.downloads.catalogue import COMPARISON, OF_A_RUN, REPORT, RESULT, offered
from genesieve.errors import InputError
from genesieve.pathways import Enrichment
from genesieve.result import Result

CHECKSUMS = "genesieve.sha256"
PATHWAYS = "pathways.json"  # so that a comparison saved later can put them in the report again
_ENRICHMENTS = TypeAdapter(list[Enrichment])
LISTS = ["consensus", *(method.selector for method in METHODS.values())]
NAMES = {
    Result: {REPORT, "results.zip", *OF_A_RUN},
    Comparison: {
        REPORT,
        "comparison.zip",
        "comparison.csv",
        COMPARISON,
        *(f"comparison-{name}.csv" for name in LISTS),
    },
}


def check_folder(folder: Path, kind: type[Result | Comparison]) -> None:
    """Refuse, before the work is done, a folder that `save` could refuse after it."""
    _check(folder, NAMES[kind], _ours(folder))


def save(found: Result | Comparison, folder: Path, pathways: Sequence[Enrichment] = ()) -> None:
    """A run and a comparison of one study can share a folder, and then share its report."""
    ours = _ours(folder)
    downloads = {name: each.content for name, each in offered(found, pathways=pathways).items()}
    if pathways:
        downloads[PATHWAYS] = partial(_ENRICHMENTS.dump_json, list(pathways))
    if other := _companion(found, folder, ours):
        result, comparison = (found, other) if isinstance(found, Result) else (other, found)
        assert isinstance(comparison, Comparison)
        if other is result and PATHWAYS in ours:
            pathways = _ENRICHMENTS.validate_json((folder / PATHWAYS).read_bytes())
        together = offered(result, comparison, pathways)
        downloads |= {
            name: together[name].content
            for name in (REPORT, "results.zip")
            if name in downloads or name in ours
        }
    _check(folder, downloads, ours)
    files = {name: content() for name, content in downloads.items()}
    # What an earlier save of this kind left and this one does not replace would mislead, so it goes.
    kept = {
        name: checksum
        for name, checksum in ours.items()
        if name.startswith("comparison") == isinstance(found, Result)
    }
    written = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    try:
        # The old checksums stay beside the new until the end, so that an interrupted save can be repeated.
        _write(folder, {CHECKSUMS: _listed([*ours.items(), *written.items()])} | files)
        for name in ours.keys() - kept.keys() - files.keys():
            (folder / name).unlink()
        _write(folder, {CHECKSUMS: _listed((kept | written).items())})
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder} ({error.strerror}): choose another folder.", "out"
        ) from None


def _ours(folder: Path) -> dict[str, str]:
    """The checksum of each file that is still as genesieve wrote it."""
    if not (folder / CHECKSUMS).is_file():
        return {}
    listed = set((folder / CHECKSUMS).read_bytes().splitlines(keepends=True))
    names = {line.partition(b"  ")[2].strip() for line in listed}
    present = (
        path.name for path in sorted(folder.iterdir()) if os.fsencode(path.name) in names and path.is_file()
    )
    checksums = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in present}
    return dict(pair for pair in checksums.items() if _listed([pair]) in listed)


def _listed(checksums: Iterable[tuple[str, str]]) -> bytes:
    return "".join(f"{checksum}  {name}\n" for name, checksum in checksums).encode()


def _check(folder: Path, names: Iterable[str], ours: Mapping[str, str]) -> None:
    for name in sorted(names):
        if name not in ours and os.path.lexists(folder / name):
            raise InputError(
                f"{folder / name} would be overwritten, and genesieve did not write it or it has been edited "
                "since: move it, or choose another folder.",
                option="out",
            )


def _companion(
    found: Result | Comparison, folder: Path, ours: Mapping[str, str]
) -> Result | Comparison | None:
    kind, name = (Comparison, COMPARISON) if isinstance(found, Result) else (Result, RESULT)
    with suppress(InputError, ValidationError):  # one of another format version is left as it is
        other = kind.load(folder) if name in ours else None
        if other and other.study == found.study and np.array_equal(other.outcome.y, found.outcome.y):
            return other
    return None


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing is replaced until all is written, so a full disk harms no earlier result."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".genesieve-", dir=folder) as stage:
        for name, content in files.items():
            Path(stage, name).write_bytes(content)
        for name in files:
            Path(stage, name).replace(folder / name)
