"""FindModel: the best network of a grid, by cross-validation within the training samples."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from genesieve.model import Network
from genesieve.outcome import Outcome
from genesieve.records import Array
from genesieve.selection.recipe import Recipe
from genesieve.selection.stack import Stack
from genesieve.validation.folds import deal

Point = tuple[tuple[int, ...], float]  # of the grid: hidden layers, and a learning rate


@dataclass(frozen=True)
class Trained:
    network: Network
    point: Point
    merit: Array  # of each sample, from the network that did not train on it
    errors: Array  # likewise
    scores: Array  # of each fold


class Search:
    """Trains networks on any few genes of one set of samples, always on the same folds."""

    def __init__(
        self,
        z: Tensor,
        outcome: Outcome,
        subjects: Array,
        relevance: Array,
        recipe: Recipe,
        seed: int,
        tick: Callable[[], None],
    ) -> None:
        self.z, self.outcome, self.recipe, self.seed, self.tick = z, outcome, recipe, seed, tick
        self.relevance = relevance
        self.folds = max(2, min(recipe.inner_folds, outcome.most_folds(subjects)))
        self.fold_of = deal(outcome, subjects, self.folds, np.random.default_rng(seed))

    def find_model(self, genes: Array) -> Trained:
        folds = self._training_folds(genes)
        grid = product(self.recipe.hidden, self.recipe.rates)
        trained = (self._train(genes, folds, point) for point in grid)
        return max(trained, key=lambda found: (found.merit.mean().round(6), -found.errors.mean()))

    def train(self, genes: Array, point: Point) -> Trained:
        return self._train(genes, self._training_folds(genes), point)

    def _gains(self, genes: Array) -> Array:
        """Under weight decay a louder input is cheaper to use, so the filter's evidence acts as a prior."""
        relevance = self.relevance[genes] if self.recipe.emphasis else np.ones(len(genes))
        gains: Array = np.sqrt(relevance / relevance.mean()).astype(np.float32)
        return gains

    def _training_folds(self, genes: Array) -> list[Tensor]:
        """Inputs, targets and weights, each folds x columns x samples, padded with samples of no weight."""
        z = self.z[:, genes].cpu().numpy() * self._gains(genes)
        smote = self.seed if self.recipe.balance == "smote" else None
        folds = []
        for fold in range(self.folds):
            x, targets, weights = self.outcome.training_set(z, np.flatnonzero(self.fold_of != fold), smote)
            folds.append((x, targets, weights[:, None] / len(x)))
        return [
            pad_sequence([self.z.new_tensor(piece) for piece in pieces], batch_first=True).mT.contiguous()
            for pieces in zip(*folds, strict=True)
        ]

    def _train(self, genes: Array, folds: list[Tensor], point: Point) -> Trained:
        self.tick()
        (x, targets, weights), (hidden, rate) = folds, point
        widths = len(genes), *hidden, len(self.outcome.names)
        stack = Stack(widths, self.folds, np.random.default_rng(self.seed), self.z.device)
        stack.train(x, targets, weights, self.outcome.logits, self.recipe.steps, rate, self.recipe.decay)
        network = stack.network(*self.outcome.units()).with_gains(self._gains(genes))
        outputs = network.each(self.z[:, genes].cpu().numpy())[self.fold_of, np.arange(len(self.fold_of))]
        merit = self.outcome.merit(outputs)
        sizes = np.bincount(self.fold_of, self.outcome.weights())
        scores = np.bincount(self.fold_of, merit) / sizes
        if self.recipe.networks == "best":
            network = network.only(int(scores.argmax()))
        return Trained(network, point, merit, self.outcome.errors(outputs), scores)
