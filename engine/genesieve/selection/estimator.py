"""The method as a scikit-learn selector."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from genesieve.dataset import are_class_numbers, is_categorical
from genesieve.errors import InputError
from genesieve.options import ReadOptions
from genesieve.outcome import Classes, Outcome, Quantity
from genesieve.records import Array
from genesieve.selection.device import one_thread
from genesieve.selection.sieve import Training, select
from genesieve.settings import Settings


class GeneSieve(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Selects `n_genes` columns of a samples x genes matrix, which it prepares itself.

    The parameters are those of `Settings`, with `random_state` for the seed, and `scale` and `outcome`
    as in `genesieve.read`. After `fit`, `selected_` holds the columns, best first, and `model_` the
    final network. It reports no accuracy: cross-validate a Pipeline, or call `genesieve.analyze`.

    Numbers in `y` are classes when they are whole and of at most 10 values, and otherwise a quantity,
    unless `y` is categorical or `outcome` says which.
    """

    def __init__(
        self,
        n_genes: int = 50,
        preset: str = "default",
        random_state: Any = 0,
        *,
        threshold: float | None = None,
        candidates: int | None = None,
        beta: float | None = None,
        max_iterations: int | None = None,
        explainer: str = "deep",
        device: str = "auto",
        scale: str | None = None,
        outcome: str | None = None,
    ) -> None:
        self.n_genes, self.preset, self.random_state = n_genes, preset, random_state
        self.threshold, self.candidates, self.beta = threshold, candidates, beta
        self.max_iterations, self.explainer, self.device = max_iterations, explainer, device
        self.scale, self.outcome = scale, outcome

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each sample's subject, whose samples then share an inner fold."""
        given = self.get_params()
        options = ReadOptions.of(scale=given.pop("scale"), outcome=given.pop("outcome"))
        seed = given.pop("random_state")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        settings = Settings.of(seed=seed, **given)
        kind = options.outcome or ("classes" if is_categorical(y) else None)
        X, y = validate_data(
            self, X, y, dtype=np.float32, ensure_all_finite="allow-nan", ensure_min_samples=2
        )
        check_consistent_length(X, groups)
        subjects = np.arange(len(X)) if groups is None else np.asarray(groups)
        if len(np.unique(subjects)) < 2:
            raise InputError("All samples are of one subject: give at least two groups.")
        ids = getattr(self, "feature_names_in_", None)
        with one_thread():
            self.model_ = select(Training(X, _outcome(y, kind), subjects, options.scale, ids), settings).model
        self.selected_ = self.model_.genes
        return self

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _outcome(y: Array, kind: str | None) -> Outcome:
    if kind is None and y.dtype.kind in "fiu":
        kind = "classes" if are_class_numbers(y) else "quantity"
    if kind == "quantity":
        quantity = Quantity(y=y, names=["y"])
        quantity.check_labels()
        return quantity
    if kind is None:
        check_classification_targets(y)
    if len(np.unique(y)) < 2:
        raise InputError("Every sample is of one class: give at least two.")
    return Classes.of(y)
