import logging
import shutil
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from genesieve import example
from genesieve.errors import InputError
from genesieve.figures.style import class_colours
from genesieve.options import ReadOptions
from genesieve_backend import store
from genesieve_backend.bodies import tidy
from genesieve_backend.datasets import folders, studies
from genesieve_backend.datasets.schemas import DatasetChange, DatasetReview, DatasetSummary
from genesieve_backend.dependencies import CurrentUser, Db, OwnStudy, ThisSite, forget_files
from genesieve_backend.errors import not_found
from genesieve_backend.site import Site
from genesieve_backend.tables import Run, Study
from genesieve_backend.uploads import OPTION_FIELDS, Upload, Uploaded, file_name, form
from genesieve_backend.users.accounts import lock

log = logging.getLogger(__name__)
router = APIRouter(prefix="/api/datasets", tags=["Datasets"])

FILES = {
    "matrix": "The expression matrix. Repeat the field to join several on gene id.",
    "sheet": "A sample sheet, if the labels are not in the matrix.",
    "annotation": "A table of gene symbols and descriptions.",
}
FIELDS = {"name": "What lists call the study; by default its file's name.", **OPTION_FIELDS}
OF_COLUMNS = {"label", "subject", "batch", "outcome", "keep", "drop", "merge"}

Ask = Annotated[
    bool,
    Query(description="Keep files that need an option to be read, and answer with the `question`."),
]
Described = DatasetReview | DatasetSummary


@router.post("", openapi_extra=form(FILES, FIELDS, required=["matrix"]))
def upload_dataset(upload: Uploaded, session: Db, site: ThisSite, ask: Ask = False) -> Described:
    """Upload a study's files and read them."""
    upload.allow(list(FILES), list(FIELDS))
    if "matrix" not in upload.files:
        raise InputError("The upload has no matrix: attach the expression file as matrix.")
    stem = PurePosixPath(upload.files["matrix"][0].name.removesuffix(".gz")).stem
    name = tidy(upload.fields.get("name", "")) or tidy(stem) or "Study"
    return _revise(site, session, studies.blank(upload.user_id, name), upload.read_options(), upload, ask)


@router.post("/example")
def add_example(user: CurrentUser, session: Db, site: ThisSite) -> Described:
    """Add the example study."""
    with site.store.staging(user.id) as folder:
        upload = Upload(site, user.id, folder)
        for role, path in example.example_files().items():
            (folder / role).mkdir()
            upload.files[role] = [shutil.copyfile(path, folder / role / path.name)]
        return _revise(site, session, studies.blank(user.id, example.NAME), ReadOptions(), upload, ask=False)


@router.get("")
def list_datasets(user: CurrentUser, session: Db) -> list[DatasetSummary]:
    """The user's studies, newest first."""
    mine = select(Study).where(Study.user_id == user.id).order_by(Study.created.desc())
    return [DatasetSummary(**_summary(study)) for study in session.scalars(mine)]


@router.get("/{dataset_id}")
def get_dataset(study: OwnStudy, site: ThisSite) -> Described:
    """A study and its reading."""
    if study.reading is None:
        return DatasetSummary(**_summary(study))
    review = studies.review_of(site, study)
    return DatasetReview(**_summary(study) | dict(review), colours=class_colours(list(review.classes or [])))


@router.patch("/{dataset_id}")
def change_dataset(change: DatasetChange, study: OwnStudy, session: Db, site: ThisSite) -> Described:
    """Rename a study, or correct its reading. Past runs keep the reading that they ran on."""
    if change.options is not None:
        return _revise(site, session, study, change.options, None, study.reading is None, change.name)
    study.name = change.name or study.name
    session.commit()
    return get_dataset(study, site)


@router.post("/{dataset_id}/files", openapi_extra=form(FILES, OPTION_FIELDS, required=[]))
def add_files(study: OwnStudy, upload: Uploaded, session: Db, site: ThisSite) -> Described:
    """Join another matrix to a study, or give it a sheet or an annotation in place of any it has."""
    upload.allow(list(FILES), list(OPTION_FIELDS))
    if not upload.files:
        raise InputError("The upload has no file: attach a matrix, a sheet or an annotation.")
    return _revise(site, session, study, upload.read_options(), upload, ask=study.reading is None)


@router.delete("/{dataset_id}/files")
def remove_file(
    study: OwnStudy,
    session: Db,
    site: ThisSite,
    role: Literal["matrix", "sheet", "annotation"],
    index: Annotated[int, Query(ge=0, description="Which of several matrices, from 0.")] = 0,
) -> Described:
    """Take a file out of a study, with any correction that names a column or a class of that file alone."""
    paths = study.files.get(role, [])
    if index >= len(paths):
        raise not_found("file")
    if role == "matrix" and len(paths) == 1:
        raise InputError("A study needs a matrix: delete the study instead.")
    forgotten: dict[str, Any] = {}
    while True:
        try:
            options = ReadOptions(**forgotten)
            return _revise(site, session, study, options, None, study.reading is None, without=paths[index])
        except InputError as error:
            if error.option not in OF_COLUMNS or error.option in forgotten:
                raise
            forgotten[error.option] = getattr(ReadOptions(), error.option)


@router.delete("/{dataset_id}", status_code=204)
def delete_dataset(study: OwnStudy, session: Db, site: ThisSite) -> None:
    """Delete a study with its runs and all their files."""
    lock(session, study.user_id)
    runs = session.scalars(select(Run).where(Run.study_id == study.id)).all()
    session.execute(delete(Study).where(Study.id == study.id))
    session.commit()
    forget_files()
    for folder in [site.store.study(study.user_id, study.id), *map(site.store.run, runs)]:
        store.remove(folder)
    log.info("study %s: deleted, with %d runs", study.id, len(runs))


def _revise(
    site: Site,
    session: Session,
    study: Study,
    options: ReadOptions,
    upload: Upload | None,
    ask: bool,
    name: str | None = None,
    without: str | None = None,
) -> Described:
    if upload:
        upload.file("sheet"), upload.file("annotation")  # refuses two of either
    before = folders.holdings(study)
    with studies.revising(site, session, study, options, upload, ask, without):
        study.name = name or study.name
        session.commit()
    folders.drop_unused(site, session, study.id, before)
    return get_dataset(study, site)


def _summary(study: Study) -> dict[str, Any]:
    files = {role: [file_name(path) for path in paths] for role, paths in study.files.items()}
    columns = {name: getattr(study, name) for name in ("id", "name", "created", "given", "question")}
    return columns | study.shape | {"files": files}
