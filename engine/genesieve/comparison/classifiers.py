"""The classifiers. Each is fitted to `z` and predicts `unseen`: samples x outputs.

Rows are ranked by balanced accuracy, so every class is given the same weight in training.
"""

from typing import Any

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier

from genesieve.comparison.task import Task
from genesieve.outcome import Classes
from genesieve.records import Array
from genesieve.validation.folds import deal


def linear(z: Array, unseen: Array, task: Task) -> Array:
    """The model of a run's own baseline: logistic regression, or ridge for a quantity."""
    return task.outcome.linear_predictions(z, unseen)


def majority(z: Array, unseen: Array, task: Task) -> Array:
    return _as_outputs(np.full(len(unseen), np.bincount(task.y).argmax()), task)


def svm(z: Array, unseen: Array, task: Task) -> Array:
    return _predictions(task.either(SVC, SVR)(), z, unseen, task)


def linear_svm(z: Array, unseen: Array, task: Task) -> Array:
    return _predictions(SVC(kernel="linear"), z, unseen, task)


def random_forest(z: Array, unseen: Array, task: Task) -> Array:
    forest = task.either(RandomForestClassifier, RandomForestRegressor)(random_state=task.seed)
    return _predictions(forest, z, unseen, task)


def bagging(z: Array, unseen: Array, task: Task) -> Array:
    return _predictions(BaggingClassifier(n_estimators=50, random_state=task.seed), z, unseen, task)


def boosting(z: Array, unseen: Array, task: Task) -> Array:
    """Each tree has a leaf for every class. A stump can name only two, and boosting stalls on more."""
    tree = DecisionTreeClassifier(max_leaf_nodes=len(task.outcome.names))
    return _predictions(AdaBoostClassifier(tree, random_state=task.seed), z, unseen, task)


def voting(z: Array, unseen: Array, task: Task) -> Array:
    return _predictions(VotingClassifier(_members(task)), z, unseen, task)


def stacking(z: Array, unseen: Array, task: Task) -> Array:
    folds = np.clip(task.outcome.most_folds(task.subjects), 2, 3)
    inner = PredefinedSplit(deal(task.outcome, task.subjects, folds, np.random.default_rng(task.seed)))
    return _predictions(StackingClassifier(_members(task), cv=inner), z, unseen, task)


def _members(task: Task) -> list[tuple[str, Any]]:
    return [
        ("logistic", LogisticRegression(max_iter=500)),
        ("svm", SVC()),
        ("forest", RandomForestClassifier(50, random_state=task.seed)),
    ]


def _predictions(estimator: Any, z: Array, unseen: Array, task: Task) -> Array:
    return _as_outputs(estimator.fit(z, task.y, sample_weight=task.outcome.weights()).predict(unseen), task)


def _as_outputs(predicted: Array, task: Task) -> Array:
    """From the terms of `task.y` to a vote for each class, or to the quantity in its own units."""
    if isinstance(task.outcome, Classes):
        return np.eye(len(task.outcome.names)).take(predicted, axis=0)
    offset, factor = task.outcome.units()
    return offset + factor * predicted[:, None]
