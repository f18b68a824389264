"""Rows of text to numbers, quickly: Arrow parses what looks like a number, and Python the rest."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from genesieve.reading.cells import NO_VALUE, Notation, clean, is_missing, notation_of
from genesieve.reading.files import Line
from genesieve.reading.grid import Grid, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import JOIN, fitted, peek
from genesieve.records import Array

BLOCK = 1 << 17  # cells parsed at a time


class _Block(NamedTuple):
    start: int  # its first row
    offsets: Array  # the cells as Arrow lays out strings: where each starts,
    text: bytes  # and their bytes end to end
    as_text: Array  # the cells whose text is kept even if it is a number


def grid_of(rows: Iterator[Line], name: str, ledger: Ledger, separator: str, height: int) -> Grid:
    """Parse rows, header first. `height` is about how many there are, to refuse too many at once."""
    head, rows = peek(fitted(rows, name))
    header = head[0][1].split(JOIN)
    ledger.limits.check_table(name, height - head[0][0], len(header))
    notation = _notation([row for _, row in head[1:]], separator, name, ledger)
    text_columns = np.array([True, *map(ledger.may_describe, header[1:])])
    numbers = np.empty((height + 2, len(header)), np.float32)
    lines: list[int] = []
    kept, parsing = [], None
    with ThreadPoolExecutor(1) as thread:  # parses one block while the next is split
        while some := list(islice(rows, max(1, BLOCK // len(header)))):
            block = _block([row for _, row in some], len(lines), text_columns, ledger)
            lines += [number for number, _ in some]
            ledger.limits.check_table(name, len(lines), len(header))
            if parsing:
                kept.append(parsing.result())
                # A column of dates need not slow every block.
                words = np.bincount(kept[-1].columns[kept[-1].is_word], minlength=len(header))
                text_columns |= words > max(2, len(some) / 2)
            if len(lines) > len(numbers):
                numbers = np.concatenate([numbers, np.empty((len(lines), len(header)), np.float32)])
            parsing = thread.submit(_parse, block, notation, numbers[block.start : len(lines)])
    assert parsing
    return Grid(numbers[: len(lines)], Texts.join([*kept, parsing.result()]), lines)


def _notation(rows: list[str], separator: str, name: str, ledger: Ledger) -> Notation:
    if ledger.options.decimal:
        return Notation.of(ledger.options.decimal)
    cells = (cell for row in rows for cell in row.split(JOIN, 2000)[1:2000])
    notation = notation_of(islice(cells, 10_000), separator, name)
    if notation.decimal == ",":
        ledger.decided["decimal"] = "comma"
    return notation


def _block(rows: list[str], start: int, text_columns: Array, ledger: Ledger) -> _Block:
    joined = JOIN.join([*rows, ""]).encode(errors="replace")
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord(JOIN))
    offsets = np.arange(1, -len(ends), -1, np.int32)
    offsets[0] = 0
    offsets[1:] += ends.astype(np.int32)
    as_text = np.tile(text_columns, (len(rows), 1))
    as_text[[ledger.may_describe(row[: row.find(JOIN)]) for row in rows]] = True
    as_text[0] |= start == 0
    return _Block(start, offsets, joined.translate(None, JOIN.encode()) or b" ", as_text.ravel())


def _parse(block: _Block, notation: Notation, out: Array) -> Texts:
    """Fill `out` with the block's numbers, and return its texts to keep."""
    numbers = out.reshape(-1)
    others = _parse_plain(block, notation, numbers)
    cells = _strings(block.offsets, block.text)
    distinct = cells.take(pa.Array.from_buffers(pa.int64(), len(others), [None, pa.py_buffer(others)]))
    distinct = distinct.dictionary_encode()
    which = np.frombuffer(distinct.indices.buffers()[1] or b"", np.int32, len(others))
    texts = np.array([clean(cell) for cell in distinct.dictionary.to_pylist()], object)
    values, is_word, is_kept = meanings(texts.tolist(), notation)
    numbers[others] = values[which]
    keep = is_kept[which] | block.as_text[others]
    rows, columns = np.divmod(others[keep].astype(np.int32), np.int32(out.shape[1]))
    return Texts(rows + block.start, columns, texts[which[keep]], is_word[which[keep]])


def _parse_plain(block: _Block, notation: Notation, numbers: Array) -> Array:
    """Parse the cells that begin and end as numbers do. Return the places of the other filled ones."""
    starts, ends, raw = block.offsets[:-1], block.offsets[1:], np.frombuffer(block.text, np.uint8)
    first, last = raw.take(starts, mode="clip"), raw.take(ends - 1)
    filled = ends > starts
    is_plain = (first >= ord("-")) & (first <= ord("9")) & (last >= ord("0")) & (last <= ord("9"))
    is_plain &= filled & ~block.as_text
    text = block.text.translate(bytes.maketrans(b",.", b".!")) if notation.decimal == "," else block.text
    try:
        parsed = _strings(block.offsets, text, is_plain).cast(pa.float64())
        with np.errstate(over="ignore", invalid="ignore"):
            numbers[:] = np.frombuffer(parsed.buffers()[1], float, len(numbers))
    except pa.ArrowInvalid:  # such as a date
        is_plain[:] = False
    numbers[~is_plain] = np.nan
    return np.flatnonzero(filled & ~is_plain)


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


def _strings(offsets: Array, text: bytes, valid: Array | None = None) -> pa.Array:
    """From buffers, since pyarrow.array would import pandas."""
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [bitmap, *map(pa.py_buffer, (offsets, text))])
