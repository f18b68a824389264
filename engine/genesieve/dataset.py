"""A study as it was read: the matrix, its ids and its labels."""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from genesieve.errors import InputError
from genesieve.options import ReadOptions
from genesieve.records import Array, Record
from genesieve.settings import Scale

FORMAT_VERSION = 1
MOST_NUMBERED_CLASSES = 10


class Source(Record):
    """The files a study came from, by base name, and how they were read: enough to read it again."""

    matrices: list[str] = []
    sheet: str | None = None
    annotation: str | None = None
    sha256: str = ""
    options: ReadOptions = ReadOptions()  # only what the user set


class Column(Record):
    """Something the files say about each sample: a choice for label, subject, batch or keep."""

    name: str
    kind: Literal["classes", "quantity", "ids", "constant"]
    counts: dict[str, int]  # samples by value, before any is left out; only the commonest of many
    distinct: int
    missing: int


class SetAside(Record):
    """A row or column of the matrix that is neither a gene nor a sample."""

    name: str
    reason: str
    numeric: bool = False  # if so, the `include` option takes it back


class Reading(Record):
    """What was decided in reading, and what else could have been."""

    format: str = ""
    options: ReadOptions = ReadOptions()  # in effect, whether set or guessed
    worksheets: list[str] = []
    measures: list[str] = []
    columns: list[Column] = []
    label_choices: list[str] = []  # the columns that could be a label, likeliest first
    file_classes: dict[str, int] = {}  # class sizes before `merge` and `drop`
    file_samples: list[str] = []  # every sample of the matrix, with those left out
    set_aside: list[SetAside] = []
    left_out: dict[str, list[str]] = {}  # samples, by the reason
    unmatched: list[str] = []  # names in the sheet that the matrix lacks


@dataclass(frozen=True)
class Dataset:
    """`read` makes one, or make it from arrays, lists and pandas objects, which are taken by position."""

    values: Array  # float32, samples x genes, as in the file; NaN where missing
    samples: list[str]
    genes: list[str]
    labels: Array | None = None  # text for classes, floats for a quantity
    label: str | None = None  # the name of the label's column
    subjects: list[str] | None = None  # None where each sample is its own subject
    batches: list[str] | None = None
    symbols: list[str] | None = None
    descriptions: list[str] | None = None
    notes: list[str] = field(default_factory=list)  # all that was guessed, set aside or left unmatched
    source: Source = field(default_factory=Source)
    columns: dict[str, list[str]] = field(default_factory=dict)  # a value a sample; "" where missing
    reading: Reading = field(default_factory=Reading)

    def __post_init__(self) -> None:
        try:
            values = np.asarray(self.values, np.float32)
            samples, genes = values.shape
        except (TypeError, ValueError):
            raise InputError("The values are not a matrix of numbers: give samples x genes.") from None
        object.__setattr__(self, "values", values)
        lengths = dict.fromkeys(("samples", "labels", "subjects", "batches"), samples)
        for name, length in (lengths | dict.fromkeys(("genes", "symbols", "descriptions"), genes)).items():
            if (given := getattr(self, name)) is None:
                continue
            if len(given) != length:
                raise InputError(
                    f"There are {len(given)} {name} for values of {samples} samples x {genes} genes: "
                    f"give {length}, or transpose the values."
                )
            object.__setattr__(self, name, _labels(given) if name == "labels" else list(map(str, given)))

    @cached_property
    def scale(self) -> Scale:
        """As the user set it, or guessed. Without a setting, each fit guesses from its own samples."""
        from genesieve.preparation import guess_scale

        return self.source.options.scale or guess_scale(self.values)

    def save(self, folder: Path | str) -> None:
        """Write values.npy and dataset.json."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        values = np.ascontiguousarray(self.values, np.float32)
        # On a full disk np.save loses the error's cause, or cuts the file short without a word.
        with (folder / "values.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(values))
            file.write(values.data)
        rest = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "values"}
        text = json.dumps({"format_version": FORMAT_VERSION, **rest}, default=_plain)
        (folder / "dataset.json").write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path | str) -> "Dataset":
        """A saved study, with its values memory-mapped and read-only."""
        folder = Path(folder)
        rest = json.loads((folder / "dataset.json").read_bytes())
        if rest.pop("format_version") > FORMAT_VERSION:
            raise InputError("This study was saved by a newer genesieve: upgrade to open it.")
        rest["labels"] = None if rest["labels"] is None else np.array(rest["labels"])
        rest["source"] = Source.model_validate(rest["source"])
        rest["reading"] = Reading.model_validate(rest["reading"])
        return cls(values=np.asarray(np.load(folder / "values.npy", mmap_mode="r")), **rest)


def are_class_numbers(numbers: Array) -> bool:
    return len(np.unique(numbers)) <= MOST_NUMBERED_CLASSES and bool((numbers == np.rint(numbers)).all())


def is_categorical(labels: Any) -> bool:
    """Whether pandas has them as classes, whatever they look like."""
    return str(getattr(labels, "dtype", "")) == "category"


def _labels(given: Any) -> Array:
    """Floats, and integers of many values, are a quantity. A missing class is empty."""
    labels = np.array(list(given))
    measured = labels.dtype.kind == "f" or (labels.dtype.kind in "iu" and not are_class_numbers(labels))
    if measured and not is_categorical(given):
        return labels.astype(float)
    missing = "nan", "None", "<NA>"
    return np.array(
        ["" if not isinstance(each, str) and str(each) in missing else str(each) for each in given]
    )


def _plain(value: Record | Array) -> object:
    return value.model_dump(mode="json") if isinstance(value, Record) else value.tolist()
