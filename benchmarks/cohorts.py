"""How well a panel holds on other cohorts: real ones, and held-out samples put on other scales."""

import csv
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import genesieve
from benchmarks.harness import Row, shared, study_file
from genesieve.dataset import Dataset
from genesieve.pathways import enrich
from genesieve.records import Array
from genesieve.result import Result
from genesieve.settings import Settings
from genesieve.validation.design import Design

STUDIES = (
    "leukemia colon prostate_singh srbct all_bcrabl tox171 brca_er_counts tcga_stad_mirna "
    "tcga_stad_mrna_paired riboflavin"
)
SEEDS = range(5)


def fitted(data: Dataset, seed: int = 0) -> Result:
    """The panel does not depend on the run's own folds, so they are as few as can be."""
    return genesieve.analyze(data, folds=2, repeats=1, workers=1, seed=seed)


def part(data: Dataset, rows: Array) -> Dataset:
    assert data.labels is not None
    subjects = data.subjects and np.array(data.subjects)[rows].tolist()
    samples = np.array(data.samples)[rows].tolist()
    return replace(
        data, values=data.values[rows], samples=samples, labels=data.labels[rows], subjects=subjects
    )


def real() -> Iterator[Row]:
    data = genesieve.read(study_file("leukemia"))
    with (shared() / "data" / "leukemia.samples.csv").open() as file:
        train = np.isin(
            data.samples, [row["sample"] for row in csv.DictReader(file) if row["split"] == "train"]
        )
    found = [
        genesieve.predict(fitted(part(data, train), seed), part(data, ~train)).validation for seed in SEEDS
    ]
    right = [int(np.trace(each.confusion)) for each in found]
    yield Row(
        "leukemia, the original 38 to the other 34: right, by seed", str(right)[1:-1], "32", right[0] >= 32
    )

    data, other = genesieve.read(study_file("prostate_singh")), genesieve.read(study_file("prostate_welsh"))
    found = [genesieve.predict(fitted(data, seed), other).validation for seed in SEEDS]
    for metric, target in (("auc", 0.93), ("balanced_accuracy", 0.85)):
        scores = [each.metrics[metric] for each in found]
        shown = ", ".join(f"{score:.3f}" for score in scores)
        yield Row(
            f"prostate_singh to prostate_welsh: {metric}, by seed", shown, str(target), scores[0] >= target
        )

    result = fitted(genesieve.read(study_file("brca_er_counts")))
    best = enrich(result, shared() / "data" / "hallmark_v7.0.symbols.gmt").pathways[0]
    shown = f"{best.name}, {best.overlap} genes, q = {best.q_value:.1g}"
    yield Row(
        "brca_er_counts: first in Hallmark", shown, "oestrogen response", "ESTROGEN_RESPONSE" in best.name
    )


def changes(result: Result, values: Array) -> Iterator[tuple[str, Array]]:
    """The same samples, as other laboratories might have sent them. NaN marks a gene that was left out."""
    logged, rng = result.study.scale == "logged", np.random.default_rng(0)

    def brighter(factor: Array | float) -> Array:
        return values + np.log2(factor) if logged else values * factor

    def only(count: int, values: Array) -> Array:
        kept = rng.permutation(values.shape[1]) < count
        kept[result.model.genes] = True
        return np.where(kept, values, np.nan)

    yield "unchanged", values
    yield "2 times brighter", brighter(2)
    yield "10 times brighter", brighter(10)
    yield "raw for logged, or logged for raw", np.exp2(values) if logged else np.log2(values.clip(min=0) + 1)
    yield "10 times brighter, half the genes", only(values.shape[1] // 2, brighter(10))
    yield "10 times brighter, the panel and 300 genes", only(300, brighter(10))
    yield "unchanged, the panel alone", only(0, values)
    yield "10 times brighter, the panel alone", only(0, brighter(10))
    yield "each gene off by its own factor (1 log2 SD)", brighter(np.exp2(rng.normal(size=values.shape[1])))
    yield "each gene z-scored", (values - np.nanmean(values, 0)) / (np.nanstd(values, 0) + 1e-9)


def simulated() -> Iterator[Row]:
    """Three folds of each study. `unchecked` is the model's score if nothing were checked or aligned."""
    tallies: dict[str, list[list[float]]] = {}
    for name in STUDIES.split():
        data = genesieve.read(study_file(name))
        design = Design(data, Settings(folds=3, repeats=1))
        for fold in design.folds:
            result, unseen = fitted(part(data, fold.train)), part(data, fold.test)
            truth = design.outcome.take(fold.test)
            for change, values in changes(result, unseen.values):
                values = values.astype(np.float32)
                unchecked = truth.metrics(truth.predictions(result.model(values)))[truth.metric]
                tally = _tally(result, replace(unseen, values=values), truth.metric)
                tallies.setdefault(change, []).append([max(unchecked, 0), *tally])
    for change, tally in tallies.items():
        table = np.array(tally)
        unchecked, _, aligned, doubted, refused = table.mean(0)
        scored = table[table[:, 4] < 0.5, 1]
        score = f"{scored.clip(min=0).mean():.2f}" if refused < 0.5 else "none"
        shares = f"{aligned:.0%} on another scale, {doubted:.0%} doubted, {refused:.0%} refused"
        yield Row(change, f"{score} (unchecked {unchecked:.2f}); {shares}")


def _tally(result: Result, data: Dataset, metric: str) -> list[float]:
    try:
        prediction = genesieve.predict(result, data)
    except genesieve.InputError:
        return [np.nan, 0, 0, 1]
    marks = [
        (each.scale == "aligned", each.scale != "refused" and "unlike" in each.note, each.scale == "refused")
        for each in prediction.samples
    ]
    return [prediction.validation.metrics.get(metric, np.nan), *np.mean(marks, axis=0)]


def rows() -> Iterator[Row]:
    yield from real()
    yield from simulated()
