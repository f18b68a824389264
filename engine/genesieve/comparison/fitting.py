"""Fitting methods to one set of training samples. A step that several of them share is taken once."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from genesieve.comparison import classifiers, representations, selectors
from genesieve.comparison.methods import PRESETS, Method
from genesieve.comparison.outputs import Attempt, Part
from genesieve.comparison.settings import CompareSettings
from genesieve.comparison.task import Task
from genesieve.dataset import Dataset
from genesieve.jobs import Progress
from genesieve.preparation import prepare
from genesieve.records import Array
from genesieve.selection.device import choose_device, is_out_of_memory
from genesieve.selection.order import canonical_order, numbered_as_met
from genesieve.selection.sieve import Training, select
from genesieve.validation.design import Design, Fold

Steps = tuple[str, ...]  # a step, named by those that lead up to it


class Fitting:
    """The steps see the training samples and the held-out values, and never a held-out label."""

    def __init__(
        self, data: Dataset, settings: CompareSettings, design: Design, fold: Fold, progress: Progress
    ) -> None:
        values = np.asarray(data.values[fold.train], np.float32)
        rows, self.columns = canonical_order(values, data.genes)
        self.values, self.unseen = values[rows], np.asarray(data.values[fold.test], np.float32)
        train, self.scale, self.settings = fold.train[rows], data.source.options.scale, settings
        subjects = numbered_as_met(design.subjects[train])
        self.task = Task(design.outcome.take(train), subjects, settings.n_genes, settings.seed)
        self.training = Training(self.values, self.task.outcome, subjects, self.scale, data.genes)
        self.device = choose_device(settings.device, values.size)
        self.progress, self.share = progress, 0.0
        self.steps: dict[Steps, tuple[Any, float]] = {}  # what each gave or raised, and its seconds
        self.shares: dict[Steps, float] = {}
        self.cancelled = False
        self.note: str | None = None

    def run(self, methods: list[Method]) -> Part:
        self.shares = _shares(methods)
        attempts = {method.key: self._attempt(method) for method in methods}
        return Part(attempts=attempts, note=self.note)

    def _attempt(self, method: Method) -> Attempt:
        try:
            genes, predictions = self._sieve(method) if method.selector in PRESETS else self._pipeline(method)
            if predictions is not None and not np.isfinite(predictions).all():
                raise ArithmeticError("some of its predictions were not numbers")
        except Exception as error:
            if self.cancelled:
                raise
            reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            return Attempt(error=f"It could not be fitted: {reason}.")
        seconds = sum(self.steps[path][1] for path in _paths(method))
        return Attempt(predictions=predictions, genes=genes if method.lists_genes else None, seconds=seconds)

    def _sieve(self, method: Method) -> tuple[Array, Array | None]:
        settings, (path,) = self.settings.of_a_run(preset=PRESETS[method.selector]), _paths(method)
        fit = self._step(path, lambda task: select(self.training, settings, task.progress))
        self.note = self.note or fit.sieve.note
        predictions = self.task.outcome.predictions(fit.model(self.unseen)) if len(self.unseen) else None
        return fit.model.genes, predictions

    def _pipeline(self, method: Method) -> tuple[Array, Array | None]:
        select, classify = getattr(selectors, method.selector), getattr(classifiers, method.classifier)
        columns, *prepared = self._prepared
        first, second, third = _paths(method)
        z, unseen = self._step(first, lambda task: self._represent(method, prepared, task))
        kept = self._step(second, lambda task: select(z, task))
        predictions = self._step(
            third, lambda task: classify(z[:, kept], unseen[:, kept], task) if len(unseen) else None
        )
        return columns[kept] if method.lists_genes else kept, predictions

    @cached_property
    def _prepared(self) -> tuple[Array, Array, Array]:
        """The matrix's columns that are kept, with the training and the held-out samples' z-scores."""
        prepared = prepare(self.values.take(self.columns, axis=1), self.scale)
        return self.columns[prepared.genes], prepared.z, prepared(self.unseen.take(self.columns, axis=1))

    def _represent(self, method: Method, prepared: list[Array], task: Task) -> Any:
        represent = getattr(representations, method.representation)
        try:
            return represent(*prepared, task, self.device)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            self.note = "The graphics card ran out of memory, so some networks were trained on the CPU."
        return represent(*prepared, task, torch.device("cpu"))

    def _step(self, path: Steps, work: Callable[[Task], Any]) -> Any:
        if path not in self.steps:
            begun, share = self.share, self.shares[path]
            task = replace(self.task, progress=lambda stage, done: self._report(stage, begun + share * done))
            task.progress("Fitting", 0.0)
            start = time.perf_counter()
            try:
                found = work(task)
            except Exception as error:
                found = error
            self.steps[path], self.share = (found, time.perf_counter() - start), begun + share
        found = self.steps[path][0]
        if isinstance(found, Exception):
            raise found
        return found

    def _report(self, stage: str, share: float) -> None:
        """Whatever the watcher raises is a cancellation, not a method's failure."""
        self.cancelled = True
        self.progress(stage, min(share, 1.0))
        self.cancelled = False


def _paths(method: Method) -> list[Steps]:
    """A name for each of a method's steps. Methods that begin alike share the first names."""
    steps = method.representation, method.selector, method.classifier
    return [steps] if method.selector in PRESETS else [steps[:1], steps[:2], steps]


def _shares(methods: list[Method]) -> dict[Steps, float]:
    """Roughly, each step's share of the work. Training a network outweighs all that follows it."""
    paths = {path for method in methods for path in _paths(method)}
    weights = {path: 3 * len(paths) if path in [("autoencoder",), ("dbn",)] else 1 for path in paths}
    return {path: weight / sum(weights.values()) for path, weight in weights.items()}
