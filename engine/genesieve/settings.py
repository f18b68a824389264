"""What a user can set. Form fields, flags and OpenAPI take their names, bounds and help from here."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from genesieve.errors import InputError

Scale = Literal["counts", "intensities", "logged"]


class Choices(BaseModel):
    """A set of named choices, of which a bad one is refused in a sentence."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, **values: Any) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            if first["type"] == "extra_forbidden":
                raise InputError(f"There is no setting {name}: use {', '.join(cls.model_fields)}.") from None
            reason = first["msg"].replace("Input should", "it should")
            raise InputError(f"{name} cannot be {first['input']!r}: {reason}.", option=name) from None


class Settings(Choices):
    """How genes are selected and validated. A setting left at None takes the preset's value."""

    n_genes: int = Field(
        50,
        ge=1,
        le=500,
        title="Genes",
        description="How many genes to select.",
        json_schema_extra={"flag": "--genes"},
    )
    preset: Literal["default", "paper"] = Field(
        "default",
        title="Method",
        description="default finds better lists, faster; paper is De Rose et al. as published.",
    )
    up: str | None = Field(
        None,
        title="Class of interest",
        description="The class that 'up' and sensitivity refer to. It does not change the genes.",
    )
    seed: int = Field(0, ge=0, lt=2**32, title="Seed", description="The same seed gives the same result.")
    folds: int = Field(5, ge=2, le=10, title="Folds", description="Folds of the held-out validation.")
    repeats: int = Field(
        2, ge=1, le=10, title="Repeats", description="How many times the validation is repeated on new folds."
    )
    permutations: int = Field(
        0,
        ge=0,
        le=1000,
        title="Permutations",
        description="Validate again on this many label shuffles, for a p-value. Each takes a whole run.",
    )
    threshold: float | None = Field(
        None,
        gt=0,
        le=1,
        title="Cluster threshold",
        description="Genes correlated more strongly than this share a cluster.",
    )
    candidates: int | None = Field(
        None,
        ge=2,
        le=1000,
        title="Candidates",
        description="How many genes pass the statistical filter in each iteration.",
    )
    beta: float | None = Field(
        None,
        ge=0,
        lt=1,
        title="SHAP correlation threshold",
        description="How closely a gene's SHAP values must follow its expression for it to be selected.",
    )
    max_iterations: int | None = Field(
        None, ge=1, le=100, title="Iteration limit", description="The loop stops after this many iterations."
    )
    explainer: Literal["deep", "kernel"] = Field(
        "deep", title="Explainer", description="deep is DeepSHAP; kernel is kernel SHAP, which is far slower."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", title="Device", description="Where networks train. auto takes a CUDA card for large studies."
    )
