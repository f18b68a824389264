"""What every step of a method is told about its training samples, beside their features."""

from dataclasses import dataclass
from typing import Any

from genesieve.jobs import Progress, unwatched
from genesieve.outcome import Classes, Outcome
from genesieve.records import Array


@dataclass(frozen=True)
class Task:
    outcome: Outcome
    subjects: Array  # numbered from 0
    count: int  # how many features a selector keeps
    seed: int = 0
    progress: Progress = unwatched  # of the step at hand

    def either(self, for_classes: Any, for_quantity: Any) -> Any:
        return for_classes if isinstance(self.outcome, Classes) else for_quantity

    @property
    def y(self) -> Array:
        """As scikit-learn takes it: class numbers, or the quantity in standard deviations."""
        y: Array = self.either(self.outcome.y, self.outcome.targets()[:, 0])
        return y

    @property
    def responses(self) -> Array:
        """samples x the responses that a linear model needs: one, unless there are over two classes."""
        targets = self.outcome.targets()
        return targets if targets.shape[1] > 2 else targets[:, -1:]
