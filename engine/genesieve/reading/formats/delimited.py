"""CSV, TSV and their kin, which is also what featureCounts, HTSeq, salmon, Firehose and cBioPortal write."""

from collections.abc import Iterable, Iterator

from genesieve.reading.files import File, Line
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import from_header, peek, separator_of, split
from genesieve.reading.sheets import Sheet, sheet_of

NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar", " ": "space"}


def table(file: File, ledger: Ledger) -> Table:
    height = file.count_lines()
    separator, rows = rows_of(file.lines(), file.name)
    grid = grid_of(from_header(rows, file.name, ledger), file.name, ledger, separator, height)
    return Table(file.name, f"{NAMES[separator]}-separated text", grid)


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    return [sheet_of(rows_of(file.lines(), file.name)[1], file.name, ledger)]


def rows_of(lines: Iterable[Line], name: str) -> tuple[str, Iterator[Line]]:
    head, lines = peek(lines)
    separator = separator_of(head)
    return separator, split(lines, separator, name)
