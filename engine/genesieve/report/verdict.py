"""What a result amounts to: how many genes, how well they predict, how sure that is, and how stable."""

import math

import numpy as np

from genesieve.comparison.result import Comparison
from genesieve.figures.labels import METRICS, capital, decimal, span, with_interval
from genesieve.report.parts import Fact, Verdict
from genesieve.result import Result
from genesieve.validation.intervals import SIGNIFICANT
from genesieve.words import A_SCORE, counted

AT_CHANCE = "Not better than chance: do not rely on these genes."
# By the number of folds, on shuffled leukemia and colon labels. More folds share more of their samples.
NOISE_STABILITY = {2: 0.1, 3: 0.2, 5: 0.3, 10: 0.5}
# As shares of the way from noise to identical lists.
PARTLY_STABLE, STABLE = 0.1, 0.4
SAME_SCORE = 0.02


def verdict(found: Result | Comparison) -> Verdict:
    if isinstance(found, Comparison):
        return _of_comparison(found)
    warnings = [each for each in (_confounding(found), _unconfirmed(found)) if each]
    if not found.held_out.better_than_chance:
        advice = (
            "A list comes out of any data, noise included. Either the label leaves no clear trace in "
            "expression, or the study is too small to show it."
        )
        sentences = [_accuracy(found), advice, _baseline(found)]
        return Verdict(tone="chance", headline=AT_CHANCE, sentences=sentences, warnings=warnings)
    genes = len(found.genes)
    headline = (
        f"{counted(genes, 'gene')} predict{'s' if genes == 1 else ''} {_target(found)} in unseen samples "
        f"with {A_SCORE[found.outcome.metric]} of {decimal(found.held_out.score)}."
    )
    parts = (_accuracy, _permuted, _batches, _baseline, _compact, _stability)
    sentences = [each for part in parts if (each := part(found))]
    return Verdict(
        tone="caution" if warnings else "good", headline=headline, sentences=sentences, warnings=warnings
    )


def facts(result: Result) -> list[Fact]:
    """The verdict's numbers, to be seen at a glance."""
    held_out, metric = result.held_out, METRICS[result.outcome.metric]
    core = sum(gene.core for gene in result.genes)
    return [
        Fact(
            label="Genes", value=f"{len(result.genes)}", detail=f"of {len(result.study.genes):,}; {core} core"
        ),
        Fact(
            label=f"Held-out {metric}",
            value=decimal(held_out.score),
            detail=f"95% interval {span(held_out.interval)}",
        ),
        Fact(label="F-test baseline", value=decimal(result.baseline.score), detail="on the same folds"),
        Fact(
            label="Compact panel",
            value=counted(result.compact.size, "gene"),
            detail=f"{metric} {decimal(result.compact.held_out.score)}",
        ),
        Fact(
            label="Stability",
            value=decimal(result.stability),
            detail=f"noise gives about {noise_stability(result.settings.folds):.1f}",
        ),
    ]


def noise_stability(folds: int) -> float:
    return float(np.interp(folds, list(NOISE_STABILITY), list(NOISE_STABILITY.values())))


def _target(result: Result) -> str:
    names = result.outcome.names
    if len(names) == 1:
        return "the label" if names[0].lower() == "label" else names[0]
    return " versus ".join(names) if len(names) == 2 else f"{len(names)} classes"


def _accuracy(result: Result) -> str:
    held_out, study = result.held_out, result.study
    guess = "always answering the mean" if result.outcome.kind == "quantity" else "guessing"
    basis = counted(len(study.samples), "sample")
    if study.subjects < len(study.samples):
        basis += f" of {counted(study.subjects, 'subject')}"
    chance = f"{guess} scores {decimal(held_out.chance)}"
    if held_out.better_than_chance:
        return (
            f"That is better than chance: from {basis}, the 95% interval is {span(held_out.interval)}, and "
            f"{chance}."
        )
    return (
        f"From {basis}, held-out {METRICS[result.outcome.metric]} was {decimal(held_out.score)} "
        f"(95% interval {span(held_out.interval)}), where {chance}."
    )


def _baseline(result: Result) -> str:
    baseline, lead = result.baseline, result.held_out.score - result.baseline.score
    model = "ridge regression" if result.outcome.kind == "quantity" else "logistic regression"
    said = (
        f"A plain F-test with {model} scores {with_interval(baseline.score, baseline.interval)} on the same "
        "folds"
    )
    if not result.held_out.better_than_chance:
        return f"{said}, which is {'' if baseline.better_than_chance else 'also not '}better than chance."
    if abs(lead) < SAME_SCORE:
        return f"{said}: about the same."
    low, high = result.held_out.interval
    doubt = ", but within the interval" if low <= baseline.score <= high else ""
    return f"{said}: {'lower' if lead > 0 else 'higher'}{doubt}."


def _compact(result: Result) -> str:
    size, held_out = result.compact.size, result.compact.held_out
    if size >= len(result.genes):
        return ""
    said = (
        f"A compact panel, sized inside each fold (here {counted(size, 'gene')}), scores "
        f"{with_interval(held_out.score, held_out.interval)}"
    )
    if not held_out.better_than_chance:
        return f"{said}, which is not better than chance."
    # The folds may have chosen larger panels than the one that the user is handed.
    exact = next((each.held_out.score for each in result.sizes if each.size == size), held_out.score)
    return (
        f"{said}; at exactly that size, only {decimal(exact)}."
        if exact < held_out.score - SAME_SCORE
        else f"{said}."
    )


def _stability(result: Result) -> str:
    if not math.isfinite(result.stability):
        return ""
    if len(result.genes) == len(result.study.genes) - len(result.dropped):
        return "The list holds every usable gene of the study, so its stability says nothing."
    value = f"Nogueira's index {decimal(result.stability)}"
    noise = noise_stability(result.settings.folds)
    gain = (result.stability - noise) / (1 - noise)
    if gain >= STABLE:
        return f"The list is stable: much of it returns when the samples change ({value})."
    if gain > PARTLY_STABLE:
        return f"The list is partly stable ({value}): other samples would replace a good part of it."
    return (
        f"The list is unstable ({value}, about what noise gives, or less): other samples would give other "
        "genes."
    )


def _permutations_suffice(result: Result) -> bool:
    return bool(result.permutations and 1 / (len(result.permutations.scores) + 1) <= SIGNIFICANT)


def _permuted(result: Result) -> str:
    if not (test := result.permutations) or _unconfirmed(result):
        return ""
    said = f"Against {counted(len(test.scores), 'shuffle')} of the labels, p = {test.p_value:.2g}"
    if _permutations_suffice(result):
        return f"{said}."
    return f"{said}; it takes {math.ceil(1 / SIGNIFICANT) - 1} or more to reach {SIGNIFICANT}."


def _unconfirmed(result: Result) -> str:
    test = result.permutations
    if (
        test
        and result.held_out.better_than_chance
        and _permutations_suffice(result)
        and test.p_value > SIGNIFICANT
    ):
        return (
            "The permutation test does not confirm this: shuffled labels often did as well (p = "
            f"{test.p_value:.2g})."
        )
    return ""


def _across_batches(result: Result) -> str:
    assert result.batches
    held_out = result.batches.held_out
    if not held_out:
        return "No batch can be left out to test the genes across batches."
    return (
        f"With a whole batch held out at a time, {METRICS[result.outcome.metric]} is "
        f"{with_interval(held_out.score, held_out.interval)}"
        f"{'' if held_out.better_than_chance else ', which is not better than chance'}."
    )


def _confounding(result: Result) -> str:
    if not (batches := result.batches):
        return ""
    if batches.confounded:
        return (
            "Batch and label are confounded: the genes may reflect where or when a sample was measured, "
            f"not its biology, and the accuracy may not hold elsewhere. {_across_batches(result)}"
        )
    if result.held_out.better_than_chance and batches.held_out and not batches.held_out.better_than_chance:
        return f"The genes may not carry over to a new batch. {_across_batches(result)}"
    return ""


def _batches(result: Result) -> str:
    if not result.batches or _confounding(result):
        return ""
    return f"There is no clear sign that batch and label are confounded. {_across_batches(result)}"


def _of_comparison(comparison: Comparison) -> Verdict:
    failed = [f"{row.name} failed. {capital(row.error)}" for row in comparison.rows if row.error]
    if comparison.better_than_chance:
        return Verdict(
            tone="caution" if failed else "good", headline=comparison.verdict, sentences=[], warnings=failed
        )
    return Verdict(
        tone="chance",
        headline=comparison.verdict,
        sentences=["Do not rely on these gene lists: a list comes out of any data, noise included."],
        warnings=failed,
    )
