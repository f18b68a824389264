"""Where torch computes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from threadpoolctl import ThreadpoolController

from genesieve.errors import InputError

WORTH_A_CARD = 5_000_000  # values; below this a fit is bound by the cost of launching kernels


def choose_device(setting: str, values: int) -> torch.device:
    """`values` is the size of the matrix."""
    if setting == "cpu" or (setting == "auto" and values < WORTH_A_CARD):
        return torch.device("cpu")
    if torch.cuda.is_available():
        return torch.device("cuda")
    if setting == "cuda":
        raise InputError("No CUDA card was found: set the device to auto or cpu.", "device")
    return torch.device("cpu")


def is_out_of_memory(error: RuntimeError) -> bool:
    """Only torch's allocator has its own error: a full card also fails in starting CUDA or cuBLAS."""
    return isinstance(error, torch.OutOfMemoryError) or any(
        words in str(error) for words in ("CUDA error: out of memory", "_STATUS_ALLOC_FAILED")
    )


@cache
def _pools() -> Any:
    import scipy.linalg  # noqa: F401  # it brings its own BLAS, which must be loaded to be found

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums round differently on more threads, and a busy machine runs them far slower."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _pools().limit(limits=1):
            yield
    finally:
        torch.set_num_threads(threads)
