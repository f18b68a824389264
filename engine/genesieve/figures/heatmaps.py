"""The selected genes against each other, and against the samples."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from genesieve.figures import style
from genesieve.figures.labels import amount, gene_tick
from genesieve.figures.samples import thinned, thinning_note
from genesieve.figures.style import Figure, Trace, category_axis, numbers, text
from genesieve.outcome import Outcome
from genesieve.records import Array
from genesieve.result import Result

MOST_CORRELATED, MOST_NAMED = 160, 75
MOST_GENES, MOST_SAMPLES = 60, 300


def correlation_heatmap(result: Result) -> Figure:
    found, study = result.correlations, result.study
    columns, clusters = found.genes[:MOST_CORRELATED], found.clusters[:MOST_CORRELATED]
    size = len(columns)
    edges = np.flatnonzero(np.diff(clusters, prepend=-1, append=-1)).tolist()
    blocks = [np.arange(start, stop) for start, stop in pairwise(edges)]
    blocks = [blocks[k] for k in _seriated(found.matrix, [block[0] for block in blocks])]
    order = np.concatenate(blocks)
    ids = [study.genes[j] for j in columns[order]]
    names = style.categories(
        gene_tick(study.genes[j], study.symbols[j] if study.symbols else "") for j in columns[order]
    )
    stops = np.cumsum([0, *map(len, blocks)]) - 0.5
    borders = [
        {"type": "rect", "x0": a, "x1": b, "y0": a, "y1": b, "line": {"color": style.ON_CELLS, "width": 1.2}}
        for a, b in pairwise(stops.tolist())
    ]
    trace = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": numbers(found.matrix[np.ix_(order, order)].clip(-1, 1), 2),
        "zmin": -1,
        "zmax": 1,
        "colorscale": style.DIVERGING,
        "colorbar": style.colour_bar("Pearson's r"),
        "hovertemplate": "%{y}<br>%{x}<br>r = %{z}<extra></extra>",
    }
    return style.figure(
        "Clusters of correlated genes",
        "Each outlined box is a cluster: a selected gene with its closest stand-ins. Red genes rise and "
        "fall together, blue ones oppositely."
        + (f" The best-ranked {size} of {len(found.genes):,} genes." if size < len(found.genes) else "")
        + (" Not every row has room for its name." if size > MOST_NAMED else ""),
        [trace],
        height=max(360, 90 + 12 * min(size, MOST_NAMED)),
        xaxis=category_axis("The same genes, in the same order", showticklabels=False),
        yaxis=category_axis(autorange="reversed", tickfont={"size": 10}, dtick=math.ceil(size / MOST_NAMED)),
        shapes=borders,
    ) | {"rows": ids}


def _seriated(matrix: Array, leaders: list[int]) -> list[int]:
    """An order of the clusters in which each is followed by the most like it, so that patterns show."""
    likeness = np.nan_to_num(matrix[np.ix_(leaders, leaders)])
    order, left = [0], list(range(1, len(leaders)))
    while left:
        order.append(left.pop(int(likeness[order[-3:]][:, left].mean(0).argmax())))
    return order


def expression_heatmap(result: Result) -> Figure:
    outcome, shown = result.outcome, thinned(result.outcome, MOST_SAMPLES)
    genes = result.genes[:MOST_GENES]
    # Genes that are high in the same class lie together, which makes the blocks that readers look for.
    order = sorted(range(len(genes)), key=lambda j: (np.argmax(genes[j].effects), -max(genes[j].effects)))
    cells = np.ix_(shown, np.array(order))
    z = np.where(np.isnan(result.explanation.expression[cells]), np.nan, result.explanation.z[cells])
    ids = [result.study.samples[i] for i in shown]
    names = style.categories(ids, 40)
    trace = {
        "type": "heatmap",
        "x": names,
        "y": style.categories(gene_tick(genes[j].gene, genes[j].symbol) for j in order),
        "z": numbers(z.T.clip(-9.9, 9.9), 2),
        "zmin": -2.5,
        "zmax": 2.5,
        "colorscale": style.DIVERGING,
        "colorbar": style.colour_bar("Expression (z-score)"),
        "hoverongaps": False,
        "hovertemplate": "%{y}<br>%{x}<br>z = %{z}<extra></extra>",
    }
    height = max(280, 130 + 13 * len(genes))
    strip = 14 / (height - 90)
    return style.figure(
        "The selected genes in every sample",
        "Red is above a gene's average and blue below. The genes were chosen to fit these labels, so blocks "
        "appear even in noise: they are no evidence by themselves."
        + (f" The {len(genes)} best-ranked genes." if len(genes) < len(result.genes) else "")
        + thinning_note(shown, len(outcome.y)),
        [trace, *_label_strip(outcome, shown, names)],
        height=height,
        bargap=0,
        barmode="overlay",
        showlegend=outcome.kind == "classes",
        legend={"orientation": "h", "x": 0, "y": 1.005, "yanchor": "bottom"},
        xaxis=category_axis(f"Samples, by {text(result.study.label or 'label', 40)}", showticklabels=False),
        yaxis=category_axis(
            autorange="reversed", domain=[0, 1 - 1.4 * strip], tickfont={"size": 10}, dtick=1
        ),
        yaxis2={"domain": [1 - strip, 1], "range": [0, 1], "visible": False, "fixedrange": True},
    ) | {"rows": [genes[j].gene for j in order], "columns": ids}


def _label_strip(outcome: Outcome, shown: Array, names: list[str]) -> list[Trace]:
    def bars(own: Array, labels: list[str], marker: dict[str, Any]) -> Trace:
        return {
            "type": "bar",
            "x": [names[i] for i in own],
            "y": [1] * len(own),
            "yaxis": "y2",
            "marker": {"line": {"width": 0}, **marker},
            "hovertext": labels,
            "hovertemplate": "%{x}<br>%{hovertext}<extra></extra>",
        }

    y = outcome.y[shown]
    if outcome.kind == "quantity":
        # Colours by name: Plotly warns of every number among the colours of bars.
        heights = (y - y.min()) / (np.ptp(y) or 1)
        shade = {"color": [f"hsl(258,48%,{90 - 52 * height:.0f}%)" for height in heights]}
        return [bars(np.arange(len(y)), [amount(outcome, value) for value in y], shade)]
    colours = style.class_colours(outcome.names)
    return [
        bars(own, [text(name)] * len(own), {"color": colours[name]}) | {"name": text(name, 30)}
        for k, name in enumerate(outcome.names)
        for own in [np.flatnonzero(y == k)]
    ]
