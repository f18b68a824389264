"""Which column of a table names its rows."""

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.ledger import Ledger
from genesieve.reading.sides import Side

MOST_CANDIDATES = 30


def id_column(columns: Side, are_genes: bool, label: str | None, ledger: Ledger) -> int | None:
    """The text column that is unique, or the nearest to it; failing that, a column of whole numbers."""
    own_name = vocabulary.GENE_ID if are_genes else vocabulary.SAMPLE_ID
    is_named = [bool(own_name.fullmatch(name)) for name in columns.spelled]
    candidates = dict.fromkeys([0, *np.flatnonzero(columns.is_text | is_named)[:MOST_CANDIDATES].tolist()])
    merits = {}
    for at in candidates:
        name, ids, is_text = columns.spelled[at], columns.cells(at), columns.is_text[at]
        distinct = len(set(ids) - {""}) / len(ids)
        if columns.names[at] == label or not (are_genes or _may_name_samples(name, distinct, ledger)):
            continue
        if is_text or is_named[at] or _are_numeric_ids(columns, ids, are_genes):
            known = ledger.known_genes if are_genes else frozenset()
            merits[at] = (
                len(known.intersection(ids)) > min(len(ids), len(known)) / 2,
                distinct > 0.5,
                not (vocabulary.DESCRIPTION.fullmatch(name) or vocabulary.GENE_DETAIL.fullmatch(name)),
                is_text or (at == 0 and is_named[at] and not _count_rows(ids)),
                distinct == 1,
                is_named[at] and not are_genes,
                distinct,
            )
    return max(merits, key=merits.__getitem__, default=None)


def _count_rows(ids: list[str]) -> bool:
    return any(all(each == str(number) for number, each in enumerate(ids[:50], start)) for start in (0, 1))


def _may_name_samples(name: str, distinct: float, ledger: Ledger) -> bool:
    if vocabulary.SUBJECT.fullmatch(name) or name in ledger.named:
        return distinct == 1 and not ledger.is_label(name)
    if not name or vocabulary.SAMPLE_ID.fullmatch(name):
        return distinct > (0 if name else 0.25)
    return distinct > 0.5 and not vocabulary.ABOUT_SAMPLE.fullmatch(name)


def _are_numeric_ids(columns: Side, ids: list[str], are_genes: bool) -> bool:
    """Whether a first column of numbers is ids, and not the first sample or gene."""
    if not columns.names[0] or vocabulary.ID.fullmatch(columns.spelled[0]):
        return True
    if not all(each.isdecimal() for each in ids if each) or len(set(ids)) < 0.9 * len(ids):
        return False
    numbers = columns.grid.numbers
    rows = np.flatnonzero(~columns.across)
    is_rising = len(ids) > 4 and (np.diff(numbers[rows, 0]) > 0).all()
    is_padded = any(each.startswith("0") and each != "0" for each in ids)
    others_are_fractional = (np.nan_to_num(numbers[np.ix_(rows[:50], columns.valued[:50])]) % 1).any()
    return bool(is_rising or is_padded or others_are_fractional or (are_genes and len(ids) > 200))
