"""Settings as flags, both ways: to parse a command, and to write the one that repeats a run."""

import argparse
import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar, get_origin

from genesieve.errors import InputError
from genesieve.settings import Choices, Settings

if TYPE_CHECKING:
    from genesieve.dataset import Source

C = TypeVar("C", bound=Choices)

PAIR = re.compile(r"((?:\\.|[^\\=])*)=(.*)", re.DOTALL)  # NAME=VALUE, where a name may hold \=
BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}
METAVARS = {"integer": "N", "number": "X", "object": "NAME=VALUE"}


def flag(name: str) -> str:
    """The flag of a setting or an option."""
    extra = Settings.model_fields[name].json_schema_extra if name in Settings.model_fields else None
    return (
        str(extra["flag"]) if isinstance(extra, dict) and "flag" in extra else f"--{name.replace('_', '-')}"
    )


def add_flags(parser: "argparse._ActionsContainer", model: type[Choices]) -> None:
    """A flag for each field. Values stay text: the model converts and checks them, in `from_flags`."""
    for name, schema in model.model_json_schema()["properties"].items():
        schema = {**schema.get("anyOf", [{}])[0], **schema}
        kind = schema.get("type", "string")
        common = {"dest": name, "default": argparse.SUPPRESS, "help": _help(schema).replace("%", "%%")}
        if kind == "boolean":
            parser.add_argument(flag(name), action=argparse.BooleanOptionalAction, **common)
        else:
            metavar = "|".join(map(str, schema.get("enum", []))) or METAVARS.get(kind, "NAME")
            action = "append" if kind in ("array", "object") else "store"
            parser.add_argument(flag(name), action=action, metavar=metavar, **common)


def _help(schema: dict[str, Any]) -> str:
    facts = [", ".join(f"{word} {schema[key]}" for key, word in BOUNDS.items() if key in schema)]
    if schema.get("type") in ("array", "object"):
        facts.append("repeat for several")
    elif schema.get("default") is not None and schema.get("type") != "boolean":
        facts.append(f"default: {schema['default']}")
    aside = "; ".join(filter(None, facts))
    return f"{schema.get('description', '')} ({aside})".removesuffix(" ()")


def from_flags(arguments: argparse.Namespace, model: type[C]) -> C:
    values = {}
    for name, field in model.model_fields.items():
        if name in arguments:
            given = getattr(arguments, name)
            given = [_text(item) for item in given] if given and isinstance(given, list) else _text(given)
            values[name] = (
                _pairs(name, given, field.annotation) if get_origin(field.annotation) is dict else given
            )
    return model.of(**values)


def _text(value: Any) -> Any:
    return "--" if value == [] else value  # argparse before Python 3.13 swallows the value of --flag=--


def _pairs(option: str, texts: list[str], annotation: Any) -> dict[str, Any]:
    pairs: dict[str, list[str]] = {}
    for text in texts:
        if not (match := PAIR.fullmatch(text)):
            raise InputError(f"{text!r} has no equals sign: write it as NAME=VALUE.", option=option)
        pairs.setdefault(re.sub(r"\\([\\=])", r"\1", match[1]), []).append(match[2])
    if annotation == dict[str, list[str]]:
        return pairs
    for name, values in pairs.items():
        if len(set(values)) > 1:
            raise InputError(
                f"{name!r} is given both {values[0]!r} and another value: keep one.", option=option
            )
    return {name: values[0] for name, values in pairs.items()}


def to_flags(choices: Choices) -> Iterator[str]:
    """The words that `from_flags` reads back as these choices. Defaults are left out."""
    for name, value in choices.model_dump(exclude_defaults=True).items():
        word = flag(name)
        if isinstance(value, bool):
            yield word if value else f"--no-{word[2:]}"
        else:
            for text in _texts(value):
                yield from [f"{word}={text}"] if text.startswith("-") else [word, text]


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        names = {name: re.sub(r"[\\=]", r"\\\g<0>", name) for name in value}
        return [f"{names[name]}={text}" for name, item in value.items() for text in _texts(item)]
    return [str(item) for item in value] if isinstance(value, list | tuple) else [str(value)]


def command(source: "Source", settings: Choices) -> str:
    """What repeats a run or a comparison, typed in a POSIX shell in the folder that holds its files."""
    from genesieve.example import example_files, is_example  # loads numpy, which --help must not

    words = ["genesieve", "run" if isinstance(settings, Settings) else "compare"]
    matrices, annotation = [_path(name) for name in source.matrices] or ["MATRIX"], source.annotation
    if is_example(source):
        matrices, annotation = (
            ["--example"],
            None if annotation == example_files()["annotation"].name else annotation,
        )
    words += matrices
    for word, name in (("--sheet", source.sheet), ("--annotation", annotation)):
        words += [word, _path(name)] if name else []
    return shlex.join([*words, *to_flags(source.options), *to_flags(settings), "--out", "genesieve-results"])


def _path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name
