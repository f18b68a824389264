"""Using a run's panel on new samples. Needs no torch: the saved model is plain arrays."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from genesieve.alignment import Placed
from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.prediction.external import labels_of, validate
from genesieve.prediction.genes import absent_genes, can_fill, match_genes, named
from genesieve.prediction.record import Prediction as Prediction
from genesieve.prediction.record import Sample
from genesieve.prediction.words import FILLED, of_samples, scale_sentences, validation_sentences
from genesieve.reading import File, read
from genesieve.records import Array
from genesieve.result import Result
from genesieve.words import some

AT_CHANCE = (
    "This run predicted no better than chance in its own validation: do not rely on these predictions."
)


def predict(
    result: Result | str | Path,
    data: Dataset | File | Sequence[File],
    sheet: File | None = None,
    *,
    fill_missing: bool = False,
    **options: Any,
) -> Prediction:
    """Classes and probabilities, or the quantity, for new samples; with labels, an external validation.

    `result` may be a run's folder. `data` may be files, which are read as by `genesieve.read` with `sheet`
    and `options`, but may hold a single sample. Panel genes that the data lack are refused, unless
    `fill_missing` lets their training means stand in.
    """
    result = result if isinstance(result, Result) else Result.load(result)
    if not isinstance(data, Dataset):
        data = read(data, sheet, known_genes=result.study.genes, **options)
    elif sheet or options:
        raise InputError("These samples are already read: give the sheet and the options to genesieve.read.")
    columns, notes = match_genes(result.study.genes, data.genes)
    absent = absent_genes(result, data, columns, fill_missing)
    labels, label_notes = labels_of(result, data)

    samples, outputs, seen = [], [], 0
    for name, row, label in zip(data.samples, data.values, labels, strict=True):
        raw = np.where((columns >= 0) & np.isfinite(row[columns]), row[columns], np.nan).astype(np.float32)
        placed = _place(result, raw, fill_missing)
        outputs.append(result.outcome.predictions(result.model.network(placed.z[None]))[0])
        samples.append(_sample(result, name, label, placed, outputs[-1]))
        seen += _was_trained_on(result, name, raw)
    if all(each.scale == "refused" for each in samples):
        raise InputError(f"No sample can be scored: {Counter(s.note for s in samples).most_common(1)[0][0]}.")

    validation = validate(result.outcome, samples, np.array(outputs), data.subjects)
    summary = [] if result.held_out.better_than_chance else [AT_CHANCE]
    if seen:
        summary.append(
            f"The panel was trained on {of_samples(seen, len(samples))}, so this is no test on new ones."
        )
    summary += validation_sentences(result.outcome, samples, validation) + scale_sentences(samples)
    if absent:
        summary.append(
            f"Panel genes absent from the matrix were given their training mean: {', '.join(absent)}."
        )
    return Prediction(
        summary=summary,
        outcome=result.outcome.kind,
        names=result.outcome.names,
        missing_genes=absent,
        samples=samples,
        validation=validation,
        notes=notes + label_notes + data.notes,
    )


def _place(result: Result, raw: Array, fill_missing: bool) -> Placed:
    blank = np.isnan(raw[result.model.genes])
    if not can_fill(result, blank, fill_missing):
        genes = some(named(result, blank), 10)
        why = f"too much of the panel has no value ({genes}): give values for these genes"
        return Placed(np.zeros(len(blank)), "refused", why)
    placed = result.reference.place(raw, result.model, result.explanation.z)
    if placed.standing == "refused" or not blank.any():
        return placed
    filled = f"{FILLED} {', '.join(named(result, blank))}"
    return placed._replace(doubt="; ".join(filter(None, [placed.doubt, filled])))


def _sample(result: Result, name: str, label: str | float | None, placed: Placed, output: Array) -> Sample:
    predicted: str | float | None = None
    probabilities = []
    if placed.standing != "refused":
        if result.outcome.kind == "classes":
            predicted, probabilities = result.outcome.names[output.argmax()], output.tolist()
        else:
            predicted = float(output[0])
    return Sample(
        sample=name,
        predicted=predicted,
        probabilities=probabilities,
        label=label,
        scale=placed.standing,
        note=placed.doubt,
    )


def _was_trained_on(result: Result, name: str, raw: Array) -> bool:
    """Known by its values of the panel and, where those are few enough to agree by chance, its name too."""
    (panel,) = result.model.transform(raw[None], result.model.genes)
    same = np.isclose(result.explanation.expression, panel, rtol=1e-4, equal_nan=True).all(1)
    return any(len(panel) >= 10 or result.study.samples[row] == name for row in np.flatnonzero(same))
