"""Two ways to test against the app: a real `genesieve serve`, or the app inside the test's process."""

import os
import signal
import socket
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

TOKEN = "the-owners-token-in-tests"
GENESIEVE = [sys.executable, "-m", "genesieve_cli"]
QUICK = {"n_genes": 5, "folds": 3, "repeats": 1}  # settings of a run that takes a moment


def wait_for(condition, what="the condition", seconds=180):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def upload(client, matrix, sheet=None, **fields):
    """Upload a study from its paths, and return its id."""
    paths = {"matrix": matrix} | ({"sheet": sheet} if sheet else {})
    files = {role: (Path(path).name, Path(path).read_bytes()) for role, path in paths.items()}
    return ok(client.post("/api/datasets", files=files, data=fields))["id"]


def start(client, dataset_id, route="/api/runs", **settings):
    return ok(client.post(route, json={"dataset_id": dataset_id, **settings}))["id"]


def ended(client, run_id):
    """Wait for a run to end, and return its status."""

    def status():
        run = ok(client.get(f"/api/runs/{run_id}"))
        return run["state"] not in ("queued", "running") and run

    return wait_for(status, f"run {run_id} to end")


class Command:
    """A genesieve command that runs on, in a process group of its own, with its output in a file."""

    def __init__(self, arguments, log, environment, program=GENESIEVE):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GENESIEVE_")}
        self.log = Path(log)
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                [*program, *map(str, arguments)],
                env=inherited | environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def output(self):
        return self.log.read_text()

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal_all(signal.SIGKILL)
        self.process.wait()


class Server(Command):
    """`genesieve serve`. `config` is settings of the environment, such as `queue_quota=2`."""

    def __init__(self, folder, workers=1, **config):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.link = f"{self.url}/sign-in?token={TOKEN}"  # signs a browser in
        self.client = httpx.Client(base_url=self.url, headers=bearer(TOKEN), timeout=120, trust_env=False)
        self.environment = environment(token=TOKEN, data_dir=folder, **config)
        arguments = ["serve", "--port", self.port, "--workers", workers, "--no-browser"]
        super().__init__(arguments, f"{folder}.log", self.environment)

    def health(self):
        assert self.process.poll() is None, self.output()
        with suppress(httpx.TransportError):
            return self.client.get("/api/health").json()
        return {}

    def wait_until_ready(self, workers):
        wait_for(lambda: (h := self.health()).get("broker") and h["workers"] >= workers, "the server")


def environment(**config):
    return {f"GENESIEVE_{name.upper()}": str(value) for name, value in config.items()}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def serving(folder, workers=1, **config):
    """A real server with real workers on a free port: `.url`, `.link`, `.client`."""
    server = Server(folder, workers, **config)
    try:
        server.wait_until_ready(workers)
        yield server
    finally:
        server.kill()
        server.client.close()


@contextmanager
def in_process(folder, **config):
    """A client of the app in this process, signed in as the owner. No worker runs: see `finish`."""
    with warnings.catch_warnings(action="ignore"):  # Starlette would rather have httpx2
        from fastapi.testclient import TestClient

    from genesieve_backend.app import create_app
    from genesieve_backend.config import Config
    from genesieve_backend.startup import set_up
    from genesieve_backend.users.accounts import welcome_owner

    site = set_up(Config(data_dir=folder, **{"lease_seconds": 3600} | config))
    with site.sessions.begin() as session:
        welcome_owner(session, TOKEN)
    site.engine.dispose()
    with TestClient(create_app(site.config), "http://127.0.0.1", headers=bearer(TOKEN)) as client:
        yield client


def colleague(client, name="colleague"):
    """The headers of another user of an in-process app."""
    from genesieve_backend.users import accounts

    with client.app.state.site.sessions.begin() as session:
        return bearer(accounts.issue(session, accounts.ensure(session, name)))


def work(client):
    """Do here all that a worker of an in-process app would."""
    from genesieve_worker.parts import Labour

    Labour(client.app.state.site, "in-process").drain()


def finish(client, dataset_id, route="/api/runs", **settings):
    """Start a run of an in-process app, compute it, and return its id."""
    run_id = start(client, dataset_id, route, **settings)
    work(client)
    run = ok(client.get(f"/api/runs/{run_id}"))
    assert run["state"] == "done", run["error"]
    return run_id
