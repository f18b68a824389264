"""A fit and a whole run against the plain implementation, and how they grow with the study."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import genesieve
from benchmarks.harness import Row, plain_seconds, seconds, study_file
from benchmarks.studies import large
from tests.studies import planted

# Prints the peak memory, in bytes, of a process before a whole run and after it. The kernel's own mark is
# read, because getrusage carries the parent's peak over into a new process.
PEAK = """
import re, sys, genesieve, tests.studies
from pathlib import Path
peak = lambda: 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
genesieve.analyze(tests.studies.planted(), workers=1)
idle = peak()
genesieve.analyze(genesieve.Dataset.load(Path(sys.argv[1])), workers=1)
print(idle, peak())
"""


def memory(data: genesieve.Dataset) -> list[int]:
    with TemporaryDirectory() as folder:
        data.save(Path(folder))
        return list(map(int, subprocess.check_output([sys.executable, "-c", PEAK, folder]).split()))


def warm(work: partial, times: int = 3) -> float:
    work()
    return seconds(work, times)


def against_plain() -> Iterator[Row]:
    data, plain = genesieve.read(study_file("leukemia")), plain_seconds("leukemia")
    yield Row("leukemia: one plain fit", f"{plain:.1f} s")
    paper = warm(partial(genesieve.GeneSieve(preset="paper").fit, data.values, data.labels))
    yield Row(
        "one `paper` fit", f"{paper:.2f} s, {plain / paper:.0f} times faster", "20 times", plain / paper >= 20
    )
    for preset, target in (("default", 0.15), ("paper", None)):
        run = warm(partial(genesieve.analyze, data, preset=preset, workers=2))
        aim = (str(target), run / plain <= target) if target else ()
        yield Row(f"a whole `{preset}` run, 2 cores", f"{run:.2f} s, {run / plain:.3f} of plain", *aim)
    data, plain = large(), plain_seconds("large")
    yield Row("large: one plain fit", f"{plain:.1f} s")
    run, peak = warm(partial(genesieve.analyze, data, workers=2)), memory(data)[1] / 1e9
    yield Row(
        "a whole `default` run, 2 cores",
        f"{run:.2f} s, {run / plain:.3f} of plain",
        "0.2",
        run / plain <= 0.2,
    )
    yield Row("its peak memory, all in one process", f"{peak:.2f} GB", "1.5 GB", peak <= 1.5)


def growth() -> Iterator[Row]:
    def cost(samples: int, genes: int) -> tuple[float, float]:
        data = planted(samples, genes)
        idle, peak = memory(data)
        return seconds(partial(genesieve.analyze, data, workers=2)), peak - idle

    base = cost(300, 20_000)
    for more, size in (("genes", (300, 200_000)), ("samples", (3_000, 20_000))):
        time, space = (ours / theirs for ours, theirs in zip(cost(*size), base, strict=True))
        measured = f"{time:.1f} times the time, {space:.1f} the added memory"
        yield Row(f"300 x 20,000 with ten times the {more}", measured, "12 times", max(time, space) <= 12)


def rows() -> Iterator[Row]:
    yield from against_plain()
    yield from growth()
