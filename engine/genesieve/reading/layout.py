"""The step that all formats share: from a table to samples, genes, values and what describes them."""

from dataclasses import dataclass

import numpy as np

from genesieve.errors import InputError
from genesieve.reading import measures, vocabulary
from genesieve.reading.axes import Axis, axes_of, set_aside_covariates, take_measure
from genesieve.reading.cells import plain
from genesieve.reading.files import stem
from genesieve.reading.grid import Grid, Table
from genesieve.reading.headers import with_header
from genesieve.reading.ledger import Ledger
from genesieve.reading.orientation import GENES_IN_ROWS, orient
from genesieve.reading.rows import is_number
from genesieve.reading.sheets import Sheet, blanked
from genesieve.reading.sides import Side, sides_of
from genesieve.records import Array
from genesieve.words import some

MOST_TEXT_LINES = 2000
BLOCK = 1 << 16


@dataclass
class Matrix:
    format: str
    values: Array  # samples x genes
    samples: list[str]  # a name may repeat
    genes: list[str]
    about_samples: dict[str, list[str]]
    about_genes: dict[str, list[str]]
    label: str | None = None  # the format's own place for the label
    is_numbered: bool = False  # the file has no names for its samples


def matrix_of(table: Table, sheets: list[Sheet], ledger: Ledger) -> Matrix:
    table = with_header(table, ledger)
    rows, columns = sides_of(table)
    _require_values(table, len(rows.valued), len(columns.valued))
    pairs = _measures(table, rows, columns, ledger)
    orientation = ledger.options.orientation or table.orientation
    orientation = orientation or (
        GENES_IN_ROWS if pairs else orient(table.name, rows, columns, sheets, ledger)
    )
    ledger.decided["orientation"] = orientation
    genes, samples = axes_of(table, rows, columns, orientation == GENES_IN_ROWS, ledger)
    if pairs and orientation == GENES_IN_ROWS:
        take_measure(table.name, samples, pairs, ledger)
    set_aside_covariates(genes, samples, sheets, ledger)
    _require_values(table, len(samples.valued), len(genes.valued))
    ledger.limits.check_matrix(table.name, len(samples.valued), len(genes.valued))
    _refuse_words(table.name, genes, samples, ledger)
    height, width = table.grid.numbers.shape
    if width == 16_384 or height in (65_536, 1_048_576):
        ledger.note(f"{table.name} is exactly as large as Excel allows: it may have been cut off.")
    about_samples, about_genes = table.about_samples, table.about_genes
    if table.orientation not in (None, orientation):
        about_samples, about_genes = about_genes, about_samples
    matrix = Matrix(
        table.format,
        _take(genes.side.grid, samples.valued, genes.valued),
        [samples.name(at) for at in samples.valued],
        [genes.name(at) for at in genes.valued],
        genes.descriptions(samples, about_samples, ledger),
        samples.descriptions(genes, about_genes, ledger),
        table.label,
        samples.is_numbered,
    )
    few, many = sorted([matrix.samples, matrix.genes], key=len)
    if len(few) == 1 and (matrix.about_genes or matrix.about_samples) and len(set(many)) <= len(many) / 2:
        raise InputError(f"{table.name} has a row for each value: reshape it to a column for each sample.")
    _classes_from_names(matrix, genes.side, ledger)
    return matrix


def _require_values(table: Table, height: int, width: int) -> None:
    if len(table.grid.numbers) == 1:
        raise InputError(f"{table.name} has a header and no rows: export or download it again.")
    if not height or not width:
        start = some([*filter(None, table.grid.T.column(1)[:4])])
        raise InputError(
            f"{table.name} has no expression values (its first row starts {start}): give a table of "
            "numbers as the matrix, and a table of labels as the sample sheet."
        )


def _measures(table: Table, rows: Side, columns: Side, ledger: Ledger) -> measures.Pairs:
    if table.has_ids:
        return {}
    places, second = list(range(len(columns.names))), plain(rows.names[1])
    is_labels = ledger.is_label(second) or vocabulary.LABEL_LIKE.fullmatch(second)
    below = table.grid.T.column(1) if rows.is_text[1] and not is_labels else None
    stacked = below and measures.stacked(columns.names, below, places[1:])
    return stacked or measures.in_header(columns.names, places, columns.valued.tolist(), stem(table.name))


def _refuse_words(file: str, genes: Axis, samples: Axis, ledger: Ledger) -> None:
    for axis in (genes, samples):
        if len(texts := [at for at in axis.reasons if axis.side.is_text[at]]) > MOST_TEXT_LINES:
            raise InputError(
                f"{file} is mostly text, such as {axis.name(texts[-1])}: give a table of numbers."
            )
    grid = genes.side.grid
    wanted = [at for at in samples.valued if samples.name(at) not in ledger.options.exclude]
    rows, columns, cells, is_word = grid.kept
    bad = np.flatnonzero(is_word & np.isin(rows, wanted) & np.isin(columns, genes.valued))
    if not len(bad):
        return
    row, column, text = rows[bad[0]], columns[bad[0]], cells[bad[0]]
    line = f", line {number}" if (number := grid.line(row, column)) else ""
    cause = f"{file}{line}: gene {genes.name(column)} of sample {samples.name(row)} is {text[:40]!r}"
    cause += f", one of {len(bad):,} cells that are not numbers" if len(bad) > 1 else ", not a number"
    if is_number(text):
        raise InputError(f"{cause}: set the decimal mark, or correct it.", "decimal", ["point", "comma"])
    raise InputError(f"{cause}: correct it or leave it empty.")


def _classes_from_names(matrix: Matrix, genes: Side, ledger: Ledger) -> None:
    """A header of a few names, each many times over, is the classes of samples that have no names."""
    names, corner = matrix.samples, genes.spelled[0]
    if not genes.grid.turned:
        return
    is_few = len(set(names)) <= min(5, len(names) / 4) and not matrix.about_samples
    if (
        ledger.is_label(corner)
        or vocabulary.LABEL_LIKE.fullmatch(corner)
        or (is_few and not ledger.known_genes)
    ):
        matrix.about_samples[genes.names[0] if corner else "class"] = blanked(names)
        matrix.samples = [f"sample {number}" for number in range(1, len(names) + 1)]
        matrix.is_numbered = True


def _take(grid: Grid, rows: list[int], columns: list[int]) -> Array:
    """A block at a time, in the order that the numbers lie in memory."""
    values = np.empty((len(rows), len(columns)), np.float32)
    source, target = (grid.numbers.T, values.T) if grid.turned else (grid.numbers, values)
    lines, places = (columns, np.array(rows)) if grid.turned else (rows, np.array(columns))
    if places[-1] - places[0] + 1 == len(places):  # a slice needs no copy
        source, places = source[:, places[0] : places[-1] + 1], places[:0]
    step = max(1, BLOCK // source.shape[1])
    for start in range(0, len(lines), step):
        block = source[lines[start : start + step]]
        target[start : start + step] = block.take(places, 1) if len(places) else block
    return values
