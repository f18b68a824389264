"""One `default` fit of leukemia against other selectors, each on one thread. Needs the `rivals` extra."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.svm import SVC

import genesieve
from benchmarks.harness import Row, seconds, study_file, yardstick
from genesieve.selection.device import one_thread


def rows() -> Iterator[Row]:
    from boruta import BorutaPy
    from lassonet import LassoNetClassifier
    from mrmr import mrmr_classif

    data = genesieve.read(study_file("leukemia"))
    z, y = (
        yardstick("quality").standardised(data.values, slice(None)),
        np.unique(data.labels, return_inverse=True)[1],
    )
    forest = RandomForestClassifier(max_depth=5, class_weight="balanced")
    slow = {
        "mrmr-selection": lambda: mrmr_classif(
            pd.DataFrame(z), pd.Series(y), 50, n_jobs=1, show_progress=False
        ),
        "Boruta": lambda: BorutaPy(forest, n_estimators="auto", random_state=0).fit(z, y),
        "LassoNet": lambda: LassoNetClassifier(
            hidden_dims=(16,), verbose=0, torch_seed=0, random_state=0
        ).path(z, y),
    }
    quick = {
        "scikit-learn's RFE, a linear SVM": lambda: RFE(
            SVC(kernel="linear"), n_features_to_select=50, step=0.1
        ).fit(z, y),
        "F-test": lambda: SelectKBest(k=50).fit(z, y),
    }
    with one_thread(), warnings.catch_warnings(action="ignore"):
        ours = seconds(lambda: genesieve.GeneSieve().fit(data.values, y), 7)
        yield Row("genesieve", f"{ours:.3f} s")
        for name, work in (slow | quick).items():
            taken = seconds(work, 1 if name in slow else 7)
            aim = ("50 times", taken / ours >= 50) if name in slow else ()
            yield Row(name, f"{taken:.3g} s, {taken / ours:,.2f} times ours", *aim)
