"""Ordering the selected genes so that any first few of them make a good panel."""

import numpy as np
from torch import Tensor

from genesieve.outcome import Outcome
from genesieve.records import Array
from genesieve.selection.filter import weighted

PENALTY = 0.6  # in variances of a gene; it lets a second gene of a strong module precede a weak gene


def forward(z: Tensor, outcome: Outcome, weights: Array) -> Array:
    """Columns of `z`, each the one that explains most of what those before it leave, under a ridge."""
    x, targets = weighted(z, outcome, weights)
    gram = (x.T @ x).cpu().numpy() / len(x) + PENALTY * np.eye(z.shape[1])
    left = (x.T @ targets).cpu().numpy().astype(float)
    order: list[int] = []
    for _ in range(len(gram)):
        gains = np.square(left).sum(1) / gram.diagonal().clip(min=1e-9)
        gains[order] = -1
        order.append(best := int(gains.argmax()))
        share = gram[:, [best]] / gram[best, best]
        left, gram = left - share * left[best], gram - share * gram[best]
    return np.array(order)
