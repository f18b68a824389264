"""Figures with a point for each sample."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from genesieve.figures import style
from genesieve.figures.labels import UNITS, toward
from genesieve.figures.style import Figure, Trace, axis, numbers, shared_digits, text
from genesieve.outcome import Outcome
from genesieve.reading.review import Review
from genesieve.records import Array
from genesieve.result import Result

MOST_POINTS = 1500


def thinned(outcome: Outcome, most: int) -> Array:
    """About `most` samples in order of the label, evenly spread. A small class is never thinned away."""
    order = np.argsort(outcome.y, kind="stable")
    if len(order) <= most:
        return order
    edges: Array | list[int] = (
        np.flatnonzero(np.diff(outcome.y[order])) + 1 if outcome.kind == "classes" else []
    )
    kept = []
    for group in np.split(order, edges):
        size = min(len(group), max(10, len(group) * most // len(order)))
        kept.append(group[np.linspace(0, len(group) - 1, size).round().astype(int)])
    return np.concatenate(kept)


def thinning_note(shown: Sized, total: int) -> str:
    return f" {len(shown):,} of the {total:,} samples are drawn." if len(shown) < total else ""


def swarm(values: Array, low: float, high: float, bins: int) -> Array:
    """Offsets within ±0.4 that spread points of like value side by side."""
    cells = ((values - low) / ((high - low) or 1) * bins).astype(int)
    order = np.argsort(cells, kind="stable")
    places = np.empty(len(values), int)
    places[order] = np.arange(len(values)) - np.searchsorted(cells[order], cells[order])
    steps: Array = (places + 1) // 2 * (-1) ** places
    return steps * (0.4 / max(4, np.abs(steps).max(initial=0)))


def _size(count: int) -> int:
    return 8 if count < 200 else 5


def points(samples: Sequence[str], x: Array, y: Array, marker: dict[str, Any], **more: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": numbers(x, 5 + shared_digits(x)),
        "y": numbers(y, 5 + shared_digits(y)),
        "meta": "sample",
        "customdata": list(samples),
        "text": [text(sample) for sample in samples],
        "hovertemplate": "%{text}<br>%{x:.12~g}, %{y:.12~g}<extra></extra>",
        "marker": {"size": _size(len(samples)), "opacity": 0.85, **marker},
        **more,
    }


def _by_label(samples: Array, labels: Array, names: list[str], x: Array, y: Array) -> list[Trace]:
    """A trace for each of the classes `names`, or one trace shaded by the quantity of that name."""
    if labels.dtype.kind == "f":
        shade = {"color": numbers(labels, 5 + shared_digits(labels)), "colorscale": style.LOW_TO_HIGH}
        return [points(samples.tolist(), x, y, {**shade, "colorbar": style.colour_bar(text(names[0], 24))})]
    size = {"size": _size(len(samples))}
    return [
        points(samples[own].tolist(), x[own], y[own], marker | size, name=text(name, 20))
        for name, marker in style.class_markers(names).items()
        for own in [labels == name]
    ]


def pca(review: Review) -> Figure | None:
    if not (components := review.pca):
        return None
    x, y = np.array(components.x), np.array(components.y)
    if components.labels is None:
        traces = [points(components.samples, x, y, {"color": style.MUTED})]
    else:
        names = list(review.classes or [review.label or ""])
        traces = _by_label(np.array(components.samples), np.array(components.labels), names, x, y)
    first, second = components.explained
    return style.figure(
        "Samples on the first two principal components",
        "Samples that lie close have similar expression. Look for outliers, and for groups that the label "
        "does not explain, which may be batches." + thinning_note(x, review.n_samples),
        traces,
        xaxis=axis(f"PC1 ({first:.0%} of the variance)"),
        yaxis=axis(f"PC2 ({second:.0%})"),
        **style.legend(traces),
    )


def expression_by_label(result: Result, expression: Array) -> Figure:
    """One gene, selected or not. `expression` has a value a sample, on the log-like scale."""
    outcome, samples = result.outcome, np.array(result.study.samples)
    shown = thinned(outcome, MOST_POINTS // 2)
    note = thinning_note(shown, len(outcome.y))
    present = np.isfinite(expression)
    shown = shown[present[shown]]
    yaxis = axis(f"Expression ({UNITS[result.study.scale]})")
    if outcome.kind == "quantity":
        return style.figure(
            f"Expression against {outcome.names[0]}",
            "Each point is a sample." + note,
            [points(samples[shown].tolist(), outcome.y[shown], expression[shown], {"color": style.ACCENT})],
            height=300,
            xaxis=axis(text(outcome.names[0], 40)),
            yaxis=yaxis,
        )
    traces, markers = [], style.class_markers(outcome.names)
    for k, name in enumerate(outcome.names):
        own = shown[outcome.y[shown] == k]
        if len(own):
            x = k + 0.8 * swarm(expression[own], expression[shown].min(), expression[shown].max(), 30)
            dots = points(samples[own].tolist(), x, expression[own], markers[name] | {"size": 6})
            dots["hovertemplate"] = "%{text}<br>%{y:.3~f}<extra></extra>"
            traces += [_box(k, expression[present & (outcome.y == k)]), dots]
    crowded = len(markers) > 5
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(markers))),
        "ticktext": [text(name, 18) for name in outcome.names],
    }
    return style.figure(
        "Expression by class",
        "Each point is a sample; a box holds the middle half of its class." + note,
        traces,
        height=400 if crowded else 300,
        showlegend=False,
        xaxis=axis(
            showgrid=False, tickangle=90 if crowded else None, range=[-0.6, len(markers) - 0.4], **ticks
        ),
        yaxis=yaxis,
    )


def _box(at: int, values: Array) -> Trace:
    low, median, high = numbers(np.percentile(values, [25, 50, 75]), 5)
    return {
        "type": "box",
        "x": [at],
        "q1": [low],
        "median": [median],
        "q3": [high],
        "width": 0.72,
        "line": {"color": style.INK, "width": 1.4},
        "zorder": 1,
        "fillcolor": style.CLEAR,
        "hoverinfo": "skip",
    }


def shap_against_expression(result: Result, position: int) -> Figure:
    """For the gene at `position` in the list; of many classes, toward the one that it marks."""
    outcome, gene, explanation = result.outcome, result.genes[position], result.explanation
    output = outcome.names.index(gene.marker_of) if len(outcome.names) > 2 else outcome.up
    shown = thinned(outcome, MOST_POINTS // 2)
    labels = outcome.y if outcome.kind == "quantity" else np.array(outcome.names)[outcome.y]
    traces = _by_label(
        np.array(result.study.samples)[shown],
        labels[shown],
        outcome.names,
        explanation.expression[shown, position],
        explanation.shap[shown, position, output],
    )
    return style.figure(
        "SHAP against expression",
        f"Above the line, this gene pushes a sample's prediction toward {toward(outcome, output)}."
        + thinning_note(shown, len(outcome.y)),
        traces,
        height=300,
        xaxis=axis(f"Expression ({UNITS[result.study.scale]})"),
        yaxis=axis("SHAP value"),
        shapes=[style.rule("y", 0)],
        **style.legend(traces),
    )
