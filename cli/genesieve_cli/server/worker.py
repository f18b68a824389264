"""`genesieve worker`."""

import os
import signal
import socket
from argparse import Namespace

ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def work(arguments: Namespace) -> None:
    # Both before numpy and torch load: they read these once, and Ctrl-C would make a mess of their import.
    os.environ.update(dict.fromkeys(ONE_THREAD, "1"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    from genesieve.errors import InputError
    from genesieve_backend.runs import queue
    from genesieve_backend.startup import join
    from genesieve_backend.tables import Worker
    from genesieve_cli.server.opening import configured

    with configured(arguments) as config:
        site = join(config)
        if arguments.check:
            with site.sessions() as session:
                if not queue.count(session, queue.alive().where(Worker.host == socket.gethostname())):
                    raise InputError("No worker is alive on this machine: see its log, and start one.")
            return

        from genesieve_worker.supervisor import Supervisor

        Supervisor(site, arguments.workers, arguments.attached).run()
