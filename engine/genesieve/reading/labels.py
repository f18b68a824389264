"""Choosing the label among the columns, and reading it as classes or as a quantity."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

import numpy as np

from genesieve.dataset import Column
from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import NO_VALUE, Notation, clean, notation_of, plain
from genesieve.reading.ledger import Ledger
from genesieve.reading.rows import is_number
from genesieve.records import Array
from genesieve.words import some

FEW = 10  # distinct values
MOST_LISTED = 50  # values of a column


def spelling(value: str) -> str:
    """What the ways to type one class have in common: Tumor, tumor and 'tumor.'; 1 and 1.0."""
    value = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return re.sub(r"(?<=\d)[.,]0+$|(?<=\w)\.$", "", value)


def unified(values: list[str]) -> list[str]:
    """Each value in the commonest spelling of its class."""
    sizes = Counter(values)
    if len(sizes) < 2:
        return values
    spellings = defaultdict(list)
    for value in sorted(sizes, key=lambda value: (-sizes[value], len(value), value.isupper(), value)):
        spellings[spelling(value)].append(value)
    usual = {value: alike[0] for alike in spellings.values() for value in alike}
    return [usual[value] for value in values]


def column_of(name: str, values: list[str]) -> Column:
    sizes = Counter(unified(values))
    missing = sizes.pop("", 0)
    kind = _kind(plain(name), list(sizes), len(values) - missing)
    commonest = dict(sizes.most_common(MOST_LISTED))
    return Column(name=name, kind=kind, counts=commonest, distinct=len(sizes), missing=missing)


def _kind(name: str, values: list[str], samples: int) -> Literal["classes", "quantity", "ids", "constant"]:
    """`values` are distinct."""
    if len(values) <= 2:
        return "classes" if len(values) == 2 else "constant"
    if vocabulary.ID.fullmatch(name) and len(values) > samples / 4:
        return "ids"
    numbers = list(filter(is_number, values))
    if len(numbers) > 0.8 * len(values):
        are_whole = all(re.fullmatch(r"[-+]?\d+([.,]0*)?", number) for number in numbers)
        return "classes" if are_whole and len(values) <= min(FEW, samples / 2) else "quantity"
    is_named = vocabulary.LABEL.fullmatch(name) or vocabulary.LABEL_LIKE.fullmatch(name)
    return "ids" if len(values) > max(0.6 * samples, FEW if is_named else 0) else "classes"


def label_choices(columns: list[Column]) -> list[str]:
    """The columns that could be a label, likeliest first."""
    usable = [each for each in columns if each.kind in ("classes", "quantity")]
    return [each.name for each in sorted(usable, key=lambda each: (_rank(each), each.missing))]


def _rank(column: Column) -> int:
    name = plain(column.name)
    if vocabulary.LABEL.fullmatch(name):
        return 0
    if vocabulary.LABEL_LIKE.fullmatch(name):
        return 1
    if vocabulary.NUISANCE.fullmatch(name) or vocabulary.ID.fullmatch(name):
        return 4
    return 2 if column.kind == "classes" else 3


def guess_label(columns: list[Column]) -> str | None:
    """The one column that is called the label, or else called like one, or else that could be one."""
    ranked = defaultdict(list)
    for column in columns:
        is_said = _rank(column) == 0 and column.distinct
        is_covariate = column.kind == "quantity" and vocabulary.COVARIATE.fullmatch(plain(column.name))
        if is_said or (column.kind in ("classes", "quantity") and not is_covariate):
            ranked[_rank(column)].append(column.name)
    best = next((ranked[rank] for rank in range(4) if ranked[rank]), [])
    best = [name for name in best if name.lower() == "label"] or best
    return best[0] if len(best) == 1 else None


def find_column(name: str, names: Iterable[str], option: str, choices: list[str]) -> str:
    """The column that an option means, whatever its case and punctuation."""
    names = list(names)
    alike = [name] if name in names else [each for each in names if plain(each) == plain(name)]
    if len(alike) == 1:
        return alike[0]
    remedy = f"choose among {some(choices, 8)}" if choices else "add a sample sheet that has it"
    raise InputError(f"There is no column {name} for the {option}: {remedy}.", option, choices)


def as_quantity(name: str, values: list[str], ledger: Ledger) -> Array:
    """NaN where missing."""
    values = ["" if value.casefold() in NO_VALUE else value for value in values]
    try:
        notation = notation_of(values, ",", f"the column {name}")
    except InputError:
        if not (mark := ledger.options.decimal or ledger.decided.get("decimal")):
            raise
        notation = Notation.of(mark)
    numbers = {value: notation.number(value) if value else math.nan for value in values}
    if words := [value for value, number in numbers.items() if number is None or math.isinf(number)]:
        raise InputError(
            f"The label {name} is not a number throughout ({some(words, 3)}): correct or empty those cells, "
            "or read it as classes.",
            option="outcome",
            choices=["classes"],
        )
    return np.array([numbers[value] for value in values])


def as_classes(name: str, values: list[str], ledger: Ledger) -> list[str]:
    """Empty where missing."""
    classes = unified(values)
    usual = dict(zip(values, classes, strict=True))
    if respelled := [f"{value} as {usual[value]}" for value in usual if value != usual[value]]:
        ledger.note(f"Read {some(respelled)} in {name}.")
    return classes


def merged(classes: list[str], ledger: Ledger) -> tuple[list[str], list[bool]]:
    """The classes after `merge`, and whether `drop` takes each sample, by its old class or its new."""
    merge = {spelling(old): clean(new) for old, new in ledger.options.merge.items() if clean(new)}
    renamed = unified([merge.get(spelling(name), name) for name in classes])
    names = sorted(set(classes) - {""})
    for option, asked in (("merge", ledger.options.merge), ("drop", ledger.options.drop)):
        known = set(map(spelling, {*names, *renamed}))
        if unknown := [name for name in asked if spelling(name) not in known]:
            raise InputError(
                f"There is no class {unknown[0]} to {option}: choose among {some(names, 8)}.",
                option,
                names[:MOST_LISTED],
            )
    drop = set(map(spelling, ledger.options.drop))
    pairs = zip(classes, renamed, strict=True)
    return renamed, [spelling(old) in drop or spelling(new) in drop for old, new in pairs]
