"""Generated studies of awkward sizes and shapes, none of which was used in tuning."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import yardstick
from genesieve.dataset import Dataset
from tests.studies import planted


def named(values: np.ndarray, labels: np.ndarray) -> Dataset:
    samples, genes = (
        [f"{letter}{i}" for i in range(n)] for letter, n in zip("SG", values.shape, strict=True)
    )
    return Dataset(values=values.astype("float32", copy=False), samples=samples, genes=genes, labels=labels)


def large() -> Dataset:
    """The yardstick's 646 x 20,531."""
    x, y = yardstick("plain").large_study()
    return named(x, y.astype(str))


def many_classes() -> Dataset:
    rng, y = np.random.default_rng(0), np.arange(300) % 12
    values = rng.normal(size=(300, 10_000))
    values[:, :120] += 2 * (y[:, None] == np.arange(120) % 12)
    return named(values, np.char.add("type ", y.astype(str)))


def giant_cluster() -> Dataset:
    data = planted(100, 20_000)
    common = np.random.default_rng(1).normal(size=(100, 1)) + (data.labels == "case")[:, None]
    return replace(
        data, values=data.values + np.float32(4) * common.astype("float32") * (np.arange(20_000) > 5_000)
    )


AWKWARD = {
    "12 classes, 300 x 10,000": many_classes,
    "a quantity, 200 x 10,000": lambda: planted(200, 10_000, classes=None),
    "3,000 samples x 5,000": lambda: planted(3_000, 5_000),
    "100 x 200,000 genes": lambda: planted(100, 200_000),
    "one cluster of 15,000, 100 x 20,000": giant_cluster,
}
