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
from genesieve_backend.tables import Run, Study, new_id
from genesieve_backend.uploads import Upload
from genesieve_backend.users.accounts import lock


def blank(user_id: str, name: str) -> Study:
    return Study(id=new_id(), user_id=user_id, name=name, files={}, given={}, shape={})


def reading_of(site: Site, study: Study) -> Path:
    if study.reading is None:
        question = Problem.model_validate(study.question)
        raise InputError(question.detail, question.option, question.choices)
    return site.store.study(study.user_id, study.id) / study.reading


def review_of(site: Site, study: Study) -> Review:
    return Review.model_validate_json((reading_of(site, study) / REVIEW).read_bytes())


@contextmanager
def revising(
    site: Site, session: Session, study: Study, options: ReadOptions, upload: Upload | None, ask: bool
) -> Iterator[None]:
    """Read a study anew, with more options or files. The caller commits inside the block.

    A refusal changes nothing; but with `ask`, one that an option would settle is kept as a question.
    """
    home = site.store.study(study.user_id, study.id)
    given = options.model_dump(exclude_unset=True)
    given = ReadOptions.of(**study.given | given).model_dump(exclude_defaults=True)
    files = {role: [home / path for path in paths] for role, paths in study.files.items()}
    if upload:
        files |= upload.files | {"matrix": files.get("matrix", []) + upload.files.get("matrix", [])}

    with site.store.staging(study.user_id) as draft:
        reading, question, shape = None, None, {}
        try:
            shape, reading = apart(read_into, draft, files, given), draft.name
        except InputError as error:
            if not (ask and error.option):
                raise
            question = Problem.of(error).model_dump()
        site.room(study.user_id)
        if upload:
            store.move(upload.folder, home / upload.folder.name)
        if reading:
            store.move(draft, home / reading)

    try:
        lock(session, study.user_id)
        if study.files:
            check_unchanged(session, study)
        session.add(study)
        study.files = {role: [_within(path) for path in paths] for role, paths in files.items()}
        study.given, study.reading, study.question, study.shape = given, reading, question, shape
        yield
    except InputError:
        session.rollback()
        for name in filter(None, [reading, upload and upload.folder.name]):
            store.remove(home / name)
        raise


def _within(file: Path) -> str:
    """UPLOAD/NUMBER/NAME, which is the same before and after the upload is moved into its study."""
    return "/".join(file.parts[-3:])


def check_unchanged(session: Session, study: Study) -> None:
    """Under the user's lock: refuse if another request changed the study since it was loaded."""
    stored = session.execute(select(Study.reading, Study.files).where(Study.id == study.id)).first()
    if stored is None:
        raise not_found("study")
    if tuple(stored) != (study.reading, study.files):
        raise Refusal(409, "The study was changed meanwhile: look at it again, and repeat your request.")


def drop_unused(site: Site, session: Session, study_id: str, names: set[str]) -> None:
    """Remove those of a study's named readings and files that neither it nor any of its runs needs."""
    if (study := session.get(Study, study_id, populate_existing=True)) is None:
        return
    for name in names - in_use(session, study):
        store.remove(site.store.study(study.user_id, study.id) / name)


def in_use(session: Session, study: Study) -> set[str]:
    return holdings(study) | set(session.scalars(select(Run.reading).where(Run.study_id == study.id)))


def holdings(study: Study) -> set[str]:
    """The folders of the study's current reading and files, within its own."""
    files = {path.rpartition("/")[0] for paths in study.files.values() for path in paths}
    return files | ({study.reading} if study.reading else set())
