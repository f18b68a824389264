"""The step that all formats share: from a table to samples, genes, values and what describes them."""

import re
from dataclasses import dataclass, field

import numpy as np

from genesieve.dataset import SetAside
from genesieve.errors import InputError
from genesieve.reading import covariates, measures, vocabulary
from genesieve.reading.cells import is_missing, numbered, plain, shape
from genesieve.reading.files import stem
from genesieve.reading.grid import Grid, Table
from genesieve.reading.headers import with_header
from genesieve.reading.ids import id_column
from genesieve.reading.ledger import Ledger, count, some
from genesieve.reading.orientation import GENES_IN_ROWS, orient
from genesieve.reading.rows import is_number
from genesieve.reading.sheets import Sheet, blanked
from genesieve.reading.sides import Side, sides_of
from genesieve.records import Array

MOST_DESCRIPTIONS = 2000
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


@dataclass
class _Axis:
    """One side of the table, as it is sorted into values and descriptions of the other side."""

    side: Side
    names: list[str]
    are_genes: bool
    valued: list[int]
    describing: list[int]
    reasons: dict[int, str] = field(default_factory=dict)  # for lines of numbers that are set aside

    def name(self, at: int) -> str:
        return self.names[at] or f"{'row' if self.side.grid.turned else 'column'} {at + 1}"

    def set_aside(self, reasons: dict[int, str]) -> None:
        self.reasons |= reasons
        self.valued = [at for at in self.valued if at not in reasons]


def matrix_of(table: Table, sheets: list[Sheet], ledger: Ledger) -> Matrix:
    table = with_header(table, ledger)
    rows, columns = sides_of(table)
    _require_values(table, len(rows.valued), len(columns.valued))
    pairs = _measures(table, rows, columns, ledger)
    orientation = ledger.options.orientation or table.orientation or (GENES_IN_ROWS if pairs else None)
    ledger.decided["orientation"] = orientation = orientation or orient(
        table.name, rows, columns, sheets, ledger
    )
    genes, samples = _axes(table, rows, columns, orientation == GENES_IN_ROWS, ledger)
    if pairs and orientation == GENES_IN_ROWS:
        _take_measure(table.name, samples, pairs, ledger)
    _set_aside(genes, samples, ledger)
    _require_values(table, len(samples.valued), len(genes.valued))
    ledger.limits.check_matrix(table.name, len(samples.valued), len(genes.valued))
    _refuse_words(table.name, genes, samples, ledger)
    if 16_384 in table.grid.numbers.shape[1:] or len(table.grid.numbers) in (65_536, 1_048_576):
        ledger.note(
            f"{table.name} is exactly as large as an Excel worksheet can be: it may have been cut off."
        )
    outside = [table.about_samples, table.about_genes][
        :: 1 if table.orientation in (None, orientation) else -1
    ]
    about_samples = _descriptions(table.name, genes, samples, outside[0], ledger)
    return Matrix(
        table.format,
        _take(genes.side.grid, samples.valued, genes.valued),
        _sample_names(samples, genes, about_samples),
        [genes.name(at) for at in genes.valued],
        about_samples,
        _descriptions(table.name, samples, genes, outside[1], ledger),
        table.label,
    )


def _require_values(table: Table, height: int, width: int) -> None:
    if len(table.grid.numbers) == 1:
        raise InputError(f"{table.name} has a header and no rows: export or download it again.")
    if not height or not width:
        start = some([cell for cell in table.grid.T.column(1)[:4] if cell], 4)
        raise InputError(
            f"{table.name} has no expression values (its first row is {start}): give a table of numbers as the "
            "matrix, and a table of labels as the sample sheet."
        )


def _measures(table: Table, rows: Side, columns: Side, ledger: Ledger) -> measures.Pairs:
    if table.has_ids:
        return {}
    header, places = columns.names, list(range(len(columns.names)))
    if (
        rows.is_text[1]
        and not ledger.is_label(name := plain(rows.names[1]))
        and not vocabulary.LABEL_LIKE.fullmatch(name)
    ):
        pairs = measures.stacked(header, table.grid.T.column(1), places[1:])
        if pairs:
            return pairs
    return measures.in_header(header, places, stem(table.name))


def _axes(
    table: Table, rows: Side, columns: Side, genes_in_rows: bool, ledger: Ledger
) -> tuple[_Axis, _Axis]:
    """The genes and the samples, each line with its name."""
    ids = 0 if table.has_ids else id_column(columns, genes_in_rows, ledger)
    if ids is None:
        noun = "gene" if genes_in_rows else "sample"
        names = [f"{noun} {at}" for at in range(len(rows.names))]
        ledger.note(f"{table.name} has no {noun} names, so they were numbered.")
    else:
        names = columns.grid.column(ids)
    # A row without its id goes by whatever else names it: a label's row may be named in another column.
    for at in np.flatnonzero(
        columns.is_text | [bool(vocabulary.ID.fullmatch(each)) for each in columns.spelled]
    )[:3]:
        if not all(names[1:]):
            names = [name or other for name, other in zip(names, columns.grid.column(at), strict=True)]
    by_row = _axis(rows, names, genes_in_rows, 0)
    by_column = _axis(columns, list(columns.names), not genes_in_rows, ids)
    return (by_row, by_column) if genes_in_rows else (by_column, by_row)


def _axis(side: Side, names: list[str], are_genes: bool, ids: int | None) -> _Axis:
    lines = [at for at in range(len(names)) if at != ids]
    valued = [
        at
        for at in lines
        if not side.is_text[at] and (names[at] or np.isfinite(side.grid.numbers[1:, at]).any())
    ]
    return _Axis(side, names, are_genes, valued, [at for at in lines if side.is_text[at]])


def _take_measure(name: str, samples: _Axis, pairs: measures.Pairs, ledger: Ledger) -> None:
    numeric = dict.fromkeys(pairs[at][1] for at in samples.valued if at in pairs)
    chosen = measures.choose_measure(list(numeric), name, ledger)
    words = dict.fromkeys(pairs[at][1] for at in samples.describing if at in pairs)
    ledger.set_aside += [SetAside(name=word, reason="text beside each sample's value") for word in words]
    samples.describing = [at for at in samples.describing if at not in pairs]
    samples.set_aside({at: "it is not a sample's measure" for at in samples.valued if at not in pairs})
    samples.valued = [at for at in samples.valued if pairs[at][1] == chosen]
    for at in samples.valued:
        samples.names[at] = pairs[at][0]


def _set_aside(genes: _Axis, samples: _Axis, ledger: Ledger) -> None:
    included = ledger.known_genes.union(ledger.options.include)
    named = [at for at in genes.valued if plain(genes.names[at]) in ledger.named] if ledger.named else []
    genes.set_aside(dict.fromkeys(named, "it was chosen to describe the samples"))
    if excluded := set(ledger.options.exclude):
        ids = numbered([genes.name(at) for at in genes.valued])
        genes.set_aside({at: "excluded" for at, id in zip(genes.valued, ids, strict=True) if id in excluded})
    for axis in (genes, samples):
        reasons = covariates.by_name({at: axis.names[at] for at in axis.valued}, axis.are_genes)
        if not axis.names[0] and 0 in axis.valued:
            reasons[0] = "it numbers the rows"
        axis.set_aside({at: reason for at, reason in reasons.items() if axis.name(at) not in included})
    for axis, other in [(genes, samples), (samples, genes)][: 1 if ledger.known_genes else 2]:
        unlike = covariates.by_scale(axis.side.grid.numbers, np.array(other.valued), np.array(axis.valued))
        pattern = vocabulary.GENE_NAME if axis.are_genes else vocabulary.SAMPLE_NAME
        unlike = [at for at in unlike if axis.name(at) not in included and not _is_akin(axis, at, pattern)]
        axis.set_aside(dict.fromkeys(unlike, covariates.UNLIKE))


def _is_akin(axis: _Axis, at: int, pattern: re.Pattern[str]) -> bool:
    """Whether a line is named as genes or samples are, or like its fellow in the middle of the table."""
    middle = axis.names[axis.valued[len(axis.valued) // 2]]
    return bool(pattern.match(axis.names[at])) or shape(axis.names[at]) == shape(middle)


def _refuse_words(name: str, genes: _Axis, samples: _Axis, ledger: Ledger) -> None:
    grid = genes.side.grid
    wanted = [at for at in samples.valued if samples.name(at) not in ledger.options.exclude]
    rows, columns, texts, is_word = grid.kept
    bad = np.flatnonzero(is_word & np.isin(rows, wanted) & np.isin(columns, genes.valued))
    if len(bad):
        row, column, text = rows[bad[0]], columns[bad[0]], texts[bad[0]]
        line = f", line {number}" if (number := grid.line(row, column)) else ""
        more = (
            f" (nor {'is' if len(bad) == 2 else 'are'} {count(len(bad) - 1, 'other cell')})"
            if len(bad) > 1
            else ""
        )
        is_notation = is_number(text)
        raise InputError(
            f"{name}{line}: gene {genes.name(column)} of sample {samples.name(row)} is {text[:40]!r}, not a "
            f"number{more}: "
            + ("set the decimal mark, or correct it." if is_notation else "correct or empty the cell."),
            option="decimal" if is_notation else None,
            choices=["point", "comma"] if is_notation else [],
        )


def _descriptions(
    name: str, axis: _Axis, other: _Axis, outside: dict[str, list[str]], ledger: Ledger
) -> dict[str, list[str]]:
    """What the lines of `axis` that are not values say about each of `other`; and list them as set aside."""
    if len(axis.describing) > MOST_DESCRIPTIONS:
        raise InputError(
            f"{name} is mostly text, such as under {axis.name(axis.describing[-1])}: give a table of numbers."
        )
    about = {key: blanked([cells[at - 1] for at in other.valued]) for key, cells in outside.items()}
    lines = sorted([*axis.describing, *axis.reasons])
    for at, key in zip(
        lines, numbered([*about, *(_heading(axis.name(at)) for at in lines)])[len(about) :], strict=True
    ):
        reason = axis.reasons.get(at, "it is text")
        ledger.set_aside.append(SetAside(name=axis.name(at), reason=reason, numeric=at in axis.reasons))
        if reason not in ("excluded", "a total", "it numbers the rows"):
            cells = axis.side.grid.column(at)
            about[key] = blanked([cells[line] for line in other.valued])
    return about


def _heading(name: str) -> str:
    """ExpressAnalyst writes #CLASS, or #CLASS:name."""
    return name.removeprefix("#CLASS:").lstrip("#") or name


def _sample_names(samples: _Axis, genes: _Axis, about: dict[str, list[str]]) -> list[str]:
    """The names. A header of a few names, each many times over, is the classes of nameless samples."""
    names = [samples.name(at) for at in samples.valued]
    corner = genes.side.spelled[0] if genes.side.grid.turned else ""
    if not vocabulary.LABEL.fullmatch(corner) and (about or len(set(names)) > min(5, len(names) / 4)):
        return names
    about[genes.side.names[0] if corner else "class"] = ["" if is_missing(name) else name for name in names]
    return [f"sample {number}" for number in range(1, len(names) + 1)]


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
