"""Parquet, as pandas, polars and R's arrow write it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from genesieve.reading.cells import Notation, as_text, clean
from genesieve.reading.files import File, damaged
from genesieve.reading.grid import Grid, Table, Texts
from genesieve.reading.ledger import Ledger
from genesieve.reading.parsing import meanings
from genesieve.reading.sheets import Sheet, check_cells

BATCH = 1 << 22  # values unpacked at a time


def table(file: File, ledger: Ledger) -> Table:
    with _opened(file, ledger) as (parquet, header, order):
        numbers = np.full((parquet.metadata.num_rows + 1, len(header)), np.nan, np.float32)
        kept = [Texts.column(0, header).T]
        as_texts = [not at or ledger.may_describe(name) for at, name in enumerate(header)]
        row = 1
        for batch in parquet.iter_batches(max(1024, BATCH // len(header)), use_threads=False):
            for at, column in enumerate(map(batch.column, order)):
                is_number = pa.types.is_floating(column.type) or pa.types.is_integer(column.type)
                cells = numbers[row : row + len(batch), at]
                if is_number and not as_texts[at]:
                    cells[:] = column.cast(pa.float32(), safe=False).to_numpy(zero_copy_only=False)
                else:
                    texts = _texts(column)
                    cells[:], is_word, _ = meanings(texts, Notation(grouped=False))
                    kept.append(Texts.column(at, texts, row, is_word))
            row += len(batch)
    return Table(file.name, "Parquet", Grid(numbers, Texts.join(kept)))


def sheets(file: File, ledger: Ledger) -> list[Sheet]:
    with _opened(file, ledger) as (parquet, header, order):
        check_cells(file.name, parquet.metadata.num_rows * len(header))
        columns = map(_texts, map(parquet.read().column, order))
        return [Sheet(file.name, [header, *map(list, zip(*columns, strict=True))])]


@contextmanager
def _opened(file: File, ledger: Ledger) -> Iterator[tuple[pa.parquet.ParquetFile, list[str], list[int]]]:
    """The file, its header and the order of its columns, with pandas' index moved to the front."""
    try:
        parquet = pa.parquet.ParquetFile(file.rewound())
        about, schema = parquet.metadata, parquet.schema_arrow
        ledger.limits.check_table(file.name, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        ledger.limits.check_bytes(file.name, sum(group.total_byte_size for group in groups))
        names, index = schema.names, (schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(len(names)), key=lambda at: names[at] not in index)
        yield (
            parquet,
            ["" if names[at].startswith("__index_level_") else clean(names[at]) for at in order],
            order,
        )
    except (pa.ArrowException, OSError):
        raise damaged(file.name) from None


def _texts(column: pa.Array) -> list[str]:
    return [clean(as_text(value)) for value in column.to_pylist()]
