from dataclasses import replace

import numpy as np
import pytest

from tests import serving
from tests.browser.driving import BOLD, FORMULA, ITALIC, PICTURE, Visitor, chromium
from tests.studies import planted, write_csv


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serving.serving(tmp_path_factory.mktemp("browser") / "data") as server:
        yield server


@pytest.fixture(scope="module")  # no longer: a process can hold only one Playwright at a time
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, server):
    """Whatever the test does, nothing may fail in the page, leave the host or turn into markup."""
    visitor = Visitor(browser, server.url)
    yield visitor
    visitor.check_and_close()


@pytest.fixture
def page(visitor, server):
    visitor.page.goto(server.link)
    return visitor.page


@pytest.fixture(scope="package")
def hostile():
    """A planted study in which two informative genes, a class and a sample look like markup or formulas."""
    data = planted(samples=40, genes=120)
    return replace(
        data,
        genes=[{"G0": BOLD, "G3": FORMULA}.get(gene, gene) for gene in data.genes],
        samples=[PICTURE, *data.samples[1:]],
        labels=np.where(data.labels == "case", ITALIC, data.labels),
    )


@pytest.fixture(scope="package")
def hostile_file(hostile, tmp_path_factory):
    return write_csv(hostile, tmp_path_factory.mktemp("files") / "<u>study.csv")


@pytest.fixture(scope="package")
def study(server, hostile_file):
    """A study that tests leave as it is."""
    return serving.upload(server.client, hostile_file)


@pytest.fixture(scope="package")
def finished(server):
    def finished(study, route="/api/runs", **settings):
        run = serving.start(server.client, study, route, **serving.QUICK | settings)
        assert serving.ended(server.client, run)["state"] == "done"
        return run

    return finished


@pytest.fixture(scope="package")
def run(finished, study):
    return finished(study, n_genes=16)
