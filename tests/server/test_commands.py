"""`genesieve serve`, `worker`, `user` and `migrate`, as real processes."""

import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from textwrap import dedent

import httpx
import psutil
import pytest

from tests.server.lab import outcome
from tests.serving import GENESIEVE, QUICK, TOKEN, Command, bearer, ok, serving, start, upload, wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve") / "data 100%?"
    folder.mkdir(0o755)
    with serving(folder) as server:
        yield server


def genesieve(*words):
    done = subprocess.run([*GENESIEVE, *map(str, words)], capture_output=True, text=True, timeout=180)
    assert "Traceback" not in done.stderr
    return done


def living(processes):
    return [p for p in psutil.wait_procs(processes, timeout=0)[1] if p.status() != psutil.STATUS_ZOMBIE]


def newest_worker(server):
    return psutil.Process(int(re.findall(r"started as process (\d+)", server.output())[-1]))


def test_the_web_process_never_loads_torch(server, matrix, undisturbed):
    study = upload(server.client, matrix)
    run_id = start(server.client, study, **QUICK)
    assert outcome(server.client, run_id) == undisturbed
    ok(server.client.post("/api/estimates", json={"dataset_id": study, "kind": "comparison"}))
    ok(
        server.client.post(
            f"/api/runs/{run_id}/predictions", files={"matrix": ("m.csv", matrix.read_bytes())}
        )
    )
    for path in ("/", "/docs", f"/api/runs/{run_id}/result", f"/api/runs/{run_id}/report.html"):
        assert server.client.get(path).status_code == 200

    def has_torch(process):
        return any("libtorch" in region.path for region in process.memory_maps())

    assert has_torch(newest_worker(server)) and not has_torch(psutil.Process(server.process.pid))


def test_it_listens_on_loopback_and_keeps_its_folder_private(server, matrix):
    upload(server.client, matrix)
    listening = [
        c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert not [path for path in [server.folder, *server.folder.rglob("*")] if path.stat().st_mode & 0o077]
    assert {path.name for path in server.folder.parent.iterdir()} == {server.folder.name, server.log.name}


def test_an_idle_connection_stays_open_for_longer_than_a_client_reuses_it(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for pause in (0, httpx.Limits().keepalive_expiry + 1):
            time.sleep(pause)
            connection.request("GET", "/api/session", headers=bearer(TOKEN))
            assert b"owner" in connection.getresponse().read()


def test_users_are_added_listed_and_revoked_and_no_token_is_kept(server):
    def user(*words):
        return genesieve("user", *words, "--data-dir", server.folder)

    token = user("add", "colleague").stdout.split()[-1]
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as browser:
        assert browser.get(f"/sign-in?token={token}").status_code == 303
        assert ok(browser.get("/api/session"))["name"] == "colleague"
        assert "revoke" in user("add", "colleague").stderr
        kept = server.output().encode() + b"".join(f.read_bytes() for f in server.folder.glob("*.db*"))
        assert not [secret for secret in (token, TOKEN, *browser.cookies.values()) if secret.encode() in kept]

        assert user("revoke", "colleague").returncode == 0
        assert browser.get("/api/session").status_code == 401
        assert browser.get("/api/session", headers=bearer(token)).status_code == 401
    assert re.search(r"colleague .* revoked .*\n *owner .* active", user("list").stdout)


def test_a_second_server_on_the_folder_or_the_port_is_refused(server, tmp_path):
    assert "already running" in genesieve("serve", "--port", 0, "--data-dir", server.folder).stderr
    assert "--port" in genesieve("serve", "--port", server.port, "--data-dir", tmp_path).stderr


def test_a_dead_worker_and_a_dead_supervisor_are_started_again(server, matrix, undisturbed):
    study = upload(server.client, matrix)
    for victim in (lambda worker: worker, psutil.Process.parent):
        worker = newest_worker(server)
        victim(worker).kill()
        wait_for(lambda worker=worker: not living([worker]))
        assert outcome(server.client, start(server.client, study, **QUICK)) == undisturbed


def half_upload(server):
    """The open connection of an upload that has begun to reach the disk."""
    head = (
        f"POST /api/datasets HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 9000000\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="matrix"; filename="slow.csv"\r\n\r\n'
    )
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(head.encode() + b"1," * 100_000)
    wait_for(lambda: [file for file in server.folder.glob("users/*/incoming/*/*/*") if file.stat().st_size])
    return connection


def test_an_upload_stalls_no_request_and_if_broken_off_leaves_nothing(server):
    with half_upload(server):
        ok(server.client.get("/api/runs"))
    wait_for(lambda: not list(server.folder.glob("users/*/incoming/*")))
    assert "Traceback" not in server.output()


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill", "kill -9"])
def test_a_server_that_is_stopped_leaves_no_process_and_its_run_resumes(tmp_path, matrix, stop):
    with serving(tmp_path / "data") as server, half_upload(server):
        run_id = start(server.client, upload(server.client, matrix), permutations=1000, **QUICK)

        def done(server):
            parts = ok(server.client.get(f"/api/runs/{run_id}"))["parts"]
            return [part for part in parts if part["state"] == "done"]

        before, family = wait_for(lambda: done(server)), psutil.Process(server.process.pid).children(True)
        if stop == "Ctrl-C":
            server.signal_all(signal.SIGINT)
        else:
            server.process.send_signal(signal.SIGTERM if stop == "kill" else signal.SIGKILL)
        assert server.process.wait(120) == (-9 if stop == "kill -9" else 0)
        wait_for(lambda: not living(family))
        assert not re.search("Traceback|WARNING|ERROR", server.output())
    with serving(tmp_path / "data", workers=0) as server:
        assert done(server)[: len(before)] == before
        assert not list(server.folder.glob("users/*/incoming/*"))
        assert "running" not in {
            part["state"] for part in ok(server.client.get(f"/api/runs/{run_id}"))["parts"]
        }


def test_the_browser_is_sent_the_printed_link_but_not_on_its_command_line(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/draft && mv {tmp_path}/draft {tmp_path}/opened\n')
    browser.chmod(0o700)
    arguments = ["serve", "--port", 0, "--workers", 0, "--data-dir", tmp_path / "data"]
    server = Command(arguments, tmp_path / "log", {"BROWSER": str(browser)})
    try:
        wait_for((tmp_path / "opened").exists)
        link, page = re.search(r"http://\S+", server.output())[0], (tmp_path / "opened").read_text().strip()
        assert link.partition("token=")[2] not in page
        assert link in Path(page.removeprefix("file://")).read_text()
        with httpx.Client(trust_env=False, timeout=120) as client:
            client.get(link)
            assert ok(client.get(link.partition("/sign-in")[0] + "/api/session"))["name"] == "owner"
    finally:
        server.kill()


@pytest.mark.parametrize(
    ("words", "environment", "cause"),
    [
        (["worker"], {}, "not a server's data folder"),
        (["user", "add", "two words"], {}, "name"),
        (["serve", "--port", "70000"], {}, "--port"),
        (["migrate"], {"GENESIEVE_QUEUE_QUOTA": "many"}, "GENESIEVE_QUEUE_QUOTA"),
        (["migrate"], {"GENESIEVE_DATABASE_URL": "nonsense"}, "GENESIEVE_DATABASE_URL"),
        (["migrate"], {"GENESIEVE_BROKER_URL": "nonsense"}, "GENESIEVE_BROKER_URL"),
    ],
)
def test_a_mistake_gets_a_sentence(tmp_path, monkeypatch, words, environment, cause):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    refused = genesieve(*words, "--data-dir", tmp_path / "data")
    assert refused.returncode == 2 and cause in refused.stderr


def test_a_warm_worker_has_no_package_left_to_load_during_a_default_run():
    # Or each restarted worker would be slow in its first part, and a part that died once would die again.
    script = """
        import sys, genesieve, genesieve_worker.worker, tests.studies
        genesieve_worker.worker.warm_up()
        loaded = set(sys.modules)
        genesieve.analyze(tests.studies.planted(), workers=1, n_genes=5)
        packages = {name.partition(".")[0] for name in sys.modules}
        print(packages - loaded - {"joblib", *sys.stdlib_module_names})
    """
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", dedent(script)], cwd=root, text=True) == "set()\n"
