"""The work of the process that reads gene sets and tests them."""

from pathlib import Path
from typing import Any

from genesieve.pathways import enrich
from genesieve.result import Result


def enriched(run: Path, gmt: Path) -> tuple[dict[str, Any], bytes]:
    enrichment = enrich(Result.load(run), gmt)
    return enrichment.model_dump(mode="json"), enrichment.csv()
