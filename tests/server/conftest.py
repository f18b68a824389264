import pytest

import genesieve
from tests.server.services import Postgres
from tests.serving import QUICK, in_process
from tests.studies import planted, write_csv


@pytest.fixture(scope="session")
def matrix(tmp_path_factory):
    return write_csv(planted(genes=40), tmp_path_factory.mktemp("study") / "study.csv")


@pytest.fixture(scope="session")
def undisturbed(matrix):
    """What Python gives for a QUICK run: the genes, and the held-out score."""
    result = genesieve.analyze(genesieve.read(matrix), workers=1, **QUICK)
    return [gene.gene for gene in result.genes], result.held_out.score


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The settings that choose an empty database of each kind."""
    if request.param == "sqlite":
        return {}
    return {"database_url": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def client(tmp_path):
    with in_process(tmp_path / "data") as client:
        yield client
