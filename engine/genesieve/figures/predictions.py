"""Held-out predictions against the truth. Every repeat of the validation counts alike."""

import numpy as np

from genesieve.figures import style
from genesieve.figures.labels import decimal, weighing
from genesieve.figures.samples import MOST_POINTS, points, thinned, thinning_note
from genesieve.figures.style import Figure, Trace, axis, category_axis, numbers, text
from genesieve.records import Array
from genesieve.result import Result

MOST_STEPS = 400
DASHES = ["solid", "dash", "dot", "dashdot"]
SHARE = {"range": [-0.02, 1.02], "dtick": 0.25}


def _calls(result: Result, k: int) -> tuple[Array, Array]:
    """True and false calls of class k, as the threshold on its probability falls."""
    scores = result.predictions[:, :, k].ravel()
    order = np.argsort(-scores, kind="stable")
    samples = order % len(result.weights)
    hits, weights = result.outcome.y[samples] == k, result.weights[samples].astype(float)
    last = np.flatnonzero(np.diff(scores[order], append=-1))  # tied samples are called together
    if len(last) > MOST_STEPS:
        last = last[np.linspace(0, len(last) - 1, MOST_STEPS).round().astype(int)]
    return (weights * hits).cumsum()[last], (weights * ~hits).cumsum()[last]


def _classes(result: Result) -> list[int]:
    return list(range(len(result.outcome.names))) if len(result.outcome.names) > 2 else [result.outcome.up]


def _curve(result: Result, k: int, x: Array, y: Array, shape: str) -> Trace:
    names = result.outcome.names
    dash = DASHES[k // 3 % len(DASHES)] if len(names) > 4 else "solid"
    return {
        "type": "scatter",
        "mode": "lines",
        "name": text(names[k], 16 if len(names) > 2 else 40),
        "x": numbers(x),
        "y": numbers(y),
        "line": {"color": style.class_colours(names)[names[k]], "width": 2, "shape": shape, "dash": dash},
        "hovertemplate": "%{fullData.name}<br>%{x:.2f}, %{y:.2f}<extra></extra>",
    }


def _diagonal(low: float, high: float) -> dict[str, object]:
    line = {"color": style.MUTED, "width": 1, "dash": "dash"}
    return {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "line": line, "layer": "below"}


def roc(result: Result) -> Figure:
    traces = []
    for k in _classes(result):
        true, false = (np.append(0, each / each[-1]) for each in _calls(result, k))
        traces.append(_curve(result, k, false, true, "linear"))
    return style.figure(
        "ROC curve",
        f"Held-out{', each class against the rest' if len(traces) > 1 else ''}. The nearer the top left "
        f"corner the better; the diagonal is chance. AUC {decimal(result.held_out.metrics['auc'])}."
        + weighing(result),
        traces,
        showlegend=True,
        **style.legend(traces),
        xaxis=axis("False positive rate (1 − specificity)", **SHARE),
        yaxis=axis("Sensitivity", **SHARE),
        shapes=[_diagonal(0, 1)],
    )


def precision_recall(result: Result) -> Figure:
    traces, outcome = [], result.outcome
    for k in _classes(result):
        true, false = _calls(result, k)
        precision = true / (true + false)
        traces.append(
            _curve(result, k, np.append(0, true / true[-1]), np.append(precision[0], precision), "vh")
        )
    return style.figure(
        "Precision and recall",
        "Held-out. The nearer the top right corner the better; chance is the class's share of the samples."
        + weighing(result),
        traces,
        showlegend=True,
        **style.legend(traces),
        xaxis=axis("Recall (sensitivity)", **SHARE),
        yaxis=axis("Precision", **SHARE),
        shapes=[style.rule("y", float(np.average(outcome.y == outcome.up, weights=result.weights)), "chance")]
        if len(traces) == 1
        else [],
    )


def confusion(result: Result) -> Figure:
    names, repeats = style.categories(result.outcome.names, 18), len(result.predictions)
    assert result.outcome.kind == "classes"
    counts = np.mean([result.outcome.confusion(repeat, result.weights) for repeat in result.predictions], 0)
    shares = counts / counts.sum(1, keepdims=True)
    trace = style.count_grid(names, counts, shares, "%{z:.0%} of %{y} were called %{x}")
    return style.figure(
        "Confusion matrix",
        "Held-out samples by true and predicted "
        f"class{f', averaged over {repeats} repeats' if repeats > 1 else ''}. Those on the diagonal are "
        "right; the shade is their share of the row." + weighing(result),
        [trace],
        height=max(380, 160 + 28 * len(names)),
        xaxis=category_axis("Predicted", dtick=1),
        yaxis=category_axis("True", autorange="reversed", dtick=1),
    )


def predicted_against_observed(result: Result) -> Figure:
    outcome, shown = result.outcome, thinned(result.outcome, MOST_POINTS)
    # One repeat: the mean of several would be an ensemble, and look better than the score.
    observed, predicted = outcome.y[shown], result.predictions[0, shown, 0]
    name = text(outcome.names[0], 30)
    return style.figure(
        "Predicted against observed",
        "Each sample as predicted while held out, in the first repeat. On the diagonal the prediction is "
        "exact." + thinning_note(shown, len(outcome.y)),
        [points([result.study.samples[i] for i in shown], observed, predicted, {"color": style.ACCENT})],
        xaxis=axis(f"Observed {name}"),
        yaxis=axis(f"Predicted {name}"),
        shapes=[_diagonal(float(observed.min()), float(observed.max()))],
    )
