"""A random study, written in any layout, dialect, encoding and order, reads back the same."""

import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genesieve
from tests.reading.layouts import LAYOUTS, Saving

SAMPLE_NAMES = ["S{}", "{:03}", "mouse {}", "GSM10{}", "pré-{}", "a,{};b", "={}+1"]
GENE_NAMES = ["G{}", "10050387{}", "{}_at", "ENSG0000{}.2", "1,{}-bis", "<b>{}</b>", "m{}"]
CLASSES = [["tumour", "normal"], ["null", "None", "wt"], ["contrôle", "traité"], ["0", "1"], ["ER+", "ER-"]]
DIALECTS = [(",", "."), ("\t", "."), (";", "."), (";", ","), ("\t", ",")]


@st.composite
def studies(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    samples, genes = draw(st.integers(6, 20)), draw(st.integers(4, 20))
    sample_name, gene_name, classes = (
        draw(st.sampled_from(each)) for each in (SAMPLE_NAMES, GENE_NAMES, CLASSES)
    )
    values = rng.normal(draw(st.sampled_from([0, 8, 5000])), 3, (samples, genes)).round(
        draw(st.sampled_from([0, 2]))
    )
    values[:, 1:][rng.random((samples, genes - 1)) < draw(st.sampled_from([0, 0.1]))] = np.nan
    return genesieve.Dataset(
        values=values.astype(np.float32),
        samples=[sample_name.format(at) for at in rng.permutation(samples)],
        genes=[gene_name.format(at) for at in rng.permutation(genes)],
        labels=rng.permutation(np.resize(classes, samples)),
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=25)
@given(
    data=studies(),
    dialect=st.sampled_from(DIALECTS),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    missing=st.sampled_from(["", "NA", "NaN"]),
    gzipped=st.booleans(),
)
def test_a_study_reads_back_the_same(
    tmp_path_factory, layout, data, dialect, line_end, encoding, quoting, missing, gzipped
):
    saving = Saving(tmp_path_factory.mktemp("study"), *dialect, line_end, encoding, quoting, missing, gzipped)
    back = genesieve.read(**layout(data, saving))
    assert (back.samples, back.genes) == (data.samples, data.genes)
    assert back.labels.tolist() == data.labels.tolist()
    np.testing.assert_array_equal(back.values, data.values)
