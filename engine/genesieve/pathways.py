"""Over-representation of the selected genes in the gene sets of a GMT file.

Only the selected genes are tested. Their stand-ins are correlated with them, and would make pathways
look enriched even when the labels are shuffled.
"""

import os
import sys
from collections.abc import Sequence
from functools import cache
from math import lgamma
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genesieve.downloads.spreadsheet import csv_bytes
from genesieve.errors import InputError
from genesieve.reading.files import opened
from genesieve.reading.limits import Limits
from genesieve.records import Array, Record
from genesieve.result import Result

LARGEST_GMT = 200_000_000  # bytes, unpacked
LEAST_MATCHED = 0.05  # of the smaller of the two vocabularies; below it, shared names are coincidences
FALSE_DISCOVERY_RATE = 0.05


class GeneSet(NamedTuple):
    name: str
    description: str
    members: list[str]


class Library(NamedTuple):
    name: str
    sets: list[GeneSet]


class Pathway(Record):
    name: str
    description: str
    size: int  # its genes that were analysed
    overlap: int  # its genes that were selected
    expected: float  # the overlap of a list drawn at random
    fold: float
    p_value: float  # hypergeometric
    q_value: float  # Benjamini-Hochberg
    genes: list[str]  # the overlap, in order of rank


class EnrichmentSummary(Record):
    name: str  # of the GMT file
    summary: str
    selected: int  # distinct symbols: several probes of one gene count once
    background: int
    tested: int  # the sets that hold an analysed gene


class Enrichment(EnrichmentSummary):
    pathways: list[Pathway]  # best first

    def csv(self) -> bytes:
        rows = ((dict(each) | {"genes": " ".join(each.genes)}).values() for each in self.pathways)
        return csv_bytes(["pathway", *list(Pathway.model_fields)[1:]], map(list, rows))


def read_gmt(path: str | Path) -> Library:
    """A line a set: its name, a description, then its genes, with tabs between."""
    path, sets = Path(path), []
    with opened(path, Limits()) as file:
        if file.stream.seek(0, os.SEEK_END) > LARGEST_GMT:
            raise InputError(
                f"{path.name} is over the limit of {LARGEST_GMT:,} bytes: use some of its gene sets."
            )
        if file.head.startswith(b"PK\x03\x04"):
            raise InputError(f"{path.name} is a workbook: save it as tab-delimited text.")
        for number, line in file.lines():
            cells = list(map(str.strip, line.replace('"', "").split("\t")))
            if not cells[0] or cells[0].startswith("#"):
                continue
            if len(cells) == 1:
                raise InputError(
                    f"Line {number} of {path.name} has no tabs: a GMT file has a line for each gene set, "
                    "with tabs between its name, a description and its genes."
                )
            if members := list(map(sys.intern, filter(None, cells[2:]))):
                sets.append(GeneSet(cells[0], cells[1], members))
    if not sets:
        raise InputError(f"{path.name} holds no gene sets: give a GMT file, such as one from MSigDB.")
    return Library(path.name, sets)


def match_names(library: Library, genes: Sequence[str], symbols: Sequence[str] | None) -> list[str]:
    """The name by which the library knows each gene: its symbol or, where those match better, its id."""
    known = set(map(str.upper, set[str]().union(*(each.members for each in library.sets))))
    # A probe annotated "HBA1 /// HBA2" is one measurement, so it must not count twice.
    by_symbol = [(s or gene).split("///")[0].strip() for gene, s in zip(genes, symbols or genes, strict=True)]
    names = max(by_symbol, list(genes), key=lambda names: len(known.intersection(map(str.upper, names))))
    ours = set(map(str.upper, names))
    if (matched := len(known & ours)) < LEAST_MATCHED * min(len(known), len(ours)):
        few = f"Only {matched}" if matched else "None"
        raise InputError(
            f"{few} of the study's gene names (such as {', '.join(names[-3:])}) are in {library.name} "
            f"(such as {', '.join(library.sets[0].members[:3])}): add an annotation table with gene symbols "
            "to the study and run it again, or use a GMT file with the study's kind of id."
        )
    return names


def enrich(result: Result, gmt: str | Path | Library) -> Enrichment:
    """Test each gene set for more selected genes than a random draw of the analysed genes would have."""
    library = gmt if isinstance(gmt, Library) else read_gmt(gmt)
    names = match_names(library, result.study.genes, result.study.symbols)
    dropped = set(result.dropped.tolist())
    background = {name.upper() for column, name in enumerate(names) if column not in dropped}
    selected = {names[column].upper(): names[column] for column in result.model.genes}
    pathways = over_representation(library.sets, selected, background)
    return Enrichment(
        name=library.name,
        summary=_summary(pathways, len(selected), len(background), result.held_out.better_than_chance),
        selected=len(selected),
        background=len(background),
        tested=len(pathways),
        pathways=pathways,
    )


def over_representation(sets: list[GeneSet], selected: dict[str, str], background: set[str]) -> list[Pathway]:
    """`selected` maps upper-case names, which `background` holds too, to names as they are shown."""
    total, drawn = len(background), len(selected)
    rank = {name: position for position, name in enumerate(selected)}
    log_factorial = np.array([lgamma(n + 1) for n in range(total + 1)])

    def log_choose(n: int, k: Array | int) -> Array:
        return np.asarray(log_factorial[n] - log_factorial[k] - log_factorial[n - k])

    @cache
    def upper_tail(size: int, overlap: int) -> float:
        if overlap <= max(0, size + drawn - total):
            return 1.0
        k = np.arange(overlap, min(size, drawn) + 1)
        ways = log_choose(size, k) + log_choose(total - size, drawn - k)
        return min(1.0, float(np.exp(ways - log_choose(total, drawn)).sum()))

    tested = [
        (each, len(members), sorted(members & rank.keys(), key=rank.__getitem__))
        for each in sets
        if (members := background.intersection(map(str.upper, each.members)))
    ]
    p_values = np.array([upper_tail(size, len(hits)) for _, size, hits in tested])
    pathways = [
        Pathway(
            name=each.name,
            description=each.description,
            size=size,
            overlap=len(hits),
            expected=size * drawn / total,
            fold=len(hits) * total / (size * drawn),
            p_value=p,
            q_value=q,
            genes=[selected[name] for name in hits],
        )
        for (each, size, hits), p, q in zip(tested, p_values, benjamini_hochberg(p_values), strict=True)
    ]
    return sorted(pathways, key=lambda each: (each.p_value, each.name))


def benjamini_hochberg(p_values: Array) -> Array:
    descending = np.argsort(-p_values)
    q_values = np.empty_like(p_values)
    ranks = np.arange(len(p_values), 0, -1)
    q_values[descending] = np.minimum.accumulate(p_values[descending] * len(p_values) / ranks)
    return q_values


def _summary(pathways: list[Pathway], selected: int, background: int, better_than_chance: bool) -> str:
    count = sum(each.q_value < FALSE_DISCOVERY_RATE for each in pathways)
    sentence = (
        f"{count or 'None'} of {len(pathways):,} gene sets {'are' if count > 1 else 'is'} over-represented "
        f"(q < {FALSE_DISCOVERY_RATE}) among the {selected} selected genes, against {background:,} "
        "analysed genes"
    )
    if count:
        best = pathways[0]
        sentence += (
            f"; the strongest is {best.name}, with {best.overlap} where {best.expected:.2g} would be expected"
        )
    caution = (
        "" if better_than_chance else "This run predicts no better than chance, so its genes may be noise. "
    )
    return f"{caution}{sentence}."
