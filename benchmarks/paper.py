"""The `paper` preset on leukemia, beside Table 1 of De Rose et al."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import genesieve
from benchmarks.harness import Row, study_file
from genesieve.result import Evaluation, InLoop


def shown(figure: Evaluation | InLoop | None) -> str:
    return "{:.1%} ({:.1%}-{:.1%})".format(figure.score, *figure.interval) if figure else "-"


def rows() -> Iterator[Row]:
    data = genesieve.read(study_file("leukemia"))
    mixed = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    yield Row("in the loop / own model, held-out / panel so far, held-out", "")
    result = genesieve.analyze(data, preset="paper")
    for step in result.iterations:
        figures = " / ".join(map(shown, (step.in_loop, step.own, step.panel)))
        yield Row(f"iteration {step.number}, {step.selected} genes", figures)
    final, score = f"{shown(result.final_in_loop)} / {shown(result.held_out)}", result.held_out.score
    yield Row(f"final, {len(result.genes)} genes", final, "0.90 held-out", score >= 0.9)
    result = genesieve.analyze(mixed, preset="paper")
    final = f"{shown(result.final_in_loop)} / {shown(result.held_out)}"
    yield Row("final, labels shuffled", final, "at chance", not result.held_out.better_than_chance)
