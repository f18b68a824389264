"""The pieces that pages and reports are laid out from. All their text is plain, never markup."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from genesieve.figures.labels import decimal


class Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Fact(Part):
    label: str
    value: str
    detail: str = ""


class Column(Part):
    key: str  # one keyed "gene" or "sample" holds raw ids
    title: str
    help: str = ""
    format: Literal["text", "integer", "decimal", "amount", "p_value", "percent", "flag"] = "text"

    def shown(self, value: Any) -> str:
        if value is None:
            return ""
        match self.format:
            case "integer":
                return f"{value:,}"
            case "decimal":
                return decimal(value, 3)
            case "amount":  # in a quantity's own units, which may be tiny
                return f"{value:.3g}".replace("-", "−") if abs(value) < 0.1 else decimal(value, 3)
            case "p_value":
                return "< 0.001" if value < 0.001 else decimal(value, 3)
            case "percent":
                return f"{value:.0%}"
            case "flag":
                return "yes" if value else ""
        return str(value)


class Table(Part):
    name: str
    title: str
    caption: str
    columns: list[Column]
    rows: list[dict[str, Any]]


def table(
    name: str, title: str, caption: str, columns: Iterable[Column], rows: Iterable[Mapping[str, Any]]
) -> Table:
    """Rows are cut to the columns, and a column that is empty throughout is left out."""
    rows = list(rows)
    columns = [c for c in columns if not rows or any(row.get(c.key) not in (None, "") for row in rows)]
    cut = [{column.key: row.get(column.key) for column in columns} for row in rows]
    return Table(name=name, title=title, caption=caption, columns=columns, rows=cut)


class Verdict(Part):
    tone: Literal["good", "caution", "chance"]
    headline: str
    sentences: list[str]
    warnings: list[str]  # to be read before the sentences

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.warnings, *self.sentences])
