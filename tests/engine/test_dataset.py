"""A study made by hand, as in a notebook."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from genesieve import Dataset, GeneSieve, InputError, analyze
from genesieve.outcome import outcome_of
from tests.studies import planted

CODES = np.arange(40) % 2


def test_a_data_frame_of_counts_gives_the_selectors_genes():
    frame = pd.DataFrame((2 ** planted().values).astype(int))
    ages, people = pd.Series(np.arange(40) + 20), np.arange(40) // 2
    data = Dataset(frame, frame.index, frame.columns, ages, subjects=people, batches=people % 2)
    result = analyze(data, workers=1, n_genes=4, repeats=1)
    selected = GeneSieve(4).fit(frame, ages, people).selected_
    assert [gene.gene for gene in result.genes] == list(map(str, selected))
    assert result.study.subjects == 20 and result.batches.batches == ["0", "1"]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (CODES, ["0", "1"]),
        (CODES > 0, ["False", "True"]),
        (pd.Series(CODES, dtype="Int64"), ["0", "1"]),
        (pd.Series(["a", "None"] * 20, index=range(40, 0, -1)), ["None", "a"]),
        (pd.Categorical(np.arange(40) % 11 + 10), list(map(str, range(10, 21)))),
        (np.arange(40), ["label"]),
        (pd.Series(np.arange(40) / 3, dtype=object), ["label"]),
    ],
)
def test_labels_are_classes_or_a_quantity(labels, names):
    assert outcome_of(replace(planted(), labels=labels)).names == names


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_missing_label_is_not_a_class(dtype):
    with pytest.raises(InputError, match="have no label"):
        outcome_of(replace(planted(), labels=pd.Series(["a", "b", "b", None] * 10, dtype=dtype)))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"values": planted().values.T}, "40 samples for values of 200 samples x 40 genes"),
        ({"values": [["a"]]}, "not a matrix"),
        ({"values": np.ones(40)}, "not a matrix"),
        ({"labels": np.tile(CODES, 2)}, "80 labels"),
        ({"subjects": ["P"]}, "1 subjects"),
    ],
)
def test_parts_that_do_not_fit_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        replace(planted(), **given)
