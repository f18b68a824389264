"""Finding the training matrix's genes, and above all the panel's, in a new matrix."""

import re
from collections import Counter

import numpy as np

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.records import Array
from genesieve.result import Result
from genesieve.words import some

USUALLY_FILLED, MOST_FILLED = 0.2, 0.5  # shares of the panel's intensity
ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*\d+)\.\d+")
R_PREFIX = re.compile(r"^X(?=\d)")


def match_genes(trained: list[str], given: list[str]) -> tuple[Array, list[str]]:
    """For each training gene its column in the new matrix, or -1; and a note on ids matched loosely."""
    column_of = {gene: column for column, gene in enumerate(given)}
    ours = _by_spelling([gene for gene in trained if gene not in column_of])
    theirs = _by_spelling(list(column_of.keys() - trained)) if ours else {}
    loose = {gene: theirs[spelling] for spelling, gene in ours.items() if spelling in theirs}
    notes = [
        f"{len(loose):,} gene ids were matched despite case, punctuation or version, as {other} to {gene}."
        for gene, other in list(loose.items())[:1]
    ]
    return np.array([column_of.get(loose.get(gene, gene), -1) for gene in trained]), notes


def _by_spelling(genes: list[str]) -> dict[str, str]:
    """Ids by what R or a new Ensembl release leaves of them. Those that would be confused are left out."""
    spellings = [
        re.sub(r"\W", ".", R_PREFIX.sub("", ENSEMBL_VERSION.sub(r"\1", gene.upper()))) for gene in genes
    ]
    counts = Counter(spellings)
    return {spelling: gene for spelling, gene in zip(spellings, genes, strict=True) if counts[spelling] == 1}


def named(result: Result, which: Array) -> list[str]:
    return [gene.gene for gene, wanted in zip(result.genes, which, strict=True) if wanted]


def can_fill(result: Result, blank: Array, on_request: bool) -> bool:
    """Unasked, means stand in for a small part of the panel, or for as much as they did in training."""
    if not blank.any():
        return True
    intensity = np.array([gene.intensity for gene in result.genes])
    usual = max(USUALLY_FILLED, (np.isnan(result.explanation.expression) @ intensity).max())
    return bool(blank @ intensity <= min(MOST_FILLED, 1 if on_request else usual) and not blank.all())


def absent_genes(result: Result, data: Dataset, columns: Array, fill_missing: bool) -> list[str]:
    """The panel's genes that the matrix lacks, which are refused unless they are to be filled."""
    absent = columns[result.model.genes] < 0
    genes = named(result, absent)
    if absent.all():
        raise InputError(
            f"The matrix has none of the panel's genes ({some(genes, 3)}); its ids look like "
            f"{some(data.genes, 3)}: give it the ids that the run was trained on."
        )
    lacks = f"The matrix lacks {len(genes)} of the panel's {len(absent)} genes ({', '.join(genes)})"
    if not can_fill(result, absent, on_request=True):
        raise InputError(
            f"{lacks}, too many to fill: add them, or run again on the genes that both studies have."
        )
    if genes and not fill_missing:
        raise InputError(f"{lacks}: add them, or let their training means stand in.", option="fill_missing")
    return genes
