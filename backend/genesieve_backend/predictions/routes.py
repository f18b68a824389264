from fastapi import APIRouter, Response

from genesieve.errors import InputError
from genesieve.prediction.record import Prediction, PredictionSummary
from genesieve.words import some
from genesieve_backend.apart import apart
from genesieve_backend.attachments import Attached, Attachments
from genesieve_backend.dependencies import FinishedRun
from genesieve_backend.predictions.scoring import score
from genesieve_backend.uploads import OPTION_FIELDS, Uploaded, check_named, form

router = APIRouter(prefix="/api/runs/{run_id}/predictions", tags=["Predictions"])

STORED = Attachments("predictions", "prediction", long_field="samples")
FILES = {
    "matrix": "The new samples, with the gene ids of the run. Repeat the field to join several files.",
    "sheet": "A sample sheet, if there are labels and they are not in the matrix.",
}
FIELDS = {
    "fill_missing": "true gives panel genes that the matrix lacks their training mean.",
    **OPTION_FIELDS,
}


class ListedPrediction(PredictionSummary, Attached):
    pass


class StoredPrediction(Prediction, Attached):
    pass


@router.post("", response_model=StoredPrediction, openapi_extra=form(FILES, FIELDS, required=["matrix"]))
def add_prediction(done: FinishedRun, upload: Uploaded) -> Response:
    """Use the run's panel on new samples; with labels, validate it on them. Only the answer is kept."""
    _ = done.analysis  # refuses a comparison
    upload.allow(list(FILES), list(FIELDS))
    if not (matrices := upload.files.get("matrix")):
        raise InputError("The upload has no matrix: attach the new samples as matrix.")
    check_named(names := upload.names("matrix"))
    if (fill := upload.fields.get("fill_missing", "false").lower()) not in ("true", "false"):
        raise InputError(f"fill_missing cannot be {fill!r}: send true or false.", option="fill_missing")
    made = apart(score, done.folder, matrices, upload.file("sheet"), upload.read_options(), fill == "true")
    return STORED.add(done.folder, upload, some(names, 1), *made)


STORED.add_routes(router, ListedPrediction, StoredPrediction)
