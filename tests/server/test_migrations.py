import json
import shutil

import pytest
from alembic import command
from sqlalchemy import text

from genesieve.errors import InputError
from genesieve_backend.config import Config
from genesieve_backend.database import alembic_config
from genesieve_backend.startup import join, recover, set_up
from tests.server.lab import outcome
from tests.server.make_fixture import FOLDERS
from tests.serving import QUICK, finish, in_process, ok, upload, work


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path, database):
    config = Config(data_dir=tmp_path, **database)
    set_up(config), set_up(config)
    command.check(alembic_config(config.database))


def test_a_database_of_a_newer_version_is_left_alone(tmp_path):
    config = Config(data_dir=tmp_path)
    with set_up(config).engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    for open_site in (set_up, join):
        with pytest.raises(InputError, match="genesieve"):
            open_site(config)


def test_a_start_clears_what_a_crash_left_and_deletes_no_study(client, matrix):
    site, run_id = client.app.state.site, finish(client, upload(client, matrix), **QUICK)
    [home] = (site.store.root / "users").iterdir()
    [study] = home.glob("studies/*")
    strays = [home / "incoming/half", home / "studies/unknown", home / "runs/deleted", study / "superseded"]
    for folder in strays:
        folder.mkdir()
    recover(site)
    assert not any(folder.exists() for folder in strays)
    assert {path.name for path in site.store.root.glob("unclaimed/*/*")} == {
        "unknown",
        "deleted",
        "superseded",
    }
    assert (
        client.patch(f"/api/datasets/{study.name}", json={"options": {"scale": "logged"}}).status_code == 200
    )
    assert client.get(f"/api/runs/{run_id}/report.html").status_code == 200


def test_the_data_folder_of_every_earlier_format_still_works(tmp_path):
    archives = sorted(FOLDERS.glob("*.zip"))
    assert archives
    for archive in archives:
        shutil.unpack_archive(archive, folder := tmp_path / archive.stem)
        expected = json.loads((folder / "expected.json").read_text())
        with in_process(folder / "data") as client:
            client.headers["Authorization"] = expected["authorization"]
            assert list(outcome(client, expected["run"])) == expected["outcome"]
            for path in expected["paths"]:
                assert client.get(path).status_code == 200, path
            new = {"matrix": ("new.csv", (folder / "study.csv").read_bytes())}
            ok(client.post(f"/api/runs/{expected['run']}/predictions", files=new))
            ok(client.patch(f"/api/datasets/{expected['study']}", json={"options": {"exclude": ["G0"]}}))
            work(client)
            assert len(outcome(client, expected["queued"])[0]) == QUICK["n_genes"]


def test_a_result_of_a_newer_format_is_refused(client, matrix):
    run_id = finish(client, upload(client, matrix), **QUICK)
    [path] = client.app.state.site.store.root.rglob("result.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 1000}))
    assert "newer genesieve" in client.get(f"/api/runs/{run_id}/result").json()["detail"]
