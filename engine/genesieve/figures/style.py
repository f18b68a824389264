"""What all figures share: colours, escaping, and the frame around the traces.

A figure is a plain dict that `Plotly.newPlot` and `plotly.graph_objects.Figure` both take as it is.
Beside `data`, `layout` and `config` it has a `title` and a `caption`, as text for the page to set.

Genes and samples are linked across figures by their raw ids. In a trace whose `meta` is "gene" or
"sample", `customdata` holds an id a point. `rows` lists the genes that lie at y = 0, 1, ..., and
`columns` the samples at x = 0, 1, ...
"""

import html
from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genesieve.records import Array

Figure = dict[str, Any]
Trace = dict[str, Any]

CONFIG = {
    "responsive": True,
    "displaylogo": False,
    "showSendToCloud": False,  # the button would send patients' data to another host
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
    "toImageButtonOptions": {"format": "svg"},
}

# Okabe and Ito's colours, then Tol's. All are mid-toned, to show on light and on dark.
PALETTE = [
    *["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"],
    *["#D55E00", "#999933", "#8866CC", "#AA4455", "#888888"],
]
TICK = 24  # characters of a name on an axis
SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x", "triangle-down", "cross"]
INK = "#70767F"  # legible on both; a page that knows its theme replaces layout.font.color
ON_CELLS = "#1B1F24"  # a heatmap's cells are light in either theme
MUTED = "#9AA0A8"
GRID = "rgba(128,134,144,0.2)"
CLEAR = "rgba(0,0,0,0)"
# What is not a class stays clear of the first classes' colours.
ACCENT, SECOND = "#7B5CC7", "#1B9E9E"
LOW, HIGH = "#3B7FC4", "#D6404E"
DIVERGING = [[0, "#2166AC"], [0.25, "#85B6D8"], [0.5, "#F2F2F2"], [0.75, "#EE9A7C"], [1, "#B2182B"]]
LOW_TO_HIGH = [[0, LOW], [0.5, "#B4AEBB"], [1, HIGH]]


def class_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each of a study's classes, whatever order they are given in."""
    return {name: PALETTE[k % len(PALETTE)] for k, name in enumerate(sorted(set(names)))}


def class_markers(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Shape repeats what colour says, for print and for many classes."""
    return {
        name: {"color": colour, "symbol": SYMBOLS[k % len(SYMBOLS)]}
        for k, (name, colour) in enumerate(class_colours(names).items())
    }


def shortened(value: str, width: int) -> str:
    """Cut in the middle, since long names tend to differ at one end or the other."""
    return f"{value[: width - 1 - width // 3]}…{value[-(width // 3) :]}" if len(value) > width else value


def text(value: str, width: int = 80) -> str:
    """Users' text for a label, in which Plotly would otherwise render tags, links and templates."""
    return html.escape(shortened(value, width), quote=False).replace("%{", "%&#123;")


def categories(values: Iterable[str], width: int = TICK) -> list[str]:
    """Labels for a category axis, which would merge two that read the same."""
    seen: Counter[str] = Counter()
    labels = []
    for label in (text(value, width) for value in values):
        labels.append(label + "\u200b" * seen[label])
        seen[label] += 1
    return labels


def numbers(values: ArrayLike, digits: int = 3) -> Any:
    """Nested lists that are short as JSON: `digits` figures of the largest value, and None for NaN."""
    array = np.asarray(values, np.float64)
    finite = np.isfinite(array)
    largest = np.abs(array[finite]).max(initial=0) or 1
    rounded = array.round(digits - int(np.ceil(np.log10(largest))))
    return (rounded if finite.all() else np.where(finite, rounded, np.array(None))).tolist()


def shared_digits(values: Array) -> int:
    """How many leading figures tell none of the values apart, as in 2019 to 2024."""
    finite = values[np.isfinite(values)]
    reach = np.ptp(finite) if len(finite) else 0
    if not reach:
        return 0
    return max(0, int(np.floor(np.log10(np.abs(finite).max())) - np.floor(np.log10(reach))))


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 8},
        "gridcolor": GRID,
        "linecolor": GRID,
        "zeroline": False,
        "ticks": "",
        "ticklabelstandoff": 4,
        "automargin": True,
        **more,
    }


def category_axis(title: str = "", **more: Any) -> dict[str, Any]:
    """Ids that look like numbers stay ids."""
    return axis(title, **{"type": "category", "showgrid": False, **more})


def legend(classes: Sized) -> dict[str, Any]:
    """Many classes are listed beside the plot: above it, they would leave it no room."""
    return {"legend": {"font": {"size": 10}}} if len(classes) > 4 else {}


def colour_bar(title: str, **more: Any) -> dict[str, Any]:
    size = {"thickness": 10, "lenmode": "pixels", "len": 180, "outlinewidth": 0}
    return {"title": {"text": title, "side": "right"}, **size, **more}


def rule(direction: str, at: float, label: str = "") -> dict[str, Any]:
    """A dashed line across the plot where `direction`, "x" or "y", equals `at`."""
    other = "y" if direction == "x" else "x"
    above = {"textposition": "end", "textangle": 0, "xanchor": "center", "yanchor": "bottom"}
    place = above if direction == "x" else {"textposition": "start", "yanchor": "top"}
    return {
        "type": "line",
        f"{direction}0": at,
        f"{direction}1": at,
        f"{other}ref": "paper",
        f"{other}0": 0,
        f"{other}1": 1,
        "layer": "below",
        "line": {"color": MUTED, "width": 1, "dash": "dash" if label else "solid"},
        "label": {"text": label, "font": {"size": 11}, **place},
    }


def error_bars(scores: Sequence[float], intervals: Sequence[tuple[float, float]]) -> dict[str, Any]:
    low, high = np.reshape(intervals, (-1, 2)).T
    return {
        "type": "data",
        "array": numbers((high - scores).clip(min=0)),
        "arrayminus": numbers((scores - low).clip(min=0)),
        "thickness": 1.2,
        "width": 3,
    }


def count_grid(names: list[str], counts: Array, shares: Array, hover: str) -> Trace:
    """A square table of counts, each shaded by its share."""
    return {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": numbers(shares),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorscale": [[0, "#F3F0FA"], [1, "#A088DE"]],
        "showscale": False,
        "text": [[f"{round(count, 1):g}" for count in row] for row in counts.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"size": 14 if len(names) < 7 else 11, "color": ON_CELLS},
        "hovertemplate": f"{hover}<extra></extra>",
    }


def figure(title: str, caption: str, data: list[Trace], height: int = 380, **layout: Any) -> Figure:
    return {
        "title": title,
        "caption": caption,
        "data": data,
        "layout": {
            "height": height,
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": INK},
            "margin": {"l": 16, "r": 16, "t": 28, "b": 16},
            "legend": {"orientation": "h", "x": 0, "y": 1.05, "yanchor": "bottom"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "#24292F", "bordercolor": CLEAR, "font": {"color": "#FFFFFF"}},
            "modebar": {"bgcolor": CLEAR, "color": MUTED, "activecolor": ACCENT},
            **layout,
        },
        "config": CONFIG,
    }
