"""The representations. Each is learned from `z` alone, and gives the features of `z` and of `unseen`."""

import numpy as np
import torch
from sklearn.decomposition import PCA

from genesieve.comparison.autoencoder import Autoencoder
from genesieve.comparison.belief import BeliefNetwork
from genesieve.comparison.task import Task
from genesieve.records import Array

FEATURES = 200


def none(z: Array, unseen: Array, task: Task, device: torch.device) -> tuple[Array, Array]:
    return z, unseen


def pca(z: Array, unseen: Array, task: Task, device: torch.device) -> tuple[Array, Array]:
    components = PCA(min(FEATURES, len(z) - 1, z.shape[1]), random_state=task.seed).fit(z)
    return components.transform(z), components.transform(unseen)


def autoencoder(z: Array, unseen: Array, task: Task, device: torch.device) -> tuple[Array, Array]:
    return _learned(Autoencoder, z, unseen, task, device)


def dbn(z: Array, unseen: Array, task: Task, device: torch.device) -> tuple[Array, Array]:
    return _learned(BeliefNetwork, z, unseen, task, device)


def _learned(
    kind: type[Autoencoder | BeliefNetwork], z: Array, unseen: Array, task: Task, device: torch.device
) -> tuple[Array, Array]:
    network = kind(torch.from_numpy(z).to(device), task.seed, task.progress)
    seen, others = (network(torch.from_numpy(x).to(device)).cpu().numpy() for x in (z, unseen))
    alive = np.ptp(seen, axis=0) > 0  # a unit that is always on or off cannot be ranked
    centre = seen.mean(0)
    return (seen - centre)[:, alive], (others - centre)[:, alive]
