"""Splitting samples so that a subject stays whole and every fold has its share of each class."""

import numpy as np

from genesieve.outcome import Outcome
from genesieve.records import Array


def deal(outcome: Outcome, subjects: Array, folds: int, rng: np.random.Generator) -> Array:
    """Each sample's fold. Subjects, numbered from 0, are dealt like cards, one stratum after another."""
    strata = outcome.strata(subjects, folds)
    turn = np.lexsort((rng.random(len(strata)), strata)).argsort()
    fold_of: Array = turn[subjects] % folds
    return fold_of


def shuffled(outcome: Outcome, subjects: Array, rng: np.random.Generator) -> Outcome:
    """The labels with their link to the samples broken, and their link to each other kept.

    A subject with several labels, such as a tumour and its normal, has them shuffled among its own
    samples. The other subjects trade labels whole.
    """
    _, first = np.unique(subjects, return_index=True)
    mixed = np.bincount(subjects, outcome.y != outcome.y[first][subjects]) > 0
    first[~mixed] = rng.permutation(first[~mixed])
    source = first[subjects]
    for subject in np.flatnonzero(mixed):
        source[subjects == subject] = rng.permutation(np.flatnonzero(subjects == subject))
    return outcome.take(source)
