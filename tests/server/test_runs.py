import pytest

import genesieve
from genesieve.analysis import Analysis
from genesieve.errors import InputError
from genesieve_backend.runs.kinds import KINDS
from genesieve_worker import parts
from tests.server.lab import outcome
from tests.serving import QUICK, colleague, finish, in_process, ok, start, upload, work
from tests.studies import planted, write_csv


def test_a_run_goes_from_queued_to_done(client, matrix, undisturbed):
    study = upload(client, matrix, name="Pilot")
    first, second = (start(client, study, **QUICK) for _ in range(2))
    queued = ok(client.get(f"/api/runs/{second}"))
    assert (queued["state"], queued["progress"], queued["place"], queued["workers"]) == ("queued", 0, 2, 0)
    assert (queued["headline"]["label"], queued["headline"]["metric"]) == ("label", "balanced_accuracy")
    assert client.get(f"/api/runs/{second}/genes.csv").status_code == 409

    work(client)
    done = ok(client.patch(f"/api/runs/{first}", json={"name": "Renamed"}))
    assert (done["state"], done["progress"], done["place"]) == ("done", 1, None)
    assert [part["score"] is not None for part in done["parts"]] == [False, True, True, True, False]
    assert outcome(client, first) == undisturbed
    assert [run["name"] for run in ok(client.get("/api/runs"))] == ["Pilot", "Renamed"]
    assert ok(client.post(f"/api/runs/{first}/cancel"))["state"] == "done"
    assert outcome(client, first) == undisturbed


def test_a_comparison_is_a_run_like_any_other(client, matrix):
    run_id = finish(client, upload(client, matrix), "/api/comparisons", only=["f_test"], **QUICK)
    run = ok(client.get(f"/api/runs/{run_id}"))
    assert run["kind"] == "comparison" and run["headline"]["score"] > 0.7
    assert client.get(f"/api/runs/{run_id}/comparison.csv").status_code == 200


def test_lists_do_not_praise_a_leader_that_its_comparison_doubts():
    found = genesieve.compare(planted(genes=40), workers=1, only=["f_test"], **QUICK)
    doubted = found.model_copy(update={"better_than_chance": False})
    assert [KINDS["comparison"].headline(each)["better_than_chance"] for each in (found, doubted)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("route", ["/api/runs", "/api/comparisons", "/api/estimates"])
def test_a_study_too_small_to_validate_is_refused(client, tmp_path, route):
    study = upload(client, write_csv(planted(samples=4, genes=20), tmp_path / "small.csv"), label="label")
    refused = client.post(route, json={"dataset_id": study})
    assert refused.status_code == 422
    assert not ok(client.get("/api/runs"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_genes": 0}, "n_genes cannot be 0: it should be greater than or equal to 1."),
        ({"genes": 5}, "There is no field genes"),
        ({"up": "absent"}, "absent"),
        ({"name": " "}, "name cannot be ' '"),
    ],
)
def test_a_bad_setting_gets_a_sentence(client, matrix, settings, cause):
    study = upload(client, matrix)
    for route in ("/api/runs", "/api/estimates"):
        refused = client.post(route, json={"dataset_id": study} | settings)
        assert refused.status_code == 422 and cause in refused.json()["detail"]


def test_an_estimate_grows_with_the_work(client, matrix):
    study = upload(client, matrix)

    def seconds(**settings):
        return ok(client.post("/api/estimates", json={"dataset_id": study} | settings))["seconds"]

    assert 0 < seconds() < seconds(permutations=10)
    assert 0 < seconds(kind="comparison") < seconds(kind="comparison", methods="all")


def test_the_queue_quota_is_each_users_own(tmp_path, matrix, database):
    with in_process(tmp_path / "data", queue_quota=1, **database) as client:
        study = upload(client, matrix)
        first = start(client, study)
        refused = client.post("/api/runs", json={"dataset_id": study})
        assert (refused.status_code, "quota" in refused.text) == (429, True)
        assert ok(client.post(f"/api/runs/{first}/cancel"))["state"] == "cancelled"
        start(client, study)
        client.headers.update(colleague(client))
        start(client, upload(client, matrix))


def test_progress_is_shown_and_raises_once_the_run_is_cancelled(client, matrix, monkeypatch):
    run_id, seen = start(client, upload(client, matrix), **QUICK), []

    def compute(job, part, progress):
        progress("Iteration 2", 0.5)
        seen.append(ok(client.get(f"/api/runs/{run_id}")))
        client.post(f"/api/runs/{run_id}/cancel")
        progress("Iteration 3", 0.7)
        seen.append("went on")

    monkeypatch.setattr(parts, "REPORT_EVERY", 0)
    monkeypatch.setattr(Analysis, "compute", compute)
    work(client)
    [running] = seen
    assert (running["state"], running["stage"], running["progress"]) == ("running", "Iteration 2", 0.1)
    assert ok(client.get(f"/api/runs/{run_id}"))["state"] == "cancelled"


@pytest.mark.parametrize(
    ("error", "attempts", "reason"),
    [
        (InputError("No gene varies: check the matrix."), 1, "No gene varies: check the matrix."),
        (MemoryError(), 3, "ran out of memory"),
        (ZeroDivisionError(), 3, "ZeroDivisionError"),
    ],
)
def test_a_part_that_raises_fails_its_run_with_the_reason(
    client, matrix, monkeypatch, error, attempts, reason
):
    def compute(*_):
        raise error

    monkeypatch.setattr(Analysis, "compute", compute)
    run_id = start(client, upload(client, matrix), **QUICK)
    work(client)
    run = ok(client.get(f"/api/runs/{run_id}"))
    assert (run["state"], run["parts"][0]["attempt"]) == ("failed", attempts)
    assert reason in run["error"]


def test_a_run_can_have_a_thousand_parts(client, matrix, monkeypatch):
    compute, shuffles = Analysis.compute, []

    def one_shuffle_for_all(job, part, progress):
        if not part.startswith("shuffle"):
            return compute(job, part, progress)
        shuffles.append(shuffles[0] if shuffles else compute(job, part, progress))
        return shuffles[-1]

    monkeypatch.setattr(Analysis, "compute", one_shuffle_for_all)
    run_id = finish(client, upload(client, matrix), permutations=1000, **QUICK)
    assert len(shuffles) == 1000
    assert len(ok(client.get(f"/api/runs/{run_id}"))["parts"]) == 1005


def test_outputs_that_a_power_cut_lost_are_computed_again(client, matrix, undisturbed, monkeypatch):
    def write(path, content, durable=True):
        if path.name != "fold-1.json":
            path.write_bytes(content if durable else content[:99])

    monkeypatch.setattr(parts.store, "write", write)
    assert outcome(client, finish(client, upload(client, matrix), **QUICK)) == undisturbed
