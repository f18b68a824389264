"""The report: one HTML file that holds its own scripts and opens offline."""

from collections.abc import Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from genesieve.comparison.result import Comparison
from genesieve.figures.gallery import gallery
from genesieve.pathways import Enrichment
from genesieve.report.methods import citations
from genesieve.report.overview import overview
from genesieve.report.parts import Column, Table, table
from genesieve.result import Result

if TYPE_CHECKING:
    from genesieve.prediction import Prediction

MOST_PATHWAYS = 15


def report_html(
    found: Result | Comparison,
    comparison: Comparison | None = None,
    pathways: Sequence[Enrichment] = (),
    cohorts: Sequence[tuple[str, "Prediction"]] = (),
) -> bytes:
    """A run's report also takes in a comparison of the same study, pathways, and new cohorts by name."""
    templates = Environment(
        loader=PackageLoader("genesieve.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page, compared = overview(found), overview(comparison) if comparison else None
    html = templates.get_template("report.html").render(
        title=", ".join(found.study.source.matrices[:3]),
        page=page,
        figures=gallery(found),
        compared=compared,
        compared_figures=gallery(comparison) if comparison else {},
        pathways=[_pathway_table(each) for each in pathways],
        cohorts=[_cohort_table(*each) for each in cohorts],
        citations=citations(page.methods + (compared.methods if compared else "")),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    return html.encode()


def _cohort_table(name: str, prediction: "Prediction") -> Table:
    """What was said of new samples and, if they had classes, their confusion matrix."""
    names, confusion = prediction.names, prediction.validation and prediction.validation.confusion
    columns = [
        Column(key=str(k), title=f"Predicted {each}", format="integer") for k, each in enumerate(names)
    ]
    rows = [
        {"label": names[label]} | {str(k): count for k, count in enumerate(counts)}
        for label, counts in enumerate(confusion or [])
    ]
    caption = " ".join([*prediction.summary, *prediction.notes])
    return table("cohort", name, caption, [Column(key="label", title="Label"), *columns], rows)


def _pathway_table(enrichment: Enrichment) -> Table:
    columns = [
        Column(key="name", title="Gene set"),
        Column(key="overlap", title="Selected", format="integer"),
        Column(key="size", title="Analysed", format="integer"),
        Column(key="p_value", title="p"),
        Column(key="q_value", title="q"),
        Column(key="genes", title="Genes"),
    ]
    rows = [
        dict(each)
        | {"p_value": f"{each.p_value:.2g}", "q_value": f"{each.q_value:.2g}", "genes": ", ".join(each.genes)}
        for each in enrichment.pathways[:MOST_PATHWAYS]
        if each.overlap
    ]
    caption = (
        f"{enrichment.summary} The test is hypergeometric, against the analysed genes, and q is adjusted by "
        "Benjamini and Hochberg's method."
    )
    return table("pathways", enrichment.name, caption, columns, rows)
