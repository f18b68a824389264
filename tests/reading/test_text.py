"""Delimited text as people and programs save it: the clean result, or a message that names the cause."""

import bz2
import gzip
import lzma
import re
import zipfile

import numpy as np
import pytest

import genesieve
from tests.reading.tables import SHEET, TALL, WIDE, assert_clean, refused, said, text_of

GERMAN = WIDE.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "tabs": WIDE.replace(",", "\t"),
    "spaces": WIDE.replace(",", "   "),
    "bars": WIDE.replace(",", "|"),
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', WIDE),
    "Excel's sep line": "sep=;\n" + GERMAN,
    "CRLF": WIDE.replace("\n", "\r\n"),
    "CR": WIDE.replace("\n", "\r"),
    "CRCRLF": WIDE.replace("\n", "\r\r\n"),
    "no last line end": WIDE.rstrip(),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', WIDE),
    "spaces after commas": WIDE.replace(",", ", "),
    "title rows": "Table 1, our study\n\nExported:,today\n" + WIDE,
    "padded title rows": "Our study,,,,\n,,,,\n" + WIDE,
    "comments": "# Program:featureCounts; Command: a, b\n" + WIDE + "# end\n",
    "empty rows": WIDE.replace("S2", "\n,,,,\n  \nS2") + ",,,,\n\n",
    "trailing separators": WIDE.replace("\n", ",\n"),
    "trailing separators below the header": re.sub(r"(\d)\n", r"\1,\n", WIDE),
    "trailing separator in the header": WIDE.replace("MYC", "MYC,"),
    "header one field short": WIDE.removeprefix("sample,"),
    "short header padded by Excel": WIDE.removeprefix("sample,").replace("MYC", "MYC,"),
    "an empty first column": re.sub(r"(?m)^(?=.)", ",", WIDE),
    "pandas' row numbers": text_of(zip(["", 0, 1, 2, 3], WIDE.split(), strict=True)),
    "columns reversed": text_of(
        [row[2], row[3], row[4], row[1], row[0]] for row in (r.split(",") for r in WIDE.split())
    ),
    "a row of groups above": ",,tumour suppressors,oncogenes,\n" + WIDE,
    "a row of units": WIDE.replace("S1", ",,log2,log2,log2\nS1"),
    "a total": WIDE + "Total,,10.5,26.25,17.5\n",
    "exponents and a true minus": WIDE.replace("6.25", "6.25E+00").replace("-12.5", "−1.25e1"),
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_reads_as_the_clean_one(read, text):
    assert_clean(read(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(write, encoding):
    data = genesieve.read(write(WIDE.replace(",a,", ",contrôle,"), encoding=encoding))
    assert_clean(data, ["contrôle", "b"] * 2)


@pytest.mark.parametrize(
    "name", ["Taë Märä-Luçrîfö", "枷肝操耽", "Роги", "10 µM", "👩\u200d🔧 ✅", "=1+1", "<b>x</b>"]
)
def test_any_name_stays_as_written(read, name):
    data = read(WIDE.replace(",a,", f",{name},").replace("S1", name).replace("MYC", name))
    assert data.labels[0] == data.samples[0] == data.genes[2] == name


def test_a_stray_byte_past_the_head_is_pointed_out(write):
    rows = [
        ["gene", "S1", "S2"],
        *([f"a gene with a long name {at}", 1.5, at] for at in range(9000)),
        ["TGFß", 1, 2],
    ]
    data = genesieve.read(write(text_of(rows), encoding="cp1252"))
    assert len(data.genes) == 9001
    assert said(data, "save the file as UTF-8")


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compression_is_told_by_content(tmp_path, module):
    (tmp_path / "plain.xlsx").write_bytes(module.compress(WIDE.encode()))
    assert_clean(genesieve.read(tmp_path / "plain.xlsx"))


def test_a_zip_of_one_file_is_read_and_one_of_several_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        archive.writestr("matrix.csv", WIDE)
    assert_clean(genesieve.read(tmp_path / "study.zip"))
    with zipfile.ZipFile(tmp_path / "study.zip", "a") as archive:
        archive.writestr("sheet.csv", SHEET)
    with refused("unpack it first"):
        genesieve.read(tmp_path / "study.zip")


def test_quotes_hold_separators_and_line_breaks(read):
    data = read('gene,description,S1,S2\n"1,6-glucose","a ""sugar"",\nsweet",1.5,2\nMYC,x y,3,4\n')
    assert (data.genes, data.descriptions) == (["1,6-glucose", "MYC"], ['a "sugar", sweet', "x y"])


def test_a_lone_quote_swallows_no_rows(read):
    data = read('gene\tdescription\tS1\tS2\nTP53\t"open\t1\t2\nEGFR\t5" end\t3\t4\nMYC\tclosed"\t5\t6\n')
    assert data.values.tolist() == [[1, 3, 5], [2, 4, 6]]


@pytest.mark.parametrize(
    "text",
    [
        'gene,S1,S2\nTP53,"1,234.5",2.5\n',
        "gene;S1;S2\nTP53;1.234,5;2,5\n",
        "gene;S1;S2\nTP53;1\u00a0234,5;2,5\n",
    ],
)
def test_thousands_separators(read, text):
    assert read(text).values.tolist() == [[1234.5], [2.5]]


@pytest.mark.parametrize(("cell", "decimal"), [("1,234", "point"), ("1.234", "comma")])
def test_a_mark_that_could_be_either_is_asked(read, cell, decimal):
    text = f"gene;S1;S2\nTP53;{cell};17\nMYC;5;300\n"
    with refused(f"{cell} could be a decimal") as error:
        read(text)
    assert error.value.option == "decimal"
    assert read(text, decimal=decimal).values[0, 0] == 1234


def test_a_decimal_comma_far_down_is_never_read_as_thousands(read):
    rows = [["gene", "S1", "S2"], *([f"G{at}", at, 2] for at in range(400)), ["MYC", "1,234", 2]]
    with refused("line 402.*1,234.*decimal mark"):
        read(text_of(rows, "\t"))


@pytest.mark.parametrize("cell", ["", "NA", "NaN", "n/a", "#N/A", "null", "?", "-"])
def test_missing_values_are_nan(read, cell):
    data = read(WIDE.replace("6.25", cell))
    assert np.argwhere(np.isnan(data.values)).tolist() == [[1, 1]]


@pytest.mark.parametrize("cell", ["Inf", "-inf", "1e999", "1e39"])
def test_infinite_values_are_missing_and_said_to_be(read, cell):
    data = read(WIDE.replace("6.25", cell))
    assert np.isnan(data.values[1, 1])
    assert said(data, "1 infinite value as missing, such as EGFR of S2")


@pytest.mark.parametrize("cell", ["#VALUE!", "<0.1", "6.2.5", "2024-01-02", "1_0"])
@pytest.mark.parametrize("text", [WIDE, TALL])
def test_a_word_among_the_values_is_named(read, text, cell):
    with refused(f"line 3: gene EGFR of sample S2 is '{re.escape(cell)}'"):
        read(text.replace("6.25", cell))


def test_a_column_of_errors_is_not_passed_over(read):
    with refused("gene MYC of sample S1 is '#REF!'"):
        read(re.sub(r"-?[\d.]+\n(?<!53\n)", "#REF!\n", WIDE))


def test_a_broken_gene_can_be_excluded(read):
    assert read(WIDE.replace("6.25", "#VALUE!"), exclude=["EGFR"]).genes == ["TP53", "MYC"]


@pytest.mark.parametrize(("row", "cells"), [("S3,a,3,7", 4), ("S3,a,3,7,11,12", 6)])
def test_a_ragged_row_is_named(read, row, cells):
    with refused(rf"line 4 \(S3\) has {cells} cells where the table has 5"):
        read(WIDE.replace("S3,a,3,7,11", row))


def test_a_file_cut_short(read, tmp_path):
    with refused("line 5.*cut short"):
        read(WIDE[:-9])
    (tmp_path / "cut.gz").write_bytes(gzip.compress(WIDE.encode())[:-12])
    with refused("cut short"):
        genesieve.read(tmp_path / "cut.gz")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n\n", "has no rows"),
        (b"sample,label,TP53\n", "a header and no rows"),
        (SHEET.encode(), "no expression values"),
        (b"<!DOCTYPE html><p>Not found", "a web page"),
        (gzip.compress(b"RDX3\nX\n", mtime=0), "an R data file"),
        (bytes(range(256)) * 20, "not in a format"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"PAR1 and no more", "damaged"),
        (b"\x89HDF\r\n and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "damaged"),
    ],
)
def test_what_is_not_a_matrix_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with refused(cause):
        genesieve.read(tmp_path / "file")


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with refused("cannot be opened"):
            genesieve.read(path)


def test_a_table_of_many_blocks_with_dates_and_gaps(read):
    values = np.random.default_rng(0).normal(size=(900, 400)).round(3)
    values[values > 2] = np.nan
    header = ["sample", "taken", *(f"G{at}" for at in range(400))]
    data = read(
        text_of([header, *([f"S{at}", f"2020-01-{at % 28 + 1}", *row] for at, row in enumerate(values))])
    )
    np.testing.assert_array_equal(data.values, values.astype(np.float32))
    assert data.columns["taken"][-1] == "2020-01-4"
