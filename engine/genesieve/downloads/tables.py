"""A run's and a comparison's tables in full, as a header and rows. The columns are a public format."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from genesieve.comparison.result import Comparison
from genesieve.report.tables import batch_table, gene_rows
from genesieve.result import Evaluation, InLoop, Result

Sheet = tuple[list[str], list[list[Any]]]

GENES = [
    *["rank", "gene", "symbol", "description", "correlation", "intensity", "core", "iteration", "cluster"],
    *["frequency", "cluster_frequency", "direction", "effect_size", "marker_of", "compact", "stand_ins"],
]
METHODS = [
    *["representation", "selector", "classifier", "accuracy", "balanced_accuracy", "f_score", "precision"],
    *[
        "recall",
        "seconds",
        "r2",
        "low",
        "high",
        "better_than_chance",
        "p_value",
        "stability",
        "key",
        "name",
        "error",
    ],
]
MARK = "better_than_chance"  # on every list, so that none travels without it


def _sheet(header: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Sheet:
    return list(header), [[row[key] for key in header] for row in rows]


def genes(result: Result, only: str | None = None) -> Sheet:
    """All the selected genes, or `only` the "core" or the "compact" ones."""
    header, rows = _sheet(GENES, gene_rows(result))
    many = len(result.outcome.names) > 2
    header += [*(f"effect_{name}" for name in result.outcome.names if many), MARK]
    for row, gene in zip(rows, result.genes, strict=True):
        row += [*(gene.effects if many else []), result.held_out.better_than_chance]
    return header, [row for row in rows if only is None or row[GENES.index(only)]]


def stand_ins(result: Result) -> Sheet:
    header = ["rank", "gene", "symbol", "stand_in", "stand_in_symbol", "correlation", MARK]
    return header, [
        [
            gene.rank,
            gene.gene,
            gene.symbol,
            each.gene,
            each.symbol,
            each.correlation,
            result.held_out.better_than_chance,
        ]
        for gene in result.genes
        for each in gene.stand_ins
    ]


def held_out(result: Result) -> Sheet:
    outcome, names, rows = result.outcome, result.outcome.names, []
    classes = outcome.kind == "classes"
    for repeat, predictions in enumerate(result.predictions, 1):
        for sample, y, outputs in zip(result.study.samples, outcome.y, predictions, strict=True):
            answer = [names[y], names[outputs.argmax()], *outputs] if classes else [y, outputs[0]]
            rows.append([sample, repeat, *answer])
    return [
        "sample",
        "repeat",
        "label",
        "predicted",
        *(f"probability_{name}" for name in names if classes),
    ], rows


def _scored(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _score(evaluation: Evaluation | InLoop | None) -> list[float | None]:
    return [evaluation.score, *evaluation.interval] if evaluation else [None] * 3


def iterations(result: Result) -> Sheet:
    header = ["iteration", "selected", *_scored("own"), *_scored("panel"), *_scored("optimistic_in_loop")]
    steps = result.iterations
    return header, [
        [s.number, s.selected, *_score(s.own), *_score(s.panel), *_score(s.in_loop)] for s in steps
    ]


def sizes(result: Result) -> Sheet:
    rows = [
        [each.size, *_score(each.held_out), each is result.compact]
        for each in [*result.sizes, result.compact]
    ]
    return ["size", *_scored(result.outcome.metric), "compact"], rows


def batches(result: Result) -> Sheet:
    table = batch_table(result)
    return ["batch", *(column.title for column in table.columns[1:])], [
        list(row.values()) for row in table.rows
    ]


def permutations(result: Result) -> Sheet:
    scores = result.permutations.scores if result.permutations else []
    return ["shuffle", result.outcome.metric], [list(pair) for pair in enumerate(scores, 1)]


def methods(comparison: Comparison) -> Sheet:
    rows = (
        dict(row) | dict(zip(("low", "high"), row.interval or (None, None), strict=True))
        for row in comparison.rows
    )
    return _sheet(METHODS, rows)


def method_genes(comparison: Comparison, selector: str) -> Sheet:
    """The list of a selector, marked by the best of the rows that use it."""
    row = next(row for row in comparison.rows if row.selector == selector and row.genes is not None)
    rows = [
        [rank, gene.gene, gene.symbol, gene.description, row.better_than_chance]
        for rank, gene in enumerate(row.genes or [], 1)
    ]
    return ["rank", "gene", "symbol", "description", MARK], rows


def consensus(comparison: Comparison) -> Sheet:
    signal = comparison.better_than_chance
    rows = [
        [g.gene, g.symbol, g.description, len(g.selectors), " ".join(g.selectors), signal]
        for g in comparison.consensus
    ]
    return ["gene", "symbol", "description", "lists", "selectors", MARK], rows
