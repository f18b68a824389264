"""Files as GEO, TCGA and others really give them, through Python, the command and the upload."""

import csv
import json
from collections import Counter

import numpy as np
import pytest

import genesieve
from genesieve_cli.main import main
from tests.reading.tables import refused, set_aside
from tests.serving import in_process, ok, upload


@pytest.fixture
def formats(shared):
    return shared / "formats"


@pytest.fixture
def expected(formats):
    with (formats / "expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert rows
    return [row | {role: row[role] and formats / row[role] for role in ("matrix", "sheet")} for row in rows]


def assert_sizes(row, samples, genes, classes):
    sizes = " ".join(map(str, sorted(classes.values())))
    assert (samples, genes, sizes) == (int(row["samples"]), int(row["genes"]), row["class_sizes"]), row[
        "matrix"
    ]


def test_every_expected_reading_in_python(expected):
    for row in expected:
        data = genesieve.read(row["matrix"], sheet=row["sheet"] or None, label=row["label"] or None)
        assert_sizes(row, *data.values.shape, Counter(data.labels))
        if row["gene"]:
            sample = data.samples.index(row["sample"]) if row["sample"] else 0
            assert data.values[sample, data.genes.index(row["gene"])] == np.float32(row["value"]), row[
                "matrix"
            ]


def test_every_expected_reading_by_the_command(expected, capsys):
    for row in expected:
        flags = [text for flag in ("sheet", "label") if row[flag] for text in (f"--{flag}", str(row[flag]))]
        main(["inspect", str(row["matrix"]), *flags, "--json"])
        shown = json.loads(capsys.readouterr().out)
        assert_sizes(row, shown["n_samples"], shown["n_genes"], shown["classes"])


def test_every_expected_reading_by_upload(expected, tmp_path):
    with in_process(tmp_path) as client:
        for row in expected:
            study = upload(
                client, row["matrix"], row["sheet"], **({"label": row["label"]} if row["label"] else {})
            )
            shown = ok(client.get(f"/api/datasets/{study}"))
            assert_sizes(row, shown["n_samples"], shown["n_genes"], shown["classes"])


def test_a_series_with_labels_and_no_values(formats, write):
    series = formats / "geo_series_matrix/GSE99709_series_matrix.txt.gz"
    with refused("labels but no values"):
        genesieve.read(series)
    data = genesieve.read(
        write("gene,EV2_6,GSM1,EC2_6\nMyc,1,2,3\nStat3,4,5,6\n"), series, label="treated with"
    )
    assert data.labels.tolist() == ["Vehicle", "100ng/ul CNTF"]
    assert len(data.samples) + len(data.reading.unmatched) == 12


def test_one_file_a_class(formats):
    data = genesieve.read(sorted(formats.glob("cbioportal/chol-rsem-*")))
    assert (sorted(Counter(data.labels).values()), len(data.genes)) == ([9, 31], 20_242)
    assert set_aside(data) == ["Entrez_Gene_Id"]


def test_a_sheet_of_patients(formats):
    folder = formats / "cbioportal"
    data = genesieve.read(
        folder / "data_expression_median.txt", folder / "data_clinical_patients.txt", label="OS_STATUS"
    )
    assert Counter(data.labels) == {"0:LIVING": 461, "1:DECEASED": 63}
    assert len(data.reading.left_out["with no OS_STATUS"]) == 2


def test_featurecounts_without_labels(formats):
    data = genesieve.read(formats / "featurecounts/all_features.out")
    assert (data.values.shape, data.labels, data.samples[0][-4:]) == ((6, 198), None, ".bam")


def test_cls_files(formats):
    matrix = formats / "cls/gse32472Example.gct"
    assert genesieve.read(matrix, formats / "cls/gse32472Example.age.cls").labels[0] == pytest.approx(
        32.857, abs=1e-3
    )
    with refused("6 labels.*97 samples"):
        genesieve.read(matrix, formats / "cls/C1OE.cls")


def test_a_training_and_a_test_file(formats):
    folder = formats / "golub_kaggle"
    test = genesieve.read(folder / "data_set_ALL_AML_independent.csv", folder / "actual.csv")
    assert Counter(test.labels) == {"ALL": 20, "AML": 14}
    both = genesieve.read(sorted(folder.glob("data_set_*")), folder / "actual.csv")
    assert (Counter(both.labels), len(both.genes)) == ({"ALL": 47, "AML": 25}, 7129)


def test_clinical_columns_of_a_workbook(formats):
    data = genesieve.read(formats / "xlsx/Alzheimer.xlsx")
    assert (len(data.genes), len(data.columns)) == (1542, 11)


@pytest.mark.parametrize(
    ("name", "shape", "scale", "subjects"),
    [
        ("all_bcrabl", (79, 12_625), "logged", None),
        ("brca_er_counts", (60, 20_124), "counts", None),
        ("colon", (62, 2000), "intensities", None),
        ("dlbcl_outcome", (58, 7129), "intensities", None),
        ("leukemia", (72, 7129), "intensities", None),
        ("prostate_singh", (102, 12_600), "intensities", None),
        ("prostate_welsh", (34, 12_600), "intensities", None),
        ("riboflavin", (71, 4088), "logged", None),
        ("srbct", (83, 2308), "logged", None),
        ("tcga_stad_mirna", (477, 1881), "logged", 436),
        ("tcga_stad_mrna_paired", (64, 3931), "logged", 32),
        ("tox171", (171, 5748), "intensities", None),
    ],
)
def test_the_studies(shared, name, shape, scale, subjects):
    sheet, annotation = (next(shared.glob(f"data/{name}.{side}.csv"), None) for side in ("samples", "genes"))
    data = genesieve.read(shared / f"data/{name}.csv.gz", sheet, annotation)
    assert (data.values.shape, data.label, data.scale) == (shape, "label", scale)
    assert (data.subjects and len(set(data.subjects))) == subjects
    assert bool(data.descriptions) == bool(annotation)
