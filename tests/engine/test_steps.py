"""Each fast step against an independent reference."""

import numpy as np
import pytest
import shap
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.stats import zscore
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import Ridge
from torch import nn

from genesieve.outcome import Classes, Quantity
from genesieve.selection import clusters as clustering
from genesieve.selection.autoencoder import representatives
from genesieve.selection.clusters import Components, Stars
from genesieve.selection.explain import deep_shap, kernel_shap
from genesieve.selection.filter import anova, ridge
from genesieve.selection.pool import Pool
from genesieve.selection.ranking import PENALTY, forward
from genesieve.selection.rule import Impact
from genesieve.selection.stack import Stack
from tests.studies import planted

CPU = torch.device("cpu")


def standardized(x):
    return torch.tensor(zscore(x), dtype=torch.float32)


def correlated(seed, samples=30, genes=120):
    rng = np.random.default_rng(seed)
    return standardized(
        rng.normal(size=(samples, 4)) @ rng.normal(size=(4, genes)) + rng.normal(size=(samples, genes))
    )


def plain_network(stack, index, linear=()):
    modules = []
    for depth, (weight, bias) in enumerate(stack.layers):
        layer = nn.Linear(weight.shape[2], weight.shape[1])
        layer.load_state_dict({"weight": weight[index], "bias": bias[index, :, 0]})
        modules += [layer, nn.Identity() if depth in linear else nn.ReLU()]
    return nn.Sequential(*modules[:-1])


@given(seed=st.integers(0, 10**6), threshold=st.floats(0.6, 0.9), block=st.sampled_from([3, 128]))
def test_chained_clusters_are_scipys_components(seed, threshold, block):
    z = correlated(seed)
    expected = connected_components((z.T @ z).abs().numpy() > threshold * len(z))[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clustering, "BLOCK", block)
        found = Components(z, threshold).of(np.arange(z.shape[1]))
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


def test_every_gene_of_a_star_is_correlated_with_its_first():
    z = correlated(0)
    stars = Stars(z, 0.7, Classes.of(np.arange(30) % 2))
    stars.of(np.arange(z.shape[1]))
    r = np.abs(np.corrcoef(z.T))
    assert sorted(np.concatenate(stars.members)) == list(range(z.shape[1]))
    assert max(map(len, stars.members)) > 3
    assert all((r[members[0], members] > 0.7).all() for members in stars.members)


def test_markers_that_share_only_the_label_are_not_one_star():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    x = rng.normal(size=(40, 4)) + 20 * y[:, None]
    x[:, 3] = x[:, 0] + 0.2 * rng.normal(size=40)
    assert np.corrcoef(x.T).min() > 0.95
    assert Stars(standardized(x), 0.9, Classes.of(y)).of(np.arange(4)).tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize("seed", range(5))
def test_lazy_candidates_are_those_of_clustering_every_gene(seed):
    z, relevance = correlated(seed, genes=400), np.random.default_rng(seed).random(400)
    member_of = connected_components((z.T @ z).abs().numpy() > 0.88 * len(z))[1]
    pool, left = Pool(Components(z, 0.88), deep=False, seed=0), np.argsort(-relevance)
    for _ in range(3):
        every = representatives(z, [left[member_of[left] == k] for k in set(member_of[left])], False, 0)
        expected = sorted(every, key=lambda gene: -relevance[gene])[:10]
        assert pool.candidates(relevance, 10).tolist() == expected
        pool.remove(np.array(expected[:6]))
        left = left[~np.isin(left, expected[:6])]
    assert (pool.clusters.member_of < 0).any()


@pytest.mark.parametrize("deep", [True, False])
def test_a_planted_centroid_is_the_representative(deep):
    rng, columns, clusters, centroids = np.random.default_rng(0), [], [], []
    for size in [*range(3, 31)] * 5:
        centroid, place = rng.normal(size=72), rng.integers(size)
        genes = centroid + 0.45 * rng.normal(size=(size, 72))
        genes[place] = centroid
        clusters.append(len(columns) + np.arange(size))
        centroids.append(len(columns) + place)
        columns += list(genes * rng.choice([-1, 1], (size, 1)))
    found = representatives(standardized(np.array(columns).T), clusters, deep, seed=0)
    assert np.mean(np.equal(found, centroids)) >= 0.95


@pytest.mark.parametrize(
    ("widths", "logits", "linear", "decay"),
    [((6, 16, 3), True, (), 0), ((6, 8, 4, 3), True, (), 0.01), ((6, 8, 1, 8, 3), False, (1,), 0.01)],
)
def test_a_stack_trains_as_plain_torch_does(widths, logits, linear, decay):
    rng = np.random.default_rng(0)
    x = torch.tensor(rng.normal(size=(3, 6, 20)), dtype=torch.float32)
    target = torch.eye(3)[rng.integers(3, size=(3, 20))].mT
    seen = torch.tensor(rng.random((3, 1, 20)) < 0.8)
    stack = Stack(widths, 3, rng, CPU, linear)
    networks = [plain_network(stack, index, linear) for index in range(3)]
    stack.train(x, target, seen / seen.sum(2, keepdim=True), logits, 40, 1e-2, decay)
    for index, network in enumerate(networks):
        optimizer = torch.optim.Adam(network.parameters(), 1e-2, weight_decay=decay)
        for _ in range(40):
            optimizer.zero_grad()
            output, wanted = network(x[index].T[seen[index, 0]]), target[index].T[seen[index, 0]]
            loss = (
                nn.functional.cross_entropy(output, wanted)
                if logits
                else (output - wanted).square().sum(1).mean() / 2
            )
            loss.backward()
            optimizer.step()
        assert torch.allclose(stack(x)[index].T, network(x[index].T), atol=1e-4)


@pytest.mark.parametrize("logits", [True, False])
def test_training_stays_on_its_device(logits):
    # The meta device holds no values, so reading one back, or mixing in a tensor of the host, raises.
    meta = torch.device("meta")
    stack = Stack((6, 8, 3), 2, np.random.default_rng(0), meta)
    stack.train(*(torch.empty(2, rows, 20, device=meta) for rows in (6, 3, 1)), logits, 2, 1e-2, 0.01)
    assert stack.parameters.device == meta


@pytest.mark.parametrize("widths", [(7, 16, 2), (7, 12, 6, 3), (7, 5, 1)])
def test_deep_shap_is_shaps_deep_explainer(widths):
    rng = np.random.default_rng(0)
    z, stack = standardized(rng.normal(size=(25, 7))), Stack(widths, 3, rng, CPU)
    each = [shap.DeepExplainer(plain_network(stack, index), z[:15]).shap_values(z) for index in range(3)]
    assert np.allclose(deep_shap(stack.network(), z, z[:15]), np.mean(each, 0), atol=1e-6)


def test_kernel_shap_adds_up_and_agrees_with_deep_shap():
    rng = np.random.default_rng(0)
    z, network = standardized(rng.normal(size=(12, 5))), Stack((5, 16, 2), 2, rng, CPU).network()
    values, outputs = kernel_shap(network, z, z, seed=0), network(z.numpy())
    assert np.allclose(values.sum(1), outputs - outputs.mean(0), atol=1e-5)
    assert np.corrcoef(values.ravel(), deep_shap(network, z, z).ravel())[0, 1] > 0.9


def test_equation_2_on_a_worked_example():
    z = np.array([[1, -2, 1], [-1, 0, 2], [0, 2, -3]])
    shap_values = np.array([[2, 1, 1], [-2, 0, -1], [0, -1, 0]])[:, :, None]
    impact = Impact.of(z, shap_values)
    # Sums of |z| times squared SHAP value: 4 + 4, 2 + 2 and 1 + 2.
    assert impact.intensity == pytest.approx([8 / 15, 4 / 15, 3 / 15])
    assert impact.correlation == pytest.approx([1, -1, -1 / 28**0.5])
    assert impact.select(0.85, floor=1).tolist() == [0]
    assert impact.select(0.85, floor=0.5).tolist() == [0, 1]


def test_an_iteration_in_which_nothing_passes_still_takes_a_gene():
    impact = Impact(correlations=np.array([[0.1], [0.2]]), intensities=np.array([[0.3], [0.7]]))
    assert impact.select(0.85, floor=1).tolist() == [1]


def test_anova_is_the_f_statistic():
    z, y, quantity = correlated(0), np.arange(30) % 4, np.random.default_rng(0).normal(size=30)
    assert anova(z, Classes.of(y)) * 26 / 3 == pytest.approx(f_classif(z, y)[0], rel=1e-3, abs=1e-4)
    assert anova(z, Quantity(y=quantity, names=["y"])) * 28 == pytest.approx(
        f_regression(z, quantity)[0], abs=1e-3
    )


@pytest.mark.parametrize("genes", [12, 120])
def test_the_ridge_filter_is_scikit_learns_ridge_with_a_prior(genes):
    z, outcome = correlated(1, genes=genes), Classes.of(np.arange(30) % 5 // 2)
    spread, clipped = np.linspace(0.5, 2, genes), zscore(z.clamp(-2, 2).numpy())
    prior = f_classif(clipped, outcome.y)[0] * spread
    deviation = np.sqrt(prior / prior.sum())
    relevance, weights = ridge(z, spread, outcome)
    model = Ridge(1).fit(clipped * deviation, outcome.targets(), sample_weight=weights)
    assert relevance == pytest.approx(np.linalg.norm(model.coef_, axis=0) * deviation, abs=1e-5)


@pytest.mark.parametrize("genes", [20, 200])
def test_the_ridge_filter_distrusts_a_mislabelled_sample(genes):
    data = planted(genes=genes, effect=3)
    data.labels[0] = "case"
    outcome = Classes.of(data.labels)
    _, weights = ridge(standardized(data.values), np.ones(genes), outcome)
    assert weights[0] == weights.min() < 0.2
    assert np.bincount(outcome.y, weights) == pytest.approx([20, 20])


def test_forward_ranking_is_greedy_on_the_ridge_objective():
    z, y = correlated(2, genes=8), np.random.default_rng(0).normal(size=30)

    def objective(genes):
        model = Ridge(PENALTY * 30).fit(z[:, genes], y)
        return np.square(model.predict(z[:, genes]) - y).sum() + PENALTY * 30 * np.square(model.coef_).sum()

    expected = []
    while len(expected) < 8:
        expected.append(min(set(range(8)) - set(expected), key=lambda gene: objective([*expected, gene])))
    assert forward(z, Quantity(y=y, names=["y"]), np.ones(30)).tolist() == expected


def test_smote_fills_up_a_small_class():
    z, targets, _ = Classes.of(np.arange(30) < 3).training_set(correlated(0).numpy(), np.arange(30), smote=0)
    assert len(z) == 54
    assert targets.sum(0).tolist() == [27, 27]
