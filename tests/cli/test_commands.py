import csv
import html
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import genesieve
from genesieve.analysis import Analysis
from genesieve.reading.review import review
from genesieve_cli.main import main
from tests.prediction.cohorts import cohort, of_genes, trained, without
from tests.studies import planted, write_csv

COMMAND = [sys.executable, "-m", "genesieve_cli"]
QUICK = "--genes 6 --folds 3 --repeats 1 --workers 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(planted(), Path("study.csv"))


@pytest.fixture
def typed(capsys):
    """Runs a command line that must succeed, and gives what it printed."""

    def run(line):
        status = main(shlex.split(line))
        printed = capsys.readouterr()
        assert (status, printed.err) == (0, "")
        return printed.out

    return run


@pytest.fixture
def refused(capsys):
    """Runs a command line that must fail in one line and write nothing, and gives that line."""

    def run(line):
        before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
        assert main(shlex.split(line)) != 0
        assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before
        (sentence,) = capsys.readouterr().err.splitlines()
        return sentence

    return run


def column(path, name):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def reported_command(folder):
    report = Path(folder, "report.html").read_text(encoding="utf-8")
    text = re.sub("</?span>", "", report)
    return html.unescape(re.search(r">genesieve ((?:run|compare) [^<]*--out [^<]*)<", text)[1])


def test_of_many_classes_each_gene_is_shown_with_the_class_that_it_marks(typed):
    write_csv(planted(samples=48, genes=60, classes=4, effect=3), Path("four.csv"))
    shown = re.findall(r"^ +\d+ +(\S+) +(up|down) in (\S+)", typed(f"run four.csv --out run {QUICK}"), re.M)
    result = genesieve.Result.load("run")
    assert shown == [
        (gene.gene, "up" if max(gene.effects, key=abs) > 0 else "down", gene.marker_of)
        for gene in result.genes
    ]


def test_help_loads_nothing_heavy():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert shown.returncode == 0 and "predict" in shown.stdout
    assert "pydantic" in loaded and not loaded & {"numpy", "torch", "sqlalchemy", "fastapi"}


def test_the_same_seed_gives_the_same_list_every_way(typed):
    data = planted(effect=0.8)
    write_csv(data, Path("study.csv"))
    write_csv(of_genes(data, np.random.default_rng(0).permutation(200)), Path("mixed.csv"))
    result = genesieve.analyze(data, n_genes=6, folds=3, repeats=1, seed=5, workers=1)
    expected = [each.gene for each in result.genes]
    selector = genesieve.GeneSieve(n_genes=6, random_state=5).fit(data.values, data.labels)
    assert [data.genes[index] for index in selector.selected_] == expected
    for out, words in {"one": "study.csv", "two": "study.csv --workers 2", "mixed": "mixed.csv"}.items():
        typed(f"run {QUICK} {words} --seed 5 --out {out}")
        assert column(f"{out}/genes.csv", "gene") == expected
        assert genesieve.Result.load(out).held_out.score == result.held_out.score


def test_the_reports_command_repeats_a_run_with_corrections_and_hostile_names(typed):
    data = planted(60, classes=4)
    names = {"control": "-ve", "case": "a=b; touch x", "third": "$(it's)", "fourth": "<b>x</b>"}
    write_csv(replace(data, labels=np.array([names[label] for label in data.labels])), Path("-my $study.csv"))
    corrections = ["--drop=-ve", "--merge", r"a\=b; touch x=$(it's)", "--up", "<b>x</b>", "--exclude", "G9"]
    typed(f"run './-my $study.csv' {shlex.join(corrections)} {QUICK} --seed 3 --out first")
    assert genesieve.Result.load("first").outcome.names == ["$(it's)", "<b>x</b>"]
    typed(f"{reported_command('first')} --workers 1")
    assert Path("genesieve-results/genes.csv").read_bytes() == Path("first/genes.csv").read_bytes()


def test_the_example_runs_and_its_report_repeats_it(typed):
    printed = typed(f"run --example {QUICK} --out new/example")
    assert "better than chance" in printed and column("new/example/genes.csv", "gene")[0] in printed
    assert reported_command("new/example").startswith("run --example --genes 6")


def test_compare_and_the_command_in_its_report(typed):
    printed = typed(f"compare study.csv --only f_test --only mrmr {QUICK} --out first")
    assert "F-test" in printed and "balanced accuracy" in printed
    typed(f"{reported_command('first')} --workers 1")
    for name in ("selector", "balanced_accuracy"):
        assert column("genesieve-results/comparison.csv", name) == column("first/comparison.csv", name)


def test_inspect_shows_the_review_with_the_corrections_made(typed):
    write_csv(planted(classes=3), Path("study.csv"))
    printed = typed("inspect study.csv --drop third --exclude G3")
    assert "27 samples x 199 genes" in printed and re.search(r"control +14\n", printed)
    assert re.search(r"Set aside.*\n +G3", printed) and re.search(r"left out\n.*S2, S5", printed)
    assert "PC1" in printed
    expected = review(genesieve.read("study.csv")).model_dump(mode="json")
    assert json.loads(typed("inspect study.csv --json")) == expected


def test_predict_and_pathways_take_a_saved_run(typed, refused):
    trained().save("run")
    write_csv(cohort(), Path("new.csv"))
    for _ in range(2):  # its own earlier table may be replaced
        assert "of 40 right" in typed("predict run new.csv --label label --out out/predictions.csv")
    assert Path("out/predictions.csv").read_bytes() == genesieve.predict(trained(), cohort()).csv()
    assert "would be overwritten" in refused("predict run new.csv --out new.csv")
    assert "folder that a run wrote" in refused("predict out new.csv --out p.csv")

    write_csv(without(cohort(), trained().model.genes[-1:]), Path("new.csv"))
    assert "(--fill-missing)" in refused("predict run new.csv --out p.csv")
    assert trained().genes[-1].gene in typed("predict run new.csv --fill-missing --out p.csv")

    Path("sets.gmt").write_text("planted\t\t" + "\t".join(f"G{j}" for j in range(12)))
    assert "strongest is planted" in typed("pathways run sets.gmt --out pathways.csv")
    assert column("pathways.csv", "pathway") == ["planted"]
    typed(f"run study.csv {QUICK} --pathways sets.gmt --out with")
    assert "sets.gmt" in Path("with/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run study.csv", "required: --out"),
        ("run --out out", "a matrix file or --example"),
        ("run absent.csv --out out", "absent.csv"),
        ("run study.csv --out out --genes 0", "--genes cannot be '0'"),
        ("run study.csv --out out --workers 0", "--workers"),
        ("run study.csv --out out --label nothing", "(--label label"),
        ("run study.csv --out out --up nothing", "(--up case | control)"),
        ("run study.csv --out out --merge case", "NAME=VALUE (--merge)"),
        ("run study.csv --out out --merge case=a --merge case=b", "keep one (--merge)"),
        ("run study.csv --out out --pathways mine/genes.csv", "Trp53"),
        ("run study.csv --out study.csv", "(--out)"),
        ("run study.csv --out study.csv/below", "(--out)"),
        ("run study.csv --out mine", "genes.csv would be overwritten"),
        ("compare study.csv --out out --methods some", "--methods cannot be 'some'"),
        ("predict mine study.csv --out mine", "not a plain file"),
    ],
)
def test_a_refusal_is_one_line_before_any_work(refused, monkeypatch, line, words):
    monkeypatch.setattr(Analysis, "run", lambda *_: pytest.fail("the work began"))
    Path("mine").mkdir()
    Path("mine/genes.csv").write_text("mouse\t\tTrp53\n")
    assert words in refused(line)


def test_users_text_sends_no_codes_to_the_terminal(typed, refused):
    code, data = "\x1b]0;title\x07\x9b2J", planted()
    data = replace(data, genes=[gene + code for gene in data.genes[:12]] + data.genes[12:])
    data = replace(data, labels=np.char.add(data.labels, code))
    write_csv(data, Path("study.csv"))
    for printed in (
        typed("inspect study.csv"),
        typed("inspect study.csv --json"),
        typed(f"run study.csv {QUICK} --out run"),
        typed("predict run study.csv --out p.csv"),
        refused("run study.csv --up other --out out"),
        refused(f"run study.csv --out out '--{code}'"),
    ):
        assert "title" in printed and printed.replace("\n", "").isprintable()


def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly():
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 100))
    words = shlex.split("run study.csv --permutations 1000 --folds 2 --repeats 1 --workers 2 --out out")
    process = subprocess.Popen(
        [*COMMAND, *words],
        stdout=device,
        stderr=device,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    os.close(device)
    shown = b""
    try:
        while b"parts done" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with suppress(OSError):  # the terminal closes when the last worker has gone
            while more := os.read(screen, 4096):
                shown += more
        assert process.wait() == 130
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        os.close(screen)
    assert b"% |" in shown and shown.endswith(b"genesieve: stopped.\r\n") and b"Traceback" not in shown
    assert not Path("out").exists()
