"""A job is a list of independent parts, each a pure function of the data, the settings and its name.

The Python API maps the parts over local cores and the server hands them to its workers. The result
is the same however they were spread.
"""

import signal
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Generic, TypeVar

from genesieve.dataset import Dataset
from genesieve.records import Record
from genesieve.settings import Choices

WORTH_PROCESSES = 5  # seconds; a shorter job is over before other processes have loaded torch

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

    @property
    @abstractmethod
    def seconds(self) -> float:
        """A rough time for all parts on one core."""

    @abstractmethod
    def _compute(self, part: str, progress: Progress) -> O: ...

    @abstractmethod
    def assemble(self, outputs: Mapping[str, O]) -> R: ...

    def compute(self, part: str, progress: Progress = unwatched) -> O:
        from genesieve.selection.device import one_thread

        with one_thread():
            return self._compute(part, progress)

    def run(self, workers: int | None = None, progress: Progress = unwatched) -> R:
        """Compute every part on local cores (by default, all that would help) and assemble the result."""
        from joblib import cpu_count

        parts, outputs = self.parts, {}
        workers = min(workers or (cpu_count() if self.seconds > WORTH_PROCESSES else 1), len(parts))
        if workers == 1:
            for done, part in enumerate(parts):
                outputs[part] = self.compute(part, _within(progress, part, done, len(parts)))
        else:
            progress("Starting", 0.0)
            with _in_processes(self.compute, parts, workers) as computed:
                for part, output in zip(parts, computed, strict=True):
                    outputs[part] = output
                    progress(f"{len(outputs)} of {len(parts)} parts done", len(outputs) / len(parts))
        progress("Assembling", 1.0)
        return self.assemble(outputs)


@contextmanager
def _in_processes(compute: Callable[[str], O], parts: list[str], workers: int) -> Iterator[Iterator[O]]:
    """The parts' outputs in order. Leaving before the last one ends the processes."""
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1), warnings.catch_warnings():
        # loky replaces a process that has grown, between two parts, and warns though nothing is lost.
        warnings.filterwarnings("ignore", "A worker stopped")
        warnings.filterwarnings("ignore", ".*unnecessary computation")  # its advice on a cancelled job
        with _deaf_to_ctrl_c():
            computed = Parallel(workers, return_as="generator", batch_size=1)(map(delayed(compute), parts))
        with closing(computed):
            yield computed


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile stay so: this one stops them, and they print no traceback."""
    handler = signal.getsignal(signal.SIGINT)  # None where a host, such as R, has set its own
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _within(progress: Progress, part: str, done: int, parts: int) -> Progress:
    return lambda stage, share: progress(f"{part}: {stage}", (done + share) / parts)
