"""What a user adds to a finished run, such as a prediction: a folder each, inside the run's own.

They need no rows in the database, and go with the run. The files that they were made from are not kept.
"""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from fastapi import APIRouter, Response
from pydantic import BaseModel

from genesieve_backend import store
from genesieve_backend.dependencies import FinishedRun
from genesieve_backend.errors import not_found
from genesieve_backend.runs.kinds import RESULT
from genesieve_backend.tables import is_id
from genesieve_backend.uploads import Upload

R = TypeVar("R", bound=BaseModel)

WHOLE, BRIEF = "whole.json", "brief.json"
CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}


class Attached(BaseModel):
    id: str
    name: str  # of the file that it was made from
    created: datetime


@dataclass(frozen=True)
class Attachments:
    """One kind of them. `run` is always the run's folder."""

    kind: str  # names their folder and their table
    noun: str
    long_field: str  # which lists leave out

    def add(self, run: Path, upload: Upload, name: str, fields: dict[str, Any], table: bytes) -> Response:
        with upload.site.store.staging(upload.user_id) as draft:
            whole = {"id": draft.name, "name": name, "created": datetime.now(UTC).isoformat()} | fields
            brief = {key: value for key, value in whole.items() if key != self.long_field}
            (draft / WHOLE).write_bytes(json.dumps(whole).encode())
            (draft / BRIEF).write_bytes(json.dumps(brief).encode())
            (draft / f"{self.kind}.csv").write_bytes(table)
            store.remove(upload.folder)
            upload.site.room(upload.user_id)
            store.move(draft, run / self.kind / draft.name)
        if not (run / RESULT).exists():  # deleted meanwhile, and made again by the move
            store.remove(run)
            raise not_found("run")
        return self.whole(run, draft.name)

    def briefs(self, run: Path) -> list[dict[str, Any]]:
        """Newest first."""
        found = [json.loads(path.read_bytes()) for path in (run / self.kind).glob(f"*/{BRIEF}")]
        return sorted(found, key=lambda brief: brief["created"], reverse=True)

    def read(self, run: Path, attachment_id: str, file: str = WHOLE) -> bytes:
        try:
            if is_id(attachment_id):
                return (run / self.kind / attachment_id / file).read_bytes()
        except FileNotFoundError:
            pass
        raise not_found(self.noun)

    def all(self, run: Path, record: type[R]) -> list[R]:
        """Oldest first, for the report."""
        return [record.model_validate_json(self.read(run, each["id"])) for each in self.briefs(run)[::-1]]

    def whole(self, run: Path, attachment_id: str) -> Response:
        return Response(self.read(run, attachment_id), media_type="application/json")

    def add_routes(self, router: APIRouter, listed: type[Attached], stored: type[Attached]) -> None:
        """To list, get, download and delete them. `listed` and `stored` describe the answers."""
        file = f"{self.kind}.csv"

        @router.get("", summary=f"List {self.kind}", response_model=list[listed])  # type: ignore[valid-type]
        def index(done: FinishedRun) -> list[dict[str, Any]]:
            """Newest first, without their rows."""
            return self.briefs(done.folder)

        @router.get("/{attachment_id}", summary=f"Get a {self.noun}", response_model=stored)
        def get(done: FinishedRun, attachment_id: str) -> Response:
            """With all its rows."""
            return self.whole(done.folder, attachment_id)

        @router.get(
            f"/{{attachment_id}}/{file}", summary=f"Download {file}", response_class=Response, responses=CSV
        )
        def download(done: FinishedRun, attachment_id: str) -> Response:
            """Its rows, as a table."""
            headers = {"Content-Disposition": f'attachment; filename="{file}"'}
            return Response(
                self.read(done.folder, attachment_id, file), headers=headers, media_type="text/csv"
            )

        @router.delete("/{attachment_id}", summary=f"Delete a {self.noun}", status_code=204)
        def delete(done: FinishedRun, attachment_id: str) -> None:
            """The run stays."""
            self.read(done.folder, attachment_id, BRIEF)
            store.remove(done.folder / self.kind / attachment_id)
