"""From a file to a gene list, and what the user can do with runs on the way."""

import csv
import io
import re

from playwright.sync_api import expect

from tests import serving
from tests.browser.driving import (
    BOLD,
    FORMULA,
    ITALIC,
    Visitor,
    assert_accessible,
    button,
    downloaded,
    field,
    figure,
    link,
    tile,
    upload,
    wait_for_figures,
)

MAIN_FIGURES = ["moves the prediction", "Correlation and intensity", "Clusters", "by iteration"]


def test_a_file_becomes_figures_and_a_gene_list(page, hostile_file):
    upload(page, hostile_file)
    expect(tile(page, "Samples")).to_have_text("40")
    expect(tile(page, "Genes")).to_have_text("120")
    field(page, "n_genes").fill("16")
    field(page, "up").select_option(ITALIC)
    expect(page.get_by_text(re.compile(r"About \d+ \w+ on 1 worker"))).to_be_visible()
    button(page, "Start").click()

    expect(page.locator(".verdict.good, .verdict.caution")).to_contain_text("16 genes")
    expect(page.locator("#genes tbody")).to_contain_text(f"up in {ITALIC}")
    expect(page.locator("#evidence").get_by_role("listitem").first).to_contain_text("loop")
    wait_for_figures(page)
    for title in MAIN_FIGURES:
        expect(figure(page, title).locator(".point, .hm image").first).to_be_visible()
    assert BOLD in figure(page, "Clusters").locator(".ytick").all_text_contents()

    shown = page.locator("#genes tbody tr").evaluate_all("(rows) => rows.map((row) => row.dataset.gene)")
    rows = csv.DictReader(io.StringIO(downloaded(page, link(page, "Download CSV")).decode("utf-8-sig")))
    assert [row["gene"] for row in rows] == [f"'{gene}" if gene == FORMULA else gene for gene in shown]
    assert {BOLD, FORMULA} <= set(shown)

    link(page.locator(".top"), "Studies").click()
    link(page.locator(".study").first, "Gene list").click()
    expect(page.locator(".verdict")).to_contain_text("16 genes")


def test_the_example_needs_no_file_and_no_mouse(page):
    button(page, "Try the example").press("Enter")
    expect(tile(page, "Genes")).to_have_text("3,051")
    field(page, "n_genes").fill("5")
    field(page, "n_genes").press("Enter")
    expect(page.locator("#genes tbody tr")).to_have_count(5)
    expect(page.locator("#genes th", has_text="Description")).to_be_attached()


def test_a_running_job_shows_its_folds_survives_a_reload_and_is_cancelled(page, server, study):
    run = serving.start(server.client, study, permutations=1000, **serving.QUICK)
    try:
        page.goto(f"/runs/{run}")
        progress = page.get_by_role("region", name="Progress")
        expect(progress).to_contain_text(re.compile(r"balanced accuracy after 3 folds: [01]\.\d\d"))
        page.reload()
        expect(progress.get_by_role("listitem")).to_contain_text(
            ["Fold 3", re.compile(r"Label shuffles\d+ of 1000")]
        )
        expect(progress).to_contain_text(re.compile(r"parts done · about \d+ \w+ left"))
        assert_accessible(page)
        button(page, "Cancel the run").click()
        button(page.get_by_role("dialog"), "Cancel the run").click()
        expect(page.get_by_role("heading", name="The run was cancelled")).to_be_visible()
        assert server.client.get(f"/api/runs/{run}").json()["state"] == "cancelled"
    finally:
        server.client.post(f"/api/runs/{run}/cancel")

    link(page, "Rerun with changes").first.click()
    expect(field(page, "n_genes")).to_have_value("5")
    expect(field(page, "permutations")).to_have_value("1000")


def test_the_page_tells_of_the_queue_dead_workers_a_lost_server_and_a_failure(visitor, page, server, run):
    status = server.client.get(f"/api/runs/{run}").json()
    answer = {"json": status | {"state": "queued", "place": 3, "workers": 0}}
    page.route(f"**/api/runs/{run}", lambda route: route.fulfill(**answer))
    page.goto(f"/runs/{run}")
    expect(page.get_by_role("heading", name="number 3 in the queue")).to_be_visible()
    expect(page.get_by_text("No worker is alive")).to_be_visible()

    visitor.refusals.add(502)
    answer = {"status": 502}
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    answer = {"json": status | {"state": "failed", "error": f"It ran out of memory at {BOLD}."}}
    expect(page.get_by_text(f"It ran out of memory at {BOLD}.")).to_be_visible()


def test_runs_wait_in_line_until_a_worker_comes(browser, hostile_file, tmp_path, request):
    with serving.serving(tmp_path / "data", workers=0) as server:
        visitor = Visitor(browser, server.url)
        page, study = visitor.page, serving.upload(server.client, hostile_file)
        first, second = (serving.start(server.client, study, **serving.QUICK) for _ in range(2))
        page.goto(server.link)
        expect(page.get_by_text("No worker is alive")).to_be_visible()
        page.goto(f"/runs/{second}")
        expect(page.get_by_role("heading", name="number 2 in the queue")).to_be_visible()
        expect(page.get_by_text("No worker is alive")).to_be_visible()
        server.client.post(f"/api/runs/{first}/cancel")
        expect(page.get_by_role("heading", name="next in the queue")).to_be_visible()
        worker = serving.Command(["worker", "--workers", 1], tmp_path / "worker.log", server.environment)
        request.addfinalizer(worker.kill)
        expect(page.locator(".verdict")).to_contain_text("5 genes")
        visitor.check_and_close()


def test_a_rerun_says_that_the_study_has_changed_and_can_go_back(page, server, hostile_file, finished):
    study = serving.upload(server.client, hostile_file, scale="logged")
    rerun, notice = f"/studies/{study}?like={finished(study)}", page.get_by_text("has changed since the run")
    page.goto(rerun)
    expect(tile(page, "Samples")).to_have_text("40")
    expect(notice).to_have_count(0)

    changes = {"exclude": ["S1"], "merge": {"control": "well"}, "scale": "intensities", "label": "label"}
    serving.ok(server.client.patch(f"/api/datasets/{study}", json={"options": changes}))
    page.reload()
    expect(tile(page, "Samples")).to_have_text("39")
    expect(notice).to_contain_text("which had 40 samples")
    button(page, "Go back to that run’s corrections").click()
    expect(notice).to_have_count(0)
    assert server.client.get(f"/api/datasets/{study}").json()["given"] == {"scale": "logged"}


def test_a_bad_setting_is_refused_in_a_sentence(visitor, page, study):
    visitor.refusals.add(422)
    page.goto(f"/studies/{study}")
    page.locator("summary:visible", has_text="More settings").click()
    field(page, "threshold").fill("0")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("threshold cannot be 0")
    field(page, "threshold").fill("")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_studies_and_runs_are_renamed_and_deleted(page, server, hostile_file, finished):
    study = serving.upload(server.client, hostile_file)
    run = finished(study)
    page.reload()
    card, dialog = page.locator(f".study:has(#open-{study})"), page.get_by_role("dialog")
    for noun, name in [("run", BOLD), ("study", FORMULA)]:
        button(card, f"Rename the {noun}").click()
        dialog.get_by_label("Name").fill(name)
        page.keyboard.press("Enter")
        expect(link(card, name)).to_be_visible()
    expect(button(card, "Rename the study")).to_be_focused()
    assert_accessible(page)

    button(card, "Delete the run").click()
    expect(dialog).to_contain_text(BOLD)
    page.keyboard.press("Escape")
    assert server.client.get(f"/api/runs/{run}").status_code == 200
    for noun, gone in [("run", link(card, BOLD)), ("study", card)]:
        button(card, f"Delete the {noun}").click()
        button(dialog, "Delete").click()
        expect(gone).to_have_count(0)
    assert server.client.get(f"/api/datasets/{study}").status_code == 404


def test_methods_are_compared(page, study):
    page.goto(f"/studies/{study}")
    button(page, "Compare methods").click()
    for chosen, ticks in [("all", 0), ("quick", 1)]:
        field(page, "methods").select_option(chosen)
        expect(field(page, "tong")).to_have_count(ticks)
    field(page, "n_genes").fill("5")
    page.locator("summary:visible", has_text="More settings").click()
    field(page, "validation").select_option("split")
    button(page, "Start the comparison").click()

    methods = page.locator("#methods tbody tr")
    expect(methods.last).to_contain_text("Majority class")
    button(page.locator("#methods"), "Method").click()
    expect(methods.first).to_contain_text("Elastic net")
    wait_for_figures(page)
    expect(page.locator(".plot .errorbar").first).to_be_attached()
    table = downloaded(page, page.get_by_role("link", name="comparison.csv")).decode("utf-8-sig")
    assert len(table.splitlines()) == 1 + methods.count()
    assert_accessible(page)
