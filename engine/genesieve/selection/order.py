"""An order of samples and genes that depends on the values alone.

Sums round differently in another order, and a close call between two genes can turn on that.
Fitting in this order gives the same list however the matrix was arranged.
"""

from collections.abc import Sequence

import numpy as np

from genesieve.records import Array


def canonical_order(values: Array, ids: Sequence[str] | None = None) -> tuple[Array, Array]:
    """Rows and columns, sorted by a hash of their values. Identical genes go by their `ids`, if given."""
    bits = values.view(np.uint32)
    gene_keys = bits.sum(0, dtype=np.uint64)
    sample_keys = np.einsum("ij,j->i", bits, _scrambled(gene_keys))
    gene_keys = np.einsum("ij,i->j", bits, _scrambled(sample_keys))
    return np.lexsort([sample_keys]), np.lexsort(
        [gene_keys] if ids is None else [np.array(ids, str), gene_keys]
    )


def numbered_as_met(codes: Array) -> Array:
    """The same grouping, numbered from 0 in order of first appearance."""
    _, first, group = np.unique(codes, return_index=True, return_inverse=True)
    numbers: Array = first.argsort().argsort()[group]
    return numbers


def _scrambled(keys: Array) -> Array:
    spread = keys * np.uint64(0x9E3779B97F4A7C15)
    scrambled: Array = (spread ^ (spread >> np.uint64(29))) | np.uint64(1)
    return scrambled
