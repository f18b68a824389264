"""Algorithm 2: a cluster's representative is the gene that its autoencoder reconstructs best.

The autoencoder's samples are the cluster's genes, each a vector over the study's samples.
"""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from genesieve.records import Array
from genesieve.selection.stack import Stack

# A roomier network reconstructs every gene, and then picks at random.
HIDDEN, STEPS, RATE, DECAY = 16, 100, 1e-2, 1e-2
POWER_STEPS = 12


def representatives(z: Tensor, clusters: list[Array], deep: bool, seed: int) -> list[int]:
    """A gene for each cluster. Two genes reconstruct equally well, so of a pair the first is taken."""
    chosen = [int(cluster[0]) for cluster in clusters]
    alike_in_size = defaultdict(list)  # stacked together, so that padding wastes little
    for index, cluster in enumerate(clusters):
        if len(cluster) > 2:
            alike_in_size[len(cluster).bit_length() // 2].append(index)
    for indices in alike_in_size.values():
        genes = pad_sequence([_aligned(z[:, clusters[index]].T) for index in indices], batch_first=True).mT
        real = genes.abs().amax(1, keepdim=True) > 0
        rebuilt = _deep(genes, real, seed) if deep else _linear(genes)
        errors = (rebuilt - genes).square().sum(1).masked_fill(~real[:, 0], torch.inf)
        for index, best in zip(indices, errors.argmin(1).tolist(), strict=True):
            chosen[index] = int(clusters[index][best])
    return chosen


def _aligned(genes: Tensor) -> Tensor:
    """A cluster also holds genes that fall as the others rise: turn those over."""
    return genes * torch.where(genes @ genes[0] < 0, -1, 1)[:, None]


def _deep(genes: Tensor, real: Tensor, seed: int) -> Tensor:
    """n-16-1-16-n. `genes` is clusters x samples x genes."""
    count, n, _ = genes.shape
    rng = np.random.default_rng(seed)
    stack = Stack((n, HIDDEN, 1, HIDDEN, n), count, rng, genes.device, linear={1}, alike=True)
    genes = genes.contiguous()
    stack.train(genes, genes, 2 / n * real / real.sum(2, keepdim=True), False, STEPS, RATE, DECAY)
    return stack(genes)


def _linear(genes: Tensor) -> Tensor:
    """n-1-n without activations. Its optimum is the first principal axis, which power iteration finds."""
    axis = genes.sum(2, keepdim=True)
    for _ in range(POWER_STEPS):
        axis = torch.nn.functional.normalize(genes @ (genes.mT @ axis), dim=1)
    return axis @ (axis.mT @ genes)
