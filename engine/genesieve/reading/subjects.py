"""Which samples are one person's, and so must stay in one fold."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from genesieve.dataset import Column
from genesieve.reading import vocabulary
from genesieve.reading.cells import numbered, plain
from genesieve.reading.labels import FEW, spelling
from genesieve.reading.ledger import Ledger
from genesieve.reading.matching import barcode
from genesieve.records import Array
from genesieve.words import counted, some


def guess_subject(columns: list[Column], label: str | None) -> str | None:
    """A column that is named for people, has several of them, and repeats one; or else for specimens.

    A specimen repeats where each run or lane of it is a sample. With few values, that column is classes.
    """
    for pattern, fewest in ((vocabulary.SUBJECT, 3), (vocabulary.SPECIMEN, FEW)):
        for column in columns:
            is_named = pattern.fullmatch(plain(column.name)) and column.name != label
            if is_named and column.distinct >= fewest and max(column.counts.values()) > 1:
                return column.name
    return None


def subjects_of(
    samples: list[str], names: list[str], values: Array, column: list[str] | None, ledger: Ledger
) -> list[str] | None:
    """Samples are tied by the subject column, a barcode, a name, or identical values; and ties chain.

    `samples` are unique, while `names` are as the file has them.
    """
    patients = list(map(_patient, names))
    ties = {
        "have the same subject": _groups(map(spelling, column or [])),
        "have one patient's barcode": _groups(patients),
        "have the same name": _groups(names),
        "have identical values": _identical(values),
    }
    leaders = list(range(len(samples)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    for reason, groups in ties.items():
        news = [group for group in groups if len(set(map(leader, group))) > 1]
        for group in news:
            first, *others = sorted(set(map(leader, group)))
            for other in others:
                leaders[other] = first
        if shown := groups if reason == "have the same name" else news:
            example = some([samples[at] for at in shown[0]], 3)
            ledger.note(
                f"Samples that {reason} stay in one fold: {counted(len(shown), 'set')}, such as {example}."
            )
    firsts = [leader(at) for at in range(len(samples))]
    if column is None and len(set(firsts)) == len(samples):
        return None
    heads = sorted(set(firsts))
    titles = numbered([(column and column[at]) or patients[at] or names[at] for at in heads])
    return list(map(dict(zip(heads, titles, strict=True)).__getitem__, firsts))


def _patient(name: str) -> str:
    """The person in a barcode of TCGA, TARGET or GTEx."""
    if donor := re.match(r"(GTEX[-.]\w{4,5}|TARGET[-.]\d\d[-.]\w{6})[-.]", name):
        return donor[1].replace(".", "-")
    return "-".join(["TCGA", *fields[:2]]) if (fields := barcode(name)) else ""


def _identical(values: Array) -> list[list[int]]:
    alike = _groups(row[:: 1 + len(row) // 500].tobytes() for row in values)
    return [
        [group[at] for at in same]
        for group in alike
        for same in _groups(hash(values[at].tobytes()) for at in group)
    ]


def _groups(keys: Iterable[Hashable]) -> list[list[int]]:
    """The places that share a key, where there are several."""
    places = defaultdict(list)
    for at, key in enumerate(keys):
        if key != "":
            places[key].append(at)
    return [group for group in places.values() if len(group) > 1]
