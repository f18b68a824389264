"""How genes, scores and scales are named, alike in figures and in prose."""

import math

from genesieve.figures.style import TICK, shared_digits, text
from genesieve.outcome import Outcome
from genesieve.result import Gene, Result

METRICS = {
    "balanced_accuracy": "balanced accuracy",
    "accuracy": "accuracy",
    "auc": "AUC",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "precision": "precision",
    "recall": "recall",
    "f_score": "F-score",
    "r2": "R²",
    "correlation": "correlation",
    "rmse": "root mean squared error",
    "mae": "mean absolute error",
}
UNITS = {"counts": "log2 counts per million", "intensities": "log-like intensity", "logged": "as in the file"}


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def decimal(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".replace("-", "−") if math.isfinite(value) else "–"


def amount(outcome: Outcome, value: float) -> str:
    """A value of the quantity, with enough figures to tell its samples apart."""
    return f"{value:.{4 + shared_digits(outcome.y)}g}".replace("-", "−")


def span(interval: tuple[float, float]) -> str:
    return " to ".join(map(decimal, interval))


def with_interval(score: float, interval: tuple[float, float]) -> str:
    return f"{decimal(score)} ({span(interval)})"


def score_axis_title(outcome: Outcome) -> str:
    return capital(METRICS[outcome.metric])


def weighing(result: Result) -> str:
    """The end of a caption. A pair's samples are in different classes, and each counts in full."""
    return " Repeated samples of a subject share one weight." if result.weights.min() < 1 else ""


def toward(outcome: Outcome, output: int | None = None) -> str:
    """What a positive SHAP value, or the direction "up", points to."""
    name = outcome.names[outcome.up if output is None else output]
    return name if outcome.kind == "classes" else f"higher {name}"


def is_reversed(outcome: Outcome, gene: Gene) -> bool:
    """Whether a gene's SHAP values clearly run against its own effect. Not asked of many classes."""
    correlation = gene.correlation * math.copysign(1, gene.effects[outcome.up])
    return len(outcome.names) <= 2 and correlation < -0.5


def gene_name(gene: str, symbol: str) -> str:
    """The symbol, which people know, with the id, which is unique."""
    return gene if not symbol or gene == symbol or gene.startswith(f"{symbol} (") else f"{symbol} ({gene})"


def gene_tick(gene: str, symbol: str) -> str:
    """For an axis, where a long id gives way to the symbol."""
    name = gene_name(gene, symbol)
    return symbol if symbol and len(name) > TICK else name


def gene_hover(gene: Gene) -> str:
    return "<br>".join(text(line) for line in (gene_name(gene.gene, gene.symbol), gene.description) if line)
