"""The `genesieve` command. Handlers import the engine when they are called, so that --help is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from genesieve.errors import InputError
from genesieve_cli.terminal import complain, refusal

FAILED, REFUSED, INTERRUPTED = 1, 2, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help.")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("genesieve", version("genesieve"))
        parser.exit()


def build_parser() -> Parser:
    from genesieve_cli import panels, server, studies  # here, where Ctrl-C is already caught

    parser = Parser(
        prog="genesieve",
        description="A short gene list from an expression matrix, with an honest accuracy on new patients.",
        epilog="To try it: genesieve serve, or genesieve run --example --out example",
    )
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    parser.set_defaults(handler=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for group in (studies, panels, server):
        group.add_commands(commands)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    try:
        arguments = build_parser().parse_args(words)
        status: int = arguments.handler(arguments) or 0
        sys.stdout.flush()
    except InputError as error:
        complain(refusal(error))
        return REFUSED
    except KeyboardInterrupt:
        complain("stopped.")
        return INTERRUPTED
    except BrokenPipeError:  # the reader left, as `head` does; Python must not flush to it again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        return FAILED
    except MemoryError:
        complain("this machine ran out of memory: use fewer workers, or a larger machine.")
        return FAILED
    return status
