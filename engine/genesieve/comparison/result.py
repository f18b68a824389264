"""What a comparison found."""

from pathlib import Path

from genesieve.comparison.methods import Group
from genesieve.comparison.settings import CompareSettings
from genesieve.outcome import Outcome
from genesieve.records import Record, load
from genesieve.result import Study
from genesieve.validation.intervals import SIGNIFICANT

FORMAT_VERSION = 1


class ListedGene(Record):
    gene: str
    symbol: str = ""  # empty where unknown
    description: str = ""


class SharedGene(ListedGene):
    selectors: list[str]  # those whose lists hold it, as in `Overlap.selectors`


class Row(Record):
    """One method. Every score is held-out, and None where it does not apply or the method failed."""

    key: str  # fit for file names
    name: str
    group: Group
    representation: str  # none, autoencoder, dbn or pca
    selector: str
    classifier: str
    error: str | None = None  # why it failed, in a sentence

    score: float | None = None  # by `outcome.metric`: `balanced_accuracy`, or `r2` for a quantity
    interval: tuple[float, float] | None = None  # of the score, 95%
    better_than_chance: bool | None = None
    p_value: float | None = None  # paired with the leader, which has none; Benjamini-Hochberg corrected
    accuracy: float | None = None
    balanced_accuracy: float | None = None
    f_score: float | None = None  # these three are weighted by class size, as Tong's are
    precision: float | None = None
    recall: float | None = None
    r2: float | None = None

    stability: float | None = None  # Nogueira's index over the folds' gene lists
    seconds: float | None = None  # of the median fit, with the steps that it shares counted in full
    genes: list[ListedGene] | None = None  # chosen on all samples, best first; learned features are not genes

    @property
    def is_behind(self) -> bool:
        """Whether the leader is ahead of it by more than noise."""
        return self.p_value is not None and self.p_value < SIGNIFICANT


class Overlap(Record):
    """The distinct gene lists: rows that differ only in their classifier have the same one."""

    selectors: list[str]  # as in `Row.selector`
    names: list[str]
    shared: list[list[int]]  # genes in both lists; a list's length on the diagonal


class Comparison(Record):
    format_version: int = FORMAT_VERSION
    versions: dict[str, str]
    settings: CompareSettings
    notes: list[str]  # what the user should know about this comparison
    study: Study
    outcome: Outcome
    chance: float  # the score of guessing
    better_than_chance: bool  # the leader, allowing that it is the best of many
    verdict: str  # one sentence: who leads, and whether by more than noise
    rows: list[Row]  # best first; those that failed come last
    overlap: Overlap
    consensus: list[SharedGene]  # in more than half of the lists, and at least two; most shared first

    def save(self, folder: str | Path) -> None:
        """Write the tables, the report and the comparison itself, which `Comparison.load` reads back."""
        from genesieve.downloads import save

        save(self, Path(folder))

    @classmethod
    def load(cls, folder: str | Path) -> "Comparison":
        return load(cls, Path(folder) / "comparison.json", FORMAT_VERSION)
