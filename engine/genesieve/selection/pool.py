"""The genes still to choose from, and which of them are an iteration's candidates."""

import numpy as np

from genesieve.records import Array
from genesieve.selection.autoencoder import representatives
from genesieve.selection.clusters import Clusters


class Pool:
    def __init__(self, clusters: Clusters, deep: bool, seed: int) -> None:
        self.clusters, self.deep, self.seed = clusters, deep, seed
        self.left = np.ones(len(clusters.member_of), bool)
        self._representative: dict[int, int] = {}

    def candidates(self, relevance: Array, count: int) -> Array:
        """The `count` most relevant representatives.

        A cluster's representative is no more relevant than its best gene, so the genes are walked from
        the best down until none that is left could enter. Other clusters are never grown.
        """
        order = np.argsort(-relevance, kind="stable")
        order, walked = order[self.left[order]], count
        while True:
            genes = self._representatives(np.unique(self.clusters.of(order[:walked])), relevance)
            best: Array = genes[np.argsort(-relevance[genes], kind="stable")[:count]]
            if walked >= len(order) or (
                len(best) == count and relevance[best[-1]] >= relevance[order[walked]]
            ):
                return best
            walked += walked // 2 + 1

    def remove(self, genes: Array) -> None:
        self.left[genes] = False
        for cluster in self.clusters.of(genes):
            self._representative.pop(cluster, None)

    def _representatives(self, clusters: Array, relevance: Array) -> Array:
        changed = [cluster for cluster in clusters if cluster not in self._representative]
        members = [
            genes[self.left[genes]] for genes in (self.clusters.members[cluster] for cluster in changed)
        ]
        members = [genes[np.argsort(-relevance[genes], kind="stable")] for genes in members]
        found = representatives(self.clusters.z, members, self.deep, self.seed)
        self._representative.update(zip(changed, found, strict=True))
        return np.array([self._representative[cluster] for cluster in clusters], np.intp)
