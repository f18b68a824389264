"""From the outputs of a comparison's parts to its result."""

from collections import Counter

import numpy as np
from scipy.stats import false_discovery_control
from sklearn.metrics import precision_recall_fscore_support

from genesieve.comparison.methods import LISTS, Method
from genesieve.comparison.outputs import Attempt
from genesieve.comparison.result import Comparison, ListedGene, Overlap, Row, SharedGene
from genesieve.comparison.settings import CompareSettings
from genesieve.comparison.verdict import beats_chance, paired_p_value, sentence
from genesieve.dataset import Dataset
from genesieve.outcome import Classes
from genesieve.records import Array
from genesieve.result import Study, versions
from genesieve.validation.design import Design
from genesieve.validation.stability import nogueira


def assemble(
    data: Dataset,
    settings: CompareSettings,
    design: Design,
    folds: dict[Method, list[Attempt]],
    whole: dict[Method, Attempt],
    notes: list[str],
) -> Comparison:
    """`folds` has each method's attempt in every fold, and `whole` its attempt on all samples."""
    pooled = {method.key: design.pool(tried.predictions for tried in folds[method]) for method in folds}
    rows = [
        _row(data, design, method, folds[method], whole.get(method), pooled[method.key]) for method in folds
    ]
    lists = {row.selector: row.genes for row in rows if row.genes}
    rows = _ranked(design, rows, pooled)
    unlisted = [
        f"{method.name} has no gene list from all samples. {tried.error}"
        for method, tried in whole.items()
        if tried.error
    ]
    return Comparison(
        versions=versions(),
        settings=settings,
        notes=[*notes, *unlisted],
        study=Study.of(data),
        outcome=design.outcome,
        chance=design.outcome.chance(),
        better_than_chance=beats_chance(rows, design.outcome.chance()),
        verdict=sentence(rows, design.outcome.metric, design.outcome.chance()),
        rows=rows,
        overlap=Overlap(
            selectors=list(lists),
            names=[LISTS[selector] for selector in lists],
            shared=[[len(set(ours) & set(theirs)) for theirs in lists.values()] for ours in lists.values()],
        ),
        consensus=consensus(lists),
    )


def _row(
    data: Dataset, design: Design, method: Method, folds: list[Attempt], whole: Attempt | None, pooled: Array
) -> Row:
    row = Row.model_validate(method, from_attributes=True)
    if errors := [tried.error for tried in folds if tried.error]:
        return row.model_copy(update={"error": errors[0]})
    held_out = design.evaluate(pooled)
    lists = [tried.genes for tried in folds if tried.genes is not None]
    found = {
        design.outcome.metric: held_out.score,
        "score": held_out.score,
        "interval": held_out.interval,
        "better_than_chance": held_out.better_than_chance,
        "accuracy": held_out.metrics.get("accuracy"),
        "stability": nogueira(lists, len(data.genes)) if len(lists) > 1 else None,
        "seconds": float(np.median([tried.seconds for tried in folds])),
        "genes": _named(data, whole.genes) if whole and whole.genes is not None else None,
    }
    return row.model_copy(update=found | _by_class_size(design, pooled))


def _by_class_size(design: Design, pooled: Array) -> dict[str, float]:
    """Precision, recall and F-score as Tong gives them."""
    if not isinstance(design.outcome, Classes):
        return {}
    repeats, samples = np.nonzero(~np.isnan(pooled[..., 0]))
    outcome = design.outcome.take(samples)
    scores = precision_recall_fscore_support(
        outcome.y,
        pooled[repeats, samples].argmax(1),
        average="weighted",
        sample_weight=outcome.subject_weights(design.subjects[samples]),
        zero_division=0,
    )
    return dict(zip(["precision", "recall", "f_score"], map(float, scores[:3]), strict=True))


def _named(data: Dataset, genes: Array) -> list[ListedGene]:
    symbols, descriptions = (texts or [""] * len(data.genes) for texts in (data.symbols, data.descriptions))
    return [ListedGene(gene=data.genes[j], symbol=symbols[j], description=descriptions[j]) for j in genes]


def _ranked(design: Design, rows: list[Row], pooled: dict[str, Array]) -> list[Row]:
    """Best first, each tested against the leader. Equals keep the table's order."""
    scored = sorted((row for row in rows if row.error is None), key=lambda row: -round(row.score or 0, 9))
    p_values = false_discovery_control(
        [paired_p_value(design, pooled[scored[0].key], pooled[row.key]) for row in scored[1:]]
    )
    others = [
        row.model_copy(update={"p_value": float(p)}) for row, p in zip(scored[1:], p_values, strict=True)
    ]
    return [*scored[:1], *others, *(row for row in rows if row.error)]


def consensus(lists: dict[str, list[ListedGene]]) -> list[SharedGene]:
    """The genes in more than half of the lists. Among equally shared ones, the higher ranked come first."""
    holders: dict[ListedGene, list[str]] = {}
    ranks: Counter[ListedGene] = Counter()
    for selector, genes in lists.items():
        for rank, gene in enumerate(genes):
            holders.setdefault(gene, []).append(selector)
            ranks[gene] += rank
    shared = [gene for gene in holders if len(holders[gene]) > max(1, len(lists) / 2)]
    shared.sort(key=lambda gene: (-len(holders[gene]), ranks[gene]))
    return [SharedGene(**gene.model_dump(), selectors=holders[gene]) for gene in shared]
