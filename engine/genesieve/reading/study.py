"""From a matrix and what is known of its samples to a study: label, subjects, and the samples that stay."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from genesieve.dataset import Column, Dataset, Reading, SetAside
from genesieve.errors import InputError
from genesieve.reading import labels as labelling
from genesieve.reading.cells import as_text, clean, numbered, plain
from genesieve.reading.covariates import restating
from genesieve.reading.genes import Genes
from genesieve.reading.joining import FILE
from genesieve.reading.labels import find_column, spelling
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger, count, some
from genesieve.reading.samples import Joined, tissue
from genesieve.reading.subjects import guess_subject, subjects_of
from genesieve.records import Array

SMALLEST_CLASS = 3
Columns = dict[str, list[str]]


def study_of(matrix: Matrix, genes: Genes, sheet: Joined, ledger: Ledger) -> Dataset:
    options = ledger.options
    samples = numbered(matrix.samples)
    columns = _columns(matrix, sheet, ledger)
    summaries = [labelling.column_of(name, cells) for name, cells in columns.items()]
    choices = labelling.label_choices(summaries)
    label = _label(matrix, sheet, summaries, choices, ledger)
    if options.assign:
        label = label or "label"
        columns[label] = _assigned(samples, columns.get(label, [""] * len(samples)), ledger)
    subject = find_column(options.subject, columns, "subject", list(columns)) if options.subject else None
    subject = guess_subject(summaries, label) if options.subject is None else subject
    batch = find_column(options.batch, columns, "batch", list(columns)) if options.batch else None
    ledger.decided |= {"label": label, "subject": subject, "batch": batch}
    for name in {label, subject, batch} & sheet.conflicts.keys():
        raise InputError(
            f"{sheet.conflicts[name]}: keep one row for it, or give the samples different names."
        )

    stays = _Staying(samples, ledger)
    stays.leave("excluded", (sample in options.exclude for sample in samples))
    stays.leave("with no values", _empty(matrix.values, samples, genes.ids, ledger))
    for asked, values in options.keep.items():
        name = find_column(asked, columns, "keep", list(columns))
        stays.leave(f"with another {name}", _outside(name, columns[name], values))
    labels, file_classes = None, {}
    if label:
        if label in sheet.columns and not ledger.known_genes:
            stays.leave(
                "not in the sheet",
                (at in sheet.absent and not columns[label][at] for at in range(len(samples))),
            )
        labels, file_classes = _labels(label, columns[label], stays, ledger)
        _check_labels(label, labels, matrix.samples, sheet, stays.rows, ledger)
    rows = stays.rows
    values = matrix.values if len(rows) == len(samples) else matrix.values[rows]
    columns = {name: [cells[at] for at in rows] for name, cells in columns.items()}
    kept, names = ([each[at] for at in rows] for each in (samples, matrix.samples))
    data = Dataset(
        values=values,
        samples=kept,
        genes=genes.ids,
        labels=None if labels is None else labels[rows],
        label=label,
        subjects=subjects_of(kept, names, values, columns[subject] if subject else None, ledger),
        batches=[name or "unknown" for name in labelling.unified(columns[batch])] if batch else None,
        symbols=genes.symbols,
        descriptions=genes.descriptions,
        columns=columns,
        reading=Reading(
            columns=summaries, label_choices=choices, file_classes=file_classes, file_samples=samples
        ),
    )
    return data if ledger.known_genes else _without_restatements(data, ledger)


class _Staying:
    """The samples that are still in, with an account of those that left."""

    def __init__(self, samples: list[str], ledger: Ledger) -> None:
        self.samples, self.ledger = samples, ledger
        self.rows = list(range(len(samples)))

    def leave(self, reason: str, leaving: Iterable[bool]) -> None:
        flags = list(leaving)
        if gone := [self.samples[at] for at in self.rows if flags[at]]:
            self.rows = [at for at in self.rows if not flags[at]]
            if not self.rows:
                raise InputError(
                    f"No sample is left without those {reason}: choose another label, or leave fewer out."
                )
            self.ledger.left_out[reason] = gone
            self.ledger.note(f"Left out {count(len(gone), 'sample')} {reason}: {some(gone)}.")


def _columns(matrix: Matrix, sheet: Joined, ledger: Ledger) -> Columns:
    """All that is said of the samples. Where both files have a column, the sheet's word counts."""
    columns = dict(sheet.columns)
    for name, cells in matrix.about_samples.items():
        if name not in columns:
            columns[name] = cells
        elif any(
            said and spelling(said) != spelling(cell) for said, cell in zip(columns[name], cells, strict=True)
        ):
            columns[f"{name} in the matrix"] = cells
            ledger.note(f"The sheet and the matrix disagree on {name}: the sheet's is used.")
    tissues = [tissue(name) for name in matrix.samples]
    if len(set(tissues) - {""}) > 1:
        columns.setdefault("TCGA tissue", tissues)
    return columns


def _label(
    matrix: Matrix, sheet: Joined, columns: list[Column], choices: list[str], ledger: Ledger
) -> str | None:
    asked = ledger.options.label
    if asked is None:
        # What was derived from names is the label only where the files offer none.
        own = [
            each for each in columns if each.name not in (FILE, "TCGA tissue") or each.name in sheet.columns
        ]
        label = sheet.label or labelling.guess_label(own)
        if label is None and not (sheet.columns or ledger.known_genes):
            label = matrix.label
        if label and plain(label) != "label":
            ledger.note(f"Took {label} as the label.")
        elif not label and not ledger.options.assign and not ledger.known_genes:
            remedy = f"choose among {some(choices)}" if choices else "add a sample sheet, or assign them"
            ledger.note(f"No label was chosen: {remedy}.")
        return label
    if not asked or (ledger.options.assign and not any(plain(each.name) == plain(asked) for each in columns)):
        return asked or None
    label = find_column(asked, (each.name for each in columns), "label", choices)
    column = next(each for each in columns if each.name == label)
    is_ids = column.kind == "ids" and column.distinct > max(10, 0.8 * (len(matrix.samples) - column.missing))
    if is_ids and not (ledger.known_genes or ledger.options.merge or ledger.options.outcome):
        raise InputError(
            f"{label} has another value for nearly every sample ({some(column.counts, 3)}), so it is an id: "
            "choose a column of classes or a quantity as the label.",
            option="label",
            choices=choices,
        )
    return label


def _assigned(samples: list[str], cells: list[str], ledger: Ledger) -> list[str]:
    assign = ledger.options.assign
    if unknown := assign.keys() - samples:
        raise InputError(
            f"There is no sample {some(sorted(unknown))} to label: use the matrix's names ({some(samples, 3)}).",
            "assign",
        )
    return [clean(assign.get(sample, cell)) for sample, cell in zip(samples, cells, strict=True)]


def _empty(values: Array, samples: list[str], genes: list[str], ledger: Ledger) -> Array:
    """Which samples have no value, or of many genes only zeros. Infinite values become missing on the way."""
    low, high = np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)
    if len(rows := np.flatnonzero(np.isinf(low) | np.isinf(high))):
        first = f"{genes[np.isinf(values[rows[0]]).argmax()]} of {samples[rows[0]]}"
        infinite = np.isinf(values)
        values[infinite] = np.nan
        ledger.note(f"Read {count(int(infinite.sum()), 'infinite value')} as missing, such as {first}.")
        return _empty(values, samples, genes, ledger)
    return np.asarray(np.isnan(high) | ((low == 0) & (high == 0) & (len(genes) >= 100)))


def _outside(name: str, cells: list[str], wanted: list[str]) -> list[bool]:
    spelled, kept = list(map(spelling, cells)), set(map(spelling, wanted))
    if unknown := [value for value in wanted if spelling(value) not in spelled]:
        values = [value for value, _ in Counter(filter(None, cells)).most_common(labelling.MOST_LISTED)]
        raise InputError(
            f"No sample has {name} {unknown[0]}: keep some of {some(values, 8)}.", "keep", values
        )
    return [value not in kept for value in spelled]


def _labels(name: str, cells: list[str], stays: _Staying, ledger: Ledger) -> tuple[Array, dict[str, int]]:
    """A label for every sample of the file, and the sizes of the classes before any is merged or dropped."""
    options = ledger.options
    is_quantity = labelling.column_of(name, cells).kind == "quantity" and not (options.merge or options.drop)
    ledger.decided["outcome"] = outcome = options.outcome or ("quantity" if is_quantity else "classes")
    if outcome == "quantity":
        labels, sizes = labelling.as_quantity(name, cells, ledger), Counter[str]()
        lacking = np.isnan(labels)
    else:
        classes = labelling.as_classes(name, cells, ledger)
        sizes = Counter(classes[at] for at in stays.rows if classes[at])
        renamed, dropped = labelling.merged(classes, ledger)
        stays.leave("of a dropped class", dropped)
        labels = np.array(renamed)
        lacking = labels == ""
    if not ledger.known_genes:
        stays.leave(f"with no {name}", lacking)
    return labels, dict(sorted(sizes.items()))


def _check_labels(
    name: str, labels: Array, names: list[str], sheet: Joined, rows: list[int], ledger: Ledger
) -> None:
    if ledger.known_genes:
        return
    first: dict[str, int] = {}
    for at in rows if name != FILE and not ledger.options.assign else ():
        other = first.setdefault(names[at], at)
        if labels[other] != labels[at]:
            raise InputError(
                f"The sample {names[at]} is there twice, as {as_text(labels[other])} and as {as_text(labels[at])}: "
                "give the two different names, or one label."
            )
    if name in sheet.columns and (normals := [names[at] for at in set(rows).intersection(sheet.by_patient)]):
        ledger.note(
            f"{count(len(normals), 'sample')} of normal tissue took the patient's {name} ({some(sorted(normals), 3)}): "
            "to study tumours alone, keep only the samples whose TCGA tissue is tumor."
        )
    if labels.dtype.kind != "f":
        labelling.note_small_classes(labels[rows], ledger, SMALLEST_CLASS)


def _without_restatements(data: Dataset, ledger: Ledger) -> Dataset:
    """A gene that is the label or the subject again, under another name, would predict it perfectly."""
    leaks = {}
    for what, column in (
        ("label", data.labels),
        ("subject", data.subjects if ledger.decided["subject"] else None),
    ):
        if column is not None:
            leaks |= dict.fromkeys(restating(data.values, np.asarray(column)), f"it repeats the {what}")
    leaks = {at: reason for at, reason in leaks.items() if data.genes[at] not in ledger.options.include}
    # Where most genes do so, they are copies of each subject's one sample.
    if not leaks or len(leaks) > min(10, len(data.genes) / 2):
        return data
    ledger.set_aside += [
        SetAside(name=data.genes[at], reason=reason, numeric=True) for at, reason in leaks.items()
    ]

    def without(cells: list[str]) -> list[str]:
        return [cell for at, cell in enumerate(cells) if at not in leaks]

    return replace(
        data,
        values=np.delete(data.values, list(leaks), 1),
        genes=without(data.genes),
        symbols=data.symbols and without(data.symbols),
        descriptions=data.descriptions and without(data.descriptions),
    )
