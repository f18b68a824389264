"""Who leads, and whether by more than noise."""

import numpy as np
from scipy import stats

from genesieve.comparison.result import Row
from genesieve.records import Array
from genesieve.validation.design import Design
from genesieve.validation.intervals import SIGNIFICANT
from genesieve.words import A_SCORE, p_is


def paired_p_value(design: Design, leader: Array, other: Array) -> float:
    """Two-sided, for the lead of one method's pooled predictions over another's.

    Samples weigh what they do in the score, so a subject counts once however many it has.
    """
    rows = np.flatnonzero(~np.isnan(leader[0, :, 0]))  # all the samples, except in a single split
    outcome, subjects = design.outcome.take(rows), design.subjects[rows]
    counts = outcome.subject_weights(subjects)
    repeats = zip(leader[:, rows], other[:, rows], strict=True)
    gains = np.array([outcome.merit(ours) - outcome.merit(theirs) for ours, theirs in repeats])
    gains = gains * outcome.weights(counts) / outcome.weights()
    if len(design.folds) == 1:
        return sign_flip_test(np.bincount(subjects, gains[0]))
    leads = np.array([gains[fold.repeat, fold.test].sum() / counts[fold.test].sum() for fold in design.folds])
    ratios = [counts[fold.test].sum() / counts[fold.train].sum() for fold in design.folds]
    return corrected_t_test(leads, float(np.mean(ratios)))


def corrected_t_test(leads: Array, held_out_ratio: float) -> float:
    """Nadeau and Bengio's. Folds share training samples, so a plain t-test would find leads in noise."""
    if leads.mean() <= 0:
        return 1.0
    error = np.sqrt(leads.var(ddof=1) * (1 / len(leads) + held_out_ratio))
    return float(2 * stats.t.sf(leads.mean() / max(error, 1e-12), len(leads) - 1))


def sign_flip_test(leads: Array) -> float:
    """With one split the held-out subjects are the pairs, as in McNemar's test."""
    leads = leads[leads != 0]
    if len(leads) < 2 or leads.sum() <= 0:
        return 1.0
    return float(stats.permutation_test([leads], np.sum, permutation_type="samples", batch=500, rng=0).pvalue)


def sentence(rows: list[Row], metric: str, chance: float) -> str:
    """`rows` are best first."""
    scored = [row for row in rows if row.score is not None]
    if not scored:
        return "Every method failed on this study, so none leads."
    leader, *others = scored
    score = f"{A_SCORE[metric]} of {leader.score:.3f}"
    if not beats_chance(rows, chance):
        return f"No method is clearly better than chance: the best, {leader.name}, has {score}."
    if not others:
        return f"{leader.name} has {score}, and there is no other method to set beside it."
    close = [row for row in others if not row.is_behind]
    if not close:
        p = max(row.p_value or 0 for row in others)
        return f"{leader.name} leads with {score}, by more than noise over every other method ({_p(p)})."
    rival, more = close[0], len(close) - 1
    rest = f"{more} other method{'s' * (more > 1)}"
    if f"{rival.score:.3f}" == f"{leader.score:.3f}":
        tail = f", and {rest} cannot be told from them" if more else ""
        return f"{leader.name} and {rival.name} share the lead with {score}{tail}."
    tail = f", as is its lead over {rest}" if more else ""
    return (
        f"{leader.name} leads with {score}, but its lead over {rival.name} ({rival.score:.3f}) "
        f"is within noise ({_p(rival.p_value or 0)}){tail}."
    )


def beats_chance(rows: list[Row], chance: float) -> bool:
    """Whether the leader does. The best of many is lucky, so its interval is widened by Bonferroni's rule."""
    leader, tried = rows[0], sum(row.error is None and row.selector != "none" for row in rows)
    if leader.score is None or leader.interval is None:
        return False
    widening = stats.norm.isf(SIGNIFICANT / 2 / max(tried, 1)) / stats.norm.isf(SIGNIFICANT / 2)
    return bool(leader.score - widening * (leader.score - leader.interval[0]) > chance)


def _p(value: float) -> str:
    return f"paired test, {p_is(value)}"
