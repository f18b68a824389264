"""The review page, as text."""

from collections.abc import Iterator, Sequence

import numpy as np

from genesieve.reading.review import Components, Review
from genesieve_cli.terminal import table

NAMES_SHOWN = 20
PLOT_WIDTH, PLOT_HEIGHT = 64, 14
MARKS = "ox+#%&@$sv"


def lines(review: Review) -> Iterator[str]:
    yield f"{review.n_samples} samples x {review.n_genes} genes"
    yield from table(_facts(review))
    corner = [["" if value is None else f"{value:g}" for value in row] for row in review.corner.values]
    sections = {
        "A corner of the matrix, as read": table(
            [["", *review.corner.genes]]
            + [[sample, *row] for sample, row in zip(review.corner.samples, corner, strict=True)]
        ),
        "Classes (--drop, --merge)": table((review.classes or {}).items()),
        "Columns (--label, --subject, --batch, --keep)": table(
            (each.name, each.kind, f"{each.distinct} distinct", f"{each.missing} missing")
            for each in review.columns
        ),
        "Set aside (--include takes numbers back)": table(
            (each.name, each.reason) for each in review.set_aside
        ),
        "Samples left out": table((reason, _some(names)) for reason, names in review.left_out.items()),
        "In the sheet but not in the matrix": table([[_some(review.unmatched)]] if review.unmatched else []),
        "Principal components": _plot(review.pca) if review.pca else [],
        "Notes": table([note] for note in review.notes),
    }
    for title, body in sections.items():
        yield from ["", title, *body] if body else []


def _facts(review: Review) -> Iterator[tuple[str, str]]:
    yield "format", review.format
    choices = {"label": review.label_choices, "worksheet": review.worksheets, "measure": review.measures}
    for name in ("orientation", "worksheet", "measure", "label", "outcome", "subject", "batch", "scale"):
        value = review.label if name == "label" else getattr(review.options, name)
        others = [choice for choice in choices.get(name, []) if choice != value]
        if value or name == "label":
            how = (
                "as given"
                if name in review.given
                else f"--{name} changes it"
                if value
                else "name it with --label"
            )
            yield name, f"{value or 'none'} ({how}{'; or ' + _some(others) if others else ''})"
    if spread := review.quantity:
        yield "quantity", f"{spread.minimum:g} to {spread.maximum:g}, median {spread.median:g}"
    yield "subjects", str(review.n_subjects)
    yield "missing values", str(review.missing_values)
    yield (
        "genes a run drops",
        f"{review.constant_genes} constant, {review.mostly_missing_genes} mostly missing",
    )


def _some(names: Sequence[str]) -> str:
    rest = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def _plot(pca: Components) -> list[str]:
    """A scatter plot in characters, a mark for each class; a quantity is split at its median."""
    labels = np.array(pca.labels or ["sample"] * len(pca.x))
    if labels.dtype.kind == "f":
        labels = np.where(labels > np.median(labels), "above the median", "up to the median")
    marks = {name: MARKS[i % len(MARKS)] for i, name in enumerate(sorted(set(labels)))}
    columns = np.interp(pca.x, (min(pca.x), max(pca.x)), (0, PLOT_WIDTH - 1)).round().astype(int)
    rows = np.interp(pca.y, (min(pca.y), max(pca.y)), (PLOT_HEIGHT - 1, 0)).round().astype(int)
    grid = np.full((PLOT_HEIGHT, PLOT_WIDTH), " ")
    for row, column, label in zip(rows, columns, labels, strict=True):
        grid[row, column] = marks[label] if grid[row, column] in (" ", marks[label]) else "*"
    return [
        *(f"  |{''.join(row)}|" for row in grid),
        "  across: PC1, {:.0%} of the variance; up: PC2, {:.0%}".format(*pca.explained),
        "  " + _some([*(f"{mark} {name}" for name, mark in marks.items()), "* several"]),
    ]
