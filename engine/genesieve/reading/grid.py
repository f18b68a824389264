"""A table as its file lays it out, header included: one array of numbers, and its few texts beside it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from genesieve.reading import vocabulary
from genesieve.reading.cells import NO_VALUE, Notation, clean, is_missing, notation_of, plain
from genesieve.reading.files import Line
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import JOIN, fitted, peek
from genesieve.reading.sheets import Sheet
from genesieve.records import Array

BLOCK = 1 << 16  # cells parsed at a time
_STARTS = np.isin(np.arange(256), list(b"0123456789-."))
_ENDS = np.isin(np.arange(256), list(b"0123456789"))


class Texts(NamedTuple):
    """Cells whose text is kept: words, and numbers that may be names, such as 007."""

    rows: Array
    columns: Array
    texts: Array
    is_word: Array  # neither a number nor a missing one

    @classmethod
    def join(cls, parts: Iterable["Texts"]) -> "Texts":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def column(cls, column: int, texts: Sequence[str], start: int = 0) -> "Texts":
        words = np.array([not is_missing(text) for text in texts], bool)
        return cls(
            np.arange(start, start + len(texts)), np.full(len(texts), column), np.array(texts, object), words
        )

    @classmethod
    def parse(cls, column: int, texts: Sequence[str], start: int) -> tuple[Array, "Texts"]:
        """A column of text that may hold numbers too."""
        numbers, is_word, _ = _meanings(texts, Notation(grouped=False))
        return numbers, cls.column(column, texts, start)._replace(is_word=is_word)

    @property
    def T(self) -> "Texts":
        return self._replace(rows=self.columns, columns=self.rows)


@dataclass(frozen=True)
class Grid:
    numbers: Array  # float32; NaN where a cell is not a number
    kept: Texts
    lines: Sequence[int] = ()  # each row's line in the file, as the file lays it out
    turned: bool = False

    @cached_property
    def T(self) -> "Grid":
        return replace(self, numbers=self.numbers.T, kept=self.kept.T, turned=not self.turned)

    @cached_property
    def header(self) -> list[str]:
        return self.T.column(0)

    def column(self, index: int) -> list[str]:
        """A column as text, header first."""
        here = self.kept.columns == index
        cells = np.full(len(self.numbers), "", object)
        cells[self.kept.rows[here]] = self.kept.texts[here]
        for row in np.flatnonzero((cells == "") & ~np.isnan(self.numbers[:, index])):
            cells[row] = np.format_float_positional(self.numbers[row, index], trim="-")
        return list(cells)

    def line(self, row: int, column: int) -> int | None:
        return self.lines[column if self.turned else row] if self.lines else None


@dataclass
class Table:
    """What a format's module yields: a grid, and whatever the format itself says of it."""

    name: str
    format: str
    grid: Grid
    orientation: str | None = None
    label: str | None = None  # the format's own place for the label
    has_ids: bool = False  # whether the first row and column are sure to hold the ids
    described_rows: Sequence[int] = ()  # rows and columns that are declared not to be values
    described_columns: Sequence[int] = ()
    about_samples: dict[str, list[str]] = field(default_factory=dict)  # from outside the grid, in its order
    about_genes: dict[str, list[str]] = field(default_factory=dict)
    beside: Callable[[], list[Sheet]] = list  # the file's other tables, of which one may describe the samples


def grid_of(rows: Iterator[Line], name: str, ledger: Ledger, separator: str, height: int = 0) -> Grid:
    """Parse rows, header first. `height` is about how many there are, to refuse too many at once."""
    head, rows = peek(fitted(rows, name))
    header = head[0][1].split(JOIN)
    ledger.limits.check_table(name, height - head[0][0], len(header))
    if ledger.options.decimal:
        notation = Notation("." if ledger.options.decimal == "point" else ",")
    else:
        cells = chain.from_iterable(row.split(JOIN, 2000)[1:2000] for _, row in head[1:])
        notation = notation_of(islice(cells, 20_000), separator, name)
    if notation.decimal == ",":
        ledger.decided["decimal"] = "comma"
    parser = _Parser(notation, header, ledger)
    lines: list[int] = []
    blocks, kept = [], []
    while block := list(islice(rows, max(1, BLOCK // len(header)))):
        numbers, texts = parser.parse([row for _, row in block], start=len(lines))
        blocks.append(numbers)
        kept.append(texts)
        lines += [number for number, _ in block]
        ledger.limits.check_table(name, len(lines), len(header))
    return Grid(np.concatenate(blocks), Texts.join(kept), lines)


def describes(name: str, ledger: Ledger) -> bool:
    """Whether a row or column, by its name alone, may describe samples or genes, and so must keep its text."""
    spelled = plain(name)
    return (
        name.startswith(("_", "#")) or spelled in ledger.named or bool(vocabulary.HEADER.fullmatch(spelled))
    )


class _Parser:
    """Arrow parses the cells that look like numbers; Python sees each distinct other cell once a block."""

    def __init__(self, notation: Notation, header: list[str], ledger: Ledger) -> None:
        self.notation = notation
        self.ledger = ledger
        self.as_text = np.array([True, *(describes(name, ledger) for name in header[1:])])
        self.marks = bytes.maketrans(b",.", b".!") if notation.decimal == "," else None

    def parse(self, rows: list[str], start: int) -> tuple[Array, Texts]:
        joined = JOIN.join([*rows, ""]).encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord(JOIN))
        offsets = np.zeros(len(ends) + 1, np.int32)
        offsets[1:] = ends - np.arange(len(ends))
        text = joined.translate(None, JOIN.encode()) + b" "
        as_text = np.tile(self.as_text, (len(rows), 1))
        as_text[[describes(row[: row.find(JOIN)], self.ledger) for row in rows]] = True
        as_text[0] |= start == 0
        raw = np.frombuffer(text, np.uint8)
        filled = offsets[1:] > offsets[:-1]
        easy = filled & _STARTS.take(raw.take(offsets[:-1])) & _ENDS.take(raw.take(offsets[1:] - 1))
        easy &= ~as_text.ravel()
        try:
            cast = _strings(offsets, text.translate(self.marks) if self.marks else text, easy).cast(
                pa.float32()
            )
            numbers = np.where(
                easy, np.frombuffer(cast.buffers()[1], np.float32, len(easy)), np.float32("nan")
            )
        except pa.ArrowInvalid:  # such as a date
            numbers, easy = np.full(len(easy), np.nan, np.float32), np.zeros_like(easy)
        others = np.flatnonzero(filled & ~easy)
        distinct = _strings(offsets, text).take(_integers(others)).dictionary_encode()
        which = np.frombuffer(distinct.indices.buffers()[1] or b"", np.int32, len(others))
        texts = np.array([clean(cell) for cell in distinct.dictionary.to_pylist()], object)
        values, is_word, is_kept = _meanings(texts.tolist(), self.notation)
        numbers[others] = values[which]
        keep = is_kept[which] | as_text.ravel()[others]
        at_rows, at_columns = np.divmod(others[keep].astype(np.int32), np.int32(len(self.as_text)))
        words = is_word[which[keep]]
        if len(rows) > 4:  # a column of words need not fail the next block too
            self.as_text |= np.bincount(at_columns[words], minlength=len(self.as_text)) > len(rows) / 2
        return numbers.reshape(as_text.shape), Texts(at_rows + start, at_columns, texts[which[keep]], words)


def _meanings(texts: Sequence[str], notation: Notation) -> tuple[Array, Array, Array]:
    """Each cell's number, whether it is a word, and whether its text says more than the number."""

    def meaning(text: str) -> tuple[float, bool, bool]:
        if is_missing(text):
            number = notation.number(text)  # -666 is missing as a label, but a fine intensity
            return math.nan if number is None else number, False, False
        if (number := notation.number(text)) is None:
            return math.nan, text.casefold() not in NO_VALUE, True
        return number, False, math.isinf(number)

    with np.errstate(over="ignore"):
        numbers, is_word, is_kept = np.array([*map(meaning, texts)], np.float32).reshape(-1, 3).T
    return numbers, is_word > 0, is_kept > 0


# Made from buffers, since pyarrow.array would import pandas.
def _strings(offsets: Array, text: bytes, valid: Array | None = None) -> pa.Array:
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [bitmap, *map(pa.py_buffer, (offsets, text))])


def _integers(values: Array) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values.astype(np.int64))])
