"""AnnData: the matrix X or one of its layers, with obs about the samples and var about the genes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import h5py
import numpy as np
from anndata.io import read_elem, sparse_dataset

from genesieve.errors import InputError
from genesieve.reading.cells import as_text, clean
from genesieve.reading.files import File, damaged
from genesieve.reading.grid import Grid, Table, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.measures import choose_measure
from genesieve.reading.sheets import Sheet

BLOCK = 1 << 22  # values made dense at a time


def table(file: File, ledger: Ledger) -> Table:
    with _opened(file) as store:
        layers = {name: store[name] for name in ["X", "raw/X"] if name in store} | dict(
            store.get("layers", {})
        )
        measure = choose_measure(list(layers), file.name, ledger)
        stored = layers[measure]
        is_dense = isinstance(stored, h5py.Dataset)
        height, width = map(int, stored.shape if is_dense else stored.attrs["shape"])
        ledger.limits.check_matrix(file.name, height, width)
        numbers = np.full((height + 1, width + 1), np.nan, np.float32)
        _fill(numbers[1:, 1:], stored if is_dense else sparse_dataset(stored))
        samples, about_samples = _frame(store["obs"])
        genes, about_genes = _frame(store["raw/var" if measure == "raw/X" else "var"])
    grid = Grid(numbers, Texts.join([Texts.column(0, ["", *genes]).T, Texts.column(0, samples, 1)]))
    return Table(
        file.name,
        "h5ad",
        grid,
        orientation="samples-in-rows",
        has_ids=True,
        about_samples=about_samples,
        about_genes=about_genes,
    )


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    with _opened(file) as store:
        samples, about = _frame(store["obs"])
    return [Sheet(file.name, [["sample", *about], *map(list, zip(samples, *about.values(), strict=True))])]


@contextmanager
def _opened(file: File) -> Iterator[h5py.File]:
    try:
        with h5py.File(file.rewound()) as store:
            if not all(isinstance(store.get(part), h5py.Group) for part in ("obs", "var")):
                raise InputError(f"{file.name} is not an h5ad file, or a very old one: save it with anndata.")
            yield store
    except (OSError, KeyError):
        raise damaged(file.name) from None


def _fill(values: Any, stored: Any) -> None:
    by_gene = getattr(stored, "format", "") == "csc"
    step = max(1, BLOCK // max(1, values.shape[not by_gene]))
    for start in range(0, values.shape[by_gene], step):
        part = np.s_[:, start : start + step] if by_gene else np.s_[start : start + step]
        block = stored[part]
        values[part] = block if isinstance(block, np.ndarray) else block.toarray()


def _frame(group: h5py.Group) -> tuple[list[str], dict[str, list[str]]]:
    frame = read_elem(group)
    cells = frame.astype(object).where(frame.notna(), None)
    columns = {clean(name): [clean(as_text(value)) for value in cells[name]] for name in cells}
    return [clean(as_text(name)) for name in frame.index], columns
