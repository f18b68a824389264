"""The steps of one reading, in order."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from genesieve.dataset import Dataset, Source
from genesieve.errors import InputError
from genesieve.options import ReadOptions
from genesieve.reading import File
from genesieve.reading.cells import plain
from genesieve.reading.files import name_of, opened
from genesieve.reading.formats import format_of
from genesieve.reading.genes import genes_of
from genesieve.reading.joining import joined
from genesieve.reading.layout import Matrix, matrix_of
from genesieve.reading.ledger import Ledger
from genesieve.reading.samples import Joined, join_sheet
from genesieve.reading.sheets import Sheet
from genesieve.reading.study import study_of
from genesieve.words import some


def assemble(
    files: Sequence[File],
    sheet: File | None,
    annotation: File | None,
    known: frozenset[str],
    options: ReadOptions,
) -> Dataset:
    if not files:
        raise InputError("No matrix was given: name at least one file.")
    paths = list(map(Path, files))
    names = list(map(name_of, paths))
    ledger = Ledger(options, known)
    sheets = _sheets(sheet, ledger)
    matrices, beside, hashes = zip(*(_matrix(path, sheets, ledger) for path in paths), strict=True)
    matrix = joined(list(matrices), names, ledger)
    del matrices
    tables = sheets or [each for others in beside for each in others]
    about = join_sheet(matrix, tables, ledger, is_required=bool(sheets)) if tables else Joined()
    data = study_of(matrix, genes_of(matrix, _sheets(annotation, ledger), ledger), about, ledger)
    source = Source(
        matrices=names,
        sheet=None if sheet is None else Path(sheet).name,
        annotation=None if annotation is None else Path(annotation).name,
        sha256=hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest(),
        options=options,
    )
    return _accounted(replace(data, source=source), matrix.format, ledger)


def _sheets(file: File | None, ledger: Ledger) -> list[Sheet]:
    if file is None:
        return []
    with opened(Path(file), ledger.limits) as sheet:
        return format_of(sheet).sheets(sheet, ledger)


def _matrix(path: Path, sheets: list[Sheet], ledger: Ledger) -> tuple[Matrix, list[Sheet], str]:
    """The matrix, the file's other tables where no sheet was given, and the file's hash."""
    with ThreadPoolExecutor(1) as background, opened(path, ledger.limits) as file:
        sha256 = background.submit(_sha256, path)
        table = format_of(file).table(file, ledger)
        others = [] if sheets else table.beside()
        return matrix_of(table, sheets or others, ledger), others, sha256.result()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _accounted(data: Dataset, format: str, ledger: Ledger) -> Dataset:
    """The study with the ledger written into it."""
    options = ledger.options
    everything = {each.name for each in ledger.set_aside}.union(data.genes, data.reading.file_samples)
    for option, names in (("include", options.include), ("exclude", options.exclude)):
        if unknown := [name for name in names if name not in everything]:
            raise InputError(
                f"There is no gene or sample {some(unknown)} to {option}: check its name.", option
            )
    in_use = {
        plain(name) for name in (data.label, ledger.decided["subject"], ledger.decided["batch"]) if name
    }
    set_aside = [each for each in dict.fromkeys(ledger.set_aside) if plain(each.name) not in in_use]
    by_reason = defaultdict(list)
    for each in set_aside:
        by_reason[each.reason].append(each.name)
    notes = [f"Set aside {some(names, 8)}: {reason}." for reason, names in by_reason.items()]
    if garbled := [
        name for name in [*data.samples, *data.genes, *data.reading.file_classes] if "\ufffd" in name
    ]:
        notes.append(f"Some characters could not be read ({some(garbled, 3)}): save the file as UTF-8.")
    account = {
        "format": format,
        "options": options.model_copy(update=ledger.decided),
        "worksheets": ledger.worksheets,
        "measures": ledger.measures,
        "set_aside": set_aside,
        "left_out": ledger.left_out,
        "unmatched": ledger.unmatched,
    }
    return replace(data, notes=ledger.notes + notes, reading=data.reading.model_copy(update=account))
