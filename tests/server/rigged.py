"""The genesieve command, whose workers meet what a test has laid in the folder RIG.

A part notes its start in `journal`. It stays silent while there is a file `hold-PART`, and its process
is killed, as for lack of memory, if there is a file `kill-PART`. RIG_CARDS pretends to CUDA cards.
"""

import os
import signal
import sys
import time
from pathlib import Path

from genesieve.analysis import Analysis
from genesieve_cli.main import main
from genesieve_worker import supervisor

compute = Analysis.compute


def rigged(job, part, *progress):
    if progress:  # not the warm-up
        rig = Path(os.environ["RIG"])
        with (rig / "journal").open("a") as journal:
            print(part, os.getpid(), file=journal)
        (rig / f"card-{part}").write_text(os.environ.get("CUDA_VISIBLE_DEVICES", ""))
        if (rig / f"kill-{part}").exists():
            os.kill(os.getpid(), signal.SIGKILL)
        while (rig / f"hold-{part}").exists():
            time.sleep(0.02)
    return compute(job, part, *progress)


Analysis.compute = rigged
if "RIG_CARDS" in os.environ:
    supervisor._cards = lambda: os.environ["RIG_CARDS"].split(",")

if __name__ == "__main__":
    sys.exit(main())
