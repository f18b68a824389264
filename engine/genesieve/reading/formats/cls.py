"""GenePattern's CLS: labels without sample names, in the order of the matrix."""

import re

from genesieve.errors import InputError
from genesieve.reading.cells import clean
from genesieve.reading.files import File
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.sheets import Sheet
from genesieve.words import some


def table(file: File, ledger: Ledger) -> Table:
    raise InputError(
        f"{file.name} holds labels and no values: give it as the sample sheet, beside its matrix."
    )


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    first, *lines = (line.strip() for _, line in file.lines() if line.strip())
    if first.startswith("#numeric"):
        profiles = (part.partition("\n") for part in "\n".join(lines).split("#")[1:])
        columns = {clean(name): values.split() for name, _, values in profiles}
    else:
        names, codes = _words(lines[0].lstrip("#")), [code for line in lines[1:] for code in _words(line)]
        announced, size = map(int, _words(first)[:2])
        if announced != len(codes):
            raise InputError(f"{file.name} announces {announced} labels but has {len(codes)}: correct it.")
        if len(names) > size and not set(codes) <= set(names):
            raise InputError(
                f"{file.name} announces {size} classes but names {len(names)} ({some(names)}): "
                "write each name without spaces."
            )
        classes = _classes(names, list(dict.fromkeys(codes)), file.name, ledger)
        columns = {"class": [classes[code] for code in codes]}
    if len({len(values) for values in columns.values()}) != 1:
        raise InputError(f"{file.name} does not give one value a sample under each name: correct it.")
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return [Sheet(file.name, [list(columns), *rows], nameless=True, label=next(iter(columns)))]


def _words(line: str) -> list[str]:
    return [clean(word) for word in re.split(r"[\s,]+", line) if word]


def _classes(names: list[str], codes: list[str], file: str, ledger: Ledger) -> dict[str, str]:
    """Each code's class. `codes` are in order of first appearance."""
    as_written = {code: code for code in codes}
    is_numbered = all(code.isdecimal() for code in codes)
    if not names or (set(codes) <= set(names) and (not is_numbered or codes == names)):
        return as_written
    readings = {}
    if len(codes) == len(names):
        readings["by-appearance"] = dict(zip(codes, names, strict=True))
    if is_numbered:
        numbers = sorted(map(int, codes))
        first = int(numbers[0] > 0 and numbers[-1] == len(names))  # some count from 1
        if numbers[-1] - first < len(names):
            readings["by-number"] = {code: names[int(code) - first] for code in codes}
    if not readings:
        raise InputError(f"{file} names {some(names)} but its labels are {some(codes)}: make them agree.")
    one, *other = readings.values()
    if not other or one == other[0] or other[0] == as_written:
        return other[0] if other else one
    if ledger.options.codes:
        return readings[ledger.options.codes]
    code = next(code for code in codes if one[code] != other[0][code])
    raise InputError(
        f"In {file}, code {code} is {other[0][code]} if the names are listed by number, but {one[code]} if "
        "by first appearance: say which.",
        option="codes",
        choices=["by-number", "by-appearance"],
    )
