"""Algorithm 4: the loop."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from genesieve.jobs import Progress, unwatched
from genesieve.model import Model, Network
from genesieve.outcome import Outcome
from genesieve.preparation import Scaler, prepare
from genesieve.records import Array
from genesieve.selection.clusters import Clusters
from genesieve.selection.device import choose_device
from genesieve.selection.explain import background_of, deep_shap, kernel_shap
from genesieve.selection.filter import anova, ridge
from genesieve.selection.order import canonical_order, numbered_as_met
from genesieve.selection.pool import Pool
from genesieve.selection.ranking import forward
from genesieve.selection.recipe import recipe_of
from genesieve.selection.rule import Impact
from genesieve.selection.search import Search, Trained
from genesieve.settings import Scale, Settings


@dataclass(frozen=True)
class Round:
    """One iteration."""

    candidates: Array
    trained: Trained
    selected: Array


class Sieve:
    """The method, on one set of training samples. Here genes are columns of `z`; `columns` maps them back."""

    def __init__(
        self,
        values: Array,
        outcome: Outcome,
        subjects: Array,
        settings: Settings,
        scale: Scale | None,
        device: torch.device,
        progress: Progress,
    ) -> None:
        self.rows, columns = canonical_order(values)
        self.prepared = prepare(values[self.rows].take(columns, axis=1), scale)
        self.columns: Array = columns[self.prepared.genes]
        self.z = torch.from_numpy(self.prepared.z).to(device)
        self.outcome = outcome.take(self.rows)
        self.recipe, self.seed = recipe_of(settings), settings.seed
        self.n_genes = min(settings.n_genes, len(self.columns))
        self.clusters = Clusters(self.z, self.recipe.threshold, chain=self.recipe.clusters == "components")
        self.note: str | None = None
        self.progress, self.stage = progress, ("Preparing", 0.0)
        subjects = numbered_as_met(subjects[self.rows])
        self.search = Search(
            self.z, self.outcome, subjects, self.recipe, self.seed, lambda: progress(*self.stage)
        )

    def run(self) -> "Fit":
        recipe, pool = self.recipe, Pool(self.clusters, self.recipe.autoencoder == "deep", self.seed)
        relevance = self.relevance()
        chosen, rounds = np.empty(0, np.intp), []
        while len(chosen) < self.n_genes and len(rounds) < recipe.max_iterations:
            self.announce(f"Iteration {len(rounds) + 1}", 0.7 * len(chosen) / self.n_genes)
            candidates = pool.candidates(relevance, recipe.candidates)
            trained = self.search.find_model(candidates)
            impact = self.impact(trained.network, candidates)
            selected = candidates[impact.select(recipe.beta, recipe.floor)][: self.n_genes - len(chosen)]
            pool.remove(selected)
            chosen = np.append(chosen, selected)
            rounds.append(Round(candidates, trained, selected))
        self.announce("Final model", 0.7)
        final = self.search.find_model(chosen)
        ranks = self.ranks(final.network, chosen)
        final = replace(final, network=final.network.reordered(ranks))
        return Fit(self, rounds, chosen[ranks], final, self.model(final.network, chosen[ranks]))

    def relevance(self) -> Array:
        if self.recipe.filter == "ridge":
            return ridge(self.z, self.prepared.scaler.spread, self.outcome)
        return anova(self.z, self.outcome)

    def ranks(self, network: Network, genes: Array) -> Array:
        if self.recipe.ranking == "forward":
            return forward(self.z[:, genes], self.outcome)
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
        scaler = Scaler(mean=self.prepared.scaler.mean[genes], spread=self.prepared.scaler.spread[genes])
        return Model(
            genes=self.columns[genes], transform=self.prepared.transform, scaler=scaler, network=network
        )


@dataclass(frozen=True)
class Fit:
    sieve: Sieve
    rounds: list[Round]
    genes: Array  # columns of `sieve.z`, best first
    final: Trained
    model: Model


def sieve(
    values: Array,
    outcome: Outcome,
    subjects: Array,
    settings: Settings,
    scale: Scale | None = None,
    progress: Progress = unwatched,
) -> Fit:
    """Select genes and train the final model. `values` is samples x genes, as the file has them."""
    values = np.asarray(values, np.float32)
    device = choose_device(settings.device, values.size)
    try:
        return Sieve(values, outcome, subjects, settings, scale, device, progress).run()
    except torch.OutOfMemoryError:
        again = Sieve(values, outcome, subjects, settings, scale, torch.device("cpu"), progress)
        again.note = "The graphics card ran out of memory, so some fits were done on the CPU."
    return again.run()
