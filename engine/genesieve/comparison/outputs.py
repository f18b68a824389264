"""What a part of a comparison yields."""

from genesieve.jobs import Output
from genesieve.records import Floats, Indices, Record


class Attempt(Record):
    """One method on one set of training samples."""

    predictions: Floats | None = None  # of the held-out samples, where there are any
    genes: Indices | None = None  # columns of the matrix, best first, where the method gives a list
    seconds: float = 0.0
    error: str | None = None


class Part(Output):
    attempts: dict[str, Attempt]  # by the method's key
    note: str | None = None
