"""The web server of `genesieve serve`."""

import asyncio
import multiprocessing
import socket

import uvicorn

from genesieve_backend.app import create_app
from genesieve_backend.config import Config


class WebServer(uvicorn.Server):
    def __init__(self, config: Config) -> None:
        super().__init__(
            uvicorn.Config(create_app(config), log_config=None, access_log=False, server_header=False)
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
