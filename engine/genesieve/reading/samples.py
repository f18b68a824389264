"""Joining a sample sheet to the matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import plain
from genesieve.reading.labels import spelling
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger, count, some
from genesieve.reading.matching import Match, barcode, match
from genesieve.reading.rows import is_number
from genesieve.reading.sheets import Sheet

MOST_KEYS = 200  # columns of a sheet that are tried as its names


@dataclass
class Joined:
    """A sheet's columns, a value for each sample of the matrix."""

    columns: dict[str, list[str]] = field(default_factory=dict)
    label: str | None = None
    absent: set[int] = field(default_factory=set)  # the samples that the sheet lacks
    conflicts: dict[str, str] = field(default_factory=dict)  # for a column, how its rows disagree on a sample
    by_patient: list[int] = field(default_factory=list)  # normal tissues that took their patient's row


class _Candidate(NamedTuple):
    sheet: Sheet
    key: str
    found: Match


def join_sheet(matrix: Matrix, sheets: list[Sheet], ledger: Ledger, is_required: bool) -> Joined:
    """By name. By position only where the sheet has no names at all."""
    named = [sheet for sheet in sheets if not sheet.nameless]
    best = _best(matrix.samples, named, ledger)
    for names in matrix.about_samples.values():  # such as the titles in a series matrix
        if best is None and len(set(names)) == len(names) and not all(map(is_number, names)):
            best = _best(names, named, ledger)
    if best and (is_required or best.found.matched > len(matrix.samples) / 2):
        return _by_name(matrix.samples, best, ledger)
    return _by_position(matrix.samples, sheets[0], ledger) if is_required else Joined()


def _candidates(samples: list[str], sheets: list[Sheet], ledger: Ledger) -> Iterator[_Candidate]:
    for sheet in sheets:
        ways = [sheet]
        if (in_header := match(samples, sheet.rows[0]).matched) > 1 or in_header == len(samples):
            ways.append(sheet.turned)
        for way in ways:
            for key, names in list(way.columns.items())[:MOST_KEYS]:
                is_id = vocabulary.ID.fullmatch(plain(key))
                if not ledger.is_label(plain(key)) and (is_id or len(set(names)) > len(names) / 4):
                    found = match(samples, names)
                    # A few numbers in common with an age or a count are chance.
                    is_chance = (
                        not is_id
                        and found.matched < len(samples) / 2
                        and all(map(is_number, filter(None, names)))
                    )
                    if found.matched and not is_chance:
                        yield _Candidate(way, key, found)


def _best(samples: list[str], sheets: list[Sheet], ledger: Ledger) -> _Candidate | None:
    candidates = list(_candidates(samples, sheets, ledger))
    most = max((each.found.matched for each in candidates), default=0)

    def merit(candidate: _Candidate) -> tuple[int, ...]:
        """A patient's id matches more samples than their own ids do, but less surely."""
        sheet, key, found = candidate
        fields = max(len(barcode(name)) for name in sheet.columns[key][:50])
        is_id = bool(vocabulary.ID.fullmatch(plain(key)))
        is_numbers = all(map(is_number, sheet.columns[key][:50]))
        return (
            found.matched >= most / 2,
            is_id and is_numbers,
            min(fields, 3),
            found.matched,
            found.exact,
            is_id,
        )

    best = max(candidates, key=merit, default=None)
    if best and match(samples, [best.key]).matched and best.key not in ("", "column 1"):
        headless = best.sheet.headless
        key = list(headless.columns)[list(best.sheet.columns).index(best.key)]
        return max(
            best,
            _Candidate(headless, key, match(samples, headless.columns[key])),
            key=lambda each: each.found.matched,
        )
    return best


def _by_name(samples: list[str], best: _Candidate, ledger: Ledger) -> Joined:
    sheet, key, found = best
    keys = sheet.columns[key]
    joined = Joined(absent={at for at, rows in enumerate(found.rows) if not rows})
    for name, cells in sheet.columns.items():
        values = []
        for sample, rows in zip(samples, found.rows, strict=True):
            said = list({spelling(cells[row]): cells[row] for row in rows if cells[row]}.values())
            if len(said) > 1:
                joined.conflicts.setdefault(
                    name, f"{sheet.name} gives {sample} more than one {name} ({some(said)})"
                )
            values.append(said[0] if len(said) == 1 else "")
        if name != key or values != samples or plain(name) in ledger.named:
            joined.columns[name] = values
    if found.loose:
        name, other = found.loose[0]
        ledger.note(
            f"Matched {count(len(found.loose), 'sample name')} to the sheet loosely, such as {name} to {other}."
        )
    if joined.absent:
        lacking = [samples[at] for at in sorted(joined.absent)]
        ledger.note(f"{sheet.name} lacks {count(len(lacking), 'sample')} of the matrix: {some(lacking)}.")
    used = {row for rows in found.rows for row in rows}
    ledger.unmatched = list(dict.fromkeys(name for row, name in enumerate(keys) if name and row not in used))
    if ledger.unmatched:
        ledger.note(
            f"The matrix lacks {count(len(ledger.unmatched), 'name')} of {sheet.name}: {some(ledger.unmatched)}."
        )
    joined.by_patient = [
        at
        for at, rows in enumerate(found.rows)
        if rows and tissue(samples[at]) == "normal" and len(barcode(keys[rows[0]])) == 2
    ]
    return joined


def tissue(sample: str) -> str:
    """What a TCGA barcode's sample type says."""
    code = barcode(sample)[2:3]
    return {"0": "tumor", "1": "normal"}.get(code[0][0], "") if code else ""


def _by_position(samples: list[str], sheet: Sheet, ledger: Ledger) -> Joined:
    if len(sheet.rows) == 1:
        sheet = sheet.turned
    first = sheet.rows[0]
    if not sheet.nameless and (
        any(row[0] == first[0] for row in sheet.rows[1:]) or all(map(is_number, first))
    ):
        sheet = sheet.headless
    for name, cells in () if sheet.nameless else sheet.columns.items():
        is_ids = vocabulary.ID.fullmatch(plain(name)) or (
            len(set(cells)) > max(2, len(cells) / 2) and not all(map(is_number, filter(None, cells)))
        )
        if is_ids or (name == "column 1" and len(first) > 1) or len(first) > 2 * len(cells):
            names = first[1:] if len(first) > 2 * len(cells) else cells
            raise InputError(
                f"No sample of the matrix ({some(samples, 3)}) is in {sheet.name} ({some(names, 3)}): "
                "give both files the same names, or check which way round the matrix is."
            )
    if len(sheet.rows) - 1 != len(samples):
        raise InputError(
            f"{sheet.name} has {count(len(sheet.rows) - 1, 'label')} and no sample names, but the matrix has "
            f"{count(len(samples), 'sample')}: give one label a sample, in the matrix's order."
        )
    ledger.note(f"{sheet.name} has no sample names, so its labels were taken in the matrix's order.")
    return Joined(sheet.columns, sheet.label)
