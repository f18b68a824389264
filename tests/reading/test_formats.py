"""What is particular to each format. The round trip covers their plain cases."""

import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genesieve
from tests.reading import layouts
from tests.reading.tables import GENES, SHEET, TALL, WIDE, assert_clean, labelled, refused, said

GCT = "#1.2\n3\t4\n" + TALL.replace("gene,", "Name,Description,").replace(",", "\t")
GCT = GCT.replace("TP53", "TP53\tp53").replace("EGFR", "EGFR\t12").replace("MYC", "MYC\t13")
SERIES = """
    !Series_title\t"A study"
    !Sample_title\t"S1"\t"S2"\t"S3"
    !Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"
    !Sample_characteristics_ch1\t"age: 50"\t"disease: flu"\t"age: 70"
    !Sample_characteristics_ch1\t"disease: none"\t""\t"disease: flu: severe"
    !series_matrix_table_begin
    "ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"
    "1_at"\t1.5\tnull\t3
    "2_at"\t4\t5\t6
    !series_matrix_table_end
"""
SOFT = """
    ^DATASET = GDS1
    ^SUBSET = GDS1_1
    !subset_description = sick
    !subset_sample_id = GSM2
    !subset_type = disease state
    ^SUBSET = GDS1_2
    !subset_description = well
    !subset_sample_id = GSM1,GSM3
    !subset_type = disease state
    #ID_REF = Platform reference identifier
    !dataset_table_begin
    ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGSM3\tGene title\tGI
    1_at\tABL1\t1\t2\t3\ta kinase\t77
    2_at\tABL1\t4\t5\t6\ta kinase\t78
    !dataset_table_end
"""


def test_a_gct_is_held_to_its_sizes(read):
    assert_clean(read(GCT, SHEET))
    assert_clean(read(GCT.replace("#1.2\n3\t4", "#1.2\t\t\t\n3\t4\t\t"), SHEET))
    with refused("announces 5 genes but has 3"):
        read(GCT.replace("3\t4\nName", "5\t4\nName"))
    with refused("announces 9 samples but has 4"):
        read(GCT.replace("3\t4\nName", "3\t9\nName"))


@pytest.mark.parametrize("codes", ["0 1 0 1", "1 2 1 2", "a b a b", "x y x y"])
def test_cls_codes(read, codes):
    assert_clean(read(GCT, f"4 2 1\n# a b\n{codes}\n"))


def test_a_cls_that_can_be_read_two_ways_is_asked_about(read):
    cls = "4 2 1\n# a b\n1 0 1 0\n"
    with refused("code 1 is b .* by number, but a") as error:
        read(GCT, cls)
    assert error.value.option == "codes"
    assert_clean(read(GCT, cls, codes="by-appearance"))
    assert_clean(read(GCT, cls, codes="by-number"), "baba")


def test_a_cls_of_a_quantity_or_of_another_size(read):
    assert_clean(read(GCT, "#numeric\n#age\n30.5 41 52 63\n"), [30.5, 41, 52, 63])
    with refused("3 labels .* 4 samples"):
        read(GCT, "3 2 1\n# a b\n0 1 0\n")
    with refused("announces 5 labels but has 4"):
        read(GCT, "5 2 1\n# a b\n0 1 0 1\n")
    with refused("give it as the sample sheet"):
        read("3 2 1\n# a b\n0 1 0\n")


def test_geo_characteristics_that_slide_between_rows(read):
    data = read(SERIES)
    assert labelled(data) == {"GSM1": "none", "GSM2": "flu", "GSM3": "flu: severe"}
    assert data.columns["age"] == ["50", "", "70"]


def test_geo_characteristics_in_one_cell_or_another_case(read):
    data = read(SERIES.replace('"disease: flu"', '"Age: 60, Disease: flu"'))
    assert (data.labels.tolist()[1], data.columns["age"]) == ("flu", ["50", "60", "70"])


def test_cls_names_with_spaces_are_not_taken_apart(read):
    with refused("announces 2 classes but names 3"):
        read(GCT, "4 2 1\n# healthy control flu\n0 1 0 1\n")


def test_a_geo_series_without_values_serves_as_the_sheet(read):
    series = "\n".join(line for line in SERIES.split("\n") if "_at" not in line)
    with refused("labels but no values.*as the sample sheet"):
        read(series)
    assert labelled(read(TALL, series)) == {"S1": "none", "S2": "flu", "S3": "flu: severe"}


def test_a_sheet_may_name_a_series_samples_by_title(read):
    assert read(SERIES, SHEET).labels.tolist() == list("aba")


def test_a_geo_series_cut_short(read):
    with refused("cut short"):
        read(SERIES.replace("!series_matrix_table_end", ""))


def test_a_geo_dataset(read):
    data = read(SOFT)
    assert labelled(data) == {"GSM1": "well", "GSM2": "sick", "GSM3": "well"}
    assert (data.genes, data.symbols, data.descriptions) == (["1_at", "2_at"], ["ABL1"] * 2, ["a kinase"] * 2)


def test_a_geo_platform_is_an_annotation(read):
    platform = "^PLATFORM = GPL1\n!platform_table_begin\nID\tGene Symbol\n2_at\tMYC\n1_at\tABL1\n"
    platform += "!platform_table_end\n"
    assert read(SERIES, annotation=platform).symbols == ["ABL1", "MYC"]
    with refused("give it as the annotation"):
        read(platform)


@pytest.mark.parametrize(
    "rows", ["1,0,'not ill'\n0,?,ill\n", "{0 1}\n{1 ?, 2 ill}\n"], ids=["dense", "sparse"]
)
def test_arff_with_a_repeated_name(read, rows):
    data = read(
        "@relation r\n@attribute 'a b' real\n@attribute 'a b' real\n@attribute dx {'not ill',ill}\n@data\n"
        + rows
    )
    assert (data.genes, data.labels.tolist()) == (["a b", "a b (2)"], ["not ill", "ill"])
    np.testing.assert_array_equal(data.values, [[1, 0], [0, np.nan]])


def test_a_workbook_of_several_tables_is_asked_about(read, tmp_path):
    rows = layouts.wide(read(WIDE))
    book = layouts.write_workbook(tmp_path / "book.xlsx", raw=rows[:4], normalised=rows, empty=[])
    with refused("choose the worksheet") as error:
        genesieve.read(book)
    assert (error.value.option, error.value.choices) == ("worksheet", ["raw", "normalised"])
    assert_clean(genesieve.read(book, worksheet="normalised"))
    with refused("no worksheet other"):
        genesieve.read(book, worksheet="other")


def test_a_workbook_as_the_sheet(write, tmp_path):
    book = layouts.write_workbook(
        tmp_path / "book.xlsx", notes=[["Read me"]], samples=[row.split(",") for row in SHEET.split()]
    )
    assert_clean(genesieve.read(write(TALL), book))


def test_a_gene_that_excel_made_a_date(tmp_path):
    frame = pd.DataFrame({"gene": ["TP53", datetime.date(2024, 3, 1)], "S1": [1, 2], "S2": [3, 4]})
    frame.to_excel(tmp_path / "book.xlsx", index=False, engine="xlsxwriter")
    assert said(genesieve.read(tmp_path / "book.xlsx"), "into dates")


def test_parquet_with_a_row_a_gene_and_as_the_sheet(write, tmp_path):
    pd.read_csv(write(TALL)).to_parquet(tmp_path / "matrix.parquet")
    pd.read_csv(write(SHEET), index_col=0).to_parquet(tmp_path / "sheet.parquet")
    assert_clean(genesieve.read(tmp_path / "matrix.parquet", tmp_path / "sheet.parquet"))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_matrix])
def test_sparse_h5ad(read, tmp_path, kind):
    assert_clean(genesieve.read(**layouts.h5ad(read(WIDE), layouts.Saving(tmp_path), kind)))


def test_the_layers_of_an_h5ad_are_its_measures(read, tmp_path):
    import anndata

    path = layouts.h5ad(read(WIDE), layouts.Saving(tmp_path))["matrix"]
    cells = anndata.read_h5ad(path)
    cells.layers["counts"] = 2 * cells.X
    cells.var["symbol"] = ["p53", "ERBB1", "c-Myc"]
    cells.obs["label"] = pd.Categorical(["a", None, "a", "b"])
    cells.write_h5ad(path)
    data = genesieve.read(path, measure="counts")
    assert (data.samples, data.genes, data.symbols[1]) == (["S1", "S3", "S4"], GENES, "ERBB1")
    assert (data.values[0, 0], data.reading.measures) == (3, ["X", "counts"])
