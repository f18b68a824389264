"""Each page in Chromium, on leukemia and on the large study, against a real server with two workers."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import Row, seconds, study_file
from benchmarks.studies import large
from tests import serving
from tests.browser.driving import button, chromium
from tests.studies import write_csv

WORKERS = 2
TIMES = 3

# Conditions on the page. A result is usable once its table, and every figure in the window, is drawn.
PENDING = '[...document.querySelectorAll(".loading, [aria-busy], .plot:not([data-drawn])")]'
DRAWN = f'document.querySelector("tbody tr") && !{PENDING}.length'
USABLE = (
    f'document.querySelector(".verdict ~ * tbody tr") '
    f"&& !{PENDING}.some((each) => each.getBoundingClientRect().top < innerHeight)"
)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        taken = median(_serve_to_first_page(browser, folder / f"start-{k}") for k in range(TIMES))
        yield Row("`serve` to the first page in the browser", f"{taken:.2f} s", "3 s", taken <= 3)
        with serving.serving(folder / "data", WORKERS) as server:
            yield from _study(browser, server, "leukemia", study_file("leukemia"), small=True)
            yield from _study(browser, server, "large", write_csv(large(), folder / "large.csv"), small=False)
            page = _signed_in(browser, server)
            yield _opening(page, "the home page", "/", 'document.querySelector(".study")')
            yield _opening(page, "the API reference", "/docs", 'document.querySelector("summary")')


def _serve_to_first_page(browser: Browser, folder: Path) -> float:
    def answers() -> bool:
        with suppress(httpx.TransportError):
            return server.client.get("/").is_success
        return False

    with browser.new_page() as page:
        began = time.perf_counter()
        server = serving.Server(folder, WORKERS)
        try:
            serving.wait_for(answers, "the first page")
            page.goto(server.link)
            _until(page, 'document.querySelector(".empty")')
            return time.perf_counter() - began
        finally:
            server.kill()


def _study(browser: Browser, server: serving.Server, name: str, matrix: Path, small: bool) -> Iterator[Row]:
    with _signed_in(browser, server) as page:
        page.locator("input[type=file]").set_input_files(matrix)
        (taken,) = _after(button(page, "Upload and review").click, page, DRAWN)
        yield Row(f"{name}: Upload to the drawn review", f"{taken:.2f} s")
        review, study = page.url, page.url.rpartition("/")[2]

        runs: list[str] = []

        def through_http() -> None:
            runs.append(serving.start(server.client, study))
            serving.ended(server.client, runs[-1])

        def through_the_page() -> list[float]:
            page.goto(review)
            _until(page, DRAWN)
            return _after(button(page, "Start").click, page, USABLE, DRAWN)

        through_http()  # warms the workers
        alone = seconds(through_http, TIMES)
        usable, drawn = np.median([through_the_page() for _ in range(TIMES)], axis=0)
        yield Row(f"{name}: a default run through HTTP alone", f"{alone:.2f} s")
        for what, more in [("in the window", usable - alone), ("with every figure", drawn - alone)]:
            target = ("1.5 s more", bool(more <= 1.5)) if small else ("", None)
            yield Row(f"{name}: Start to the drawn result, {what}", f"{more:.2f} s more", *target)

        second = page.locator("#genes tbody button").nth(1)
        (taken,) = _after(second.click, page, DRAWN)
        yield Row(f"{name}: a click on a gene to its drawn card", f"{taken:.2f} s")
        yield _opening(page, f"{name}: two runs side by side", f"/runs/{runs[0]}/beside/{runs[1]}", DRAWN)

    # Each time a run that nobody has opened, in a browser whose cache is empty.
    usable, drawn = np.median([_first_visit(browser, server, run) for run in runs[:TIMES]], axis=0)
    target = ("", None) if small else ("2 s", bool(usable <= 2))
    yield Row(f"{name}: the result page is usable, first visit", f"{usable:.2f} s", *target)
    yield Row(f"{name}: the result page with every figure, first visit", f"{drawn:.2f} s")

    comparison = serving.start(server.client, study, "/api/comparisons", only=["genesieve", "f_test", "mrmr"])
    serving.ended(server.client, comparison)
    with _signed_in(browser, server) as page:
        yield _opening(page, f"{name}: a comparison's page", f"/runs/{comparison}", DRAWN)


def _first_visit(browser: Browser, server: serving.Server, run: str) -> list[float]:
    with _signed_in(browser, server) as page:
        return _after(lambda: page.goto(f"/runs/{run}", wait_until="commit"), page, USABLE, DRAWN)


def _signed_in(browser: Browser, server: serving.Server) -> Page:
    page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
    page.set_default_timeout(600_000)
    page.goto(server.link)
    return page


def _opening(page: Page, what: str, address: str, condition: str) -> Row:
    taken = seconds(lambda: _after(lambda: page.goto(address, wait_until="commit"), page, condition), TIMES)
    return Row(what, f"{taken:.2f} s")


def _after(action: Callable[[], object], page: Page, *conditions: str) -> list[float]:
    """Seconds from the start of `action` until each of the conditions in turn."""
    began, taken = time.perf_counter(), []
    action()
    for condition in conditions:
        _until(page, condition)
        taken.append(time.perf_counter() - began)
    return taken


def _until(page: Page, condition: str) -> None:
    page.wait_for_function(f"() => Boolean({condition})", polling=25)
