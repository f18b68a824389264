"""The kinds of run. All else treats them alike, through the engine's Job."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from genesieve import records
from genesieve.comparison.result import Comparison
from genesieve.comparison.settings import CompareSettings
from genesieve.dataset import Dataset
from genesieve.jobs import Job
from genesieve.outcome import Outcome
from genesieve.report.verdict import verdict
from genesieve.result import Result
from genesieve.settings import Choices, Settings

RESULT = "result.json"


@dataclass(frozen=True)
class Kind:
    settings: type[Choices]
    result: type[Result | Comparison]
    module: str  # the job's; imported when first needed, for a quick start
    job_name: str
    headline: Callable[[Any], dict[str, Any]]  # what lists show of a result

    def job(self, data: Dataset, settings: Choices) -> Job[Any, Any, Any]:
        job: Job[Any, Any, Any] = getattr(import_module(self.module), self.job_name)(data, settings)
        return job

    def load(self, folder: Path) -> Result | Comparison:
        return records.load(self.result, folder / RESULT, self.result.model_fields["format_version"].default)


def aim(label: str | None, outcome: Outcome) -> dict[str, Any]:
    """The part of a headline that is known from the start."""
    return {"label": label, "metric": outcome.metric}


def _of_analysis(result: Result) -> dict[str, Any]:
    scores = result.held_out.model_dump(include={"score", "interval", "better_than_chance"})
    said = {"genes": len(result.genes), "warnings": verdict(result).warnings}
    return aim(result.study.label, result.outcome) | scores | said


def _of_comparison(comparison: Comparison) -> dict[str, Any]:
    leader = comparison.rows[0]
    # The best of many rows can clear chance by luck, which the comparison allows for.
    said = {"leader": leader.name, "better_than_chance": comparison.better_than_chance}
    return (
        aim(comparison.study.label, comparison.outcome)
        | leader.model_dump(include={"score", "interval"})
        | said
    )


KINDS = {
    "analysis": Kind(Settings, Result, "genesieve.analysis", "Analysis", _of_analysis),
    "comparison": Kind(CompareSettings, Comparison, "genesieve.comparison.job", "Comparing", _of_comparison),
}
