from typing import get_args, get_type_hints

import numpy as np
import pytest

from genesieve.report.methods import STEPS, citations, methods
from genesieve.report.overview import overview
from genesieve.report.tables import gene_table, mistake_table
from genesieve.report.verdict import verdict
from genesieve.result import PermutationTest
from genesieve.selection.recipe import PRESETS, Recipe


def changed(record, **fields):
    return record.model_copy(update=fields)


def test_the_verdict_says_how_many_how_well_how_sure_and_how_stable(two):
    said = verdict(two)
    assert said.tone == "good"
    assert said.headline.startswith("6 genes") and f"{two.held_out.score:.2f}" in said.headline
    assert "{:.2f} to {:.2f}".format(*two.held_out.interval) in str(said)
    assert f"{two.stability:.2f}" in str(said) and "F-test" in str(said)


def test_chance_is_the_first_thing_read(noise):
    page = overview(noise)
    assert page.verdict.tone == "chance"
    assert str(page.verdict).startswith("Not better than chance")
    assert "not better than chance" in page.main.title and "not better than chance" in page.methods


def test_confounding_comes_right_after_the_headline(two):
    said = verdict(changed(two, batches=changed(two.batches, confounded=True)))
    assert said.tone == "caution"
    assert str(said).splitlines()[1].startswith("Batch and label are confounded")


def test_failing_on_a_new_batch_is_a_warning(two, noise):
    [warning] = verdict(changed(two, batches=changed(two.batches, held_out=noise.held_out))).warnings
    assert "new batch" in warning


@pytest.mark.parametrize(
    ("shuffles", "p", "tone"), [(99, 0.3, "caution"), (99, 0.01, "good"), (4, 0.2, "good")]
)
def test_permutations_cast_doubt_only_when_there_are_enough(two, shuffles, p, tone):
    said = verdict(changed(two, permutations=PermutationTest(scores=[0.5] * shuffles, p_value=p)))
    assert said.tone == tone and f"p = {p}" in str(said)


@pytest.mark.parametrize(("index", "words"), [(0.8, "is stable"), (0.5, "partly stable"), (0.25, "unstable")])
def test_stability_is_put_in_words(two, index, words):
    assert words in str(verdict(changed(two, stability=index)))


def test_stability_is_judged_against_noise_in_as_many_folds(two):
    assert "unstable" in str(verdict(changed(two, stability=0.5, settings=changed(two.settings, folds=10))))


def test_a_list_of_every_gene_is_not_called_stable(one_gene):
    said = verdict(one_gene)
    assert said.tone == "good" and "stable" not in str(said) and "every usable gene" in str(said)


def test_a_compact_panel_is_not_credited_with_the_score_of_larger_ones(two, noise):
    compact = changed(two.compact, size=1, held_out=two.held_out)
    said = verdict(changed(two, compact=compact, sizes=[changed(compact, held_out=noise.held_out)]))
    assert f"at exactly that size, only {noise.held_out.score:.2f}" in str(said)


def test_no_undefined_number_is_shown(result):
    assert "nan" not in overview(result).model_dump_json().replace("provenance", "")


def test_a_genes_direction_names_the_class_that_its_effect_is_in(two, many, quantity):
    for result in (two, many):
        for row, z in zip(gene_table(result).rows, result.explanation.z.T, strict=True):
            way, _, name = row["marker"].partition(" in ")
            within = result.outcome.y == result.outcome.names.index(name)
            higher = z[within].mean() > z[~within].mean()
            assert (way == "up") == (row["effect"] > 0) == higher
    assert len({row["marker"].partition(" in ")[2] for row in gene_table(many).rows}) > 2
    assert {row["marker"] for row in gene_table(quantity).rows} <= {"up with label", "down with label"}


def test_the_most_misclassified_sample_comes_first(two):
    predictions = np.tile(np.eye(2, dtype=np.float32)[two.outcome.y], (2, 1, 1))
    predictions[:, 9], predictions[0, 6] = 1 - predictions[:, 9], 1 - predictions[0, 6]
    rows = mistake_table(changed(two, predictions=predictions)).rows
    assert [(row["sample"], row["wrong"]) for row in rows] == [("S9", 1), ("S6", 0.5)]
    assert all(row["mistaken_for"] != row["label"] for row in rows)


def test_methods_follow_the_settings(two, quantity):
    assert "3-fold cross-validation, repeated 2 times" in methods(two) and "above 0.8" in methods(two)
    assert f"{two.recipe['floor']} times the mean" in methods(two)
    paper = changed(two.settings, preset="paper")
    assert "SMOTE" in methods(changed(two, settings=paper, recipe=vars(PRESETS["paper"])))
    assert "SMOTE" not in methods(changed(quantity, settings=paper, recipe=vars(PRESETS["paper"])))


def test_only_what_is_cited_is_listed(two, comparison):
    assert [each.split()[0] for each in citations(methods(two))] == ["De", "Lundberg", "Nogueira"]
    assert [each.split()[0] for each in citations(methods(comparison))] == ["Nogueira"]


def test_methods_have_words_for_every_choice_of_a_recipe():
    choices = {name: get_args(kind) for name, kind in get_type_hints(Recipe).items()}
    named = {name: set(values) for name, values in choices.items() if values and isinstance(values[0], str)}
    assert {step: set(phrases) for step, phrases in STEPS.items()} == named


def test_a_small_p_value_is_not_shown_as_zero(comparison):
    [column] = [each for each in overview(comparison).main.columns if each.key == "p_value"]
    assert [column.shown(p) for p in (1e-9, 0.0312)] == ["< 0.001", "0.031"]
