"""Methods side by side: their scores, and the genes that their lists share."""

import numpy as np

from genesieve.comparison.result import Comparison, Row
from genesieve.figures import style
from genesieve.figures.labels import score_axis_title, with_interval
from genesieve.figures.style import Figure, Trace, axis, category_axis, numbers


def scores(comparison: Comparison) -> Figure:
    rows = [row for row in comparison.rows if row.score is not None and row.interval]
    labels = dict(
        zip((row.key for row in rows), style.categories((row.name for row in rows), 52), strict=True)
    )

    def dots(name: str, chosen: list[Row], colour: str, symbol: str) -> Trace:
        values = [row.score or 0 for row in chosen]
        intervals = [row.interval or (0, 0) for row in chosen]
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": numbers(values, 5),
            "y": [labels[row.key] for row in chosen],
            "error_x": style.error_bars(values, intervals),
            "marker": {"color": colour, "size": 9, "symbol": symbol},
            "hovertext": list(map(with_interval, values, intervals)),
            "hovertemplate": "%{y}<br>%{hovertext}<extra></extra>",
        }

    ends = [comparison.chance, *(end for row in rows for end in row.interval or ())]
    pad = 0.08 * (max(ends) - min(ends)) or 0.1  # room for the word "chance"
    behind = [row for row in rows if row.is_behind]
    return style.figure(
        "Held-out score by method",
        "Each method on the same folds, with its 95% interval. Whether one is behind the leader is decided "
        "by a paired test, not by the overlap of intervals.",
        [
            dots(
                "Leader, or not shown to be behind",
                [r for r in rows if r not in behind],
                style.ACCENT,
                "circle",
            ),
            dots("Behind the leader", behind, style.MUTED, "square"),
        ],
        height=max(260, 120 + 24 * len(rows)),
        showlegend=True,
        xaxis=axis(score_axis_title(comparison.outcome), range=[min(ends) - pad, max(ends) + pad]),
        yaxis=category_axis(
            categoryarray=list(labels.values()), range=[len(rows) + 0.3, -0.7], showgrid=True, dtick=1
        ),
        shapes=[style.rule("x", comparison.chance, "chance")],
    )


def overlap(comparison: Comparison) -> Figure:
    names, shared = style.categories(comparison.overlap.names, 34), np.array(comparison.overlap.shared)
    lengths = np.diag(shared)
    shares = shared / np.minimum.outer(lengths, lengths).clip(min=1)
    return style.figure(
        "Genes that the lists share",
        "The number of genes in both lists; the diagonal is a list's length. Lists with few genes in common "
        "often predict equally well, since correlated genes can replace each other.",
        [style.count_grid(names, shared, shares, "%{y} and %{x}<br>share %{text} genes")],
        height=max(340, 180 + 34 * len(names)),
        xaxis=category_axis(dtick=1, tickangle=-30),
        yaxis=category_axis(autorange="reversed", dtick=1),
    )
