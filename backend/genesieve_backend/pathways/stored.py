"""The pathway analyses that are kept with a run."""

from pathlib import Path

from genesieve.pathways import Enrichment
from genesieve_backend.attachments import Attachments

STORED = Attachments("pathways", "pathway analysis", long_field="pathways")


def enrichments(run: Path) -> list[Enrichment]:
    """Oldest first, for the report."""
    return [Enrichment.model_validate_json(STORED.read(run, each["id"])) for each in STORED.briefs(run)[::-1]]
