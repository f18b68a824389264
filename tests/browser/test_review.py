"""Uploading files, and correcting how they were read."""

import csv
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    BOLD,
    add_file,
    assert_accessible,
    button,
    field,
    tile,
    upload,
    wait_for_figures,
)
from tests.studies import planted, write_csv, write_quants

DATA = planted(samples=36, genes=60, classes=3)


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def genes_in_rows(path, samples=slice(None)):
    rows = ([gene, *column] for gene, column in zip(DATA.genes, DATA.values[samples].T, strict=True))
    return write(path, [["gene", *DATA.samples[samples]], *rows])


@pytest.fixture
def matrix(tmp_path):
    return genes_in_rows(tmp_path / "matrix.csv")


@pytest.fixture
def sheet(tmp_path):
    rows = [
        [sample, label, [BOLD, "Oslo"][i // 18], f"person {i // 2}"]
        for i, (sample, label) in enumerate(zip(DATA.samples, DATA.labels, strict=True))
    ]
    return write(tmp_path / "samples.csv", [["sample", "diagnosis", "town", "who"], *rows])


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)


def given(page, server):
    """The corrections as the server has stored them."""
    settled(page)
    return server.client.get(f"/api/datasets/{page.url.rpartition('/')[2]}").json()["given"]


def test_every_correction_is_made_without_uploading_again(visitor, page, server, matrix, sheet):
    visitor.refusals.add(422)  # the estimate, once too few samples are left
    upload(page, matrix, sheet)
    expect(tile(page, "Label")).to_have_text("3 classes")
    field(page, "label").select_option("town")
    expect(tile(page, "Label")).to_have_text("2 classes")
    field(page, "label").select_option("diagnosis")

    page.get_by_label("New name for third").fill("case")
    page.keyboard.press("Enter")
    expect(tile(page, "Label")).to_have_text("2 classes")
    expect(page.get_by_label("New name for third")).to_be_focused()
    page.get_by_role("checkbox", name="third").uncheck()
    expect(tile(page, "Samples")).to_have_text("24")

    for name, value in [("subject", "who"), ("batch", "town"), ("scale", "intensities")]:
        field(page, name).select_option(value)
        settled(page)
    expect(tile(page, "Scale")).to_have_text("Intensities")
    page.get_by_label("Set a gene or sample aside").fill("G7")
    button(page, "Set aside").click()
    expect(tile(page, "Genes")).to_have_text("59")

    page.get_by_text("Keep only some samples").click()
    page.get_by_label("By column").select_option("town")
    page.get_by_role("checkbox", name=BOLD).check()
    button(page, "Keep these").click()
    expect(tile(page, "Samples")).to_have_text("12")
    assert given(page, server) == {
        "label": "diagnosis",
        "subject": "who",
        "batch": "town",
        "scale": "intensities",
        "merge": {"third": "case"},
        "drop": ["third"],
        "exclude": ["G7"],
        "keep": {"town": [BOLD]},
    }
    wait_for_figures(page)
    assert_accessible(page)

    button(page, "Take it back: G7").click()
    expect(tile(page, "Genes")).to_have_text("60")
    button(page, "Keep all").click()
    expect(tile(page, "Samples")).to_have_text("24")


def test_a_matrix_is_turned_round_and_labelled_in_the_page(page, server, matrix):
    upload(page, matrix)
    expect(page.get_by_role("alert")).to_have_text("Choose what to predict first.")
    field(page, "orientation").select_option("samples-in-rows")
    expect(tile(page, "Samples")).to_have_text("60")
    field(page, "orientation").select_option("genes-in-rows")
    expect(tile(page, "Samples")).to_have_text("36")

    for containing, label in [("", "healthy"), ("S1", BOLD)]:
        field(page, "containing").fill(containing)
        field(page, "all").fill(label)
        button(page, "Give it to those shown").click()
    page.get_by_label("Label of S19").fill("healthy")
    button(page, "Apply the labels").click()
    expect(tile(page, "Label")).to_have_text("2 classes")
    assigned = given(page, server)["assign"]
    assert [sample for sample, label in assigned.items() if label == BOLD] == [
        "S1",
        *(f"S1{i}" for i in range(9)),
    ]
    expect(page.get_by_role("alert")).to_have_count(0)


def test_matrices_are_joined_and_files_added_and_removed_later(page, tmp_path, sheet):
    parts = [genes_in_rows(tmp_path / f"part{k}.csv", slice(12 * k, 12 * k + 12)) for k in range(3)]
    upload(page, *parts[:2])
    expect(tile(page, "Samples")).to_have_text("24")
    add_file(page, "Join another matrix", parts[2])
    expect(tile(page, "Samples")).to_have_text("36")
    button(page, "Remove part0.csv").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.locator(".corner tbody th").first).to_have_text("S12")
    add_file(page, "Add the sheet that has them", sheet)
    expect(tile(page, "Label")).to_have_text("3 classes")
    symbols = write(
        tmp_path / "symbols.csv", [["id", "symbol"], *([gene, f"SYM{gene}"] for gene in DATA.genes)]
    )
    add_file(page, "Add gene annotation", symbols)
    field(page, "n_genes").fill("3")
    button(page, "Start").click()
    expect(page.locator("#genes tbody tr").first).to_contain_text("SYMG")


@pytest.mark.parametrize("how", ["chosen", "dropped"])
def test_salmons_folder_is_one_study(visitor, page, sheet, tmp_path, how):
    folder = write_quants(tmp_path / "quants", DATA.samples, DATA.genes, DATA.values)
    if how == "chosen":
        add_file(page, "Choose a folder", folder)
    else:
        box, mouse = button(page, "Choose files").bounding_box(), visitor.context.new_cdp_session(page)
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            mouse.send("Input.dispatchDragEvent", {"type": step, "x": box["x"], "y": box["y"], "data": data})
    expect(page.get_by_role("combobox")).to_have_count(36)
    add_file(page, "Choose files", sheet)
    expect(page.get_by_text("37 files")).to_be_visible()
    expect(page.get_by_label("What samples.csv holds")).to_be_in_viewport()
    button(page, "Upload and review").click()
    expect(tile(page, "Label")).to_have_text("3 classes")
    expect(page.locator(".corner tbody th")).to_have_text(DATA.samples[:6])


def test_a_samples_name_stays_on_one_line_on_a_narrow_screen(page, tmp_path):
    page.set_viewport_size({"width": 768, "height": 1000})
    named = replace(DATA, samples=[f"site-one-plate-two-{sample}" for sample in DATA.samples])
    upload(page, write_csv(named, tmp_path / "long.csv"))
    assert page.locator(".corner tbody th").first.bounding_box()["height"] < 35


def test_an_ambiguity_is_answered_without_choosing_the_files_again(visitor, page, matrix, tmp_path):
    visitor.refusals.add(422)
    labels = tmp_path / "labels.cls"
    labels.write_text("36 2 1\n# sick well\n" + "1 " * 24 + "0 " * 12)

    def answer(codes, sick):
        page.locator("form", has_text="A question").get_by_role("combobox").select_option(codes)
        button(page, "Read the files this way").click()
        expect(page.get_by_role("row", name="sick").get_by_role("cell").nth(1)).to_have_text(sick)

    upload(page, matrix, labels)
    expect(page.get_by_role("alert")).to_contain_text("labels.cls")
    page.reload()
    expect(button(page, "Read the files this way")).to_be_visible()
    assert_accessible(page)
    answer("by-number", sick="12")

    page.goto("/")
    upload(page, matrix)
    add_file(page, "Add a sample sheet", labels)
    answer("by-appearance", sick="24")


def test_a_bad_file_gets_a_sentence_and_leaves_nothing(visitor, page, server, tmp_path):
    visitor.refusals.add(422)
    before = server.client.get("/api/datasets").json()
    (tmp_path / "empty.csv").touch()
    upload(page, tmp_path / "empty.csv")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    assert server.client.get("/api/datasets").json() == before
    button(page, "Remove empty.csv").click()
    upload(page, write_csv(DATA, tmp_path / "good.csv"))
    expect(tile(page, "Samples")).to_have_text("36")


def test_a_refused_correction_changes_nothing(visitor, page, matrix, sheet, tmp_path):
    visitor.refusals.add(422)
    upload(page, matrix, sheet)
    add_file(
        page,
        "Replace the sample sheet",
        write(tmp_path / "other.csv", [["id", "group"], ["A", "a"], ["B", "b"]]),
    )
    expect(page.get_by_role("heading", name="Nothing was changed")).to_be_visible()
    expect(tile(page, "Label")).to_have_text("3 classes")


def test_a_full_quota_is_told_before_anything_is_sent(page, server, matrix):
    account = server.client.get("/api/session").json() | {"storage_used": 9000, "storage_quota": 10_000}
    page.route("**/api/session", lambda route: route.fulfill(json=account))
    upload(page, matrix)
    expect(page.get_by_role("alert")).to_contain_text("1 kB of your storage quota is left")


def test_an_upload_shows_its_progress_and_can_be_cancelled(visitor, page, matrix):
    network = visitor.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 50_000}
    matrix.write_bytes(matrix.read_bytes() * 1000)
    expect(button(page, "Choose files")).to_be_visible()
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    upload(page, matrix)
    expect(page.get_by_role("status").filter(has_text="Uploading: ")).to_be_visible()
    assert 0 < page.get_by_role("progressbar").evaluate("(bar) => bar.value") < 1
    button(page, "Cancel").click()
    expect(button(page, "Upload and review")).to_be_enabled()
    expect(page.get_by_role("progressbar")).to_have_count(0)
