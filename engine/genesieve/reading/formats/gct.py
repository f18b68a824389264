"""GenePattern's GCT 1.2, and 1.3, which also describes its samples."""

import re

from genesieve.errors import InputError
from genesieve.reading.files import File
from genesieve.reading.formats.delimited import rows_of
from genesieve.reading.grid import Grid, Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import is_blank
from genesieve.reading.sheets import Sheet, not_a_sheet


def table(file: File, ledger: Ledger) -> Table:
    height = file.count_lines()
    lines = (line for line in file.lines() if line[1].strip("\t,; "))
    version = "1.3" if "1.3" in next(lines)[1] else "1.2"
    sizes = [int(size) for size in re.findall(r"\d+", next(lines, (0, ""))[1])]
    if len(sizes) not in (2, 4):
        raise InputError(
            f"{file.name}, line 2: a GCT file gives its numbers of genes and samples here; add them."
        )
    genes, samples, gene_details, sample_details = [*sizes, int(version == "1.2"), 0][:4]
    ledger.limits.check_matrix(file.name, samples, genes)
    separator, rows = rows_of(lines, file.name)
    grid = grid_of((row for row in rows if not is_blank(row[1])), file.name, ledger, separator, height)
    check_size(file.name, grid, genes, 1 + sample_details)
    if (found := grid.numbers.shape[1] - 1 - gene_details) != samples:
        raise InputError(
            f"{file.name} announces {samples:,} samples but has {found:,}: correct its second line."
        )
    return Table(
        file.name,
        f"GCT {version}",
        grid,
        orientation="genes-in-rows",
        has_ids=True,
        described_rows=range(1, 1 + sample_details),
        described_columns=range(1, 1 + gene_details),
    )


def check_size(name: str, grid: Grid, genes: int, other_rows: int) -> None:
    if (found := len(grid.numbers) - other_rows) != genes:
        raise InputError(
            f"{name} announces {genes:,} genes but has {found:,}: if it was cut short get it again, "
            "or else correct the number at its top."
        )


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    raise not_a_sheet(file.name)
