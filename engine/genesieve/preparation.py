"""From values as the file has them to z-scores. Everything here is learned from training samples alone."""

from dataclasses import dataclass

import numpy as np

from genesieve.errors import InputError
from genesieve.records import Array, Floats, Record
from genesieve.settings import Scale

LARGEST_LOGGED = 40  # no logged expression value comes near 2**40
LONGEST_TAIL = 20  # nor is one this many times the mean, as small values on a linear scale are
FEWEST_COUNTED = 100  # genes; the sum of fewer is no library size, and dividing by it makes false markers
MOST_MISSING = 0.5


def guess_scale(values: Array) -> Scale:
    """Tell counts, raw intensities and logged values apart. `values` is samples x genes."""
    present = values.size - np.count_nonzero(np.isnan(values))
    signed = (values < 0).any()
    small = np.count_nonzero(np.abs(values) > LARGEST_LOGGED) <= 0.001 * present
    if small and (signed or not _long_tailed(values)):
        return "logged"
    if signed or values.shape[1] < FEWEST_COUNTED:
        return "intensities"
    # Estimated counts can be fractional, but like all counts they have many exact zeros.
    whole = np.count_nonzero(values == np.rint(values)) > present / 2
    return "counts" if whole or np.count_nonzero(values == 0) > 0.02 * present else "intensities"


def _long_tailed(values: Array) -> bool:
    positives = np.count_nonzero(values > 0)
    mean = np.fmax(values, 0).sum(dtype=np.float64) / max(positives, 1)
    return bool(np.count_nonzero(values > float(LONGEST_TAIL * mean)) > 0.001 * positives)


class Transform(Record):
    """Brings values to a log-like scale, each sample without regard to the others."""

    scale: Scale
    knee: float = 1.0  # intensities are linear below this and logarithmic above

    @classmethod
    def fit(cls, values: Array, scale: Scale | None = None) -> "Transform":
        scale = scale or guess_scale(values)
        if scale != "intensities":
            return cls(scale=scale)
        # Where background was subtracted, the negative values show how far the noise reaches.
        noise = -values[values < 0]
        if len(noise) > 0.01 * values.size:
            return cls(scale=scale, knee=float(np.median(noise)))
        signal = values[values > 0]
        return cls(scale=scale, knee=float(np.median(signal)) / 100 if len(signal) else 1.0)

    def __call__(self, values: Array, genes: Array | None = None) -> Array:
        """The chosen columns of `values` (samples x all genes, which library sizes need), transformed."""
        chosen: Array = np.array(values) if genes is None else np.take(values, genes, axis=1)
        if self.scale == "intensities":
            chosen /= self.knee
            np.arcsinh(chosen, out=chosen)
            chosen /= np.float32(np.log(2))
        elif self.scale == "counts":
            library = np.sum(values, axis=1, dtype=np.float64, keepdims=True, where=values > 0).clip(min=1)
            np.maximum(chosen, 0, out=chosen)
            chosen *= (1e6 / library).astype(np.float32)
            chosen += 1
            np.log2(chosen, out=chosen)
        return chosen


class Scaler(Record):
    """Z-scores by the training samples' mean and spread. A missing value becomes the mean."""

    mean: Floats
    spread: Floats
    limit: float  # no training sample can lie further out, so a spike in a flat gene is cut there

    def __call__(self, logged: Array) -> Array:
        z: Array = np.nan_to_num((logged - self.mean) / self.spread).clip(-self.limit, self.limit)
        return z

    def of(self, genes: Array) -> "Scaler":
        return Scaler(mean=self.mean[genes], spread=self.spread[genes], limit=self.limit)


@dataclass(frozen=True)
class Prepared:
    z: Array  # training samples x kept genes
    genes: Array  # the columns kept: neither constant nor mostly missing
    transform: Transform
    scaler: Scaler

    def __call__(self, values: Array) -> Array:
        """Other samples, prepared as the training samples were."""
        return self.scaler(self.transform(values, self.genes))


def prepare(values: Array, scale: Scale | None = None) -> Prepared:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isinf([low, high]).any():
        raise InputError("Some values are infinite, as the log of 0 is: make them finite, or NaN if missing.")
    transform = Transform.fit(values, scale)
    genes = np.flatnonzero((high > low) & (np.isnan(values).mean(0) <= MOST_MISSING))
    if not len(genes):
        raise InputError(
            "Every gene is constant or mostly missing: check that this is the expression matrix."
        )
    z = transform(values, genes)
    return Prepared(z, genes, transform, standardize(z))


def standardize(logged: Array) -> Scaler:
    """Turn `logged` into z-scores, in place, and return the scaler that does the same to other samples."""
    missing = np.isnan(logged)
    logged[missing] = 0
    mean = (logged.sum(0, dtype=np.float64) / (len(logged) - missing.sum(0))).astype(np.float32)
    logged -= mean
    logged[missing] = 0
    spread = np.sqrt(np.einsum("ij,ij->j", logged, logged, dtype=np.float64) / len(logged)).astype(np.float32)
    spread[spread == 0] = 1
    logged /= spread
    return Scaler(mean=mean, spread=spread, limit=len(logged) ** 0.5)
