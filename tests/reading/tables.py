"""Small tables, and short ways to say what a reading should be."""

import numpy as np
import pytest

from genesieve import InputError

TALL = "gene,S1,S2,S3,S4\nTP53,1.5,2,3,4\nEGFR,5,6.25,7,8\nMYC,9,10,11,-12.5\n"
WIDE = "sample,label,TP53,EGFR,MYC\nS1,a,1.5,5,9\nS2,b,2,6.25,10\nS3,a,3,7,11\nS4,b,4,8,-12.5\n"
SHEET = "sample,label\nS1,a\nS2,b\nS3,a\nS4,b\n"
SAMPLES = ["S1", "S2", "S3", "S4"]
GENES = ["TP53", "EGFR", "MYC"]
VALUES = [[1.5, 5, 9], [2, 6.25, 10], [3, 7, 11], [4, 8, -12.5]]


def assert_clean(data, labels="abab"):
    assert (data.samples, data.genes, data.values.tolist()) == (SAMPLES, GENES, VALUES)
    assert data.values.dtype == np.float32
    assert (data.labels is None) if labels is None else (data.labels.tolist() == list(labels))


def labelled(data):
    return dict(zip(data.samples, data.labels.tolist(), strict=True))


def set_aside(data):
    return [each.name for each in data.reading.set_aside]


def said(data, words):
    return any(words in note for note in data.notes)


def refused(pattern):
    return pytest.raises(InputError, match=pattern)


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def named(*samples):
    """A matrix with a row a gene, and these samples."""
    rows = [[gene, *(100 * row + at for at in range(len(samples)))] for row, gene in enumerate(GENES, 1)]
    return text_of([["gene", *samples], *rows])


def with_columns(samples=12, genes=60, counts=False, before=None, after=None):
    """A matrix with a row a sample, and the given columns around its genes."""
    rng = np.random.default_rng(0)
    values = rng.poisson(50, (genes, samples)) if counts else rng.normal(8, 2, (genes, samples)).round(3)
    columns = {
        "sample": [f"S{i}" for i in range(samples)],
        **(before or {}),
        **{f"G{j}": column for j, column in enumerate(values)},
        **(after or {}),
    }
    return text_of([columns, *zip(*columns.values(), strict=True)])
