import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real studies and files, which are not ours to ship."""
    if "GENESIEVE_TEST_DATA" not in os.environ:
        pytest.skip("GENESIEVE_TEST_DATA does not name the folder of real studies")
    return Path(os.environ["GENESIEVE_TEST_DATA"])
