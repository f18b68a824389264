"""The corrections that a user can make to how files are read. Whatever is left unset is guessed."""

from typing import Literal

from pydantic import Field

from genesieve.settings import Choices, Scale


class ReadOptions(Choices):
    label: str | None = Field(None, title="Label", description="The column that holds what to predict.")
    subject: str | None = Field(
        None, title="Subject", description="The column that names the person; their samples stay in one fold."
    )
    batch: str | None = Field(
        None, title="Batch", description="The column that names the site, plate or study of each sample."
    )
    outcome: Literal["classes", "quantity"] | None = Field(
        None, title="Outcome", description="Whether a numeric label is classes or a quantity."
    )
    orientation: Literal["genes-in-rows", "samples-in-rows"] | None = Field(
        None, title="Orientation", description="Which way round the matrix is."
    )
    scale: Scale | None = Field(
        None, title="Scale", description="Whether values are read counts, raw intensities or already logged."
    )
    worksheet: str | None = Field(None, title="Worksheet", description="The sheet of a workbook to read.")
    measure: str | None = Field(
        None, title="Measure", description="Which column to take where a sample has several."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, title="Decimal mark", description="Whether one and a half is written 1.5 or 1,5."
    )
    codes: Literal["by-number", "by-appearance"] | None = Field(
        None,
        title="CLS codes",
        description="Whether a CLS file names its classes in the order of their codes or as they appear.",
    )
    include: list[str] = Field(
        [], title="Include", description="Columns that were set aside but hold expression values."
    )
    exclude: list[str] = Field([], title="Exclude", description="Genes or samples to set aside.")
    keep: dict[str, list[str]] = Field(
        {}, title="Keep samples", description="Keep only the samples with one of these values in a column."
    )
    drop: list[str] = Field([], title="Drop classes", description="Classes whose samples are left out.")
    merge: dict[str, str] = Field(
        {}, title="Merge classes", description="A new name for a class; classes given one name become one."
    )
    assign: dict[str, str] = Field(
        {}, title="Assign labels", description="A label for a sample, in place of any in the files."
    )
