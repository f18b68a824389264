from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, f_oneway
from sklearn import metrics

from benchmarks.shuffles import DESIGNS, claims_with_an_f_test
from genesieve import InputError, Settings
from genesieve.outcome import Classes, Quantity, outcome_of
from genesieve.validation.batches import batch_folds, check_batches
from genesieve.validation.design import Design, evaluate
from genesieve.validation.folds import shuffled
from genesieve.validation.intervals import wilson
from genesieve.validation.stability import nogueira
from tests.studies import planted


@pytest.mark.parametrize("classes", [2, 4])
def test_class_metrics_are_scikit_learns(classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=90)
    odds = rng.integers(1, 4, (90, classes)) + 1.5 * np.eye(classes)[y]
    predictions = odds / odds.sum(1, keepdims=True)
    called, average = predictions.argmax(1), "binary" if classes == 2 else "macro"
    specificities = [np.mean(called[y != k] != k) for k in ([1] if classes == 2 else range(classes))]
    assert Classes.of(y).metrics(predictions) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, called),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, called),
            "auc": metrics.roc_auc_score(
                y, predictions[:, 1] if classes == 2 else predictions, multi_class="ovr"
            ),
            "f_score": metrics.f1_score(y, called, average=average),
            "precision": metrics.precision_score(y, called, average=average),
            "recall": metrics.recall_score(y, called, average=average),
            "sensitivity": metrics.recall_score(y, called, average=average),
            "specificity": np.mean(specificities),
        }
    )


def test_quantity_metrics_are_scikit_learns():
    y, noise = np.random.default_rng(0).normal(size=(2, 50))
    assert Quantity(y=y, names=["y"]).metrics((y + noise)[:, None]) == pytest.approx(
        {
            "r2": metrics.r2_score(y, y + noise),
            "correlation": np.corrcoef(y, y + noise)[0, 1],
            "rmse": metrics.root_mean_squared_error(y, y + noise),
            "mae": metrics.mean_absolute_error(y, y + noise),
        }
    )


def test_the_interval_of_r2_covers_the_truth():
    rng, covered = np.random.default_rng(0), 0
    for signal, noise in rng.normal(size=(400, 2, 60)):
        low, high = Quantity(y=signal + noise, names=["y"]).interval(signal[:, None], np.arange(60))
        covered += low < 0.5 < high
    assert 0.92 < covered / 400 < 0.98


def test_the_interval_of_r2_is_the_same_in_any_units():
    y, noise = np.random.default_rng(0).normal(size=(2, 50))
    plain, tiny = (
        Quantity(y=y * unit, names=["y"]).interval((y + noise)[:, None] * unit, np.arange(50))
        for unit in (1, 1e-18)
    )
    assert tiny == pytest.approx(plain)


def test_a_quantity_against_batches_is_a_one_way_anova():
    batches = np.arange(30) % 4
    y = np.random.default_rng(0).normal(size=30) + batches / 3
    p_value = Quantity(y=y, names=["y"]).against(batches)[2]
    assert p_value == pytest.approx(f_oneway(*(y[batches == batch] for batch in range(4))).pvalue)
    assert Quantity(y=batches, names=["y"]).against(batches)[1:] == pytest.approx((1, 0))


def batch_check(data, batches, copies):
    rows = np.arange(copies * len(batches)) % len(batches)
    data = replace(
        data,
        values=data.values[rows],
        samples=range(len(rows)),
        labels=data.labels[rows],
        subjects=rows,
        batches=batches[rows],
    )
    design = Design(data, Settings())
    perfect = [design.outcome.targets()[fold.test] for fold in batch_folds(data, design).values()]
    return check_batches(data, design, perfect)


@pytest.mark.parametrize("classes", [2, None])
def test_copies_of_a_subject_do_not_make_a_batch_confounded(classes):
    data, batches = planted(24, 12, classes), np.random.default_rng(0).integers(4, size=24)
    once, copied = (batch_check(data, batches, copies) for copies in (1, 6))
    assert not copied.confounded
    assert (copied.association, copied.p_value) == pytest.approx((once.association, once.p_value))
    assert copied.table == pytest.approx(once.table * (6 if classes else 1))


def test_a_batch_for_each_subject_says_nothing_of_a_quantity():
    assert batch_check(planted(24, 12, None), np.arange(24), copies=2).p_value == 1


@pytest.mark.parametrize(("right", "trials"), [(0, 10), (7, 12), (40, 40)])
def test_wilsons_interval_is_scipys(right, trials):
    expected = binomtest(right, trials).proportion_ci(method="wilson")
    assert wilson(right / trials, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_copies_of_a_subject_do_not_narrow_the_interval():
    y, predictions = np.arange(30) % 3 // 2, np.random.default_rng(0).random((30, 2))
    rows = np.r_[np.arange(30), np.arange(10), np.arange(10)]
    once = evaluate(Classes.of(y), predictions, np.arange(30))
    copied = evaluate(Classes.of(y[rows]), predictions[rows], rows)
    assert once.interval == pytest.approx(wilson(once.score, 4 / (1 / 20 + 1 / 10)))
    assert copied.interval == pytest.approx(once.interval)
    assert copied.metrics == pytest.approx(once.metrics)


def test_nogueiras_index():
    assert nogueira([np.array([0, 1])] * 3, 10) == 1
    # Two genes of ten have a variance of 1/2 each, against 0.2 * 0.8 by chance.
    assert nogueira([np.array([0, 1]), np.array([0, 2])], 10) == pytest.approx(1 - 0.1 / 0.16)


@given(seed=st.integers(0, 1000), classes=st.sampled_from([2, 3, None]), people=st.integers(25, 60))
def test_folds_hold_out_every_sample_once_and_keep_subjects_whole(seed, classes, people):
    subjects = np.random.default_rng(seed).permutation(np.arange(90) % people)
    data = replace(planted(90, 12, classes), subjects=[f"P{subject}" for subject in subjects])
    design = Design(data, Settings(seed=seed))
    for repeat in (0, 1):
        held_out = np.concatenate([fold.test for fold in design.folds if fold.repeat == repeat])
        assert sorted(held_out) == list(range(90))
    for fold in design.folds:
        assert not set(subjects[fold.train]) & set(subjects[fold.test])
        assert len(fold.train) + len(fold.test) == 90


def test_every_fold_has_its_share_of_a_rare_class():
    data = replace(planted(50, 12), labels=np.array(["rare"] * 5 + ["common"] * 45))
    assert all((fold.test < 5).sum() == 1 for fold in Design(data, Settings()).folds)


def test_shuffling_trades_whole_subjects_and_swaps_within_pairs():
    rng, subjects = np.random.default_rng(0), np.arange(60) // 2
    whole, paired = Classes.of(subjects % 2), Classes.of(np.arange(60) % 2)
    traded, swapped = shuffled(whole, subjects, rng).y, shuffled(paired, subjects, rng).y
    assert (traded[::2] == traded[1::2]).all() and traded.sum() == 30 and (traded != whole.y).any()
    assert (swapped[::2] != swapped[1::2]).all() and (swapped != paired.y).any()


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_is_seldom_called_better_than_chance(design):
    # At a true rate of 5%, more than 6 of 40 happens three times in a thousand.
    assert claims_with_an_f_test(design, shuffles=40) <= 6


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "no labels"),
        (["a"] * 12, "one class"),
        (["a"] * 9 + ["b"] * 3, "at least 5 samples in each class, but 'b' has 3: validate in 3 folds"),
        (["a"] * 10 + ["b"] * 2, "'b' has 2: add samples"),
        (["a", "b"] * 5 + [None, np.nan], "have no label"),
        (1e9 + np.arange(12.0), "subtract 1000000000 from"),
        (np.arange(12.0), "at least 15 samples, but there are 12: validate in 4 folds"),
        (np.ones(12), "has the label 1"),
    ],
)
def test_a_study_that_cannot_be_validated_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        Design(replace(planted(12, 12), labels=labels), Settings())


@pytest.mark.parametrize(
    ("names", "up"),
    [
        (["Tumor", "normal"], "Tumor"),
        (["0", "1"], "1"),
        (["KO", "WT"], "KO"),
        (["cases", "controls"], "cases"),
        (["mutant", "wild-type"], "mutant"),
        (["ER+", "ER-"], "ER+"),
        (["drug", "placebo"], "drug"),
    ],
)
def test_up_is_by_default_not_the_control(names, up):
    outcome = outcome_of(replace(planted(2, 12), labels=np.array(names)))
    assert outcome.names[outcome.up] == up
