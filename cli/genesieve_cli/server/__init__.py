"""The commands of a server. Their modules are imported when called, so that --help is instant."""

import argparse
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from genesieve_cli.terminal import Commands


def add_commands(commands: Commands) -> None:
    serve = _command(commands, "serve", "start the app and its workers", "serve.serve")
    serve.add_argument(
        "--port", type=_between(0, 65535), default=8000, help="default 8000; 0 takes a free one"
    )
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on; default loopback")
    serve.add_argument("--workers", type=_between(0, 1024), metavar="N", help=f"{_WORKERS}; 0 starts none")
    serve.add_argument("--no-browser", action="store_true", help="do not open the sign-in link")
    serve.add_argument("--no-link", action="store_true", help="make no sign-in link: where output is a log")

    worker = _command(commands, "worker", "work for a server that shares this data folder", "worker.work")
    worker.add_argument("--workers", type=_between(1, 1024), metavar="N", help=_WORKERS)
    worker.add_argument(
        "--check", action="store_true", help="only tell whether this machine's workers are alive"
    )
    worker.add_argument("--attached", action="store_true", help=argparse.SUPPRESS)

    _command(commands, "migrate", "create or upgrade a server's database", "admin.migrate")

    user = commands.add_parser("user", help="add, list or revoke a server's users")
    actions = user.add_subparsers(title="actions", metavar="ACTION", required=True)
    _command(actions, "add", "give a colleague a token", "admin.add_user").add_argument("name")
    _command(actions, "list", "list the users", "admin.list_users")
    _command(actions, "revoke", "end a user's tokens and sessions", "admin.revoke_user").add_argument("name")


_WORKERS = "default one a CUDA card, or else one a core up to 8"


def _command(commands: Commands, name: str, summary: str, home: str) -> argparse.ArgumentParser:
    def handler(arguments: argparse.Namespace) -> None:
        module, function = home.split(".")
        getattr(import_module(f"{__name__}.{module}"), function)(arguments)

    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
    )
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where studies and runs are kept")
    parser.set_defaults(handler=handler)
    return parser


def _between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return number
