"""A CUDA card against this machine's CPU. Needs only the engine and its numeric libraries."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

import genesieve
from benchmarks.harness import Row, seconds


def study(samples: int, genes: int) -> genesieve.Dataset:
    y = np.arange(samples) % 2
    values = np.random.default_rng(0).standard_normal((samples, genes), dtype="float32")
    values[:, :100] += 0.3 * y[:, None]
    return genesieve.Dataset(
        values, list(map(str, range(samples))), list(map(str, range(genes))), y.astype(str)
    )


def rows() -> Iterator[Row]:
    if not torch.cuda.is_available():
        yield Row("no CUDA card here", "not run")
        return
    big, wide = study(5_000, 20_000), study(500, 20_000)
    cpu, cuda = (genesieve.GeneSieve(device=name).fit(big.values, big.labels) for name in ("cpu", "cuda"))
    yield Row("genes that both devices select", f"{len(set(cpu.selected_) & set(cuda.selected_))} of 50")
    jobs = {
        "a run of 5,000 x 20,000": partial(genesieve.analyze, big),
        "Tong's grid on 500 x 20,000": partial(
            genesieve.compare, wide, tong=True, only=["majority"], repeats=1
        ),
    }
    for name, job in jobs.items():
        gain = seconds(partial(job, device="cpu", workers=2)) / seconds(
            partial(job, device="cuda", workers=1)
        )
        yield Row(
            f"{name}, {torch.cuda.get_device_name()}", f"{gain:.1f} times two cores", "10 times", gain >= 10
        )
