"""Signing in and out, the API's reference, and what a page needs from the server."""

from playwright.sync_api import expect

from genesieve.settings import Settings
from tests.browser.driving import assert_accessible, button, field, link, tile


def test_a_stranger_is_told_where_the_link_is_and_signs_in_with_a_token(visitor, server, study):
    page = visitor.page
    visitor.refusals.add(401)
    page.goto(f"/studies/{study}")
    expect(page.get_by_text("genesieve serve")).to_be_visible()
    token = page.get_by_label("paste your token")
    token.fill("not the token")
    token.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not known")
    assert_accessible(page)

    token.fill(server.link)
    token.press("Enter")
    expect(tile(page, "Samples")).to_have_text("40")
    button(page, "Sign out").click()
    expect(token).to_be_visible()
    page.reload()
    expect(token).to_be_visible()


def test_a_deleted_run_s_page_says_so_and_leads_home(visitor, page):
    visitor.refusals.add(404)
    page.goto("/runs/0123456789abcdef")
    expect(page.get_by_role("alert")).to_contain_text("no such run")
    link(page, "Back to your studies").click()
    expect(button(page, "Try the example")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("no such run")


def test_every_setting_has_a_field_with_the_engine_s_help(page, study):
    page.goto(f"/studies/{study}")
    page.locator("summary:visible", has_text="More settings").click()
    for name, setting in Settings.model_fields.items():
        expect(field(page, name).locator("xpath=ancestor::*[contains(@class, 'field')][1]")).to_contain_text(
            setting.description
        )
    expect(field(page, "folds")).to_have_attribute("max", "10")


def test_the_api_reference_works_offline(visitor, server):
    page = visitor.page
    page.goto("/docs")
    paths = server.client.get("/openapi.json").json()["paths"]
    assert set(page.locator("summary:has(.badge) code").all_inner_texts()) == set(paths)
    start = page.locator("details", has_text="Select genes from a study")
    start.locator("summary").click()
    expect(start.get_by_role("row", name="n_genes")).to_contain_text("≤ 500")
    assert_accessible(page)


def test_plotly_is_compressed_and_cached_and_other_files_are_revalidated(page, server):
    plotly = server.client.get(page.locator("body").get_attribute("data-plotly"))
    assert plotly.headers["content-encoding"] == "gzip"
    assert "immutable" in plotly.headers["cache-control"]
    assert b"plotly.js v" in plotly.content[:200]
    etag = server.client.get("/static/style.css").headers["etag"]
    assert server.client.get("/static/style.css", headers={"If-None-Match": etag}).status_code == 304
    assert server.client.get("/static/%2e%2e/templates/app.html").status_code == 404
