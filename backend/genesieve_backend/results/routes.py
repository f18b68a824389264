from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from genesieve import fates
from genesieve.comparison.result import Comparison
from genesieve.downloads.catalogue import Download, offered
from genesieve.errors import InputError
from genesieve.figures import samples
from genesieve.figures.gallery import gallery
from genesieve.pathways import Enrichment
from genesieve.report.overview import Overview, overview
from genesieve_backend.datasets.studies import review_of
from genesieve_backend.dependencies import (
    CurrentUser,
    Db,
    Finished,
    FinishedRun,
    OwnStudy,
    ThisSite,
    finished_run,
)
from genesieve_backend.errors import Refusal
from genesieve_backend.pathways import routes as pathways
from genesieve_backend.predictions import routes as predictions
from genesieve_backend.site import Site
from genesieve_backend.tables import Run

router = APIRouter(prefix="/api", tags=["Results"])

MEDIA_TYPES = {
    ".csv": "text/csv",
    ".gmt": "text/plain",
    ".html": "text/html",
    ".json": "application/json",
    ".rnk": "text/plain",
    ".txt": "text/plain",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


class ListedFigure(BaseModel):
    name: str
    title: str
    caption: str
    section: str
    wide: bool
    group: str | None


class ListedDownload(BaseModel):
    name: str
    title: str
    description: str
    group: str


class ResultPage(Overview):
    figures: list[ListedFigure]
    downloads: list[ListedDownload]


@router.get("/runs/{run_id}/result")
def get_result(done: FinishedRun, session: Db, site: ThisSite) -> ResultPage:
    """A run or a comparison in words and tables, with the names of its figures and downloads."""
    return ResultPage(
        **dict(overview(done.result)),
        figures=[
            ListedFigure.model_validate(each | {"name": name}) for name, each in gallery(done.result).items()
        ],
        downloads=[
            ListedDownload.model_validate(each._asdict() | {"name": name})
            for name, each in _downloads(done, session, site).items()
        ],
    )


@router.get("/runs/{run_id}/figures/{name}")
def get_figure(done: FinishedRun, name: str) -> dict[str, Any]:
    """A Plotly figure, with its title and caption."""
    figures = gallery(done.result)
    if name not in figures:
        raise Refusal(404, f"This run has no such figure: choose from {', '.join(figures)}.")
    return figures[name]


@router.get("/runs/{run_id}/genes")
def search_genes(
    done: FinishedRun, q: Annotated[str, Query(description="Part of an id, a symbol or a description.")] = ""
) -> list[fates.Fate]:
    """Find any gene of the upload, and what became of it."""
    return fates.search(done.analysis, q, done.data.descriptions)


@router.get("/runs/{run_id}/gene")
def get_gene(done: FinishedRun, gene: Annotated[str, Query(alias="id")]) -> fates.GeneCard:
    """The card of any gene of the upload: its fate, its evidence and its figures."""
    return fates.gene_card(done.analysis, done.data, gene)


@router.get("/runs/{run_id}/sample")
def get_sample(done: FinishedRun, sample: Annotated[str, Query(alias="id")]) -> fates.SampleCard:
    """How one sample fared while held out, and its SHAP waterfall."""
    return fates.sample_card(done.analysis, sample)


@router.get("/runs/{run_id}/overlap/{other_id}")
def get_overlap(
    done: FinishedRun, other_id: str, session: Db, user: CurrentUser, site: ThisSite
) -> fates.SharedGenes:
    """The genes that two runs share, and those of one alone."""
    return fates.shared_genes(done.analysis, finished_run(other_id, session, user, site).analysis)


@router.get(
    "/runs/{run_id}/{file}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
)
def download(done: FinishedRun, file: str, session: Db, site: ThisSite) -> Response:
    """A file such as genes.csv, summary.json, report.html or results.zip. The result lists them all."""
    downloads = _downloads(done, session, site)
    if file not in downloads:
        raise Refusal(404, f"This run has no such file: choose from {', '.join(downloads)}.")
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(downloads[file].content(), headers=headers, media_type=MEDIA_TYPES[PurePath(file).suffix])


@router.get("/datasets/{dataset_id}/pca")
def get_pca(study: OwnStudy, site: ThisSite) -> dict[str, Any]:
    """A Plotly figure of a study's first two principal components, coloured by its label."""
    figure = samples.pca(review_of(site, study)) if study.reading else None
    if figure is None:
        raise Refusal(409, "This study is unread, or too small for principal components: see its review.")
    return figure


def _downloads(done: Finished, session: Session, site: Site) -> dict[str, Download]:
    """An analysis takes in its pathways, its predictions, and the newest comparison of the same reading."""
    if isinstance(done.result, Comparison):
        return offered(done.result)
    same = select(Run).filter_by(
        study_id=done.run.study_id, reading=done.run.reading, kind="comparison", state="done"
    )
    run = session.scalar(same.order_by(Run.created.desc()).limit(1))
    session.commit()
    found = None
    with suppress(InputError):  # deleted just now, or damaged: the run's own files do not depend on it
        found = Finished(run, site.store.run(run), done.reading).result if run else None
    comparison = found if isinstance(found, Comparison) else None
    cohorts = [
        (each.name, each) for each in predictions.STORED.all(done.folder, predictions.StoredPrediction)
    ]
    return offered(done.result, comparison, pathways.STORED.all(done.folder, Enrichment), cohorts)
