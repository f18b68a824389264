"""What the text of a cell means: a name, a number or nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from genesieve.errors import InputError

_NOTHING = re.compile(
    r"|n/?a|n\.a\.|nan|<na>|#n/a|#nv|--+|\?|\.|-666|not (reported|available|applicable)|'--"
    r"|\[(not [a-z]+|unknown|discrepancy|pending)\]",
    re.IGNORECASE,
)
# Among values these stand for a missing one, but among labels each can be a class.
NO_VALUE = frozenset({"null", "none", "-", "–", "—", "nd", "n.d.", "missing", "filtered"})
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_PUNCTUATION = re.compile(r"[\W_]+")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([.,' \u00a0\u202f’])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_UNCLEAR = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"-?(?:\d[\d.,' \u00a0\u202f]*)?([.,])\d+(?:[eE][-+]?\d+)?")


def clean(text: str) -> str:
    """A name without the spaces around it, invisible characters, or a second way to write an accent."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def plain(name: str) -> str:
    """A name without case or punctuation: 'Patient.ID' is 'patient id'."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", name).casefold()).strip() or name


def shape(name: str) -> str:
    """What names of one series have in common: S7 and S12 are both S0."""
    return re.sub(r"\d+", "0", name)


def is_missing(text: str) -> bool:
    return _NOTHING.fullmatch(text) is not None


def as_text(value: object) -> str:
    """A cell of a workbook or a data frame, as a text file would have it."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value)


def numbered(names: list[str]) -> list[str]:
    """Names made unique: the second NAME becomes 'NAME (2)'."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique


@dataclass(frozen=True)
class Notation:
    """How a file writes its numbers."""

    decimal: str = "."
    grouped: bool = True  # whether the other mark may separate thousands

    @classmethod
    def of(cls, mark: str) -> "Notation":
        return cls("," if mark == "comma" else ".")

    def number(self, text: str) -> float | None:
        text = text.replace("−", "-")
        if (match := _GROUPED.fullmatch(text)) and match[1] != self.decimal:
            if match[1] in ".," and not self.grouped:
                return None
            text = text.replace(match[1], "")
        if "_" in text or (self.decimal == "," and "." in text):
            return None
        try:
            return float(text.replace(self.decimal, "."))
        except ValueError:
            return None


def notation_of(cells: Iterable[str], separator: str, name: str) -> Notation:
    """Tell decimal commas from decimal points, and ask where 1,234 or 1.234 could be read both ways."""
    clear: Counter[str] = Counter()
    unclear: dict[str, list[str]] = {".": [], ",": []}
    whole = []
    for cell in map(str.strip, cells):
        if match := _UNCLEAR.fullmatch(cell):
            unclear[match[1]].append(cell)
        elif match := _DECIMAL.fullmatch(cell):
            mark = match[1]
            if cell.count(mark) == 1:
                clear[mark] += 1
            elif _GROUPED.fullmatch(cell):
                clear["," if mark == "." else "."] += 1
        elif cell.isdecimal() and cell != "0":
            whole.append(cell)
    if clear:
        decimal = "," if clear[","] > clear["."] else "."
        other = unclear["." if decimal == "," else ","]
        # A file that groups thousands leaves no long number ungrouped, so a stray mark stays an error.
        return Notation(decimal, grouped=len(other) > 1 or not any(len(cell) > 3 for cell in whole))
    points, commas = unclear.values()
    if not commas and not points:
        return Notation("," if separator == ";" else ".", grouped=False)
    counts_like = bool(whole) and max(map(len, whole)) <= 3
    if not commas and not (counts_like and (separator == ";" or (separator != "," and len(points) >= 20))):
        return Notation(".", grouped=False)
    if not points and separator == ";" and not counts_like:
        return Notation(",", grouped=False)
    raise InputError(
        f"In {name}, {(commas or points)[0]} could be a decimal or have a thousands separator: "
        "say whether the decimal mark is a point or a comma.",
        option="decimal",
        choices=["point", "comma"],
    )
