from fastapi import APIRouter, Response

from genesieve.errors import InputError
from genesieve.pathways import Enrichment, EnrichmentSummary
from genesieve_backend.apart import apart
from genesieve_backend.attachments import Attached, Attachments
from genesieve_backend.dependencies import FinishedRun
from genesieve_backend.pathways.enriching import enriched
from genesieve_backend.uploads import Uploaded, form

router = APIRouter(prefix="/api/runs/{run_id}/pathways", tags=["Pathways"])

STORED = Attachments("pathways", "pathway analysis", long_field="pathways")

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


STORED.add_routes(router, ListedEnrichment, StoredEnrichment)
