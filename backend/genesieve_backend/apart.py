"""Heavy work for a request, in a process of its own.

Reading a file would hold the API's interpreter, and may use up the memory. It does not go through the
queue either, where it would wait behind a long part.
"""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, TypeVar

from genesieve.errors import InputError
from genesieve_backend.errors import DISK_FULL, Refusal, is_disk_full

P = ParamSpec("P")
T = TypeVar("T")

DIED = (
    "The server was stopped while working on this file, most likely for lack of memory: "
    "try a smaller file, or a machine with more."
)
PRELOADED = [
    __name__,
    "genesieve_backend.datasets.reader",
    "genesieve_backend.pathways.enriching",
    "genesieve_backend.predictions.scoring",
    "charset_normalizer",
    "pyarrow.compute",
]

_turns = threading.Semaphore(4)
_processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")


def apart(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a module-level function in a fresh process, and wait. Its InputError is raised here."""
    _processes.set_forkserver_preload(PRELOADED)
    with _turns:
        answers, sender = _processes.Pipe(duplex=False)
        process = _processes.Process(  # type: ignore[attr-defined]
            target=_answer, args=(sender, function, args, kwargs), daemon=True
        )
        with answers:
            with sender:
                process.start()
            try:
                outcome, value = answers.recv()
            except (EOFError, OSError):
                outcome, value = "refused", (413, DIED)
        process.join()
    if outcome == "input":
        raise InputError(*value)
    if outcome == "refused":
        raise Refusal(*value)
    if outcome == "crashed":
        raise RuntimeError(value)
    answer: T = value
    return answer


def _answer(sender: Connection, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this process
    try:
        sender.send(("returned", function(*args, **kwargs)))
    except InputError as error:
        sender.send(("input", (str(error), error.option, error.choices)))
    except MemoryError:
        sender.send(("refused", (413, DIED)))
    except Exception as error:
        sender.send(
            ("refused", (507, DISK_FULL)) if is_disk_full(error) else ("crashed", traceback.format_exc())
        )
