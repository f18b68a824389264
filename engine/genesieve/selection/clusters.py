"""Algorithm 1: clusters of correlated genes, grown only where the filter looks.

The genes x genes correlation matrix is never formed.
"""

import numpy as np
import torch
from torch import Tensor

from genesieve.records import Array

BLOCK = 128  # genes correlated with all the others at a time


class Clusters:
    """With `chain`, the connected components of |r| > threshold. Without, stars: a gene that is in no
    cluster yet takes all the free genes that are correlated with it.
    """

    def __init__(self, z: Tensor, threshold: float, chain: bool) -> None:
        self.z, self.threshold, self.chain = z, threshold, chain
        self.member_of = np.full(z.shape[1], -1)
        self.members: list[Array] = []

    def of(self, genes: Array) -> Array:
        """The cluster of each gene. New ones are grown in the order given."""
        for start in range(0, len(genes), BLOCK):
            block = genes[start : start + BLOCK]
            seeds = block[self.member_of[block] < 0]
            for seed, near in zip(seeds, self._correlated(seeds, self.z).cpu().numpy(), strict=True):
                if self.member_of[seed] < 0:
                    self._grow(seed, np.flatnonzero(near))
        clusters: Array = self.member_of[genes]
        return clusters

    def _grow(self, seed: int, near: Array) -> None:
        members = [self._claim(np.array([seed])), self._claim(near)]
        while self.chain and len(members[-1]):
            members.append(self._claim(self._reached_from(members[-1])))
        self.members.append(np.concatenate(members))

    def _claim(self, genes: Array) -> Array:
        free: Array = genes[self.member_of[genes] < 0]
        self.member_of[free] = len(self.members)
        return free

    def _reached_from(self, frontier: Array) -> Array:
        # Copying out the free genes pays only when many genes are to be compared with them.
        others = np.flatnonzero(self.member_of < 0) if len(frontier) > BLOCK else None
        z = self.z if others is None else self.z[:, others]
        reached = torch.zeros(z.shape[1], dtype=torch.bool, device=z.device)
        for start in range(0, len(frontier), BLOCK):
            reached |= self._correlated(frontier[start : start + BLOCK], z).amax(0)
        found = np.flatnonzero(reached.cpu().numpy())
        return found if others is None else others[found]

    def _correlated(self, genes: Array, others: Tensor) -> Tensor:
        return (self.z[:, genes].T @ others).abs_() > self.threshold * len(others)
