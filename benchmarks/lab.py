"""The server under load and under faults, on loopback. LAB_RUNS sets the number of runs (default 200)."""

import os
import random
import re
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import numpy as np
import psutil

import genesieve
from benchmarks.harness import Row, seconds, study_file
from genesieve_backend.config import Config
from genesieve_backend.site import Site
from genesieve_backend.users import accounts
from tests.server.lab import Lab, outcome
from tests.server.services import Postgres, Redis
from tests.serving import QUICK, Server, bearer, ok, serving, start, upload, wait_for
from tests.studies import planted, write_csv

USERS = 20
RUNS = int(os.environ.get("LAB_RUNS", 200))
MOST_SECONDS = 900
KILL_EVERY = 2  # seconds, on average


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        matrix = write_csv(planted(), folder / "study.csv")
        yield from _start_up(folder / "start")
        yield from _scaling(folder)
        yield from _cancelling(folder, matrix)

        data = genesieve.read(matrix)
        results = (genesieve.analyze(data, workers=1, seed=seed, **QUICK) for seed in range(RUNS // USERS))
        undisturbed = [([gene.gene for gene in result.genes], result.held_out.score) for result in results]
        yield from _crowd("SQLite", folder / "embedded", matrix, undisturbed)
        stack.callback((postgres := Postgres()).close)
        stack.callback((redis := Redis(folder)).crash)
        services = {"database_url": postgres.new_database(), "broker_url": redis.url}
        yield from _crowd("PostgreSQL and Redis", folder / "lab", matrix, undisturbed, **services)


def _start_up(folder: Path) -> Iterator[Row]:
    began, server = time.perf_counter(), Server(folder, workers=2)
    try:
        wait_for(server.health)
        server.client.get("/").raise_for_status()
        page = time.perf_counter() - began
        server.wait_until_ready(2)
        yield Row("`serve` to first page", f"{page:.1f} s", "3 s", page <= 3)
        yield Row("`serve` to warm workers", f"{time.perf_counter() - began:.1f} s")
    finally:
        server.kill()


def _scaling(folder: Path) -> Iterator[Row]:
    leukemia, shuffles = study_file("leukemia"), RUNS // 5
    one, two = (_timed_run(folder / f"{n}-workers", n, leukemia, permutations=shuffles) for n in (1, 2))
    measured = f"{one:.1f} s and {two:.1f} s: {one / two:.2f} times faster"
    yield Row(f"leukemia with {shuffles} permutations, one worker and two", measured, "1.6", one / two >= 1.6)

    data = genesieve.read(leukemia)
    direct = seconds(lambda: genesieve.analyze(data, workers=1), times=3)
    queued = _timed_run(folder / "default", 1, leukemia, times=3)
    yield Row("default run of leukemia on one core, Python and HTTP", f"{direct:.2f} s and {queued:.2f} s")


def _timed_run(folder: Path, workers: int, matrix: Path, times: int = 1, **settings: int) -> float:
    with serving(folder, workers) as server:
        study = upload(server.client, matrix)

        def run(**settings: int) -> None:
            run_id = start(server.client, study, **settings)
            while (state := ok(server.client.get(f"/api/runs/{run_id}"))["state"]) != "done":
                assert state != "failed"
                time.sleep(0.25 if "permutations" in settings else 0.05)

        run()
        return seconds(lambda: run(**settings), times)


def _cancelling(folder: Path, matrix: Path) -> Iterator[Row]:
    lab = Lab(folder, matrix)
    try:
        lab.open()
        lab.reset()
        lab.lay("hold-all"), lab.lay("hold-fold-1")
        stuck = lab.start()
        wait_for(lambda: len(lab.journal()) == 2)
        lab.start()
        began = time.perf_counter()
        lab.client.post(f"/api/runs/{stuck}/cancel")
        wait_for(lambda: len(lab.journal()) == 4)
        taken = time.perf_counter() - began
        yield Row(
            "cancel of two silent parts, to both workers on the next run", f"{taken:.1f} s", "2 s", taken <= 2
        )
    finally:
        lab.close()


def _crowd(name: str, folder: Path, matrix: Path, undisturbed: list, **services: str) -> Iterator[Row]:
    """Each user starts a run for each seed, and watches one as a page does, while workers are killed."""
    waits: list[float] = []
    over, deadline = threading.Event(), time.monotonic() + MOST_SECONDS

    def user(token: str) -> int:
        with httpx.Client(base_url=server.url, headers=bearer(token), timeout=60, trust_env=False) as client:
            study = upload(client, matrix)
            runs = [start(client, study, seed=seed, **QUICK) for seed in range(len(undisturbed))]
            equal = 0
            for run_id, expected in zip(runs, undisturbed, strict=True):
                state = "queued"
                while state in ("queued", "running") and time.monotonic() < deadline:
                    time.sleep(random.uniform(0.25, 0.75))
                    answer = client.get(f"/api/runs/{run_id}")
                    waits.append(answer.elapsed.total_seconds())
                    state = ok(answer)["state"]
                equal += state == "done" and outcome(client, run_id) == expected
            return equal

    def kill_at_random() -> None:
        chance = random.Random(0)
        while not over.wait(chance.uniform(0.5, 1.5) * KILL_EVERY):
            chance.choice(_workers(server)).kill()

    with serving(folder, workers=2, **services) as server, ThreadPoolExecutor(USERS + 1) as pool:
        with Site(Config(data_dir=folder, **services)).sessions.begin() as session:
            tokens = [accounts.issue(session, accounts.ensure(session, f"user-{n}")) for n in range(USERS)]
        killer = pool.submit(kill_at_random)
        try:
            equal = sum(pool.map(user, tokens))
        finally:
            over.set()
        killer.result()
        log = server.output()

    total, finishes = USERS * len(undisturbed), Counter(re.findall(r"run (\w+): done", log))
    twice, kills = sum(times > 1 for times in finishes.values()), log.count("died with status")
    yield Row(
        f"{name}: {USERS} users, {total} runs, {kills} workers killed",
        f"{equal} finished equal to their undisturbed result, {twice} twice",
        "all; none",
        equal == total and not twice,
    )
    p95 = 1000 * float(np.percentile(waits, 95))
    yield Row(
        f"{name}: {len(waits)} status requests meanwhile, 95th percentile",
        f"{p95:.0f} ms",
        "100 ms",
        p95 < 100,
    )


def _workers(server: Server) -> list[psutil.Process]:
    started = set(map(int, re.findall(r"started as process (\d+)", server.output())))
    return [child for child in psutil.Process(server.process.pid).children(True) if child.pid in started]
