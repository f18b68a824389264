"""The work of the process that reads and scores new samples."""

from pathlib import Path
from typing import Any

from genesieve.options import ReadOptions
from genesieve.prediction import predict


def score(
    run: Path, matrices: list[Path], sheet: Path | None, options: ReadOptions, fill_missing: bool
) -> tuple[dict[str, Any], bytes]:
    given = options.model_dump(exclude_defaults=True)
    prediction = predict(run, matrices, sheet, fill_missing=fill_missing, **given)
    return prediction.model_dump(mode="json"), prediction.csv()
