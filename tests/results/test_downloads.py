import csv
import io
import json
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from sklearn.metrics import balanced_accuracy_score

from genesieve.comparison.result import Comparison
from genesieve.downloads.catalogue import offered
from genesieve.downloads.folder import NAMES, check_folder, save
from genesieve.downloads.spreadsheet import csv_bytes
from genesieve.errors import InputError
from genesieve.pathways import GeneSet, Library, enrich
from genesieve.result import Result
from tests.results.names import FORMULA


def text(found, name):
    return offered(found)[name].content().decode()


def rows(found, name):
    return list(csv.DictReader(io.StringIO(text(found, name))))


def written(value):
    return list(csv.reader(io.StringIO(csv_bytes(["a", "b"], [[value, 0]]).decode(), newline="")))[1][0]


@pytest.mark.parametrize("value", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "\r=1", "-1+1", "-ve"])
def test_a_formula_is_disarmed(value):
    assert written(value) == f"'{value}"


@pytest.mark.parametrize(
    "value", ["HLA-DRA", "001", "-1.5", "+", 'a,"b"\nc', "β2M", -0.25, np.float32(-0.1), 7]
)
def test_ordinary_values_are_unchanged(value):
    assert written(value) == str(value)


def test_the_gene_lists(result):
    genes = rows(result, "genes.csv")
    assert {"rank", "gene", "correlation", "intensity", "core", "iteration", "cluster", "frequency"} <= genes[
        0
    ].keys()
    assert [float(row["intensity"]) for row in genes] == pytest.approx(
        [gene.intensity for gene in result.genes]
    )
    lists = {
        "genes": result.genes,
        "core": [g for g in result.genes if g.core],
        "compact": result.genes[: result.compact.size],
    }
    for name, chosen in lists.items():
        ids = [gene.gene for gene in chosen]
        assert text(result, f"{name}.txt").splitlines() == ids
        assert [row["gene"].removeprefix("'") for row in rows(result, f"{name}.csv")] == ids


def test_the_summary_is_strict_json(result):
    summary = json.loads(text(result, "summary.json"), parse_constant=pytest.fail)
    assert summary["held_out"][result.outcome.metric] == result.held_out.score
    assert summary["held_out"]["interval"] == list(result.held_out.interval)
    assert summary["better_than_chance"] is result.held_out.better_than_chance
    assert summary["input"]["sha256"] == result.study.source.sha256
    assert (
        summary["format_version"] and summary["versions"]["genesieve"] and summary["settings"]["folds"] == 3
    )


def test_held_out_predictions_give_the_headline_back(noise):
    table = rows(noise, "held-out.csv")
    score = balanced_accuracy_score([row["label"] for row in table], [row["predicted"] for row in table])
    assert len(table) == 80 and score == pytest.approx(noise.held_out.score)


def test_no_csv_holds_a_formula(two, comparison):
    tables = {
        name: each.content().decode()
        for name, each in offered(two, comparison).items()
        if name.endswith(".csv")
    }
    for name, table in tables.items():
        assert not [cell for row in csv.reader(io.StringIO(table)) for cell in row if cell.startswith("=")], (
            name
        )
    for name in ("genes.csv", "comparison-f_test.csv", "comparison-consensus.csv"):
        assert f"'{FORMULA} describes" in tables[name]


def test_the_workbook_keeps_ids_as_they_are(two):
    content = offered(two)["genes.xlsx"].content()
    _, *table = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_name("Genes", load_merged_cells=False)
        .to_python()
    )
    assert [row[:4] for row in table] == [[g.rank, g.gene, g.symbol, g.description] for g in two.genes]
    assert b"<f>" not in ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


def test_gmt_and_rnk_name_each_symbol_once(two):
    sets = {
        name: genes for name, _, *genes in (line.split("\t") for line in text(two, "genes.gmt").splitlines())
    }
    ranked = [line.split("\t") for line in text(two, "genes.rnk").splitlines()]
    symbols = sorted({gene.symbol for gene in two.genes})
    assert len(symbols) < len(two.genes)
    assert sorted(sets["GENESIEVE_SELECTED"]) == sorted(name for name, _ in ranked) == symbols
    effects = [float(effect) for _, effect in ranked]
    assert effects == sorted(effects, reverse=True)


def test_lists_at_chance_are_marked(noise):
    assert {row["better_than_chance"] for row in rows(noise, "genes.csv")} == {"False"}
    assert text(noise, "genes.rnk").startswith("# Not better than chance")
    assert all("\tNot better than chance" in line for line in text(noise, "genes.gmt").splitlines())
    book = CalamineWorkbook.from_filelike(io.BytesIO(offered(noise)["genes.xlsx"].content()))
    assert book.sheet_names[0] == "Genes (at chance)"


def test_the_comparisons_table_and_lists(comparison):
    table = rows(comparison, "comparison.csv")
    named = "representation selector classifier accuracy balanced_accuracy f_score precision recall seconds"
    assert " ".join(table[0]).startswith(named)
    assert [float(row["balanced_accuracy"]) for row in table] == pytest.approx(
        [r.score for r in comparison.rows]
    )
    assert len(rows(comparison, "comparison-mrmr.csv")) == 6
    assert "comparison-decision_tree.csv" not in offered(comparison)  # principal components are not genes


def test_a_saved_folder_holds_what_the_zip_does_and_loads_back(result, tmp_path):
    result.save(tmp_path / "new" / "out")
    saved = {path.name: path.read_bytes() for path in (tmp_path / "new" / "out").iterdir()}
    archive = ZipFile(io.BytesIO(saved.pop("results.zip")))
    assert saved.pop("genesieve.sha256") and saved.keys() <= NAMES[Result]
    assert {name: archive.read(name) for name in archive.namelist()} == saved
    assert Result.load(tmp_path / "new" / "out").genes == result.genes


def test_saving_again_replaces_only_our_own_files(two, many, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    two.save(tmp_path)
    check_folder(tmp_path, Result)
    many.save(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not (tmp_path / "batches.csv").exists()
    assert Result.load(tmp_path).genes == many.genes


@pytest.mark.parametrize("saved_before", [False, True])
def test_a_users_file_of_the_same_name_is_never_overwritten(many, tmp_path, saved_before):
    if saved_before:
        many.save(tmp_path)
    (tmp_path / "genes.csv").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for attempt in (many.save, lambda folder: check_folder(folder, Result)):
        with pytest.raises(InputError, match=r"genes\.csv would be overwritten"):
            attempt(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_in_place_of_the_folder_is_refused(many, tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="Cannot write"):
        many.save(tmp_path / "out")


def test_a_run_and_a_comparison_of_one_study_share_a_report(two, many, comparison, tmp_path):
    def report():
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    two.save(tmp_path)
    comparison.save(tmp_path)
    assert "Selected genes" in report() and "Majority class" in report()
    assert "comparison.csv" in ZipFile(tmp_path / "results.zip").namelist()
    many.save(tmp_path)
    assert "Majority class" not in report()
    assert Comparison.load(tmp_path).rows == comparison.rows


def test_a_comparison_leaves_the_runs_pathways_in_the_report(two, comparison, tmp_path):
    save(two, tmp_path, [enrich(two, Library("mine.gmt", [GeneSet("SPLICING", "", ["SEPT2", "SYM30"])]))])
    comparison.save(tmp_path)
    assert "SPLICING" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "pathways-1.csv" in ZipFile(tmp_path / "results.zip").namelist()
    two.save(tmp_path)
    assert not list(tmp_path.glob("pathways*"))


def test_saving_loads_no_heavy_library(two, tmp_path):
    (tmp_path / "result.json").write_text(two.model_dump_json(), encoding="utf-8")
    script = (
        "import sys, genesieve, genesieve.fates; "
        "genesieve.Result.load('.').save('out');print(sys.modules.keys() & "
        "{'torch', 'sklearn', 'scipy', 'pandas', 'plotly.graph_objects'} or '', end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == ""
