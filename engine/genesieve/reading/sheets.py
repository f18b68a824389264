"""A small table of text: a sample sheet, or an annotation of genes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from genesieve.errors import InputError
from genesieve.reading.cells import is_missing, numbered, plain
from genesieve.reading.files import Line
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import cells_of, fitted, from_header
from genesieve.reading.vocabulary import is_header

MOST_CELLS = 30_000_000  # each is a Python string


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]  # the header first
    nameless: bool = False  # the format has no place for sample names
    label: str | None = None  # the format's own place for the label

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """By header, with every way to write a missing value made empty."""
        header, *body = self.rows
        names = numbered([name.lstrip("#") or f"column {at}" for at, name in enumerate(header, 1)])
        return {name: blanked([row[at] for row in body]) for at, name in enumerate(names)}

    @property
    def turned(self) -> "Sheet":
        return replace(self, rows=[list(row) for row in zip(*self.rows, strict=True)])

    @property
    def headless(self) -> "Sheet":
        """The sheet read as if its first row were not a header."""
        return replace(self, rows=[[""] * len(self.rows[0]), *self.rows])


def blanked(cells: list[str]) -> list[str]:
    missing = set(filter(is_missing, set(cells)))
    return ["" if cell in missing else cell for cell in cells]


def sheet_of(lines: Iterable[Line], name: str, ledger: Ledger) -> Sheet:
    rows: list[list[str]] = []
    for _, row in fitted(from_header(lines, name, ledger), name, pad=True):
        rows.append(cells_of(row))
        check_cells(name, len(rows) * len(rows[0]))
    return Sheet(name, rows[_header_at(rows) :])


def _header_at(rows: list[list[str]]) -> int:
    """cBioPortal puts four commented rows above the header, and people a row of merged cells."""
    comments = next((at for at, row in enumerate(rows) if not row[0].startswith("#")), 0)
    if comments > 1 and not rows[1][0].upper().startswith("#CLASS"):
        return comments
    known = [sum(is_header(plain(cell)) for cell in set(row)) for row in rows[:2]]
    has_gaps = len(set(rows[0][1:]) - {""}) < len(rows[0]) - 1
    return int(has_gaps and len(rows) > 2 and known[1] > known[0] and len(set(rows[1])) == len(rows[1]))


def check_cells(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise not_a_sheet(name)


def not_a_sheet(name: str) -> InputError:
    return InputError(f"{name} looks like a matrix, not a sheet or an annotation: give it as the matrix.")
