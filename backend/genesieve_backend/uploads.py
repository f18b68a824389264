"""Multipart uploads, streamed into the user's own folder.

FastAPI's File() would take in the whole body before it checks the token or the quota, and would put
it in the system's temporary folder.
"""

import json
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated, Any

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from genesieve.errors import InputError
from genesieve.options import ReadOptions
from genesieve.reading.files import is_generic, name_of
from genesieve.reading.limits import Limits
from genesieve_backend.dependencies import CurrentUser, ThisSite
from genesieve_backend.errors import Refusal, in_bytes
from genesieve_backend.guard import LARGEST_BODY, STREAMED
from genesieve_backend.site import Site

MOST_PARTS = 2000  # a study may come as one file a sample
MALFORMED = "The upload is cut short or is not multipart/form-data: send the files again."


class Upload:
    """The files and fields of one request. The folder is removed afterwards, unless it was moved."""

    def __init__(self, site: Site, user_id: str, folder: Path) -> None:
        self.site, self.user_id, self.folder = site, user_id, folder
        self.files: dict[str, list[Path]] = {}  # each in a subfolder of its own, under its `kept_name`
        self.fields: dict[str, str] = {}

    def file(self, field: str) -> Path | None:
        if len(paths := self.files.get(field, [])) > 1:
            raise InputError(f"Several files were sent as {field}: send one.")
        return paths[0] if paths else None

    def names(self, field: str) -> list[str]:
        paths = self.files.get(field, [])
        return [file_name(path.relative_to(self.folder.parent).as_posix()) for path in paths]

    def allow(self, files: list[str], fields: list[str]) -> None:
        """Refuse a misspelt name, which would otherwise be ignored in silence."""
        for name in self.files.keys() - files:
            raise InputError(f"No file is expected as {name!r}: send it as {' or '.join(files)}.")
        for name in self.fields.keys() - fields:
            if name in files:
                raise InputError(f"{name} was sent as text: attach the file itself.")
            raise InputError(f"There is no field {name!r}: use {', '.join([*files, *fields])}.")

    def read_options(self) -> ReadOptions:
        """From the field `options`, as JSON, and from fields named after single options."""
        try:
            given = json.loads(self.fields.get("options", "{}"))
            json.dumps(given, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise InputError('options is not a JSON object: send one such as {"label": "diagnosis"}.')
        single = {name: value for name, value in self.fields.items() if name in ReadOptions.model_fields}
        return ReadOptions.of(**given | single)


class _Receiver:
    """The multipart parser's callbacks."""

    def __init__(self, upload: Upload, open_files: ExitStack) -> None:
        self.upload, self.open_files = upload, open_files
        self.largest = Limits().max_file_bytes
        self.room = upload.site.room(upload.user_id)
        self.parts = self.text_size = 0
        self.complete = False
        self.file: IO[bytes] | None = None

    def on_part_begin(self) -> None:
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise Refusal(413, f"An upload can have {MOST_PARTS:,} files at most: send the rest afterwards.")
        self.file, self.text, self.header, self.disposition = None, bytearray(), bytearray(), b""

    def on_header_field(self, data: bytes, start: int, end: int) -> None:
        self._add_text(self.header, data[start:end])

    def on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._add_text(self.text, data[start:end])

    def on_header_end(self) -> None:
        if self.header.lower() == b"content-disposition":
            self.disposition = bytes(self.text)
        self.header, self.text = bytearray(), bytearray()

    def on_headers_finished(self) -> None:
        _, given = parse_options_header(self.disposition)
        self.field = given.get(b"name", b"").decode(errors="replace")
        if given.get(b"filename"):
            self.path = self.upload.folder / str(self.parts) / kept_name(given[b"filename"])
            self.path.parent.mkdir(parents=True)
            self.file = self.open_files.enter_context(self.path.open("wb"))
            self.upload.files.setdefault(self.field, []).append(self.path)

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        if self.file is None:
            return self._add_text(self.text, data[start:end])
        self.room -= end - start
        if self.room < 0:
            raise self.upload.site.over_quota()
        if self.file.tell() + end - start > self.largest:
            raise Refusal(
                413,
                f"{self.path.name} is over the limit of {in_bytes(self.largest)} a file: "
                "upload a part of it, or raise GENESIEVE_MAX_FILE_BYTES on the server.",
            )
        self.file.write(data[start:end])
        return None

    def on_part_end(self) -> None:
        self.open_files.close()
        if self.text:  # a form sends its empty inputs too
            self.upload.fields[self.field] = self.text.decode(errors="replace")

    def on_end(self) -> None:
        self.complete = True

    def _add_text(self, text: bytearray, more: bytes) -> None:
        self.text_size += len(more)
        if self.text_size > LARGEST_BODY:
            raise Refusal(413, "The form's fields are too large: attach each file under a file name.")
        text += more


def kept_name(sent: bytes) -> str:
    """A user's file name without its folders, but for the one that names a sample: S1/quant.sf."""
    steps = [_harmless(step) for step in re.split(rb"[/\\]", sent)[-2:]]
    return name_of(Path(*steps)) if len(steps) > 1 else steps[0]


def file_name(path: str) -> str:
    """The `kept_name` in UPLOAD/NUMBER/NAME."""
    return path.split("/", 2)[2]


def check_named(matrices: list[str]) -> None:
    """With no folder, a sample would be named by its place in the upload, and could get another's label."""
    for name in matrices if len(matrices) > 1 else []:
        if is_generic(name):
            raise InputError(
                f"{name} does not say which sample it is: choose the folder that holds the samples' folders, "
                f"or send each file as SAMPLE/{name}."
            )


def _harmless(step: bytes) -> str:
    """One step of a path. Its end is kept, which tells the format."""
    name = re.sub(r"[\x00-\x1f\x7f]", "_", step[-200:].decode(errors="ignore"))
    return name if name.strip(". ") else "upload"


async def _receive(request: Request, site: ThisSite, user: CurrentUser) -> AsyncIterator[Upload]:
    _, given = parse_options_header(request.headers.get("content-type"))
    if not given.get(b"boundary"):
        raise InputError(MALFORMED)
    request.scope[STREAMED] = True
    with site.store.staging(user.id) as folder:
        upload = Upload(site, user.id, folder)
        with ExitStack() as open_files:
            receiver = await run_in_threadpool(_Receiver, upload, open_files)
            if int(request.headers.get("content-length", 0)) > receiver.room:
                raise site.over_quota()
            callbacks: Any = {name: getattr(receiver, name) for name in dir(receiver) if name[:3] == "on_"}
            try:
                parser = MultipartParser(given[b"boundary"], callbacks)
                async for chunk in request.stream():
                    await run_in_threadpool(parser.write, chunk)
            except FormParserError:
                raise InputError(MALFORMED) from None
        if not receiver.complete:
            raise InputError(MALFORMED)
        yield upload


Uploaded = Annotated[Upload, Depends(_receive, scope="function")]


def form(files: dict[str, str], fields: dict[str, str], required: list[str]) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes an Uploaded, from each name's description."""
    properties = {name: {"type": "string", "format": "binary", "description": files[name]} for name in files}
    properties |= {name: {"type": "string", "description": fields[name]} for name in fields}
    schema = {"type": "object", "properties": properties, "required": required}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


# The fields that `Upload.read_options` reads.
OPTION_FIELDS = {"options": "Any reading options, as one JSON object."} | {
    name: field.description or "" for name, field in ReadOptions.model_fields.items() if field.default is None
}
