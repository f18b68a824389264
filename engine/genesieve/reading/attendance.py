"""Which samples stay in a study, with an account of those that are left out."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from genesieve.errors import InputError
from genesieve.reading.labels import MOST_LISTED, spelling
from genesieve.reading.ledger import Ledger
from genesieve.records import Array
from genesieve.words import counted, some

MANY_GENES = 100  # with fewer, a sample of zeros alone may be real


class Attendance:
    def __init__(self, samples: list[str], ledger: Ledger) -> None:
        self.samples, self.ledger = samples, ledger
        self.rows = list(range(len(samples)))

    def of(self, cells: list[str]) -> list[str]:
        return [cells[at] for at in self.rows]

    def leave_out(self, reason: str, leaving: Iterable[bool]) -> None:
        """`leaving` has a flag for every sample of the file."""
        flags = list(leaving)
        if gone := [self.samples[at] for at in self.rows if flags[at]]:
            self.rows = [at for at in self.rows if not flags[at]]
            if not self.rows:
                raise InputError(f"No sample is left without those {reason}: check the files and the label.")
            self.ledger.left_out[reason] = gone
            self.ledger.note(f"Left out {counted(len(gone), 'sample')} {reason}: {some(gone)}.")

    def leave_out_empty(self, values: Array, genes: list[str]) -> None:
        """Infinite values become missing on the way, in place."""
        low, high = np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)
        if np.isinf([low, high]).any():
            infinite = np.isinf(values)
            values[infinite] = np.nan
            row, column = divmod(int(infinite.argmax()), len(genes))
            many = counted(int(infinite.sum()), "infinite value")
            self.ledger.note(f"Read {many} as missing, such as {genes[column]} of {self.samples[row]}.")
            low, high = np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)
        is_zero = (low == 0) & (high == 0) & (len(genes) >= MANY_GENES)
        self.leave_out("with no values", np.isnan(high) | is_zero)

    def keep(self, name: str, cells: list[str], wanted: list[str]) -> None:
        spelled, kept = list(map(spelling, cells)), set(map(spelling, wanted))
        if unknown := [value for value in wanted if spelling(value) not in spelled]:
            values = [value for value, _ in Counter(filter(None, cells)).most_common(MOST_LISTED)]
            remedy = f"keep some of {some(values, 8)}"
            raise InputError(f"No sample has {name} {unknown[0]}: {remedy}.", "keep", values)
        self.leave_out(f"with another {name}", (value not in kept for value in spelled))
