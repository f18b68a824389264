"""Getting a data folder and its database ready, after an upgrade or a crash as on the first day."""

import logging
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from genesieve.errors import InputError
from genesieve_backend import store
from genesieve_backend.config import Config
from genesieve_backend.database import is_current, migrate
from genesieve_backend.datasets.folders import in_use
from genesieve_backend.runs import queue
from genesieve_backend.site import Site
from genesieve_backend.tables import Run, Study, User, Worker, new_id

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
            store.remove(site.store.user(user_id) / "incoming")
            for folder in list(_strays(site, session, user_id)):
                _set_aside(folder, site.store.root / "unclaimed")


def _strays(site: Site, session: Session, user_id: str) -> Iterator[Path]:
    """The user's folders that the database does not know."""
    runs = set(session.scalars(select(Run.id).where(Run.user_id == user_id)))
    yield from (folder for folder in site.store.user(user_id).glob("runs/*") if folder.name not in runs)
    for home in site.store.user(user_id).glob("studies/*"):
        if study := session.get(Study, home.name):
            known = {name.partition("/")[0] for name in in_use(session, study)}
            yield from (folder for folder in home.iterdir() if folder.name not in known)
        else:
            yield home


def _set_aside(folder: Path, aside: Path) -> None:
    """Not deleted, since it may be the database that is wrong: an old backup, say."""
    (place := aside / new_id()).mkdir(parents=True)
    folder.rename(place / folder.name)
    log.warning("%s is not in the database, and was moved to %s, which you may delete", folder, place)
