"""The evidence for each selected gene."""

import numpy as np

from genesieve.analysis.outputs import HeldOut, Whole
from genesieve.dataset import Dataset
from genesieve.outcome import Outcome
from genesieve.preparation import standardize
from genesieve.records import Array
from genesieve.result import CorrelationMap, Explanation, Gene, StandIn
from genesieve.selection.rule import Impact

MAPPED = 150  # the correlation map is filled up to this many genes with stand-ins

StandIns = dict[int, list[tuple[int, float]]]  # for a selected gene: others, with their correlation to it


def stand_ins(data: Dataset, whole: Whole) -> StandIns:
    """Each gene left over in a cluster goes to the selected gene there that it is most correlated with."""
    found: StandIns = {int(gene): [] for gene in whole.model.genes}
    z = np.split(
        _z(data, whole, np.concatenate(whole.clusters)), np.cumsum([len(c) for c in whole.clusters]), 1
    )
    for members, cluster in zip(whole.clusters, z, strict=False):
        chosen = np.isin(members, whole.model.genes)
        r = cluster[:, ~chosen].T @ cluster[:, chosen] / len(cluster)
        nearest, others, selected = np.abs(r).argmax(1), members[~chosen], members[chosen]
        for row in np.argsort(-np.abs(r).max(1), kind="stable"):
            found[int(selected[nearest[row]])].append((int(others[row]), float(r[row, nearest[row]])))
    return found


def describe(
    data: Dataset, outcome: Outcome, whole: Whole, folds: list[HeldOut], shown: Explanation, near: StandIns
) -> list[Gene]:
    impact = Impact.of(shown.z, shown.shap)
    # The means that stand in for missing values would shrink an effect.
    effects = outcome.effects(np.where(np.isnan(shown.expression), np.nan, shown.z))
    # With two classes the outputs mirror each other, so the sign is the user's choice.
    correlation = impact.correlations[:, outcome.up] if len(outcome.names) == 2 else impact.correlation
    core, genes = impact.passes(shown.beta), whole.model.genes
    iteration = _numbered(whole.batches)
    cluster = _numbered(whole.clusters)
    clusters_chosen = [{cluster.get(gene) for gene in fold.genes.tolist()} for fold in folds]
    return [
        Gene(
            rank=index + 1,
            gene=data.genes[gene],
            symbol=_entry(data.symbols, gene),
            description=_entry(data.descriptions, gene),
            correlation=correlation[index],
            intensity=impact.intensity[index],
            core=bool(core[index]),
            iteration=iteration[gene],
            cluster=cluster[gene],
            frequency=float(np.mean([gene in fold.genes for fold in folds])),
            cluster_frequency=float(np.mean([cluster[gene] in chosen for chosen in clusters_chosen])),
            direction="up" if effects[index, outcome.up] > 0 else "down",
            effect_size=effects[index, outcome.up],
            effects=effects[index].tolist(),
            marker_of=outcome.marker_of(effects[index]),
            stand_ins=[
                StandIn(gene=data.genes[other], symbol=_entry(data.symbols, other), correlation=r)
                for other, r in near[gene]
            ],
        )
        for index, gene in enumerate(genes.tolist())
    ]


def correlation_map(data: Dataset, whole: Whole, near: StandIns) -> CorrelationMap:
    """Every selected gene, with stand-ins shared out evenly, closest first, as far as there is room."""
    in_turn = sorted((turn, rank) for rank, gene in enumerate(near) for turn in range(len(near[gene])))
    shares = np.bincount([rank for _, rank in in_turn[: max(0, MAPPED - len(near))]], minlength=len(near))
    listed = [
        shown
        for gene, share in zip(near, shares, strict=True)
        for shown in (gene, *(other for other, _ in near[gene][:share]))
    ]
    cluster = _numbered(whole.clusters)
    genes = np.array(sorted(listed, key=cluster.__getitem__))
    z = _z(data, whole, genes)
    return CorrelationMap(
        genes=genes, clusters=np.array([cluster[g] for g in genes]), matrix=z.T @ z / len(z)
    )


def _z(data: Dataset, whole: Whole, genes: Array) -> Array:
    logged = whole.model.transform(data.values, genes)
    standardize(logged)
    return logged


def _numbered(groups: list[Array]) -> dict[int, int]:
    return {gene: number for number, genes in enumerate(groups, 1) for gene in genes.tolist()}


def _entry(column: list[str] | None, gene: int) -> str:
    return column[gene] if column else ""
