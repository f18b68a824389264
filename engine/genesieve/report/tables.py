"""The tables of a run: its genes, and the evidence for them."""

from typing import Any, Literal

import numpy as np

from genesieve.figures.labels import METRICS, capital, decimal, toward, weighing
from genesieve.outcome import Outcome
from genesieve.report.parts import Column, Table, table
from genesieve.result import Gene, Result
from genesieve.words import counted, p_is

MOST_MISTAKES = 10
NAMING = [Column(key="gene", title="Gene"), Column(key="symbol", title="Symbol")]
DESCRIPTION = Column(key="description", title="Description")
RANKINGS = {
    "forward": "Each gene is the one that adds most to those above it",
    "intensity": "Genes are ranked by their intensity",
}
FREQUENCY = (
    "Frequency flatters: the folds share most of their samples, so even with shuffled labels some gene "
    "is often chosen in all of them."
)


def marking(outcome: Outcome, gene: Gene) -> dict[str, Any]:
    """Where the gene is up or down, and by how much. Of many classes, in the one that it sets apart best."""
    output = outcome.names.index(gene.marker_of) if len(outcome.names) > 2 else outcome.up
    way = "up" if gene.effects[output] > 0 else "down"
    where = "in" if outcome.kind == "classes" else "with"
    return {"marker": f"{way} {where} {outcome.names[output]}", "effect": gene.effects[output]}


def gene_rows(result: Result) -> list[dict[str, Any]]:
    return [
        gene.model_dump(exclude={"stand_ins", "effects"})
        | {"compact": gene.rank <= result.compact.size, "stand_ins": len(gene.stand_ins)}
        | marking(result.outcome, gene)
        for gene in result.genes
    ]


def gene_columns(result: Result) -> list[Column]:
    outcome, many = result.outcome, len(result.outcome.names) > 2
    if outcome.kind == "quantity":
        direction = f"Whether expression rises or falls as {outcome.names[0]} rises."
        effect = f"Pearson's correlation with {outcome.names[0]}."
    elif many:
        direction = "In the class that the gene sets apart best, against the others."
        effect = "Cohen's d: how far that class lies above the rest, in standard deviations."
    else:
        direction = f"Against {outcome.names[1 - outcome.up]}."
        effect = f"Cohen's d: how far {toward(outcome)} lies above the rest, in standard deviations."
    acted_on = "the class it moves most" if many else toward(outcome)
    return [
        Column(key="rank", title="Rank", format="integer"),
        *NAMING,
        DESCRIPTION,
        Column(key="marker", title="Direction", help=direction),
        Column(key="effect", title="Effect", help=effect, format="decimal"),
        Column(
            key="frequency",
            title="Frequency",
            help="The share of folds that chose this gene.",
            format="percent",
        ),
        Column(
            key="cluster_frequency",
            title="Cluster frequency",
            help="The share of folds that chose this gene or another of its cluster.",
            format="percent",
        ),
        Column(
            key="stand_ins", title="Stand-ins", help="Correlated genes that it represents.", format="integer"
        ),
        Column(
            key="correlation",
            title="Correlation",
            help=f"Of the gene's expression with its SHAP value toward {acted_on}.",
            format="decimal",
        ),
        Column(
            key="intensity",
            title="Intensity",
            help="Its share of the final model's impact.",
            format="decimal",
        ),
        Column(
            key="core",
            title="Core",
            help="Its correlation and its intensity both pass their thresholds.",
            format="flag",
        ),
    ]


def gene_table(result: Result) -> Table:
    title = (
        "Selected genes" if result.held_out.better_than_chance else "Selected genes (not better than chance)"
    )
    caption = (
        f"{RANKINGS[result.recipe['ranking']]}; the compact panel ends at rank {result.compact.size}. "
        f"Core genes are those that the model of the whole list leans on most. {FREQUENCY}"
    )
    return table("genes", title, caption, gene_columns(result), gene_rows(result))


def evidence_tables(result: Result) -> list[Table]:
    tables = [metric_table(result), mistake_table(result), *([batch_table(result)] if result.batches else [])]
    return [each for each in tables if each.rows]


def metric_table(result: Result) -> Table:
    sources = {
        "panel": (f"All {counted(len(result.genes), 'gene')}", result.held_out),
        "compact": (f"Compact panel ({result.compact.size})", result.compact.held_out),
        "baseline": ("F-test baseline", result.baseline),
        "batches": ("A batch held out", result.batches.held_out if result.batches else None),
    }
    shown: Literal["amount", "decimal"] = "amount" if result.outcome.kind == "quantity" else "decimal"
    columns = [Column(key=key, title=title, format=shown) for key, (title, _) in sources.items()]
    rows = [
        {"metric": capital(name)}
        | {key: each.metrics.get(metric) for key, (_, each) in sources.items() if each}
        for metric, name in METRICS.items()
        if metric in result.held_out.metrics
    ]
    caption = "Every figure is from samples that played no part in choosing the genes or fitting the model."
    if len(result.outcome.names) == 2:
        caption += f" Sensitivity, precision, recall and F-score refer to {toward(result.outcome)}."
    elif len(result.outcome.names) > 2:
        caption += " All but accuracy are means over the classes."
    caption += weighing(result)
    return table("metrics", "Held-out scores", caption, [Column(key="metric", title="Score"), *columns], rows)


def sample_rows(result: Result) -> list[dict[str, Any]]:
    """How each sample fared while held out, over the repeats."""
    outcome, mean = result.outcome, result.predictions.mean(0)
    if outcome.kind == "quantity":
        return [
            {"sample": sample, "label": y, "predicted": guess, "error": guess - y}
            for sample, y, guess in zip(
                result.study.samples, outcome.y.tolist(), mean[:, 0].tolist(), strict=True
            )
        ]
    calls = result.predictions.argmax(2).T
    rows = []
    for sample, y, called, probabilities in zip(result.study.samples, outcome.y, calls, mean, strict=True):
        wrong = called[called != y].tolist()
        rows.append(
            {
                "sample": sample,
                "label": outcome.names[y],
                "mistaken_for": outcome.names[max(wrong, key=wrong.count)] if wrong else "",
                "wrong": len(wrong) / len(called),
                "probability": float(probabilities[y]),
            }
        )
    return rows


def mistake_table(result: Result) -> Table:
    rows, sample = sample_rows(result), Column(key="sample", title="Sample")
    if result.outcome.kind == "quantity":
        titles = {"label": "Observed", "predicted": "Predicted", "error": "Error"}
        return table(
            "mistakes",
            "Samples predicted worst",
            "By their mean held-out prediction. A large error may be a mistake in the label, or a poor "
            "sample.",
            [sample, *(Column(key=key, title=title, format="amount") for key, title in titles.items())],
            sorted(rows, key=lambda row: -abs(row["error"]))[:MOST_MISTAKES],
        )
    wrong = sorted((row for row in rows if row["wrong"]), key=lambda row: (-row["wrong"], row["probability"]))
    return table(
        "mistakes",
        "Samples most often misclassified",
        f"Of {len(rows):,} samples, {len(wrong):,} went wrong at least once while held out. Check "
        "these for a wrong label or poor quality, but dropping them for being wrong would inflate the "
        "accuracy.",
        [
            sample,
            Column(key="label", title="Label"),
            Column(key="mistaken_for", title="Mistaken for"),
            Column(key="wrong", title="Wrong", help="The share of the repeats.", format="percent"),
            Column(key="probability", title="Probability of its label", format="decimal"),
        ],
        wrong[:MOST_MISTAKES],
    )


def batch_table(result: Result) -> Table:
    batches, names = result.batches, result.outcome.names
    assert batches
    if result.outcome.kind == "classes":
        columns = [Column(key=f"class-{k}", title=name, format="integer") for k, name in enumerate(names)]
        cells, measure = batches.table.astype(np.intp), "Samples of each class in each batch. Cramér's V"
    else:
        columns = [Column(key="mean", title=f"Mean {names[0]}", format="amount")]
        cells, measure = batches.table, "The label's mean in each batch. The correlation ratio"
    caption = (
        f"{measure} is {decimal(batches.association)} (0: unrelated; 1: the batch gives the label away; "
        f"{p_is(batches.p_value)})."
    )
    if batches.skipped:
        caption += (
            f" Never held out, since too little would be left to train on: {', '.join(batches.skipped)}."
        )
    rows = [
        {"batch": batch} | {column.key: cell for column, cell in zip(columns, row, strict=True)}
        for batch, row in zip(batches.batches, cells.tolist(), strict=True)
    ]
    return table(
        "batches", "Batch against label", caption, [Column(key="batch", title="Batch"), *columns], rows
    )
