"""A study once read: saving it, reviewing it, and the example."""

import hashlib
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

import genesieve
from genesieve.example import example_files, is_example
from genesieve.reading.review import review
from tests.reading.tables import WIDE, refused
from tests.studies import planted


@pytest.mark.parametrize(
    "labels", [{}, {"label": ""}, {"label": "TP53"}], ids=["classes", "none", "a quantity"]
)
def test_a_saved_study_is_the_same_and_memory_mapped(read, tmp_path, labels):
    data = read(WIDE + "S1,a,1.5,,3\n", **labels)
    data.save(tmp_path / "saved")
    back = genesieve.Dataset.load(tmp_path / "saved")
    np.testing.assert_equal(vars(back), vars(data))
    assert isinstance(back.values.base, np.memmap)
    assert not back.values.flags.writeable


def test_a_study_from_a_newer_version_is_refused(tmp_path):
    planted().save(tmp_path)
    saved = json.loads((tmp_path / "dataset.json").read_text())
    (tmp_path / "dataset.json").write_text(json.dumps(saved | {"format_version": 99}))
    with refused("newer genesieve"):
        genesieve.Dataset.load(tmp_path)


def test_the_source_has_the_files_hash_and_only_what_the_user_set(read):
    data = read(WIDE, scale="logged")
    assert data.source.sha256 == hashlib.sha256(WIDE.encode()).hexdigest()
    shown = review(data)
    assert shown.given == {"scale": "logged"}
    assert (shown.options.label, shown.options.orientation, shown.options.outcome) == (
        "label",
        "samples-in-rows",
        "classes",
    )


def test_the_review_is_strict_json(read):
    text = review(read(WIDE.replace("6.25", "").replace("1.5", "0.1"))).model_dump_json()
    shown = json.loads(text, parse_constant=pytest.fail)
    assert shown["corner"]["values"][:2] == [[0.1, 5, 9], [2, None, 10]]
    assert (shown["n_samples"], shown["n_genes"], shown["classes"]) == (4, 3, {"a": 2, "b": 2})


def test_the_reviews_pca_is_scikit_learns():
    data = planted()
    pca, reference = review(data).pca, PCA(2, svd_solver="full")
    np.testing.assert_allclose(
        np.abs([pca.x, pca.y]).T, np.abs(reference.fit_transform(data.values)), atol=2e-3
    )
    np.testing.assert_allclose(pca.explained, reference.explained_variance_ratio_, rtol=1e-4)


def test_the_pca_is_of_some_samples_where_there_are_many_and_absent_where_nothing_varies():
    data = planted(samples=1500, genes=20, classes=None)
    shown = review(data)
    assert len(shown.pca.x) == len(shown.pca.labels) == 1000
    assert (shown.classes, shown.quantity.maximum) == (None, data.labels.max())
    assert review(replace(data, values=np.ones_like(data.values))).pca is None


def test_the_example(read):
    data = genesieve.read(**example_files())
    assert (data.values.shape, review(data).classes) == ((38, 3051), {"ALL": 27, "AML": 11})
    assert data.descriptions[data.genes.index("M27891_at")].startswith("CST3 Cystatin C")
    assert is_example(data.source)
    assert not is_example(read(WIDE).source)


def test_reading_text_loads_no_heavy_library():
    program = """
import sys, genesieve, genesieve.example, genesieve.reading.review
genesieve.reading.review.review(genesieve.read(**genesieve.example.example_files()))
print(*{"pandas", "scipy", "sklearn", "torch"} & sys.modules.keys(), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b""
