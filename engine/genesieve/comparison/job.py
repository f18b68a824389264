"""A comparison as a job: a part for each fold and bundle of methods, and one more for the gene lists."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from genesieve.analysis import estimate_seconds as run_seconds
from genesieve.comparison.methods import PRESETS, Method
from genesieve.comparison.outputs import Attempt, Part
from genesieve.comparison.result import Comparison
from genesieve.comparison.settings import CompareSettings
from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.jobs import Job, Progress, unwatched
from genesieve.outcome import Classes
from genesieve.validation.design import Design, Fold
from genesieve.validation.folds import deal


class Comparing(Job[CompareSettings, Part, Comparison]):
    output = Part

    def __init__(self, data: Dataset, settings: CompareSettings) -> None:
        super().__init__(data, settings)
        self.design = (
            _split(data, settings) if settings.validation == "split" else Design(data, settings.of_a_run())
        )
        classes = isinstance(self.design.outcome, Classes)
        self.methods = [method for method in settings.chosen if classes or method.quantity]
        if not self.methods:
            raise InputError(
                "The rows asked for need classes, and the label is a quantity: choose others.", "only"
            )
        self.plan: dict[str, tuple[Fold, list[Method]]] = {}
        everyone = Fold(np.arange(len(data.samples)), np.empty(0, np.intp))
        for method in self.methods:
            for number, fold in enumerate(self.design.folds, 1):
                self.plan.setdefault(f"fold-{number}-{method.bundle}", (fold, []))[1].append(method)
            if method.lists_genes:
                self.plan.setdefault(f"all-{method.bundle}", (everyone, []))[1].append(method)

    @property
    def parts(self) -> list[str]:
        return list(self.plan)

    @property
    def seconds(self) -> float:
        return estimate_seconds(len(self.data.samples), len(self.data.genes), self.settings)

    def _compute(self, part: str, progress: Progress) -> Part:
        from genesieve.comparison.fitting import Fitting

        fold, methods = self.plan[part]
        return Fitting(self.data, self.settings, self.design, fold, progress).run(methods)

    def assemble(self, outputs: Mapping[str, Part]) -> Comparison:
        from genesieve.comparison.assembly import assemble

        folds: dict[Method, list[Attempt]] = {method: [] for method in self.methods}
        whole: dict[Method, Attempt] = {}
        for part, (fold, methods) in self.plan.items():
            for method in methods:
                if len(fold.test):
                    folds[method].append(outputs[part].attempts[method.key])
                else:
                    whole[method] = outputs[part].attempts[method.key]
        notes = sorted({output.note for output in outputs.values() if output.note})
        if left_out := len(self.settings.chosen) - len(self.methods):
            notes.append(
                f"Rows that need classes are left out ({left_out} of them), as the label is a quantity."
            )
        return assemble(self.data, self.settings, self.design, folds, whole, notes)


def _split(data: Dataset, settings: CompareSettings) -> Design:
    """Subjects are dealt into ten hands, and three are held out: one among any four in a row."""
    design = Design(data, settings.of_a_run(folds=max(settings.folds, 4), repeats=1))
    by_name = np.argsort(np.array(data.samples), kind="stable")
    hands = deal(
        design.outcome.take(by_name), design.subjects[by_name], 10, np.random.default_rng(settings.seed)
    )
    held_out = np.isin(hands, [1, 4, 8])
    design.folds = [Fold(np.sort(by_name[~held_out]), np.sort(by_name[held_out]))]
    return design


def compare(
    data: Dataset, *, workers: int | None = None, progress: Progress = unwatched, **settings: Any
) -> Comparison:
    """Score several methods on the same folds. The keywords are those of `CompareSettings`."""
    return Comparing(data, CompareSettings.of(**settings)).run(workers, progress)


def estimate_seconds(samples: int, genes: int, settings: CompareSettings) -> float:
    """A rough time for a whole comparison on one core."""
    values, fits = samples * genes, 1 if settings.validation == "split" else settings.folds * settings.repeats
    a_fit = {
        "quick": 0.1 + values / 1.5e7,
        "rivals": 0.6 + samples / 1000 + values / 2e7,
        "tong": 0.6 + values / 1.5e6,
        "pca": 0.3 + samples / 800 + values / 2e7,
        "autoencoder": 1 + samples / 80 + values / 5e6,
        "dbn": 1.2 + samples / 200 + values / 1e7,
    }
    for selector, preset in PRESETS.items():
        run = settings.of_a_run(preset=preset)
        a_fit[selector] = run_seconds(samples, genes, run) / (1 + run.folds * run.repeats)
    bundles = {method.bundle: fits + method.lists_genes for method in reversed(settings.chosen)}
    return sum(a_fit[bundle] * count for bundle, count in bundles.items())
