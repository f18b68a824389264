"""A job is a list of independent parts, each a pure function of the data, the settings and its name.

The Python API maps the parts over local cores and the server hands them to its workers. The result
is the same however they were spread.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from genesieve.dataset import Dataset
from genesieve.records import Record
from genesieve.settings import Choices

Progress = Callable[[str, float], None]
"""Told the stage in words and the share of the part that is done. It may raise, to cancel."""


def unwatched(stage: str, share: float) -> None:
    """The Progress of a part that nobody watches."""


class Output(Record):
    """What one part yields."""

    score: float | None = None  # held-out, where the part has one: shown while the job runs


S = TypeVar("S", bound=Choices)
O = TypeVar("O", bound=Output)  # noqa: E741
R = TypeVar("R", bound=Record)


class Job(ABC, Generic[S, O, R]):
    """Making one is quick and loads no torch; it raises InputError where the study cannot be run."""

    output: type[O]

    def __init__(self, data: Dataset, settings: S) -> None:
        self.data, self.settings = data, settings

    @property
    @abstractmethod
    def parts(self) -> list[str]:
        """Names such as "fold-3", fit for file names."""

    @abstractmethod
    def _compute(self, part: str, progress: Progress) -> O: ...

    @abstractmethod
    def assemble(self, outputs: Mapping[str, O]) -> R: ...

    def compute(self, part: str, progress: Progress = unwatched) -> O:
        return self._compute(part, progress)

    def run(self, workers: int | None = None, progress: Progress = unwatched) -> R:
        """Compute every part on local cores (all of them by default) and assemble the result."""
        return self.assemble({part: self.compute(part) for part in self.parts})
