"""The genesieve command, whose workers meet what a test has laid in the folder RIG.

A part notes its start in `journal`. It stays silent while there is a file `hold-PART`, and its process
is killed, as for lack of memory, if there is a file `kill-PART`.
"""

import os
import signal
import sys
import time
from pathlib import Path

from genesieve.analysis import Analysis
from genesieve_cli.main import main

compute = Analysis.compute


def rigged(job, part, *progress):
    if progress:  # not the warm-up
        rig = Path(os.environ["RIG"])
        with (rig / "journal").open("a") as journal:
            print(part, os.getpid(), file=journal)
        if (rig / f"kill-{part}").exists():
            os.kill(os.getpid(), signal.SIGKILL)
        while (rig / f"hold-{part}").exists():
            time.sleep(0.02)
    return compute(job, part, *progress)


Analysis.compute = rigged

if __name__ == "__main__":
    sys.exit(main())
