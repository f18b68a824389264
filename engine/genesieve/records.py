"""Typed records that hold arrays and travel as JSON, so that nothing is ever unpickled."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core import core_schema


def _array_of(dtype: type) -> GetPydanticSchema:
    schema = core_schema.no_info_plain_validator_function(
        lambda value: np.asarray(value, dtype),
        serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
    )
    return GetPydanticSchema(lambda *_: schema, lambda *_: {"type": "array"})


Array = NDArray[Any]
Floats = Annotated[Array, _array_of(np.float32)]
Doubles = Annotated[Array, _array_of(np.float64)]
Indices = Annotated[Array, _array_of(np.intp)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")
