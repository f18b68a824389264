"""Held-out scores: by iteration, by panel size, and against shuffled labels."""

from collections.abc import Mapping
from typing import Any

from genesieve.figures import style
from genesieve.figures.labels import score_axis_title, with_interval
from genesieve.figures.style import Figure, Trace, axis, numbers
from genesieve.result import Evaluation, InLoop, Result
from genesieve.words import counted


def _series(name: str, at: Mapping[int, Evaluation | InLoop | None], colour: str, shift: float = 0) -> Trace:
    """Scores with their intervals. `shift` moves a series aside, so that error bars all show."""
    known = {x: each for x, each in at.items() if each}
    scores = [each.score for each in known.values()]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": [x + shift for x in known],
        "y": numbers(scores, 4),
        "error_y": style.error_bars(scores, [each.interval for each in known.values()]),
        "line": {"color": colour, "width": 2},
        "marker": {"size": 7},
        "hovertext": [
            f"{name}<br>{x}: {with_interval(each.score, each.interval)}" for x, each in known.items()
        ],
        "hoverinfo": "text",
    }


def _score_frame(result: Result, traces: list[Trace]) -> dict[str, Any]:
    """The y axis runs from chance to perfect, so that small differences look small."""
    chance = result.held_out.chance
    lowest = min([chance, *(y for trace in traces for y in trace["y"] if y is not None)])
    bottom = lowest - (0.1 if result.held_out.score > chance + 0.2 else 0.2)
    return {
        "yaxis": axis(score_axis_title(result.outcome), range=[bottom, 1.03]),
        "shapes": [style.rule("y", chance, "chance")],
        "showlegend": True,
    }


def by_iteration(result: Result) -> Figure:
    steps = result.iterations
    in_loop = _series("In-loop (optimistic)", {s.number: s.in_loop for s in steps}, style.MUTED)
    del in_loop["error_y"]
    in_loop["line"] |= {"dash": "dot", "width": 1.5}
    in_loop["marker"] = {"size": 6, "symbol": "circle-open"}
    shift = 0.012 * min(len(steps) + 1, 12)
    own = _series("Held-out: own model", {s.number: s.own for s in steps}, style.SECOND, -shift)
    own["marker"]["symbol"] = "square"
    panel = _series("Held-out: panel so far", {s.number: s.panel for s in steps}, style.ACCENT, shift)
    return style.figure(
        "Accuracy by iteration",
        "Each iteration's own model and the panel gathered so far, on held-out samples, with 95% intervals. "
        "The dotted line scores samples that helped to choose the genes: it is high even for noise.",
        [in_loop, own, panel],
        xaxis=axis("Iteration", dtick=1 + len(steps) // 16, range=[0.4, len(steps) + 0.6], showgrid=False),
        **_score_frame(result, [in_loop, own, panel]),
    )


def by_size(result: Result) -> Figure:
    sizes = _series("The best-ranked genes", {s.size: s.held_out for s in result.sizes}, style.ACCENT)
    size = result.compact.size
    compact = _series(
        f"Compact panel: {counted(size, 'gene')}", {size: result.compact.held_out}, style.SECOND
    )
    compact |= {"mode": "markers", "marker": {"size": 14, "symbol": "star"}}
    ticks = [n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500) if n <= len(result.genes)]
    return style.figure(
        "How many genes are enough",
        "Where the curve levels off, more genes add little. The compact panel's size was chosen inside each "
        "training fold, so its score can lie off the curve; the curve's peak would flatter.",
        [sizes, compact],
        xaxis=axis("Genes in the panel", type="log", tickvals=ticks, showgrid=False),
        **_score_frame(result, [sizes, compact]),
    )


def permutations(result: Result) -> Figure:
    assert result.permutations
    scores, real = result.permutations.scores, result.held_out.score
    low, high = min(*scores, real), max(*scores, real)
    step = (high - low) / 30 or 0.01
    trace = {
        "type": "histogram",
        "x": numbers(scores, 5),
        "xbins": {"start": low - step / 2, "size": step},
        "marker": {"color": style.MUTED},
        "hovertemplate": "%{y} shuffles<extra></extra>",
    }
    mark = style.rule("x", real, "true labels")
    mark["line"] |= {"color": style.ACCENT, "width": 2}
    return style.figure(
        "Against shuffled labels",
        f"The held-out score of the whole pipeline on {counted(len(scores), 'label shuffle')}. A real signal "
        f"lies to the right of them all; here p = {result.permutations.p_value:.2g}.",
        [trace],
        bargap=0.08,
        xaxis=axis(score_axis_title(result.outcome), range=[low - 4 * step, high + 4 * step]),
        yaxis=axis("Shuffles", **({"dtick": 1} if len(scores) < 30 else {})),
        shapes=[mark],
    )
