import io
from zipfile import ZipFile

import pytest

from tests import serving
from tests.serving import QUICK, finish, ok
from tests.studies import planted, write_csv


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving.in_process(tmp_path_factory.mktemp("site")) as client:
        yield client


@pytest.fixture(scope="module")
def matrix(tmp_path_factory):
    return write_csv(planted(genes=40), tmp_path_factory.mktemp("files") / "study.csv")


@pytest.fixture(scope="module")
def dataset(client, matrix):
    return serving.upload(client, matrix)


@pytest.fixture(scope="module")
def run(client, dataset):
    return f"/api/runs/{finish(client, dataset, **QUICK)}"


def compared(client, dataset, *methods):
    return f"/api/runs/{finish(client, dataset, '/api/comparisons', only=methods, **QUICK)}"


def test_all_that_a_result_lists_is_served(client, dataset, run):
    for url in (run, compared(client, dataset, "f_test", "mrmr")):
        page = ok(client.get(f"{url}/result"))
        assert page["verdict"]["tone"] == "good" and page["main"]["rows"] and page["figures"]
        for figure in page["figures"]:
            assert ok(client.get(f"{url}/figures/{figure['name']}"))["title"] == figure["title"]
        for name in (download["name"] for download in page["downloads"]):
            assert (
                client.get(f"{url}/{name}").headers["content-disposition"] == f'attachment; filename="{name}"'
            )


def test_exploring(client, dataset, run):
    best = client.get(f"{run}/genes.txt").text.split()[0]
    assert ok(client.get(f"{run}/genes", params={"q": best}))[0]["rank"] == 1
    assert ok(client.get(f"{run}/gene", params={"id": "G39"}))["figures"][0]["title"] == "Expression by class"
    assert "S3" in ok(client.get(f"{run}/sample", params={"id": "S3"}))["figures"][0]["title"]
    assert len(ok(client.get(f"{run}/overlap/{run.split('/')[-1]}"))["shared"]["rows"]) == 5
    assert [trace["name"] for trace in ok(client.get(f"/api/datasets/{dataset}/pca"))["data"]] == [
        "case",
        "control",
    ]


@pytest.mark.parametrize(
    "path", ["absent.csv", "figures/absent", "gene?id=absent", "sample?id=absent", "overlap/0"]
)
def test_what_is_not_there_gets_a_sentence(client, run, path):
    response = client.get(f"{run}/{path}")
    assert response.status_code in (404, 422) and " no " in response.json()["detail"]


def test_the_report_takes_the_newest_comparison_of_the_same_reading_and_the_pathways(client, matrix):
    dataset = serving.upload(client, matrix)
    run = f"/api/runs/{finish(client, dataset, **QUICK)}"
    compared(client, dataset, "majority")
    compared(client, dataset, "mrmr")
    ok(client.patch(f"/api/datasets/{dataset}", json={"options": {"exclude": ["S0"]}}))
    compared(client, dataset, "svm_rfe")
    gmt = "\t".join(["PLANTED_SET", "", *(f"G{j}" for j in range(12))])
    ok(client.post(f"{run}/pathways", files={"gmt": ("sets.gmt", gmt)}))
    archive = ZipFile(io.BytesIO(client.get(f"{run}/results.zip").content))
    report = archive.read("report.html").decode()
    assert [word in report for word in ("mRMR", "PLANTED_SET", "Majority class", "SVM-RFE")] == [
        True,
        True,
        False,
        False,
    ]
    assert {"pathways-1.csv", "comparison.csv"} <= set(archive.namelist())


def test_the_report_and_the_zip_take_in_an_external_validation(client, matrix):
    run = f"/api/runs/{finish(client, serving.upload(client, matrix), **QUICK)}"
    made = ok(client.post(f"{run}/predictions", files={"matrix": ("cohort.csv", matrix.read_bytes())}))
    archive = ZipFile(io.BytesIO(client.get(f"{run}/results.zip").content))
    assert (
        archive.read("predictions-1.csv")
        == client.get(f"{run}/predictions/{made['id']}/predictions.csv").content
    )
    report = archive.read("report.html").decode()
    assert all(words in report for words in ("cohort.csv", *made["summary"], "Predicted case"))


def test_another_users_run_cannot_be_set_beside_ones_own(client, matrix, run, monkeypatch):
    monkeypatch.setitem(client.headers, "Authorization", serving.colleague(client)["Authorization"])
    own = finish(client, serving.upload(client, matrix), **QUICK)
    assert client.get(f"/api/runs/{own}/overlap/{run.split('/')[-1]}").status_code == 404
