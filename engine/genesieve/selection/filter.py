"""The statistical filter: how much each gene says about the outcome."""

import numpy as np
import torch
from torch import Tensor

from genesieve.outcome import Outcome
from genesieve.records import Array

CLIP = 2.0  # standard deviations: a few wild samples should not make a marker
SCREENED = 2000


def anova(z: Tensor, outcome: Outcome) -> Array:
    """Variance explained by the outcome over variance left: the F statistic, but for a constant factor."""
    targets = z.new_tensor(outcome.targets())
    between = (targets.T @ z).square() / targets.square().sum(0).clamp(min=1)[:, None]
    share = (between.sum(0) / len(z)).cpu().numpy().astype(float).clip(max=1 - 1e-6)
    ratio: Array = share / (1 - share)
    return ratio


def ridge(z: Tensor, spread: Array, outcome: Outcome) -> Array:
    """Each gene's weight in one ridge regression on all genes, so that a gene counts for what it adds.

    A gene's prior variance is its F statistic times its spread on the log scale: among genes that
    separate the samples equally well, one that changes more is more often seen again.
    """
    z = z.clamp(-CLIP, CLIP)
    z -= z.mean(0)
    z /= z.square().mean(0).sqrt_().clamp(min=1e-6)
    prior = anova(z, outcome) * spread + 1e-30
    genes = np.argsort(-prior, kind="stable")[:SCREENED]
    deviation = z.new_tensor(np.sqrt(prior[genes] / prior[genes].sum()))
    x, targets = balanced(z[:, genes] * deviation, outcome)
    weights = (_solve(x, targets).norm(dim=1) * deviation).cpu().numpy()
    relevance: Array = -1 / prior  # below every screened gene, in order of their priors
    relevance[genes] = weights
    return relevance


def balanced(z: Tensor, outcome: Outcome) -> tuple[Tensor, Tensor]:
    """Inputs and targets whose plain least squares has an intercept and weighs every class the same."""
    weights, targets = z.new_tensor(outcome.weights()), z.new_tensor(outcome.targets())
    root = weights.sqrt()[:, None]
    return (z - weights @ z / len(z)) * root, (targets - weights @ targets / len(z)) * root


def _solve(x: Tensor, targets: Tensor) -> Tensor:
    """Ridge with a penalty of 1, solved on the shorter side of `x`."""
    identity = torch.eye(min(x.shape), device=x.device)
    if len(x) <= x.shape[1]:
        return x.T @ torch.cholesky_solve(targets, torch.linalg.cholesky(x @ x.T + identity))
    return torch.cholesky_solve(x.T @ targets, torch.linalg.cholesky(x.T @ x + identity))
