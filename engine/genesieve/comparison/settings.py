"""What a user can set for a comparison. It shares the fields of a run that mean the same here."""

from copy import copy
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from genesieve.comparison.methods import METHODS, Method
from genesieve.settings import Choices, Settings

SHARED = {"n_genes", "seed", "folds", "repeats", "device"}

if TYPE_CHECKING:
    Key = str
else:
    Key = Literal[*METHODS]


def _as_in_a_run(name: str) -> Any:
    return copy(Settings.model_fields[name])


class CompareSettings(Choices):
    """Which methods are compared, and how they are validated."""

    methods: Literal["quick", "all"] = Field(
        "quick",
        title="Methods",
        description="quick is genesieve and the usual selectors; all adds Tong's grid, PCA and two rivals.",
    )
    tong: bool = Field(
        False,
        title="Add Tong's grid",
        description="Do deep representations help? 18 rows: an autoencoder, a belief network or neither.",
    )
    only: list[Key] = Field(
        [],
        title="Only these rows",
        description="Compare just the rows with these names, such as f_test or pca-chi_square-svm.",
    )
    validation: Literal["folds", "split"] = Field(
        "folds",
        title="Validation",
        description="folds is repeated cross-validation; split is one 70/30 split, quicker and noisier.",
    )
    n_genes: int = _as_in_a_run("n_genes")
    seed: int = _as_in_a_run("seed")
    folds: int = _as_in_a_run("folds")
    repeats: int = _as_in_a_run("repeats")
    device: Literal["auto", "cpu", "cuda"] = _as_in_a_run("device")

    @property
    def chosen(self) -> list[Method]:
        """The rows asked for, in the table's order."""

        def wanted(method: Method) -> bool:
            if self.tong and method.group == "tong":
                return True
            return method.key in self.only if self.only else self.methods in ("all", method.group)

        return list(filter(wanted, METHODS.values()))

    def of_a_run(self, **changes: Any) -> Settings:
        """The settings of the run that has the same folds, seed and number of genes."""
        return Settings(**self.model_dump(include=SHARED) | changes)
