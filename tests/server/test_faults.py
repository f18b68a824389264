"""Nothing is lost: each fault with real processes, on both brokers."""

import os
import signal
import time
from collections import Counter

import psutil
import pytest

from genesieve_backend import broker
from tests.server.lab import LEASE, Lab, outcome
from tests.server.services import Redis
from tests.serving import ended, ok, wait_for

ONCE_EACH = Counter(["all", "fold-1", "fold-2", "fold-3"])
HELD_ONE_TWICE = ONCE_EACH + Counter(["fold-2"])


@pytest.fixture(scope="module", params=["embedded", "redis"])
def running(request, tmp_path_factory, matrix):
    folder, services = tmp_path_factory.mktemp(request.param), []
    if request.param == "redis":
        services = [request.getfixturevalue("postgres"), redis := Redis(folder)]
        request.addfinalizer(redis.crash)
    lab = Lab(folder, matrix, *services)
    request.addfinalizer(lab.close)
    lab.open()
    return lab


@pytest.fixture
def lab(running):
    running.reset()
    return running


def test_a_run_spreads_over_the_workers_and_gives_what_python_gives(lab, undisturbed):
    run_id = lab.held_run()
    processes = dict(lab.journal())
    assert processes["fold-2"] != processes["fold-3"]
    lab.lift("hold-fold-2")
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH
    assert f"run {run_id}: queued" in lab.api.output()
    wait_for(lambda: f"run {run_id}: done" in lab.workers.output())


def test_a_killed_workers_part_is_done_again_and_no_other(lab, undisturbed):
    run_id = lab.held_run()
    os.kill(dict(lab.journal())["fold-2"], signal.SIGKILL)
    lab.lift("hold-fold-2")
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == HELD_ONE_TWICE


def test_a_run_goes_on_when_the_api_is_killed(lab, undisturbed):
    run_id = lab.held_run()
    lab.api.kill()
    lab.lift("hold-fold-2")
    wait_for(lambda: f"run {run_id}: done" in lab.workers.output())
    lab.start_api()
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH


def test_a_run_resumes_after_everything_is_killed(lab, undisturbed):
    run_id = lab.held_run()
    lab.close()
    for service in filter(None, (lab.postgres, lab.redis)):
        service.crash()
        service.start()
    lab.lift("hold-fold-2")
    lab.start_api()
    lab.start_workers()
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == HELD_ONE_TWICE
    assert ok(lab.client.get(f"/api/datasets/{lab.study}"))["n_samples"] == 40


def test_workers_that_stop_answering_are_reported_and_their_late_work_is_not_taken(lab, undisturbed):
    run_id = lab.held_run()
    lab.workers.signal_all(signal.SIGSTOP)
    try:
        wait_for(lambda: lab.status(run_id)["parts"][2]["state"] == "waiting")
        wait_for(lambda: lab.status(run_id)["workers"] == 0)
        assert lab.status(run_id)["seconds_left"] is None
        assert lab.client.get("/api/health").status_code == 503
        lab.lift("hold-fold-2")
    finally:
        lab.workers.signal_all(signal.SIGCONT)
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.status(run_id)["parts"][2]["attempt"] == 2


def test_a_run_is_not_lost_with_the_brokers_messages(lab, undisturbed):
    if lab.redis:
        lab.redis.crash()
        wait_for(lambda: lab.api.health()["broker"] is False)
        run_id = lab.start()
        lab.redis.start()
    else:
        lab.on_embedded_broker(
            "CREATE TRIGGER lose BEFORE INSERT ON kombu_message BEGIN SELECT RAISE(IGNORE); END"
        )
        lab.on_embedded_broker("DELETE FROM kombu_message")
        run_id = lab.start()
        time.sleep(1)
        lab.on_embedded_broker("DROP TRIGGER lose")
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH


def test_a_part_outlives_the_databases_absence(lab, undisturbed):
    if not lab.postgres:
        pytest.skip("SQLite has no server to restart")
    run_id = lab.held_run()
    lab.postgres.crash()
    try:
        lab.lift("hold-fold-2")
        wait_for(lambda: "Waiting for the database" in lab.workers.output())
        refused = lab.client.get(f"/api/runs/{run_id}")
        assert (refused.status_code, "database" in refused.json()["detail"]) == (503, True)
        assert lab.api.health()["database"] is False
    finally:
        lab.postgres.start()
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH


def test_duplicate_messages_do_no_harm(lab, undisturbed):
    run_id = lab.held_run()
    broker.wake(broker.celery_app(lab.config), 10)
    wait_for(lambda: lab.messages() == 0)
    lab.lift("hold-fold-2")
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH


def test_a_sleep_longer_than_the_lease_costs_no_work(lab, undisturbed):
    run_id = lab.held_run()
    for command in (lab.api, lab.workers):
        command.signal_all(signal.SIGSTOP)
    time.sleep(LEASE + 0.5)
    lab.api.signal_all(signal.SIGCONT)
    time.sleep(0.6)  # the API wakes first, and finds every lease run out
    lab.workers.signal_all(signal.SIGCONT)
    lab.lift("hold-fold-2")
    assert outcome(lab.client, run_id) == undisturbed
    assert lab.starts() == ONCE_EACH


def test_a_part_that_keeps_dying_fails_its_run_and_the_queue_goes_on(lab, undisturbed):
    lab.lay("kill-fold-2")
    run = ended(lab.client, lab.start())
    assert run["state"] == "failed"
    assert "fold-2" in run["error"] and "memory" in run["error"]
    assert lab.starts()["fold-2"] == 3
    lab.lift("kill-fold-2")
    assert outcome(lab.client, lab.start()) == undisturbed


@pytest.mark.parametrize("request_", ["POST /cancel", "DELETE "])
def test_cancelling_or_deleting_frees_a_worker_whose_part_is_silent(lab, request_):
    run_id = lab.held_run()
    held, (method, path) = dict(lab.journal())["fold-2"], request_.split(" ")
    assert lab.client.request(method, f"/api/runs/{run_id}{path}").is_success
    wait_for(lambda: not psutil.pid_exists(held))
    lab.reset()  # waits for two workers again
    assert not list(lab.folder.glob(f"data/users/*/runs/{run_id}"))


def test_each_card_gets_a_freshly_started_worker(tmp_path, matrix, undisturbed, request):
    lab = Lab(tmp_path, matrix)
    request.addfinalizer(lab.close)
    lab.open(RIG_CARDS="6,7")
    lab.reset()
    run_id = lab.held_run()
    lab.lift("hold-fold-2")
    assert outcome(lab.client, run_id)[0] == undisturbed[0]
    assert {path.read_text() for path in tmp_path.glob("card-*")} == {"6", "7"}
