"""Mending a table whose header is missing, or lies under a row of groups."""

import re
from dataclasses import replace

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.cells import plain, shape
from genesieve.reading.files import stem
from genesieve.reading.grid import Grid, Table, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.measures import forward_filled

STAR = ["", "unstranded", "stranded_first", "stranded_second"]
MOST_HEADER_ROWS = 8
_REPLICATE = re.compile(r"(?:r|rep|replicate|sample|mouse)?[-_. #]*\d+", re.IGNORECASE)


def with_header(table: Table, ledger: Ledger) -> Table:
    grid = table.grid
    if table.orientation or len(grid.numbers) < 2:
        return table
    is_star = grid.header[0] == "N_unmapped" and len(grid.header) == len(STAR)
    if is_star or _starts_with_values(grid):
        width = len(grid.header)
        if is_star or width == 2:  # one sample's counts, as STAR or HTSeq writes them
            names, orientation = STAR if is_star else ["", stem(table.name)], "genes-in-rows"
        else:
            names, orientation = [f"column {at + 1}" for at in range(width)], None
            ledger.note(f"{table.name} has no header, so its columns were numbered.")
        numbers = np.vstack([np.full(width, np.nan, np.float32), grid.numbers])
        kept = Texts.join([Texts.column(0, names).T, grid.kept._replace(rows=grid.kept.rows + 1)])
        grid = Grid(numbers, kept, grid.lines and [0, *grid.lines])
        return replace(table, grid=grid, orientation=orientation, is_headless=not orientation)
    if found := _names_under_groups(grid):
        row, names = found
        top = grid.header
        is_named = names[0] and vocabulary.names_labels(plain(top[0]))
        groups = [top[0] if is_named else "group", *forward_filled(top[1:])]
        grid.numbers[[0, row]] = grid.numbers[[row, 0]]
        body = Texts(*(part[~np.isin(grid.kept.rows, (0, row))] for part in grid.kept))
        kept = Texts.join([Texts.column(0, names).T, Texts.column(row, groups).T, body])
        ledger.note(f"{table.name} has {row + 1} rows of header: the names were taken from the last.")
        return replace(table, grid=Grid(grid.numbers, kept, grid.lines), described_rows=range(1, row + 1))
    return table


def _starts_with_values(grid: Grid) -> bool:
    """A header can be numbers too, but then under a word such as 'gene', or counting up."""
    corner, below = grid.header[0], grid.T.header[1]
    in_first, in_second = np.isfinite(grid.numbers[:2, 1:])
    words_over_numbers = in_second & ~in_first & np.array([*map(bool, grid.header[1:])], bool)
    if not (corner and in_first.any() and in_second.any()) or words_over_numbers.mean() > 0.2:
        return False
    if any(vocabulary.is_header(plain(name)) for name in [*grid.header[:3], grid.header[-1]]):
        return False
    last, *below_last = grid.column(len(in_first))
    if last and not in_first[-1] and last in below_last:  # a class, not a heading
        return True
    numbers = grid.numbers[0, 1:][in_first]
    if len(numbers) == 1 or len(np.unique(numbers)) < len(numbers) or shape(corner) == shape(below):
        return True
    return bool((numbers % 1).any() and (np.diff(numbers) < 0).any())


def _names_under_groups(grid: Grid) -> tuple[int, list[str]] | None:
    """Where the first row has gaps or repeats: the row below it that has the names, and those names."""
    top = grid.header[1:]
    groups = len(set(top) - {""})
    if groups == len(top) or len(top) < 2:
        return None
    are_few = 1 < groups <= len(top) / 2
    for row in range(1, min(MOST_HEADER_ROWS if are_few else 2, len(grid.numbers) - 1)):
        spelled = plain(grid.T.header[row])
        if np.isfinite(grid.numbers[row]).any():  # the values begin, unless these are ages or numbered names
            if not (are_few and vocabulary.is_header(spelled)):
                break
            if not vocabulary.ID.fullmatch(spelled):
                continue
        corner, *names = grid.T.column(row)
        are_replicates = all(map(_REPLICATE.fullmatch, names)) and not vocabulary.SUBJECT.fullmatch(spelled)
        if are_few and are_replicates and len(set(names)) < len(names):
            names = [f"{group} {name}" for group, name in zip(forward_filled(top), names, strict=True)]
        if all(names) and len(set(names)) == len(names):
            return row, [corner, *names]
    return None
