"""What one reading was asked, and the account that it keeps of itself."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from genesieve.dataset import SetAside
from genesieve.options import ReadOptions
from genesieve.reading.cells import plain
from genesieve.reading.limits import Limits
from genesieve.reading.vocabulary import LABEL, is_header


@dataclass
class Ledger:
    options: ReadOptions
    known_genes: frozenset[str] = frozenset()  # a trained model's genes, where these are new samples for it
    limits: Limits = field(default_factory=Limits)
    decided: dict[str, Any] = field(default_factory=dict)  # the options in effect, where they may differ
    notes: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    worksheets: list[str] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)

    @cached_property
    def named(self) -> set[str]:
        """The columns that the options speak of, in plain spelling."""
        options = self.options
        return {
            plain(name) for name in (options.label, options.subject, options.batch, *options.keep) if name
        }

    def may_describe(self, name: str) -> bool:
        """Whether a line, by its name, may describe samples or genes, and so must keep its exact text."""
        spelled = plain(name)
        return name.startswith(("_", "#")) or spelled in self.named or is_header(spelled)

    def is_label(self, spelled: str) -> bool:
        return spelled == plain(self.options.label) if self.options.label else bool(LABEL.fullmatch(spelled))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
