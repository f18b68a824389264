"""What is being predicted. How each kind of outcome is split, fitted and scored: a module a kind."""

from typing import Annotated

from pydantic import Field

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.outcome.classes import Classes as Classes
from genesieve.outcome.quantity import Quantity as Quantity

Outcome = Annotated[Classes | Quantity, Field(discriminator="kind")]


def outcome_of(data: Dataset, up: str | None = None) -> Outcome:
    if data.labels is None:
        message = "The study has no labels: name the column that holds them."
        raise InputError(message, "label", data.reading.label_choices)
    labels = data.labels
    if labels.dtype.kind != "f":
        if (labels == "").any():
            raise InputError("Some samples have no label: leave them out.")
        return Classes.of(labels, up)
    if up is not None:
        raise InputError(
            "The label is a quantity, which has no class of interest: leave it out.", option="up"
        )
    return Quantity(y=labels, names=[data.label or "label"])
