from dataclasses import replace

import numpy as np
import pytest

from genesieve.analysis import Analysis
from genesieve.comparison.job import Comparing
from genesieve.comparison.settings import CompareSettings
from genesieve.dataset import Source
from genesieve.settings import Settings
from tests.results.names import BOLD, FORMULA, SCRIPT
from tests.studies import planted


def analysed(data, **settings):
    return Analysis(data, Settings(**{"n_genes": 6, "folds": 3, "threshold": 0.8} | settings)).run(workers=1)


@pytest.fixture(scope="session")
def study():
    """Every kind of name is hostile. G20 is constant, G21 is empty, and G0 to G11 are informative."""
    data = planted(genes=60, effect=3)
    values = data.values.copy()
    values[:, 20], values[:, 21], values[3, :12] = 5, np.nan, np.nan
    return replace(
        data,
        values=values,
        samples=[FORMULA, BOLD, SCRIPT, "001", *data.samples[4:]],
        genes=[*(f"{(FORMULA, BOLD, SCRIPT, '00')[j // 3]}{j}" for j in range(12)), *data.genes[12:]],
        symbols=[*["SEPT2"] * 6, *(f"{BOLD}{j}" for j in range(6)), *(f"SYM{j}" for j in range(12, 60))],
        descriptions=[f"{FORMULA} describes {j}" for j in range(60)],
        labels=np.where(data.labels == "case", FORMULA, BOLD),
        label=BOLD,
        batches=[(FORMULA, BOLD)[i // 2 % 2] for i in range(40)],
        notes=[SCRIPT],
        source=Source(matrices=[f"{SCRIPT}.csv"], sha256="ab" * 32),
    )


@pytest.fixture(scope="session")
def two(study):
    return analysed(study, permutations=2)


@pytest.fixture(scope="session")
def many():
    return analysed(planted(samples=48, genes=60, classes=4, effect=3), n_genes=14, repeats=1)


@pytest.fixture(scope="session")
def quantity():
    return analysed(replace(planted(genes=60, classes=None), batches=["a", "b"] * 20))


@pytest.fixture(scope="session")
def noise():
    return analysed(planted(genes=60, effect=0), n_genes=3)


@pytest.fixture(scope="session")
def one_gene():
    data = planted()
    return analysed(replace(data, values=data.values[:, :1], genes=data.genes[:1]), repeats=1)


@pytest.fixture(scope="session")
def comparison(study):
    settings = CompareSettings(
        only=["f_test", "mrmr", "majority", "pca-decision_tree-svm"], n_genes=6, folds=3
    )
    return Comparing(study, settings).run(workers=1)


@pytest.fixture(params=["two", "many", "quantity", "noise", "one_gene"])
def result(request):
    return request.getfixturevalue(request.param)
