"""All that the result page and the report say of a run or a comparison."""

from typing import Literal

from genesieve.comparison.result import Comparison
from genesieve.example import CREDIT, is_example
from genesieve.figures.style import class_colours
from genesieve.flags import command
from genesieve.report import comparison, tables
from genesieve.report.methods import citations, methods
from genesieve.report.parts import Fact, Part, Table, Verdict
from genesieve.report.verdict import facts, verdict
from genesieve.result import Result


class ClassSize(Part):
    name: str
    colour: str
    samples: int


class Overview(Part):
    kind: Literal["analysis", "comparison"]
    verdict: Verdict
    facts: list[Fact]
    classes: list[ClassSize]
    main: Table  # the genes, or the methods
    tables: list[Table]
    samples: list[str]
    notes: list[str]
    methods: str
    citations: list[str]
    command: str
    provenance: list[Fact]


def overview(found: Result | Comparison) -> Overview:
    if isinstance(found, Result):
        shown, main, others = facts(found), tables.gene_table(found), tables.evidence_tables(found)
        notes = [found.stopped, *found.notes]
    else:
        shown, main, notes = comparison.facts(found), comparison.method_table(found), found.notes
        others = [comparison.consensus_table(found)] if found.consensus else []
    prose = methods(found)
    return Overview(
        kind="analysis" if isinstance(found, Result) else "comparison",
        verdict=verdict(found),
        facts=shown,
        classes=_classes(found),
        main=main,
        tables=others,
        samples=found.study.samples,
        notes=list(dict.fromkeys([*notes, *found.study.notes])),
        methods=prose,
        citations=citations(prose),
        command=command(found.study.source, found.settings),
        provenance=_provenance(found),
    )


def _classes(found: Result | Comparison) -> list[ClassSize]:
    outcome, colours = found.outcome, class_colours(found.outcome.names)
    names = outcome.names if outcome.kind == "classes" else []
    return [
        ClassSize(name=name, colour=colours[name], samples=(outcome.y == k).sum())
        for k, name in enumerate(names)
    ]


def _provenance(found: Result | Comparison) -> list[Fact]:
    source = found.study.source
    settings = found.settings.model_dump(exclude={"seed", "only"}, exclude_none=True)
    values = {
        "Files": ", ".join(filter(None, [*source.matrices, source.sheet, source.annotation])),
        "Data": CREDIT if is_example(source) else None,
        "Input's SHA-256": source.sha256,
        "Label": found.study.label,
        "Seed": str(found.settings.seed),
        "Settings": ", ".join(f"{name} {value}" for name, value in settings.items()),
        "Versions": ", ".join(f"{name} {version}" for name, version in found.versions.items()),
    }
    return [Fact(label=label, value=value) for label, value in values.items() if value]
