"""Which way round a table is: where the names of samples and the labels are, before its shape."""

import re
from collections.abc import Collection, Iterable, Iterator

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import shape
from genesieve.reading.ledger import Ledger
from genesieve.reading.matching import loosely
from genesieve.reading.sheets import Sheet
from genesieve.reading.sides import Side

GENES_IN_ROWS, SAMPLES_IN_ROWS = "genes-in-rows", "samples-in-rows"
LOOKED_AT = 500  # names of each side that are tried against a pattern


def orient(name: str, rows: Side, columns: Side, sheets: list[Sheet], ledger: Ledger) -> str:
    signs = zip(_signs(rows, columns, sheets, ledger), _signs(columns, rows, sheets, ledger), strict=True)
    for for_rows, for_columns in signs:
        if abs(for_rows - for_columns) >= 0.5:
            return SAMPLES_IN_ROWS if for_rows > for_columns else GENES_IN_ROWS
    short, long = sorted([len(rows.valued), len(columns.valued)])
    if long >= min(max(500, 3 * short), max(100, 5 * short)) or (short == 1 and long > 10):
        orientation = GENES_IN_ROWS if long == len(rows.valued) else SAMPLES_IN_ROWS
        ledger.note(f"Nothing in {name} tells samples from genes, so its longer side was taken as the genes.")
        return orientation
    raise InputError(
        f"Nothing in {name} tells its samples from its genes: say which way round it is, or add the labels.",
        option="orientation",
        choices=[GENES_IN_ROWS, SAMPLES_IN_ROWS],
    )


def _signs(samples: Side, genes: Side, sheets: list[Sheet], ledger: Ledger) -> Iterator[float]:
    """How well the two sides suit these parts, by one kind of sign after another, surest first."""
    # Names that were given: a model's genes, the options' columns, the sheet's samples
    yield any(_overlap(names, ledger.known_genes) > 0.5 for names in genes.id_lists)
    yield bool(ledger.named.intersection(genes.spelled))
    yield 2 * _in_sheets(samples, sheets, ledger.options.assign)
    # What the names look like, and the surest headers
    yield "label" in genes.spelled and not _any(vocabulary.GENE_ID, genes.headings)
    gene_names = _share(genes, vocabulary.GENE_NAME)
    yield (_share(samples, vocabulary.SAMPLE_NAME) > 0.5) + (gene_names > 0.2)
    yield _any(vocabulary.GENE_ID, samples.headings) or _any(vocabulary.SYMBOL, samples.headings)
    yield _any(vocabulary.LABEL, genes.spelled)
    # Weaker hints
    yield any(sheet.nameless and len(sheet.rows) - 1 == len(samples.valued) for sheet in sheets)
    are_symbols = len(genes.valued) >= 50 and _share(genes, vocabulary.SYMBOL_LIKE) > 0.8
    yield are_symbols and _is_series(samples) and not _is_series(genes)
    ids = [name for name in genes.headings if vocabulary.SAMPLE_ID.fullmatch(name)]
    yield _any(vocabulary.ABOUT_SAMPLE, set(genes.headings).difference(ids))
    yield _any(vocabulary.ABOUT_GENE, samples.headings)
    yield gene_names > 0.01
    # Thousands of rows beside a column of few values, or hundreds under "sample", are still likelier genes.
    is_short = len(samples.valued) < 3 * len(genes.valued)
    has_classes = any(1 < len(set(cells)) <= len(cells) / 2 for cells in genes.texts)
    yield has_classes and (is_short or len(samples.valued) < 3000 or genes.grid.turned)
    yield bool(set(ids) - {"id", "name", "index", "unnamed 0"}) and (is_short or len(samples.valued) < 500)


def _is_series(side: Side) -> bool:
    """Samples are mostly named in numbered series, and genes each by a name of its own."""
    names = side.id_lists[0][:LOOKED_AT]
    return len(set(map(shape, names))) <= len(names) / 4


def _any(pattern: re.Pattern[str], names: Iterable[str]) -> bool:
    return any(map(pattern.fullmatch, names))


def _overlap(names: Collection[str], others: Collection[str]) -> float:
    return len(set(names).intersection(others)) / max(1, min(len(names), len(others)))


def _in_sheets(samples: Side, sheets: list[Sheet], assigned: Collection[str]) -> float:
    """The share of this side's names that a sheet lists, or 1 if labels were assigned to them."""
    if _overlap(samples.id_lists[0], assigned) > 0.5:
        return 1
    lists = [names for sheet in sheets for names in [sheet.rows[0], *sheet.columns.values()]]
    names = {name for each in lists if len(set(each)) > len(each) / 4 for name in each if name}
    listed = set(map(_key, names))
    id_lists = [ids for ids in samples.id_lists if len(ids) < 10 * len(listed)]
    return max((len(listed & set(map(_key, ids))) / len(ids) for ids in id_lists), default=0)


def _key(name: str) -> str:
    return loosely(name)[:12] if name[:4].upper() == "TCGA" else loosely(name)


def _share(side: Side, pattern: re.Pattern[str]) -> float:
    """How many of a side's names look like this, in the best of its lists of names."""
    spaced = (names[:: 1 + len(names) // LOOKED_AT] for names in side.id_lists)
    return max(sum(bool(pattern.match(name)) for name in names) / len(names) for names in spaced)
