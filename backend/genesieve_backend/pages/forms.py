"""Form fields from the engine's choices, so that names, bounds and help are written once."""

from typing import Any, TypedDict

from pydantic import BaseModel

KINDS = {
    "integer": "number",
    "number": "number",
    "boolean": "tick",
    "string": "choice",
    "array": "list",
    "object": "mapping",
}


class FormField(TypedDict):
    name: str
    title: str
    help: str
    kind: str
    default: Any
    choices: list[str]  # empty where they depend on the study, and the page fills them in
    attributes: dict[str, Any]  # of a number's <input>


def form_fields(model: type[BaseModel]) -> dict[str, FormField]:
    return {name: _field(name, schema) for name, schema in model.model_json_schema()["properties"].items()}


def _field(name: str, schema: dict[str, Any]) -> FormField:
    schema = schema | schema.get("anyOf", [{}])[0]  # an optional setting is its type or null
    return FormField(
        name=name,
        title=schema["title"],
        help=schema["description"],
        kind=KINDS[schema["type"]],
        default=schema.get("default"),
        choices=schema.get("enum", []),
        # HTML has no open bounds: the server refuses the bound itself, in a sentence.
        attributes={
            "min": schema.get("minimum", schema.get("exclusiveMinimum")),
            "max": schema.get("maximum", schema.get("exclusiveMaximum")),
            "step": 1 if schema["type"] == "integer" else "any",
        },
    )
