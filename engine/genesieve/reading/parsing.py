"""Rows of text to numbers, quickly: Arrow parses what looks like a number, and Python the rest."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np
import pyarrow as pa

from genesieve.reading.cells import NO_VALUE, Notation, clean, is_missing, notation_of
from genesieve.reading.files import Line
from genesieve.reading.grid import Grid, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import JOIN, fitted, peek
from genesieve.records import Array

BLOCK = 16_000_000  # about the bytes parsed at a time: the text, and 24 for each number
THREADS = 2


def grid_of(rows: Iterator[Line], name: str, ledger: Ledger, separator: str, height: int) -> Grid:
    """Parse rows, header first. `height` is about how many there are, to refuse too many at once."""
    head, rows = peek(fitted(rows, name))
    header = head[0][1].split(JOIN)
    ledger.limits.check_table(name, height - head[0][0], len(header))
    notation = _notation([row for _, row in head[1:]], separator, name, ledger)
    text_columns = np.array([True, *map(ledger.may_describe, header[1:])])
    numbers = np.empty((height + 2, len(header)), np.float32)
    step = max(1, BLOCK // (len(head[-1][1]) + 24 * len(header)))
    lines: list[int] = []
    kept: list[Texts] = []
    parsing: deque[Future[Texts]] = deque()
    with ThreadPoolExecutor(THREADS) as threads:  # Arrow and numpy work on some blocks while more are split
        while some := list(islice(rows, step)):
            start, end = len(lines), len(lines) + len(some)
            lines += [number for number, _ in some]
            ledger.limits.check_table(name, end, len(header))
            while len(parsing) > (THREADS if end <= len(numbers) else 0):
                kept.append(parsing.popleft().result())
                # A column of dates need not slow every block.
                words = np.bincount(kept[-1].columns[kept[-1].is_word], minlength=len(header))
                text_columns |= words > max(2, len(some) / 2)
            if end > len(numbers):
                numbers = np.concatenate([numbers, np.empty((end, len(header)), np.float32)])
            texts = [row for _, row in some]
            as_text = text_columns | np.array([[ledger.may_describe(row[: row.find(JOIN)])] for row in texts])
            as_text[0] |= start == 0
            parsing.append(
                threads.submit(_parse, texts, start, as_text.ravel(), notation, numbers[start:end])
            )
    kept += [each.result() for each in parsing]
    pa.default_memory_pool().release_unused()  # before the values are copied out of the grid
    return Grid(numbers[: len(lines)], Texts.join(kept), lines)


def _notation(rows: list[str], separator: str, name: str, ledger: Ledger) -> Notation:
    if ledger.options.decimal:
        return Notation.of(ledger.options.decimal)
    cells = (cell for row in rows for cell in row.split(JOIN, 2000)[1:2000])
    notation = notation_of(islice(cells, 10_000), separator, name)
    if notation.decimal == ",":
        ledger.decided["decimal"] = "comma"
    return notation


def _parse(rows: list[str], start: int, as_text: Array, notation: Notation, out: Array) -> Texts:
    """Fill `out` with the rows' numbers, and return the texts to keep: words, and the cells `as_text`."""
    offsets, text = _cells(rows)
    numbers = out.reshape(-1)
    others = _parse_plain(offsets, text, ~as_text, notation, numbers)
    places = pa.Array.from_buffers(pa.int64(), len(others), [None, pa.py_buffer(2 * others)])
    distinct = _strings(offsets, text).take(places).dictionary_encode()
    which = np.frombuffer(distinct.indices.buffers()[1] or b"", np.int32, len(others))
    texts = np.array([clean(cell) for cell in distinct.dictionary.to_pylist()], object)
    values, is_word, is_kept = meanings(texts.tolist(), notation)
    numbers[others] = values[which]
    keep = is_kept[which] | as_text[others]
    at_rows, at_columns = np.divmod(others[keep].astype(np.int32), np.int32(out.shape[1]))
    return Texts(at_rows + start, at_columns, texts[which[keep]], is_word[which[keep]])


def _cells(rows: list[str]) -> tuple[Array, Array]:
    """The rows' bytes as Arrow's strings, uncopied: the even ones are cells, and the odd ones separators."""
    joined = JOIN.join([*rows, ""]).encode(errors="replace")
    if JOIN + " " in rows[-1][:1000]:  # a space after each separator would leave every cell to Python
        joined = joined.replace(JOIN.encode() + b" ", JOIN.encode())
    text = np.frombuffer(joined, np.uint8)
    ends = np.flatnonzero(text == ord(JOIN))
    offsets = np.zeros(2 * len(ends) + 1, np.int32)
    offsets[1::2] = ends
    np.add(offsets[1::2], 1, offsets[2::2])
    return offsets, text


def _parse_plain(offsets: Array, text: Array, wanted: Array, notation: Notation, numbers: Array) -> Array:
    """Parse the wanted cells that begin and end as numbers do. Return the places of the other filled ones."""
    first, last = text.take(offsets[:-1:2]), text.take(offsets[1::2] - 1)
    is_plain = (first >= ord("-")) & (first <= ord("9")) & (last >= ord("0")) & (last <= ord("9")) & wanted
    if notation.decimal == ",":
        text = np.frombuffer(text.tobytes().translate(bytes.maketrans(b",.", b".!")), np.uint8)
    try:
        valid = is_plain.astype("<u2").view(bool)  # each followed by False, for its separator
        parsed = _strings(offsets, text, valid).cast(pa.float64())
        with np.errstate(over="ignore", invalid="ignore"):
            numbers[:] = np.frombuffer(parsed.buffers()[1], float, len(valid))[::2]
    except pa.ArrowInvalid:  # such as a date
        is_plain[:] = False
    others = np.flatnonzero(~is_plain)
    numbers[others] = np.nan
    return np.extract(first[others] != ord(JOIN), others)


def meanings(texts: Sequence[str], notation: Notation) -> tuple[Array, Array, Array]:
    """Each cell's number, whether it is a word, and whether its text says more than the number."""

    def meaning(text: str) -> tuple[float, bool, bool]:
        if text[:1].isalpha() and text[-1].isdigit():  # most ids, and quickly
            return math.nan, True, True
        number = notation.number(text)
        if number is not None:
            return number, False, math.isinf(number)
        if is_missing(text):
            return math.nan, False, False
        return math.nan, text.casefold() not in NO_VALUE, True

    with np.errstate(over="ignore"):
        numbers, is_word, is_kept = np.array([*map(meaning, texts)], np.float32).reshape(-1, 3).T
    return numbers, is_word > 0, is_kept > 0


def _strings(offsets: Array, text: Array, valid: Array | None = None) -> pa.Array:
    """From buffers, since pyarrow.array would import pandas."""
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [bitmap, *map(pa.py_buffer, (offsets, text))])
