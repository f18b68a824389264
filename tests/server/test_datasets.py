import json
import os
import signal

import pytest

from genesieve_backend.apart import apart
from genesieve_backend.errors import Refusal
from tests.serving import QUICK, finish, in_process, ok, start, upload, work
from tests.studies import planted, write_csv


def stored(client):
    users = client.app.state.site.store.root / "users"
    return {path: path.read_bytes() for path in users.rglob("*") if path.is_file()}


def post(client, matrix, name="study.csv", url="/api/datasets", **fields):
    return client.post(url, files={"matrix": (name, matrix.read_bytes())}, data=fields)


def test_an_upload_is_read_listed_renamed_and_deleted(tmp_path, matrix, database):
    with in_process(tmp_path / "data", **database) as client:
        study = ok(post(client, matrix, label="label", subject=""))
        assert (study["n_samples"], study["n_genes"]) == (40, 40)
        assert study["classes"] == {"case": 20, "control": 20}
        url = f"/api/datasets/{study['id']}"
        assert ok(client.get(url)) == study
        ok(client.patch(url, json={"name": "Pilot\0 é"}))
        assert [(s["name"], s["n_genes"]) for s in ok(client.get("/api/datasets"))] == [("Pilot é", 40)]

        run_id = finish(client, study["id"], **QUICK)
        assert client.delete(url).status_code == 204
        assert client.get(url).status_code == client.get(f"/api/runs/{run_id}").status_code == 404
        assert not stored(client)


def test_the_example_is_a_study(client):
    study = ok(client.post("/api/datasets/example"))
    assert (study["n_samples"], study["n_genes"]) == (38, 3051)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"files": {"matrix": ("empty.csv", b"")}}, "empty.csv"),
        ({"files": {"matrix": ("noise.csv", bytes(range(256)) * 9)}}, "noise.csv"),
        ({"files": {"sheet": ("sheet.csv", b"a,b")}}, "no matrix"),
        ({"files": {"file": ("study.csv", b"a,b")}}, "matrix"),
        ({"data": {"lable": "label"}}, "lable"),
        ({"data": {"label": "absent"}}, "absent"),
        ({"data": {"scale": "huge"}}, "scale"),
        ({"data": {"options": "[1"}}, "JSON"),
        ({"files": None, "json": {}}, "multipart"),
    ],
)
def test_a_refused_upload_gets_a_sentence_and_stores_nothing(client, matrix, sent, cause):
    refused = client.post("/api/datasets", **{"files": {"matrix": ("s.csv", matrix.read_bytes())}} | sent)
    assert refused.status_code == 422
    assert cause in refused.json()["detail"]
    assert str(client.app.state.site.store.root) not in refused.text
    assert not stored(client) and not ok(client.get("/api/datasets"))


def test_an_upload_that_is_cut_short_is_not_read_as_a_smaller_study(client, matrix):
    head = b'--b\r\nContent-Disposition: form-data; name="matrix"; filename="s.csv"\r\n\r\n'
    half = b"".join(matrix.read_bytes().splitlines(keepends=True)[:30])
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert "cut short" in client.post("/api/datasets", content=head + half, headers=headers).json()["detail"]
    assert not stored(client)


@pytest.mark.parametrize(
    ("sent", "shown"),
    [
        ("../../../up.csv", "up.csv"),
        ("C:\\Users\\me\\mine.csv", "mine.csv"),
        ("..", "upload"),
        ("=1+1 <b>é.csv", "=1+1 <b>é.csv"),
        ("x" * 300 + ".csv", "x" * 196 + ".csv"),
    ],
)
def test_a_files_name_is_text_and_steers_no_path(client, matrix, sent, shown):
    study = ok(post(client, matrix, sent))
    assert (study["name"], study["files"]) == (shown.removesuffix(".csv"), {"matrix": [shown]})
    assert all(study["id"] in path.parts for path in stored(client))
    assert ok(client.patch(f"/api/datasets/{study['id']}", json={"options": {"scale": "logged"}}))["n_genes"]


def test_salmons_files_keep_the_folder_that_names_their_sample(client):
    def send(url, *names):
        table = "Name\tLength\tTPM\nMYC\t800\t7\nTP53\t900\t{}\n"
        return client.post(url, files=[("matrix", (name, table.format(len(name)))) for name in names])

    assert "SAMPLE/quant.sf" in send("/api/datasets", "quant.sf", "quant.sf").json()["detail"]
    assert not stored(client)

    study = ok(send("/api/datasets", "quants/liver/quant.sf", "quants\\heart\\quant.sf", "../../quant.sf"))
    assert study["samples"] == ["liver", "heart", "upload"]
    assert all(study["id"] in path.parts for path in stored(client))
    url = f"/api/datasets/{study['id']}/files"
    assert send(url, "quant.sf").status_code == 422
    ok(send(url, "lung/quant.sf"))
    study = ok(client.delete(url, params={"role": "matrix", "index": 2}))
    assert study["files"]["matrix"] == ["liver/quant.sf", "heart/quant.sf", "lung/quant.sf"]
    assert sorted(path.parent.name for path in stored(client) if path.suffix == ".sf") == [
        "heart",
        "liver",
        "lung",
    ]


def test_a_question_keeps_the_upload_until_it_is_answered(client, matrix):
    study = ok(post(client, matrix, url="/api/datasets?ask=true", label="absent"))
    assert study["question"]["option"] == "label"
    assert client.post("/api/runs", json={"dataset_id": study["id"]}).json()["option"] == "label"
    answered = ok(client.patch(f"/api/datasets/{study['id']}", json={"options": {"label": "label"}}))
    assert (answered["question"], answered["n_samples"]) == (None, 40)


def test_corrections_add_up_and_past_runs_keep_their_reading(client, tmp_path):
    study = upload(client, write_csv(planted(samples=45, genes=30, classes=3), tmp_path / "three.csv"))
    url, queued = f"/api/datasets/{study}", start(client, study, **QUICK)
    ok(client.patch(url, json={"options": {"drop": ["third"]}}))
    corrected = ok(client.patch(url, json={"options": {"exclude": ["G0"]}}))
    assert (corrected["n_samples"], corrected["n_genes"]) == (30, 29)
    assert corrected["given"] == {"drop": ["third"], "exclude": ["G0"]}
    then = ok(client.get(f"/api/runs/{queued}/review"))
    assert (then["n_samples"], then["given"]) == (45, {})

    work(client)
    [result] = [json.loads(content) for path, content in stored(client).items() if path.name == "result.json"]
    assert (len(result["study"]["samples"]), len(result["study"]["genes"])) == (45, 30)

    def readings():
        return sum(path.name == "review.json" for path in stored(client))

    assert readings() == 2
    client.delete(f"/api/runs/{queued}")
    assert readings() == 1
    assert ok(client.patch(url, json={"options": {"drop": []}}))["n_samples"] == 45


def test_a_refused_correction_changes_nothing(client, matrix):
    url = f"/api/datasets/{upload(client, matrix)}"
    before = ok(client.get(url)), stored(client)
    assert client.patch(url, json={"name": "New", "options": {"label": "absent"}}).status_code == 422
    assert client.post(f"{url}/files", files={"sheet": ("s.csv", b"id,group\nX,a\nY,b\n")}).status_code == 422
    assert (ok(client.get(url)), stored(client)) == before


def test_a_sheet_can_be_added_and_replaced(client, matrix):
    url = f"/api/datasets/{upload(client, matrix)}/files"
    for name, groups in {"first.csv": "ab", "second.csv": "cd"}.items():
        sheet = "sample,arm\n" + "".join(f"S{i},{groups[i < 15]}\n" for i in range(40))
        study = ok(client.post(url, files={"sheet": (name, sheet)}, data={"label": "arm"}))
    assert study["classes"] == {"c": 25, "d": 15}
    assert study["files"] == {"matrix": ["study.csv"], "sheet": ["second.csv"]}
    assert "first.csv" not in [path.name for path in stored(client)]


def test_a_removed_sheet_takes_along_only_the_corrections_that_need_it(client, matrix):
    url = f"/api/datasets/{upload(client, matrix, scale='logged')}/files"
    sheet = "sample,arm,site\n" + "".join(f"S{i},{'abc'[i % 3]},{'xy'[i % 2]}\n" for i in range(40))
    options = {"label": "arm", "batch": "site", "drop": ["a"], "merge": {"b": "B"}, "keep": {"site": ["x"]}}
    ok(client.post(url, files={"sheet": ("wrong.csv", sheet)}, data={"options": json.dumps(options)}))
    study = ok(client.delete(url, params={"role": "sheet"}))
    assert (study["files"], study["given"]) == ({"matrix": ["study.csv"]}, {"scale": "logged"})
    assert study["classes"] == {"case": 20, "control": 20}
    assert [client.delete(url, params={"role": role}).status_code for role in ("sheet", "matrix")] == [
        404,
        422,
    ]


def test_a_file_past_the_limit_is_refused(client, matrix, monkeypatch):
    with monkeypatch.context() as patch:
        apart(int)  # the readers' parent must not start with this limit
        patch.setenv("GENESIEVE_MAX_FILE_BYTES", "1000")
        refused = post(client, matrix)
    assert refused.status_code == 413
    assert "study.csv is over the limit of 1 KB" in refused.json()["detail"]
    assert not stored(client)


def test_the_storage_quota_counts_files_and_readings_and_deleting_frees_it(tmp_path, matrix):
    with in_process(tmp_path / "data") as client:
        first = upload(client, matrix)
        used = ok(client.get("/api/session"))["storage_used"]
    assert used > matrix.stat().st_size
    for room in (100, matrix.stat().st_size + 1000):  # for neither; for the file but not its reading
        with in_process(tmp_path / "data", storage_quota=used + room) as client:
            refused = post(client, matrix)
            assert (refused.status_code, "quota" in refused.text) == (413, True)
            assert ok(client.get("/api/session"))["storage_used"] == used
    with in_process(tmp_path / "data", storage_quota=used + 100) as client:
        client.delete(f"/api/datasets/{first}")
        upload(client, matrix)


def test_work_is_done_in_another_process_whose_death_is_a_clear_error():
    assert apart(os.getpid) != os.getpid()
    with pytest.raises(Refusal, match="memory"):
        apart(signal.raise_signal, signal.SIGKILL)
    with pytest.raises(RuntimeError, match="ValueError"):
        apart(int, "a bug")
