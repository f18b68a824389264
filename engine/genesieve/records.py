"""Typed records that hold arrays and travel as JSON, so that nothing is ever unpickled."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core import core_schema, from_json

from genesieve.errors import InputError

Array = NDArray[Any]


def _stored(read: Callable[[Any], Array], write: Callable[[Array], Any]) -> GetPydanticSchema:
    serialization = core_schema.plain_serializer_function_ser_schema(write)
    schema = core_schema.no_info_plain_validator_function(read, serialization=serialization)
    return GetPydanticSchema(lambda *_: schema, lambda *_: {})


def _array_of(dtype: type) -> GetPydanticSchema:
    return _stored(lambda value: np.asarray(value, dtype, order="C"), np.ndarray.tolist)


def _pack(array: Array) -> dict[str, Any]:
    return {"shape": array.shape, "float32": b64encode(array.astype("<f4").tobytes()).decode()}


def _unpack(value: Any) -> Array:
    if isinstance(value, dict):
        value = np.frombuffer(b64decode(value["float32"]), "<f4").reshape(value["shape"])
    return np.array(value, np.float32, order="C")


Floats = Annotated[Array, _array_of(np.float32)]
Doubles = Annotated[Array, _array_of(np.float64)]
Indices = Annotated[Array, _array_of(np.intp)]
Packed = Annotated[Array, _stored(_unpack, _pack)]  # floats that can run to millions, as base64


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")


R = TypeVar("R", bound=Record)


def load(kind: type[R], path: Path, format_version: int) -> R:
    """Read a stored record whose format is no newer than `format_version`."""
    try:
        stored = from_json(path.read_bytes())
        if stored["format_version"] <= format_version:
            return kind.model_validate(stored)
    except OSError as error:
        raise InputError(
            f"Cannot read {path} ({error.strerror}): give the folder that a run wrote."
        ) from None
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path} is damaged, or is not genesieve's: run the analysis again.") from None
    raise InputError(f"{path} was written by a newer genesieve: upgrade to open it.")
