"""Two or more classes."""

import re
from typing import ClassVar, Literal, Self

import numpy as np

from genesieve.errors import InputError
from genesieve.records import Array, Indices, Record
from genesieve.validation.intervals import wilson

REFERENCE = re.compile(
    r"\b(normals?|controls?|ctrl|ctl|healthy|benign|adjacent|unaffected|uninfected|neg|negative|no|non"
    r"|wt|wild.?type|untreated|vehicle|dmso|placebo|sham|mock|baseline)\b|-$"
)
FEWEST_SUBJECTS = 3


class Classes(Record):
    kind: Literal["classes"] = "classes"
    metric: ClassVar[str] = "balanced_accuracy"
    logits: ClassVar[bool] = True  # what a network outputs
    y: Indices  # into `names`, a sample each
    names: list[str]  # sorted; an output of the model each
    up: int  # into `names`

    @classmethod
    def of(cls, labels: Array, up: str | None = None) -> Self:
        unique, y = np.unique(labels, return_inverse=True)
        names = [str(name) for name in unique]
        if up is None:
            up = max(reversed(names), key=lambda name: not REFERENCE.search(name.lower().replace("_", " ")))
        if up not in names:
            raise InputError(f"There is no class {up!r}: choose from {', '.join(names)}.", "up", names)
        return cls(y=y, names=names, up=names.index(up))

    def take(self, rows: Array) -> Self:
        return self.model_copy(update={"y": self.y[rows]})

    # Folds

    def check(self, subjects: Array, folds: int) -> None:
        """Refuse a study in which some fold would lack a class."""
        if len(self.names) < 2:
            raise InputError(
                f"Every sample is of one class, {self.names[0]!r}: choose another label.", "label"
            )
        needed = max(folds, FEWEST_SUBJECTS)
        small = {name: n for name, n in zip(self.names, self.sizes(subjects), strict=True) if n < needed}
        if small:
            unit = "samples" if subjects.max() + 1 == len(subjects) else "subjects"
            listed = ", ".join(f"{name!r} has {n}" for name, n in list(small.items())[:6])
            more = f" (and {len(small) - 6} more classes fall short)" if len(small) > 6 else ""
            least = min(small.values())
            fewer = f"validate in {least} folds, " if least >= FEWEST_SUBJECTS else ""
            raise InputError(
                f"Validating in {folds} folds needs at least {needed} {unit} in each class, "
                f"but {listed}{more}: {fewer}add {unit}, or drop or merge the small classes.",
                "drop",
                list(small),
            )

    def sizes(self, subjects: Array) -> Array:
        """How many subjects each class has."""
        cells = np.unique(subjects * len(self.names) + self.y)
        return np.bincount(cells % len(self.names), minlength=len(self.names))

    def most_folds(self, subjects: Array) -> int:
        sizes = self.sizes(subjects)
        return int(sizes[sizes > 0].min())

    def strata(self, subjects: Array, folds: int) -> Array:
        """For each subject, the rarest class it has a sample of, as a rank."""
        rarity = self.sizes(subjects).argsort(kind="stable").argsort()
        strata = np.full(subjects.max() + 1, len(self.names))
        np.minimum.at(strata, subjects, rarity[self.y])
        return strata

    # Fitting

    def as_met(self) -> Self:
        """With the classes in order of first appearance, so that their names cannot sway a fit."""
        order = list(dict.fromkeys([*self.y.tolist(), *range(len(self.names))]))
        return type(self)(
            y=np.argsort(order)[self.y], names=[self.names[k] for k in order], up=order.index(self.up)
        )

    def training_set(self, z: Array, rows: Array, smote: int | None) -> tuple[Array, Array, Array]:
        """Inputs, targets and weights of `rows`. With a seed in `smote`, small classes are oversampled."""
        z, outcome = z[rows], self.take(rows)
        sizes = np.unique(outcome.y, return_counts=True)[1]
        if smote is not None and 1 < sizes.min() < sizes.max():  # a class of one has no neighbour
            from imblearn.over_sampling import SMOTE

            z, y = SMOTE(k_neighbors=min(5, sizes.min() - 1), random_state=smote).fit_resample(z, outcome.y)
            outcome = outcome.model_copy(update={"y": y})
        return z, outcome.targets(), outcome.weights()

    def targets(self) -> Array:
        """samples x outputs, as a network is to learn them."""
        return np.eye(len(self.names), dtype=np.float32)[self.y]

    def units(self) -> tuple[float, float]:
        """The offset and factor that bring `targets` back to the label's own units."""
        return 0.0, 1.0

    def weights(self, trust: Array | float = 1.0) -> Array:
        """A weight for each sample, with mean 1: classes count the same; within one, `trust` decides."""
        sizes = np.bincount(self.y, trust * np.ones(len(self.y)))
        weights: Array = trust * len(self.y) / (np.count_nonzero(sizes) * sizes[self.y])
        return weights

    def contrast(self, outputs: Array) -> Array:
        """Each class's logit against the mean of the others': only differences of logits mean anything."""
        contrast: Array = (
            (outputs - outputs.mean(-1, keepdims=True)) * len(self.names) / (len(self.names) - 1)
        )
        return contrast

    def predictions(self, outputs: Array) -> Array:
        odds = np.exp(outputs - outputs.max(-1, keepdims=True))
        probabilities: Array = odds / odds.sum(-1, keepdims=True)
        return probabilities

    def linear_predictions(self, z: Array, unseen: Array) -> Array:
        """What logistic regression, fitted to `z`, predicts for `unseen`."""
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(class_weight="balanced", max_iter=500).fit(z, self.y)
        probabilities = np.zeros((len(unseen), len(self.names)), np.float32)
        probabilities[:, model.classes_] = model.predict_proba(unseen)
        return probabilities

    # Scoring

    def merit(self, outputs: Array) -> Array:
        """Each sample's part in the score, which is their mean. `outputs` is samples x outputs."""
        merit: Array = (outputs.argmax(-1) == self.y) * self.weights()
        return merit

    def errors(self, outputs: Array) -> Array:
        """Each sample's part in the Brier score, which, unlike accuracy, still tells good fits apart."""
        errors: Array = np.square(self.predictions(outputs) - self.targets()).sum(1) * self.weights()
        return errors

    def chance(self) -> float:
        return 1 / len(np.unique(self.y))

    def confusion(self, predictions: Array, weights: Array | None = None) -> Array:
        """True classes x predicted ones; without `weights`, in whole numbers."""
        count = len(self.names)
        return np.bincount(self.y * count + predictions.argmax(1), weights, count**2).reshape(count, count)

    def metrics(self, predictions: Array, subjects: Array | None = None) -> dict[str, float]:
        """Of the "up" class where there are two, else the mean over classes. NaN where undefined."""
        count, weight = len(self.names), self.subject_weights(subjects)
        confusion = self.confusion(predictions, weight)
        right, actual, called = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
        shown = np.arange(count) == self.up if count == 2 else actual > 0
        with np.errstate(invalid="ignore", divide="ignore"):
            recall = right / actual
            by_class = {
                "auc": np.array([_auc(predictions[:, k], self.y == k, weight) for k in range(count)]),
                "f_score": 2 * right / (actual + called),
                "precision": np.nan_to_num(right / called),
                "recall": recall,
                "sensitivity": recall,
                "specificity": 1 - (called - right) / (actual.sum() - actual),
            }
        return {
            "accuracy": float(right.sum() / actual.sum()),
            "balanced_accuracy": float(recall[actual > 0].mean()),
        } | {name: float(values[shown].mean()) for name, values in by_class.items()}

    def interval(self, predictions: Array, subjects: Array) -> tuple[float, float]:
        """Wilson's, on as many trials as give balanced accuracy its variance: K² / sum(1 / n_k)."""
        sizes = self.sizes(subjects)
        sizes = sizes[sizes > 0]
        right = np.average(predictions.argmax(1) == self.y, weights=self._class_weights(subjects))
        return wilson(float(right), len(sizes) ** 2 / float((1 / sizes).sum()))

    def subject_weights(self, subjects: Array | None) -> Array:
        """A subject counts once in a class, however many samples or repeats it has."""
        if subjects is None:
            return np.ones(len(self.y))
        cells = subjects * len(self.names) + self.y
        weights: Array = 1 / np.bincount(cells)[cells]
        return weights

    def _class_weights(self, subjects: Array) -> Array:
        weights: Array = self.subject_weights(subjects) / self.sizes(subjects)[self.y]
        return weights

    # Evidence

    def effects(self, z: Array) -> Array:
        """genes x classes: Cohen's d of each class against the rest.

        NaNs are left out. A gene that has no value on one side has no effect.
        """
        measured, effects = np.ma.masked_invalid(z), []
        for inside in self.targets().T > 0:
            ours, rest = measured[inside], measured[~inside]
            squares = ours.count(0) * ours.var(0) + rest.count(0) * rest.var(0)
            pooled = squares / np.maximum(measured.count(0) - 2, 1)
            effects.append(np.ma.filled((ours.mean(0) - rest.mean(0)) / np.sqrt(pooled + 1e-6), 0))
        return np.array(effects).T

    def marker_of(self, effects: Array) -> str:
        """The class that a gene sets apart best; of two, the one in which it is higher."""
        return self.names[int((effects if len(effects) == 2 else np.abs(effects)).argmax())]

    def against(self, batches: Array) -> tuple[Array, float, float]:
        """The label tabulated by batch, with Cramér's V and the chi-square test's p-value."""
        from scipy.stats import contingency

        table = np.eye(batches.max() + 1)[batches].T @ self.targets()
        test = contingency.chi2_contingency(table, correction=False)
        return table, float(contingency.association(table.astype(int))), float(test.pvalue)


def _auc(scores: Array, positive: Array, weight: Array) -> float:
    """The chance that a positive outscores a negative; a tie counts half."""
    _, level = np.unique(scores, return_inverse=True)
    positives, negatives = np.bincount(level, weight * positive), np.bincount(level, weight * ~positive)
    return float(positives @ (negatives.cumsum() - negatives / 2) / (positives.sum() * negatives.sum()))
