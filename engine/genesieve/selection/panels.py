"""How many of the selected genes are enough."""

from collections.abc import Mapping

import numpy as np

from genesieve.selection.search import Trained

SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 200)


def panel_sizes(n_genes: int) -> list[int]:
    return [*(size for size in SIZES if size < n_genes), n_genes]


def compact_size(panels: Mapping[int, Trained]) -> int:
    """The fewest genes whose error, within the training samples, is within a standard error of the least."""
    least = min((trained.errors for trained in panels.values()), key=np.mean)
    enough = least.mean() + least.std() / np.sqrt(len(least))
    return min(size for size, trained in panels.items() if trained.errors.mean() <= enough)
