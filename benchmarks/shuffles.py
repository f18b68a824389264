"""How often a study without a signal is said to have one."""

from collections.abc import Iterator

import numpy as np
from joblib import Parallel, delayed

import genesieve
from benchmarks.harness import Row, study_file
from genesieve.analysis.fitting import held_out
from genesieve.jobs import unwatched
from genesieve.result import Evaluation
from genesieve.validation.design import Design

# Each sample's subject and label.
DESIGNS = {
    "47 and 25 samples": (np.arange(72), (np.arange(72) < 25).astype(str)),
    "6 and 6 samples": (np.arange(12), (np.arange(12) < 6).astype(str)),
    "54 and 6 samples": (np.arange(60), (np.arange(60) < 6).astype(str)),
    "four classes of 10": (np.arange(40), (np.arange(40) % 4).astype(str)),
    "20 people, three samples each": (np.arange(60) // 3, (np.arange(60) < 30).astype(str)),
    "16 pairs": (np.arange(32) // 2, (np.arange(32) % 2).astype(str)),
    "a quantity, 60 samples": (np.arange(60), np.random.default_rng(0).normal(size=60)),
    "a skewed quantity, 15 samples": (np.arange(15), np.random.default_rng(0).lognormal(size=15)),
    "a quantity, 20 people, three samples each": (np.arange(60) // 3, np.arange(60) // 3 * 1.0),
}


def noise(subjects: np.ndarray, labels: np.ndarray, genes: int = 1000) -> genesieve.Dataset:
    """Correlated genes, and samples of one person that resemble each other."""
    rng, n = np.random.default_rng(0), len(subjects)
    people = rng.normal(size=(n, 5)) @ rng.normal(0, 0.4, (5, genes)) + rng.normal(size=(n, genes))
    return genesieve.Dataset(
        values=(people[subjects] + rng.normal(0, 0.5, (n, genes))).astype("float32"),
        samples=[f"S{i}" for i in range(n)],
        genes=[f"G{j}" for j in range(genes)],
        labels=labels,
        subjects=[f"P{subject}" for subject in subjects],
    )


def with_an_f_test(data: genesieve.Dataset, shuffle: int) -> Evaluation:
    design, predictions = Design(data, genesieve.Settings(), shuffle), []
    for fold in design.folds:
        train, outcome = data.values[fold.train], design.outcome.take(fold.train)
        z, targets = (data.values - train.mean(0)) / train.std(0), outcome.targets()
        z = z[:, np.argsort(-((targets.T @ z[fold.train]) ** 2 / (targets**2).sum(0)[:, None]).sum(0))[:50]]
        predictions.append(outcome.linear_predictions(z[fold.train], z[fold.test]))
    return design.evaluate(design.pool(predictions))


def claims_with_an_f_test(design: str, shuffles: int) -> int:
    data = noise(*DESIGNS[design])
    return sum(with_an_f_test(data, 1 + shuffle).better_than_chance for shuffle in range(shuffles))


def with_the_sieve(data: genesieve.Dataset, shuffle: int) -> Evaluation:
    settings = genesieve.Settings()
    design = Design(data, settings, shuffle)
    return design.evaluate(design.pool(held_out(data, settings, design, f, unwatched) for f in design.folds))


def rows() -> Iterator[Row]:
    data = genesieve.read(study_file("leukemia"))
    found = Parallel(-1)(delayed(with_the_sieve)(data, 1 + shuffle) for shuffle in range(100))
    mean, claims = np.mean([each.score for each in found]), sum(each.better_than_chance for each in found)
    yield Row(
        "leukemia, 100 shuffles: mean balanced accuracy", f"{mean:.3f}", "0.47-0.53", 0.47 <= mean <= 0.53
    )
    yield Row("leukemia, 100 shuffles: said to beat chance", str(claims), "at most 10", claims <= 10)
    counts = Parallel(-1)(delayed(claims_with_an_f_test)(design, 1000) for design in DESIGNS)
    for design, count in zip(DESIGNS, counts, strict=True):
        yield Row(f"F-test, 1,000 shuffles: {design}", f"{count / 1000:.1%}", "at most 5%", count <= 50)
