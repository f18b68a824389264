"""From values as the file has them to z-scores. Everything here is learned from training samples alone."""

import numpy as np

from genesieve.records import Array, Floats, Record
from genesieve.settings import Scale

LARGEST_LOGGED = 40  # no logged expression value comes near 2**40
MOST_MISSING = 0.5
BLOCK = 1 << 18  # values worked on at a time, to stay in the processor's cache


def guess_scale(values: Array) -> Scale:
    """Tell counts, raw intensities and logged values apart. `values` is samples x genes."""
    present = values.size - np.count_nonzero(np.isnan(values))
    if np.count_nonzero(np.abs(values) > LARGEST_LOGGED) <= 0.001 * present:
        return "logged"
    if (values < 0).any():
        return "intensities"
    # Estimated counts are fractional, but like all counts they have many exact zeros.
    whole = np.count_nonzero(values == np.rint(values)) == present
    return "counts" if whole or np.count_nonzero(values == 0) > 0.02 * present else "intensities"


class Transform(Record):
    """Brings values to a log-like scale, each sample without regard to the others."""

    scale: Scale
    knee: float = 1.0  # intensities are linear below this and logarithmic above

    @classmethod
    def fit(cls, values: Array, scale: Scale | None = None) -> "Transform":
        scale = scale or guess_scale(values)
        return cls(scale=scale)

    def __call__(self, values: Array, genes: Array | slice = slice(None)) -> Array:
        """The chosen columns of `values` (samples x all genes, which library sizes need), transformed."""
        if self.scale == "logged":
            return values[:, genes]
        if self.scale == "intensities":
            return np.arcsinh(values[:, genes] / np.float32(self.knee)) / np.float32(np.log(2))
        library = np.nansum(values, axis=1, dtype=np.float64, keepdims=True).clip(min=1)
        return np.log2(values[:, genes].clip(min=0) * (1e6 / library).astype(np.float32) + 1)


class Scaler(Record):
    """Z-scores by the training samples' mean and spread. A missing value becomes the mean."""

    mean: Floats
    spread: Floats

    def __call__(self, logged: Array) -> Array:
        return np.nan_to_num((logged - self.mean) / self.spread)
