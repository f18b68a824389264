"""What each command of a server starts with."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from genesieve.errors import InputError
from genesieve_backend import logs
from genesieve_backend.config import Config
from genesieve_backend.errors import DISK_FULL, is_disk_full


@contextmanager
def configured(arguments: Namespace) -> Iterator[Config]:
    os.umask(0o077)
    os.environ["PYTHONSAFEPATH"] = "1"  # the processes that we start import nothing from the current folder
    logs.configure()
    try:
        yield Config.load(data_dir=arguments.data_dir)
    except OperationalError as error:
        reason = str(error.orig).splitlines()[0]
        away = f"The database does not answer ({reason}): start it, or correct GENESIEVE_DATABASE_URL."
        raise InputError(DISK_FULL if is_disk_full(error) else away) from None
