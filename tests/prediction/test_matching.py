"""Genes and labels of new samples, matched to the run's."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from genesieve import InputError, predict
from genesieve.dataset import Source
from genesieve.options import ReadOptions
from genesieve.prediction.genes import match_genes
from tests.prediction.cohorts import GENES, cohort, of_genes, of_samples, trained, without


def relabelled(data, names, **options):
    labels = np.array([names.get(label, label) for label in data.labels])
    return replace(data, labels=labels, source=Source(options=ReadOptions(**options)))


def weakest(result):
    index = np.argmin([gene.intensity for gene in result.genes])
    return result.model.genes[index], result.genes[index].gene


def test_genes_are_matched_by_id_in_any_order_among_others():
    data = cohort()
    mixed = of_genes(data, np.random.default_rng(0).permutation(GENES))
    mixed = replace(
        mixed, values=np.hstack([data.values[:, :1] * 99, mixed.values]), genes=["new", *mixed.genes]
    )
    assert predict(trained(), mixed).samples == predict(trained(), data).samples


def test_ids_are_matched_loosely_only_one_to_one():
    trained_on = ["ENSG0001.4", "1007_s_at", "HLA-A", "Tp53", "a-1", "a.1", "AB1.1", "same"]
    given = ["same", "ENSG0001.9", "X1007_s_at", "HLA.A", "TP53", "A.1", "AB1.2", "SAME"]
    columns, (note,) = match_genes(trained_on, given)
    assert columns.tolist() == [1, 2, 3, 4, -1, -1, -1, 0]
    assert note.startswith("4 gene ids")


def test_an_absent_panel_gene_is_named_and_filled_only_on_request():
    column, name = weakest(trained())
    data = without(cohort(), [column])
    with pytest.raises(InputError, match=rf"lacks 1 of the panel's 10 genes \({name}\)") as refusal:
        predict(trained(), data)
    assert refusal.value.option == "fill_missing"
    prediction = predict(trained(), data, fill_missing=True)
    assert prediction.missing_genes == [name]
    assert name in prediction.summary[-1]
    assert all(each.note.endswith(name) for each in prediction.samples)


def test_most_of_the_panel_is_never_filled():
    with pytest.raises(InputError, match="too many to fill"):
        predict(trained(), without(cohort(), trained().model.genes[:8]), fill_missing=True)
    with pytest.raises(InputError, match=r"none of the panel's genes .* look like probe0"):
        predict(trained(), replace(cohort(), genes=[f"probe{j}" for j in range(GENES)]))


def test_missing_values_are_named_and_too_many_refuse_the_sample():
    (column, name), data = weakest(trained()), cohort()
    data.values[0, column] = data.values[1, trained().model.genes[:6]] = data.values[2] = np.nan
    prediction = predict(trained(), data)
    filled, *refused, whole = prediction.samples[:4]
    assert filled.predicted and filled.note.endswith(name)
    assert all(each.predicted is None and trained().genes[0].gene in each.note for each in refused)
    assert whole.note == ""
    assert "(C1-0), training means stand in" in prediction.summary[-1]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_validation_agrees_with_scikit_learn(classes):
    data = cohort(classes=classes)
    data.labels[:5] = data.labels[5]
    prediction = predict(trained(classes=classes), data)
    found = prediction.validation
    assert found.confusion == metrics.confusion_matrix(data.labels, prediction.predicted).tolist()
    assert found.metrics["balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(data.labels, prediction.predicted)
    )
    scores = prediction.probabilities[:, 1] if classes == 2 else prediction.probabilities
    assert found.metrics["auc"] == pytest.approx(
        metrics.roc_auc_score(data.labels, scores, multi_class="ovr"), abs=2e-3
    )


def test_a_quantity_is_predicted_in_its_own_units():
    result, data = trained(classes=None), cohort(classes=None)
    prediction = predict(result, data)
    assert prediction.validation.metrics["r2"] == pytest.approx(
        metrics.r2_score(data.labels, prediction.predicted)
    )
    assert prediction.validation.metrics["r2"] > 0.6
    assert prediction.csv().startswith(b"sample,predicted,label,scale,note")
    assert list(predict(result, of_samples(data, [0])).validation.metrics) == ["rmse", "mae"]
    assert predict(result, replace(data, label="age")).validation is None


def test_one_class_alone_gets_only_the_score_that_it_defines():
    data = cohort()
    prediction = predict(trained(), of_samples(data, data.labels == "control"))
    assert list(prediction.validation.metrics) == ["accuracy"]
    assert prediction.validation.metrics["accuracy"] == pytest.approx(
        prediction.predicted.count("control") / 20
    )
    assert "all of one class" in prediction.summary[0]


def test_class_names_match_despite_case_and_through_the_runs_merges():
    result, data = trained(), cohort()
    study = result.study.model_copy(
        update={"source": Source(options=ReadOptions(merge={"healthy": "control"}))}
    )
    renamed = relabelled(data, {"case": "CASE ", "control": "Healthy"})
    assert (
        predict(result.model_copy(update={"study": study}), renamed).samples == predict(result, data).samples
    )


def test_unknown_classes_are_predicted_but_not_validated():
    prediction = predict(trained(), relabelled(cohort(), {"case": "cases"}))
    assert prediction.validation.samples == 20
    assert None not in prediction.predicted
    assert any("no class cases" in note for note in prediction.notes)


def test_foreign_labels_are_refused_if_named_and_set_aside_if_guessed():
    names = {"case": "M", "control": "F"}
    assert predict(trained(), relabelled(cohort(), names)).validation is None
    with pytest.raises(InputError, match=r"\(F, M\) are none of the run's classes"):
        predict(trained(), relabelled(cohort(), names, label="sex"))


def test_training_samples_are_recognised_under_any_name():
    own = cohort(seed=0, samples=60)
    prediction = predict(trained(), replace(own, samples=[f"new{i}" for i in range(60)]))
    assert prediction.summary[0].startswith("The panel was trained on all 60 samples")
    assert "trained on" not in predict(trained(), cohort()).summary[0]


def test_a_run_at_chance_says_so_first():
    result = trained()
    at_chance = result.held_out.model_copy(update={"better_than_chance": False})
    assert (
        "no better than chance"
        in predict(result.model_copy(update={"held_out": at_chance}), cohort()).summary[0]
    )


def test_the_table_has_a_probability_a_class_and_keeps_text_as_text():
    data = replace(of_samples(cohort(), [0, 1]), samples=["=1+1", "b"], labels=None)
    prediction = predict(trained(), data)
    header, first, _ = csv.reader(io.StringIO(prediction.csv().decode()))
    assert header == ["sample", "predicted", "probability_case", "probability_control", "scale", "note"]
    assert first[:2] == ["'=1+1", "control"]
    assert float(first[2]) + float(first[3]) == pytest.approx(1, abs=1e-5)
