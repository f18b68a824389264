"""Whether a site, plate or study could pass for the label."""

from collections.abc import Sequence

import numpy as np

from genesieve.dataset import Dataset
from genesieve.errors import InputError
from genesieve.records import Array
from genesieve.result import BatchCheck
from genesieve.validation.design import Design, Fold
from genesieve.validation.intervals import SIGNIFICANT

STRONG = 0.3


def batch_folds(data: Dataset, design: Design) -> dict[str, Fold]:
    """A fold for each batch without which enough is left to train on."""
    if data.batches is None:
        return {}
    batches, folds = np.array(data.batches), {}
    if len(set(data.batches)) < 2:
        raise InputError("Every sample is of one batch: choose another batch column, or none.", "batch")
    if len(set(data.batches)) == len(batches):
        raise InputError("Every sample is a batch of its own: choose another batch column, or none.", "batch")
    for name in sorted(set(data.batches)):
        test = np.flatnonzero(batches == name)
        train = np.flatnonzero(~np.isin(design.subjects, design.subjects[test]))
        if len(train) and _can_train(design, train):
            folds[name] = Fold(train, test)
    return folds


def check_batches(data: Dataset, design: Design, predictions: Sequence[Array]) -> BatchCheck | None:
    """`predictions` are those of `batch_folds`."""
    if data.batches is None:
        return None
    names, batches = np.unique(data.batches, return_inverse=True)
    # Replicates, which repeat a subject's batch and label, are no further evidence that the two are linked.
    _, distinct = np.unique(np.c_[design.subjects, batches, design.outcome.y], axis=0, return_index=True)
    _, association, p_value = design.outcome.take(distinct).against(batches[distinct])
    folds = batch_folds(data, design)
    # One class alone is predicted perfectly by always answering it.
    can_score = len({label for fold in folds.values() for label in design.outcome.y[fold.test]}) > 1
    return BatchCheck(
        batches=names.tolist(),
        table=design.outcome.against(batches)[0],
        association=association,
        p_value=p_value,
        confounded=association >= STRONG and p_value < SIGNIFICANT,
        held_out=design.evaluate(design.pool(predictions, list(folds.values()))) if can_score else None,
        skipped=[name for name in names.tolist() if name not in folds],
    )


def _can_train(design: Design, rows: Array) -> bool:
    try:
        design.outcome.take(rows).check(design.subjects[rows], folds=2)
    except InputError:
        return False
    return True
