"""Making a small class count as much as a large one, inside a training fold."""

import numpy as np

from genesieve.outcome import Outcome
from genesieve.records import Array

NEIGHBOURS = 5


def oversampled(z: Array, outcome: Outcome, seed: int) -> tuple[Array, Outcome]:
    """SMOTE. A quantity has no classes, and a class of one no neighbours: those are left as they are."""
    if not outcome.logits:
        return z, outcome
    _, sizes = np.unique(outcome.y, return_counts=True)
    if sizes.min() in (1, sizes.max()):
        return z, outcome
    from imblearn.over_sampling import SMOTE

    z, y = SMOTE(k_neighbors=min(NEIGHBOURS, sizes.min() - 1), random_state=seed).fit_resample(z, outcome.y)
    return z, outcome.model_copy(update={"y": y})
