"""A table as its file lays it out, header included: one array of numbers, and its few texts beside it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesieve.reading.sheets import Sheet
from genesieve.records import Array


class Texts(NamedTuple):
    """Cells whose text is kept: words, and numbers that may be names, such as 007."""

    rows: Array
    columns: Array
    texts: Array
    is_word: Array  # neither a number nor a missing one

    @classmethod
    def join(cls, parts: Iterable["Texts"]) -> "Texts":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def column(
        cls, column: int, texts: Sequence[str], start: int = 0, is_word: Array | None = None
    ) -> "Texts":
        """Texts down one column: all of them words, unless `is_word` says otherwise."""
        size = len(texts)
        is_word = np.ones(size, bool) if is_word is None else is_word
        return cls(np.arange(start, start + size), np.full(size, column), np.array(texts, object), is_word)

    @property
    def T(self) -> "Texts":
        return self._replace(rows=self.columns, columns=self.rows)


@dataclass(frozen=True)
class Grid:
    numbers: Array  # float32; NaN where a cell is not a number
    kept: Texts
    lines: Sequence[int] = ()  # each row's line in the file, as the file lays it out
    turned: bool = False

    @cached_property
    def T(self) -> "Grid":
        return replace(self, numbers=self.numbers.T, kept=self.kept.T, turned=not self.turned)

    @cached_property
    def header(self) -> list[str]:
        return self.T.column(0)

    def column(self, index: int) -> list[str]:
        """A column as text, header first."""
        here = self.kept.columns == index
        cells = np.full(len(self.numbers), "", object)
        cells[self.kept.rows[here]] = self.kept.texts[here]
        for row in np.flatnonzero((cells == "") & ~np.isnan(self.numbers[:, index])):
            cells[row] = np.format_float_positional(self.numbers[row, index], trim="-")
        return list(cells)

    def line(self, row: int, column: int) -> int | None:
        return self.lines[column if self.turned else row] if self.lines else None


@dataclass
class Table:
    """What a format's module yields: a grid, and whatever the format itself says of it."""

    name: str
    format: str
    grid: Grid
    orientation: str | None = None
    label: str | None = None  # the format's own place for the label
    has_ids: bool = False  # whether the first row and column are sure to hold the ids
    is_headless: bool = False  # the header was made up
    described_rows: Sequence[int] = ()  # rows and columns that are declared not to be values
    described_columns: Sequence[int] = ()
    about_samples: dict[str, list[str]] = field(default_factory=dict)  # from outside the grid, in its order
    about_genes: dict[str, list[str]] = field(default_factory=dict)
    beside: Callable[[], list[Sheet]] = list  # the file's other tables, of which one may describe the samples
