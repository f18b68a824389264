"""Reading beside pandas.read_csv, in time and memory, and what the other formats cost."""

import gzip
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd

import genesieve
from benchmarks.harness import Row, seconds
from genesieve.reading.review import review

SAMPLES, GENES = 646, 20_531
ADDED_MEMORY = """
import re, sys, genesieve, genesieve.reading.assembly
def megabytes(name):
    return int(re.search(name + r":\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6
before = megabytes("VmRSS")
genesieve.read(sys.argv[1])
print(megabytes("VmHWM") - before)
"""


def study(samples: int, genes: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(8, 2, (samples, genes)).round(4)
    return pd.DataFrame(values, [f"S{i}" for i in range(samples)], [f"G{j}" for j in range(genes)])


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    with path.open("w") as file:
        print("id", *frame.columns, sep=",", file=file)
        for name, row in zip(frame.index, frame.to_numpy(), strict=True):
            print(name, ",".join(map(str, row.tolist())), sep=",", file=file)
    return path


def added_megabytes(path: Path) -> float:
    """The peak that reading adds, in a process of its own (Linux only)."""
    return float(subprocess.check_output([sys.executable, "-c", ADDED_MEMORY, path]))


def rows(samples: int = SAMPLES, genes: int = GENES) -> Iterator[Row]:
    frame = study(samples, genes)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _csv(frame, frame.iloc[: samples // 10], "a row a sample", folder)
        yield from _csv(frame.T, frame.T.iloc[: genes // 10], "a row a gene", folder)
        yield from _other_formats(frame, folder)


def _csv(frame: pd.DataFrame, tenth: pd.DataFrame, way: str, folder: Path) -> Iterator[Row]:
    path, small = write_csv(frame, folder / "study.csv"), write_csv(tenth, folder / "tenth.csv")
    work = f"read a {len(frame):,} × {len(frame.columns):,} CSV, {way}"
    # In turns, so that a slow spell of the machine falls on both.
    turns = [[seconds(partial(read, path)) for read in (genesieve.read, pd.read_csv)] for _ in range(9)]
    ours, theirs = np.median(turns, 0)
    yield Row(work, f"{ours:.2f} s, {ours / theirs:.2f} of pandas.read_csv", "at most 1", ours <= theirs)
    added, matrix = added_megabytes(path), frame.size * 4 / 1e6
    measured = f"{added:.0f} MB, {added / matrix:.1f} times the float32 matrix"
    yield Row("memory that this adds", measured, "at most 4 times", added <= 4 * matrix)
    growth = ours / seconds(partial(genesieve.read, small), 3)
    yield Row("this over a tenth of its rows", f"{growth:.1f} times", "at most 12 times", growth <= 12)


def _other_formats(frame: pd.DataFrame, folder: Path) -> Iterator[Row]:
    with (folder / "study.csv").open("rb") as plain, gzip.open(folder / "study.csv.gz", "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)
    frame.T.to_parquet(folder / "study.parquet")
    anndata.AnnData(frame.astype(np.float32)).write_h5ad(folder / "study.h5ad")
    frame.T.iloc[:, : len(frame) // 10].to_excel(folder / "study.xlsx", engine="xlsxwriter")
    for extension in ("csv.gz", "parquet", "h5ad", "xlsx"):
        path = folder / f"study.{extension}"
        samples, genes = genesieve.read(path).values.shape
        yield Row(
            f"read {samples:,} × {genes:,} as {extension}", f"{seconds(partial(genesieve.read, path)):.2f} s"
        )
    data = genesieve.read(folder / "study.h5ad")
    yield Row("review that study, with its PCA", f"{seconds(partial(review, data)):.2f} s")
