"""Computing the parts of a run. A fit is handed its training samples and nothing else."""

import numpy as np

from genesieve.analysis.outputs import HeldOut, Part, Whole
from genesieve.dataset import Dataset
from genesieve.jobs import Progress
from genesieve.model import Network
from genesieve.records import Array
from genesieve.result import InLoop
from genesieve.selection.filter import anova
from genesieve.selection.panels import compact_size, panel_sizes
from genesieve.selection.search import Trained
from genesieve.selection.sieve import Fit, Training, select
from genesieve.settings import Settings
from genesieve.validation.design import Design, Fold
from genesieve.validation.intervals import margin


def whole(data: Dataset, settings: Settings, design: Design, progress: Progress) -> Part:
    fit = select(Training.of(data, design, np.arange(len(data.samples))), settings, progress)
    sieve, columns = fit.sieve, fit.sieve.columns
    sieve.announce("Explaining", 0.8)
    shap, base = sieve.shap(fit.model.network, fit.genes)
    found = Whole(
        model=fit.model,
        batches=[columns[step.selected] for step in fit.rounds],
        in_loop=[_in_loop(trained) for trained in [*(step.trained for step in fit.rounds), fit.final]],
        clusters=[columns[sieve.clusters.members[k]] for k in dict.fromkeys(sieve.clusters.of(fit.genes))],
        shap=shap[sieve.rows.argsort()],
        base=base,
        dropped=np.setdiff1d(np.arange(len(data.genes)), columns),
    )
    return Part(whole=found, note=sieve.note)


def fold(data: Dataset, settings: Settings, design: Design, fold: Fold, progress: Progress) -> Part:
    fit = select(Training.of(data, design, fold.train), settings, progress)
    sieve, unseen = fit.sieve, np.asarray(data.values[fold.test])
    sieve.announce("Panel sizes", 0.8)
    z = sieve.prepared.scaler(sieve.prepared.transform(unseen, sieve.columns))

    def predicted(network: Network, genes: Array) -> Array:
        return design.outcome.predictions(network(z[:, genes])[:, sieve.outputs])

    panels, final = _panels(fit, settings), predicted(fit.final.network, fit.genes)
    gathered = [
        np.concatenate([step.selected for step in fit.rounds[:end]]) for end in range(1, len(fit.rounds))
    ]
    by_f_test = np.argsort(-anova(sieve.z, sieve.outcome), kind="stable")[: settings.n_genes]
    found = HeldOut(
        genes=fit.model.genes,
        final=final,
        baseline=sieve.outcome.linear_predictions(sieve.prepared.z[:, by_f_test], z[:, by_f_test])[
            :, sieve.outputs
        ],
        own=[predicted(step.trained.network, step.candidates) for step in fit.rounds],
        panel=[
            *(predicted(sieve.search.train(genes, fit.final.point).network, genes) for genes in gathered),
            final,
        ],
        sizes={size: predicted(trained.network, fit.genes[:size]) for size, trained in panels.items()},
        compact=compact_size(panels),
    )
    score = design.outcome.take(fold.test).metrics(final, design.subjects[fold.test])[design.outcome.metric]
    return Part(fold=found, score=score if np.isfinite(score) else None, note=sieve.note)


def batch(data: Dataset, settings: Settings, design: Design, fold: Fold, progress: Progress) -> Part:
    return Part(batch=held_out(data, settings, design, fold, progress))


def shuffle(data: Dataset, settings: Settings, design: Design, progress: Progress) -> Part:
    def within(index: int) -> Progress:
        return lambda stage, share: progress(f"Fold {index + 1}", (index + share) / len(design.folds))

    folds = enumerate(design.folds)
    pooled = design.pool(held_out(data, settings, design, fold, within(index)) for index, fold in folds)
    return Part(shuffle=design.evaluate(pooled).score)


def held_out(data: Dataset, settings: Settings, design: Design, fold: Fold, progress: Progress) -> Array:
    model = select(Training.of(data, design, fold.train), settings, progress).model
    return design.outcome.predictions(model(np.asarray(data.values[fold.test])))


def _panels(fit: Fit, settings: Settings) -> dict[int, Trained]:
    """A model on the best so many genes, for each size."""
    return {
        size: fit.final
        if size >= len(fit.genes)
        else fit.sieve.search.train(fit.genes[:size], fit.final.point)
        for size in panel_sizes(settings.n_genes)
    }


def _in_loop(trained: Trained) -> InLoop:
    score, reach = float(trained.merit.mean()), margin(trained.scores)
    return InLoop(score=score, interval=(score - reach, min(score + reach, 1.0)))
