"""A study as it was read: the matrix, its ids and its labels."""

from dataclasses import dataclass, field
from pathlib import Path

from genesieve.options import ReadOptions
from genesieve.records import Array, Record
from genesieve.settings import Scale


class Source(Record):
    """The files a study came from, by base name, and how they were read: enough to read it again."""

    matrices: list[str] = []
    sheet: str | None = None
    annotation: str | None = None
    sha256: str = ""
    options: ReadOptions = ReadOptions()  # only what the user set


@dataclass(frozen=True)
class Dataset:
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

    @property
    def scale(self) -> Scale:
        """As the user set it, or guessed. Without a setting, each fit guesses from its own samples."""
        from genesieve.preparation import guess_scale

        return self.source.options.scale or guess_scale(self.values)

    def save(self, folder: Path) -> None:
        raise NotImplementedError

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        raise NotImplementedError
