"""Alembic's entry point. From the command line it migrates the database that the environment names."""

from alembic import context

from genesieve_backend.config import Config
from genesieve_backend.database import connect
from genesieve_backend.tables import Table

# SQLite alters a table by copying and dropping it, and with foreign keys on the drop would cascade.
engine = connect(context.config.attributes.get("url") or Config.load().database, foreign_keys=False)
with engine.connect() as connection:
    if engine.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each statement by itself
    context.configure(connection, target_metadata=Table.metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()
    connection.commit()
engine.dispose()
