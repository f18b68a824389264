"""How much may be read. Each limit can be changed with an environment variable."""

import os

from genesieve.errors import InputError

DEFAULTS = {"MAX_FILE_BYTES": 4_000_000_000, "MAX_VALUES": 500_000_000, "MAX_GENES": 1_000_000}


class Limits:
    def __init__(self) -> None:
        self.max_file_bytes = _setting("MAX_FILE_BYTES")
        self.max_values = _setting("MAX_VALUES")
        self.max_genes = _setting("MAX_GENES")
        # Before the orientation is known, either side may be the samples, and some lines are not genes.
        self.max_side = max(self.max_genes, DEFAULTS["MAX_GENES"]) + 1000

    def check_bytes(self, name: str, size: int) -> None:
        if size > self.max_file_bytes:
            raise _past(name, f"{self.max_file_bytes:,} bytes, packed or unpacked", "MAX_FILE_BYTES")

    def check_table(self, name: str, rows: int, columns: int) -> None:
        """Refuse a table by its outline, before its values are read."""
        if max(rows, columns) > self.max_side:
            raise _past(name, f"{self.max_genes:,} genes", "MAX_GENES")
        if max(0, rows - 2) * max(0, columns - 2) > self.max_values:
            raise _past(name, f"{self.max_values:,} values", "MAX_VALUES")

    def check_matrix(self, name: str, samples: int, genes: int) -> None:
        if genes > self.max_genes:
            raise _past(name, f"{self.max_genes:,} genes", "MAX_GENES")
        if samples * genes > self.max_values:
            raise _past(name, f"{self.max_values:,} values", "MAX_VALUES")


def _setting(name: str) -> int:
    text = os.environ.get(f"GENESIEVE_{name}") or str(DEFAULTS[name])
    if not text.isdecimal():
        raise InputError(f"GENESIEVE_{name} is {text!r}: set it to a whole number.")
    return int(text)


def _past(name: str, limit: str, setting: str) -> InputError:
    return InputError(f"{name} is past the limit of {limit}: use part of it, or raise GENESIEVE_{setting}.")
