"""Which of the folders within a study's own are still needed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from genesieve_backend import store
from genesieve_backend.site import Site
from genesieve_backend.tables import Run, Study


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
    files = {"/".join(path.split("/")[:2]) for paths in study.files.values() for path in paths}
    return files | ({study.reading} if study.reading else set())
