"""From a saved run and a file, through Python and HTTP."""

import csv
import subprocess
import sys

import numpy as np
import pytest

import genesieve
from genesieve import predict
from tests.prediction.cohorts import cohort, of_genes, of_samples, trained, without
from tests.serving import QUICK, colleague, finish, in_process, ok, upload
from tests.studies import write_csv


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.parametrize("genes_in_rows", [False, True])
@pytest.mark.parametrize("panel_only", [False, True])
@pytest.mark.parametrize("samples", [1, 2, 30])
def test_an_unlabelled_file_of_any_shape_is_read_by_the_known_genes(
    tmp_path, samples, panel_only, genes_in_rows
):
    data = of_samples(cohort(), range(samples))
    data = of_genes(data, trained().model.genes) if panel_only else data
    rows = [["", *data.genes], *([name, *row] for name, row in zip(data.samples, data.values, strict=True))]
    prediction = predict(
        trained(), write_rows(tmp_path / "new.csv", zip(*rows, strict=True) if genes_in_rows else rows)
    )
    assert [each.sample for each in prediction.samples] == data.samples
    np.testing.assert_array_equal(prediction.probabilities, predict(trained(), data).probabilities)


def test_a_file_of_one_class_or_with_some_labels_missing(tmp_path):
    data = of_samples(cohort(), [1, 3, 5])
    data.labels[2] = ""
    prediction = predict(trained(), write_csv(data, tmp_path / "new.csv"))
    assert prediction.predicted == ["case"] * 3
    assert [each.label for each in prediction.samples] == ["case", "case", None]


def test_the_runs_own_label_is_preferred_to_a_guess(tmp_path):
    result, data = trained(), cohort()
    result = result.model_copy(update={"study": result.study.model_copy(update={"label": "arm"})})
    rows = [
        [name, "case" if name < "C1-2" else "control", arm]
        for name, arm in zip(data.samples, data.labels, strict=True)
    ]
    sheet = write_rows(tmp_path / "sheet.csv", [["sample", "diagnosis", "arm"], *rows])
    values = ([name, *row] for name, row in zip(data.samples, data.values, strict=True))
    matrix = write_rows(tmp_path / "new.csv", [["sample", *data.genes], *values])
    prediction = predict(result, matrix, sheet)
    assert [each.label for each in prediction.samples] == data.labels.tolist()


def test_a_saved_run_predicts_the_same_without_torch(tmp_path):
    (tmp_path / "result.json").write_text(trained().model_dump_json())
    write_csv(cohort(), tmp_path / "new.csv")
    script = "import sys, genesieve; genesieve.predict('.', 'new.csv').save('out.csv')"
    script += "; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "out.csv").read_bytes() == predict(trained(), cohort()).csv()


def test_predictions_are_kept_with_their_run(tmp_path):
    def send(data, headers=None, **fields):
        matrix = write_csv(data, tmp_path / "new.csv").read_bytes()
        return client.post(route, files={"matrix": ("new.csv", matrix)}, data=fields, headers=headers)

    with in_process(tmp_path / "site") as client:
        run = finish(client, upload(client, write_csv(cohort(seed=0), tmp_path / "study.csv")), **QUICK)
        route = f"/api/runs/{run}/predictions"
        (folder,) = tmp_path.glob(f"site/users/*/runs/{run}")
        result = genesieve.Result.load(folder)

        made = ok(send(cohort()))
        expected = predict(result, tmp_path / "new.csv")
        assert made["samples"] == expected.model_dump(mode="json")["samples"]
        assert made["validation"]["samples"] == 40
        assert ok(client.get(f"{route}/{made['id']}")) == made
        assert client.get(f"{route}/{made['id']}/predictions.csv").content == expected.csv()

        lacking = without(cohort(), result.model.genes[-1:])
        refused = send(lacking)
        assert (refused.status_code, refused.json()["option"]) == (422, "fill_missing")
        assert send(lacking, fill_missing="perhaps").status_code == 422
        assert client.post(route, files={"sheet": ("s.csv", b"a,b")}).status_code == 422
        filled = ok(send(lacking, fill_missing="true"))
        assert [(each["id"], "samples" in each) for each in ok(client.get(route))] == [
            (filled["id"], False),
            (made["id"], False),
        ]

        other = colleague(client)
        assert send(cohort(), other).status_code == 404
        assert client.get(f"{route}/{made['id']}/predictions.csv", headers=other).status_code == 404
        assert client.delete(f"{route}/{made['id']}").status_code == 204
        assert client.get(f"{route}/{made['id']}").status_code == 404
        assert not list(tmp_path.glob("site/**/new.csv"))


def test_leukemias_original_split(shared):
    data = genesieve.read(shared / "data/leukemia.csv.gz")
    with (shared / "data/leukemia.samples.csv").open() as file:
        split = {row["sample"]: row["split"] for row in csv.DictReader(file)}
    train = np.array([split[sample] == "train" for sample in data.samples])
    result = genesieve.analyze(of_samples(data, train), folds=2, repeats=1, workers=1)
    assert np.trace(predict(result, of_samples(data, ~train)).validation.confusion) >= 32


def test_an_independent_and_brighter_prostate_cohort(shared):
    result = genesieve.analyze(
        genesieve.read(shared / "data/prostate_singh.csv.gz"), folds=2, repeats=1, workers=1
    )
    prediction = predict(result, shared / "data/prostate_welsh.csv.gz")
    assert {each.scale for each in prediction.samples} == {"aligned"}
    assert prediction.validation.metrics["auc"] >= 0.93
    assert prediction.validation.metrics["balanced_accuracy"] >= 0.85
