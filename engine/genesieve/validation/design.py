"""The held-out validation of a study: its folds, and how their predictions are scored."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from genesieve.dataset import Dataset
from genesieve.outcome import Outcome, outcome_of
from genesieve.records import Array
from genesieve.result import Evaluation
from genesieve.settings import Settings
from genesieve.validation.folds import deal, shuffled


@dataclass(frozen=True)
class Fold:
    train: Array
    test: Array
    repeat: int = 0


class Design:
    """`shuffle`, from 1, gives that shuffle of the labels in place of the true ones."""

    def __init__(self, data: Dataset, settings: Settings, shuffle: int = 0) -> None:
        rng = np.random.default_rng([settings.seed, shuffle])
        # Everything is drawn in the order of the samples' names, so the file's order does not matter.
        by_name = np.argsort(np.array(data.samples), kind="stable")
        back = by_name.argsort()
        subjects = np.unique(np.array(data.subjects or data.samples)[by_name], return_inverse=True)[1]
        outcome = outcome_of(data, settings.up).take(by_name)
        outcome.check(subjects, settings.folds)
        if shuffle:
            outcome = shuffled(outcome, subjects, rng)
        deals = [deal(outcome, subjects, settings.folds, rng)[back] for _ in range(settings.repeats)]
        self.outcome, self.subjects = outcome.take(back), subjects[back]
        self.folds = [
            Fold(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold), repeat)
            for repeat, fold_of in enumerate(deals)
            for fold in range(settings.folds)
        ]

    def pool(self, predictions: Iterable[Array | None], folds: list[Fold] | None = None) -> Array:
        """Each fold's predictions in place: repeats x samples x outputs, NaN where there is none."""
        folds = folds or self.folds
        shape = folds[-1].repeat + 1, len(self.subjects), len(self.outcome.names)
        pooled = np.full(shape, np.nan, np.float32)
        for fold, predicted in zip(folds, predictions, strict=True):
            if predicted is not None:
                pooled[fold.repeat, fold.test] = predicted
        return pooled

    def evaluate(self, pooled: Array) -> Evaluation:
        made = ~np.isnan(pooled[..., 0])
        samples = np.nonzero(made)[1]
        return evaluate(self.outcome.take(samples), pooled[made], self.subjects[samples])


def evaluate(outcome: Outcome, predictions: Array, subjects: Array) -> Evaluation:
    """`predictions` is samples x outputs. The interval counts subjects, not samples or repeats."""
    metrics, interval = outcome.metrics(predictions, subjects), outcome.interval(predictions, subjects)
    return Evaluation(
        score=metrics[outcome.metric],
        interval=interval,
        chance=outcome.chance(),
        better_than_chance=interval[0] > outcome.chance(),
        metrics=metrics,
    )
