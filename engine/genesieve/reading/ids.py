"""Which column of a table names its rows."""

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.ledger import Ledger
from genesieve.reading.sides import Side

MOST_CANDIDATES = 30


def id_column(columns: Side, are_genes: bool, ledger: Ledger) -> int | None:
    """The text column that is unique, or the nearest to it; failing that, a column of whole numbers."""
    own_name = vocabulary.GENE_ID if are_genes else vocabulary.SAMPLE_ID
    is_named = [bool(own_name.fullmatch(name)) for name in columns.spelled]
    ranks = {}
    for at in np.flatnonzero(columns.is_text | is_named | (np.arange(len(is_named)) == 0))[
        :MOST_CANDIDATES
    ].tolist():
        name = columns.spelled[at]
        ids = np.array(columns.grid.column(at), object)[~columns.across].tolist()
        distinct = len(set(ids) - {""}) / len(ids)
        if are_genes and distinct and ledger.known_genes:
            known = len(ledger.known_genes.intersection(ids)) / min(len(ids), len(ledger.known_genes))
        else:
            known = 0
        if not are_genes and not _may_name_samples(name, is_named[at], distinct, ledger):
            continue
        is_number = not columns.is_text[at]
        if is_number and not is_named[at] and not _are_numeric_ids(columns, ids, are_genes):
            continue
        is_prose = vocabulary.DESCRIPTION.fullmatch(name) or vocabulary.GENE_DETAIL.fullmatch(name)
        counts_rows = is_number and ids[:50] in ([*map(str, range(n, n + len(ids[:50])))] for n in (0, 1))
        # A number that leads the table under a gene's heading is as good as text, but not a row count.
        is_good = not is_number or (at == 0 and is_named[at] and not counts_rows)
        ranks[at] = (
            known > 0.5,
            distinct > 0.5,
            not is_prose,
            is_good,
            distinct == 1,
            is_named[at] and not are_genes,
            distinct,
        )
    return max(ranks, key=ranks.__getitem__, default=None)


def _may_name_samples(name: str, is_named: bool, distinct: float, ledger: Ledger) -> bool:
    if vocabulary.SUBJECT.fullmatch(name) or name in ledger.named:
        return distinct == 1 and not ledger.is_label(name)
    if is_named or not name:
        return distinct > 0
    return distinct > 0.5 and not vocabulary.ABOUT_SAMPLE.fullmatch(name)


def _are_numeric_ids(columns: Side, ids: list[str], are_genes: bool) -> bool:
    """Whether a first column of numbers is ids, and not the first sample or gene."""
    if not columns.names[0] or vocabulary.ID.fullmatch(columns.spelled[0]):
        return True
    if not all(each.isdecimal() for each in ids if each) or len(set(ids)) < 0.9 * len(ids):
        return False
    numbers = columns.grid.numbers[~columns.across]
    is_rising = len(ids) > 4 and (np.diff(numbers[:, 0]) > 0).all()
    is_padded = any(each.startswith("0") and each != "0" for each in ids)
    rest = numbers[:50, columns.valued[:50]]
    return bool(is_rising or is_padded or (are_genes and len(ids) > 200) or (np.nan_to_num(rest) % 1).any())
