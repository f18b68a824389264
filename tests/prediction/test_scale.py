"""A cohort on another scale is aligned or refused, sample by sample."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import QuantileTransformer

import genesieve
from genesieve import InputError, predict
from genesieve.alignment import by_rank
from tests.prediction.cohorts import GENES, QUICK, cohort, of_genes, of_samples, revalued, trained
from tests.studies import planted


def standings(prediction):
    return [each.scale for each in prediction.samples]


def accuracy(prediction):
    return prediction.validation.metrics["accuracy"]


@pytest.mark.parametrize("scale", ["logged", "intensities", "counts"])
def test_a_cohort_like_the_training_one_is_on_its_scale(scale):
    prediction = predict(trained(scale), cohort(scale))
    assert standings(prediction) == ["same"] * 40
    assert not any(each.note for each in prediction.samples)
    unaligned = np.array(prediction.names)[trained(scale).model(cohort(scale).values).argmax(1)]
    assert np.mean(prediction.predicted == unaligned) >= 0.95


@pytest.mark.parametrize(
    ("scale", "change"),
    [
        ("logged", lambda values: values + 3),
        ("logged", lambda values: values * np.log(2)),
        ("logged", np.exp2),
        ("intensities", lambda values: values * 10),
        ("intensities", np.log2),
        ("counts", lambda values: np.log2(values + 1) - 12),
    ],
)
def test_another_scale_is_detected_and_undone(scale, change):
    data = cohort(scale)
    prediction = predict(trained(scale), revalued(data, change(data.values)))
    assert standings(prediction) == ["aligned"] * 40
    assert any("were aligned" in sentence for sentence in prediction.summary)
    np.testing.assert_allclose(
        prediction.probabilities, predict(trained(scale), data).probabilities, atol=0.01
    )


def test_a_shift_too_small_to_detect_is_undone_too():
    data = cohort("intensities")
    prediction = predict(trained("intensities"), revalued(data, data.values * 1.05))
    assert "same" in standings(prediction)
    np.testing.assert_allclose(
        prediction.probabilities, predict(trained("intensities"), data).probabilities, atol=1e-3
    )


def test_deeper_sequencing_is_the_same_scale():
    data = cohort("counts")
    assert set(standings(predict(trained("counts"), revalued(data, data.values * 7)))) == {"same"}


def test_a_prediction_does_not_depend_on_the_other_samples():
    data = cohort()
    data = revalued(data, data.values + np.arange(40)[:, None] % 3 * 2)
    together = predict(trained(), data)
    assert set(standings(together)) == {"same", "aligned"}
    for rows in ([0], [1], np.flatnonzero(data.labels == "case"), np.arange(40)[::-1]):
        assert predict(trained(), of_samples(data, rows)).samples == [together.samples[row] for row in rows]


@pytest.mark.parametrize("scale", ["logged", "counts"])
@pytest.mark.parametrize("kept", ["random", "highest"])
def test_a_subset_of_the_genes_is_aligned_to_the_same_subset(scale, kept):
    result, data = trained(scale), cohort(scale)
    order = (
        np.random.default_rng(0).permutation(GENES) if kept == "random" else np.argsort(data.values.mean(0))
    )
    part = of_genes(data, np.union1d(order[200:], result.model.genes))
    aligned, whole = predict(result, revalued(part, part.values * 3)), predict(result, data)
    # Ranks among 400 genes are noisy; aligning them to all 600 genes' distribution would move this by 0.2.
    assert np.abs(aligned.probabilities - whole.probabilities).mean() < 0.05


@pytest.mark.parametrize(
    "change",
    [lambda values: (values - values.mean(0)) / values.std(0), lambda values: values[:, ::-1], np.ones_like],
    ids=["z-scored genes", "wrong ids", "constant"],
)
def test_what_ranks_cannot_mend_is_refused(change):
    data = cohort()
    with pytest.raises(InputError, match="little likeness"):
        predict(trained(), revalued(data, change(data.values)))


def test_one_bad_sample_is_refused_and_the_rest_are_scored():
    data = cohort()
    data.values[3] = data.values[3, ::-1]
    prediction = predict(trained(), data)
    assert prediction.predicted[3] is None
    assert np.isnan(prediction.probabilities).any(1).tolist() == [row == 3 for row in range(40)]
    assert prediction.validation.samples == 39
    assert any(
        sentence.startswith("No prediction for 1 of the 40 samples (C1-3)") for sentence in prediction.summary
    )


def test_offsets_that_differ_by_gene_are_pointed_out():
    data = cohort()
    prediction = predict(
        trained(), revalued(data, data.values + np.random.default_rng(0).normal(0, 1.5, GENES))
    )
    assert all("unlike those of the training samples" in each.note for each in prediction.samples)
    assert any("less sure" in sentence for sentence in prediction.summary)


def test_the_panel_alone_is_scored_as_it_is_or_refused():
    result, data = trained(), cohort()
    panel = of_genes(data, result.model.genes)
    prediction = predict(result, panel)
    np.testing.assert_allclose(
        prediction.probabilities, result.outcome.predictions(result.model(data.values)), atol=1e-5
    )
    assert any("only roughly" in sentence for sentence in prediction.summary)
    with pytest.raises(InputError, match="too few genes"):
        predict(result, revalued(panel, panel.values + 4))
    with pytest.raises(InputError, match="library size"):
        predict(trained("counts"), of_genes(cohort("counts"), trained("counts").model.genes))


def test_genes_without_levels_of_their_own_cannot_be_aligned():
    result, data = genesieve.analyze(planted(), **QUICK), planted(seed=1)
    assert standings(predict(result, data)) == ["same"] * 40
    with pytest.raises(InputError, match="another scale"):
        predict(result, revalued(data, data.values * 10))


def test_a_signal_that_ranks_would_erase_is_kept():
    def study(seed):
        data = cohort(seed=seed)
        overall = 2.0 * (data.labels == "case")[:, None]
        return revalued(of_genes(data, range(12, 100)), data.values[:, 12:100] + overall)

    result = genesieve.analyze(study(0), **QUICK)
    assert accuracy(predict(result, study(1))) >= 0.9
    with pytest.raises(InputError, match="another scale"):
        predict(result, revalued(study(1), study(1).values + 6))


def test_a_rare_class_that_differs_in_every_gene_is_no_stranger():
    def study(seed, samples):
        data, rare = cohort(seed=seed, samples=samples), np.arange(samples) < 4
        values = data.values + rare[:, None] * np.random.default_rng(0).normal(0, 3, GENES)
        return replace(revalued(data, values), labels=np.where(rare, "rare", "common"))

    prediction = predict(genesieve.analyze(study(0, 120), **QUICK), study(1, 8))
    assert prediction.predicted == ["rare"] * 4 + ["common"] * 4


def test_ranks_agree_with_scikit_learn_and_ties_share():
    values = np.random.default_rng(0).normal(size=50)
    expected = QuantileTransformer(n_quantiles=50).fit_transform(values[:, None])[:, 0]
    np.testing.assert_allclose(by_rank(values, np.linspace(0, 1, 50)), expected, atol=1e-6)
    assert by_rank(np.array([5, 0, 0]), np.array([1.0, 2, 9])).tolist() == [9, 1.5, 1.5]
