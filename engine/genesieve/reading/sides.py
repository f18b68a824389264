"""A grid's rows, or its columns, sorted into those that hold values and those that hold text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.cells import plain
from genesieve.reading.grid import Grid, Table
from genesieve.records import Array

MOST_ID_LISTS = 4


@dataclass
class Side:
    """The columns of `grid`. For a table's rows, that is the table's grid transposed."""

    grid: Grid
    is_text: Array
    across: Array  # which lines of the other side are text

    @property
    def names(self) -> list[str]:
        return self.grid.header

    @cached_property
    def spelled(self) -> list[str]:
        """The names in plain spelling. The corner names the first column, unless the header is the labels."""
        corner, *names = map(plain, self.names)
        header = self.grid.T.header if self.grid.turned else self.names
        names_header = len(set(header[1:])) <= len(header[1:]) / 2 and vocabulary.names_labels(corner)
        return [corner if names_header == self.grid.turned else "", *names]

    def cells(self, at: int) -> list[str]:
        """A line as text, where it crosses the other side's values."""
        return list(compress(self.grid.column(at), ~self.across))

    @cached_property
    def valued(self) -> Array:
        return np.flatnonzero(~self.is_text[1:]) + 1

    @cached_property
    def headings(self) -> list[str]:
        """The plain names of the first line and of the text lines, which describe the other side."""
        return [self.spelled[0], *(self.spelled[at] for at in np.flatnonzero(self.is_text[1:]) + 1)]

    @cached_property
    def texts(self) -> list[list[str]]:
        """The first few text lines, where they cross the other side's values."""
        lines = np.flatnonzero(self.is_text)[: 2 * MOST_ID_LISTS]
        return [self.cells(at) for at in lines if at or not self.grid.turned]

    @cached_property
    def id_lists(self) -> list[list[str]]:
        """The lists of names that this side's values might go by."""
        lines = dict.fromkeys([0, *np.flatnonzero(self.across)[:MOST_ID_LISTS]])
        lists = [np.array(self.grid.T.column(at), object)[self.valued].tolist() for at in lines]
        return lists[:1] + [names for names in lists[1:] if len(set(names)) > len(names) / 2]


def sides_of(table: Table) -> tuple[Side, Side]:
    """The rows and the columns. A line is text where its words outnumber its numbers."""
    grid = table.grid
    is_number = np.isfinite(grid.numbers)
    is_number[0] = False
    # A spreadsheet's #VALUE! is a broken number: to count it as a word would hide a broken column.
    is_word = grid.kept.is_word & np.array([text[:1] != "#" for text in grid.kept.texts], bool)
    word_rows, word_columns = grid.kept.rows[is_word], grid.kept.columns[is_word]

    has_numbers = np.asarray(is_number[:, 1:].any(1))
    has_numbers[list(table.described_rows)] = False
    words = np.bincount(word_columns[has_numbers[word_rows]], minlength=is_number.shape[1])
    text_columns = words > is_number.sum(0, dtype=np.int32)
    for at in np.flatnonzero(~text_columns & (words > 1)):  # a mutation, say, with 0 for none
        text_columns[at] = not grid.numbers[is_number[:, at], at].any()
    text_columns[list(table.described_columns)] = True
    text_columns[0] |= table.has_ids

    is_valued = ~text_columns
    is_valued[0] = False
    is_number &= is_valued
    words = np.bincount(word_rows[is_valued[word_columns]], minlength=len(is_number))
    text_rows = words > is_number.sum(1, dtype=np.int32)
    text_rows[[0, *table.described_rows]] = True
    return Side(grid.T, text_rows, text_columns), Side(grid, text_columns, text_rows)
