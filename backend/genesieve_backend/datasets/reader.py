"""The work of the process that reads an upload. It imports little, since that process is forked often."""

from pathlib import Path
from typing import Any

from genesieve.reading import read
from genesieve.reading.review import review

REVIEW = "review.json"


def read_into(folder: Path, files: dict[str, list[Path]], given: dict[str, Any]) -> dict[str, Any]:
    """Store the Dataset and its Review in `folder`, and return what lists show of them."""
    sheet, annotation = (files[role][0] if role in files else None for role in ("sheet", "annotation"))
    data = read(files["matrix"], sheet=sheet, annotation=annotation, **given)
    reviewed = review(data)
    data.save(folder)
    (folder / REVIEW).write_bytes(reviewed.model_dump_json().encode())
    return reviewed.model_dump(include={"n_samples", "n_genes", "label"})
