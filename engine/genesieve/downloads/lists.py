"""The gene list in the formats that other tools read."""

from collections.abc import Iterable, Sequence

from genesieve.downloads import tables
from genesieve.downloads.spreadsheet import as_text, xlsx_bytes
from genesieve.report.verdict import AT_CHANCE, verdict
from genesieve.result import Gene, Result


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    """These formats have no quoting, so a tab or a line break within a name becomes a space."""
    return "".join("\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in rows).encode()


def _name(gene: Gene) -> str:
    """Gene set tools know genes by symbol."""
    return as_text(gene.symbol or gene.gene)


def ids(genes: Iterable[Gene]) -> bytes:
    return _lines([gene.gene] for gene in genes)


def gmt(result: Result) -> bytes:
    genes, names = result.genes, result.outcome.names
    sets = {"SELECTED": genes, "CORE": [g for g in genes if g.core], "COMPACT": genes[: result.compact.size]}
    for k in range(len(names)) if len(names) > 2 else [result.outcome.up]:
        markers = [gene for gene in genes if len(names) <= 2 or gene.marker_of == names[k]]
        name = "_".join(names[k].split())
        sets[f"UP_{name}"] = [gene for gene in markers if gene.effects[k] > 0]
        sets[f"DOWN_{name}"] = [gene for gene in markers if gene.effects[k] <= 0]
    about = verdict(result).headline
    return _lines(
        [f"GENESIEVE_{name}", about, *dict.fromkeys(map(_name, members))]
        for name, members in sets.items()
        if members
    )


def rnk(result: Result) -> bytes:
    """By effect size, from most up to most down. Of several probes of one gene, the best-ranked counts."""
    effects = {_name(gene): gene.effect_size for gene in reversed(result.genes)}
    rows = [[name, f"{effect:.5g}"] for name, effect in sorted(effects.items(), key=lambda pair: -pair[1])]
    return _lines(rows if result.held_out.better_than_chance else [[f"# {AT_CHANCE}"], *rows])


def workbook(result: Result) -> bytes:
    headline, *rest = str(verdict(result)).splitlines()
    mark = "" if result.held_out.better_than_chance else " (at chance)"
    return xlsx_bytes(
        {
            f"Genes{mark}": tables.genes(result),
            f"Core{mark}": tables.genes(result, "core"),
            f"Compact{mark}": tables.genes(result, "compact"),
            "Stand-ins": tables.stand_ins(result),
            "Verdict": ([headline], [[line] for line in rest]),
        }
    )
