"""What a user should see of a study before running it."""

import numpy as np

from genesieve.dataset import Dataset, Reading
from genesieve.preparation import MOST_MISSING, Transform
from genesieve.records import Array, Record
from genesieve.settings import Scale

CORNER = 6
PCA_SAMPLES = 1000
PCA_GENES = 2000
BLOCK = 1 << 22  # values looked at together


class Corner(Record):
    samples: list[str]
    genes: list[str]
    values: list[list[float | None]]  # samples x genes; None where missing


class Spread(Record):
    minimum: float
    median: float
    maximum: float


class Components(Record):
    """The first two principal components, of evenly spaced samples where there are very many."""

    samples: list[str]
    labels: list[str] | list[float] | None
    x: list[float]
    y: list[float]
    explained: list[float]  # each component's share of the variance


class Review(Reading):
    n_samples: int
    n_genes: int
    n_subjects: int
    samples: list[str]
    labels: list[str] | list[float] | None
    label: str | None
    classes: dict[str, int] | None  # None for a quantity, or with no label
    quantity: Spread | None
    scale: Scale
    missing_values: int
    mostly_missing_genes: int  # these and the constant genes are dropped when a run prepares the values
    constant_genes: int
    corner: Corner
    pca: Components | None  # None with under three samples, or under two genes that vary
    notes: list[str]
    given: dict[str, object]  # the options that the user set; the rest of `options` was guessed


def review(data: Dataset) -> Review:
    n_samples, n_genes = data.values.shape
    missing, varies = _gene_health(data.values)
    mostly_missing = missing > MOST_MISSING * n_samples
    labels = None if data.labels is None else np.asarray(data.labels)
    classes = quantity = None
    if labels is not None and labels.dtype.kind == "f":
        quantity = Spread(minimum=labels.min(), median=np.median(labels), maximum=labels.max())
    elif labels is not None:
        labels = labels.astype(str)
        names, sizes = np.unique(labels, return_counts=True)
        classes = dict(zip(names.tolist(), sizes.tolist(), strict=True))
    return Review(
        **dict(data.reading) | {"options": data.reading.options.model_copy(update={"scale": data.scale})},
        n_samples=n_samples,
        n_genes=n_genes,
        n_subjects=len(set(data.subjects)) if data.subjects else n_samples,
        samples=data.samples,
        labels=None if labels is None else labels.tolist(),
        label=data.label,
        classes=classes,
        quantity=quantity,
        scale=data.scale,
        missing_values=missing.sum(),
        mostly_missing_genes=np.count_nonzero(mostly_missing),
        constant_genes=np.count_nonzero(~varies & ~mostly_missing),
        corner=_corner(data),
        pca=_components(data, labels, np.flatnonzero(varies & ~mostly_missing)),
        notes=data.notes,
        given=data.source.options.model_dump(exclude_defaults=True),
    )


def _gene_health(values: Array) -> tuple[Array, Array]:
    """For each gene, how many values are missing, and whether the others vary."""
    step = max(1, BLOCK // values.shape[1])
    missing = sum(np.isnan(values[row : row + step]).sum(0) for row in range(0, len(values), step))
    return np.asarray(missing), np.fmax.reduce(values) > np.fmin.reduce(values)


def _corner(data: Dataset) -> Corner:
    # Through text, so that a float32 shows as 0.1 and not as 0.10000000149.
    values = [[None if np.isnan(v) else float(str(v)) for v in row] for row in data.values[:CORNER, :CORNER]]
    return Corner(samples=data.samples[:CORNER], genes=data.genes[:CORNER], values=values)


def _components(data: Dataset, labels: Array | None, genes: Array) -> Components | None:
    if len(data.samples) < 3 or len(genes) < 2:
        return None
    rows = _spaced(len(data.samples), min(PCA_SAMPLES, max(3, 8 * BLOCK // len(data.genes))))
    values = data.values if len(rows) == len(data.samples) else data.values[rows]
    logged = Transform.fit(values, data.scale)(values, genes[_spaced(len(genes), 10 * PCA_GENES)])
    present = np.maximum(1, len(rows) - np.isnan(logged).sum(0))
    centred = np.nan_to_num(logged - np.nansum(logged, 0) / present, copy=False)
    widest = centred[:, np.argsort(np.einsum("ij,ij->j", centred, centred))[-PCA_GENES:]].astype(float)
    variances, vectors = np.linalg.eigh(widest @ widest.T)
    if variances[-1] <= 0:
        return None
    variances = variances.clip(min=0)
    x, y = (vectors[:, [-1, -2]] * np.sqrt(variances[[-1, -2]])).T.round(4).tolist()
    return Components(
        samples=[data.samples[row] for row in rows],
        labels=None if labels is None else labels[rows].tolist(),
        x=x,
        y=y,
        explained=(variances[[-1, -2]] / variances.sum()).tolist(),
    )


def _spaced(total: int, most: int) -> Array:
    return np.linspace(0, total - 1, min(total, most)).round().astype(np.intp)
