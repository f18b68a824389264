from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from genesieve.options import ReadOptions
from genesieve.reading.review import Review
from genesieve_backend.bodies import Body, Name
from genesieve_backend.errors import Problem


class DatasetSummary(BaseModel):
    id: str
    name: str
    created: datetime
    files: dict[str, list[str]] = Field(
        description="The names of the matrices, the sheet and the annotation."
    )
    given: dict[str, Any] = Field(description="The reading options that the user set.")
    question: Problem | None = Field(description="What must be settled before the files can be read.")
    n_samples: int | None = None
    n_genes: int | None = None
    label: str | None = None


class DatasetReview(Review):
    """A study, and all that a user should see of how it was read."""

    id: str
    name: str
    created: datetime
    files: dict[str, list[str]]
    question: None
    colours: dict[str, str] = Field(description="Of each class, as in the figures.")


class DatasetChange(Body):
    name: Name | None = None
    options: ReadOptions | None = Field(
        None, description="Those named replace the earlier ones, and the files are read again."
    )
