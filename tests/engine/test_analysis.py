import multiprocessing
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import genesieve
from genesieve import GeneSieve, InputError, Result, Settings, analyze
from genesieve.analysis import Analysis, fitting
from genesieve.outcome import Classes
from tests.studies import planted


def quick(data, **settings):
    return analyze(data, **{"workers": 1, "n_genes": 8} | settings)


@pytest.fixture(scope="module")
def result():
    return quick(planted(), n_genes=4)


def test_a_planted_signal_is_better_than_chance(result):
    assert result.held_out.better_than_chance
    assert result.held_out.interval[0] < result.held_out.score
    assert result.held_out.score > 0.85
    assert result.baseline.better_than_chance and result.compact.held_out.better_than_chance
    assert [size.size for size in result.sizes] == [1, 2, 3, 4]
    assert result.iterations[-1].panel == result.sizes[-1].held_out == result.held_out
    assert "as many genes as were asked for" in result.stopped


def test_each_gene_has_its_direction_and_stand_ins(result):
    for gene in result.genes:
        module = int(gene.gene[1:]) // 3
        assert gene.marker_of == ["control", "case"][module % 2]
        assert gene.direction == ["down", "up"][module % 2]
        assert np.sign(gene.correlation) == np.sign(gene.effect_size) == [-1, 1][module % 2]
        assert [int(other.gene[1:]) // 3 for other in gene.stand_ins] == [module, module]
        assert gene.cluster_frequency >= max(gene.frequency, 0.5)


def test_choosing_the_other_class_turns_directions_and_keeps_the_genes(result):
    other = quick(planted(), n_genes=4, up="control")
    assert [(g.gene, -g.effect_size) for g in other.genes] == [(g.gene, g.effect_size) for g in result.genes]
    assert other.held_out.metrics["sensitivity"] == pytest.approx(result.held_out.metrics["specificity"])


def test_shap_values_add_up_to_the_models_output(result):
    explanation, logits = result.to_shap(), result.model(planted().values)
    assert np.allclose(
        explanation.values.sum(1) + explanation.base_values, logits[:, 0] - logits[:, 1], atol=1e-4
    )
    assert explanation.feature_names == [gene.gene for gene in result.genes]


def test_a_result_is_saved_and_loaded_whole(result, tmp_path):
    result.save(tmp_path)
    assert Result.load(tmp_path).model_dump_json() == result.model_dump_json()
    stored = tmp_path / "result.json"
    stored.write_text(stored.read_text().replace('"format_version":1', '"format_version":99'))
    with pytest.raises(InputError, match="newer"):
        Result.load(tmp_path)
    stored.write_text("{")
    with pytest.raises(InputError, match="damaged"):
        Result.load(tmp_path)


def test_the_selector_and_any_number_of_workers_agree(result):
    data = planted()
    assert np.array_equal(GeneSieve(4).fit(data.values, data.labels).selected_, result.model.genes)
    assert quick(data, n_genes=4, workers=2).model_dump_json() == result.model_dump_json()


def test_workers_start_where_python_does_not_own_ctrl_c(result, monkeypatch):
    monkeypatch.setattr(signal, "getsignal", lambda _: None)
    monkeypatch.delattr(signal, "signal")
    assert quick(planted(), n_genes=4, workers=2).held_out == result.held_out


def test_the_order_of_samples_changes_no_score(result):
    data = planted()
    turned = replace(data, values=data.values[::-1], samples=data.samples[::-1], labels=data.labels[::-1])
    assert np.allclose(quick(turned, n_genes=4).predictions[:, ::-1], result.predictions, atol=1e-6)


def test_of_identical_genes_the_same_one_is_chosen_in_any_order():
    data = planted()
    twice = replace(
        data, values=np.tile(data.values, 2), genes=data.genes + [f"copy of {g}" for g in data.genes]
    )
    turned = replace(twice, values=twice.values[:, ::-1], genes=twice.genes[::-1])
    assert [gene.gene for gene in quick(twice).genes] == [gene.gene for gene in quick(turned).genes]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("classes", [2, None])
def test_a_held_out_sample_never_touches_its_folds_model(preset, classes):
    data, settings = planted(31, 60, classes), Settings(n_genes=5, preset=preset)
    data.values[::7, 3] = np.nan
    design = Analysis(data, settings).design
    fold = design.folds[0]
    before = fitting.fold(data, settings, design, fold, lambda *_: None).fold
    values, changed = data.values.copy(), fold.test[0]
    values[changed] = np.random.default_rng(0).uniform(-1e4, 1e5, 60)  # enough to change the guessed scale
    y = design.outcome.y.copy()
    y[changed] = 1 - y[changed]
    design.outcome = design.outcome.model_copy(update={"y": y})
    after = fitting.fold(replace(data, values=values), settings, design, fold, lambda *_: None).fold
    assert np.array_equal(after.genes, before.genes) and after.compact == before.compact
    assert not np.array_equal(after.final[0], before.final[0])
    pairs = [
        (after.final, before.final),
        (after.baseline, before.baseline),
        (after.sizes[2], before.sizes[2]),
    ]
    assert all(np.array_equal(ours[1:], theirs[1:]) for ours, theirs in pairs)


def test_noise_is_at_chance_though_the_in_loop_figure_is_not():
    results = [quick(planted(40, 1000, effect=0, seed=seed), n_genes=20, repeats=1) for seed in range(6)]
    assert np.mean([result.final_in_loop.score for result in results]) > 0.9
    assert np.mean([result.held_out.score for result in results]) == pytest.approx(0.5, abs=0.1)
    assert sum(result.held_out.better_than_chance for result in results) <= 1


def test_replicated_noise_is_at_chance_only_because_subjects_stay_whole():
    people, rows = planted(24, 500, effect=0), np.arange(72) // 3
    values = people.values[rows] + np.random.default_rng(0).normal(0, 0.1, (72, 500)).astype("float32")
    data = replace(people, values=values, samples=[f"S{i}" for i in range(72)], labels=people.labels[rows])
    assert quick(data, n_genes=20).held_out.score > 0.9
    assert not quick(
        replace(data, subjects=[f"P{row}" for row in rows]), n_genes=20
    ).held_out.better_than_chance


def test_every_class_gets_markers():
    data = planted(100, classes=4)
    rows = np.flatnonzero((data.labels != "fourth") | (np.arange(100) < 28))
    data = replace(
        data, values=data.values[rows], samples=data.samples[: len(rows)], labels=data.labels[rows]
    )
    result = quick(data, repeats=1)
    assert {gene.marker_of for gene in result.genes} == set(result.outcome.names)
    assert result.explanation.shap.shape == (len(rows), 8, 4)


def test_a_quantity_is_predicted_in_its_own_units():
    data = planted(80, classes=None)
    result = quick(data, repeats=1)
    assert result.held_out.score > 0.75 and result.held_out.better_than_chance
    assert result.predictions.mean() == pytest.approx(data.labels.mean(), abs=0.5)
    assert {gene.direction for gene in result.genes[:4]} == {"up"}


def test_a_permutation_test():
    test = quick(planted(), n_genes=3, repeats=1, folds=3, permutations=4).permutations
    assert len(set(test.scores)) > 1 and max(test.scores) < 0.75
    assert test.p_value == 1 / 5


@pytest.mark.parametrize("classes", [2, 3, None])
def test_effect_sizes_are_of_the_values_that_were_measured(classes):
    data = planted(classes=classes, genes=30, effect=3)
    gaps = np.random.default_rng(0).random(data.values.shape) < 0.25
    result = quick(replace(data, values=np.where(gaps, np.nan, data.values)), folds=2, repeats=1)
    for gene, column in zip(result.genes, result.model.genes, strict=True):
        x, y = data.values[~gaps[:, column], column], data.labels[~gaps[:, column]]
        for name, effect in zip(result.outcome.names, gene.effects, strict=True):
            if classes:
                ours, rest = x[y == name], x[y != name]
                expected = stats.ttest_ind(ours, rest).statistic * (1 / len(ours) + 1 / len(rest)) ** 0.5
            else:
                expected = stats.pearsonr(x, y).statistic
            assert effect == pytest.approx(expected, abs=1e-3)


def test_a_gene_has_no_effect_in_a_class_where_it_was_never_measured():
    z = np.array([[np.nan, np.nan, 1, 2, 5, 6]]).T
    assert Classes.of(np.arange(6) // 2).effects(z)[0] == pytest.approx([0, -(32**0.5), 32**0.5], abs=1e-3)


def test_a_batch_that_passes_for_the_label_is_caught():
    data, site = planted(96, effect=0), np.arange(96) % 4
    labels = np.where((site < 2) ^ (np.arange(96) < 8), "case", "control")
    values = data.values + 2 * np.random.default_rng(0).normal(size=(4, 200)).astype("float32")[site]
    result = quick(
        replace(data, values=values, labels=labels, batches=[f"site {s}" for s in site]), repeats=1
    )
    assert result.batches.confounded and result.batches.table.sum() == 96
    assert result.held_out.score > 0.85 > result.batches.held_out.score


def test_an_unrelated_batch_is_not_confounded():
    result = quick(replace(planted(), batches=["A"] * 20 + ["B"] * 20), repeats=1)
    assert not result.batches.confounded and result.batches.held_out.better_than_chance


def test_a_batch_that_is_the_label_cannot_be_left_out():
    data = planted()
    batches = quick(replace(data, batches=list(data.labels)), repeats=1).batches
    assert batches.confounded and batches.held_out is None and len(batches.skipped) == 2


def test_batches_of_one_class_alone_give_no_score():
    batches = ["small" if i < 10 and i % 2 else "main" for i in range(40)]
    check = quick(replace(planted(), batches=batches), repeats=1).batches
    assert check.held_out is None and check.skipped == ["main"]


def test_a_batch_for_every_sample_is_refused():
    with pytest.raises(InputError, match="batch of its own"):
        quick(replace(planted(), batches=planted().samples))


def test_the_estimate_counts_the_batches():
    plain, batched = (
        Analysis(replace(planted(), batches=batches), Settings()) for batches in (None, np.arange(40) // 4)
    )
    assert batched.seconds / len(batched.parts) == pytest.approx(plain.seconds / len(plain.parts))


def test_the_loop_says_when_it_stops_short():
    assert "its limit" in quick(planted(), n_genes=40, max_iterations=1, repeats=1).stopped
    assert "12 usable genes" in quick(planted(genes=12), n_genes=40, repeats=1).stopped


def test_progress_can_cancel():
    def cancel(stage, share):
        if stage == "Final model":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Analysis(planted(), Settings(n_genes=3)).compute("fold-1", cancel)


def test_cancelling_between_two_parts_ends_the_workers_at_once_and_quietly(recwarn):
    def cancel(stage, share):
        if "parts done" in stage:
            workers.extend(multiprocessing.active_children())
            raise KeyboardInterrupt

    workers = []
    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps its last traceback
        Analysis(planted(), Settings(n_genes=3, permutations=1000)).run(2, cancel)
    assert workers and not any(worker.is_alive() for worker in workers)
    del kept
    assert not recwarn.list


def test_planning_a_run_loads_no_torch():
    code = (
        "import sys, genesieve.analysis as a, tests.studies as s;"
        "a.Analysis(s.planted(), a.Settings()).parts; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_leukemia_is_predicted_and_its_shuffle_is_not(shared):
    data = genesieve.read(shared / "data/leukemia.csv.gz")
    result = analyze(data, workers=1)
    assert len(result.genes) == 50 and result.held_out.score >= 0.9
    mixed = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    assert not analyze(mixed, workers=1).held_out.better_than_chance


def test_known_markers_are_found(shared):
    bcr_abl = analyze(genesieve.read(shared / "data/all_bcrabl.csv.gz"), workers=1, repeats=1)
    assert {gene.gene for gene in bcr_abl.genes[:3]} & {"1636_g_at", "39730_at", "1635_at"}
    breast = analyze(genesieve.read(shared / "data/brca_er_counts.csv.gz"), workers=1, repeats=1)
    assert "ESR1" in {shown.gene for gene in breast.genes[:10] for shown in (gene, *gene.stand_ins)}


def test_riboflavin_is_predicted(shared):
    assert analyze(genesieve.read(shared / "data/riboflavin.csv.gz"), workers=1).held_out.score >= 0.65
