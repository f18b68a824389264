"""What every benchmark needs: the real studies, the yardsticks, a clock and a row to report."""

import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def shared() -> Path:
    if "GENESIEVE_TEST_DATA" not in os.environ:
        sys.exit("Set GENESIEVE_TEST_DATA to the folder that holds data/ and yardsticks/.")
    return Path(os.environ["GENESIEVE_TEST_DATA"])


def study_file(name: str) -> Path:
    return shared() / "data" / f"{name}.csv.gz"


def yardstick(name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, shared() / "yardsticks" / f"{name}.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median wall time of `times` calls."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return sorted(taken)[len(taken) // 2]


def typed(*words: object) -> None:
    """Run the command, cold, as a user would."""
    subprocess.run([sys.executable, "-m", "genesieve_cli", *map(str, words)], check=True, capture_output=True)


@cache
def plain_seconds(name: str) -> float:
    """One fit of the yardstick on one thread, of a study or of "large". It times itself, without imports."""
    table = name if name == "large" else study_file(name)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    command = [sys.executable, shared() / "yardsticks" / "plain.py", table]
    return float(subprocess.run(command, env=one_thread, check=True, capture_output=True).stdout.split()[-1])
