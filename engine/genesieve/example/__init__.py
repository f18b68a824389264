"""A real study to try: the training set of Golub et al. (1999). NOTICE.md gives its origin and licence."""

import hashlib
from pathlib import Path

from genesieve.dataset import Source

NAME = "Leukaemia (Golub 1999)"
CREDIT = (
    "Golub et al. (1999), Science 286:531-537, as prepared for Bioconductor's multtest (LGPL-3.0-or-later)."
)


def example_files() -> dict[str, Path]:
    """The matrix and its gene descriptions, as arguments for `genesieve.read`."""
    folder = Path(__file__).parent
    return {"matrix": folder / "golub.csv.gz", "annotation": folder / "golub-genes.csv.gz"}


def is_example(source: Source) -> bool:
    return source.sha256 == hashlib.sha256(example_files()["matrix"].read_bytes()).hexdigest()
