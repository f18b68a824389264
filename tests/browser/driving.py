"""Driving the app in Chromium, as a user would."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.studies import missing

PATIENCE = 90_000  # milliseconds; the machine may be busy
expect.set_options(timeout=PATIENCE)

BOLD, ITALIC, FORMULA, PICTURE = "<b>x</b>", "<i>case</i>", "=1+1", "<img src=x>"
# The app itself has none of these, so one in a page is a name that became markup.
MARKUP = "main :is(b, i, u, img), dialog :is(b, i, u, img)"
# However narrow the command's box, its lines end between words.
WORDS_ARE_WHOLE = """() => {
    const pre = document.querySelector("pre"), words = [...pre.children];
    return words.length > 3 && [...Array(300).keys()].every((more) => {
        pre.style.width = `${400 + more}px`;
        return words.every((word) => word.getBoundingClientRect().height < 25);
    });
}"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


class Visitor:
    """A fresh browser profile that notes every console error, and every request for another host."""

    def __init__(self, browser, url):
        self.url, self.faults = url, []
        self.refusals = set()  # the HTTP statuses that the test provokes, which Chromium logs as errors
        self.context = browser.new_context(
            base_url=url,
            viewport={"width": 1400, "height": 900},
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", self._note_request)
        self.page = self.context.new_page()
        self.page.on("console", self._note_message)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))

    def _note_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.faults.append(f"a request left the host: {request.url}")

    def _note_message(self, message):
        provoked = any(f"status of {status}" in message.text for status in self.refusals)
        if message.type == "error" and not provoked:
            self.faults.append(f"{message.text} ({message.location['url']})")

    def check_and_close(self):
        markup = self.page.locator(MARKUP).count()
        self.context.close()
        assert not self.faults, self.faults
        assert not markup, "a name became markup"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def field(page, name):
    """The visible form field for one of the engine's settings or reading options."""
    return page.locator(f"main [name={name}]:visible")


def tile(scope, label):
    return scope.locator(f".tile:has(dt:text-is('{label}')) .value")


def figure(page, title):
    return page.locator("figure").filter(has=page.get_by_role("heading", name=title))


def upload(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)
    button(page, "Upload and review").click()


def wait_for_figures(page):
    """Until every figure of the page has come and is drawn."""
    expect(page.locator(".plot[data-drawn]").first).to_be_attached()
    page.wait_for_function(
        """() => !document.querySelector(".loading, [aria-busy]")
            && [...document.querySelectorAll(".plot:not([data-drawn])")].every((plot) => !plot.clientWidth)"""
    )


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def assert_accessible(page):
    """In light and in dark, axe-core finds nothing serious; and nothing makes the page scroll sideways."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        violations = Axe().run(page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not serious, (scheme, [(each["id"], each["nodes"][0]["html"][:200]) for each in serious])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def add_file(page, name, path):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files(path)
