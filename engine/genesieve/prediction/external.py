"""External validation: the new samples' labels in the run's terms, and the predictions scored on them."""

import numpy as np

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.outcome import Outcome
from genesieve.prediction.record import Sample, Validation
from genesieve.records import Array
from genesieve.result import Result
from genesieve.words import some

Labels = list[str | float | None]


def labels_of(result: Result, data: Dataset) -> tuple[Labels, list[str]]:
    """A label or None for each sample, and notes on what was matched or left out."""
    nothing: Labels = [None] * len(data.samples)
    # A column that was only guessed may hold something else, such as age, and is then no cause to refuse.
    meant, own = data.source.options.label is not None, result.study.label
    given: list[str] | list[float]
    if not meant and own != data.label and own in data.columns:
        column, given = own, data.columns[own]
    elif data.labels is None:
        return nothing, []
    else:
        column, given = data.label or "", np.asarray(data.labels).tolist()
    used = [f"The labels are those of the column {column}."] if column else []
    unused = [f"The column {column} does not look like the run's label, {own}, so it was not used."]
    if result.outcome.kind == "quantity":
        if not meant and column != own:
            return nothing, unused
        return [_number(label, column) for label in given], used

    texts = [label if isinstance(label, str) else "" if np.isnan(label) else f"{label:g}" for label in given]
    classes = {text: _class_of(text, result) for text in dict.fromkeys(texts) if text}
    unknown = [text for text, name in classes.items() if name is None]
    if classes and len(unknown) == len(classes):
        if not meant:
            return nothing, unused
        raise InputError(
            f"The labels ({some(unknown)}) are none of the run's classes ({some(result.outcome.names, 10)}): "
            "rename them, as LABEL=CLASS.",
            option="merge",
        )
    if unknown:
        used.append(
            f"The run knows no class {some(unknown, 10)}: those samples are predicted, but not validated."
        )
    return [classes.get(text) or text or None for text in texts], used


def _number(label: str | float, column: str) -> float | None:
    try:
        number = float("nan" if label == "" else label)
    except ValueError:
        raise InputError(
            f"The run predicts a quantity, but {column} holds {label!r}: name another.", "label"
        ) from None
    return number if np.isfinite(number) else None


def _class_of(text: str, result: Result) -> str | None:
    """By its name, or by one that was merged into it for training; case and spacing count only in a tie."""
    names = result.outcome.names
    merged = {old: new for old, new in result.study.source.options.merge.items() if new in names}
    known = merged | {name: name for name in names}
    alike = {name for old, name in known.items() if old.casefold().split() == text.casefold().split()}
    return known.get(text) or (alike.pop() if len(alike) == 1 else None)


def validate(
    outcome: Outcome, samples: list[Sample], outputs: Array, subjects: list[str] | None
) -> Validation | None:
    """Scored as held-out samples are, over the samples that have both a prediction and a known label."""
    rows = [i for i, each in enumerate(samples) if each.predicted is not None and each.label is not None]
    if outcome.kind == "classes":
        rows = [i for i in rows if samples[i].label in outcome.names]
        y = np.array([outcome.names.index(str(samples[i].label)) for i in rows], np.intp)
    else:
        y = np.array([samples[i].label for i in rows], float)
    if not rows:
        return None
    truth = outcome.model_copy(update={"y": y})
    confusion = truth.confusion(outputs[rows]).tolist() if truth.kind == "classes" else None
    people = np.unique([subjects[i] for i in rows] if subjects else rows, return_inverse=True)[1]
    metrics = truth.metrics(outputs[rows], people)
    # With one class, or one value, a score that compares samples with each other means nothing.
    comparable = len(set(y)) > 1 and (confusion is not None or people.max() >= 2)
    shown = [outcome.metric, *metrics] if comparable else ["accuracy", "rmse", "mae"]
    return Validation(
        samples=len(rows),
        metrics={name: metrics[name] for name in shown if np.isfinite(metrics.get(name, np.nan))},
        interval=truth.interval(outputs[rows], people) if comparable or confusion is not None else None,
        confusion=confusion,
    )
