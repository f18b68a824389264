"""The files that a result is taken away as. The page, the zip and `save` all offer the same ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genesieve.comparison.result import Comparison
    from genesieve.pathways import Enrichment
    from genesieve.result import Result


def save(found: "Result | Comparison", folder: Path, pathways: "Sequence[Enrichment]" = ()) -> None:
    """Write every download into `folder`, and harm nothing else that is there."""
    # Imported here: the report takes in pathways, whose module needs this package's CSV writer.
    from genesieve.downloads import folder as saving

    saving.save(found, folder, pathways)
