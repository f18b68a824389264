"""One log format for the API and the workers. Requests are not logged: the sign-in link holds a token."""

import logging


def configure() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for package in ("genesieve_backend", "genesieve_worker", "genesieve_cli"):
        logging.getLogger(package).setLevel(logging.INFO)
