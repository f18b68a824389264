"""Tables as CSV and xlsx, in which users' text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

Rows = Iterable[Sequence[Any]]

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
HARMLESS = re.compile(r"[+-]+|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")  # a class named "+", or "-1"


def as_text(value: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if FORMULA.match(value) and not HARMLESS.fullmatch(value) else value


def csv_bytes(header: Sequence[str], rows: Rows) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode()


def xlsx_bytes(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> bytes:
    """A workbook from {sheet: (header, rows)}. Text cells are typed, so SEPT2 never becomes a date."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate([header, *rows]):
                for j, value in enumerate(map(_plain, row)):
                    if isinstance(value, str):
                        sheet.write_string(i, j, value, text if i else bold)
                    else:
                        sheet.write(i, j, value)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    return file.getvalue()


def _plain(value: Any) -> Any:
    """A Python value without float32's noise digits; None for a number that is missing."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    return value


def _csv_cell(value: Any) -> Any:
    value = _plain(value)
    return as_text(value) if isinstance(value, str) else value
