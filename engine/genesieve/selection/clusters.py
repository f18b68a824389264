"""Algorithm 1: clusters of correlated genes, grown only where the filter looks.

The genes x genes correlation matrix is never formed.
"""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor

from genesieve.outcome import Outcome
from genesieve.records import Array

BLOCK = 128  # genes correlated with all the others at a time
WITHIN = 0.8  # of the threshold: how correlated the genes of a star must be apart from the outcome


class Clusters(ABC):
    def __init__(self, z: Tensor, threshold: float) -> None:
        self.z, self.threshold = z, threshold
        self.member_of = np.full(z.shape[1], -1)
        self.members: list[Array] = []

    def of(self, genes: Array) -> Array:
        """The cluster of each gene. New ones are grown in the order given."""
        for start in range(0, len(genes), BLOCK):
            block = genes[start : start + BLOCK]
            seeds = block[self.member_of[block] < 0]
            for seed, near in zip(seeds, self._correlated(seeds, self.z).cpu().numpy(), strict=True):
                if self.member_of[seed] < 0:
                    self.members.append(
                        np.append(self._claim(np.array([seed])), self._grow(seed, near.nonzero()[0]))
                    )
        clusters: Array = self.member_of[genes]
        return clusters

    @abstractmethod
    def _grow(self, seed: int, near: Array) -> Array:
        """Claim the rest of a new cluster, given the genes that are correlated with its seed."""

    def _claim(self, genes: Array) -> Array:
        free: Array = genes[self.member_of[genes] < 0]
        self.member_of[free] = len(self.members)
        return free

    def _correlated(self, genes: Array, others: Tensor) -> Tensor:
        return (self.z[:, genes].T @ others).abs_() > self.threshold * len(others)


class Components(Clusters):
    """The connected components of |r| > threshold. They chain: one can hold most of a study's genes."""

    def _grow(self, seed: int, near: Array) -> Array:
        rings = [self._claim(near)]
        while len(rings[-1]):
            rings.append(self._claim(self._reached_from(rings[-1])))
        return np.concatenate(rings)

    def _reached_from(self, ring: Array) -> Array:
        # Copying out the free genes pays only when many genes are to be compared with them.
        others = np.flatnonzero(self.member_of < 0) if len(ring) > BLOCK else None
        z = self.z if others is None else self.z[:, others]
        reached = torch.zeros(z.shape[1], dtype=torch.bool, device=z.device)
        for start in range(0, len(ring), BLOCK):
            reached |= self._correlated(ring[start : start + BLOCK], z).amax(0)
        found = np.flatnonzero(reached.cpu().numpy())
        return found if others is None else others[found]


class Stars(Clusters):
    """A seed and the free genes that are correlated with it, also once the outcome is taken out.

    Any two strong markers are correlated through the outcome, and that does not make one redundant.
    """

    def __init__(self, z: Tensor, threshold: float, outcome: Outcome) -> None:
        super().__init__(z, threshold)
        self.outcome = torch.nn.functional.normalize(z.new_tensor(outcome.targets()), dim=0)

    def _grow(self, seed: int, near: Array) -> Array:
        z = self.z[:, np.append(seed, near)]
        rest = torch.nn.functional.normalize(z - self.outcome @ (self.outcome.T @ z), dim=0)
        return self._claim(near[(rest[:, 0] @ rest[:, 1:]).abs().cpu().numpy() > WITHIN * self.threshold])
