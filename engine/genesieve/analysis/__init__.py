"""A run: selection on all samples, and the same selection again in every held-out fold."""

from collections.abc import Mapping
from typing import Any

from genesieve.analysis.assembly import assemble
from genesieve.analysis.outputs import Part
from genesieve.dataset import Dataset
from genesieve.jobs import Job, Progress, unwatched
from genesieve.result import Result
from genesieve.settings import Settings
from genesieve.validation.batches import batch_folds
from genesieve.validation.design import Design


class Analysis(Job[Settings, Part, Result]):
    output = Part

    def __init__(self, data: Dataset, settings: Settings) -> None:
        super().__init__(data, settings)
        self.design = Design(data, settings)
        self.batch_folds = list(batch_folds(data, self.design).values())

    @property
    def parts(self) -> list[str]:
        counts = {
            "fold": len(self.design.folds),
            "batch": len(self.batch_folds),
            "shuffle": self.settings.permutations,
        }
        return ["all", *(f"{kind}-{index + 1}" for kind, count in counts.items() for index in range(count))]

    @property
    def seconds(self) -> float:
        return estimate_seconds(
            len(self.data.samples), len(self.data.genes), self.settings, len(self.batch_folds)
        )

    def _compute(self, part: str, progress: Progress) -> Part:
        from genesieve.analysis import fitting

        data, settings, design = self.data, self.settings, self.design
        match part.split("-"):
            case ["fold", number]:
                return fitting.fold(data, settings, design, design.folds[int(number) - 1], progress)
            case ["batch", number]:
                return fitting.batch(data, settings, design, self.batch_folds[int(number) - 1], progress)
            case ["shuffle", number]:
                return fitting.shuffle(data, settings, Design(data, settings, int(number)), progress)
            case _:
                return fitting.whole(data, settings, design, progress)

    def assemble(self, outputs: Mapping[str, Part]) -> Result:
        return assemble(self.data, self.settings, self.design, [outputs[part] for part in self.parts])


def analyze(
    data: Dataset, *, workers: int | None = None, progress: Progress = unwatched, **settings: Any
) -> Result:
    """Select genes and validate the selection. The keywords are those of `Settings`."""
    return Analysis(data, Settings.of(**settings)).run(workers, progress)


def estimate_seconds(samples: int, genes: int, settings: Settings, batches: int = 0) -> float:
    """A rough time for a whole run on one core."""
    fits = 1 + batches + settings.folds * settings.repeats * (1 + settings.permutations)
    networks = (0.4 + samples / 120) if settings.preset == "paper" else (0.05 + samples / 2500)
    explaining = samples / 4 if settings.explainer == "kernel" else 0
    return fits * ((networks + explaining) * max(settings.n_genes, 20) / 50 + samples * genes / 5e7)
