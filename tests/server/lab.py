"""An API and two rigged workers as real processes, on either broker."""

import csv
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from genesieve_backend.config import Config
from tests.serving import QUICK, Command, Server, ended, ok, start, upload, wait_for

LEASE = 4
RIGGED = [sys.executable, Path(__file__).with_name("rigged.py")]


def outcome(client, run_id):
    """A run's genes and held-out score, once it is done."""
    run = ended(client, run_id)
    assert run["state"] == "done", run["error"]
    rows = csv.DictReader(
        client.get(f"/api/runs/{run_id}/genes.csv").content.decode("utf-8-sig").splitlines()
    )
    return [row["gene"] for row in rows], run["headline"]["score"]


class Lab:
    def __init__(self, folder, matrix, postgres=None, redis=None):
        self.folder, self.matrix, self.postgres, self.redis = folder, matrix, postgres, redis
        self.settings = {"lease_seconds": LEASE}
        if postgres:
            self.settings |= {"database_url": postgres.new_database(), "broker_url": redis.url}
        self.config = Config(data_dir=folder / "data", **self.settings)
        self.api = self.workers = None

    def open(self, **rig):
        self.start_api()
        self.start_workers(**rig)
        self.study = upload(self.client, self.matrix)

    def close(self):
        for command in filter(None, (self.api, self.workers)):
            command.kill()

    def start_api(self):
        self.api = Server(self.folder / "data", workers=0, **self.settings)
        self.api.wait_until_ready(0)
        self.client = self.api.client

    def start_workers(self, **rig):
        environment = self.api.environment | {"RIG": str(self.folder)} | rig
        self.workers = Command(["worker", "--workers", 2], self.folder / "workers.log", environment, RIGGED)

    def reset(self):
        for pattern in ("hold-*", "kill-*"):
            for path in self.folder.glob(pattern):
                path.unlink()
        (self.folder / "journal").write_text("")
        self.api.wait_until_ready(2)

    def lay(self, trap):
        (self.folder / trap).touch()

    def lift(self, trap):
        (self.folder / trap).unlink()

    def journal(self):
        """The name and the process id of each part that was started."""
        lines = (self.folder / "journal").read_text().splitlines()
        return [(part, int(process)) for part, process in map(str.split, lines)]

    def starts(self):
        return Counter(part for part, _ in self.journal())

    def start(self):
        return start(self.client, self.study, **QUICK)

    def status(self, run_id):
        return ok(self.client.get(f"/api/runs/{run_id}"))

    def held_run(self):
        """A run whose parts are all done but fold-2, in which a worker is held."""
        self.lay("hold-fold-2")
        run_id = self.start()
        wait_for(lambda: [part["state"] for part in self.status(run_id)["parts"]].count("done") == 3)
        wait_for(lambda: self.starts()["fold-2"])
        return run_id

    def messages(self):
        if self.redis:
            return self.redis.client.llen("genesieve")
        return self.on_embedded_broker("SELECT count(*) FROM kombu_message")[0]

    def on_embedded_broker(self, statement):
        with closing(sqlite3.connect(self.folder / "data" / "broker.db", 60, isolation_level=None)) as broker:
            return broker.execute(statement).fetchone()
