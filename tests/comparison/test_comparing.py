import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectFromModel, SelectKBest, chi2, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import genesieve
from genesieve.comparison import representations, selectors
from genesieve.comparison.job import Comparing, estimate_seconds
from genesieve.comparison.methods import METHODS, PRESETS
from genesieve.comparison.result import Comparison
from genesieve.comparison.settings import CompareSettings
from genesieve.selection.order import canonical_order
from tests.studies import planted

EVERY_ROW = {"methods": "all", "validation": "split", "n_genes": 5}
FEW = {"only": ["f_test", "mrmr", "majority"], "n_genes": 6, "repeats": 1}


def job(data, **settings):
    return Comparing(data, CompareSettings(**settings))


def computed(comparing, parts=None):
    return {part: comparing.compute(part) for part in parts or comparing.parts}


def rows_of(comparison):
    return {row.key: row for row in comparison.rows}


def timeless(comparison):
    return comparison.model_dump_json(exclude={"rows": {"__all__": {"seconds"}}})


@pytest.fixture(scope="module")
def everything():
    data = planted(genes=30, effect=4.0)
    comparing = job(replace(data, symbols=[gene.lower() for gene in data.genes]), **EVERY_ROW)
    outputs = computed(comparing)
    return comparing, outputs, comparing.assemble(outputs)


def test_every_row_learns_a_planted_signal(everything):
    rows = rows_of(everything[2])
    assert set(rows) == set(METHODS)
    assert rows.pop("majority").balanced_accuracy == 0.5
    assert {key: row.error or row.score for key, row in rows.items() if row.error or row.score < 0.75} == {}


def test_rows_come_best_first_and_only_those_on_genes_offer_a_list(everything):
    rows = everything[2].rows
    assert [row.score for row in rows] == pytest.approx(sorted((row.score for row in rows), reverse=True))
    assert [row.p_value is None for row in rows] == [True] + [False] * (len(rows) - 1)
    for row in rows:
        assert (row.genes is not None) == (row.representation == "none" and row.key != "majority")
        assert all(gene.symbol == gene.gene.lower() for gene in row.genes or [])


def test_the_overlap_counts_each_list_once(everything):
    found = everything[2]
    lists = {row.selector: set(row.genes) for row in found.rows if row.genes}
    assert sorted(found.overlap.selectors) == sorted(lists)
    assert len(set(found.overlap.names)) == len(lists)
    ordered = [lists[selector] for selector in found.overlap.selectors]
    assert found.overlap.shared == [[len(ours & theirs) for theirs in ordered] for ours in ordered]


def test_no_row_learns_from_a_held_out_sample(everything):
    comparing, outputs, _ = everything
    data, (fold,) = comparing.data, comparing.design.folds
    values = data.values.copy()
    values[fold.test[0]] = np.random.default_rng(0).uniform(0, 5000, values.shape[1])
    changed = job(replace(data, values=values), **EVERY_ROW)
    y = changed.design.outcome.y
    y[fold.test] = 1 - y[fold.test]
    for part, output in computed(changed, [part for part in changed.parts if "fold" in part]).items():
        for key, attempt in output.attempts.items():
            before = outputs[part].attempts[key]
            np.testing.assert_array_equal(attempt.genes, before.genes, key)
            np.testing.assert_array_equal(attempt.predictions[1:], before.predictions[1:], key)


def test_every_row_is_at_chance_on_shuffled_labels():
    """Few samples to train on and many held out, so that a leak would show and luck would not."""
    data = planted(samples=330, genes=60)
    data = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    comparing = job(data, **EVERY_ROW)
    (fold,) = comparing.design.folds
    fold = replace(fold, train=fold.train[:30], test=np.union1d(fold.train[30:], fold.test))
    comparing.design.folds, plan = [fold], comparing.plan
    comparing.plan = {part: (fold, methods) for part, (_, methods) in plan.items() if "fold" in part}
    found = comparing.run(workers=1)
    assert len(found.rows) == len(METHODS)
    assert all(abs(row.score - 0.5) < 0.1 for row in found.rows)
    assert not found.better_than_chance
    assert found.verdict.startswith("No method is clearly better than chance")


def test_selection_among_many_genes_of_noise_stays_at_chance():
    found = genesieve.compare(planted(genes=2000, effect=0), workers=1, only=["f_test", "svm_rfe", "mrmr"])
    assert all(row.score < 0.7 for row in found.rows)
    assert not found.better_than_chance


class Chi2OnUnitRange(SelectKBest):
    def fit(self, x, y):
        return super().fit(MinMaxScaler().fit_transform(x), y)


def balanced_forest():
    return RandomForestClassifier(class_weight="balanced", random_state=0)


PIPELINES = {
    "f_test": lambda: [
        SelectKBest(f_classif, k=8),
        LogisticRegression(class_weight="balanced", max_iter=500),
    ],
    "none-chi_square-svm": lambda: [Chi2OnUnitRange(chi2, k=8), SVC(class_weight="balanced")],
    "none-random_forest-svm": lambda: [
        SelectFromModel(balanced_forest(), max_features=8, threshold=-np.inf),
        SVC(class_weight="balanced"),
    ],
    "pca-chi_square-svm": lambda: [PCA(0.999999), Chi2OnUnitRange(chi2, k=8), SVC(class_weight="balanced")],
}


@pytest.mark.parametrize("key", PIPELINES)
def test_a_classical_row_equals_the_same_scikit_learn_pipeline(key):
    data = planted(samples=60, genes=80, classes=3, effect=1.2)
    data = replace(data, labels=np.where(data.labels == "third", "control", data.labels))
    comparing = job(data, only=[key], n_genes=8, folds=3, repeats=1)
    predicted = data.labels.copy()
    for fold in comparing.design.folds:
        rows, columns = canonical_order(data.values[fold.train])  # a forest's draws depend on the order
        train, values = fold.train[rows], data.values[:, columns]
        pipeline = make_pipeline(StandardScaler(), *PIPELINES[key]()).fit(values[train], data.labels[train])
        predicted[fold.test] = pipeline.predict(values[fold.test])
    (row,) = comparing.run(workers=1).rows
    assert row.accuracy == pytest.approx((predicted == data.labels).mean())
    assert row.balanced_accuracy == pytest.approx(balanced_accuracy_score(data.labels, predicted))
    weighted = precision_recall_fscore_support(data.labels, predicted, average="weighted")
    assert (row.precision, row.recall, row.f_score) == pytest.approx(weighted[:3])


def test_every_ensemble_tells_four_distinct_classes_apart():
    data = planted(samples=80, genes=30, classes=4, effect=6.0)
    keys = [key for key in METHODS if key.startswith("al_azani")]
    rows = genesieve.compare(data, only=keys, n_genes=12, folds=3, repeats=1, workers=1).rows
    assert {row.key for row in rows if row.score > 0.9} == set(keys)


@pytest.mark.parametrize(("key", "preset"), PRESETS.items())
def test_genesieves_rows_and_the_f_test_are_what_a_run_reports(key, preset):
    data, settings = planted(effect=1.0), {"n_genes": 6, "folds": 3, "repeats": 1, "seed": 4, "workers": 1}
    run = genesieve.analyze(data, preset=preset, **settings)
    rows = rows_of(genesieve.compare(data, only=[key, "f_test"], **settings))
    assert [gene.gene for gene in rows[key].genes] == [gene.gene for gene in run.genes]
    assert (rows[key].score, rows[key].stability) == (run.held_out.score, run.stability)
    assert rows["f_test"].score == run.baseline.score


def test_a_quantity_gets_r2_and_only_the_rows_that_apply():
    data = planted(samples=60, genes=20, classes=None)
    keys = ["majority", "bennet", "elastic_net", "pca-chi_square-svm", "none-random_forest-svm"]
    found = genesieve.compare(data, workers=1, only=keys, n_genes=12, folds=3, repeats=1)
    assert set(rows_of(found)) == {"elastic_net", "none-random_forest-svm"}
    assert all(row.r2 == row.score > 0.5 and row.accuracy is row.f_score is None for row in found.rows)
    assert "R²" in found.verdict
    assert "left out (3 of them)" in found.notes[0]
    with pytest.raises(genesieve.InputError, match="need classes"):
        job(data, only=["majority"])


def test_the_choice_of_rows():
    def groups(**settings):
        return Counter(method.group for method in CompareSettings(**settings).chosen)

    assert groups() == {"quick": 7}
    assert groups(tong=True) == {"quick": 7, "tong": 18}
    assert groups(methods="all") == {"quick": 7, "rivals": 6, "tong": 18, "pca": 6}
    assert groups(only=["bennet"], tong=True) == {"rivals": 1, "tong": 18}
    with pytest.raises(genesieve.InputError, match="f_test"):
        CompareSettings.of(only=["ftest"])
    estimates = [
        estimate_seconds(70, 7000, CompareSettings(**more))
        for more in ({}, {"tong": True}, {"methods": "all"})
    ]
    assert 0 < estimates[0] < estimates[1] < estimates[2]


@pytest.mark.parametrize("validation", ["folds", "split"])
def test_a_subject_is_never_on_both_sides(validation):
    data = replace(planted(samples=60), subjects=[f"P{i % 20}" for i in range(60)])
    design = job(data, validation=validation).design
    for fold in design.folds:
        assert not set(design.subjects[fold.train]) & set(design.subjects[fold.test])
        assert (len(fold.test), len(fold.train)) == ((18, 42) if validation == "split" else (12, 48))
        assert np.bincount(design.outcome.y[fold.test]).min() >= 6


def test_shared_steps_are_taken_once_a_fold(monkeypatch):
    calls = Counter()

    def count(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: calls.update([name]) or original(*args))

    count(representations, "pca")
    count(selectors, "chi_square")
    keys = ["pca-chi_square-svm", "pca-chi_square-random_forest", "pca-decision_tree-svm"]
    genesieve.compare(planted(), workers=1, only=keys, folds=2, repeats=1)
    assert calls == {"pca": 2, "chi_square": 2}


def test_a_row_that_fails_does_not_sink_the_others(monkeypatch):
    monkeypatch.setattr(selectors, "mrmr", lambda z, task: 1 // 0)
    found = genesieve.compare(planted(), workers=1, **FEW)
    assert [row.key for row in found.rows] == ["f_test", "majority", "mrmr"]
    assert "by zero" in found.rows[-1].error
    assert found.rows[-1].score is None
    assert found.overlap.selectors == ["f_test"]
    assert found.verdict.startswith("F-test leads")


def test_a_card_out_of_memory_falls_back_to_the_cpu(monkeypatch):
    tries = iter([torch.OutOfMemoryError(), None])

    def pca(z, unseen, task, device):
        if error := next(tries):
            raise error
        return z, unseen

    monkeypatch.setattr(representations, "pca", pca)
    found = genesieve.compare(planted(), workers=1, only=["pca-chi_square-svm"], validation="split")
    assert found.rows[0].error is None
    assert "ran out of memory" in found.notes[0]


@pytest.mark.parametrize("key", ["mrmr", "autoencoder-chi_square-svm", "genesieve"])
def test_cancelling_stops_a_part_in_the_middle_of_a_step(key):
    comparing, shares = job(planted(), only=[key]), []

    def cancel(stage, share):
        shares.append(share)
        if len(shares) == 4:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        comparing.compute(comparing.parts[0], cancel)
    assert len(shares) == 4
    assert 0 <= shares[0] <= shares[-1] < 1


def test_the_result_is_the_same_through_json_and_in_any_order_of_parts_samples_and_genes():
    data, settings = planted(effect=1.0), FEW | {"only": ["f_test", "none-decision_tree-svm"]}
    comparing = job(data, **settings)
    outputs = computed(comparing, comparing.parts[::-1])
    stored = {part: comparing.output.model_validate_json(outputs[part].model_dump_json()) for part in outputs}
    found = comparing.assemble(stored)
    assert timeless(found) == timeless(comparing.run(workers=1))
    turned = replace(
        data,
        values=data.values[::-1, ::-1],
        samples=data.samples[::-1],
        genes=data.genes[::-1],
        labels=data.labels[::-1],
    )
    again = job(turned, **settings).run(workers=1)
    assert [(row.genes, row.score) for row in again.rows] == [(row.genes, row.score) for row in found.rows]


def test_a_comparison_is_saved_and_loaded(tmp_path):
    found = genesieve.compare(planted(), workers=1, **FEW)
    found.save(tmp_path)
    assert Comparison.load(tmp_path).model_dump_json() == found.model_dump_json()
    assert len((tmp_path / "comparison.csv").read_text().splitlines()) == 4


def test_planning_loads_neither_torch_nor_scikit_learn(request):
    script = """
import sys
from genesieve.comparison.job import CompareSettings, Comparing
from tests.studies import planted
parts = Comparing(planted(), CompareSettings(methods="all")).parts
print(len(parts), {"torch", "sklearn"} & set(sys.modules))
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=request.config.rootpath, text=True)
    assert said.split() == ["85", "set()"]
