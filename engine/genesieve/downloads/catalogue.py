"""The one table of named downloads."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from genesieve.comparison.result import Comparison
from genesieve.downloads import lists, tables
from genesieve.downloads.spreadsheet import csv_bytes
from genesieve.downloads.summary import summary_json
from genesieve.pathways import Enrichment
from genesieve.report.document import report_html
from genesieve.result import Result

if TYPE_CHECKING:
    from genesieve.prediction import Prediction

REPORT, RESULT, COMPARISON = "report.html", "result.json", "comparison.json"
ALL, LISTS, EVIDENCE, TOOLS = "Everything", "Gene lists", "Evidence", "For other tools"


class Download(NamedTuple):
    group: str
    title: str
    description: str
    content: Callable[[], bytes]


class Offer(NamedTuple):
    """A download of any run."""

    group: str
    title: str
    description: str
    content: Callable[[Result], bytes]
    applies: Callable[[Result], object] = lambda result: True


def _csv(table: Callable[..., tables.Sheet], *more: str) -> Callable[[Result | Comparison], bytes]:
    return lambda found: csv_bytes(*table(found, *more))


def _record(found: Result | Comparison) -> bytes:
    return found.model_dump_json().encode()


PLAIN = "One id a line, to paste into other tools."
OF_A_RUN = {
    "genes.csv": Offer(
        LISTS, "All selected genes", "Best first, with the evidence for each.", _csv(tables.genes)
    ),
    "genes.txt": Offer(LISTS, "All selected genes, ids only", PLAIN, lambda r: lists.ids(r.genes)),
    "core.csv": Offer(
        LISTS, "Core genes", "Those that pass both thresholds in the final model.", _csv(tables.genes, "core")
    ),
    "core.txt": Offer(
        LISTS, "Core genes, ids only", PLAIN, lambda r: lists.ids(g for g in r.genes if g.core)
    ),
    "compact.csv": Offer(
        LISTS, "Compact panel", "As few genes as were enough.", _csv(tables.genes, "compact")
    ),
    "compact.txt": Offer(
        LISTS, "Compact panel, ids only", PLAIN, lambda r: lists.ids(r.genes[: r.compact.size])
    ),
    "stand-ins.csv": Offer(
        LISTS, "Stand-ins", "The correlated genes that each one represents.", _csv(tables.stand_ins)
    ),
    "held-out.csv": Offer(
        EVIDENCE, "Held-out predictions", "For each sample in each repeat.", _csv(tables.held_out)
    ),
    "iterations.csv": Offer(EVIDENCE, "Iterations", "The scores of each iteration.", _csv(tables.iterations)),
    "sizes.csv": Offer(EVIDENCE, "Panel sizes", "The held-out score by number of genes.", _csv(tables.sizes)),
    "batches.csv": Offer(
        EVIDENCE, "Batches", "The label by batch.", _csv(tables.batches), lambda r: r.batches
    ),
    "permutations.csv": Offer(
        EVIDENCE,
        "Permutations",
        "The score of each shuffle.",
        _csv(tables.permutations),
        lambda r: r.permutations,
    ),
    "genes.xlsx": Offer(
        TOOLS, "Excel workbook", "The lists, with ids that never turn into dates.", lists.workbook
    ),
    "genes.gmt": Offer(TOOLS, "Gene sets", "The lists as GMT, by symbol where known.", lists.gmt),
    "genes.rnk": Offer(TOOLS, "Ranked list", "The selected genes by effect size, as RNK.", lists.rnk),
    "summary.json": Offer(TOOLS, "Summary", "Scores, settings and versions, for scripts.", summary_json),
    RESULT: Offer(TOOLS, "Result and model", "What genesieve predict and Result.load read.", _record),
}


def archive_name(found: Result | Comparison) -> str:
    return "results.zip" if isinstance(found, Result) else "comparison.zip"


def offered(
    found: Result | Comparison,
    comparison: Comparison | None = None,
    pathways: Sequence[Enrichment] = (),
    cohorts: Sequence[tuple[str, "Prediction"]] = (),
) -> dict[str, Download]:
    """By file name. Nothing is made until its `content` is called, and then only once."""
    report = partial(report_html, found, comparison, pathways, cohorts)
    files = {REPORT: Download(ALL, "Report", "One file that opens offline and prints well.", report)}
    files |= _of_a_run(found) if isinstance(found, Result) else _of_a_comparison(found)
    files |= _of_a_comparison(comparison) if comparison else {}
    for number, enrichment in enumerate(pathways, 1):
        files[f"pathways-{number}.csv"] = Download(EVIDENCE, "Pathways", enrichment.name, enrichment.csv)
    for number, (name, prediction) in enumerate(cohorts, 1):
        files[f"predictions-{number}.csv"] = Download(EVIDENCE, "New samples", name, prediction.csv)
    files = {name: each._replace(content=cache(each.content)) for name, each in files.items()}
    archive = Download(ALL, "Everything", "The report and every table, in one zip.", partial(_zipped, files))
    return {REPORT: files[REPORT], archive_name(found): archive} | files


def _of_a_run(result: Result) -> dict[str, Download]:
    mark = "" if result.held_out.better_than_chance else " (not better than chance)"
    return {
        name: Download(group, title + mark * (group == LISTS), description, partial(content, result))
        for name, (group, title, description, content, applies) in OF_A_RUN.items()
        if applies(result)
    }


def _of_a_comparison(comparison: Comparison) -> dict[str, Download]:
    def download(
        title: str, description: str, content: Callable[[Comparison], bytes], group: str = "Comparison"
    ) -> Download:
        return Download(group, title, description, partial(content, comparison))

    files = {"comparison.csv": download("Scores", "Every method's held-out scores.", _csv(tables.methods))}
    if len(comparison.overlap.selectors) > 1:
        files["comparison-consensus.csv"] = download(
            "Consensus", "Genes in most lists.", _csv(tables.consensus)
        )
    for selector, name in zip(comparison.overlap.selectors, comparison.overlap.names, strict=True):
        files[f"comparison-{selector}.csv"] = download(
            name, "", _csv(tables.method_genes, selector), "Each method's genes"
        )
    return files | {COMPARISON: download("Comparison", "What Comparison.load reads.", _record)}


def _zipped(files: Mapping[str, Download]) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, download in files.items():
            archive.writestr(name, download.content())
    return file.getvalue()
