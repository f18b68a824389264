from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from genesieve.comparison.settings import CompareSettings
from genesieve.settings import Settings
from genesieve_backend.bodies import Body, Name


class NewRun(Body):
    dataset_id: str = Field(title="Dataset", description="The id of the study to run on.")
    name: Name | None = None


class NewAnalysis(Settings, NewRun):
    kind: Literal["analysis"] = "analysis"


class NewComparison(CompareSettings, NewRun):
    kind: Literal["comparison"] = "comparison"


class RunChange(Body):
    name: Name


class Estimate(BaseModel):
    seconds: float = Field(description="Roughly how long it would take the workers, with nothing else to do.")
    workers: int


class Headline(BaseModel):
    """What a run predicts and, once it is done, its held-out score or that of a comparison's leader."""

    label: str | None = None
    metric: Literal["balanced_accuracy", "r2"]
    score: float | None = None
    interval: tuple[float, float] | None = None
    better_than_chance: bool | None = None
    genes: int | None = None
    leader: str | None = None
    warnings: list[str] = []


class RunSummary(BaseModel):
    id: str
    kind: Literal["analysis", "comparison"]
    name: str
    dataset_id: str
    dataset_name: str
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    progress: float = Field(description="From 0 to 1.")
    error: str | None
    settings: dict[str, Any]
    headline: Headline | None
    created: datetime
    started: datetime | None
    finished: datetime | None


class PartStatus(BaseModel):
    name: str
    state: Literal["waiting", "running", "done", "dropped"]
    stage: str
    share: float
    score: float | None = Field(description="Held-out, once the part is done and if it has one.")
    attempt: int


class RunStatus(RunSummary):
    stage: str
    parts: list[PartStatus]
    place: int | None = Field(description="In the queue, from 1; null once the run has started.")
    seconds_left: float | None = Field(description="Null when it has ended, or no worker is alive.")
    workers: int = Field(description="How many are alive.")
