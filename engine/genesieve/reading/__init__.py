"""From the files that biologists have to a Dataset.

A module of `formats` yields a Table; `layout` finds in it the samples, the genes and the values; `samples`
and `genes` join a sheet and an annotation to those; and `study` settles labels, subjects and who stays.
"""

from collections.abc import Collection, Sequence
from os import PathLike
from typing import Any

from genesieve.dataset import Dataset
from genesieve.options import ReadOptions

File = str | PathLike[str]


def read(
    matrix: File | Sequence[File],
    sheet: File | None = None,
    annotation: File | None = None,
    known_genes: Collection[str] = (),
    **options: Any,
) -> Dataset:
    """Read a study from its matrix, or from several to join on gene id.

    `sheet` is a table of labels and whatever else is known of the samples, and `annotation` one of gene
    symbols and descriptions. `options` are the fields of ReadOptions; what they leave unset is guessed, and
    told in the result's `notes`. Where no label is named and none is clear, `labels` is None.

    `known_genes` marks the files as new samples for a model trained on those genes. The ids then settle the
    orientation, and samples that lack a label are kept, with "" or NaN for it.
    """
    from genesieve.reading.assembly import assemble  # with Arrow, which a review or a limit does not need

    matrices = [matrix] if isinstance(matrix, str | PathLike) else list(matrix)
    return assemble(matrices, sheet, annotation, frozenset(known_genes), ReadOptions.of(**options))
