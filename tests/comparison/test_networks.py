import numpy as np
import pytest
import torch
from sklearn.svm import SVC
from torch import nn

from genesieve.comparison.autoencoder import Autoencoder
from genesieve.comparison.belief import BeliefNetwork
from genesieve.comparison.training import principal_axes, until_level
from genesieve.jobs import unwatched
from genesieve.preparation import prepare
from genesieve.selection.device import one_thread
from tests.studies import planted


@pytest.fixture(scope="module", autouse=True)
def single_threaded():
    with one_thread():
        yield


@pytest.fixture(scope="module")
def study():
    """40 samples to train on and 100 more, with more genes than the autoencoder takes in one step."""
    data = planted(samples=140, genes=1500)
    data.values[:, 12:240] += np.tile(data.values[:, :12], 19) - 8
    prepared = prepare(data.values[:40])
    return torch.from_numpy(prepared.z), torch.from_numpy(prepared(data.values[40:])), data.labels


@pytest.fixture(scope="module")
def autoencoder(study):
    return Autoencoder(study[0], seed=0)


@pytest.fixture(scope="module")
def dbn(study):
    return BeliefNetwork(study[0], seed=0)


def test_the_autoencoder_has_tongs_layers(autoencoder):
    assert [layer.out_features for layer in autoencoder.encoder[::2]] == [889, 512, 256, 200]
    assert isinstance(autoencoder.encoder[-1], nn.Linear)


def test_reconstruction_errors_fall_and_level_off(autoencoder, dbn):
    for errors in autoencoder.errors, dbn.first.errors, dbn.second.errors:
        assert errors[-1] < min(errors[0] / 2, 0.2)
        assert abs(errors[-2] - errors[-1]) < 0.01


def test_a_machine_reconstructs_its_training_samples(study, dbn):
    visible = study[0] @ dbn.intake
    for machine in dbn.first, dbn.second:
        error = (machine.reconstruct(machine(visible)) - visible).square().mean()
        assert error < 0.2 * visible.var(0).mean()
        visible = machine(visible)


@pytest.mark.parametrize("name", ["autoencoder", "dbn"])
def test_features_carry_a_planted_signal_to_unseen_samples(name, study, request):
    network, (z, unseen, labels) = request.getfixturevalue(name), study
    assert network(unseen).shape == (100, 200)
    assert SVC().fit(network(z), labels[:40]).score(network(unseen), labels[40:]) > 0.8


@pytest.mark.parametrize("shape", [(10, 300), (300, 10)])
def test_the_samples_own_coordinates_lose_nothing(shape):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    x -= x.mean(0)
    axes, spread = principal_axes(x)
    assert axes.shape[1] == min(shape[0] - 1, shape[1])
    torch.testing.assert_close(x @ axes @ axes.T, x, atol=1e-4, rtol=0)
    torch.testing.assert_close((x @ axes).std(0, correction=0), spread)


def test_training_goes_on_through_a_pause_and_stops_on_a_plateau():
    rounds = [1.0, 0.6, 0.6, 0.6, 0.3, 0.3, 0.3, 0.3, 0.0]
    errors = until_level(lambda number: torch.tensor(rounds[number // 5]), 10, 1, "", unwatched)
    assert errors == pytest.approx(rounds[:-1])


@pytest.mark.parametrize("kind", [Autoencoder, BeliefNetwork])
def test_the_seed_alone_decides_the_features(kind):
    z = torch.from_numpy(prepare(planted(samples=8, genes=20).values).z)
    state = torch.get_rng_state()
    assert torch.equal(kind(z, seed=1)(z), kind(z, seed=1)(z))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
@pytest.mark.parametrize("kind", [Autoencoder, BeliefNetwork])
def test_the_networks_learn_on_a_card(kind, study):
    z, unseen, labels = study
    network = kind(z.cuda(), seed=0)
    classifier = SVC().fit(network(z.cuda()).cpu(), labels[:40])
    assert classifier.score(network(unseen.cuda()).cpu(), labels[40:]) > 0.8
