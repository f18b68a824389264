"""Past a limit comes a refusal, before the values are read."""

import gzip
import tracemalloc

import anndata
import pytest
import xlsxwriter
from scipy import sparse

import genesieve
from genesieve.example import example_files
from tests.reading.layouts import LAYOUTS, Saving
from tests.reading.tables import WIDE, refused
from tests.studies import planted


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("setting", "fits"), [("MAX_GENES", 20), ("MAX_VALUES", 200)])
def test_each_format_is_read_up_to_a_limit_and_no_further(tmp_path, monkeypatch, layout, setting, fits):
    files = layout(planted(10, 20), Saving(tmp_path))
    has_more_cells = setting == "MAX_VALUES" and layout.__name__ in ("featurecounts", "gct_1_3", "res")
    monkeypatch.setenv(f"GENESIEVE_{setting}", str(3 * fits if has_more_cells else fits))
    assert genesieve.read(**files).values.shape == (10, 20)
    monkeypatch.setenv(f"GENESIEVE_{setting}", str(fits - 1))
    with refused(f"past the limit of {fits - 1} .*GENESIEVE_{setting}"):
        genesieve.read(**files)


def test_a_file_too_large_packed_or_unpacked(tmp_path, monkeypatch):
    monkeypatch.setenv("GENESIEVE_MAX_FILE_BYTES", "20000")
    rows = (WIDE + "S5,a,1,2,3\n" * 9000).encode()
    (tmp_path / "plain").write_bytes(rows)
    (tmp_path / "packed").write_bytes(gzip.compress(rows))
    with xlsxwriter.Workbook(tmp_path / "book") as book:
        book.add_worksheet().write_column(0, 0, [1] * 1000)
    assert max((tmp_path / name).stat().st_size for name in ("packed", "book")) < 20000
    for name in ("plain", "packed", "book"):
        with refused("20,000 bytes"):
            genesieve.read(tmp_path / name)


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path):
    (tmp_path / "long.csv").write_text("gene,S1,S2\n" + "G,1,2\n" * 2_000_000)
    genesieve.read(example_files()["matrix"])  # so that no import is counted
    tracemalloc.start()
    with refused("1,000,000 genes"):
        genesieve.read(tmp_path / "long.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6  # the numbers alone would be 24 MB


def test_a_small_file_that_would_fill_the_memory(tmp_path):
    anndata.AnnData(sparse.csr_matrix((30_000, 30_000), dtype="float32")).write_h5ad(tmp_path / "cells.h5ad")
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        worksheet = book.add_worksheet()
        worksheet.write(0, 0, 1)
        worksheet.write(900_000, 16_000, 1)
    for name in ("cells.h5ad", "book.xlsx"):
        with refused("500,000,000 values"):
            genesieve.read(tmp_path / name)


def test_a_limit_that_is_not_a_number(read, monkeypatch):
    monkeypatch.setenv("GENESIEVE_MAX_GENES", "many")
    with refused("set it to a whole number"):
        read(WIDE)
