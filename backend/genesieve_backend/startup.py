"""Getting a data folder and its database ready, after an upgrade or a crash as on the first day."""

import logging
from pathlib import Path

from sqlalchemy import delete, select

from genesieve.errors import InputError
from genesieve_backend import store
from genesieve_backend.config import Config
from genesieve_backend.database import is_current, migrate
from genesieve_backend.runs import queue
from genesieve_backend.site import Site
from genesieve_backend.tables import Run, Study, User, Worker

log = logging.getLogger(__name__)


def set_up(config: Config) -> Site:
    site = Site(config)
    site.store.make_private()
    migrate(config.database)
    return site


def join(config: Config) -> Site:
    """Open a site that must already be there: a worker with an empty folder would fail every part."""
    site = Site(config)
    if not (site.store.root / "users").is_dir():
        raise InputError(f"{config.data_dir} is not a server's data folder: name that with --data-dir.")
    if not is_current(site.engine):
        raise InputError(
            "The database is not of this version of genesieve: "
            "check GENESIEVE_DATABASE_URL, install the server's version, or run genesieve migrate."
        )
    return site


def recover(site: Site) -> None:
    """Clear away what a crash left. Only for a server that holds the folder's lock."""
    with site.sessions.begin() as session:
        if site.config.database_url is None:
            # On one machine the workers ended with the last server: no need to wait out their leases.
            # One that did not is told that its claim is lost, and renews its lease.
            for claim in queue.claims(session):
                queue.put_back(session, claim)
            session.execute(delete(Worker))
        for user_id in session.scalars(select(User.id)).all():
            home = site.store.user(user_id)
            store.remove(home / "incoming")
            for table in (Study, Run):
                known = set(session.scalars(select(table.id).where(table.user_id == user_id)))
                for folder in home.glob(f"{table.__tablename__}/*"):
                    if folder.name not in known:
                        _set_aside(folder, site.store.root / "unclaimed")


def _set_aside(folder: Path, aside: Path) -> None:
    """Not deleted, since it may be the database that is wrong: an old backup, say."""
    aside.mkdir(exist_ok=True)
    folder.rename(aside / folder.name)
    log.warning("%s is not in the database, and was moved to %s, which you may delete", folder.name, aside)
