"""What a panel says of new samples."""

from pathlib import Path
from typing import Literal

import numpy as np

from genesieve.alignment import Standing
from genesieve.downloads.spreadsheet import csv_bytes
from genesieve.records import Array, Record


class Sample(Record):
    sample: str
    predicted: str | float | None  # None where it was refused
    probabilities: list[float]  # a class each; empty for a quantity, and where it was refused
    label: str | float | None  # as given, in the run's spelling where it is one of its classes
    scale: Standing
    note: str


class Validation(Record):
    """The predictions against the labels. Only the metrics that these samples define are given."""

    samples: int
    metrics: dict[str, float]
    interval: tuple[float, float] | None  # 95%, of the first metric
    confusion: list[list[int]] | None  # label x predicted, in the order of `Prediction.names`


class PredictionSummary(Record):
    summary: list[str]  # sentences, the weightiest first
    outcome: Literal["classes", "quantity"]
    names: list[str]  # the classes, or the quantity's name
    missing_genes: list[str]  # of the panel, absent from the matrix and filled on request
    validation: Validation | None
    notes: list[str]  # on how the files were read and matched


class Prediction(PredictionSummary):
    samples: list[Sample]

    @property
    def predicted(self) -> list[str | float | None]:
        return [each.predicted for each in self.samples]

    @property
    def probabilities(self) -> Array:
        """samples x classes; NaN where a sample was refused."""
        width = len(self.names) if self.outcome == "classes" else 0
        return np.array([each.probabilities or [np.nan] * width for each in self.samples])

    def csv(self) -> bytes:
        classes = [f"probability_{name}" for name in self.names] if self.outcome == "classes" else []
        rest = ["label", "scale", "note"][all(each.label is None for each in self.samples) :]
        rows = (
            [each.sample, each.predicted, *probabilities, *(getattr(each, name) for name in rest)]
            for each, probabilities in zip(self.samples, self.probabilities, strict=True)
        )
        return csv_bytes(["sample", "predicted", *classes, *rest], rows)

    def save(self, path: str | Path) -> None:
        """Write predictions.csv, under this name."""
        Path(path).write_bytes(self.csv())
