"""Turns whatever a route raises into a Problem."""

import json
import logging
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import InterfaceError, OperationalError, TimeoutError
from sqlalchemy.orm.exc import StaleDataError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from genesieve.errors import InputError
from genesieve_backend.errors import DISK_FULL, Problem, is_disk_full

log = logging.getLogger(__name__)

CRASHED = "The server failed on this request: its log says why."


def add_handlers(app: FastAPI) -> None:
    expected = (InputError, RequestValidationError, HTTPException, ClientDisconnect, StaleDataError)
    for kind in (*expected, OSError, OperationalError, InterfaceError, TimeoutError, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    status, problem = _explain(error)
    if status > 500:
        log.error("%s %r: %s", request.method, request.url.path, getattr(error, "orig", error))
    elif isinstance(error, OSError):  # the server logs any other crash by itself
        log.error("%s %r", request.method, request.url.path, exc_info=error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else getattr(error, "headers", None)
    return Response(
        json.dumps(problem.model_dump(exclude_defaults=True)), status, headers, "application/json"
    )


def _explain(error: Exception) -> tuple[int, Problem]:
    if is_disk_full(error):
        return 507, Problem(detail=DISK_FULL)
    match error:
        case InputError():
            return getattr(error, "status", 422), Problem.of(error)
        case RequestValidationError():
            return 422, _invalid(error.errors()[0])
        case HTTPException():
            return error.status_code, Problem(detail=str(error.detail))
        case ClientDisconnect():
            return 400, Problem(detail="The upload was broken off: send it again.")
        case StaleDataError() | FileNotFoundError():
            return 404, Problem(detail="It is gone, or was changed meanwhile: look at it again.")
        case OperationalError() | InterfaceError() | TimeoutError():
            return 503, Problem(detail="The database does not answer: try again in a moment.")
    return 500, Problem(detail=CRASHED)


def _invalid(error: dict[str, Any]) -> Problem:
    # After "body" or "query" comes the field's path, with the class of a union's member in it.
    name = ".".join(step for step in map(str, error["loc"][1:]) if "New" not in step)
    if error["type"] == "json_invalid" or not name:
        return Problem(detail="The body cannot be read: send a JSON object, as application/json.")
    if error["type"] == "missing":
        return Problem(detail=f"{name} is missing: add it to the request.", option=name)
    if error["type"] == "extra_forbidden":
        return Problem(detail=f"There is no field {name}: /docs lists them all.")
    reason = "it should not be blank" if error["type"] == "string_pattern_mismatch" else error["msg"]
    reason = reason.replace("Input should", "it should").replace("String should", "it should")
    return Problem(detail=f"{name} cannot be {error['input']!r:.60}: {reason}.", option=name)
