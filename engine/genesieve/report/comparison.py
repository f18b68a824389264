"""The tables of a comparison of methods."""

from genesieve.comparison.result import Comparison
from genesieve.figures.labels import METRICS, capital, decimal, span
from genesieve.report.parts import Column, Fact, Table, table
from genesieve.report.tables import DESCRIPTION, NAMING
from genesieve.report.verdict import noise_stability
from genesieve.words import counted


def facts(comparison: Comparison) -> list[Fact]:
    leader, study = comparison.rows[0], comparison.study
    shown = [
        Fact(
            label="Methods",
            value=f"{len(comparison.rows)}",
            detail=f"on {counted(len(study.samples), 'sample')}",
        )
    ]
    if leader.score is not None and leader.interval:
        best = f"Best {METRICS[comparison.outcome.metric]}"
        shown.append(
            Fact(label=best, value=decimal(leader.score), detail=f"95% interval {span(leader.interval)}")
        )
    ours = next((row for row in comparison.rows[1:] if row.key == "genesieve"), None)
    if ours and ours.score is not None and ours.p_value is not None:
        standing = "behind the leader" if ours.is_behind else "not shown to be behind"
        shown.append(Fact(label="With genesieve", value=decimal(ours.score), detail=standing))
    shown.append(Fact(label="Chance", value=decimal(comparison.chance), detail="what guessing scores"))
    if len(comparison.overlap.names) > 1:
        shown.append(
            Fact(label="Consensus", value=counted(len(comparison.consensus), "gene"), detail="in most lists")
        )
    return shown


def method_table(comparison: Comparison) -> Table:
    def score(key: str, meaning: str = "") -> Column:
        return Column(key=key, title=capital(METRICS[key]), help=meaning, format="decimal")

    weighted = "Averaged over the classes, weighted by their size."
    columns = [
        Column(key="name", title="Method"),
        score(comparison.outcome.metric),
        Column(key="interval", title="95% interval"),
        Column(
            key="p_value",
            title="p",
            help="Paired with the leader, corrected for the number of methods.",
            format="p_value",
        ),
        score("accuracy", "Flatters a method that favours the largest class."),
        *(score(key, weighted) for key in ("f_score", "precision", "recall")),
        Column(
            key="stability",
            title="Stability",
            help=f"Noise gives about {noise_stability(comparison.settings.folds):.1f}; identical lists, 1.",
            format="decimal",
        ),
        Column(key="seconds", title="Seconds", help="For one fit.", format="decimal"),
        Column(key="error", title="Why it failed"),
    ]
    rows = [
        row.model_dump(exclude={"genes"}) | {"interval": span(row.interval) if row.interval else None}
        for row in comparison.rows
    ]
    caption = (
        "Best first; every score is held-out. The best of many methods is a little flattered by having been "
        "picked, and learned features are not genes, so those rows have no list."
    )
    if any(row.name.count("→") == 2 for row in comparison.rows):
        caption += " Two arrows read: representation → selector → classifier."
    return table("methods", "Methods", caption, columns, rows)


def consensus_table(comparison: Comparison) -> Table:
    names = dict(zip(comparison.overlap.selectors, comparison.overlap.names, strict=True))
    rows = [
        gene.model_dump()
        | {"lists": len(gene.selectors), "chosen_by": "; ".join(names[s] for s in gene.selectors)}
        for gene in comparison.consensus
    ]
    return table(
        "consensus",
        "Consensus genes",
        f"Genes in more than half of the {len(names)} lists. All were drawn from the same samples, so "
        "agreement is not independent confirmation.",
        [
            *NAMING,
            DESCRIPTION,
            Column(key="lists", title="Lists", format="integer"),
            Column(key="chosen_by", title="Chosen by"),
        ],
        rows,
    )
