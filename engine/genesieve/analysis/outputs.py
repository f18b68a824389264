"""What the parts of a run hand to its assembly. Genes are columns of the study's matrix."""

from genesieve.jobs import Output
from genesieve.model import Model
from genesieve.records import Floats, Indices, Packed, Record
from genesieve.result import InLoop


class Whole(Record):
    """The fit on all samples."""

    model: Model
    batches: list[Indices]  # the genes selected in each iteration
    in_loop: list[InLoop]  # of each iteration, then of the final model
    clusters: list[Indices]  # that hold a selected gene, in order of rank
    shap: Packed
    base: Floats
    dropped: Indices


class HeldOut(Record):
    """One fold's genes, and its predictions: each is held-out samples x outputs."""

    genes: Indices
    final: Floats
    baseline: Floats
    own: list[Floats]  # by each iteration's model
    panel: list[Floats]  # by the genes gathered up to each iteration
    sizes: dict[int, Floats]  # by the best so many genes
    compact: int


class Part(Output):
    whole: Whole | None = None
    fold: HeldOut | None = None
    batch: Floats | None = None  # predictions for the batch left out
    shuffle: float | None = None  # the held-out score under shuffled labels
    note: str | None = None
