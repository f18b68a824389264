"""How the final model uses the selected genes."""

import numpy as np

from genesieve.figures import style
from genesieve.figures.labels import amount, decimal, gene_hover, gene_tick, is_reversed, toward
from genesieve.figures.samples import swarm, thinned, thinning_note
from genesieve.figures.style import Figure, Trace, axis, numbers, text
from genesieve.outcome import Outcome
from genesieve.result import Gene, Result
from genesieve.words import counted

SWARM_GENES, SWARM_SAMPLES = 20, 150
WATERFALL_GENES, NAMED_GENES = 12, 8


def beeswarm(result: Result, output: int | None = None) -> Figure:
    outcome = result.outcome
    output = outcome.up if output is None else output
    shap, many = result.explanation.shap[:, :, output], len(outcome.names) > 2
    order = np.argsort(-np.abs(shap).mean(0), kind="stable") if many else np.arange(len(result.genes))
    order, shown = order[:SWARM_GENES], thinned(outcome, SWARM_SAMPLES)
    genes = [result.genes[j] for j in order]
    values = shap[np.ix_(shown, order)].T
    y = [row + swarm(each, values.min(), values.max(), 90) for row, each in enumerate(values)]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": numbers(values.ravel()),
        "y": numbers(np.ravel(y), 4),
        "meta": "gene",
        "customdata": [gene.gene for gene in genes for _ in shown],
        "text": [text(result.study.samples[i], 40) for i in shown] * len(genes),
        "hovertemplate": "%{text}<br>SHAP %{x}<extra></extra>",
        "marker": {
            "size": 5,
            "color": numbers(result.explanation.z[np.ix_(shown, order)].T.ravel().clip(-2, 2), 2),
            "colorscale": style.LOW_TO_HIGH,
            "cmin": -2,
            "cmax": 2,
            "colorbar": style.colour_bar("Expression", tickvals=[-2, 2], ticktext=["low", "high"]),
        },
    }
    which = f" Of {len(result.genes)} genes, the {len(genes)} {'that weigh most' if many else 'best-ranked'}."
    turned = sum(is_reversed(outcome, gene) for gene in genes)
    against = f" The model uses {turned} of these against the direction in the table." if turned else ""
    return style.figure(
        f"{f'{outcome.names[output]}: how' if many else 'How'} each gene moves the prediction",
        "Each point is a sample. Red on the right means that high expression points to "
        f"{toward(outcome, output)}."
        + (which if len(genes) < len(result.genes) else "")
        + against
        + thinning_note(shown, len(outcome.y)),
        [trace],
        height=max(260, 100 + 22 * len(genes)),
        xaxis=axis(f"SHAP value, toward {text(toward(outcome, output), 16)}"),
        yaxis=axis(
            tickvals=list(range(len(genes))),
            ticktext=[text(gene_tick(gene.gene, gene.symbol), style.TICK) for gene in genes],
            range=[len(genes) - 0.4, -0.6],
        ),
        shapes=[style.rule("x", 0)],
    ) | {"rows": [gene.gene for gene in genes]}


def correlation_intensity(result: Result) -> Figure:
    beta, mean = result.explanation.beta, 1 / len(result.genes)
    core = [gene for gene in result.genes if gene.core]
    rest = [gene for gene in result.genes if not gene.core]
    correlations = [abs(gene.correlation) for gene in result.genes]
    left = min(beta, *correlations)
    pad = 0.08 * (1 - left) + 0.005
    top = max(gene.intensity for gene in result.genes)
    return style.figure(
        "Correlation and intensity",
        "Further right, a gene's effect follows its expression more closely; higher up, it weighs more. "
        "Core genes pass both dashed thresholds.",
        [
            _genes(rest, "Other selected genes", {"color": style.MUTED, "size": 7}),
            _genes(core, "Core genes", {"color": style.ACCENT, "size": 10, "symbol": "diamond"}),
        ],
        height=max(380, 100 + 22 * min(len(result.genes), SWARM_GENES)),
        showlegend=True,
        xaxis=axis(
            "Correlation of expression with SHAP, absolute", range=[max(left - 2.5 * pad, -0.03), 1 + pad]
        ),
        yaxis=axis("Intensity", range=[-0.06 * top, 1.08 * top]),
        annotations=_named(
            [gene for gene in core if gene.intensity > 0.05 * top], 0.055 * top, (1 + left) / 2
        ),
        shapes=[style.rule("x", beta, f"threshold {beta:g}"), style.rule("y", mean, "mean intensity")],
    )


def _named(genes: list[Gene], gap: float, middle: float) -> list[dict[str, object]]:
    """Names for the most intense genes, as far as they stay `gap` apart."""
    named: list[Gene] = []
    for gene in sorted(genes, key=lambda gene: -gene.intensity)[:NAMED_GENES]:
        if not named or named[-1].intensity - gene.intensity > gap:
            named.append(gene)
    return [
        {
            "x": abs(gene.correlation),
            "y": gene.intensity,
            "text": text(gene.symbol or gene.gene, 20),
            "font": {"size": 11},
            "ax": -36 if on_the_right else 36,
            "ay": 0,
            "xanchor": "right" if on_the_right else "left",
            "arrowcolor": style.MUTED,
            "arrowwidth": 0.8,
            "arrowhead": 0,
            "standoff": 6,
        }
        for gene in named
        for on_the_right in [abs(gene.correlation) > middle]
    ]


def _genes(genes: list[Gene], name: str, marker: dict[str, object]) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": numbers([abs(gene.correlation) for gene in genes], 4),
        "y": numbers([gene.intensity for gene in genes], 4),
        "meta": "gene",
        "customdata": [gene.gene for gene in genes],
        "text": [gene_hover(gene) for gene in genes],
        "hovertemplate": "%{text}<br>correlation %{x:.3f}, intensity %{y:.3f}<extra></extra>",
        "marker": {"opacity": 0.85, **marker},
    }


def waterfall(result: Result, sample: int) -> Figure:
    """From the average sample's output to this one's; of many classes, toward the sample's own."""
    outcome = result.outcome
    output = int(outcome.y[sample]) if len(outcome.names) > 2 else outcome.up
    shap, base = result.explanation.shap[sample, :, output], float(result.explanation.base[output])
    order = np.argsort(-np.abs(shap), kind="stable")
    top, rest = order[:WATERFALL_GENES], order[WATERFALL_GENES:]
    genes = [result.genes[j] for j in top]
    names = style.categories(
        [*(gene_tick(g.gene, g.symbol) for g in genes), counted(len(rest), "other gene")]
    )
    steps = np.append(shap[top], shap[rest].sum()).astype(float)
    starts = base + np.cumsum(steps) - steps
    right, left = _directions(outcome, output)

    def bars(rows: slice, hovers: list[str]) -> Trace:
        return {
            "type": "bar",
            "orientation": "h",
            "y": names[rows],
            "x": numbers(steps, 8)[rows],
            "base": numbers(starts, 12)[rows],
            "marker": {"color": [(right if step > 0 else left)["marker"]["color"] for step in steps[rows]]},
            "hovertext": [
                f"{hover}<br>SHAP {step:+.3g}" for hover, step in zip(hovers, steps[rows], strict=True)
            ],
            "hoverinfo": "text",
            "showlegend": False,
        }

    ids = [gene.gene for gene in genes]
    traces = [bars(slice(-1), [gene_hover(gene) for gene in genes]) | {"meta": "gene", "customdata": ids}]
    if len(rest):
        traces.append(bars(slice(-1, None), names[-1:]))
    end = base + steps.sum()
    low, high = min(starts.min(), end), max(starts.max(), end)
    pad = 0.18 * (high - low) or 1
    scale = "Predicted {}" if outcome.kind == "quantity" else "Score for {}"
    first, last = (amount(outcome, x) if outcome.kind == "quantity" else decimal(x) for x in (base, end))
    return style.figure(
        f"What drives the prediction for {result.study.samples[sample]}",
        f"Each gene's push, from the average sample (solid line, {first}) to this one (dashed, "
        f"{last}). This is the final model, which was trained on this sample too.",
        [left, right, *traces],
        height=max(260, 140 + 24 * len(names)),
        showlegend=True,
        barmode="overlay",
        xaxis=axis(scale.format(text(outcome.names[output], 18)), range=[low - pad, high + pad]),
        yaxis=style.category_axis(autorange="reversed"),
        shapes=[style.rule("x", base), style.rule("x", end, "sample")],
    ) | {"rows": ids}


def _directions(outcome: Outcome, output: int) -> list[Trace]:
    """The legend of a push to the right and of one to the left. A class has its own colour."""
    name, colours = outcome.names[output], style.class_colours(outcome.names)
    if outcome.kind == "quantity":
        keys = [("Higher", style.HIGH), ("Lower", style.LOW)]
    elif len(outcome.names) == 2:
        keys = [(f"Toward {each}", colours[each]) for each in (name, outcome.names[1 - output])]
    else:
        keys = [(f"Toward {name}", colours[name]), (f"Away from {name}", style.MUTED)]
    return [
        {"type": "bar", "orientation": "h", "x": [None], "y": [None], "name": text(key, 36)}
        | {"marker": {"color": colour}}
        for key, colour in keys
    ]
