"""What is being predicted. All that differs between classes and a quantity is here."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from genesieve.records import Doubles, Indices, Record


class Classes(Record):
    kind: Literal["classes"] = "classes"
    metric: ClassVar[str] = "balanced_accuracy"
    y: Indices  # into `names`, a sample each
    names: list[str]  # sorted; an output of the model each
    up: int  # into `names`


class Quantity(Record):
    kind: Literal["quantity"] = "quantity"
    metric: ClassVar[str] = "r2"
    y: Doubles
    names: list[str]  # the label's name: the model has one output
    up: int = 0


Outcome = Annotated[Classes | Quantity, Field(discriminator="kind")]
