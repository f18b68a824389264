"""Several matrices as one: a file a class, a file a sample, or a training and a test set."""

import re
from collections import Counter

import numpy as np

from genesieve.errors import InputError
from genesieve.reading.cells import numbered
from genesieve.reading.files import stem
from genesieve.reading.layout import Matrix
from genesieve.reading.ledger import Ledger
from genesieve.words import counted, some

FILE = "file"  # the column that tells which matrix a sample came from
_NOT_A_CLASS = re.compile(r"train|test|valid|independent|discovery|batch|part|plate|cohort|run\d|gse\d", re.I)


def joined(matrices: list[Matrix], names: list[str], ledger: Ledger) -> Matrix:
    """The samples of all, on the genes that all have."""
    if len(matrices) == 1:
        return matrices[0]
    first = matrices[0]
    places = [{gene: at for at, gene in enumerate(numbered(each.genes))} for each in matrices]
    sizes = Counter(gene for each in places for gene in each)
    genes = [gene for gene in places[0] if sizes[gene] == len(matrices)]
    if not genes:
        starts = "; ".join(
            f"{name} has {some(each.genes, 2)}" for name, each in zip(names[:3], matrices, strict=False)
        )
        raise InputError(f"The matrices have no gene in common ({starts}): give them the same kind of id.")
    if lost := [gene for gene, size in sizes.items() if size < len(matrices)]:
        ledger.note(f"Left out {counted(len(lost), 'gene')} that not every matrix has: {some(lost)}.")
    stems = numbered([stem(name) for name in names])
    samples = [
        f"{name} {sample}" if each.is_numbered else sample
        for name, each in zip(stems, matrices, strict=True)
        for sample in each.samples
    ]
    if len({tuple(each.samples) for each in matrices}) == len(first.samples) == 1:
        samples = stems  # a header that every file has, such as VALUE, is no sample's name
    ledger.limits.check_matrix("The joined matrix", len(samples), len(genes))
    kept = [np.array([each[gene] for gene in genes]) for each in places]
    about = {
        key: [cell for each in matrices for cell in each.about_samples.get(key, [""] * len(each.samples))]
        for key in dict.fromkeys(key for each in matrices for key in each.about_samples)
    }
    is_one_a_class = (
        not about
        and min(len(each.samples) for each in matrices) > 1
        and not _NOT_A_CLASS.search(" ".join(stems))
    )
    about.setdefault(FILE, [name for name, each in zip(stems, matrices, strict=True) for _ in each.samples])
    return Matrix(
        " and ".join(dict.fromkeys(each.format for each in matrices)),
        np.concatenate([each.values.take(at, 1) for each, at in zip(matrices, kept, strict=True)]),
        samples,
        [first.genes[at] for at in kept[0]],
        about,
        {key: [cells[at] for at in kept[0]] for key, cells in first.about_genes.items()},
        first.label or (FILE if is_one_a_class else None),
    )
