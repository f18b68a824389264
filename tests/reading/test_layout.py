"""Finding the orientation, the ids and the values."""

import numpy as np
import pytest

import genesieve
from genesieve.reading.review import review
from tests.reading.tables import (
    GENES,
    SAMPLES,
    SHEET,
    TALL,
    VALUES,
    WIDE,
    assert_clean,
    labelled,
    named,
    refused,
    said,
    set_aside,
    text_of,
    with_columns,
)

SQUARE = ",x,y2,z\nu,1.5,2,3\nv,4,5.5,6\nw,7,8,9.5\n"


def test_genes_in_rows_or_in_columns(read):
    assert_clean(read(TALL, SHEET))
    assert_clean(read(WIDE))


@pytest.mark.parametrize(
    ("samples", "first"), [(["x", "y2", "z"], [1.5, 4, 7]), (["u", "v", "w"], [1.5, 2, 3])]
)
def test_a_square_matrix_is_turned_by_its_sheet(read, samples, first):
    data = read(SQUARE, text_of(zip(["id", *samples], ["label", *"aab"], strict=True)))
    assert (data.samples, data.values[0].tolist()) == (samples, first)


def test_a_square_matrix_alone_is_asked_about(read):
    with refused("which way round") as error:
        read(SQUARE)
    assert error.value.option == "orientation"
    assert [read(SQUARE, orientation=way).samples[0] for way in error.value.choices] == ["x", "u"]


def test_a_column_called_label_outweighs_how_the_names_look(read):
    assert read(",label,S1,S2\nG1,a,1.5,2\nG2,b,3,4\nG3,a,5,6\n").samples == ["G1", "G2", "G3"]


def test_an_abundant_gene_at_the_end_of_a_panel_stays(read):
    text = with_columns(genes=10, counts=True, after={"albumin": range(20_000, 20_012)})
    assert read(text).genes[-1] == "albumin"


def test_more_samples_than_genes(read):
    rows = [[f"mouse {at}", "ab"[at % 2], at, 0.5 + at] for at in range(600)]
    assert read(text_of([["", "diet", "alpha", "beta"], *rows])).values.shape == (600, 2)
    assert read(text_of(zip(["", "diet", "alpha", "beta"], *rows, strict=True))).values.shape == (600, 2)


def test_with_no_sign_a_far_longer_side_is_the_genes_and_that_is_said(read):
    data = read(text_of([["", "a", "b"], *([f"m{at}", at, 0.5] for at in range(600))]))
    assert data.samples == ["a", "b"]
    assert said(data, "longer side")


@pytest.mark.parametrize(
    "row", ["label,a,b,a,b", "#CLASS,a,b,a,b", "#CLASS:diet,a,b,a,b", "diet,a,b,a,b", ",a,b,a,b"]
)
def test_the_label_as_a_row(read, row):
    assert_clean(read(TALL.replace("TP53", row + "\nTP53")))
    assert_clean(read(TALL + row))


def test_classes_in_merged_cells_above_the_names(read):
    assert_clean(read(",a,,b,\n" + TALL), "aabb")


BELOW_HEADER = TALL.partition("\n")[2]


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ("group,a,a,b,b\nsex,m,f,m,f\nage,50,60,70,80\ngene,S1,S2,S3,S4", "S1"),
        ("group,a,a,b,b\ngene,101,102,103,104", "101"),
        (",a,,b,\ngene,Rep1,Rep2,Rep1,Rep2", "a Rep1"),
        (",a,,b,\ngene,1,2,1,2", "a 1"),
        ("Table 2,a,,b,\ngene,S1,S2,S3,S4", "S1"),
    ],
    ids=["several rows", "numbered samples", "replicates", "numbered replicates", "a last group of two"],
)
def test_names_under_rows_of_groups(read, header, first):
    data = read(f"{header}\n{BELOW_HEADER}")
    assert (data.samples[0], data.genes, data.labels.tolist()) == (first, GENES, list("aabb"))
    assert (data.values.tolist(), data.subjects) == (VALUES, None)


def test_patients_under_a_row_of_groups_are_the_subjects(read):
    data = read("group,a,a,a,b,b,b\npatient,1,2,3,1,2,3\nTP53,1.5,2,3,4,5,6\nMYC,7,8,9,10,11,12\n")
    assert (data.labels.tolist(), data.subjects) == (list("aaabbb"), list("123123"))


def test_a_header_of_classes_in_place_of_names(read):
    data = read(named(*["ALL", "AML"] * 4))
    assert data.labels.tolist() == ["ALL", "AML"] * 4
    assert data.subjects is None


def test_a_table_with_no_header_or_names(read):
    data = read("1.5,5,9.1,ALL\n2,6.25,10,AML\n3.5,7,11,ALL\n4,8,12.5,AML\n")
    assert data.values.shape == (4, 3)
    assert data.labels.tolist() == ["ALL", "AML"] * 2


def test_a_first_gene_of_counts_is_not_taken_for_names(read):
    data = read("TP53,EGFR,label\n30,1,a\n10,2,b\n50,3,a\n20,4,b\n")
    assert data.genes == ["TP53", "EGFR"]


def test_numeric_ids_keep_their_text(read):
    data = read("gene,001,002\n100503874,1.5,2\n1.10,3,4\n1e5,5,6\nNA,7,8\n")
    assert (data.samples, data.genes) == (["001", "002"], ["100503874", "1.10", "1e5", "NA"])


def test_of_several_text_columns_the_unique_one_is_the_id(read):
    data = read("""
        Description,symbol,probe,S1,S2
        a kinase,ABL1,1_at,1,2
        the same kinase,ABL1,2_at,3,4
        a receptor,EGFR,3_at,5,6
    """)
    assert (data.genes, data.symbols) == (["1_at", "2_at", "3_at"], ["ABL1", "ABL1", "EGFR"])
    assert data.descriptions[2] == "a receptor"


def test_one_symbol_on_several_rows_keeps_each(read):
    data = read(TALL + "TP53,0,0,1,1\nTP53 (2),1,2,2,2\n")
    assert data.genes == [*GENES, "TP53 (3)", "TP53 (2)"]
    assert data.symbols[3] == "TP53"
    assert data.values[:, 3].tolist() == [0, 0, 1, 1]


def test_a_gene_without_its_symbol_goes_by_its_other_id(read):
    data = read("Hugo_Symbol,Entrez_Gene_Id,S1,S2\nTP53,7157,1,2\n,100503874,3,4\nMYC,4609,5,6\n")
    assert data.genes == ["TP53", "100503874", "MYC"]


def test_genes_turned_into_dates_are_kept_and_pointed_out(read):
    data = read(TALL + "1-Mar,1,2,3,4\n2-Sep,1,2,3,5\n")
    assert data.genes[3:] == ["1-Mar", "2-Sep"]
    assert said(data, "dates, kept as they are: 1-Mar, 2-Sep")


def test_a_table_as_wide_as_excel_is_pointed_out(read):
    assert said(read(with_columns(samples=2, genes=16_383)), "may have been cut off")


def test_gene_details_are_not_samples(read):
    data = read("""
        Geneid,Entrez_Gene_Id,Chr,Start,End,Strand,Length,a.bam,b.bam,log2FoldChange
        TP53,7157,17,10,20,-,11,5,6,0.1
        XIST,7503,X,30;40,35;50,+,21,7,8,0.2
        MYC,4609,8,60,70,+,11,9,1,0.3
    """)
    assert data.samples == ["a.bam", "b.bam"]
    assert set(set_aside(data)) == {
        "Entrez_Gene_Id",
        "Chr",
        "Start",
        "End",
        "Strand",
        "Length",
        "log2FoldChange",
    }


@pytest.mark.parametrize("name", ["age", "Age (years)", "_tau", "OS.time", "batch", "ER status", "class"])
def test_a_covariate_is_told_by_its_name(read, name):
    text = with_columns(counts=True, before={"label": "ab" * 6}, after={name: range(40, 52)})
    data = read(text)
    assert set_aside(data) == [name]
    assert len(data.genes) == 60
    assert data.columns[name][0] == "40"
    assert read(text, include=[name]).genes[-1] == name


@pytest.mark.parametrize(
    ("counts", "cells"),
    [
        (False, [0, 1, 1] * 4),
        (False, np.linspace(55.5, 90, 12)),
        (True, np.linspace(0.5, 3, 12)),
        (True, [0, 1, 1] * 4),
    ],
    ids=["codes among logs", "large among logs", "fractions among counts", "codes among counts"],
)
def test_a_covariate_is_told_by_its_scale(read, counts, cells):
    assert set_aside(read(with_columns(counts=counts, before={"label": "ab" * 6, "mystery": cells}))) == [
        "mystery"
    ]


def test_a_column_of_ids_is_told_from_samples_by_its_scale(read):
    rng = np.random.default_rng(0)
    rows = [[f"G{at}", 1000 + at, *rng.normal(8, 1, 8).round(2)] for at in range(20)]
    assert set_aside(read(text_of([["gene", "ours", *"ABCDEFGH"], *rows]))) == ["ours"]


def test_genes_whose_names_are_words_stay(read):
    genes = ["SET", "ACTB", "run", "y", "BMI1", "AGER", "TP53"]
    assert (
        read(text_of([["gene", "S1", "S2"], *([gene, 1.5, at] for at, gene in enumerate(genes))])).genes
        == genes
    )


def test_the_label_under_another_name_is_not_a_gene(read):
    text = with_columns(counts=True, before={"label": "ab" * 6, "TP53": range(12), "sick": [0, 1] * 6})
    assert set_aside(read(text)) == ["sick"]


def test_a_flag_for_each_class_is_not_a_gene(read):
    before = {"label": "abc" * 6, "TP53": range(18), "A": [1, 0, 0] * 6, "B": [0, 1, 0] * 6}
    assert set_aside(read(with_columns(samples=18, counts=True, before=before))) == ["A", "B"]


@pytest.mark.parametrize(
    "numbers", [range(1, 13), [*range(5), *range(6, 13)], [3, 1, 4, 0, 5, 9, 2, 6, 8, 7, 11, 10]]
)
def test_row_numbers_are_neither_a_gene_nor_a_sample(read, numbers):
    """In a table sorted by class, they would predict it."""
    data = read(with_columns(counts=True, before={"label": "a" * 6 + "b" * 6, "X": numbers}))
    assert (set_aside(data), len(data.genes)) == (["X"], 60)
    rows = [[number, f"G{at}", *range(at * at, at * at + 6)] for at, number in enumerate(numbers)]
    assert read(text_of([["No.", "gene", *"ABCDEF"], *rows])).samples == list("ABCDEF")


ON_THE_GENES_SCALE = np.linspace(5.1, 10.3, 12)


@pytest.mark.parametrize("name", ["futime", "PSA 2"])
def test_a_covariate_is_told_by_a_name_unlike_the_genes(read, name):
    text = with_columns(before={"label": "ab" * 6}, after={name: ON_THE_GENES_SCALE})
    assert set_aside(read(text)) == [name]
    assert read(text, include=[name]).genes[-1] == name


def test_an_odd_name_in_a_table_of_genes_alone_is_kept_and_pointed_out(read):
    data = read(with_columns(after={"mCherry": ON_THE_GENES_SCALE}))
    assert data.genes[-1] == "mCherry"
    assert said(data, "named unlike the rest (mCherry)")


def test_a_symbol_among_numbered_genes_is_kept_and_pointed_out(read):
    data = read(with_columns(before={"label": "ab" * 6}, after={"EGFP": ON_THE_GENES_SCALE}))
    assert data.genes[-1] == "EGFP"
    assert said(data, "named unlike the rest (EGFP)")


def test_no_name_is_odd_among_metabolites(read):
    text = with_columns(before={"label": "ab" * 6}, after={"lactic acid": ON_THE_GENES_SCALE})
    assert read(text.replace("G", "phosphate")).genes[-1] == "lactic acid"


def test_numbers_that_the_label_parts_from_the_genes_are_not_genes(read):
    covariate, label = {"KI67": ON_THE_GENES_SCALE}, {"label": "ab" * 6}
    assert set_aside(read(with_columns(before=covariate | label))) == ["KI67"]
    assert set_aside(read(with_columns(after=label | covariate))) == ["KI67"]
    assert set_aside(read(with_columns(before=label | covariate))) == []


def test_a_numeric_label_or_subject_is_not_a_gene(read):
    data = read(
        with_columns(before={"x": np.linspace(7, 9, 12), "who": [123456781, 123456782] * 6}),
        label="x",
        subject="who",
    )
    assert len(data.genes) == 60
    assert data.labels.tolist() == np.linspace(7, 9, 12).tolist()
    assert data.subjects[:2] == ["123456781", "123456782"]


def test_summary_rows_are_dropped(read):
    data = read(TALL + "__no_feature,9,9,9,9\nN_unmapped,9,9,9,9\nambiguous,1,1,1,1\n", SHEET)
    assert_clean(data)
    assert set_aside(data) == ["__no_feature", "N_unmapped", "ambiguous"]


SEVERAL = {
    "two header rows": "REF,S1,S1,S1,S2,S2,S2\nid,flag,count,tpm,flag,count,tpm\n"
    "TP53,N,1,0.5,Y,2,0.25\nMYC,N,3,1.5,N,4,2.5\n",
    "merged cells": ",S1,,S2,\ngene,count,tpm,count,tpm\nTP53,1,0.5,2,0.25\nMYC,3,1.5,4,2.5\n",
    "measures above": ",count,,tpm,\ngene,S1,S2,S1,S2\nTP53,1,2,0.5,0.25\nMYC,3,4,1.5,2.5\n",
    "suffixes": "gene,S1_count,S2_count,S1_tpm,S2_tpm\nTP53,1,2,0.5,0.25\nMYC,3,4,1.5,2.5\n",
    "prefixes": "gene,count S1,tpm S1,count S2,tpm S2\nTP53,1,0.5,2,0.25\nMYC,3,1.5,4,2.5\n",
}


@pytest.mark.parametrize("text", SEVERAL.values(), ids=SEVERAL)
def test_of_several_columns_a_sample_the_first_numeric_is_taken(read, text):
    data = read(text)
    assert (data.samples, data.values.tolist()) == (["S1", "S2"], [[1, 3], [2, 4]])
    assert (data.reading.options.measure, data.reading.measures) == ("count", ["count", "tpm"])
    assert read(text, measure="tpm").values.tolist() == [[0.5, 1.5], [0.25, 2.5]]
    with refused("no measure fpkm: choose among count, tpm"):
        read(text, measure="fpkm")


@pytest.mark.parametrize(("second", "cell"), [("call", "A"), ("Detection Pval", "0.01")])
def test_a_column_after_each_sample_is_not_a_sample(read, second, cell):
    data = read(f"probe,1,{second},2,{second}.1\n1_at,5,{cell},6,{cell}\n2_at,7,{cell},8,{cell}\n")
    assert (data.samples, data.values.tolist()) == (["1", "2"], [[5, 7], [6, 8]])


@pytest.mark.parametrize(
    "header",
    [
        "S1,S2,S3,S1_FPKM,S2_FPKM,S3_FPKM,Length",
        "Intensity S1,Intensity S2,Intensity S3,iBAQ S1,iBAQ S2,iBAQ S3,iBAQ peptides",
    ],
)
def test_one_measure_without_an_affix_or_an_affix_without_a_sample(read, header):
    data = read(f"gene,{header}\nTP53,1,2,3,4,5,6,7\nMYC,8,9,10,11,12,13,14\n")
    assert (data.samples, data.values.tolist()) == (["S1", "S2", "S3"], [[1, 8], [2, 9], [3, 10]])


@pytest.mark.parametrize(
    "statistics",
    [
        ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val", "B"],
        ["logFC", "logCPM", "LR", "PValue", "FDR"],
        ["baseMeanA", "KOvsWT_log2FoldChange", "p-value(KO vs. WT)"],
    ],
    ids=["limma", "edgeR", "contrasts"],
)
def test_a_tests_statistics_are_not_samples(read, statistics):
    data = read(named(*statistics, "A", "B2", "F"))
    assert (data.samples, set_aside(data)) == (["A", "B2", "F"], statistics)


def test_one_file_a_class(write):
    tumours = write("gene,T1,T2\nTP53,1,2\nMYC,3,4\nEGFR,0,0\n", "tumour.csv")
    normals = write("sample,MYC,TP53\nN1,7,5\nN2,8,6\n", "normal.txt")
    data = genesieve.read([tumours, normals])
    assert labelled(data) == {"T1": "tumour", "T2": "tumour", "N1": "normal", "N2": "normal"}
    assert data.values.tolist() == [[1, 3], [2, 4], [5, 7], [6, 8]]
    assert said(data, "1 gene that not every matrix has: EGFR")


def test_a_train_and_a_test_file_are_not_two_classes(write):
    files = [write(named("S1", "S2"), "train.csv"), write(named("S4", "S3"), "test.csv")]
    assert genesieve.read(files).labels is None
    assert labelled(genesieve.read(files, write(SHEET, "sheet.csv"))) == dict(
        zip(SAMPLES, "abab", strict=True)
    )


def test_matrices_with_no_gene_in_common(write):
    with refused("no gene in common.*TP53.*ENSG1"):
        genesieve.read([write(TALL), write("gene,S5,S6\nENSG1,1,2\n", "other.csv")])


@pytest.mark.parametrize(
    "layout",
    [
        "A1BG\t{}\nMYC\t7\n__no_feature\t99\n",
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\nA1BG\t900\t700.5\t{}\t1\nMYC\t800\t600.5\t7\t2\n",
        "N_unmapped\t9\t9\t9\nA1BG\t{}\t0\t5\nMYC\t7\t0\t6\n",
        "gene_id\ttranscript_id(s)\tlength\texpected_count\tTPM\nA1BG\tT1,T2\t900\t{}\t1\nMYC\tT3\t80\t7\t2\n",
        "Gene ID\tStart\tCoverage\tFPKM\tTPM\nA1BG\t900\t0.5\t{}\t1\nMYC\t80\t0.25\t7\t2\n",
        "ID_REF\tVALUE\nA1BG\t{}\nMYC\t7\n",
    ],
    ids=["HTSeq", "salmon", "STAR", "RSEM", "StringTie", "GEO"],
)
def test_one_file_a_sample(write, layout):
    data = genesieve.read([write(layout.format(at), f"S{at}.txt") for at in (1, 2)])
    assert (data.samples, data.genes, data.values.tolist()) == (
        ["S1", "S2"],
        ["A1BG", "MYC"],
        [[1, 7], [2, 7]],
    )
    assert data.labels is None


def test_salmons_samples_are_named_by_their_folders(write, tmp_path):
    for sample in ("wt", "ko"):
        (tmp_path / sample).mkdir()
        write(f"Name\tLength\tTPM\nMYC\t800\t7\nTP53\t900\t{ord(sample[0])}\n", f"{sample}/quant.sf")
    data = genesieve.read(sorted(tmp_path.glob("*/quant.sf")))
    assert (data.samples, data.subjects) == (["ko", "wt"], None)
    assert data.source.matrices == ["ko/quant.sf", "wt/quant.sf"]  # as the repeat command must name them


def test_the_gdcs_sheet_names_its_samples_by_their_files(write):
    names = [f"{at}f-3c.rna_seq.augmented_star_gene_counts.tsv" for at in (1, 2)]
    files = [write(f"gene_id\tunstranded\nENSG1\t{name[0]}\nENSG2\t7\n", name) for name in names]
    sheet = write(text_of([["File Name", "Sample Type"], [names[1], "normal"], [names[0], "tumor"]]))
    assert genesieve.read(files, sheet).labels.tolist() == ["tumor", "normal"]


def test_a_row_for_each_value_is_refused(read):
    with refused("reshape it"):
        read("sample,gene,value\nS1,TP53,1\nS1,MYC,2\nS2,TP53,3\nS2,MYC,4\n")


def test_numbers_amid_clinical_columns_and_mutations_are_not_genes(read):
    words = dict.fromkeys(("label", "surgery", "side", "menopause"), "ab" * 6)
    before = {"nottingham": np.linspace(6, 9, 12)} | words | {"therapy": "xy" * 6}
    data = read(with_columns(before=before, after={"tp53_mut": [0, 0, "R175H"] * 4}))
    assert data.genes == [f"G{at}" for at in range(60)]


def test_a_column_of_gene_types_is_not_a_label(read):
    rows = [[f"{a}{b}X1", ["coding", "lnc"][a < b], 1.5, 2, 3, 4] for a in "ABCDEFGH" for b in "ABCDEFGH"]
    assert read(text_of([["", "type", "m1", "m2", "m3", "m4"], *rows])).values.shape == (4, 64)


def test_empty_samples_go_and_empty_genes_stay(read):
    data = read("sample,label,TP53,EGFR,MYC,KRAS\nS1,a,1,,5,1\nS2,b,,,,\nS3,a,2,,5,2\nS4,b,3,4,5,\n")
    assert (data.samples, len(data.genes)) == (["S1", "S3", "S4"], 4)
    assert data.reading.left_out == {"with no values": ["S2"]}
    shown = review(data)
    assert (shown.mostly_missing_genes, shown.constant_genes, shown.missing_values) == (1, 1, 3)


def test_the_scale_is_guessed_and_can_be_set(read):
    scales = [read(with_columns(genes=100, counts=counts)).scale for counts in (True, False)]
    assert scales == ["counts", "logged"]
    assert read("gene,S1,S2\nTP53,-214,1500\nMYC,88,-30\n").scale == "intensities"
    assert review(read(WIDE, scale="counts")).scale == "counts"


@pytest.mark.parametrize("text", [",new\nu,1\nage,2\nw,3\n", ",u,age,w\nnew,1,2,3\n"])
def test_a_models_genes_settle_how_one_new_sample_is_read(read, text):
    data = read(text, known_genes=["w", "age", "u", "other"])
    assert (data.samples, data.genes, data.values.tolist()) == (["new"], ["u", "age", "w"], [[1, 2, 3]])


def test_new_samples_without_a_label_are_kept(read):
    assert_clean(read(WIDE.replace("S2,b", "S2,"), known_genes=GENES), ["a", "", "a", "b"])


@pytest.mark.parametrize(
    "annotation",
    [
        "#ID = probe\n#Gene Symbol = its symbol\nID\tGB_ACC\tGene Title\tGene Symbol\n"
        "ENSG2\tX2\tthe second\tMYC\nENSG1\tX1\tthe first\tTP53\n",
        "Gene name,Gene stable ID,Gene description\n"
        "TP53,ENSG1,the first\nMYC,ENSG2,the second\nMYC,ENSG2,again\n",
        "ENSG2,MYC,the second\nENSG1,TP53,the first\nENSG9,X,the last\n",
    ],
    ids=["GEO platform", "BioMart", "no header"],
)
def test_an_annotation_gives_symbols_and_descriptions(read, annotation):
    data = read("gene,S1,S2\nENSG1.13,1,2\nENSG2.4,3,4\nENSG3.1,5,6\n", annotation=annotation)
    assert (data.symbols, data.descriptions) == (["TP53", "MYC", ""], ["the first", "the second", ""])
    assert said(data, "lacks 1 gene")


def test_an_annotation_of_other_ids_is_refused(read):
    with refused("TP53.*1_at.*same kind of id"):
        read(TALL, annotation="ID,symbol\n1_at,ABL1\n")
