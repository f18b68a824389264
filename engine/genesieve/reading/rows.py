"""From lines to the rows of a table: separators, quotes, titles and the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import Notation, clean, is_missing, plain
from genesieve.reading.files import Line, damaged
from genesieve.reading.ledger import Ledger
from genesieve.words import some

# A row travels as one string, its cells joined by this: a list of 20,000 strings a row would be slow.
JOIN = "\x1f"
SEPARATORS = "\t;,| "
_QUOTED = re.compile(r'"[^"]*"')
_NOTATIONS = [Notation("."), Notation(",")]
HEAD_ROWS = 200
HEAD_SIZE = 200_000  # characters


def peek(lines: Iterable[Line]) -> tuple[list[Line], Iterator[Line]]:
    """The first lines, and all the lines."""
    lines = iter(lines)
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line[1])
        if len(head) >= HEAD_ROWS or (size > HEAD_SIZE and len(head) >= 8):
            break
    return head, chain(head, lines)


def separator_of(head: list[Line]) -> str:
    """The separator that gives the most lines the same number of cells."""
    lines = [_QUOTED.sub('"', line) for _, line in head if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines or [""]

    def agreement(separator: str) -> float:
        counts = Counter(
            len(line.split()) - 1 if separator == " " else line.count(separator) for line in lines
        )
        usual = max(counts, key=lambda count: (count > 0, counts[count]), default=0)
        agreeing = counts[usual] + (min(1, counts[usual - 1]) if usual > 1 else 0)  # R's header is one short
        # Spaces and commas occur within cells, so they must do clearly better than a tab.
        return agreeing * {"\t": 1.5, " ": 0.5}.get(separator, 1) if usual else 0

    best = max(SEPARATORS, key=agreement)
    # In a list of one column, a few lines have spaces and most have none.
    is_spaced = agreement(" ") >= 0.4 * len(lines) and (" " in lines[0].strip() or '" ' in lines[-1])
    return best if best != " " or is_spaced else "\t"


def split(lines: Iterable[Line], separator: str, name: str, quote: str = '"') -> Iterator[Line]:
    """Rows from lines. Only the part of a line up to its last quote goes through the slower csv module."""
    lines = iter(lines)
    expected = 0
    for number, line in lines:
        if separator == " ":
            line = " ".join(line.split())
        last = line.rfind(quote)
        odd = last >= 0 and line.count(quote) % 2
        if last < 0 or (
            odd and separator in line[last:] and _QUOTED.sub("", line).count(separator) == expected
        ):
            row = line.replace(separator, JOIN)  # a lone quote, as in 5" UTR, is part of its cell
        else:
            cut = -1 if odd else line.find(separator, last)
            start, rest = (line, "") if cut < 0 else (line[:cut], line[cut:])
            more = ("\n" + text for _, text in lines) if odd else ()
            reader = csv.reader(
                chain([start], more), delimiter=separator, quotechar=quote, skipinitialspace=True
            )
            try:
                row = JOIN.join(next(reader)) + rest.replace(separator, JOIN)
            except csv.Error:
                raise InputError(f"{name}, line {number}: a quote is never closed; remove it.") from None
        expected = expected or row.count(JOIN)
        yield number, row


def cells_of(row: str) -> list[str]:
    return [clean(cell) for cell in row.split(JOIN)]


def is_blank(row: str) -> bool:
    return not row.lstrip(JOIN + " \t\u00a0\x1a\0")


def _reach(row: str) -> int:
    """How many cells a row has, up to its last filled one."""
    row = row.rstrip(JOIN + " ")
    return row.count(JOIN) + 1 if row else 0


def from_header(rows: Iterable[Line], name: str, ledger: Ledger) -> Iterator[Line]:
    """The rows from the header on, without blank ones. A header that is one cell short is made whole."""
    head, rows = peek(rows)
    filled = [row for _, row in head if not is_blank(row)]
    if not filled:
        raise InputError(f"{name} has no rows: export or download it again.")
    reaches = sorted(map(_reach, filled[len(filled) // 2 :]))
    width = reaches[len(reaches) // 2]
    titles: list[str] = []
    for (number, header), following in zip(rows, [row for _, row in head[1:]] + [JOIN], strict=False):  # noqa: B007
        if is_blank(header):
            continue
        if len(titles) + 1 == len(filled) or not _is_title(header, following, width):
            break
        titles.append(clean(header.replace(JOIN, " ")))
    if titles := [title for title in titles if not title.startswith(("#", "sep=", "```"))]:
        ledger.note(f"{name}: skipped above the table: {some(titles, 3)}.")
    body = [row for at, row in head if at > number and not is_blank(row)]
    if _is_one_short(header, body):
        header = JOIN + header
    yield number, header
    yield from (row for row in rows if not is_blank(row[1]) and not row[1].startswith("```"))


def _is_one_short(header: str, body: list[str]) -> bool:
    """R gives the column of row names no cell in the header; Excel then pads that header at its end."""
    corner = plain(header.partition(JOIN)[0])
    has_merged_cells = JOIN * 2 in header.rstrip(JOIN)
    if not corner or vocabulary.ID.fullmatch(corner) or has_merged_cells:
        return False
    longer = [row for row in body if _reach(row) == _reach(header) + 1]
    if header.endswith(JOIN):  # or else it is the last column that has no name
        longer = [
            row
            for row in longer
            if not is_number(row.partition(JOIN)[0]) or is_number(row.rstrip(JOIN).rpartition(JOIN)[2])
        ]
    return len(longer) > len(body) / 2


def _is_title(row: str, following: str, width: int) -> bool:
    reach, cells = _reach(row), row.count(JOIN) + 1
    if reach >= width:
        return False
    if row.startswith("#") or cells < width - 1 or reach < min(3, width - 1):
        return True
    if row.partition(JOIN)[0].strip().endswith(":"):
        return True
    # In a narrow table a title is as long as R's header, which is one cell short. What follows tells.
    below = following.split(JOIN, 50)[:50]
    is_header = cells >= width or not below[0] or vocabulary.is_header(plain(below[0]))
    return reach <= 2 and is_header and not any(map(is_number, below))


def is_number(cell: str) -> bool:
    cell = cell.strip()
    return cell.isdecimal() or (
        not is_missing(cell) and any(each.number(cell) is not None for each in _NOTATIONS)
    )


def are_numbers(cells: Iterable[str]) -> bool:
    return all(map(is_number, filter(None, cells)))


def fitted(rows: Iterator[Line], name: str, pad: bool = False) -> Iterator[Line]:
    """Every row as wide as the header, or a refusal that names the row. With `pad`, short rows are filled."""
    head, rows = peek(rows)
    if not head:
        raise damaged(name)
    reaches = sorted(_reach(row) for _, row in head[1:]) or [0]
    width = max(_reach(head[0][1]), min(head[0][1].count(JOIN) + 1, reaches[-1]), reaches[len(reaches) // 2])
    for number, row in rows:
        cells = row.count(JOIN) + 1
        if cells != width:
            is_header = number == head[0][0]
            if row.startswith("#") and cells < width and not is_header:
                continue
            if _reach(row) > width or (cells < width and not pad and not is_header):
                raise InputError(
                    f"{name}, line {number} ({some(cells_of(row)[:1])}) has {cells:,} cells where the table "
                    f"has {width:,}: mend that line, or if the file was cut short, get it again."
                )
            row = row.rsplit(JOIN, cells - width)[0] if cells > width else row + JOIN * (width - cells)
        yield number, row
