"""All that the command prints goes through here, so that text in a user's file cannot drive the terminal."""

import argparse
import shlex
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from genesieve.errors import InputError

if TYPE_CHECKING:
    from genesieve.jobs import Progress

Commands: TypeAlias = "argparse._SubParsersAction[Any]"

MOST_CHOICES = 12


def add_command(
    commands: Commands, handler: Callable[[argparse.Namespace], None], usage: str
) -> argparse.ArgumentParser:
    """A command named and described by its handler."""
    summary = handler.__doc__ or ""
    parser: argparse.ArgumentParser = commands.add_parser(
        handler.__name__,
        help=summary[:1].lower() + summary[1:-1],
        description=summary,
        usage=f"%(prog)s {usage} [options]",
    )
    parser.set_defaults(handler=handler)
    return parser


def plain(text: str) -> str:
    """The text with control characters spelled out, as in \\x1b."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c).startswith("C") else c for c in text)


def say(*lines: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(plain(line).encode(encoding, "backslashreplace").decode(encoding))


def complain(sentence: str) -> None:
    print(f"genesieve: {plain(sentence)}", file=sys.stderr)


def refusal(error: InputError) -> str:
    """The error's sentence, with the flag that settles it and that flag's candidates."""
    from genesieve.flags import flag

    sentence = str(error)
    if not error.option:
        return sentence
    name = flag(error.option.split(".")[0])
    if sentence.startswith(f"{error.option} cannot be"):
        return name + sentence.removeprefix(error.option)
    choices = [shlex.quote(choice) for choice in error.choices[:MOST_CHOICES]]
    choices += ["..."] * (len(error.choices) > MOST_CHOICES)
    return f"{sentence.removesuffix('.')} ({' '.join([name, ' | '.join(choices)]).strip()})."


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    """Lines with the cells in columns."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """Drawn on stderr where that is a terminal, so that logs stay clean."""
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left  {desc}"
    with tqdm(total=1.0, bar_format=layout, disable=None, leave=False, miniters=0, smoothing=0) as bar:

        def progress(stage: str, share: float) -> None:
            bar.set_description_str(plain(stage), refresh=False)
            bar.update(min(share, 1.0) - bar.n)

        yield progress
