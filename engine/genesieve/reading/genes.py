"""Gene ids made unique, and their symbols and descriptions, from the matrix or an annotation table."""

import re
from collections import Counter
from typing import NamedTuple

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import numbered, plain
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger, count, some
from genesieve.reading.rows import is_number
from genesieve.reading.sheets import Sheet

Columns = dict[str, list[str]]


class Genes(NamedTuple):
    ids: list[str]
    symbols: list[str] | None
    descriptions: list[str] | None


def genes_of(matrix: Matrix, annotation: list[Sheet], ledger: Ledger) -> Genes:
    names = matrix.genes
    ids = numbered(names)
    symbols, descriptions = _symbols_and_descriptions(matrix.about_genes, names)
    if annotation:
        more_symbols, more_descriptions = _symbols_and_descriptions(
            _annotated(names, annotation, ledger), names
        )
        if not more_symbols and not more_descriptions:
            raise InputError(
                f"{annotation[0].name} says nothing of these genes: give it a column named symbol or description."
            )
        symbols, descriptions = _filled(more_symbols, symbols), _filled(more_descriptions, descriptions)
    if ids != names:
        repeated = [name for name, size in Counter(names).items() if size > 1]
        ledger.note(
            f"{count(len(repeated), 'gene id')} repeated ({some(repeated, 3)}): each is kept, the second as ID (2)."
        )
        symbols = _filled(symbols, [name if name != id else "" for name, id in zip(names, ids, strict=True)])
    if dates := [name for name in {*names, *(symbols or ())} if vocabulary.EXCEL_DATE.fullmatch(name)]:
        ledger.note(
            f"Excel seems to have turned {count(len(dates), 'gene name')} into dates, kept as they are: {some(sorted(dates))}."
        )
    # Firehose writes SYMBOL|Entrez, and some pipelines ENSG...|SYMBOL.
    if symbols is None and all(name.count("|") == 1 for name in names):
        symbols = [next((part for part in name.split("|") if _is_symbol(part)), "") for name in names]
    return Genes(ids, symbols, descriptions)


def _is_symbol(text: str) -> bool:
    return bool(re.fullmatch(r"(?!ENS[A-Z]*\d)(?=.*[A-Za-z])[^\s]{1,20}", text))


def _filled(first: list[str] | None, second: list[str] | None) -> list[str] | None:
    return [a or b for a, b in zip(first, second, strict=True)] if first and second else first or second


def _symbols_and_descriptions(about: Columns, names: list[str]) -> tuple[list[str] | None, list[str] | None]:
    """By their headers; a lone column of text with some other header, by what it holds."""
    texts = {
        plain(key): cells
        for key, cells in about.items()
        if cells != names and not all(map(is_number, filter(None, cells)))
    }
    by_symbol = sorted(filter(vocabulary.SYMBOL.fullmatch, texts), key=lambda key: "symbol" not in key)
    described = list(filter(vocabulary.DESCRIPTION.fullmatch, texts))
    unclaimed = [
        key
        for key in texts
        if not vocabulary.ABOUT_GENE.fullmatch(key) and len(set(texts[key])) > len(names) / 4
    ]
    symbols = descriptions = None
    for key in by_symbol + described + (unclaimed if len(unclaimed) <= 2 else []):
        cells = [cell for cell in texts[key][:: 1 + len(names) // 500] if cell]
        are_symbols = sum(_is_symbol(cell.partition(" /// ")[0]) for cell in cells) > 0.8 * len(cells)
        # GTEx and others put symbols under Description, and Bioconductor descriptions under GENENAME.
        if (
            are_symbols
            and symbols is None
            and (key not in described or all(name.startswith("ENS") for name in names[:20]))
        ):
            symbols = texts[key]
        elif descriptions is None and (key in described or not are_symbols):
            descriptions = texts[key]
    return symbols, descriptions


def _key(name: str) -> str:
    """An id without its case or its version."""
    return re.sub(r"^(ens[a-z]*\d+|[nx][mr]_\d+)\.\d+$", r"\1", name.casefold())


def _annotated(names: list[str], sheets: list[Sheet], ledger: Ledger) -> Columns:
    """The annotation's other columns, a value a gene. Its key is the column that has the most of their ids."""
    keys = list(map(_key, names))
    wanted = set(keys)
    sheets = [
        sheet.headless
        if wanted & set(map(_key, sheet.rows[0]))
        and not any(vocabulary.ID.fullmatch(plain(cell)) for cell in sheet.rows[0])
        else sheet
        for sheet in sheets
    ]
    sheet, key = max(
        ((sheet, key) for sheet in sheets for key in sheet.columns),
        key=lambda each: len(wanted.intersection(map(_key, set(each[0].columns[each[1]])))),
    )
    listed = sheet.columns[key]
    rows = {_key(name): row for row, name in reversed(list(enumerate(listed)))}
    exact = {name: row for row, name in reversed(list(enumerate(listed)))}
    found = [exact.get(name, rows.get(spelled)) for name, spelled in zip(names, keys, strict=True)]
    if (lacking := found.count(None)) == len(names):
        raise InputError(
            f"No gene of the matrix ({some(names, 3)}) is in {sheet.name} ({some(listed, 3)}): "
            "give an annotation with the same kind of id."
        )
    if lacking:
        ledger.note(f"{sheet.name} lacks {count(lacking, 'gene')} of the matrix's {len(names):,}.")
    return {
        name: ["" if row is None else cells[row] for row in found]
        for name, cells in sheet.columns.items()
        if name != key
    }
