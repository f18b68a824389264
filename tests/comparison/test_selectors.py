from itertools import combinations

import numpy as np
import pytest
from sklearn.feature_selection import RFE
from sklearn.svm import SVC

from genesieve.comparison import selectors
from genesieve.comparison.methods import METHODS, PRESETS
from genesieve.comparison.task import Task
from genesieve.outcome import outcome_of
from genesieve.preparation import prepare
from tests.studies import planted

CASES = sorted(
    {
        (method.selector, classes)
        for method in METHODS.values()
        for classes in [2, 3, *[0] * method.quantity]
        if method.lists_genes and method.selector not in PRESETS
    }
)


def prepared(count, **study):
    data = planted(**study)
    return prepare(data.values).z, Task(outcome_of(data), np.arange(len(data.samples)), count)


@pytest.mark.parametrize(("name", "classes"), CASES)
def test_every_selector_finds_planted_genes_first(name, classes):
    z, task = prepared(10, samples=90, genes=100, classes=classes, effect=2.5)
    chosen = getattr(selectors, name)(z, task)
    assert len(set(chosen)) == len(chosen) == 10 or name == "svm_rfe_bayes"
    assert (chosen[:3] < 12).sum() >= 2


@pytest.mark.parametrize("name", sorted({name for name, _ in CASES}))
def test_fewer_genes_than_asked_for_and_a_perfect_marker(name):
    z, task = prepared(50, genes=15)
    z[:, 14] = 2 * task.y - 1
    chosen = getattr(selectors, name)(z, task)
    assert len(set(chosen)) == len(chosen) <= 15
    assert chosen[0] == 14


def test_svm_rfe_dropping_one_gene_a_round_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(selectors, "SURVIVING", 0.999)
    z, task = prepared(8, samples=41, genes=40, effect=1.0)
    reference = RFE(SVC(kernel="linear", class_weight="balanced"), n_features_to_select=8).fit(z, task.y)
    assert sorted(selectors.svm_rfe(z, task)) == list(reference.get_support(indices=True))


def test_mrmr_passes_over_copies_of_a_gene_that_the_f_test_takes():
    z, task = prepared(4, samples=200, genes=12, effect=1.0)
    assert len(set(selectors.mrmr(z, task) // 3)) == 4
    assert len(set(selectors.f_test(z, task) // 3)) == 2


def test_the_bayes_error_filter_follows_the_bound_computed_in_full():
    z, task = prepared(6, samples=61, genes=20, classes=3, effect=1.0)
    groups = [z[task.y == k].astype(float) for k in range(3)]
    covariance = sum(np.cov(group.T) * (len(group) - 1) for group in groups) / (len(z) - 3)

    def bound(genes):
        inverse = np.linalg.inv(covariance[np.ix_(genes, genes)])
        gaps = [(len(a) * len(b), (a.mean(0) - b.mean(0))[genes]) for a, b in combinations(groups, 2)]
        return sum(np.sqrt(sizes) * np.exp(-gap @ inverse @ gap / 8) for sizes, gap in gaps)

    chosen = []
    while len(chosen) < 6:
        chosen.append(min(set(range(20)) - set(chosen), key=lambda gene: bound([*chosen, gene])))
    assert list(selectors.bayes_error_filter(z, task.y, 6)) == chosen


def test_the_bayes_error_filter_stops_once_more_genes_are_redundant():
    z, task = prepared(20, genes=20, effect=12.0)
    assert len(selectors.bayes_error_filter(z, task.y, 20)) == 1
