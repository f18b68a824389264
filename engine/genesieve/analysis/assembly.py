"""From the outputs of a run's parts to its result."""

from dataclasses import asdict
from statistics import median_high

import numpy as np

from genesieve.alignment import Reference
from genesieve.analysis.genes import correlation_map, describe, stand_ins
from genesieve.analysis.outputs import HeldOut, Part, Whole
from genesieve.dataset import Dataset
from genesieve.result import Explanation, Iteration, PanelSize, PermutationTest, Result, Study, versions
from genesieve.selection.recipe import recipe_of
from genesieve.settings import Settings
from genesieve.validation.batches import check_batches
from genesieve.validation.design import Design
from genesieve.validation.stability import nogueira


def assemble(data: Dataset, settings: Settings, design: Design, parts: list[Part]) -> Result:
    (whole,) = (part.whole for part in parts if part.whole)
    folds = [part.fold for part in parts if part.fold]
    recipe, model, near = recipe_of(settings), whole.model, stand_ins(data, whole)
    expression = model.transform(data.values, model.genes)
    explanation = Explanation(
        expression=expression, z=model.scaler(expression), shap=whole.shap, base=whole.base, beta=recipe.beta
    )
    predictions = design.pool(fold.final for fold in folds)
    held_out = design.evaluate(predictions)
    return Result(
        versions=versions(),
        settings=settings,
        recipe=asdict(recipe),
        stopped=_why_stopped(data, settings, whole),
        notes=sorted({part.note for part in parts if part.note}),
        study=Study.of(data, model.transform.scale),
        outcome=design.outcome,
        genes=describe(data, design.outcome, whole, folds, explanation, near),
        held_out=held_out,
        predictions=predictions,
        weights=design.outcome.subject_weights(design.subjects),
        baseline=design.evaluate(design.pool(fold.baseline for fold in folds)),
        iterations=[_iteration(design, whole, folds, index) for index in range(len(whole.batches))],
        final_in_loop=whole.in_loop[-1],
        sizes=_sizes(design, folds, len(model.genes)),
        compact=PanelSize(
            size=min(median_high(fold.compact for fold in folds), len(model.genes)),
            held_out=design.evaluate(design.pool(fold.sizes[fold.compact] for fold in folds)),
        ),
        stability=nogueira([fold.genes for fold in folds], len(data.genes)),
        explanation=explanation,
        correlations=correlation_map(data, whole, near),
        dropped=whole.dropped,
        batches=check_batches(data, design, [part.batch for part in parts if part.batch is not None]),
        permutations=_permutation_test(held_out.score, [p.shuffle for p in parts if p.shuffle is not None]),
        model=model,
        reference=Reference.of(data.values, design.outcome, model, whole.dropped),
    )


def _iteration(design: Design, whole: Whole, folds: list[HeldOut], index: int) -> Iteration:
    """Folds differ in how many iterations they take. One that has stopped keeps its last panel."""
    own = [fold.own[index] if index < len(fold.own) else None for fold in folds]
    most_got_here = 2 * sum(predicted is not None for predicted in own) >= len(folds)
    last = index == len(whole.batches) - 1
    panel = [fold.final if last else fold.panel[min(index, len(fold.panel) - 1)] for fold in folds]
    return Iteration(
        number=index + 1,
        selected=len(whole.batches[index]),
        own=design.evaluate(design.pool(own)) if most_got_here else None,
        panel=design.evaluate(design.pool(panel)),
        in_loop=whole.in_loop[index],
    )


def _sizes(design: Design, folds: list[HeldOut], selected: int) -> list[PanelSize]:
    panels = {size: [fold.sizes[size] for fold in folds] for size in folds[0].sizes if size < selected}
    panels[selected] = [fold.final for fold in folds]
    return [
        PanelSize(size=size, held_out=design.evaluate(design.pool(made))) for size, made in panels.items()
    ]


def _permutation_test(score: float, shuffled: list[float]) -> PermutationTest | None:
    if not shuffled:
        return None
    as_good = np.count_nonzero(np.array(shuffled) >= score - 1e-9)
    return PermutationTest(scores=shuffled, p_value=(1 + as_good) / (1 + len(shuffled)))


def _why_stopped(data: Dataset, settings: Settings, whole: Whole) -> str:
    selected, usable = len(whole.model.genes), len(data.genes) - len(whole.dropped)
    stopped = f"The loop stopped after iteration {len(whole.batches)}"
    if selected == settings.n_genes:
        return f"{stopped}, when it had as many genes as were asked for."
    if selected == usable:
        return f"{stopped}, when it had taken all of the study's {usable} usable genes."
    return f"{stopped}, its limit, with {selected} genes of {settings.n_genes}: raise the limit for more."
