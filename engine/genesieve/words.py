"""Phrases that notes, figures and verdicts share."""

A_SCORE = {"balanced_accuracy": "a balanced accuracy", "r2": "an R²"}  # by `outcome.metric`


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
