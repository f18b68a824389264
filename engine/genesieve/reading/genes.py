"""Gene ids made unique, and their symbols and descriptions, from the matrix or an annotation table."""

import re
from collections import Counter
from typing import NamedTuple

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import numbered, plain
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import are_numbers
from genesieve.reading.sheets import Sheet
from genesieve.words import counted, some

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
        added = _symbols_and_descriptions(_annotated(names, annotation, ledger), names)
        if not any(added):
            raise InputError(f"{annotation[0].name} has no symbols or descriptions: name a column so.")
        symbols, descriptions = _filled(added[0], symbols), _filled(added[1], descriptions)
    # Firehose writes SYMBOL|Entrez, and some pipelines Ensembl|SYMBOL.
    if symbols is None and all(name.count("|") == 1 for name in names):
        symbols = [next(filter(_is_symbol, name.split("|")), "") for name in names]
    if repeated := [name for name, size in Counter(names).items() if size > 1]:
        many = counted(len(repeated), "gene id")
        ledger.note(f"{many} repeated ({some(repeated, 3)}): each is kept, the second as ID (2).")
        symbols = _filled(
            symbols, [name if name != own else "" for name, own in zip(names, ids, strict=True)]
        )
    if dates := sorted(filter(vocabulary.EXCEL_DATE.fullmatch, {*names, *(symbols or ())})):
        many = counted(len(dates), "gene name")
        ledger.note(f"Excel seems to have turned {many} into dates, kept as they are: {some(dates)}.")
    return Genes(ids, symbols, descriptions)


def _is_symbol(text: str) -> bool:
    return bool(re.fullmatch(r"(?!ENS[A-Z]*\d)(?=.*[A-Za-z])[^\s]{1,20}", text))


def _filled(first: list[str] | None, second: list[str] | None) -> list[str] | None:
    return [a or b for a, b in zip(first, second, strict=True)] if first and second else first or second


def _symbols_and_descriptions(about: Columns, names: list[str]) -> tuple[list[str] | None, list[str] | None]:
    """By their headers and what they hold; one or two columns with other headers, by what they hold."""
    texts = {plain(key): cells for key, cells in about.items() if cells != names and not are_numbers(cells)}
    by_symbol = sorted(filter(vocabulary.SYMBOL.fullmatch, texts), key=lambda key: "symbol" not in key)
    described = list(filter(vocabulary.DESCRIPTION.fullmatch, texts))
    varied = [key for key in texts if len(set(texts[key])) > len(names) / 4]
    unclaimed = [key for key in varied if not vocabulary.ABOUT_GENE.fullmatch(key)]
    symbols = descriptions = None
    for key in by_symbol + described + (unclaimed if len(unclaimed) <= 2 else []):
        cells = [cell for cell in texts[key][:: 1 + len(names) // 500] if cell]
        are_symbols = sum(_is_symbol(cell.partition(" /// ")[0]) for cell in cells) > 0.8 * len(cells)
        # GTEx has the symbols of Ensembl ids under Description, and Bioconductor prose under GENENAME.
        if are_symbols and symbols is None and (key not in described or names[0].startswith("ENS")):
            symbols = texts[key]
        elif descriptions is None and (key in described or not are_symbols):
            descriptions = texts[key]
    return symbols, descriptions


def _key(name: str) -> str:
    """An id without its case or its version."""
    return re.sub(r"^(ens[a-z]*\d+|[nx][mr]_\d+)\.\d+$", r"\1", name.casefold())


def _with_header(sheet: Sheet, keys: set[str]) -> Sheet:
    first = sheet.rows[0]
    is_gene = keys.intersection(map(_key, first)) and not any(
        vocabulary.is_header(plain(cell)) for cell in first
    )
    return sheet.headless if is_gene else sheet


def _annotated(names: list[str], sheets: list[Sheet], ledger: Ledger) -> Columns:
    """The annotation's other columns, a value a gene. Its key is the column that has most of their ids."""
    keys = list(map(_key, names))
    wanted = set(keys)
    sheets = [_with_header(sheet, wanted) for sheet in sheets]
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
        ledger.note(f"{sheet.name} lacks {counted(lacking, 'gene')} of the matrix's {len(names):,}.")
    return {
        name: ["" if row is None else cells[row] for row in found]
        for name, cells in sheet.columns.items()
        if name != key
    }
