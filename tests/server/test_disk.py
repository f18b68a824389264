"""A full disk gives a clear error, and harms nothing stored."""

import errno
import os
import subprocess
from contextlib import suppress

import pytest

from tests.server.lab import Lab, outcome
from tests.serving import QUICK, ended, in_process, ok, start, upload, wait_for, work

BLOCK = 4096


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "data").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m,mode=700", "tmpfs", disk]).returncode:
        pytest.skip("this account cannot mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(BLOCK)):
            pass
    return disk / "filler"


def test_a_disk_that_is_really_full(small_disk, matrix, undisturbed, request):
    lab = Lab(small_disk.parent, matrix)
    request.addfinalizer(lab.close)
    lab.open()
    lab.reset()
    earlier = lab.start()
    ended(lab.client, earlier)
    lab.reset()
    under_way = lab.held_run()
    filler = fill(small_disk)

    lab.lift("hold-fold-2")
    wait_for(lambda: "disk is full" in lab.workers.output())
    for refused in (
        lab.client.post("/api/datasets", files={"matrix": ("m.csv", matrix.read_bytes())}),
        lab.client.post("/api/runs", json={"dataset_id": lab.study, "permutations": 1000}),
    ):
        assert (refused.status_code, "disk is full" in refused.text) == (507, True)
    assert outcome(lab.client, earlier) == undisturbed

    filler.unlink()
    assert "disk is full" in ended(lab.client, under_way)["error"]
    assert len(ok(lab.client.get("/api/datasets"))) == 1
    assert outcome(lab.client, lab.start()) == undisturbed


def test_an_upload_names_the_cause_wherever_the_space_runs_out(small_disk, matrix):
    with in_process(small_disk) as client:
        assert ok(client.get("/api/datasets")) == []  # opens the database, which takes space too
        filler, files = fill(small_disk), {"matrix": ("m.csv", matrix.read_bytes())}
        while (answer := client.post("/api/datasets", files=files)).status_code == 507:
            assert ok(client.get("/api/session"))["storage_used"] == 0
            os.truncate(filler, filler.stat().st_size - BLOCK)
        assert ok(client.get("/api/datasets"))[0]["id"] == ok(answer)["id"]


def test_a_write_that_finds_no_space(client, matrix, monkeypatch):
    study = upload(client, matrix)
    before = ok(client.get("/api/session"))["storage_used"]

    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    assert client.post("/api/datasets", files={"matrix": ("m.csv", matrix.read_bytes())}).status_code == 507
    assert client.patch(f"/api/datasets/{study}", json={"options": {"scale": "logged"}}).status_code == 507
    run_id = start(client, study, **QUICK)
    work(client)
    assert "disk is full" in ended(client, run_id)["error"]
    assert ok(client.get("/api/session"))["storage_used"] == before
