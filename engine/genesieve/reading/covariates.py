"""Numbers that are not expression: an age among the genes, a gene's length among the samples."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from genesieve.reading import vocabulary
from genesieve.reading.cells import plain
from genesieve.records import Array

LOOKED_AT = 200  # values of each line
END = 30  # lines
FEWEST = 6  # lines, or values of a line, that show what is usual
TOTAL, UNLIKE = "a total", "on a scale unlike the rest"
# What the names of covariates often have, and many kinds of gene id never do: a space, a word, no digit.
_WORDY = [re.compile(" "), re.compile("[a-z]{4}")]
_TRAITS = [*_WORDY, re.compile(r"^\D+$")]
_PROSE = re.compile("[a-z]{8}")  # where the genes are named in words, as metabolites are, any name may be one


def by_name(names: dict[int, str], are_genes: bool) -> dict[int, str]:
    """Why each such line is set aside, by its place."""
    describing = vocabulary.ABOUT_SAMPLE if are_genes else vocabulary.ABOUT_GENE
    other_side = "samples" if are_genes else "genes"
    sizes = Counter(names.values())
    marked = sum(name.startswith(("_", "#CLASS")) for name in names.values()) < 0.9 * len(names)
    reasons, doubtful = {}, set()
    for at, name in names.items():
        spelled = plain(name)
        if not (vocabulary.is_header(spelled) or "_" in name or name.startswith(("#", "ambiguous"))):
            continue
        if vocabulary.SUMMARY.fullmatch(name) or vocabulary.TOTAL.fullmatch(spelled):
            reasons[at] = TOTAL
        elif (marked and name.startswith(("_", "#CLASS"))) or (
            sizes[name] == 1 and describing.fullmatch(spelled)
        ):
            reasons[at] = f"by name, a description of the {other_side}"
            # So short a name, amid the values, may as well be a gene's (run, y) or a sample's (GC, RT).
            if len(name) < 4 and not re.fullmatch(r"_.*|age|sex|bmi|chr|fdr", name.lower()):
                doubtful.add(at)
    for at in [at for at in reasons if vocabulary.STATISTIC.fullmatch(plain(names[at]))]:
        if names.get(at + 1) in ("t", "B", "F", "LR"):  # limma's and edgeR's, but elsewhere a sample's name
            reasons[at + 1] = reasons[at]
    return {at: reasons[at] for at in reasons.keys() - doubtful.difference(_ends(list(names), set(reasons)))}


def among_descriptions(valued: list[int], described: list[int]) -> Iterator[int]:
    """The lines of numbers within a block of clinical columns that opens or closes a table of many genes."""
    for edge, lines in ((0, valued[:200]), (max(valued[-1:] + described, default=0), valued[-200:])):
        depths = sorted(depth for at in described if (depth := abs(at - edge)) < min(200, len(valued) / 5))
        dense = [depth for marked, depth in enumerate(depths, 1) if marked + 1 >= 0.4 * depth]
        yield from (at for at in lines if dense and abs(at - edge) < dense[-1])


def oddly_named(names: list[str], valued: list[int]) -> list[int]:
    """The lines at either end of many genes whose names have a trait that none in the middle has."""
    end = min(END, len(valued) // 4)
    if len(valued) < 50 or any(_PROSE.search(names[at]) for at in valued[end : 2 * end]):
        return []
    odd: set[int] = set()
    for trait in _TRAITS:
        marked = {at for at in valued[:end] + valued[-end:] if trait.search(names[at])}
        if marked and not any(trait.search(names[at]) for at in valued[end:-end]):
            odd |= marked
    return sorted(_ends(valued, odd))


def is_wordy(name: str) -> bool:
    """The lack of a digit proves less than the other traits: the name may be EGFP, among probes."""
    return any(trait.search(name) for trait in _WORDY)


def counters(numbers: Array, lines: list[int]) -> Iterator[int]:
    """Of the first columns `lines`, those that number the rows, even if since shuffled or thinned."""
    for at in lines[:3] if len(lines) >= FEWEST else []:
        column = numbers[1:, at]
        steps = np.diff(np.sort(column[np.isfinite(column)]))
        if len(steps) >= 9 and steps.min() == 1 and (steps == 1).mean() > 0.8:
            yield at


def _ends(lines: list[int], marked: set[int]) -> Iterator[int]:
    """The marked lines that only other marked ones separate from an end."""
    for ordered in (lines, lines[::-1]):
        for at in ordered:
            if at not in marked:
                break
            yield at


def by_scale(numbers: Array, across: Array, lines: Array) -> list[int]:
    """Of the columns `lines` of `numbers`, those whose values in the rows `across` are of another kind."""
    if min(len(lines), len(across)) < FEWEST:
        return []
    if len(lines) > 10 * LOOKED_AT:
        lines = np.concatenate([lines[:END], lines[END : -END : len(lines) // (5 * LOOKED_AT)], lines[-END:]])
    part = np.abs(numbers[np.ix_(across[:: 1 + len(across) // LOOKED_AT], lines)])
    part[~np.isfinite(part)] = 0
    filled = np.count_nonzero(part, 0)
    varies = (filled > 0) & (part.max(0) > part.min(0))
    fractional = (part != np.rint(part)).any(0)
    whole, level = varies & ~fractional, part.sum(0) / filled.clip(min=1)

    # Covariates sit at an end of the table, so the middle shows what is usual.
    end = min(END, len(lines) // 4)
    middle = slice(end, len(lines) - end)
    is_logged = len(lines) >= 12 and part[:, middle].max() < 25 and fractional[middle].mean() > 0.5
    unlike = level > max(5, level[middle].max()) * (3 if is_logged else 1000)
    if whole[middle].mean() <= 0.01 and len(part) >= 8:
        unlike |= whole & (filled >= len(part) / 5)
    elif not fractional[middle].any() and varies[middle].sum() >= 20:
        is_codes = whole & (part.max(0) <= 3) & (filled >= len(part) / 5) & (len(part) >= 12)
        unlike |= fractional if is_codes[middle].any() else fractional | is_codes
    ends = _ends(list(range(len(lines))), set(np.flatnonzero(unlike).tolist()))
    return sorted({int(lines[at]) for at in ends})


def restating(values: Array, column: Array) -> list[int]:
    """The genes that merely say `column` again: as the same quantity, as codes, or as a class's flag."""
    _, first, codes = np.unique(column, return_index=True, return_inverse=True)
    if len(column) < 10 or len(first) < 2:
        return []
    repeats = np.flatnonzero(first[codes] != np.arange(len(column)))
    if len(repeats) < 8:
        if column.dtype.kind != "f":
            return []
        suspects = np.flatnonzero(np.isclose(values[:8], column[:8, None], rtol=1e-3).all(0))
        return [int(at) for at in suspects if np.allclose(values[:, at], column, rtol=1e-3)]
    probe = repeats[:: 1 + len(repeats) // 16]
    suspects = np.flatnonzero((values[probe] == values[first[codes[probe]]]).all(0))
    # One code each for two classes, of which one is tiny, is what a rare transcript looks like too.
    if len(column) - np.bincount(codes).max() < 5:
        return []
    levels = values[np.ix_(first, suspects)]
    is_code = (np.diff(np.sort(levels, 0), axis=0) > 0).all(0)
    is_flag = np.isin(levels, (0, 1)).all(0) & (np.ptp(levels, 0) == 1)
    suspects = suspects[is_code | (is_flag & (np.bincount(codes).min() >= 5))]
    return [int(at) for at in suspects if (values[:, at] == values[first[codes], at]).all()]
