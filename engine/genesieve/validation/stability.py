"""How much gene lists agree."""

from collections.abc import Sequence

import numpy as np

from genesieve.records import Array


def nogueira(lists: Sequence[Array], n_genes: int) -> float:
    """Nogueira's index of lists of columns: 1 if they are all the same, 0 if drawn at random."""
    frequency = np.bincount(np.concatenate(lists), minlength=n_genes) / len(lists)
    share = frequency.mean()
    if len(lists) < 2 or share == 1:
        return 1.0
    variance = (frequency * (1 - frequency)).mean() * len(lists) / (len(lists) - 1)
    return float(1 - variance / (share * (1 - share)))
