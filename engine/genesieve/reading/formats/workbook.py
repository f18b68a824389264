"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from genesieve.errors import InputError
from genesieve.reading.cells import as_text
from genesieve.reading.files import File, Line, damaged
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import grid_of
from genesieve.reading.rows import JOIN, from_header
from genesieve.reading.sheets import Sheet, not_a_sheet, sheet_of
from genesieve.words import some


def table(file: File, ledger: Ledger) -> Table:
    worksheets = _worksheets(file, ledger)
    title = _chosen(worksheets, file.name, ledger)
    worksheet = worksheets.pop(title)
    rows = from_header(_rows(worksheet), file.name, ledger)
    grid = grid_of(rows, file.name, ledger, ",", worksheet.height)
    if worksheet.width == 256:
        ledger.note(f"{file.name} is exactly as wide as old Excel allows: it may have been cut off.")
    lesser = {title: each for title, each in worksheets.items() if not _rivals(each, worksheet)}
    return Table(file.name, "workbook", grid, beside=lambda: _sheets(lesser, file.name, ledger))


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    worksheets = _worksheets(file, ledger)
    if len(worksheets) == 1:
        return [sheet_of(_rows(*worksheets.values()), file.name, ledger)]
    if found := _sheets(worksheets, file.name, ledger):
        return found
    raise not_a_sheet(file.name)


def _sheets(worksheets: dict[str, CalamineSheet], name: str, ledger: Ledger) -> list[Sheet]:
    """Of several worksheets, those that are tables, and not a page of notes or a matrix."""
    found = []
    for title, each in worksheets.items():
        if _numbers_in(each) < 0.8 * (each.height - 1) * (each.width - 1) or min(each.height, each.width) < 4:
            with suppress(InputError):
                found.append(sheet_of(_rows(each), f"{name} ({title})", ledger))
    return found


def _worksheets(file: File, ledger: Ledger) -> dict[str, CalamineSheet]:
    """Those that are not empty, by title."""
    with _refusing(file.name):
        if file.head.startswith(b"PK"):
            _check_size(file, ledger)
        book = CalamineWorkbook.from_filelike(file.rewound())
        titles = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        worksheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
    if not any(each.height for each in worksheets.values()):
        raise InputError(f"{file.name} has only empty worksheets: save it again.")
    return {title: each for title, each in worksheets.items() if each.height}


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        if "password" in str(error).lower():
            raise InputError(f"{name} is locked with a password: save a copy without one.") from None
        raise damaged(name) from None


def _check_size(file: File, ledger: Ledger) -> None:
    """A worksheet is loaded whole, as a full rectangle, so look first at the size that it declares."""
    archive = zipfile.ZipFile(file.rewound())
    ledger.limits.check_bytes(file.name, sum(member.file_size for member in archive.infolist()))
    for member in archive.namelist():
        if "/worksheets/" in member and member.endswith(".xml"):
            with archive.open(member) as xml:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                ledger.limits.check_table(file.name, int(corner[2]), width)


def _chosen(worksheets: dict[str, CalamineSheet], name: str, ledger: Ledger) -> str:
    ledger.worksheets = titles = list(worksheets)
    if (title := ledger.options.worksheet) is None:
        title = max(titles, key=lambda title: _numbers_in(worksheets[title]))
        if len(rivals := [each for each in titles if _rivals(worksheets[each], worksheets[title])]) > 1:
            raise InputError(
                f"{name} has several tables ({some(rivals)}): choose the worksheet.", "worksheet", titles
            )
        if len(titles) > 1:
            ledger.note(f"{name}: read the worksheet {title}, which has the most numbers.")
    elif title not in worksheets:
        raise InputError(
            f"{name} has no worksheet {title}: choose among {some(titles)}.", "worksheet", titles
        )
    ledger.decided["worksheet"] = title
    return title


def _rivals(worksheet: CalamineSheet, largest: CalamineSheet) -> bool:
    return 3 * _numbers_in(worksheet) > _numbers_in(largest)


def _numbers_in(worksheet: CalamineSheet) -> float:
    top = worksheet.to_python(nrows=30)
    return sum(isinstance(cell, float | int) for row in top for cell in row) * worksheet.height / len(top)


def _rows(worksheet: CalamineSheet) -> Iterator[Line]:
    rows: Iterator[Sequence[object]] = worksheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        cells = [cell.value if isinstance(cell, CellError) else as_text(cell) for cell in row]
        yield number, JOIN.join(cells)
