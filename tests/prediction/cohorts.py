"""Generated cohorts in which, as in real ones, each gene has a level of its own."""

from dataclasses import replace
from functools import cache

import numpy as np

import genesieve
from tests.studies import planted

GENES = 600
LEVELS = np.random.default_rng(0).uniform(-3, 5, GENES) * (np.arange(GENES) >= 12)
QUICK = {"n_genes": 10, "folds": 3, "repeats": 1, "workers": 1}


def cohort(scale="logged", classes=2, seed=1, samples=40):
    data = planted(samples, GENES, classes, seed=seed)
    logged = data.values + LEVELS
    values = {"logged": logged, "intensities": 2**logged, "counts": np.rint(2**logged)}[scale]
    return revalued(replace(data, samples=[f"C{seed}-{i}" for i in range(samples)]), values)


@cache
def trained(scale="logged", classes=2):
    return genesieve.analyze(cohort(scale, classes, seed=0, samples=60), **QUICK)


def revalued(data, values):
    return replace(data, values=np.asarray(values, np.float32))


def of_samples(data, rows):
    rows = np.arange(len(data.samples))[rows]
    names = [data.samples[row] for row in rows]
    return replace(data, values=data.values[rows], samples=names, labels=data.labels[rows], subjects=None)


def of_genes(data, columns):
    return replace(data, values=data.values[:, columns], genes=[data.genes[column] for column in columns])


def without(data, columns):
    return of_genes(data, np.setdiff1d(np.arange(len(data.genes)), columns))
