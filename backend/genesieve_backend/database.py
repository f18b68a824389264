"""Connections to SQLite or PostgreSQL, the database's clock, and migrations."""

from importlib.resources import files
from typing import TYPE_CHECKING, Any

from sqlalchemy import Double, Engine, create_engine, event, make_url
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from genesieve.errors import InputError

if TYPE_CHECKING:
    import alembic.config


class Now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock: the one clock that all machines share."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


def connect(url: str, foreign_keys: bool = True, durable: bool = True) -> Engine:
    """Unless `durable`, a SQLite commit does not wait for the disk, and a power cut may undo it."""
    address = make_url(url)
    if address.get_backend_name() != "sqlite":
        return create_engine(
            address, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 5}
        )
    # The driver opens a transaction at the first write, never at a read. So no reader turns into a
    # writer, which in WAL mode can fail at once whatever the timeout.
    engine = create_engine(address, max_overflow=-1, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        connection.execute(f"PRAGMA foreign_keys={int(foreign_keys)}")

    return engine


def alembic_config(url: str) -> "alembic.config.Config":
    from alembic.config import Config

    config = Config(attributes={"url": url})
    config.set_main_option("script_location", str(files("genesieve_migrations")).replace("%", "%%"))
    return config


def is_current(engine: Engine) -> bool:
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    with engine.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    return revision == ScriptDirectory.from_config(alembic_config("")).get_current_head()


def migrate(url: str) -> None:
    """Bring the tables up to this version."""
    from alembic import command, util

    try:
        command.upgrade(alembic_config(url), "head")
    except util.CommandError as error:
        raise InputError(f"The database is of a newer genesieve ({error}): upgrade this one.") from None
