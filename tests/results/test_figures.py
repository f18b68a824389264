import json
import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.metrics import auc, confusion_matrix, precision_recall_curve, roc_auc_score

from genesieve import analyze, predict
from genesieve.fates import sample_card
from genesieve.figures import explanation, samples, style
from genesieve.figures.gallery import gallery
from genesieve.outcome import Classes
from genesieve.reading.review import review
from genesieve.report.tables import metric_table, mistake_table
from tests.results.names import BOLD, FORMULA
from tests.studies import planted


def check(figure):
    go.Figure(data=figure["data"], layout=figure["layout"])
    json.dumps(figure, allow_nan=False)
    assert figure["title"] and figure["caption"]
    assert figure["config"]["showSendToCloud"] is False


def closer_looks(result):
    return [
        explanation.waterfall(result, 0),
        samples.expression_by_label(result, result.explanation.expression[:, 0]),
        samples.shap_against_expression(result, 0),
    ]


def test_every_figure_is_valid_and_links_to_real_ids(result):
    known = {"gene": set(result.study.genes), "sample": set(result.study.samples)}
    for figure in [*gallery(result).values(), *closer_looks(result)]:
        check(figure)
        assert set(figure.get("rows", [])) <= known["gene"]
        assert set(figure.get("columns", [])) <= known["sample"]
        for trace in figure["data"]:
            if "meta" in trace:
                assert set(trace["customdata"]) <= known[trace["meta"]]
                assert len(trace["customdata"]) == len(trace["x"])


def test_each_outcome_has_its_own_figures(two, many, quantity):
    assert {"shap", "roc", "confusion", "permutations"} <= gallery(two).keys()
    assert {"shap-0", "shap-1", "shap-2", "shap-3", "precision-recall"} <= gallery(many).keys()
    assert gallery(quantity).keys() & {"predicted", "roc", "permutations"} == {"predicted"}


def test_names_are_escaped_wherever_plotly_draws_them(two, study):
    for figure in [*gallery(two).values(), *closer_looks(two), samples.pca(review(study))]:
        traces = [
            {key: value for key, value in trace.items() if key != "customdata"} for trace in figure["data"]
        ]
        drawn = json.dumps([traces, figure["layout"]])
        assert "<b>" not in drawn and "<img" not in drawn, figure["title"]


def test_a_class_has_one_colour_everywhere(two, study):
    figures = [*gallery(two).values(), *closer_looks(two), samples.pca(review(study))]
    for name, colour in style.class_colours([FORMULA, BOLD]).items():
        traces = [
            trace for figure in figures for trace in figure["data"] if trace.get("name") == style.text(name)
        ]
        assert len(traces) >= 3
        assert {(trace.get("marker") or trace["line"])["color"] for trace in traces} == {colour}


def test_curves_and_confusion_agree_with_scikit_learn(noise):
    figures, up = gallery(noise), noise.outcome.up
    y, probabilities = np.tile(noise.outcome.y, 2), noise.predictions.reshape(-1, 2)
    [roc], [curve], [grid] = (figures[name]["data"] for name in ("roc", "precision-recall", "confusion"))
    assert auc(roc["x"], roc["y"]) == pytest.approx(roc_auc_score(y == up, probabilities[:, up]), abs=2e-3)
    precision, recall, _ = precision_recall_curve(y == up, probabilities[:, up])
    np.testing.assert_allclose(
        [curve["x"][1:], curve["y"][1:]], [recall[-2::-1], precision[-2::-1]], atol=1e-3
    )
    np.testing.assert_allclose(
        np.array(grid["text"], float), confusion_matrix(y, probabilities.argmax(1)) / 2
    )


def test_the_waterfall_ends_at_the_models_output(many):
    rest = explanation.waterfall(many, 5)["data"][-1]
    output = many.outcome.contrast(many.model.network(many.explanation.z[5:6]))[0, many.outcome.y[5]]
    assert rest["y"] == ["2 other genes"]
    assert rest["base"][0] + rest["x"][0] == pytest.approx(output, abs=1e-3)


def test_the_waterfalls_bars_have_the_colour_of_the_class_that_they_push_toward(two):
    colours, names = style.class_colours(two.outcome.names), two.outcome.names
    for sample in (0, 1):
        bars = next(trace for trace in explanation.waterfall(two, sample)["data"] if "meta" in trace)
        pushed = [names[two.outcome.up if step > 0 else 1 - two.outcome.up] for step in bars["x"]]
        assert bars["marker"]["color"] == [colours[name] for name in pushed]


def test_heatmaps_keep_values_with_their_names(two, study):
    figures = gallery(two)
    rows, columns = figures["expression"]["rows"], figures["expression"]["columns"]
    values = study.values[
        np.ix_([study.samples.index(s) for s in columns], [study.genes.index(g) for g in rows])
    ]
    z = np.array(figures["expression"]["data"][0]["z"], float).T
    np.testing.assert_allclose(z, (values - np.nanmean(values, 0)) / np.nanstd(values, 0), atol=0.1)

    heatmap = figures["correlation"]
    values = study.values[:, [study.genes.index(gene) for gene in heatmap["rows"]]]
    r = np.corrcoef(np.nan_to_num(values - np.nanmean(values, 0)).T)
    np.testing.assert_allclose(heatmap["data"][0]["z"], r, atol=0.06)
    cluster = {each.gene: gene.cluster for gene in two.genes for each in (gene, *gene.stand_ins)}
    blocks = [
        heatmap["rows"][round(s["x0"] + 0.5) : round(s["x1"] + 0.5)] for s in heatmap["layout"]["shapes"]
    ]
    assert sorted([*{cluster[gene] for gene in block}] for block in blocks) == [
        [c] for c in sorted({*cluster.values()})
    ]


def test_labels_that_read_the_same_stay_apart():
    assert len(set(style.categories(["A", "A", f"{'x' * 30}1{'x' * 30}", f"{'x' * 30}2{'x' * 30}"]))) == 4


def test_thinning_keeps_a_rare_class():
    outcome = Classes.of(np.array(["common"] * 5000 + ["rare"] * 4))
    common, rare = np.bincount(outcome.y[samples.thinned(outcome, 150)])
    assert common <= 150 and rare == 4


@pytest.mark.parametrize("data", [planted(classes=4), planted(classes=None), replace(planted(), labels=None)])
def test_pca_draws_every_sample(data):
    figure = samples.pca(review(data))
    check(figure)
    assert sorted(sample for trace in figure["data"] for sample in trace["customdata"]) == sorted(
        data.samples
    )


def test_the_comparison_sets_apart_who_is_behind(comparison):
    figures = gallery(comparison)
    for figure in figures.values():
        check(figure)
    assert figures["scores"]["layout"]["xaxis"]["range"][0] < comparison.chance - 0.03, "its label has room"
    level, behind = figures["scores"]["data"]
    assert "F-test" in level["y"] and "Majority class" in behind["y"]
    assert np.array(figures["overlap"]["data"][0]["text"], int).tolist() == comparison.overlap.shared


@pytest.mark.parametrize(("offset", "unit"), [(1e5, 1), (0, 1e-8)])
def test_a_quantity_keeps_its_differences_in_any_units(offset, unit):
    data = planted(genes=30, classes=None)
    data = replace(data, labels=offset + unit * data.labels)
    result = analyze(data, n_genes=4, folds=2, repeats=1, workers=1)
    close = {"abs": 0.02 * unit, "rel": 0}

    def stated(sentence):
        found = re.findall(r"\d[\d.]*\d(?:e[+-]\d+)?", sentence.replace("−", "-"))
        return [float(each) for each in found]

    assert gallery(result)["predicted"]["data"][0]["x"] == pytest.approx(np.sort(data.labels), **close)
    final = result.model(data.values)[0, 0]
    waterfall = explanation.waterfall(result, 0)
    bars = waterfall["data"][2]
    assert bars["base"][-1] + bars["x"][-1] == pytest.approx(final, abs=0.05 * unit, rel=0)
    assert stated(waterfall["caption"])[1] == pytest.approx(final, abs=0.05 * unit, rel=0)
    assert stated(sample_card(result, data.samples[0]).sentence)[0] == pytest.approx(data.labels[0], **close)
    worst = mistake_table(result)
    shown = worst.columns[2].shown(predicted := worst.rows[0]["predicted"])
    assert float(shown.replace("−", "-")) == pytest.approx(predicted, **close)
    new = predict(result, replace(data, labels=None))
    (span,) = (sentence for sentence in new.summary if sentence.startswith("Predicted"))
    assert stated(span) == pytest.approx([min(new.predicted), max(new.predicted)], **close)


def test_curves_and_confusion_count_subjects_as_the_scores_do():
    """Three people with the wrong label have ten samples each."""
    data = planted(genes=30)
    rows = np.r_[np.arange(40), np.repeat([0, 1, 2], 9)]
    labels = data.labels.copy()
    labels[:3] = np.where(labels[:3] == "case", "control", "case")
    samples, subjects = [f"S{at}" for at in range(len(rows))], [f"P{at}" for at in rows]
    data = replace(data, values=data.values[rows], samples=samples, labels=labels[rows], subjects=subjects)
    result = analyze(data, n_genes=4, repeats=2, workers=1)
    figures = gallery(result)
    (curve,) = figures["roc"]["data"]
    assert auc(curve["x"], curve["y"]) == pytest.approx(result.held_out.metrics["auc"], abs=0.002)
    counts = np.array(figures["confusion"]["data"][0]["text"], float)
    assert counts.sum() == pytest.approx(40, abs=0.3)
    assert "subject" in figures["confusion"]["caption"] and "subject" in metric_table(result).caption


def test_pairs_are_not_said_to_share_a_weight():
    data = replace(planted(genes=30), subjects=[f"P{at // 2}" for at in range(40)])
    result = analyze(data, n_genes=4, repeats=1, workers=1)
    assert result.study.subjects == 20 and "weight" not in metric_table(result).caption
