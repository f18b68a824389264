from typing import Any

from fastapi import APIRouter, Response

from genesieve.errors import InputError
from genesieve.pathways import Enrichment, EnrichmentSummary
from genesieve_backend.apart import apart
from genesieve_backend.attachments import CSV, Attached
from genesieve_backend.dependencies import FinishedRun
from genesieve_backend.pathways.enriching import enriched
from genesieve_backend.pathways.stored import STORED
from genesieve_backend.uploads import Uploaded, form

router = APIRouter(prefix="/api/runs/{run_id}/pathways", tags=["Pathways"])

FILES = {"gmt": "Gene sets: a line each, with tabs between its name, a description and its gene symbols."}


class ListedEnrichment(EnrichmentSummary, Attached):
    pass


class StoredEnrichment(Enrichment, Attached):
    pass


@router.post("", response_model=StoredEnrichment, openapi_extra=form(FILES, {}, required=["gmt"]))
def add_pathways(done: FinishedRun, upload: Uploaded) -> Response:
    """Test the selected genes for over-representation in each gene set. The report includes the answer."""
    _ = done.analysis  # refuses a comparison
    upload.allow(list(FILES), [])
    if not (gmt := upload.file("gmt")):
        raise InputError("The upload has no gene sets: attach a GMT file as gmt.")
    return STORED.add(done.folder, upload, gmt.name, *apart(enriched, done.folder, gmt))


@router.get("", response_model=list[ListedEnrichment])
def list_pathways(done: FinishedRun) -> list[dict[str, Any]]:
    """The run's pathway analyses without their tables, newest first."""
    return STORED.briefs(done.folder)


@router.get("/{pathways_id}", response_model=StoredEnrichment)
def get_pathways(done: FinishedRun, pathways_id: str) -> Response:
    """One pathway analysis, with every gene set that was tested."""
    return STORED.whole(done.folder, pathways_id)


@router.get("/{pathways_id}/pathways.csv", response_class=Response, responses=CSV)
def download_pathways(done: FinishedRun, pathways_id: str) -> Response:
    """A row for each gene set, best first."""
    return STORED.table(done.folder, pathways_id)


@router.delete("/{pathways_id}", status_code=204)
def delete_pathways(done: FinishedRun, pathways_id: str) -> None:
    """Delete a pathway analysis."""
    STORED.remove(done.folder, pathways_id)
