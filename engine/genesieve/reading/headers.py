"""Mending a table whose header is missing, or lies under a row of groups."""

from dataclasses import replace

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.cells import plain, shape
from genesieve.reading.files import stem
from genesieve.reading.grid import Grid, Table, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.measures import forward_filled

STAR = ["", "unstranded", "stranded_first", "stranded_second"]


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
    if _starts_with_groups(grid):
        top, names = grid.header, grid.T.column(1)
        groups = [top[0] if names[0] and top[0] else "group", *forward_filled(top[1:])]
        grid.numbers[[0, 1]] = grid.numbers[[1, 0]]
        body = Texts(*(part[grid.kept.rows > 1] for part in grid.kept))
        kept = Texts.join([Texts.column(0, names).T, Texts.column(1, groups).T, body])
        ledger.note(f"{table.name} has two rows of header: the names were taken from the second.")
        return replace(table, grid=Grid(grid.numbers, kept, grid.lines), described_rows=[1])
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


def _starts_with_groups(grid: Grid) -> bool:
    """The first row has gaps or repeats, and the second is all distinct words."""
    if len(grid.numbers) < 3 or np.isfinite(grid.numbers[1]).any():
        return False
    top, names = grid.header[1:], grid.T.column(1)[1:]
    if len(set(top)) == len(top) and all(top):
        return False
    return all(names) and len(set(names)) == len(names) > 1 and len(set(top) - {""}) < len(names)
