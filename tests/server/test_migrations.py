import pytest
from alembic import command
from sqlalchemy import text

from genesieve.errors import InputError
from genesieve_backend.config import Config
from genesieve_backend.database import alembic_config
from genesieve_backend.startup import join, recover, set_up
from tests.serving import QUICK, finish, upload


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
    for folder in ("incoming/half", "studies/unknown"):
        (home / folder).mkdir()
    recover(site)
    assert not (home / "incoming/half").exists() and not (home / "studies/unknown").exists()
    assert (site.store.root / "unclaimed/unknown").exists()
    assert client.get(f"/api/runs/{run_id}/report.html").status_code == 200
