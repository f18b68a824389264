"""GEO's series matrix, its curated datasets (GDS SOFT), and its platform tables."""

import re
from collections.abc import Iterator

from genesieve.errors import InputError
from genesieve.reading.cells import numbered
from genesieve.reading.files import File, Line, damaged
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import cells_of, is_blank, split
from genesieve.reading.sheets import Sheet, sheet_of

Fields = dict[str, dict[str, str]]  # a field's value, by sample
WANTED = re.compile("title|source_name_ch.|description|platform_id")


def table(file: File, ledger: Ledger) -> Table:
    height = file.count_lines()
    lines = file.lines()
    kind, fields = _preamble(lines, file.name)
    if kind == "platform":
        raise InputError(
            f"{file.name} describes a GEO platform or family: give it as the annotation, "
            "and the series matrix file as the matrix."
        )
    grid = grid_of(_rows(lines, file.name), file.name, ledger, "\t", height) if kind else None
    if grid is None or len(grid.numbers) == 1:
        raise InputError(
            f"{file.name} has labels but no values, as is usual for RNA-seq: give the series' supplementary "
            "table as the matrix, and this file as the sample sheet."
        )
    samples = grid.header[1:]
    return Table(
        file.name,
        "GEO dataset" if kind == "dataset" else "GEO series matrix",
        grid,
        orientation="genes-in-rows",
        has_ids=True,
        described_columns=[
            at for at, name in enumerate(samples, 1) if kind == "dataset" and name[:3] != "GSM"
        ],
        about_samples={name: [values.get(each, "") for each in samples] for name, values in fields.items()},
    )


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    lines = file.lines()
    kind, fields = _preamble(lines, file.name)
    if kind == "platform":
        return [sheet_of(_rows(lines, file.name), file.name, ledger)]
    samples = dict.fromkeys(sample for values in fields.values() for sample in values)
    rows = [[sample, *(values.get(sample, "") for values in fields.values())] for sample in samples]
    return [Sheet(file.name, [["geo_accession", *fields], *rows])]


def _preamble(lines: Iterator[Line], name: str) -> tuple[str | None, Fields]:
    """Read up to the table: its kind, and what is said of the samples."""
    sample_lines, subset_lines, kind = [], [], None
    for number, line in lines:
        if begin := re.match(r'"?!(\w+)_table_begin', line):
            kind = begin[1].lower()
            break
        if line.startswith(("!Sample_", '"!Sample_')):
            sample_lines.append((number, line))
        elif line.startswith(("^SUBSET", "!subset_")):
            subset_lines.append(line)
    fields = _subsets(subset_lines) | _characteristics(
        [cells_of(row) for _, row in split(sample_lines, "\t", name)]
    )
    if not kind and not fields:
        raise damaged(name)
    return kind, fields


def _rows(lines: Iterator[Line], name: str) -> Iterator[Line]:
    for at, (number, row) in enumerate(row for row in split(lines, "\t", name) if not is_blank(row[1])):
        if re.match(r"!\w+_table_end", row):
            if not at:
                yield number, "ID_REF"
            return
        yield number, row
    raise damaged(name)


def _subsets(lines: list[str]) -> Fields:
    fields: Fields = {}
    for subset in "\n".join(lines).split("^SUBSET")[1:]:
        said = {key: value.strip() for key, value in re.findall(r"!subset_(\w+) = (.*)", subset)}
        for sample in said.get("sample_id", "").split(","):
            fields.setdefault(said.get("type", "subset"), {})[sample] = said.get("description", "")
    return fields


def _characteristics(rows: list[list[str]]) -> Fields:
    """Each cell names its own key, since a sample that lacks one has the rest slid up a row."""
    keys = [row[0].removeprefix("!Sample_") for row in rows]
    if "geo_accession" not in keys:
        return {}
    samples = rows[keys.index("geo_accession")][1:]
    fields: Fields = {}
    spellings: dict[str, str] = {}  # a series sent in parts may have both Tissue and tissue
    for key, unique_key, (_, *cells) in zip(keys, numbered(keys), rows, strict=True):
        for sample, cell in zip(samples, cells, strict=False):
            if cell and key.startswith("characteristics"):
                for name, value in _pairs(cell) or [(unique_key, cell)]:
                    channel = " (channel 2)" if key.endswith("ch2") else ""
                    values = fields.setdefault(spellings.setdefault(name.casefold(), name) + channel, {})
                    values[sample] = f"{values[sample]}; {value}" if sample in values else value
            elif cell and WANTED.fullmatch(key):
                fields.setdefault(unique_key, {})[sample] = cell
    return fields


def _pairs(cell: str) -> list[tuple[str, str]]:
    """A cell's `key: value`, or in older series several of them."""
    parts = cell.split(";" if ";" in cell else ",")
    parts = parts if all(": " in part for part in parts) else [cell]
    pairs = (part.partition(": " if ": " in part else ":") for part in parts)
    return [(key.strip(), value.strip()) for key, colon, value in pairs if colon and key.strip()]
