"""Sheets, labels and subjects."""

import numpy as np
import pytest

import genesieve
from tests.reading.tables import (
    SHEET,
    TALL,
    WIDE,
    assert_clean,
    labelled,
    named,
    refused,
    said,
    text_of,
    with_columns,
)

CLINIC = "sample,arm,site,dose\nS1,a,north,0\nS2,b,north,1\nS3,a,south,0\nS4,b,south,1\n"
SHEETS = {
    "in another order": "sample,label\nS4,b\nS1,a\nS3,a\nS2,b\n",
    "transposed": "design,S2,S1,S3,S4\nlabel,b,a,a,b\n",
    "names last": "label,note,id\nb,x,S4\na,y,S1\na,,S3\nb,,S2\n",
    "header one field short": "label,batch\nS2,b,1\nS1,a,1\nS3,a,2\nS4,b,2\n",
    "one column of R's": '"label"\n"S2" "b"\n"S1" "a"\n"S3" "a"\n"S4" "b"\n',
    "two columns of R's": "label,sex\nS2,b,f\nS1,a,f\nS3,a,m\nS4,b,m\n",
    "no header": "S2,b\nS1,a\nS3,a\nS4,b\n",
    "under comments": "#Sample,Kind\n#STRING,STRING\n#1,1\n" + SHEET,
    "under merged cells": "Who,,Clinic\n" + SHEET.replace("\n", ",x\n"),
    "under a title": "Our samples\n\n" + SHEET,
    "a row a sequencing run": SHEET + "S1,a\nS2,B\n",
    "no names": "label\na\nb\na\nb\n",
    "no names or header": "a\nb\na\nb\n",
    "no names, on one line": "a,b,a,b\n",
}


@pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)
def test_a_sheet(read, sheet):
    assert_clean(read(TALL, sheet))


def test_labels_without_names_must_be_as_many_as_the_samples(read):
    with refused("3 labels and no sample names, but the matrix has 4"):
        read(TALL, "label\na\nb\na\n")


def test_a_sheet_with_other_names_is_never_joined_by_position(read):
    with refused(r"\(S1, S2, S3 and 1 more\) is in sheet.csv \(P1, P2, P3"):
        read(TALL, SHEET.replace("S", "P"))


def test_numeric_names_are_matched_to_the_id_and_not_to_a_row_count(read):
    data = read(named(1, 2, 3, 4), ",patient,label\n1,4,b\n2,3,b\n3,2,a\n4,1,a\n")
    assert data.labels.tolist() == list("aabb")


@pytest.mark.parametrize(
    ("in_matrix", "in_sheet"),
    [
        ("X8h.ctl", "8h-ctl"),
        ("Mouse 1", "mouse_1"),
        ("Mouse 1", "MOUSE1"),
        ("/data/run/m1.sorted.bam", "m1"),
        ("m1/accepted_hits.bam", "m1"),
        ("7", "007"),
        ("m1_FPKM", "m1"),
        ("LFQ intensity m1", "m1"),
        ("GSM101_liver.CEL.gz", "GSM101"),
        ("TCGA.A1.A0SD.01A", "TCGA-A1-A0SD-01A"),
    ],
)
def test_changed_names_are_matched_and_that_is_said(read, in_matrix, in_sheet):
    data = read(named(in_matrix, "S2"), f"sample,label\nS2,b\n{in_sheet},a\n")
    assert data.labels.tolist() == ["a", "b"]
    assert said(data, f"{in_matrix} to {in_sheet}")


def test_exact_names_come_first_and_loose_ones_must_be_one_to_one(read):
    data = read(named("a-1", "A-1", "b 1", "b.1", "c"), "sample,label\nA-1,y\na-1,x\nb_1,x\nc,y\n")
    assert labelled(data) == {"a-1": "x", "A-1": "y", "c": "y"}


def test_names_are_never_matched_by_a_part(read):
    data = read(named("S1", "S10", "S11", "1-11"), "sample,label\nS1,a\nS100,b\nS11,b\n11-1,a\n")
    assert labelled(data) == {"S1": "a", "S11": "b"}


def test_an_accession_matches_whole_and_one_to_one(read):
    data = read(named("GSM10_a", "GSM2_a", "GSM2_b", "GSM3_a"), "sample,label\nGSM1,a\nGSM2,b\nGSM3,b\n")
    assert labelled(data) == {"GSM3_a": "b"}


def test_tcga_barcodes_match_by_whole_fields(read):
    matrix = named("TCGA-A1-0001-01A-11R", "TCGA-A1-0001-11A-01R", "TCGA-A1-0002-01B", "TCGA-A1-0003-11A")
    sheet = """
        patient,sample,label
        TCGA-A1-0001,TCGA-A1-0001-11,normal
        TCGA-A1-0001,TCGA-A1-0001-01,tumor
        TCGA-A1-0002,TCGA-A1-0002-01,tumor
        TCGA-A1-0003,TCGA-A1-0003-01,tumor
    """
    data = read(matrix, sheet)
    assert data.labels.tolist() == ["tumor", "normal", "tumor"]
    assert data.subjects == ["TCGA-A1-0001", "TCGA-A1-0001", "TCGA-A1-0002"]


def test_a_patients_label_on_normal_tissue_is_pointed_out(read):
    matrix = named("TCGA-A1-0001-01A", "TCGA-A1-0001-11A", "TCGA-A1-0002-01A")
    sheet = "patient,label\ntcga-a1-0001,late\ntcga-a1-0002,early\n"
    assert said(read(matrix, sheet), "normal tissue took the patient's label (TCGA-A1-0001-11A)")
    assert labelled(read(matrix, sheet, keep={"TCGA tissue": ["tumor"]})) == {
        "TCGA-A1-0001-01A": "late",
        "TCGA-A1-0002-01A": "early",
    }


def test_one_name_twice_is_two_samples_of_one_subject(read):
    data = read(named("S1", "S2", "S1"), SHEET)
    assert labelled(data) == {"S1": "a", "S2": "b", "S1 (2)": "a"}
    assert data.subjects == ["S1", "S2", "S1"]
    assert said(data, "same name")


def test_one_name_with_two_labels_is_refused(read):
    with refused("S1 is there twice, as a and as b"):
        read(WIDE.replace("S2", "S1"))
    with refused(r"gives S1 more than one label \(a, b\)"):
        read(TALL, SHEET + "S1,b\n")


def test_files_that_cover_different_samples(read):
    data = read(TALL, SHEET.replace("S4", "S9"))
    assert data.samples == ["S1", "S2", "S3"]
    assert (data.reading.left_out, data.reading.unmatched) == ({"not in the sheet": ["S4"]}, ["S9"])
    assert said(data, "S4")


def test_the_sheets_label_counts_where_the_matrix_has_one_too(read):
    data = read(WIDE, SHEET.replace("S1,a", "S1,b"))
    assert data.labels.tolist() == list("bbab")
    assert said(data, "disagree on label")


@pytest.mark.parametrize("name", ["null", "None", "-", "INF"])
def test_a_class_that_looks_like_nothing_is_a_class(read, name):
    assert_clean(read(WIDE.replace(",a,", f",{name},")), [name, "b"] * 2)
    assert_clean(read(TALL, SHEET.replace(",a", f",{name}")), [name, "b"] * 2)


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "[Not Available]", "--"])
def test_a_sample_with_no_label_is_left_out_visibly(read, cell):
    data = read(WIDE.replace("S3,a", f"S3,{cell}"))
    assert labelled(data) == {"S1": "a", "S2": "b", "S4": "b"}
    assert said(data, "with no label: S3")


def test_spellings_of_one_class(read):
    cells = ["Tumor", "Tumor", "tumor ", "TUMOR.", "sa\u0301no", "s\u00e1no", "1", "1.0"]
    data = read(with_columns(8, before={"label": cells}))
    assert data.labels.tolist() == ["Tumor"] * 4 + ["sáno"] * 2 + ["1"] * 2


def test_a_small_class_is_named_and_can_be_dropped_or_merged(read):
    text = with_columns(before={"label": ["a"] * 6 + ["b"] * 5 + ["rare"]})
    assert said(read(text), "dropped or merged: rare (1)")
    assert set(read(text, drop=["rare"]).labels) == {"a", "b"}
    merged = read(text, merge={"rare": "other", "b": "other"})
    assert merged.labels.tolist() == ["a"] * 6 + ["other"] * 6
    assert merged.reading.file_classes == {"a": 6, "b": 5, "rare": 1}


def test_an_id_is_neither_proposed_nor_taken_as_the_label(read):
    text = with_columns(before={"tube": [f"t{at}" for at in range(12)], "arm": "ab" * 6})
    assert read(text).reading.label_choices == ["arm"]
    with refused("tube has another value for nearly every sample") as error:
        read(text, label="tube")
    assert error.value.choices == ["arm"]


def test_where_no_label_is_clear_the_choices_are_offered(read):
    data = read(TALL, CLINIC)
    assert data.labels is None
    assert data.reading.label_choices == ["arm", "dose", "site"]
    assert_clean(read(TALL, CLINIC, label="ARM"))
    assert_clean(read(WIDE, label=""), None)


def test_few_whole_numbers_are_classes_and_that_can_be_changed(read):
    text = with_columns(before={"label": [0, 10, 50] * 4})
    assert read(text).labels[:3].tolist() == ["0", "10", "50"]
    assert read(text, outcome="quantity").labels[:3].tolist() == [0, 10, 50]
    assert read(with_columns(before={"label": range(12)})).labels.dtype == float


def test_a_quantity_with_decimal_commas_or_a_word(read):
    assert read(TALL, "id;label\nS1;1,5\nS2;2\nS3;0,25\nS4;NA\n").labels.tolist() == [1.5, 2, 0.25]
    with refused(r"not a number throughout \(>90\)"):
        read(with_columns(before={"label": [*range(50, 61), ">90"]}))


def test_samples_are_kept_excluded_and_labelled_by_hand(read):
    assert read(TALL, CLINIC, keep={"site": ["South"]}).samples == ["S3", "S4"]
    assert read(WIDE, exclude=["S2", "MYC"]).values.shape == (3, 2)
    assert labelled(read(TALL, assign={"S1": "x", "S4": "y"})) == {"S1": "x", "S4": "y"}
    assert_clean(read(WIDE, assign={"S1": "b"}), "bbab")


@pytest.mark.parametrize(
    "wrong",
    [
        {"label": "typo"},
        {"subject": "typo"},
        {"batch": "typo"},
        {"keep": {"typo": ["a"]}},
        {"keep": {"site": ["typo"]}},
        {"drop": ["typo"]},
        {"merge": {"typo": "a"}},
        {"assign": {"typo": "a"}},
        {"include": ["typo"]},
        {"exclude": ["typo"]},
    ],
    ids=str,
)
def test_a_mistyped_correction_is_refused(read, wrong):
    with refused("typo") as error:
        read(TALL, CLINIC, **{"label": "arm"} | wrong)
    assert error.value.option in wrong


def test_leaving_out_every_sample_is_refused(read):
    with refused("No sample is left"):
        read(WIDE, drop=["a", "b"])


def test_subject_and_batch_columns(read):
    data = read(TALL, CLINIC, label="arm", subject="site", batch="dose")
    assert (data.subjects, data.batches) == (["north", "north", "south", "south"], list("0101"))


def test_a_column_named_for_people_is_the_subject_unless_turned_off(read):
    text = with_columns(counts=True, before={"label": "ab" * 6, "Patient ID": np.repeat(range(6), 2)})
    data = read(text)
    assert (data.subjects[:4], len(data.genes)) == (list("0011"), 60)
    assert read(text, subject="").subjects is None


@pytest.mark.parametrize(
    "name", ["USUBJID", "submitted_subject_id", "Characteristics[individual]", "patient id:ch1", "BioSample"]
)
def test_the_subject_as_archives_name_it(read, name):
    rows = [[f"S{at}", "ab"[at // 10], f"p{at // 2}"] for at in range(20)]
    data = read(with_columns(samples=20), text_of([["Run", "label", name], *rows]))
    assert data.subjects == [row[2] for row in rows]


def test_a_column_called_sample_with_few_values_is_not_the_subject(read):
    rows = [[f"S{at}", "ab"[at // 10], ["liver", "lung", "skin"][at % 3]] for at in range(20)]
    assert read(with_columns(samples=20), text_of([["Run", "label", "sample"], *rows])).subjects is None


def test_a_target_patient_is_a_subject(read):
    data = read(named("TARGET-20-PABCDE-03A", "TARGET-20-PAXYZW-09A", "TARGET.20.PABCDE.04A"))
    assert data.subjects == ["TARGET-20-PABCDE", "TARGET-20-PAXYZW", "TARGET-20-PABCDE"]


def test_paired_samples_known_only_by_their_patient(read):
    data = read("patient,label,TP53\np1,a,1.5\np1,b,2\np2,a,3\np2,b,4\np3,a,5\np3,b,6\n")
    assert data.subjects == ["p1", "p1", "p2", "p2", "p3", "p3"]


def test_a_gtex_donor_is_a_subject(read):
    data = read(named("GTEX-1117F-0226-SM-5GZZ7", "GTEX-111CU-1826", "GTEX-1117F-0426"))
    assert data.subjects == ["GTEX-1117F", "GTEX-111CU", "GTEX-1117F"]


def test_identical_samples_are_one_subject(read):
    data = read(WIDE + "S5,a,1.5,5,9\n")
    assert data.subjects == ["S1", "S2", "S3", "S4", "S1"]
    assert said(data, "identical values")


def test_ties_chain_and_a_sample_with_no_subject_is_its_own(read):
    rows = [
        ["sample", "who", "TP53"],
        ["S1", "x", 1],
        ["S2", "x", 2],
        ["S3", "y", 2],
        ["S4", "y", 3],
        ["S5", "", 4],
        ["x", "", 5],
    ]
    subjects = read(text_of(rows), subject="who").subjects
    assert len(set(subjects[:4])) == 1
    assert len(set(subjects)) == 3


def test_the_column_of_names_can_be_the_subject(read):
    assert read(WIDE, subject="sample").subjects == ["S1", "S2", "S3", "S4"]


def test_a_sheets_column_does_not_displace_the_gene_of_its_name(read):
    assert_clean(read(TALL, SHEET.replace("label", "EGFR"), label="EGFR"))


def test_nameless_samples_of_two_files_are_not_one_subject(write):
    files = [write(f"TP53,MYC,label\n1.{at},1,a\n{at}.5,2,b\n", f"part{at}.csv") for at in (2, 3)]
    data = genesieve.read(files)
    assert (data.samples[2], data.subjects) == ("part3 sample 1", None)
