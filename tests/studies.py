"""Small generated studies whose informative genes are known."""

import csv
import os

import numpy as np
import pytest

from genesieve.dataset import Dataset


def planted(samples=40, genes=200, classes=2, effect=2.0, seed=0):
    """Genes G0 to G11 are four informative modules of three; `classes=None` makes the label a quantity."""
    rng = np.random.default_rng(seed)
    y = np.arange(samples) % (classes or 1)
    factors = rng.normal(size=(samples, 4))
    if classes:
        factors += effect * (y[:, None] == np.arange(4) % classes)
        labels = np.array(["control", "case", "third", "fourth"])[y]
    else:
        labels = 10 + effect * factors.sum(1) + rng.normal(size=samples)
    values = rng.normal(size=(samples, genes))
    values[:, :12] = np.repeat(factors, 3, axis=1) + 0.3 * values[:, :12]
    return Dataset(
        values=(values + 8).round(3).astype(np.float32),
        samples=[f"S{i}" for i in range(samples)],
        genes=[f"G{j}" for j in range(genes)],
        labels=labels,
        label="label",
    )


def write_csv(data, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["sample", "label", *data.genes])
        writer.writerows(
            [s, y, *row] for s, y, row in zip(data.samples, data.labels, data.values, strict=True)
        )
    return path


def write_quants(folder, samples, genes, values):
    """salmon's output: a folder for each sample."""
    for sample, row in zip(samples, values, strict=True):
        (folder / sample).mkdir(parents=True)
        lines = "".join(f"{gene}\t800\t{value}\n" for gene, value in zip(genes, row, strict=True))
        (folder / sample / "quant.sf").write_text(f"Name\tLength\tTPM\n{lines}")
        (folder / sample / "cmd_info.json").write_text("{}")
    return folder


def missing(what):
    """A missing browser or server skips a test on a laptop, and fails it under CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
