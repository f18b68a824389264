"""The time to predict and to test pathways, through Python, the command and HTTP."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

import genesieve
from benchmarks.harness import Row, seconds, typed
from genesieve.dataset import Dataset
from genesieve.pathways import enrich
from tests.serving import ended, ok, serving, start, upload
from tests.studies import planted, write_csv

SIZES = [(34, 7_129, 50), (646, 20_531, 30_000)]  # new samples, genes, gene sets
TRAINING_SAMPLES = 60
QUICK = {"folds": 2, "repeats": 1}


def cohort(samples: int, genes: int, seed: int) -> Dataset:
    data = planted(samples, genes, seed=seed)
    return replace(data, values=(data.values + np.random.default_rng(0).uniform(-3, 5, genes)).round(3))


def write_gmt(path: Path, sets: int, genes: int) -> Path:
    rng = np.random.default_rng(0)
    members = ("\t".join(f"G{gene}" for gene in rng.integers(genes, size=120)) for _ in range(sets))
    path.write_text("".join(f"set {number}\t\t{line}\n" for number, line in enumerate(members)))
    return path


def posted(client: httpx.Client, route: str, field: str, path: Path) -> None:
    with path.open("rb") as file:
        ok(client.post(route, files={field: (path.name, file)}))


def of_size(client: httpx.Client, folder: Path, samples: int, genes: int, sets: int) -> Iterator[Row]:
    study = write_csv(cohort(TRAINING_SAMPLES, genes, seed=0), folder / "study.csv")
    new = write_csv(cohort(samples, genes, seed=1), folder / "new.csv")
    gmt, run = write_gmt(folder / "sets.gmt", sets, genes), folder / f"run-{genes}"
    result, data = genesieve.analyze(genesieve.read(study), workers=1, **QUICK), genesieve.read(new)
    result.save(run)
    route = f"/api/runs/{ended(client, start(client, upload(client, study), **QUICK))['id']}"
    predicting, testing = f"predict {samples} x {genes:,}", f"pathways, {sets:,} sets"
    ways = {
        f"{predicting}: Python, already read": partial(genesieve.predict, result, data),
        f"{predicting}: Python, from files": partial(genesieve.predict, run, new),
        f"{predicting}: command": partial(typed, "predict", run, new, "--out", folder / "predictions.csv"),
        f"{predicting}: HTTP": partial(posted, client, f"{route}/predictions", "matrix", new),
        f"{testing}: Python": partial(enrich, result, gmt),
        f"{testing}: command": partial(typed, "pathways", run, gmt),
        f"{testing}: HTTP": partial(posted, client, f"{route}/pathways", "gmt", gmt),
    }
    for work, call in ways.items():
        yield Row(work, f"{seconds(call, 3):.2f} s")


def growth() -> Iterator[Row]:
    def taken(samples: int, genes: int) -> float:
        result = genesieve.analyze(cohort(TRAINING_SAMPLES, genes, seed=0), workers=1, **QUICK)
        return seconds(partial(genesieve.predict, result, cohort(samples, genes, seed=1)), 3)

    base = taken(100, 10_000)
    for more, size in (("samples", (1_000, 10_000)), ("genes", (100, 100_000))):
        ratio = taken(*size) / base
        yield Row(f"predict, ten times the {more} of 100 x 10,000", f"{ratio:.1f} times", "12", ratio <= 12)


def rows() -> Iterator[Row]:
    helped = seconds(partial(typed, "--help"), 5)
    yield Row("genesieve --help", f"{helped:.2f} s", "0.5 s", helped <= 0.5)
    with TemporaryDirectory() as folder, serving(Path(folder, "data")) as server:
        for size in SIZES:
            yield from of_size(server.client, Path(folder), *size)
    yield from growth()
