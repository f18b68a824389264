"""The work of the process that reads and scores new samples."""

from pathlib import Path
from typing import Any

from genesieve.options import ReadOptions
from genesieve.prediction import predict, read_samples
from genesieve.result import Result


def score(
    run: Path, matrices: list[Path], sheet: Path | None, options: ReadOptions, fill_missing: bool
) -> tuple[dict[str, Any], bytes]:
    result = Result.load(run)
    prediction = predict(result, read_samples(result, matrices, sheet, options), fill_missing)
    return prediction.model_dump(mode="json"), prediction.csv()
