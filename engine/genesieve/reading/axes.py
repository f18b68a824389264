"""The genes and the samples of a table whose orientation is known, and the lines that are neither."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from genesieve.dataset import SetAside
from genesieve.reading import covariates, vocabulary
from genesieve.reading.cells import numbered, plain, shape
from genesieve.reading.grid import Table
from genesieve.reading.ids import id_column
from genesieve.reading.ledger import Ledger
from genesieve.reading.measures import Pairs, choose_measure
from genesieve.reading.sheets import Sheet, blanked
from genesieve.reading.sides import Side
from genesieve.words import some

EXCLUDED, ROW_NUMBERS, TEXT = "excluded", "row numbers", "text, not values"


@dataclass
class Axis:
    """One side's lines, sorted into values and descriptions of the other side."""

    side: Side
    names: list[str]
    are_genes: bool
    ids: int | None  # the line that names the other side
    is_numbered: bool = False  # the file has no names for these lines
    valued: list[int] = field(init=False)
    reasons: dict[int, str] = field(init=False)  # why each other line is set aside

    def __post_init__(self) -> None:
        side = self.side
        lines = [at for at in range(len(self.names)) if at != self.ids]
        self.reasons = {at: TEXT for at in lines if side.is_text[at]}
        lines = [at for at in lines if at not in self.reasons]
        self.valued = [at for at in lines if self.names[at] or np.isfinite(side.grid.numbers[1:, at]).any()]

    def name(self, at: int) -> str:
        return self.names[at] or f"{'row' if self.side.grid.turned else 'column'} {at + 1}"

    def set_aside(self, reasons: dict[int, str]) -> None:
        self.reasons |= reasons
        self.valued = [at for at in self.valued if at not in reasons]

    def descriptions(
        self, other: "Axis", outside: dict[str, list[str]], ledger: Ledger
    ) -> dict[str, list[str]]:
        """What the lines that were set aside, and the file outside its table, say of each of `other`."""
        lines = sorted(
            at for at, why in self.reasons.items() if why not in (EXCLUDED, ROW_NUMBERS, covariates.TOTAL)
        )
        if self.ids is not None and self.side.spelled[self.ids] in ledger.named:
            lines.append(self.ids)
        # ExpressAnalyst writes #CLASS, or #CLASS:name.
        names = [self.name(at).removeprefix("#CLASS:").removeprefix("#") for at in lines]
        columns = [*(["", *cells] for cells in outside.values()), *map(self.side.grid.column, lines)]
        return {
            name: blanked([cells[at] for at in other.valued])
            for name, cells in zip(numbered([*outside, *names]), columns, strict=True)
        }


def axes_of(
    table: Table, rows: Side, columns: Side, genes_in_rows: bool, ledger: Ledger
) -> tuple[Axis, Axis]:
    """The genes and the samples, each line with its name."""
    ids = 0 if table.has_ids else id_column(columns, genes_in_rows, table.label, ledger)
    if ids is None:
        noun = "gene" if genes_in_rows else "sample"
        names = [f"{noun} {at}" for at in range(len(rows.names))]
        ledger.note(f"{table.name} has no {noun} names, so they were numbered.")
    else:
        names = columns.grid.column(ids)
    if genes_in_rows and not all(names[1:]):  # a gene without its symbol goes by another of its ids
        is_id = [bool(vocabulary.ID.fullmatch(name)) for name in columns.spelled]
        for at in np.flatnonzero(columns.is_text | is_id)[:3]:
            names = [name or other for name, other in zip(names, columns.grid.column(at), strict=True)]
    by_row = Axis(rows, names, genes_in_rows, 0, is_numbered=ids is None)
    by_column = Axis(columns, list(columns.names), not genes_in_rows, ids, is_numbered=table.is_headless)
    return (by_row, by_column) if genes_in_rows else (by_column, by_row)


def take_measure(file: str, samples: Axis, pairs: Pairs, ledger: Ledger) -> None:
    """Keep one column a sample, under the sample's name."""
    chosen = choose_measure(
        list(dict.fromkeys(pairs[at][1] for at in samples.valued if at in pairs)), file, ledger
    )
    ledger.set_aside += [SetAside(name=pairs[at][1], reason=TEXT) for at in samples.reasons if at in pairs]
    samples.reasons = {at: reason for at, reason in samples.reasons.items() if at not in pairs}
    samples.set_aside({at: "not a sample's measure" for at in samples.valued if at not in pairs})
    samples.valued = [at for at in samples.valued if pairs[at][1] == chosen]
    for at in samples.valued:
        samples.names[at] = pairs[at][0]


def set_aside_covariates(genes: Axis, samples: Axis, sheets: list[Sheet], ledger: Ledger) -> None:
    """Set aside the lines of numbers that are not expression, and list all that is set aside."""
    in_sheets = {
        plain(name) for sheet in sheets for name in [*sheet.rows[0], *(row[0] for row in sheet.rows)]
    }
    if named := ledger.named - in_sheets:  # a sheet's column ESR1 is not the gene ESR1
        genes.set_aside(
            {at: "chosen to describe the samples" for at in genes.valued if plain(genes.names[at]) in named}
        )
    if excluded := set(ledger.options.exclude):
        ids = numbered([genes.name(at) for at in genes.valued])
        genes.set_aside(
            {at: EXCLUDED for at, name in zip(genes.valued, ids, strict=True) if name in excluded}
        )
    included = ledger.known_genes.union(ledger.options.include)

    def strangers(axis: Axis, lines: Iterable[int]) -> list[int]:
        return [at for at in lines if axis.name(at) not in included and not _is_akin(axis, at)]

    for axis in (genes, samples):
        reasons = covariates.by_name({at: axis.names[at] for at in axis.valued}, axis.are_genes)
        if not axis.names[0] and axis.valued[:1] == [0]:
            reasons[0] = ROW_NUMBERS
        axis.set_aside({at: reason for at, reason in reasons.items() if axis.name(at) not in included})
        counters = covariates.counters(axis.side.grid.numbers, axis.valued)
        axis.set_aside(dict.fromkeys(strangers(axis, counters), ROW_NUMBERS))
    described = [at for at, why in genes.reasons.items() if at and why not in (EXCLUDED, covariates.TOTAL)]
    clinical = strangers(genes, covariates.among_descriptions(genes.valued, described))
    genes.set_aside(dict.fromkeys(clinical, "among the descriptions of the samples"))
    for axis, other in ((genes, samples), (samples, genes)):
        if axis.are_genes or not ledger.known_genes:
            unlike = covariates.by_scale(
                axis.side.grid.numbers, np.array(other.valued), np.array(axis.valued)
            )
            axis.set_aside(dict.fromkeys(strangers(axis, unlike), covariates.UNLIKE))
    odd = strangers(genes, covariates.oddly_named(genes.names, genes.valued))
    _settle_odd_names(genes, odd, bool(described), ledger)
    for axis in (genes, samples):
        ledger.set_aside += [
            SetAside(name=axis.name(at), reason=reason, numeric=reason != TEXT)
            for at, reason in sorted(axis.reasons.items())
        ]


def _settle_odd_names(genes: Axis, odd: list[int], is_described: bool, ledger: Ledger) -> None:
    """Set aside those that read as covariates, and point out the rest."""
    if is_described:  # in a table of nothing but expression, it may well be a transgene
        genes.set_aside({at: "named unlike the genes" for at in odd if covariates.is_wordy(genes.name(at))})
    if names := some([genes.name(at) for at in odd if at not in genes.reasons]):
        ledger.note(f"Read as genes, though named unlike the rest ({names}): exclude any that is not a gene.")


def _is_akin(axis: Axis, at: int) -> bool:
    """Whether a line is named as genes or samples are, or like its fellow in the middle of the table."""
    pattern = vocabulary.GENE_NAME if axis.are_genes else vocabulary.SAMPLE_NAME
    middle = axis.names[axis.valued[len(axis.valued) // 2]]
    return not axis.is_numbered and bool(
        pattern.match(axis.names[at]) or shape(axis.names[at]) == shape(middle)
    )
