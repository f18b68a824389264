"""Exploring a result, using its panel, and taking it away."""

import re
import struct
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import serving
from tests.browser.driving import (
    BOLD,
    FORMULA,
    ITALIC,
    PICTURE,
    WORDS_ARE_WHOLE,
    add_file,
    assert_accessible,
    button,
    downloaded,
    figure,
    link,
    tile,
    wait_for_figures,
)
from tests.studies import planted, write_csv, write_quants

HIGHLIGHTS = "(plot) => plot.layout.shapes?.filter((shape) => shape.name === 'chosen').length"


@pytest.fixture
def result(page, run):
    page.goto(f"/runs/{run}")
    wait_for_figures(page)
    return page


def card(page):
    return page.get_by_role("complementary", name="Gene card")


def listed(page):
    return page.locator("#genes tr[data-gene]").evaluate_all("(rows) => rows.map((row) => row.dataset.gene)")


def click_on(page, mark):
    """Plotly hears the mouse on a layer above its marks."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    expect(page.locator(".hovertext").first).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def test_the_gene_table_sorts_filters_copies_and_tells_any_gene_s_fate(result, server, run, hostile):
    page = result
    rows = server.client.get(f"/api/runs/{run}/result").json()["main"]["rows"]
    button(page.locator("#genes"), "Effect").click()
    assert listed(page) == [row["gene"] for row in sorted(rows, key=lambda row: -row["effect"])]
    page.get_by_label("Core only").check()
    assert set(listed(page)) == {row["gene"] for row in rows if row["core"]}
    page.get_by_label("Core only").uncheck()

    search = page.get_by_label("Search any gene")
    search.fill(FORMULA)
    button(page, "Copy table").click()
    expect(page.get_by_text("Copied the table.")).to_be_visible()
    header, line = (text.split("\t") for text in page.evaluate("navigator.clipboard.readText()").split("\n"))
    assert line[header.index("Gene")] == f"'{FORMULA}"

    unselected = next(gene for gene in reversed(hostile.genes) if gene not in {row["gene"] for row in rows})
    search.fill(unselected)
    button(page.locator("[data-ref=fates]"), unselected).click()
    expect(card(page).get_by_role("heading", level=2)).to_have_text(unselected)
    expect(card(page)).to_contain_text("Filtered out")
    expect(page.get_by_text("Only the closest matches")).to_have_count(0)
    search.fill("G")
    expect(page.get_by_text("Only the closest matches")).to_be_visible()
    search.fill("cas")  # part of a class's name, and of no gene's
    expect(page.get_by_text("No gene of the upload matches")).to_be_visible()


def test_a_chosen_gene_or_sample_is_highlighted_everywhere(result):
    page = result
    button(page.locator("#genes table"), BOLD).press("Enter")
    expect(card(page).get_by_role("heading", level=2)).to_have_text(BOLD)
    expect(card(page).locator(".plot[data-drawn]")).to_have_count(2)
    expect(link(card(page), "NCBI")).to_have_attribute("href", re.compile(r"^https://www\.ncbi\.nlm"))
    for title in ["moves the prediction", "Correlation and intensity", "Clusters", "in every sample"]:
        page.wait_for_function(HIGHLIGHTS, arg=figure(page, title).locator(".plot").element_handle())

    for title, marks in [("Correlation and intensity", ".scatterlayer .point"), ("Clusters", ".hm image")]:
        button(page.locator("#genes table"), BOLD).click()
        expect(card(page).get_by_role("heading", level=2)).to_have_text(BOLD)
        click_on(page, figure(page, title).locator(marks).first)
        expect(card(page).get_by_role("heading", level=2)).not_to_have_text(BOLD)

    page.get_by_label("Why the model answers").select_option("S5")
    expect(figure(page, "prediction for S5").locator(".plot[data-drawn]")).to_be_visible()
    page.get_by_label("Why the model answers").select_option(PICTURE)
    expect(figure(page, f"prediction for {PICTURE}")).to_be_visible()


def test_a_narrow_screen_names_every_row_of_the_clusters(page, study, finished):
    page.set_viewport_size({"width": 768, "height": 1000})
    page.goto(f"/runs/{finished(study, n_genes=55)}")
    wait_for_figures(page)
    plot = figure(page, "Clusters").locator(".plot")
    rows = plot.evaluate("(plot) => plot.data[0].y.length")
    assert plot.locator(".ytick").count() == rows > 45


def test_figures_export_for_print_even_from_the_dark_theme(result):
    page = result
    button(page, "Switch between light and dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    swarm = figure(page, "moves the prediction")
    svg = downloaded(page, swarm.get_by_role("button", name="Save as SVG")).decode()
    assert "&lt;b&gt;x&lt;/b&gt;" in svg.replace("&#60;", "&lt;").replace("&#62;", "&gt;")
    assert "rgb(57, 68, 78)" in svg, "the text is dark"
    png = downloaded(page, swarm.get_by_role("button", name="Save as PNG"))
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] >= 7 * 300
    assert downloaded(page, page.get_by_role("link", name="results.zip")).startswith(b"PK")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_panel_predicts_new_samples_and_meets_pathways(visitor, result, hostile, tmp_path):
    page = result
    visitor.refusals.add(422)
    new = planted(samples=12, genes=120, seed=1)
    new = replace(new, genes=hostile.genes, samples=[f"N{i}" for i in range(12)], labels=hostile.labels[:12])
    section = page.locator("#new-samples")
    lacking = write_csv(replace(new, genes=new.genes[1:], values=new.values[:, 1:]), tmp_path / "lacking.csv")
    section.get_by_label("New matrix").set_input_files(lacking)
    button(section, "Predict").click()
    expect(section.get_by_role("alert")).to_contain_text(BOLD)
    section.get_by_label("Predict anyway").check()
    button(section, "Predict").click()
    expect(section.get_by_role("region", name="Predictions", exact=True).locator("tbody tr")).to_have_count(
        12
    )
    expect(section.get_by_role("region", name="Labels against predictions")).to_contain_text(ITALIC)
    assert b"N11" in downloaded(page, link(section, "Download predictions.csv"))

    sets = tmp_path / "sets.gmt"
    sets.write_text(
        "\n".join(
            "\t".join([name, "", *genes])
            for name, genes in [
                ("_".join(["NOISE"] * 12), hostile.genes[60:] + hostile.genes[:1]),
                (BOLD, hostile.genes[:12]),
            ]
        )
    )
    page.get_by_label("Gene sets (GMT)").set_input_files(sets)
    button(page, "Test the gene sets").click()
    expect(page.locator("#pathways tbody tr").first).to_contain_text(BOLD)

    page.set_viewport_size({"width": 768, "height": 1000})
    page.reload()
    expect(page.locator("#pathways tbody tr").first).to_contain_text(BOLD)
    assert page.locator("#pathways td").last.bounding_box()["width"] > 150, "the genes have room"
    wait_for_figures(page)
    assert_accessible(page)
    button(section, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(section.locator("table")).to_have_count(0)


def test_two_runs_stand_side_by_side(page, server, run, study, finished):
    other = finished(study, seed=1)
    page.goto(f"/runs/{run}")
    button(page, "Side by side").click()
    page.get_by_label("The other run").select_option(other)
    button(page, "Show side by side").click()
    expect(page.locator(".verdict")).to_have_count(2)
    shared = server.client.get(f"/api/runs/{run}/overlap/{other}").json()["shared"]
    assert shared["rows"]
    expect(page.get_by_role("region", name=shared["title"]).locator("tbody tr")).to_have_count(
        len(shared["rows"])
    )
    assert_accessible(page)


def test_side_by_side_and_home_keep_a_warning(page, server, run, hostile, hostile_file, finished, tmp_path):
    sheet = tmp_path / "sites.csv"
    sites = (
        f"{sample},{'AB'[label == ITALIC]}{i // 20}\n"
        for i, (sample, label) in enumerate(zip(hostile.samples, hostile.labels.tolist(), strict=True))
    )
    sheet.write_text("sample,site\n" + "".join(sites))
    confounded = finished(serving.upload(server.client, hostile_file, sheet, label="label", batch="site"))
    page.goto(f"/runs/{run}/beside/{confounded}")
    expect(page.locator(".verdict").last).to_contain_text("Batch and label are confounded")
    page.goto("/")
    expect(page.get_by_text("with a warning")).to_have_count(1)


def test_many_classes_on_a_narrow_screen(page, server, finished, tmp_path):
    study = serving.upload(server.client, write_csv(planted(classes=4, genes=60), tmp_path / "four.csv"))
    page.set_viewport_size({"width": 768, "height": 1000})
    page.goto(f"/runs/{finished(study)}")
    wait_for_figures(page)
    picker = page.get_by_label("Figure to show")
    expect(picker.locator("option")).to_have_count(4)
    axis = page.locator("figure:has(select) .xtitle")
    expect(axis).to_contain_text("third")
    picker.select_option("fourth: how each gene moves the prediction")
    expect(axis).to_contain_text("fourth")
    assert page.evaluate(WORDS_ARE_WHOLE)

    table = page.get_by_role("region", name="Selected genes")
    assert table.evaluate("(table) => table.scrollWidth <= table.clientWidth")
    expect(card(page)).to_be_hidden()
    gene = page.locator("#genes tbody button").nth(2)
    gene.press("Enter")
    expect(card(page).get_by_role("heading", level=2)).to_have_text(gene.inner_text())
    expect(card(page).locator(".plot[data-drawn]")).to_have_count(2)
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(card(page)).to_be_hidden()
    expect(gene).to_be_focused()


def test_new_samples_come_as_a_folder_each(visitor, result, hostile, tmp_path):
    visitor.refusals.add(422)
    folder = write_quants(tmp_path / "quants", ["liver", "lung"], hostile.genes, hostile.values[:2])
    section = result.locator("#new-samples")
    section.get_by_label("New matrix").set_input_files(sorted(tmp_path.glob("*/*/quant.sf")))
    button(section, "Predict").click()
    expect(section.get_by_role("alert")).to_contain_text("does not say which sample it is")

    add_file(result, "choose their folder", folder)
    button(section, "Predict").click()
    rows = section.get_by_role("region", name="Predictions", exact=True).locator("tbody tr")
    expect(rows).to_contain_text(["liver", "lung"])


def test_a_quantity_is_predicted(page, server, finished, tmp_path):
    path = write_csv(planted(classes=None, genes=60), tmp_path / "quantity.csv")
    study = serving.upload(server.client, path)
    page.goto(f"/studies/{study}")
    expect(tile(page, "Label")).to_have_text("A quantity")
    expect(page.get_by_label("Class of interest")).to_be_hidden()
    page.goto(f"/runs/{finished(study)}")
    expect(page.locator(".verdict")).to_contain_text("R²")
    expect(figure(page, "against observed").locator(".scatterlayer .point")).to_have_count(40)
    page.get_by_label("New matrix").set_input_files(path)
    button(page, "Predict").click()
    expect(page.locator("#new-samples tbody tr")).to_have_count(40)


def test_a_run_at_chance_says_so_first(page, server, finished, tmp_path):
    noise = replace(planted(genes=60), values=np.random.default_rng(0).normal(8, 1, (40, 60)).round(3))
    page.goto(f"/runs/{finished(serving.upload(server.client, write_csv(noise, tmp_path / 'noise.csv')))}")
    expect(page.locator(".verdict.chance").get_by_role("heading")).to_contain_text("chance")
