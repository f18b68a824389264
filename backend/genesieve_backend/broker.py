"""Celery's settings. A message carries nothing: it only wakes a worker, which asks the database."""

import json
from contextlib import closing
from queue import Empty
from typing import Any

from celery import Celery
from kombu.transport import sqlalchemy
from sqlalchemy import Engine

from genesieve_backend.config import Config
from genesieve_backend.database import connect

WAKE = "genesieve.wake"


class Channel(sqlalchemy.Channel):  # type: ignore[misc]
    def _engine_from_config(self) -> Engine:
        return connect(self.connection.client.transport_options["url"], durable=False)

    def _get(self, queue: str) -> Any:
        """Cheap enough to poll often, and unlike kombu's it deletes what it delivers."""
        engine, _ = self._open()
        with engine.begin() as connection:
            first = connection.exec_driver_sql("SELECT min(id) FROM kombu_message").scalar()
            take = "DELETE FROM kombu_message WHERE id = ? RETURNING payload"
            payload = first and connection.exec_driver_sql(take, (first,)).scalar()
        if not payload:
            raise Empty
        return json.loads(payload)


class Transport(sqlalchemy.Transport):  # type: ignore[misc]
    """The embedded broker: one queue in a SQLite file."""

    Channel = Channel
    polling_interval = 0.025


def celery_app(config: Config) -> Celery:
    app = Celery("genesieve", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url=config.broker,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 2},
        broker_connection_max_retries=None,
        broker_pool_limit=None,
        task_default_queue="genesieve",
        task_ignore_result=True,
        task_acks_late=True,  # with a prefetch of one, a busy worker leaves messages to idle ones
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
    )
    if config.broker.startswith("sqlite"):
        app.conf.update(
            broker_transport=f"{__name__}:Transport", broker_transport_options={"url": config.broker}
        )
    return app


def wake(app: Celery, workers: int) -> None:
    """Send a message for each of so many workers. With none, this only shows that the broker answers."""
    with closing(app.connection_for_write()) as connection:
        connection.ensure_connection(max_retries=0)
        connection.default_channel.queue_declare(app.conf.task_default_queue)
        for _ in range(workers):
            app.send_task(WAKE, connection=connection, retry=False, ignore_result=True)
