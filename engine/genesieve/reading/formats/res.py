"""GenePattern's RES: a value and a present-or-absent call for each sample, under three lines of heading."""

from itertools import chain

from genesieve.reading.files import File
from genesieve.reading.formats.gct import check_size
from genesieve.reading.formats.gct import sheets as sheets
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import JOIN, cells_of, is_blank, split


def table(file: File, ledger: Ledger) -> Table:
    rows = split((line for line in file.lines() if line[1]), "\t", file.name)
    (number, header), _, (_, size) = next(rows), next(rows), next(rows, (0, "0"))
    samples = cells_of(header.rstrip(JOIN + " "))[2::2]
    genes = int(cells_of(size)[0])
    ledger.limits.check_matrix(file.name, len(samples), genes)
    header = JOIN.join(["Description", "Accession", *(sample + JOIN + "call" for sample in samples)])
    body = (row for row in rows if not is_blank(row[1]))
    grid = grid_of(chain([(number, header)], body), file.name, ledger, "\t", genes)
    check_size(file.name, grid, genes, 1)
    return Table(file.name, "RES", grid, orientation="genes-in-rows")
