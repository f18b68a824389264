"""What the bodies of requests have in common."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

LONGEST_NAME = 200


def tidy(name: str) -> str:
    """A name on one line, without the characters that PostgreSQL cannot store."""
    return " ".join(name.replace("\0", " ").split())[:LONGEST_NAME]


Name = Annotated[
    str,
    StringConstraints(max_length=LONGEST_NAME, pattern=r"[^\s\x00]"),
    AfterValidator(tidy),
    Field(title="Name", description="What lists call it."),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="after")
    def _is_text(self) -> "Body":
        self.model_dump_json()  # JSON can hold half a surrogate pair, which could never be written back
        return self
