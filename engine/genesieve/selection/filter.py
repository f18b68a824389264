"""The statistical filter: how much each gene says about the outcome."""

import numpy as np
import torch
from torch import Tensor

from genesieve.outcome import Outcome
from genesieve.records import Array

CLIP = 2.0  # standard deviations: a few wild samples should not make a marker
SCREENED = 2000  # genes; half as many will do where a thousand samples make the F statistic sure
OUTLYING = 2.0  # median misses


def anova(z: Tensor, outcome: Outcome) -> Array:
    """Variance explained by the outcome over variance left: the F statistic, but for a constant factor."""
    targets = z.new_tensor(outcome.targets())
    between = (targets.T @ z).square() / targets.square().sum(0).clamp(min=1)[:, None]
    share = (between.sum(0) / len(z)).cpu().numpy().astype(float).clip(max=1 - 1e-6)
    ratio: Array = share / (1 - share)
    return ratio


def ridge(z: Tensor, spread: Array, outcome: Outcome) -> tuple[Array, Array]:
    """Each gene's weight in one ridge regression on all genes, so that a gene counts for what it adds.

    A gene's prior variance is its F statistic times its spread on the log scale: among genes that
    separate the samples equally well, one that changes more is more often seen again.
    Also returns the weight that each sample was given.
    """
    z = z.clamp(-CLIP, CLIP)
    z -= z.mean(0)
    z /= z.square().mean(0).sqrt_().clamp(min=1e-6)
    prior = anova(z, outcome) * spread + 1e-30
    genes = np.argsort(-prior, kind="stable")[: SCREENED if len(z) < 1000 else SCREENED // 2]
    deviation = z.new_tensor(np.sqrt(prior[genes] / prior[genes].sum()))
    z = z[:, genes] * deviation
    # A mislabelled sample would draw in whichever genes excuse it, so the worst predicted count for less.
    misses = _regress(z, outcome, outcome.weights())[1]
    weights = outcome.weights(np.minimum(1, OUTLYING * np.median(misses) / misses) ** 2)
    screened = (_regress(z, outcome, weights)[0].norm(dim=1) * deviation).cpu().numpy() + 1e-30
    relevance: Array = prior / prior.max() * screened.min()  # the others come last, in order of their priors
    relevance[genes] = screened
    return relevance, weights


def weighted(z: Tensor, outcome: Outcome, weights: Array) -> tuple[Tensor, Tensor]:
    """Inputs and targets whose plain least squares is the weighted one, with an intercept."""
    weight, targets = z.new_tensor(weights), z.new_tensor(outcome.targets())
    root = weight.sqrt()[:, None]
    return (z - weight @ z / len(z)) * root, (targets - weight @ targets / len(z)) * root


def _regress(z: Tensor, outcome: Outcome, weights: Array) -> tuple[Tensor, Array]:
    """Ridge with a penalty of 1: its coefficients, and how far it misses each sample left out."""
    x, targets = weighted(z, outcome, weights)
    short = x if len(x) <= x.shape[1] else x.T  # the same solution, from the smaller system
    factor = torch.linalg.cholesky(short @ short.T + torch.eye(len(short), device=x.device))
    solved = torch.cholesky_solve(short, factor)
    inverse = solved if short is x else solved.T
    coefficients, leverage = inverse.T @ targets, (inverse * x).sum(1)
    misses = ((targets - x @ coefficients).norm(dim=1) / (1 - leverage)).cpu().numpy()
    return coefficients, misses / np.sqrt(weights) + 1e-9
