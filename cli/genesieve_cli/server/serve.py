"""`genesieve serve`: the API in this process, and `genesieve worker` beside it."""

import html
import logging
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from genesieve.errors import InputError
from genesieve_backend.config import Config
from genesieve_backend.startup import recover, set_up
from genesieve_backend.store import Store
from genesieve_backend.users.accounts import welcome_owner
from genesieve_cli.server.opening import configured
from genesieve_cli.terminal import say

log = logging.getLogger(__name__)


def serve(arguments: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), configured(arguments) as config, ExitStack() as stack:
        stack.enter_context(_sole_use(config.data_dir))
        listener = stack.enter_context(_listen(arguments.host, arguments.port))
        site = set_up(config)
        recover(site)
        with site.sessions.begin() as session:
            token = config.token.get_secret_value().strip() if config.token else None
            link_token = welcome_owner(session, token, link=not arguments.no_link)
        site.engine.dispose()
        if arguments.workers != 0:
            stack.enter_context(_workers(config, arguments.workers))

        host, port = _reachable(arguments.host), listener.getsockname()[1]
        link = f"http://{host}:{port}/" + (f"sign-in?token={link_token}" if link_token else "")
        say(f"genesieve keeps its data in {config.data_dir}. Stop it with Ctrl-C.", "", f"    {link}", "")
        sys.stdout.flush()
        if link_token and not arguments.no_browser:
            _open_browser(link, config.data_dir)

        from genesieve_cli.server.web import WebServer  # loads while the workers and the browser start

        config.allowed_hosts += f" {host}"
        WebServer(config).run([listener])


@contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    Store(folder).make_private()
    try:
        lock = FileLock(folder / "serve.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"A server is already running on {folder}: use it, or give another --data-dir."
        ) from None
    with lock:
        yield


def _listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that the link is never sent to a stranger who has it."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"Cannot listen on {host} port {port} ({reason}): give another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener


def _reachable(host: str) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def _open_browser(link: str, private: Path) -> None:
    """Through a private file, since everyone on the machine can read a browser's command line."""
    page = private / "sign-in.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">')
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


@contextmanager
def _workers(config: Config, size: int | None) -> Iterator[None]:
    """Keep `genesieve worker` running. It stops when its input closes, so also if this process is killed."""
    command = [sys.executable, "-m", "genesieve_cli", "worker", "--attached"]
    command += ["--data-dir", str(config.data_dir), *(["--workers", str(size)] if size else [])]
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
                while process.poll() is None and not stopping.wait(0.2):
                    pass
                process.terminate()
            if not stopping.wait(1):
                log.warning("The workers ended with status %d, and are started again", process.returncode)

    keeper = threading.Thread(target=keep, name="workers", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join(10)
