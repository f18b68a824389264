"""A study's life on disk and in the database. Files go in before their row, and out after it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from genesieve.errors import InputError
from genesieve.options import ReadOptions
from genesieve.reading.review import Review
from genesieve_backend import store
from genesieve_backend.apart import apart
from genesieve_backend.datasets.reader import REVIEW, read_into
from genesieve_backend.errors import Problem, Refusal, not_found
from genesieve_backend.site import Site
from genesieve_backend.tables import Study, new_id
from genesieve_backend.uploads import Upload, check_named, file_name
from genesieve_backend.users.accounts import lock


def blank(user_id: str, name: str) -> Study:
    return Study(id=new_id(), user_id=user_id, name=name, files={}, given={}, shape={})


def reading_of(site: Site, study: Study) -> Path:
    if study.reading is None:
        question = Problem.model_validate(study.question)
        raise InputError(question.detail, question.option, question.choices)
    return site.store.study(study.user_id, study.id) / study.reading


def review_of(site: Site, study: Study) -> Review:
    return review_in(reading_of(site, study))


def review_in(reading: Path) -> Review:
    return Review.model_validate_json((reading / REVIEW).read_bytes())


@contextmanager
def revising(
    site: Site,
    session: Session,
    study: Study,
    options: ReadOptions,
    upload: Upload | None,
    ask: bool,
    without: str | None = None,
) -> Iterator[None]:
    """Read a study anew, with more options, or with or `without` files. The caller commits inside the block.

    A refusal changes nothing; but with `ask`, one that an option would settle is kept as a question.
    """
    home = site.store.study(study.user_id, study.id)
    given = options.model_dump(exclude_unset=True)
    given = ReadOptions.of(**study.given | given).model_dump(exclude_defaults=True)
    kept = {role: [home / path for path in paths if path != without] for role, paths in study.files.items()}
    files = {role: paths for role, paths in kept.items() if paths}
    if upload:
        files |= upload.files | {"matrix": files.get("matrix", []) + upload.files.get("matrix", [])}
    # UPLOAD/NUMBER/NAME, which is the same before and after an upload is moved into its study.
    roots = (home, upload.folder.parent if upload else home)
    within = {role: [_within(path, roots) for path in paths] for role, paths in files.items()}
    if upload and "matrix" in upload.files:
        check_named([file_name(path) for path in within["matrix"]])

    with site.store.staging(study.user_id) as draft:
        reading, question, shape = None, None, {}
        try:
            shape, reading = apart(read_into, draft, files, given), draft.name
        except InputError as error:
            if not (ask and error.option):
                raise
            question = Problem.of(error).model_dump()
        site.room(study.user_id)
        additions = ([upload.folder] if upload else []) + ([draft] if reading else [])
        is_new = not study.files
        try:
            for folder in additions:
                store.move(folder, home / folder.name)
            lock(session, study.user_id)
            if not is_new:
                check_unchanged(session, study)
            session.add(study)
            study.files = within
            study.given, study.reading, study.question, study.shape = given, reading, question, shape
            yield
        except Exception as error:
            # A commit whose connection was lost may have gone through. If not, the next start tidies up.
            if not getattr(error, "connection_invalidated", False):
                for folder in [home] if is_new else [home / added.name for added in additions]:
                    store.remove(folder)
            raise


def _within(file: Path, roots: tuple[Path, ...]) -> str:
    return next(file.relative_to(root) for root in roots if file.is_relative_to(root)).as_posix()


def check_unchanged(session: Session, study: Study) -> None:
    """Under the user's lock: refuse if another request changed the study since it was loaded."""
    stored = session.execute(select(Study.reading, Study.files).where(Study.id == study.id)).first()
    if stored is None:
        raise not_found("study")
    if tuple(stored) != (study.reading, study.files):
        raise Refusal(409, "The study was changed meanwhile: look at it again, and repeat your request.")
