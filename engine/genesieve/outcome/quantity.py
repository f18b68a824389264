"""A measured quantity: regression. The methods are those of `Classes`, where they are described."""

from typing import ClassVar, Literal, Self

import numpy as np

from genesieve.errors import InputError
from genesieve.records import Array, Doubles, Record
from genesieve.validation.intervals import r2_interval

SUBJECTS_A_FOLD = 3
FINEST = 1e-6  # of a label's size: the least spread that predictions, in float32, can follow


class Quantity(Record):
    kind: Literal["quantity"] = "quantity"
    metric: ClassVar[str] = "r2"
    logits: ClassVar[bool] = False
    y: Doubles
    names: list[str]  # the label's name: the model has one output
    up: int = 0

    def take(self, rows: Array) -> Self:
        return self.model_copy(update={"y": self.y[rows]})

    # Folds

    def check_labels(self) -> None:
        if not np.isfinite(self.y).all():
            raise InputError("Some labels are not finite numbers: leave those samples out.")
        if np.ptp(self.y) == 0:
            raise InputError(f"Every sample has the label {self.y[0]:g}: choose another label.", "label")
        if self.y.std() < FINEST * np.abs(self.y).max():
            raise InputError(
                f"The labels differ too little beside their size: subtract {self.y.min():.15g} from them all."
            )

    def check(self, subjects: Array, folds: int) -> None:
        self.check_labels()
        needed, count = SUBJECTS_A_FOLD * folds, self.most_folds(subjects)
        if count < needed:
            unit = "samples" if count == len(subjects) else "subjects"
            most = count // SUBJECTS_A_FOLD
            fewer = f"validate in {most} folds, or " if most >= 2 else ""
            raise InputError(
                f"Validating a quantity in {folds} folds needs at least {needed} {unit}, "
                f"but there are {count}: {fewer}add {unit}."
            )

    def most_folds(self, subjects: Array) -> int:
        return len(np.unique(subjects))

    def strata(self, subjects: Array, folds: int) -> Array:
        """Runs of neighbouring values, so that every fold spans the range."""
        means = np.bincount(subjects, self.y) / np.bincount(subjects)
        strata: Array = means.argsort(kind="stable").argsort() // folds
        return strata

    # Fitting

    def as_met(self) -> Self:
        return self

    def training_set(self, z: Array, rows: Array, smote: int | None) -> tuple[Array, Array, Array]:
        return z[rows], self.targets()[rows], self.weights()[rows]

    def targets(self) -> Array:
        offset, factor = self.units()
        return ((self.y[:, None] - offset) / factor).astype(np.float32)

    def units(self) -> tuple[float, float]:
        return float(self.y.mean()), float(self.y.std()) or 1.0

    def weights(self, trust: Array | float = 1.0) -> Array:
        weights: Array = np.ones(len(self.y)) * trust / np.mean(trust)
        return weights

    def contrast(self, outputs: Array) -> Array:
        return outputs

    def predictions(self, outputs: Array) -> Array:
        return outputs

    def linear_predictions(self, z: Array, unseen: Array) -> Array:
        from sklearn.linear_model import RidgeCV

        predicted: Array = RidgeCV(np.logspace(-1, 4, 11)).fit(z, self.y).predict(unseen)
        return predicted[:, None]

    # Scoring

    def merit(self, outputs: Array) -> Array:
        return 1 - self.errors(outputs)

    def errors(self, outputs: Array) -> Array:
        errors: Array = ((outputs[:, 0] - self.y) / self.units()[1]) ** 2
        return errors

    def chance(self) -> float:
        return 0.0

    def metrics(self, predictions: Array, subjects: Array | None = None) -> dict[str, float]:
        weight = self.subject_weights(subjects)
        weight /= weight.sum()
        predicted = predictions[:, 0].astype(float)
        error, ours, theirs = predicted - self.y, predicted - weight @ predicted, self.y - weight @ self.y
        with np.errstate(invalid="ignore", divide="ignore"):
            return {
                "r2": float(1 - weight @ error**2 / (weight @ theirs**2)),
                "correlation": float(
                    weight @ (ours * theirs) / np.sqrt(weight @ ours**2 * (weight @ theirs**2))
                ),
                "rmse": float(np.sqrt(weight @ error**2)),
                "mae": float(weight @ np.abs(error)),
            }

    def interval(self, predictions: Array, subjects: Array) -> tuple[float, float]:
        _, subject, counts = np.unique(subjects, return_inverse=True, return_counts=True)

        def by_subject(values: Array) -> Array:
            means: Array = np.bincount(subject, values) / counts
            return means

        centre = by_subject(self.y).mean()
        return r2_interval(by_subject((predictions[:, 0] - self.y) ** 2), by_subject((self.y - centre) ** 2))

    def subject_weights(self, subjects: Array | None) -> Array:
        return np.ones(len(self.y)) if subjects is None else 1 / np.bincount(subjects)[subjects]

    # Evidence

    def effects(self, z: Array) -> Array:
        """genes x 1: Pearson's r."""
        y = np.where(np.isnan(z), np.nan, self.targets())
        z, y = (np.nan_to_num(each - np.nanmean(each, 0)) for each in (z, y))
        effects: Array = (z * y).sum(0) / (np.linalg.norm(z, axis=0) * np.linalg.norm(y, axis=0) + 1e-12)
        return effects[:, None]

    def marker_of(self, effects: Array) -> str:
        return ""

    def against(self, batches: Array) -> tuple[Array, float, float]:
        """The label's mean by batch, with the correlation ratio and a one-way ANOVA's p-value."""
        from scipy.special import betaincc

        means = np.bincount(batches, self.y) / np.bincount(batches)
        share = min(float(means[batches].var() / self.y.var()), 1.0)
        within = len(batches) - len(means)
        p_value = betaincc((len(means) - 1) / 2, within / 2, share) if within else 1.0
        return means[:, None], share**0.5, float(p_value)
