"""From the files that biologists have to a Dataset."""

import csv
import gzip
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from genesieve.dataset import Dataset, Reading, Source
from genesieve.errors import InputError
from genesieve.options import ReadOptions

File = str | Path


def read(
    matrix: File | Sequence[File], sheet: File | None = None, annotation: File | None = None, **options: Any
) -> Dataset:
    """Read a table with a row a sample: its name, its label, then the genes."""
    given = ReadOptions.of(**options)
    path = Path(matrix if isinstance(matrix, File) else matrix[0])
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        separator = "\t" if "\t" in file.readline() else ","
        file.seek(0)
        header, *rows = csv.reader(file, delimiter=separator)
    label = given.label or "label"
    if label not in header:
        raise InputError(f"{path.name} has no column {label}: name the label's.", "label", header[1:6])
    cells = np.array(rows)
    labels = cells[:, header.index(label)]
    genes = [j for j, name in enumerate(header) if j and name != label]
    return Dataset(
        values=np.where(cells[:, genes] == "", "nan", cells[:, genes]).astype(np.float32),
        samples=cells[:, 0].tolist(),
        genes=[header[j] for j in genes],
        labels=labels.astype(float) if len(set(labels)) > 10 else labels,
        label=label,
        source=Source(matrices=[path.name], sha256=hashlib.sha256(path.read_bytes()).hexdigest(), options=given),
        reading=Reading(format="CSV", options=given, label_choices=[label]),
    )
