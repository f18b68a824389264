"""`python -m tests.server.make_fixture` stores a small data folder of today's format in folders/.

Run it whenever a release changes the tables or the result's format, and keep the older ones.
"""

import json
import shutil
import tempfile
from pathlib import Path

from sqlalchemy import text

from genesieve.result import FORMAT_VERSION
from tests.server.lab import outcome
from tests.serving import QUICK, colleague, finish, in_process, ok, start, upload
from tests.studies import planted, write_csv

FOLDERS = Path(__file__).with_name("folders")
GMT = "first\t\t" + "\t".join(f"G{j}" for j in range(12))


def fill(client, matrix):
    """Store one of everything, and return what a later version must still find."""
    client.headers.update(colleague(client))
    study = upload(client, matrix)
    run = finish(client, study, **QUICK)
    new = {"matrix": ("new.csv", matrix.read_bytes())}
    prediction = ok(client.post(f"/api/runs/{run}/predictions", files=new))["id"]
    pathways = ok(client.post(f"/api/runs/{run}/pathways", files={"gmt": ("sets.gmt", GMT)}))["id"]
    comparison = finish(client, study, "/api/comparisons", only=["f_test"], **QUICK)
    return {
        "authorization": client.headers["Authorization"],
        "study": study,
        "run": run,
        "outcome": outcome(client, run),
        "queued": start(client, study, **QUICK),
        "paths": [
            f"/api/datasets/{study}",
            f"/api/runs/{run}/report.html",
            f"/api/runs/{run}/gene?id=G20",
            f"/api/runs/{run}/predictions/{prediction}",
            f"/api/runs/{run}/pathways/{pathways}",
            f"/api/runs/{comparison}/result",
        ],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with in_process(folder / "data") as client, client.app.state.site.engine.connect() as connection:
            expected = fill(client, write_csv(planted(samples=24, genes=30), folder / "study.csv"))
            revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
            connection.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
        for passing in [*folder.glob("data/broker.db*"), *folder.glob("data/genesieve.db-*")]:
            passing.unlink()
        (folder / "expected.json").write_text(json.dumps(expected, indent=1))
        print(shutil.make_archive(FOLDERS / f"tables-{revision}-result-{FORMAT_VERSION}", "zip", folder))
