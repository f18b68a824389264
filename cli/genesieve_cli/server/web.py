"""The web server of `genesieve serve`."""

import asyncio
import multiprocessing
import socket

import uvicorn

from genesieve_backend.app import create_app
from genesieve_backend.config import Config

# Seconds. A request is lost if we close an idle connection just as it is sent, so the client must give
# up first: httpx does after 5, which is uvicorn's default too.
KEEP_ALIVE = 75


class WebServer(uvicorn.Server):
    def __init__(self, config: Config) -> None:
        app = create_app(config)
        super().__init__(
            uvicorn.Config(
                app, log_config=None, access_log=False, server_header=False, timeout_keep_alive=KEEP_ALIVE
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(1, self._cut_short)
        await super().shutdown(sockets)

    def _cut_short(self) -> None:
        """End the transfers and readers that are left. Their requests then fail, and store nothing."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        for reader in multiprocessing.active_children():
            reader.kill()
        asyncio.get_running_loop().call_later(0.1, self._cut_short)
