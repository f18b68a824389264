"""Joining a sample sheet to the matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import plain
from genesieve.reading.labels import unified
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger
from genesieve.reading.matching import Match, barcode, match, tissue
from genesieve.reading.rows import are_numbers, is_number
from genesieve.reading.sheets import Sheet
from genesieve.words import counted, some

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
        if best is None and len(set(names)) == len(names) and not are_numbers(names):
            best = _best(names, named, ledger)
    if best and (is_required or best.found.matched > len(matrix.samples) / 2):
        return _by_name(matrix.samples, best, ledger)
    return _by_position(matrix.samples, sheets[0], ledger) if is_required else Joined()


def _candidates(samples: list[str], sheet: Sheet, ledger: Ledger) -> Iterator[_Candidate]:
    """Each column that has some of the samples' names."""
    for key, names in list(sheet.columns.items())[:MOST_KEYS]:
        is_id = vocabulary.ID.fullmatch(plain(key))
        if ledger.is_label(plain(key)) or not (is_id or len(set(names)) > len(names) / 4):
            continue
        found, is_numbers = match(samples, names), are_numbers(names)
        # A few numbers in common with an age or a count are chance.
        if found.matched and (is_id or not is_numbers or found.matched >= len(samples) / 2):
            yield _Candidate(sheet, key, found)
        is_sure = found.exact == len(samples) or not barcode(samples[0])
        if found.matched == len(samples) and is_sure and not is_numbers:
            return


def _best(samples: list[str], sheets: list[Sheet], ledger: Ledger) -> _Candidate | None:
    turned = [each.turned for each in sheets if match(samples, each.rows[0]).matched >= min(2, len(samples))]
    candidates = [each for sheet in sheets + turned for each in _candidates(samples, sheet, ledger)]
    if not candidates:
        return None
    enough = max(each.found.matched for each in candidates) / 2

    def merit(candidate: _Candidate) -> tuple[int, ...]:
        """Row numbers and patients' barcodes can match as many samples as their own ids, but less surely."""
        sheet, key, found = candidate
        names, is_id = sheet.columns[key][:50], bool(vocabulary.ID.fullmatch(plain(key)))
        fields = min(3, max(len(barcode(name)) for name in names))
        return (
            found.matched >= enough,
            is_id and are_numbers(names),
            fields,
            found.matched,
            found.exact,
            is_id,
        )

    best = max(candidates, key=merit)
    headless = best.sheet.headless  # if the header is a sample too
    key = list(headless.columns)[list(best.sheet.columns).index(best.key)]
    found = match(samples, headless.columns[key])
    return _Candidate(headless, key, found) if found.matched > best.found.matched else best


def _by_name(samples: list[str], best: _Candidate, ledger: Ledger) -> Joined:
    sheet, key, found = best
    joined = Joined(absent={at for at, rows in enumerate(found.rows) if not rows})
    repeated = [at for at, rows in enumerate(found.rows) if len(rows) > 1]
    for name, cells in sheet.columns.items():
        values = [cells[rows[0]] if rows else "" for rows in found.rows]
        for at in repeated:
            said = sorted(set(unified([cells[row] for row in found.rows[at]])) - {""})
            values[at] = said[0] if len(said) == 1 else ""
            if len(said) > 1:
                joined.conflicts[name] = (
                    f"{sheet.name} gives {samples[at]} more than one {name} ({some(said)})"
                )
        if name != key or values != samples or plain(name) in ledger.named:
            joined.columns[name] = values
    for at, rows in enumerate(found.rows):
        if rows and tissue(samples[at]) == "normal" and len(barcode(sheet.columns[key][rows[0]])) == 2:
            joined.by_patient.append(at)
    _note_matching(samples, best, ledger)
    return joined


def _note_matching(samples: list[str], best: _Candidate, ledger: Ledger) -> None:
    sheet, key, found = best
    if found.loose:
        names, (name, other) = counted(len(found.loose), "sample name"), found.loose[0]
        ledger.note(f"Matched {names} to the sheet loosely, such as {name} to {other}.")
    if lacking := [sample for sample, rows in zip(samples, found.rows, strict=True) if not rows]:
        ledger.note(f"{sheet.name} lacks {counted(len(lacking), 'sample')} of the matrix: {some(lacking)}.")
    used = {row for rows in found.rows for row in rows}
    unused = [*dict.fromkeys(name for row, name in enumerate(sheet.columns[key]) if name and row not in used)]
    if unused:
        ledger.unmatched = unused
        ledger.note(f"The matrix lacks {counted(len(unused), 'name')} of {sheet.name}: {some(unused)}.")


def _by_position(samples: list[str], sheet: Sheet, ledger: Ledger) -> Joined:
    if not sheet.nameless:
        sheet = sheet.turned if len(sheet.rows) == 1 else sheet
        first, *rest = sheet.rows
        if any(row[0] == first[0] for row in rest) or all(map(is_number, first)):
            sheet = sheet.headless
        if (names := _names_in(sheet)) is not None:
            raise InputError(
                f"No sample of the matrix ({some(samples, 3)}) is in {sheet.name} ({some(names, 3)}): "
                "give both files the same names, and check that they are not swapped."
            )
    if len(sheet.rows) - 1 != len(samples):
        raise InputError(
            f"{sheet.name} has {counted(len(sheet.rows) - 1, 'label')} and no sample names, but the matrix "
            f"has {counted(len(samples), 'sample')}: give one label a sample, in the matrix's order."
        )
    ledger.note(f"{sheet.name} has no sample names, so its labels were taken in the matrix's order.")
    return Joined(sheet.columns, sheet.label)


def _names_in(sheet: Sheet) -> list[str] | None:
    """What may be meant as sample names, down a column or across the header."""
    header = sheet.rows[0]
    if len(header) > 2 * (len(sheet.rows) - 1):
        return header[1:]
    for at, (name, cells) in enumerate(sheet.columns.items()):
        is_distinct = len(set(cells)) > max(2, len(cells) / 2)
        leads = at == 0 and len(header) > 1
        if vocabulary.ID.fullmatch(plain(name)) or (is_distinct and (leads or not are_numbers(cells))):
            return [*filter(None, cells)] or [f"its {name} is empty"]
    return None
