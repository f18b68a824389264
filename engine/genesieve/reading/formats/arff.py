"""Weka's ARFF, dense or sparse: a row a sample."""

import re
from collections.abc import Iterator
from itertools import chain

from genesieve.errors import InputError
from genesieve.reading.files import File, Line
from genesieve.reading.formats.gct import sheets as sheets
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import JOIN, peek, split

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
PAIR = re.compile(rf"(\d+)\s+({QUOTED}|[^,}}]+)")


def table(file: File, ledger: Ledger) -> Table:
    height = file.count_lines()
    lines = ((number, line.strip()) for number, line in file.lines() if line.strip()[:1] not in ("", "%"))
    names, types = [], []
    for number, line in lines:  # noqa: B007
        if line.lower().startswith("@data"):
            break
        if attribute := ATTRIBUTE.fullmatch(line):
            names.append(_unquoted(attribute[1]))
            types.append(attribute[2])
            ledger.limits.check_table(file.name, 1, len(names))
    head, body = peek(lines)
    if not head or not names:
        raise InputError(f"{file.name} has no attributes or no @data: if it was cut short, get it again.")
    if head[0][1].startswith("{"):
        rows = _sparse(body, types, file.name)
    else:
        quote = '"' if any(re.search(r'(^|,)\s*"', line) for _, line in head) else "'"
        rows = split(body, "," if "," in head[0][1] else " ", file.name, quote)
    grid = grid_of(chain([(number, JOIN.join(names))], rows), file.name, ledger, ",", height)
    described = [at for at, kind in enumerate(types) if not re.match("(?i)numeric|real|integer", kind)]
    return Table(
        file.name,
        "ARFF",
        grid,
        orientation="samples-in-rows",
        label=names[-1] if types[-1].startswith("{") else None,
        described_columns=described,
    )


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(QUOTED, text) else text


def _sparse(lines: Iterator[Line], types: list[str], name: str) -> Iterator[Line]:
    # What a sparse row omits is zero, and for a nominal attribute zero means its first value.
    zeros = [_unquoted(kind.strip("{}").split(",")[0]) if kind.startswith("{") else "0" for kind in types]
    for number, line in lines:
        cells = zeros.copy()
        pairs = PAIR.findall(line)
        if not line.endswith("}") or any(int(index) >= len(cells) for index, _ in pairs):
            raise InputError(f"{name}, line {number} does not fit the attributes: mend that line.")
        for index, value in pairs:
            cells[int(index)] = _unquoted(value)
        yield number, JOIN.join(cells)
