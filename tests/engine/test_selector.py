import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from genesieve import GeneSieve, InputError, Settings
from genesieve.outcome import outcome_of
from genesieve.selection import sieve as loop
from tests.studies import planted

PRESETS = ["default", "paper"]


@parametrize_with_checks([GeneSieve(n_genes=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


# The paper's grid can crown a barely trained network, whose intensities favour noise: it needs a longer list.
@pytest.mark.parametrize(("preset", "n_genes"), [("default", 10), ("paper", 30)])
@pytest.mark.parametrize("classes", [2, 4, None])
def test_it_finds_the_planted_modules(preset, n_genes, classes):
    data = planted(samples=120, classes=classes)
    selected = GeneSieve(n_genes, preset).fit(data.values, data.labels).selected_
    assert len(set(selected)) == n_genes
    assert {gene // 3 for gene in selected} >= {0, 1, 2, 3}
    assert selected[:3].min() < 12


@pytest.mark.parametrize("preset", PRESETS)
def test_the_order_of_rows_and_columns_changes_nothing(preset):
    data, rng = planted(samples=31, effect=1), np.random.default_rng(0)
    rows, columns = rng.permutation(31), rng.permutation(200)
    first = GeneSieve(12, preset).fit(data.values, data.labels)
    second = GeneSieve(12, preset).fit(np.asfortranarray(data.values[rows][:, columns]), data.labels[rows])
    assert np.array_equal(columns[second.selected_], first.selected_)
    assert np.array_equal(second.model_.network.weights[0], first.model_.network.weights[0])


@pytest.mark.parametrize("preset", PRESETS)
def test_the_names_of_the_classes_do_not_change_the_genes(preset):
    data = planted(samples=46, classes=3, effect=1)
    named = GeneSieve(15, preset).fit(data.values, data.labels)
    numbered = GeneSieve(15, preset).fit(data.values, pd.factorize(data.labels)[0])
    assert np.array_equal(named.selected_, numbered.selected_)


def test_many_numbered_classes_are_classes_when_categorical():
    data, codes = planted(samples=48), np.arange(48) % 12
    named = GeneSieve(5).fit(data.values, codes.astype(str)).selected_
    assert np.array_equal(GeneSieve(5).fit(data.values, pd.Categorical(codes)).selected_, named)
    assert np.array_equal(GeneSieve(5, outcome="classes").fit(data.values, codes / 2).selected_, named)


def test_a_quantity_that_does_not_vary_is_refused():
    with pytest.raises(InputError, match="has the label 2"):
        GeneSieve().fit(planted().values, np.full(40, 2.5))


def test_in_a_pipeline_with_named_columns():
    data = planted()
    frame = pd.DataFrame(data.values, columns=data.genes)
    pipeline = make_pipeline(GeneSieve(n_genes=4), LogisticRegression())
    assert cross_val_score(pipeline, frame, data.labels, cv=3).mean() > 0.85
    assert set(pipeline.fit(frame, data.labels)[0].get_feature_names_out()) <= set(data.genes[:12])


def test_constant_and_mostly_missing_genes_are_never_selected():
    data = planted(genes=14)
    values = data.values.copy()
    values[:, 0], values[:25, 1], values[:5, 2] = 7, np.nan, np.nan
    assert sorted(GeneSieve().fit(values, data.labels).selected_) == list(range(2, 14))
    assert np.isnan(values[:5, 2]).all()


def test_kernel_shap_selects_informative_genes():
    data = planted(samples=20, genes=30)
    assert GeneSieve(2, explainer="kernel", candidates=5).fit(data.values, data.labels).selected_.max() < 12


@pytest.mark.parametrize("given", [{"n_genes": 0}, {"preset": "best"}, {"threshold": 2}, {"scale": "metres"}])
def test_a_bad_setting_is_named(given):
    data = planted()
    with pytest.raises(InputError, match=next(iter(given))):
        GeneSieve(**given).fit(data.values, data.labels)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA card")
def test_asking_for_a_card_that_is_not_there():
    data = planted()
    with pytest.raises(InputError, match="No CUDA card"):
        GeneSieve(device="cuda").fit(data.values, data.labels)


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        torch.AcceleratorError("CUDA error: out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_a_full_card_falls_back_with_a_note(monkeypatch, error):
    data, real, calls = planted(), loop.ridge, []

    def full_at_first(*arguments):
        calls.append(1)
        if len(calls) == 1:
            raise error
        return real(*arguments)

    monkeypatch.setattr(loop, "ridge", full_at_first)
    fit = loop.select(loop.Training(data.values, outcome_of(data), np.arange(40)), Settings(n_genes=4))
    assert "ran out of memory" in fit.sieve.note
    assert len(fit.model.genes) == 4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card")
@pytest.mark.parametrize("preset", PRESETS)
def test_a_card_agrees_with_the_cpu(preset):
    data = planted(samples=120)
    cpu, cuda = (GeneSieve(10, preset, device=name).fit(data.values, data.labels) for name in ("cpu", "cuda"))
    assert len(set(cpu.selected_) & set(cuda.selected_)) >= 9
