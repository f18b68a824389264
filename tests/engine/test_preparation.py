import numpy as np
import pytest

from genesieve import InputError
from genesieve.preparation import guess_scale, prepare

rng = np.random.default_rng(0)
LOGGED = rng.normal(8, 2, (20, 300)).astype("float32")
COUNTS = rng.poisson(2 ** (LOGGED - 2)).astype("float32")
SUBTRACTED = (2**LOGGED - 100).round()
SKEWED = rng.lognormal(0, 2.5, (20, 300)).astype("float32")


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (LOGGED, "logged"),
        (LOGGED - 8, "logged"),
        (COUNTS, "counts"),
        (COUNTS * 1.1 * (LOGGED > 5), "counts"),
        (2**LOGGED, "intensities"),
        (SUBTRACTED, "intensities"),
        (np.log2(1 + SKEWED), "logged"),
        (1 / (1 + 2 ** (8 - LOGGED)), "logged"),
        (SKEWED / SKEWED.sum(1, keepdims=True), "intensities"),
        (SKEWED * (SKEWED > 0.1) / SKEWED.sum(1, keepdims=True), "counts"),
    ],
)
def test_the_scale_is_guessed(values, scale):
    assert guess_scale(values) == scale
    assert guess_scale(np.where(LOGGED > 11, np.nan, values)) == scale


def test_counts_become_log_cpm():
    expected = np.log2(1e6 * COUNTS / COUNTS.sum(1, keepdims=True) + 1)
    assert np.allclose(prepare(COUNTS).transform(COUNTS), expected, atol=1e-4)


def test_a_small_panels_markers_do_not_spread_to_its_other_genes():
    panel = rng.poisson(500, (40, 12)).astype("float32")
    panel[:20, :6] *= 4
    z = prepare(panel).z
    assert (z[:20, :6].mean(0) > 0.9).all() and (abs(z[:20, 6:].mean(0)) < 0.5).all()


@pytest.mark.parametrize("value", [np.inf, -np.inf])
def test_an_infinite_value_is_refused(value):
    with pytest.raises(InputError, match="infinite"):
        prepare(np.where(LOGGED > 14, value, LOGGED))


def test_intensities_keep_their_order_and_double_by_steps_of_one():
    logged = prepare(SUBTRACTED).transform(np.array([[-50, 0, 50, 4000, 8000]], "float32"))[0]
    assert (np.diff(logged) > 0).all()
    assert logged[4] - logged[3] == pytest.approx(1, abs=0.01)


def test_a_missing_value_is_the_training_mean():
    values = LOGGED.copy()
    values[:3, 0] = np.nan
    prepared = prepare(values[:15])
    assert prepared.scaler.mean[0] == pytest.approx(values[3:15, 0].mean())
    assert np.allclose(prepared.z.std(0), 1)
    assert np.allclose(prepared(values[:15]), prepared.z, atol=1e-5)
    assert prepared(values[:1])[0, 0] == 0


def test_an_unseen_spike_counts_for_no_more_than_a_training_sample_could():
    flat = np.where(np.arange(16) == 0, 0.01, 0).astype("float32")[:, None]
    prepared = prepare(flat, "logged")
    assert prepared.z.max() < prepared(np.array([[9]], "float32"))[0, 0] == 4


def test_a_matrix_of_constants_is_refused():
    with pytest.raises(InputError, match="constant"):
        prepare(np.ones((5, 5), "float32"))
