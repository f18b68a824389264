"""Reading, running, comparing, permuting and reporting, through Python, the command and HTTP.

Python and HTTP are warm. The command is cold, and also reads the file and writes every download.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

import genesieve
from benchmarks.harness import Row, seconds, study_file, typed
from benchmarks.studies import AWKWARD, large
from tests.serving import ended, serving, start, upload
from tests.studies import write_csv


def through(work: str, *ways: Callable[[], object] | None) -> Row:
    return Row(work, " / ".join(f"{seconds(way):.2f}" if way else "-" for way in ways))


def queued(client: httpx.Client, study: str, route: str = "/api/runs", **settings: object) -> str:
    run = ended(client, start(client, study, route, **settings))
    assert run["state"] == "done", run["error"]
    return run["id"]


def features(client: httpx.Client, name: str, file: Path, out: Path, every: bool) -> Iterator[Row]:
    made = {}
    yield through(
        f"{name}: read",
        lambda: made.update(data=genesieve.read(file)),
        lambda: typed("inspect", file),
        lambda: made.update(study=upload(client, file)),
    )
    data, study = made["data"], made["study"]
    yield through(
        f"{name}: run",
        lambda: made.update(result=genesieve.analyze(data, workers=2)),
        lambda: typed("run", file, "--out", out / "run"),
        lambda: made.update(run=queued(client, study)),
    )
    yield through(
        f"{name}: report and every download",
        lambda: made["result"].save(out / "saved"),
        None,
        lambda: client.get(f"/api/runs/{made['run']}/results.zip").raise_for_status(),
    )
    if every:
        yield through(
            f"{name}: run with 5 permutations",
            lambda: genesieve.analyze(data, permutations=5),
            lambda: typed("run", file, "--permutations", 5, "--out", out / "permuted"),
            lambda: queued(client, study, permutations=5),
        )
        yield through(
            f"{name}: compare",
            lambda: genesieve.compare(data),
            lambda: typed("compare", file, "--out", out / "compared"),
            lambda: queued(client, study, "/api/comparisons"),
        )


def rows() -> Iterator[Row]:
    yield Row("seconds in Python / the command / HTTP", "")
    with TemporaryDirectory() as scratch, serving(Path(scratch, "data"), workers=2) as server:
        folder, leukemia = Path(scratch), study_file("leukemia")
        list(features(server.client, "warming up", leukemia, folder / "warm", every=False))
        yield from features(server.client, "leukemia", leukemia, folder / "leukemia", every=True)
        for number, (name, make) in enumerate(({"large": large} | AWKWARD).items()):
            file = write_csv(make(), folder / "study.csv")
            yield from features(server.client, name, file, folder / str(number), every=name == "large")
