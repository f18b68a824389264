"""Algorithm 4: the loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from genesieve.dataset import Dataset
from genesieve.jobs import Progress, unwatched
from genesieve.model import Model, Network
from genesieve.outcome import Outcome
from genesieve.preparation import prepare
from genesieve.records import Array
from genesieve.selection.clusters import Clusters, Components, Stars
from genesieve.selection.device import choose_device, is_out_of_memory
from genesieve.selection.explain import background_of, deep_shap, kernel_shap
from genesieve.selection.filter import anova, ridge
from genesieve.selection.order import canonical_order, numbered_as_met
from genesieve.selection.pool import Pool
from genesieve.selection.ranking import forward
from genesieve.selection.recipe import recipe_of
from genesieve.selection.rule import Impact
from genesieve.selection.search import Search, Trained
from genesieve.settings import Scale, Settings
from genesieve.validation.design import Design


@dataclass(frozen=True)
class Training:
    """All that a fit is told."""

    values: Array  # samples x genes, as the file has them
    outcome: Outcome
    subjects: Array
    scale: Scale | None = None  # None: guessed from these samples
    ids: Sequence[str] | None = None  # of the genes; they only settle ties

    @classmethod
    def of(cls, data: Dataset, design: Design, rows: Array) -> "Training":
        scale = data.source.options.scale
        return cls(data.values[rows], design.outcome.take(rows), design.subjects[rows], scale, data.genes)


@dataclass(frozen=True)
class Round:
    """One iteration."""

    candidates: Array
    trained: Trained
    selected: Array


class Sieve:
    """The method, on one set of training samples, which it holds in an order of its own.

    `rows`, `columns` and `outputs` lead back to the caller's samples, genes and classes.
    """

    def __init__(
        self, training: Training, settings: Settings, device: torch.device, progress: Progress
    ) -> None:
        values = np.asarray(training.values, np.float32)
        self.rows, columns = canonical_order(values, training.ids)
        self.prepared = prepare(values[self.rows].take(columns, axis=1), training.scale)
        self.columns: Array = columns[self.prepared.genes]
        self.z = torch.from_numpy(self.prepared.z).to(device)
        self.outcome = training.outcome.take(self.rows).as_met()
        self.outputs = [self.outcome.names.index(name) for name in training.outcome.names]
        self.recipe, self.seed = recipe_of(settings), settings.seed
        self.n_genes = min(settings.n_genes, len(self.columns))
        self.clusters = self.cluster()
        self.relevance, self.weights = self.filter()
        self.note: str | None = None
        self.progress, self.stage = progress, ("Preparing", 0.0)
        subjects = numbered_as_met(training.subjects[self.rows])
        self.search = Search(
            self.z,
            self.outcome,
            subjects,
            self.relevance,
            self.recipe,
            self.seed,
            lambda: progress(*self.stage),
        )

    def run(self) -> "Fit":
        recipe, pool = self.recipe, Pool(self.clusters, self.recipe.autoencoder == "deep", self.seed)
        chosen = np.empty(0, np.intp)
        rounds: list[Round] = []
        while len(chosen) < self.n_genes and len(rounds) < recipe.max_iterations:
            self.announce(f"Iteration {len(rounds) + 1}", 0.7 * len(chosen) / self.n_genes)
            candidates = pool.candidates(self.relevance, recipe.candidates)
            trained = self.search.find_model(candidates)
            impact = self.impact(trained.network, candidates)
            selected = candidates[impact.select(recipe.beta, recipe.floor)][: self.n_genes - len(chosen)]
            pool.remove(selected)
            chosen = np.append(chosen, selected)
            rounds.append(Round(candidates, trained, selected))
        self.announce("Final model", 0.7)
        final = self.search.find_model(chosen)
        ranks = self.ranks(final.network, chosen)
        final = replace(final, network=final.network.with_inputs(ranks))
        return Fit(self, rounds, chosen[ranks], final, self.model(final.network, chosen[ranks]))

    def cluster(self) -> Clusters:
        if self.recipe.clusters == "stars":
            return Stars(self.z, self.recipe.threshold, self.outcome)
        return Components(self.z, self.recipe.threshold)

    def filter(self) -> tuple[Array, Array]:
        """Each gene's relevance, and each sample's weight."""
        if self.recipe.filter == "ridge":
            return ridge(self.z, self.prepared.scaler.spread, self.outcome)
        return anova(self.z, self.outcome), self.outcome.weights()

    def ranks(self, network: Network, genes: Array) -> Array:
        if self.recipe.ranking == "forward":
            return forward(self.z[:, genes], self.outcome, self.weights)
        return np.argsort(-self.impact(network, genes).intensity, kind="stable")

    def announce(self, stage: str, share: float) -> None:
        self.stage = stage, share
        self.progress(stage, share)

    def shap(self, network: Network, genes: Array) -> tuple[Array, Array]:
        """SHAP values of the real samples, and the output that they start from."""
        z = self.z[:, genes]
        background = background_of(z)
        if self.recipe.explainer == "kernel":
            values = kernel_shap(network, z, background, self.seed)
        else:
            values = deep_shap(network, z, background)
        return self.outcome.contrast(values), self.outcome.contrast(network(background.cpu().numpy()).mean(0))

    def impact(self, network: Network, genes: Array) -> Impact:
        return Impact.of(self.prepared.z[:, genes], self.shap(network, genes)[0])

    def model(self, network: Network, genes: Array) -> Model:
        return Model(
            genes=self.columns[genes],
            transform=self.prepared.transform,
            scaler=self.prepared.scaler.of(genes),
            network=network.with_outputs(self.outputs),
        )


@dataclass(frozen=True)
class Fit:
    sieve: Sieve
    rounds: list[Round]
    genes: Array  # columns of `sieve.z`, best first
    final: Trained
    model: Model


def select(training: Training, settings: Settings, progress: Progress = unwatched) -> Fit:
    """Select genes and train the final model."""
    try:
        return Sieve(training, settings, choose_device(settings.device, training.values.size), progress).run()
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
    again = Sieve(training, settings, torch.device("cpu"), progress)
    again.note = "The graphics card ran out of memory, so some fits were done on the CPU."
    return again.run()
