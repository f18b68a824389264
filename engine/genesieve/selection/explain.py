"""SHAP values of a network: samples x genes x outputs."""

import numpy as np
import torch
from torch import Tensor

from genesieve.model import Network
from genesieve.records import Array

BACKGROUND = 100
BLOCK = 1 << 20  # multipliers held at a time


def background_of(z: Tensor) -> Tensor:
    """At most 100 of the samples, evenly spaced in their canonical order, which is as good as random."""
    return z[np.linspace(0, len(z) - 1, min(len(z), BACKGROUND)).astype(int)]


def deep_shap(network: Network, z: Tensor, background: Tensor) -> Array:
    """DeepSHAP: the rescale rule, averaged over the background and over the networks of the stack."""
    weights = [z.new_tensor(weight) for weight in network.weights]
    biases = [z.new_tensor(bias) for bias in network.biases]
    count, widest, outputs = len(weights[0]), max(weight.shape[1] for weight in weights), weights[-1].shape[2]
    references = _hidden_sums(background, weights, biases)
    blocks = []
    for x in torch.split(z, max(1, BLOCK // (count * widest * outputs * len(background)))):
        # networks x outputs x samples x background x units
        multipliers = weights[-1].mT[:, :, None, None]
        for depth, summed in reversed(list(enumerate(_hidden_sums(x, weights, biases)))):
            multipliers = multipliers * _rescaled(summed, references[depth])[:, None]
            into = "nosbi" if depth else "osbi"
            multipliers = torch.einsum(f"nosbu,niu->{into}", multipliers, weights[depth])
        blocks.append((multipliers * (x[:, None] - background)).mean(2).permute(1, 2, 0) / count)
    return torch.cat(blocks).cpu().numpy()


def kernel_shap(network: Network, z: Tensor, background: Tensor, seed: int) -> Array:
    import shap

    # The shap library draws its coalitions from numpy's global generator.
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        explainer = shap.KernelExplainer(lambda x: network(x.astype(np.float32)), background.cpu().numpy())
        values = explainer.shap_values(
            z.cpu().numpy(), nsamples=2 * z.shape[1] + 256, l1_reg=False, silent=True
        )
    finally:
        np.random.set_state(state)  # noqa: NPY002
    return np.asarray(values, np.float32).reshape(*z.shape, -1)


def _hidden_sums(x: Tensor, weights: list[Tensor], biases: list[Tensor]) -> list[Tensor]:
    """What goes into each layer of ReLUs: networks x samples x units."""
    sums = []
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        sums.append(x @ weight + bias)
        x = sums[-1].relu()
    return sums


def _rescaled(summed: Tensor, reference: Tensor) -> Tensor:
    """The slope of a ReLU between each sample and each reference: networks x samples x background x units.

    It is 1 where both are on, 0 where both are off, and otherwise the share of the way that is on.
    """
    on = summed.relu()[:, :, None] + reference.relu()[:, None]
    return on.div_((summed.abs() + 1e-30)[:, :, None] + reference.abs()[:, None])
