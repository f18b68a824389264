"""Phrases that notes, figures and verdicts share."""

from collections.abc import Collection
from itertools import islice

A_SCORE = {"balanced_accuracy": "a balanced accuracy", "r2": "an R²"}  # by `outcome.metric`


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def p_is(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"


def some(names: Collection[str], most: int = 5) -> str:
    """The first few of a list, for a message."""
    first = (name if len(name) <= 60 else name[:57] + "..." for name in islice(names, most))
    return ", ".join(first) + (f" and {len(names) - most:,} more" if len(names) > most else "")
