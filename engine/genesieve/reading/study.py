"""From a matrix and what is known of its samples to a study: label, subjects, and the samples that stay."""

from collections import Counter
from dataclasses import replace

import numpy as np

from genesieve.dataset import Column, Dataset, Reading, SetAside
from genesieve.errors import InputError
from genesieve.reading import labels as labelling
from genesieve.reading.attendance import Attendance
from genesieve.reading.cells import clean, numbered, plain
from genesieve.reading.covariates import restating
from genesieve.reading.genes import Genes
from genesieve.reading.joining import FILE
from genesieve.reading.labels import find_column, spelling
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger
from genesieve.reading.matching import tissue
from genesieve.reading.samples import Joined
from genesieve.reading.subjects import guess_subject, subjects_of
from genesieve.records import Array
from genesieve.words import counted, some

SMALLEST_CLASS = 3
TISSUE = "TCGA tissue"
Columns = dict[str, list[str]]


def study_of(matrix: Matrix, genes: Genes, sheet: Joined, ledger: Ledger) -> Dataset:
    options = ledger.options
    samples = numbered(matrix.samples)
    columns = _columns(matrix, sheet, ledger)
    summaries = [labelling.column_of(name, cells) for name, cells in columns.items()]
    label, subject, batch = _roles(matrix, sheet, summaries, ledger)
    if label and options.assign:
        columns[label] = _assigned(samples, columns.get(label, [""] * len(samples)), ledger)

    present = Attendance(samples, ledger)
    present.leave_out("excluded", (sample in options.exclude for sample in samples))
    present.leave_out_empty(matrix.values, genes.ids)
    for asked, wanted in options.keep.items():
        name = find_column(asked, columns, "keep", list(columns))
        present.keep(name, columns[name], wanted)
    labels, file_classes = None, dict[str, int]()
    if label:
        labels, file_classes = _labels(label, columns[label], sheet, present, ledger)
        _check_labels(label, labels, matrix.samples, sheet, present.rows, ledger)

    values = matrix.values if len(present.rows) == len(samples) else matrix.values[present.rows]
    columns = {name: present.of(cells) for name, cells in columns.items()}
    people = columns[subject] if subject else None
    data = Dataset(
        values=values,
        samples=present.of(samples),
        genes=genes.ids,
        labels=None if labels is None else labels[present.rows],
        label=label,
        subjects=subjects_of(present.of(samples), present.of(matrix.samples), values, people, ledger),
        batches=[name or "unknown" for name in labelling.unified(columns[batch])] if batch else None,
        symbols=genes.symbols,
        descriptions=genes.descriptions,
        columns=columns,
        reading=Reading(
            columns=summaries,
            label_choices=labelling.label_choices(summaries),
            file_classes=file_classes,
            file_samples=samples,
        ),
    )
    return data if ledger.known_genes else _without_restatements(data, ledger)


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
        columns.setdefault(TISSUE, tissues)
    return columns


def _roles(matrix: Matrix, sheet: Joined, columns: list[Column], ledger: Ledger) -> list[str | None]:
    """The columns that are the label, the subject and the batch."""
    options, names = ledger.options, [each.name for each in columns]
    if options.label is None:
        label = _guessed_label(matrix, sheet, columns, ledger)
    elif options.label and (not options.assign or plain(options.label) in map(plain, names)):
        label = _named_label(options.label, columns, len(matrix.samples), ledger)
    else:
        label = options.label or None
    roles = {"label": label or ("label" if options.assign else None)}
    for role, asked in (("subject", options.subject), ("batch", options.batch)):
        roles[role] = find_column(asked, names, role, names) if asked else None
    if options.subject is None:
        roles["subject"] = guess_subject(columns, label)
    ledger.decided |= roles
    if conflicts := [conflict for name, conflict in sheet.conflicts.items() if name in roles.values()]:
        raise InputError(f"{conflicts[0]}: keep one row for it, or give the samples different names.")
    return list(roles.values())


def _guessed_label(matrix: Matrix, sheet: Joined, columns: list[Column], ledger: Ledger) -> str | None:
    derived = {FILE, TISSUE} - sheet.columns.keys()
    own = [each for each in columns if each.name not in derived and plain(each.name) not in ledger.named]
    label = sheet.label or labelling.guess_label(own)
    if label is None and matrix.label in matrix.about_samples and not (sheet.columns or ledger.known_genes):
        label = matrix.label
    if label and plain(label) != "label":
        ledger.note(f"Took {label} as the label.")
    elif not (label or ledger.options.assign or ledger.known_genes):
        choices = labelling.label_choices(columns)
        remedy = f"choose among {some(choices)}" if choices else "add a sample sheet, or assign the labels"
        ledger.note(f"No label was chosen: {remedy}.")
    return label


def _named_label(asked: str, columns: list[Column], samples: int, ledger: Ledger) -> str:
    by_name, choices = {each.name: each for each in columns}, labelling.label_choices(columns)
    column = by_name[find_column(asked, by_name, "label", choices)]
    is_ids = column.kind == "ids" and column.distinct > max(labelling.FEW, 0.8 * (samples - column.missing))
    if is_ids and not (ledger.known_genes or ledger.options.merge or ledger.options.outcome):
        raise InputError(
            f"{column.name} has another value for nearly every sample ({some(column.counts, 3)}), so it is "
            "an id: choose a column of classes or a quantity as the label.",
            option="label",
            choices=choices,
        )
    return column.name


def _assigned(samples: list[str], cells: list[str], ledger: Ledger) -> list[str]:
    assign = ledger.options.assign
    if unknown := sorted(assign.keys() - samples):
        remedy = f"use the matrix's names ({some(samples, 3)})"
        raise InputError(f"There is no sample {some(unknown)} to label: {remedy}.", "assign")
    return [clean(assign.get(sample, cell)) for sample, cell in zip(samples, cells, strict=True)]


def _labels(
    name: str, cells: list[str], sheet: Joined, present: Attendance, ledger: Ledger
) -> tuple[Array, dict[str, int]]:
    """A label for every sample of the file, and the classes' sizes before any is merged or dropped."""
    options = ledger.options
    is_quantity = labelling.column_of(name, cells).kind == "quantity" and not (options.merge or options.drop)
    ledger.decided["outcome"] = outcome = options.outcome or ("quantity" if is_quantity else "classes")
    if outcome == "quantity":
        labels, sizes = labelling.as_quantity(name, cells, ledger), Counter[str]()
        lacking = np.isnan(labels)
    else:
        classes = labelling.as_classes(name, cells, ledger)
        sizes = Counter(filter(None, present.of(classes)))
        renamed, dropped = labelling.merged(classes, ledger)
        present.leave_out("of a dropped class", dropped)
        labels = np.array(renamed)
        lacking = labels == ""
    if not ledger.known_genes:
        absent = sheet.absent if name in sheet.columns else set()
        present.leave_out("not in the sheet", (lacks and at in absent for at, lacks in enumerate(lacking)))
        present.leave_out(f"with no {name}", lacking)
    return labels, dict(sorted(sizes.items()))


def _check_labels(
    name: str, labels: Array, names: list[str], sheet: Joined, rows: list[int], ledger: Ledger
) -> None:
    if ledger.known_genes:
        return
    if name != FILE and not ledger.options.assign:  # a patient's name may well be in each class's file
        first: dict[str, int] = {}
        for at in rows:
            if (other := labels[first.setdefault(names[at], at)]) != labels[at]:
                raise InputError(
                    f"The sample {names[at]} is there twice, as {other} and as {labels[at]}: "
                    "give the two different names, or one label."
                )
    if name in sheet.columns and (normals := sorted(names[at] for at in {*rows} & {*sheet.by_patient})):
        ledger.note(
            f"{counted(len(normals), 'sample')} of normal tissue took the patient's {name} "
            f"({some(normals, 3)}): to study tumours alone, keep only those whose {TISSUE} is tumor."
        )
    sizes = Counter(labels[rows].tolist() if labels.dtype.kind != "f" else [])
    if small := [f"{each} ({size})" for each, size in sorted(sizes.items()) if size < SMALLEST_CLASS]:
        ledger.note(f"Too few samples to validate, unless the class is dropped or merged: {some(small)}.")


def _without_restatements(data: Dataset, ledger: Ledger) -> Dataset:
    """A gene that is the label or the subject again, under another name, would predict it perfectly."""
    leaks: dict[int, str] = {}
    for what, column in (
        ("label", data.labels),
        ("subject", data.subjects if ledger.decided["subject"] else None),
    ):
        if column is not None:
            leaks |= dict.fromkeys(restating(data.values, np.asarray(column)), f"a copy of the {what}")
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
