"""Whether a new sample is on the training samples' scale and, if not, bringing it there.

Each sample is judged and aligned by its own values alone, so its prediction cannot depend on its company.
A sample that looks to be on the scale is aligned too: a cohort twice as bright can hide within the training
samples' own range, sample by sample, and still tip every prediction one way.
"""

from typing import Literal, NamedTuple, Self

import numpy as np

from genesieve.model import Model
from genesieve.outcome import Outcome
from genesieve.records import Array, Doubles, Record

Standing = Literal["same", "aligned", "refused"]

FEWEST_SAMPLES, MOST_VALUES = 40, 1 << 20  # a reference needs only some of a large study's samples
FEWEST_GENES = 200  # the ranks of fewer say more about a sample's class than about its scale
USUAL = 95  # the percentile of the training samples that stands for "as far as they go"
BEYOND, FAR_BEYOND = 1.25, 2.0  # multiples of that
HARMLESS_SHIFT = 0.2  # standard deviations of a panel gene
LEAST_AGREEMENT = 0.5  # where samples follow the genes' usual levels less than this, ranks cannot be checked
SCORE_LOST = 0.1  # what aligning may cost the training samples before it is taken to erase the signal
LIBRARY_LOST = 0.01  # the share of a library's counts that absent genes may hold

NO_LIKENESS = (
    "the genes' levels bear little likeness to the training samples', as when genes were centred or "
    "z-scored, or come from another platform or tissue: give values as measured, on the training platform"
)
NO_RANKS = (
    "the values are on another scale, and in this study ranks within a sample cannot align them: "
    "prepare the values as the training values were"
)
NO_LIBRARY = "counts of so few genes do not tell the library size: give the counts of all genes"
TOO_FEW = (
    "the values are on another scale, and there are too few genes to align them by: "
    "give all genes, or prepare the values as the training values were"
)
UNLIKE = "the genes' levels are unlike those of the training samples, so the prediction is less sure"
ROUGHLY = "with so few genes the scale could be checked only roughly: give all genes to be sure"


class Placed(NamedTuple):
    z: Array  # the panel's genes, as the network takes them
    standing: Standing
    doubt: str = ""  # why it was refused or, if it was not, why to be careful


class Likeness(NamedTuple):
    """A sample beside the training samples, on the genes that both have."""

    aligned: Array  # the training distribution's values, in the sample's order
    shift: float  # how far its distribution lies from theirs: the mean gap between sorted values
    scatter: float  # how far its genes, once aligned, lie from their usual levels; about 1 in training
    noise: float  # the shift that the draw of these genes could cause by itself


class Reference(Record):
    """The training samples' distribution, on the model's log-like scale. NaN for a gene never analysed."""

    levels: Doubles  # each gene's mean
    # One of each gene's values, at a quantile of its own. Over any subset of the genes these are
    # distributed as a training sample's values are, which the means, being less spread out, are not.
    mosaic: Doubles
    shift: float = 0  # the most that is usual in a training sample's `Likeness`
    scatter: float = 0
    ranks_predict: bool = True  # false where the signal is a sample's overall level, which ranks erase

    @classmethod
    def of(cls, values: Array, outcome: Outcome, model: Model, dropped: Array) -> Self:
        """From the raw training matrix, samples x genes, and the columns that were never analysed."""
        # Classes count alike, here and in the limits, so that a rare one is not taken for a stranger.
        rows = np.argsort(np.random.default_rng(0).exponential(size=len(values)) / outcome.weights())
        rows = rows[: max(FEWEST_SAMPLES, MOST_VALUES // values.shape[1])]
        logged, spread = model.transform(values[rows]), float(np.median(model.scaler.spread))
        levels, mosaic = np.full((2, values.shape[1]), np.nan)
        kept = np.setdiff1d(np.arange(values.shape[1]), dropped)
        levels[kept], mosaic[kept] = _levels_and_mosaic(np.take(logged, kept, axis=1))
        decimals = 2 - int(np.floor(np.log10(spread)))  # short numbers keep the saved result small
        reference = cls(levels=levels.round(decimals), mosaic=mosaic.round(decimals))

        panel, measures, drawn = logged[:, model.genes], np.zeros((len(rows), 2)), outcome.take(rows)
        for row, measure in zip(logged, measures, strict=True):
            if len(genes := reference.shared(row)):
                like = reference.likeness(row, row, genes)
                row[genes], measure[:] = like.aligned, (like.shift, like.scatter)
        usual = np.percentile(measures, USUAL, axis=0, weights=drawn.weights(), method="inverted_cdf")
        shift, scatter = usual.tolist()
        before, after = (
            drawn.merit(model.network(model.scaler(each))).mean() for each in (panel, logged[:, model.genes])
        )
        limits = {"shift": max(shift, HARMLESS_SHIFT * spread), "scatter": scatter}
        return reference.model_copy(update=limits | {"ranks_predict": bool(after >= before - SCORE_LOST)})

    def shared(self, sample: Array) -> Array:
        return np.flatnonzero(np.isfinite(sample + self.levels))

    def likeness(self, raw: Array, logged: Array, genes: Array) -> Likeness:
        levels, mosaic = self.levels[genes], self.mosaic[genes]
        distribution = np.sort(mosaic)
        aligned = by_rank(raw[genes], distribution)  # raw, since a transform may clip what it did not expect
        usual = np.abs(mosaic - levels).mean() + 1e-30
        return Likeness(
            aligned=aligned,
            shift=np.abs(np.sort(logged[genes]) - distribution).mean(),
            scatter=np.abs(aligned - levels).mean() / usual,
            noise=3 * usual / np.sqrt(len(genes)),
        )

    def place(self, raw: Array, model: Model, training: Array) -> Placed:
        """One sample, over the training matrix's genes with NaN where it has none.

        `training` is the training samples' z-scores of the panel.
        """
        logged, genes = model.transform(raw[None])[0], self.shared(raw)
        z = model.scaler(logged[model.genes])
        whole_library = model.transform.scale != "counts" or self._library_lost(raw) <= LIBRARY_LOST
        partial = len(genes) < 0.9 * np.isfinite(self.levels).sum()
        if len(genes) < (FEWEST_GENES if partial else FEWEST_GENES / 4):
            if not whole_library:
                return Placed(z, "refused", NO_LIBRARY)
            if not _within(z, training * ~np.isnan(raw[model.genes])):
                return Placed(z, "refused", TOO_FEW)
            return Placed(z, "same", ROUGHLY if partial else "")

        like = self.likeness(raw, logged, genes)
        usual_agreement = _correlation(self.mosaic[genes], self.levels[genes])
        rankable = usual_agreement >= LEAST_AGREEMENT
        if rankable and (
            like.scatter > FAR_BEYOND * self.scatter
            or _correlation(like.aligned, self.levels[genes]) < usual_agreement / 2
        ):
            return Placed(z, "refused", NO_LIKENESS)
        shifted = like.shift > max(BEYOND * self.shift, like.noise)
        unlike = like.scatter > BEYOND * self.scatter
        standing: Standing = "same"
        if rankable and self.ranks_predict and (shifted or len(genes) >= FEWEST_GENES or not whole_library):
            logged[genes] = like.aligned
            z, standing = model.scaler(logged[model.genes]), "aligned" if shifted else "same"
        elif like.shift > max(FAR_BEYOND * self.shift, like.noise) or not whole_library:
            return Placed(z, "refused", NO_RANKS)
        else:
            unlike |= shifted
        return Placed(z, standing, UNLIKE if unlike or _outlying(z, training) else "")

    def _library_lost(self, raw: Array) -> float:
        per_million = np.nan_to_num(2**self.levels - 1)
        return float(per_million[np.isnan(raw)].sum() / per_million.sum())


def _levels_and_mosaic(logged: Array) -> tuple[Array, Array]:
    missing = np.isnan(logged)
    logged = np.where(missing, np.nansum(logged, 0) / (~missing).sum(0).clip(min=1), logged)
    # Give the samples one distribution first, or their differences in brightness would widen it.
    distribution = np.sort(logged).mean(0)
    even = np.array([by_rank(row, distribution) for row in logged])
    levels = even.mean(0)
    # Steps of the golden ratio give genes of a like level quantiles that are evenly spread.
    quantiles = levels.argsort().argsort() * (5**0.5 - 1) / 2 % 1
    return levels, np.sort(even, axis=0)[(quantiles * len(even)).astype(int), np.arange(len(levels))]


def by_rank(values: Array, distribution: Array) -> Array:
    """Quantile normalisation to a sorted `distribution`. Ties get the mean over their ranks."""
    _, level, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranked: Array = (np.add.reduceat(distribution, ties.cumsum() - ties) / ties)[level]
    return ranked


def _correlation(a: Array, b: Array) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) + 1e-30))


def _outlying(z: Array, training: Array) -> bool:
    return bool(np.linalg.norm(z) > 1.5 * np.linalg.norm(training, axis=1).max())


def _within(z: Array, training: Array) -> bool:
    """With little more than the panel there are no ranks to align by: its values must pass as they are."""
    levels = training.mean(1)
    margin = max(np.ptp(levels) / 4, HARMLESS_SHIFT)
    return not _outlying(z, training) and bool(levels.min() - margin <= z.mean() <= levels.max() + margin)
