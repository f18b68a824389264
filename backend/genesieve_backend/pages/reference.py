"""The API's reference, from its OpenAPI description. FastAPI's own page would load scripts from a CDN."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

Schema = dict[str, Any]

BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


class Entry(NamedTuple):
    """A parameter of a request, or a field of a record."""

    name: str
    type: str
    required: bool
    description: str


class Operation(NamedTuple):
    method: str
    path: str
    summary: str
    description: str
    parameters: list[Entry]
    encoding: str  # of the request's body; empty where it has none
    body: list[Entry]
    answer: str


def operations(api: Schema) -> dict[str, list[Operation]]:
    """By their tag."""
    grouped = defaultdict(list)
    for path, methods in api["paths"].items():
        for method, described in methods.items():
            grouped[described.get("tags", ["other"])[0]].append(_operation(api, path, method, described))
    return grouped


def records(api: Schema) -> dict[str, list[Entry]]:
    return {name: _fields(schema) for name, schema in api["components"]["schemas"].items()}


def _operation(api: Schema, path: str, method: str, described: Schema) -> Operation:
    encoding, body = _content(described.get("requestBody", {}))
    if "$ref" in body:
        body = api["components"]["schemas"][_type(body)]
    _, answer = _content(described["responses"].get("200", {}))
    return Operation(
        method=method.upper(),
        path=path,
        summary=described.get("summary", ""),
        description=_described(described),
        parameters=[
            _entry(each["name"], each | each["schema"], each.get("required", False))
            for each in described.get("parameters", [])
        ],
        encoding=encoding,
        body=_fields(body),
        answer=_type(answer) if answer else "",
    )


def _content(message: Schema) -> tuple[str, Schema]:
    for encoding, content in message.get("content", {}).items():
        return encoding, content.get("schema", {})
    return "", {}


def _fields(schema: Schema) -> list[Entry]:
    required = schema.get("required", [])
    return [_entry(name, field, name in required) for name, field in schema.get("properties", {}).items()]


def _entry(name: str, schema: Schema, required: bool) -> Entry:
    default = "" if schema.get("default") is None else f" Default: {json.dumps(schema['default'])}."
    return Entry(name, _type(schema), required, _described(schema) + default)


def _described(schema: Schema) -> str:
    """OpenAPI's descriptions are Markdown, of which ours use only backquotes."""
    return str(schema.get("description", "")).replace("`", "")


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{_type(schema['items'])}]"
    if schema.get("format") == "binary":
        return "file"
    bounds = [f"{sign} {schema[bound]:.10g}" for bound, sign in BOUNDS.items() if bound in schema]
    return ", ".join([schema.get("type", "any"), *bounds])
