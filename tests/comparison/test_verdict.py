from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from genesieve.comparison.assembly import consensus
from genesieve.comparison.job import Comparing
from genesieve.comparison.result import ListedGene, Row
from genesieve.comparison.settings import CompareSettings
from genesieve.comparison.verdict import corrected_t_test, paired_p_value, sentence, sign_flip_test
from tests.studies import planted

STEPS = {"group": "quick", "representation": "none", "selector": "f_test", "classifier": "linear"}


def row(name, score, p_value=None):
    return Row(
        key=name, name=name, score=score, interval=(score - 0.1, score + 0.05), p_value=p_value, **STEPS
    )


def test_the_corrected_test_is_the_plain_one_with_a_wider_error():
    leads = np.random.default_rng(0).normal(0.05, 0.05, 10)
    plain = stats.ttest_1samp(leads, 0)
    assert corrected_t_test(leads, 0) == pytest.approx(plain.pvalue)
    assert corrected_t_test(leads, 1 / 4) == pytest.approx(2 * stats.t.sf(plain.statistic / 3.5**0.5, 9))


def test_equal_methods_are_not_told_apart():
    assert corrected_t_test(np.zeros(10), 1 / 4) == sign_flip_test(np.zeros(10)) == 1


def test_one_split_gives_mcnemars_exact_test():
    leads = np.array([1.0] * 8 + [-1.0] + [0.0] * 11)
    assert sign_flip_test(leads) == pytest.approx(stats.binomtest(8, 9).pvalue)


@pytest.mark.parametrize("validation", ["folds", "split"])
def test_a_lead_is_seldom_found_between_equals_and_always_over_a_guess(validation):
    design = Comparing(planted(samples=100), CompareSettings(validation=validation)).design
    rng, y = np.random.default_rng(0), design.outcome.y

    def method(accuracy):
        """It gets the same samples wrong in every repeat, which is what misleads a plain t-test."""
        votes = np.eye(2)[np.where(rng.random(len(y)) < accuracy, y, 1 - y)]
        return design.pool(votes[fold.test] for fold in design.folds)

    assert sum(paired_p_value(design, method(0.85), method(0.85)) < 0.05 for _ in range(100)) <= 3
    assert paired_p_value(design, method(1.0), method(0.5)) < 0.01


@pytest.mark.parametrize("validation", ["folds", "split"])
def test_a_lead_in_predicting_a_quantity_is_judged_on_every_sample(validation):
    design = Comparing(planted(samples=100, classes=None), CompareSettings(validation=validation)).design
    rng, y = np.random.default_rng(0), design.outcome.y

    def method(error):
        guesses = (y + error * y.std() * rng.normal(size=len(y)))[:, None]
        return design.pool(guesses[fold.test] for fold in design.folds)

    assert sum(paired_p_value(design, method(0.5), method(0.5)) < 0.05 for _ in range(40)) <= 2
    assert all(paired_p_value(design, method(0.1), method(1.0)) < 0.01 for _ in range(5))


@pytest.mark.parametrize("classes", [2, None])
@pytest.mark.parametrize("validation", ["folds", "split"])
def test_copies_of_a_subject_do_not_change_the_p_value(validation, classes):
    data, rng = planted(samples=60, classes=classes), np.random.default_rng(0)
    outcome = Comparing(data, CompareSettings()).design.outcome
    offset, factor = outcome.units()
    methods = [
        offset + factor * (outcome.targets() + error * rng.normal(size=outcome.targets().shape))
        for error in (0.4, 1.5)
    ]

    def p_value(rows):
        study = replace(
            data,
            values=data.values[rows],
            samples=[f"{row}-{i}" for i, row in enumerate(rows)],
            labels=data.labels[rows],
            subjects=rows,
        )
        design = Comparing(study, CompareSettings(validation=validation)).design
        pooled = (design.pool(each[rows[fold.test]] for fold in design.folds) for each in methods)
        return paired_p_value(design, *pooled)

    once = p_value(np.arange(60))
    assert once < 0.5
    assert p_value(np.r_[np.arange(60), np.arange(120) % 20]) == pytest.approx(once, rel=1e-4)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (
            [row("A", 0.9), row("B", 0.7, 0.01)],
            "A leads with a balanced accuracy of 0.900, by more than noise",
        ),
        (
            [row("A", 0.9), row("B", 0.88, 0.4)],
            "its lead over B (0.880) is within noise (paired test, p = 0.4).",
        ),
        ([row("A", 0.9), row("B", 0.8, 0.01), row("C", 0.7, 0.2)], "its lead over C (0.700) is within noise"),
        ([row("A", 0.9), row("B", 0.9, 1.0)], "A and B share the lead"),
        ([row("A", 0.62)], "no other method"),
        ([row("A", 0.62), *[row("B", 0.5, 0.3)] * 20], "No method is clearly better than chance"),
        ([Row(key="A", name="A", error="No.", **STEPS)], "Every method failed"),
    ],
)
def test_the_sentence(rows, said):
    assert said in sentence(rows, "balanced_accuracy", 0.5)


def test_the_consensus_is_what_most_lists_hold():
    lists = {"one": "abcd", "two": "cbae", "three": "cbdf", "four": "cxya"}
    found = consensus(
        {name: [ListedGene(gene=gene, symbol="") for gene in genes] for name, genes in lists.items()}
    )
    assert [(gene.gene, len(gene.selectors)) for gene in found] == [("c", 4), ("b", 3), ("a", 3)]
    assert consensus({"one": [ListedGene(gene="a", symbol="")]}) == []
