"""What became of any gene of the upload, and a closer look at one gene, one sample or two runs."""

import re
from collections.abc import Sequence
from typing import Any, Literal
from urllib.parse import urlencode

import numpy as np

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.figures.explanation import waterfall
from genesieve.figures.labels import amount, decimal, gene_name, is_reversed
from genesieve.figures.samples import expression_by_label, shap_against_expression
from genesieve.figures.style import Figure
from genesieve.records import Array
from genesieve.report.parts import Column, Fact, Part, Table, table
from genesieve.report.tables import DESCRIPTION, NAMING, gene_columns, gene_rows, marking, sample_rows
from genesieve.result import Result, StandIn
from genesieve.words import counted

MOST_MATCHES, MOST_STAND_INS = 20, 50
NCBI = "https://www.ncbi.nlm.nih.gov/gene/?"
# An Ensembl id before its version, or the GenBank accession that a probe is named after.
ACCESSION = re.compile(r"ENS[A-Z]+\d+(?=\.)|[A-Z]{1,2}\d{5,6}(?=_.*at$)")
REVERSED = (
    " The model uses it the other way round, perhaps to offset correlated genes: for the biology, go by "
    "its expression, not by its SHAP values."
)


class Fate(Part):
    gene: str
    symbol: str
    description: str
    fate: Literal["selected", "represented", "filtered", "dropped"]
    sentence: str
    rank: int | None = None
    represented_by: str | None = None


class GeneCard(Fate):
    facts: list[Fact]
    stand_ins: list[StandIn]
    ncbi: str
    figures: list[Figure]


class SampleCard(Part):
    sample: str
    sentence: str
    figures: list[Figure]


class SharedGenes(Part):
    sentence: str
    shared: Table
    only_here: Table
    only_there: Table


def fates(result: Result, columns: Sequence[int], descriptions: Sequence[str] | None = None) -> list[Fate]:
    """Of the genes at these places in `result.study.genes`."""
    study, dropped = result.study, set(result.dropped.tolist())
    selected = {gene.gene: gene for gene in result.genes}
    represented = {each.gene: (gene, each.correlation) for gene in result.genes for each in gene.stand_ins}

    def fate(column: int) -> Fate:
        found = Fate(
            gene=study.genes[column],
            symbol=study.symbols[column] if study.symbols else "",
            description=descriptions[column] if descriptions else "",
            fate="filtered",
            sentence=(
                "Analysed but filtered out: other genes predicted better. It may still differ with the label."
            ),
        )
        if gene := selected.get(found.gene):
            found.fate, found.rank, found.description = "selected", gene.rank, gene.description
            doubt = "" if result.held_out.better_than_chance else ", in a run that is not better than chance"
            found.sentence = (
                f"Selected at rank {gene.rank} of {len(selected)}{' as a core gene' * gene.core}{doubt}. "
                f"It is {marking(result.outcome, gene)['marker']}."
            )
        elif found.gene in represented:
            gene, r = represented[found.gene]
            found.fate, found.represented_by = "represented", gene.gene
            found.sentence = (
                f"Represented by {gene_name(gene.gene, gene.symbol)}, at rank {gene.rank}: the two are in "
                f"one cluster of correlated genes (r = {decimal(r)})."
            )
        elif column in dropped:
            found.fate = "dropped"
            found.sentence = "Dropped before the analysis: it is constant, or missing in most samples."
        return found

    return [fate(column) for column in columns]


def search(result: Result, query: str, descriptions: Sequence[str] | None = None) -> list[Fate]:
    """Genes by id, symbol or description, in any case: exact matches first, then those that begin so."""
    if not (query := query.strip().casefold()):
        return []
    study, ranks = result.study, {gene.gene: gene.rank for gene in result.genes}
    matches: dict[int, int] = {}
    for penalty, names in ((0, study.genes), (0, study.symbols), (3, descriptions)):
        for column, name in enumerate(map(str.casefold, names or [])):
            if query in name:
                closeness = penalty + (name != query) + (not name.startswith(query))
                matches[column] = min(closeness, matches.get(column, closeness))
    best = sorted(matches, key=lambda column: (matches[column], ranks.get(study.genes[column], np.inf)))
    return fates(result, best[:MOST_MATCHES], descriptions)


def gene_card(result: Result, data: Dataset, gene: str) -> GeneCard:
    """`data` is the study that the result is of."""
    if gene not in result.study.genes:
        raise InputError(f"This study has no gene {gene!r}: search for a part of its id or symbol.")
    column = result.study.genes.index(gene)
    [fate] = fates(result, [column], data.descriptions)
    term = fate.symbol or (accession[0] if (accession := ACCESSION.match(gene)) else gene)
    card = GeneCard(**dict(fate), facts=[], stand_ins=[], figures=[], ncbi=NCBI + urlencode({"term": term}))
    if fate.rank:
        position = fate.rank - 1
        card.facts, card.stand_ins = (
            _facts(result, position),
            result.genes[position].stand_ins[:MOST_STAND_INS],
        )
        expression = result.explanation.expression[:, position]
        card.figures = [expression_by_label(result, expression), shap_against_expression(result, position)]
        if len(result.outcome.names) > 2:
            effects = zip(result.outcome.names, result.genes[position].effects, strict=True)
            card.sentence += f" Effect by class: {'; '.join(f'{name} {decimal(d)}' for name, d in effects)}."
        elif is_reversed(result.outcome, result.genes[position]):
            card.sentence += REVERSED
    else:
        expression = result.model.transform(data.values, np.array([column]))[:, 0]
        card.figures = [expression_by_label(result, expression)] if np.isfinite(expression).any() else []
        if fate.fate == "filtered":
            card.sentence += _nearest(result, expression)
    return card


def _nearest(result: Result, expression: Array) -> str:
    """A known marker is often left out because a gene much like it is in."""
    centred = np.nan_to_num(expression - np.nanmean(expression))
    z = result.explanation.z - result.explanation.z.mean(0)
    r = centred @ z / (np.linalg.norm(centred) * np.linalg.norm(z, axis=0))
    gene = result.genes[np.abs(r).argmax()]
    return (
        f" The selected gene most like it is {gene_name(gene.gene, gene.symbol)}, at rank {gene.rank} "
        f"(r = {decimal(r[gene.rank - 1])})."
    )


def _facts(result: Result, position: int) -> list[Fact]:
    row, said = gene_rows(result)[position], {"rank", "gene", "symbol", "description", "core", "marker"}
    columns = [column for column in gene_columns(result) if column.key not in said]
    return [Fact(label=c.title, value=c.shown(row[c.key]), detail=c.help) for c in columns]


def sample_card(result: Result, sample: str) -> SampleCard:
    if sample not in result.study.samples:
        raise InputError(f"This run has no sample {sample!r}: choose one of its samples.")
    index = result.study.samples.index(sample)
    row = sample_rows(result)[index]
    if result.outcome.kind == "quantity":
        observed, predicted = (amount(result.outcome, row[key]) for key in ("label", "predicted"))
        sentence = f"Observed {observed}; while held out it was predicted at {predicted}."
    else:
        repeats = len(result.predictions)
        how = f"mistaken for {row['mistaken_for']}" if row["wrong"] else "classified correctly"
        often = f" in {round((row['wrong'] or 1) * repeats)} of {repeats} repeats" if repeats > 1 else ""
        sentence = f"Labelled {row['label']}; while held out it was {how}{often}."
    return SampleCard(sample=sample, sentence=sentence, figures=[waterfall(result, index)])


def shared_genes(here: Result, there: Result) -> SharedGenes:
    """The lists of two runs side by side, matched by gene id."""
    ranks = {gene.gene: gene.rank for gene in there.genes}
    ours = [row | {"other_rank": ranks.get(row["gene"])} for row in _rows_against(here, there)]
    shared = [row for row in ours if row["other_rank"]]
    only_here = [row for row in ours if not row["other_rank"]]
    both = {row["gene"] for row in shared}
    only_there = [row for row in _rows_against(there, here) if row["gene"] not in both]
    sentence = (
        f"The lists, of {len(here.genes)} and {len(there.genes)}, share {counted(len(shared), 'gene')}."
    )
    if near := sum(bool(row["stand_in_of"]) for row in only_here):
        sentence += f" Of the rest of this run's, the other run holds {near} as stand-in{'s' * (near > 1)}."
    if set(here.study.genes).isdisjoint(there.study.genes):
        sentence = "The two studies have no gene id in common, so their lists cannot be matched."
    columns = [
        *NAMING,
        DESCRIPTION,
        Column(key="rank", title="Rank", format="integer"),
        Column(key="other_rank", title="Rank in the other run", format="integer"),
        Column(key="stand_in_of", title="Represented by", help="In the run that did not select it."),
    ]
    return SharedGenes(
        sentence=sentence,
        shared=table("shared", "In both runs", "", columns, shared),
        only_here=table("only-here", "Only in this run", "", columns, only_here),
        only_there=table("only-there", "Only in the other run", "", columns, only_there),
    )


def _rows_against(result: Result, other: Result) -> list[dict[str, Any]]:
    represented = {s.gene: gene_name(g.gene, g.symbol) for g in reversed(other.genes) for s in g.stand_ins}
    return [row | {"stand_in_of": represented.get(row["gene"])} for row in gene_rows(result)]
