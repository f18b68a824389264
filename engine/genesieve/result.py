"""What a run found. Arrays follow the order of `study.samples`, `genes` and `outcome.names`."""

import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from genesieve.alignment import Reference
from genesieve.dataset import Dataset, Source
from genesieve.model import Model
from genesieve.outcome import Outcome
from genesieve.records import Doubles, Floats, Indices, Packed, Record, load
from genesieve.settings import Scale, Settings

if TYPE_CHECKING:
    import shap

FORMAT_VERSION = 1


@cache
def versions() -> dict[str, str]:
    libraries = "genesieve", "torch", "numpy", "scikit-learn", "imbalanced-learn", "shap"
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


class Study(Record):
    """The data that a result is about, without the matrix."""

    samples: list[str]
    genes: list[str]  # all of the upload's
    symbols: list[str] | None
    subjects: int
    label: str | None
    scale: Scale
    notes: list[str]
    source: Source

    @classmethod
    def of(cls, data: Dataset, scale: Scale | None = None) -> "Study":
        return cls(
            samples=data.samples,
            genes=data.genes,
            symbols=data.symbols,
            subjects=len(set(data.subjects or data.samples)),
            label=data.label,
            scale=scale or data.scale,
            notes=data.notes,
            source=data.source,
        )


class Evaluation(Record):
    """How well held-out samples were predicted."""

    score: float  # by `outcome.metric`: balanced accuracy, or R² for a quantity
    interval: tuple[float, float]  # 95%
    chance: float
    better_than_chance: bool
    # Classes: accuracy, balanced_accuracy, auc, f_score, precision, recall, sensitivity, specificity.
    # A quantity: r2, correlation, rmse, mae.
    metrics: dict[str, float]


class StandIn(Record):
    """A gene that was not selected, and is represented by a selected one."""

    gene: str
    symbol: str
    correlation: float


class Gene(Record):
    rank: int
    gene: str
    symbol: str  # empty where unknown
    description: str
    # Of expression with SHAP value in the final model: toward the "up" class, or of many the one moved most.
    correlation: float
    intensity: float  # eq. 2; sums to 1 over the list
    core: bool
    iteration: int  # in which it was selected, from 1
    cluster: int  # numbered from 1, in order of rank
    frequency: float  # share of the folds that chose it
    cluster_frequency: float  # share of the folds that chose any gene of its cluster
    direction: Literal["up", "down"]  # in the "up" class against the rest; with a rising quantity
    effect_size: float  # Cohen's d of the "up" class against the rest; Pearson's r with a quantity
    effects: list[float]  # the same for each of `outcome.names`
    marker_of: str  # the class that it sets apart best; empty for a quantity
    stand_ins: list[StandIn]  # most correlated first


class InLoop(Record):
    """The paper's figure: cross-validation on genes already chosen from the same samples. Optimistic."""

    score: float
    interval: tuple[float, float]


class Iteration(Record):
    number: int
    selected: int  # genes added to the list
    own: Evaluation | None  # this iteration's model; None where too few folds got this far
    panel: Evaluation  # a model on the genes gathered so far
    in_loop: InLoop


class PanelSize(Record):
    size: int
    held_out: Evaluation


class Explanation(Record):
    """The final model on the study's own samples."""

    expression: Packed  # samples x genes, on the log-like scale; NaN where missing
    z: Packed  # samples x genes, as the model sees them
    # samples x genes x outputs. For a class, on the logit against the mean of the other classes'.
    shap: Packed
    base: Floats  # an output each: with a sample's SHAP values it sums to the model's output
    beta: float  # the rule's threshold on correlation; that on intensity is 1 / len(genes)


class CorrelationMap(Record):
    """The selected genes and their closest stand-ins, cluster by cluster."""

    genes: Indices  # into `study.genes`
    clusters: Indices  # of each, as in `Gene.cluster`
    matrix: Packed


class BatchCheck(Record):
    batches: list[str]
    table: Doubles  # batches x outcome.names: sample counts; for a quantity, its mean
    association: float  # 0 to 1: Cramér's V, or the correlation ratio for a quantity
    p_value: float
    confounded: bool
    held_out: Evaluation | None  # leaving one batch out; None where none can be, or only of one class
    skipped: list[str]  # batches without which the rest is too little to train on


class PermutationTest(Record):
    scores: list[float]
    p_value: float


class Result(Record):
    format_version: int = FORMAT_VERSION
    versions: dict[str, str]
    settings: Settings
    recipe: dict[str, Any]  # the fields of `selection.recipe.Recipe`, as this run had them
    stopped: str  # why the loop did, in a sentence
    notes: list[str]  # what the user should know about this run
    study: Study
    outcome: Outcome
    genes: list[Gene]  # best first
    held_out: Evaluation
    predictions: Packed  # held-out; repeats x samples x outputs: probabilities, or the quantity
    weights: Packed  # of each sample in the scores: a subject's replicates share one
    baseline: Evaluation  # an F-test with a linear model, on the same folds
    iterations: list[Iteration]
    final_in_loop: InLoop
    sizes: list[PanelSize]
    compact: PanelSize  # each fold chose its own size, so the score is honest; `size` is their median
    stability: float  # Nogueira's index over the folds' lists
    explanation: Explanation
    correlations: CorrelationMap
    dropped: Indices  # into `study.genes`: constant or mostly missing, so never analysed
    batches: BatchCheck | None
    permutations: PermutationTest | None
    model: Model
    reference: Reference  # what new samples are checked against, and aligned to

    def to_shap(self, output: str | None = None) -> "shap.Explanation":
        """For `shap.plots`: toward the named class, by default the "up" class."""
        import shap

        index = self.outcome.up if output is None else self.outcome.names.index(output)
        return shap.Explanation(
            values=self.explanation.shap[:, :, index],
            base_values=self.explanation.base[[index] * len(self.study.samples)],
            data=self.explanation.expression,
            feature_names=[gene.symbol or gene.gene for gene in self.genes],
        )

    def save(self, folder: str | Path) -> None:
        """Write the tables, the report and the result itself, which `Result.load` reads back."""
        from genesieve.downloads import save

        save(self, Path(folder))

    @classmethod
    def load(cls, folder: str | Path) -> "Result":
        return load(cls, Path(folder) / "result.json", FORMAT_VERSION)
