"""summary.json: a run's numbers, for scripts."""

from typing import Any

from pydantic_core import to_json

from genesieve.flags import command
from genesieve.report.verdict import verdict
from genesieve.result import Evaluation, Result


def _flat(evaluation: Evaluation | None) -> dict[str, Any] | None:
    return evaluation.metrics | evaluation.model_dump(exclude={"metrics", "score"}) if evaluation else None


def summary_json(result: Result) -> bytes:
    study, outcome, batches = result.study, result.outcome, result.batches
    summary = {
        "format_version": result.format_version,
        "better_than_chance": result.held_out.better_than_chance,
        "verdict": str(verdict(result)).splitlines(),
        "held_out": _flat(result.held_out),
        "baseline": _flat(result.baseline),
        "compact": {"size": result.compact.size, "held_out": _flat(result.compact.held_out)},
        "optimistic_in_loop": result.final_in_loop.model_dump(),
        "stability": result.stability,
        "genes": [gene.gene for gene in result.genes],
        "core": [gene.gene for gene in result.genes if gene.core],
        "iterations": len(result.iterations),
        "stopped": result.stopped,
        "batches": batches and batches.model_dump() | {"held_out": _flat(batches.held_out)},
        "permutations": result.permutations and result.permutations.model_dump(),
        "outcome": {
            "kind": outcome.kind,
            "label": study.label,
            **(
                {"classes": outcome.names, "up": outcome.names[outcome.up]}
                if outcome.kind == "classes"
                else {}
            ),
        },
        "input": study.source.model_dump(exclude_defaults=True)
        | {
            "sha256": study.source.sha256,
            "samples": len(study.samples),
            "subjects": study.subjects,
            "genes": len(study.genes),
            "dropped_genes": len(result.dropped),
            "scale": study.scale,
        },
        "settings": result.settings.model_dump(),
        "recipe": result.recipe,
        "versions": result.versions,
        "command": command(study.source, result.settings),
        "notes": list(dict.fromkeys([*result.notes, *study.notes])),
    }
    return to_json(summary, indent=2, inf_nan_mode="null") + b"\n"
