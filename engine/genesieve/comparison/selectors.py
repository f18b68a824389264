"""The selectors. Each takes centred features (samples x features) and gives columns, best first."""

from itertools import combinations

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_selection import chi2, f_classif, f_regression, mutual_info_classif
from sklearn.linear_model import ElasticNet
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from genesieve.comparison.task import Task
from genesieve.records import Array

TREES = 100
SURVIVING = 0.7  # share of the genes that a round of elimination keeps
SHORTLIST = 4  # the first of two stages passes on this many times the genes asked for
BAYES_ERROR = 1e-4  # genes are redundant once the bound on the error is this low


def none(z: Array, task: Task) -> Array:
    return np.empty(0, np.intp)


def f_test(z: Array, task: Task) -> Array:
    return _best(_f_statistic(z, task), task.count)


def chi_square(z: Array, task: Task) -> Array:
    return _best(_chi_square(z, task), task.count)


def mrmr(z: Array, task: Task) -> Array:
    """Next comes the gene with the highest F over its mean correlation with those chosen."""
    relevance = _f_statistic(z, task)
    chosen, redundancy = [int(relevance.argmax())], np.zeros(z.shape[1])
    while len(chosen) < min(task.count, z.shape[1]):
        task.progress("mRMR", len(chosen) / task.count)
        redundancy += np.abs(z[:, chosen[-1]] @ z / len(z)).clip(min=1e-3)
        relevance[chosen[-1]] = -np.inf
        chosen.append(int((relevance / redundancy).argmax()))
    return np.array(chosen)


def elastic_net(z: Array, task: Task) -> Array:
    """The penalty is halved until enough genes have a weight, and the heaviest are kept."""
    z, penalties = np.asfortranarray(z), 2.4 / 2 ** np.arange(14)
    net = ElasticNet(l1_ratio=0.1, tol=1e-3, warm_start=True)
    for turn, alpha in enumerate(penalties):
        task.progress("Elastic net", turn / len(penalties))
        weights = np.abs(np.atleast_2d(net.set_params(alpha=alpha).fit(z, task.responses).coef_)).sum(0)
        if alpha <= 0.3 and np.count_nonzero(weights) >= min(task.count, len(weights)):
            break
    return _best(weights, min(task.count, int((weights > 0).sum())))


def svm_rfe(z: Array, task: Task) -> Array:
    return _eliminate(z, task, task.count)


def random_forest(z: Array, task: Task) -> Array:
    forest = task.either(RandomForestClassifier, RandomForestRegressor)(
        max_features="sqrt", warm_start=True, random_state=task.seed
    )
    for trees in range(20, TREES + 1, 20):  # the same trees as in one call, with a chance to cancel
        forest.set_params(n_estimators=trees).fit(z, task.y, task.outcome.weights())
        task.progress("Random forest", trees / TREES)
    return _best(forest.feature_importances_, task.count)


def decision_tree(z: Array, task: Task) -> Array:
    """One tree uses only a few features, so more are grown, each without those already chosen."""
    tree = task.either(DecisionTreeClassifier, DecisionTreeRegressor)(random_state=task.seed)
    chosen, left = np.empty(0, np.intp), np.arange(z.shape[1])
    while len(chosen) < task.count and len(left):
        task.progress("Decision tree", len(chosen) / task.count)
        importance = tree.fit(z[:, left], task.y, task.outcome.weights()).feature_importances_
        used = _best(importance, max(1, int((importance > 0).sum())))
        chosen, left = np.append(chosen, left[used]), np.delete(left, used)
    return chosen[: task.count]


def chi_square_gain(z: Array, task: Task) -> Array:
    """Al-Azani et al.: chi-square draws up a shortlist, and information gain ranks it."""
    shortlist = _best(_chi_square(z, task), SHORTLIST * task.count)
    gains: list[float] = []
    for start in range(0, len(shortlist), 50):
        task.progress("Information gain", start / len(shortlist))
        gains.extend(mutual_info_classif(z[:, shortlist[start : start + 50]], task.y, random_state=task.seed))
    return shortlist.take(_best(np.array(gains), task.count))


def svm_rfe_bayes(z: Array, task: Task) -> Array:
    """Bennet et al.: SVM-RFE draws up a shortlist, and the Bayes error filter drops what is redundant."""
    shortlist = _eliminate(z, task, SHORTLIST * task.count)
    return shortlist.take(bayes_error_filter(z[:, shortlist], task.y, task.count))


def bayes_error_filter(z: Array, y: Array, count: int) -> Array:
    """Add the gene that most lowers Bhattacharyya's bound on the Bayes error, until it is negligible.

    Classes are taken as Gaussian with one covariance. Regressing each chosen gene out of the others
    leaves every candidate's addition to the Mahalanobis distances as a plain ratio.
    """
    _, y, sizes = np.unique(y, return_inverse=True, return_counts=True)
    means = np.array([z[y == k].mean(0, dtype=float) for k in range(len(sizes))])
    first, second = np.array(list(combinations(range(len(sizes)), 2))).T
    gaps, within = means[first] - means[second], (z - means[y]) / np.sqrt(max(len(y) - len(sizes), 1))
    bound = np.sqrt(sizes[first] * sizes[second]) / len(y)  # a term for each pair of classes
    chosen: list[int] = []
    while len(chosen) < min(count, z.shape[1]) and bound.sum() > BAYES_ERROR:
        variance = (within**2).sum(0) + 1e-6
        bounds = bound[:, None] * np.exp(-(gaps**2) / variance / 8)
        bounds[:, chosen] = np.inf
        chosen.append(gene := int(bounds.sum(0).argmin()))
        slopes = within[:, gene] @ within / variance[gene]
        bound, gaps, within = (
            bounds[:, gene],
            gaps - gaps[:, [gene]] * slopes,
            within - within[:, [gene]] * slopes,
        )
    return np.array(chosen)


def _eliminate(z: Array, task: Task, count: int) -> Array:
    """Recursive elimination, a share at a time: scikit-learn's RFE can only drop a fixed number."""
    left = np.arange(z.shape[1])
    while True:
        task.progress("SVM-RFE", 1 - len(left) / z.shape[1])
        ranked: Array = left[_best(_svm_weights(z[:, left], task), max(count, int(SURVIVING * len(left))))]
        if len(left) <= count:
            return ranked
        left = ranked


def _svm_weights(z: Array, task: Task) -> Array:
    """Squared weights of linear SVMs, a class against the rest. BLAS makes the kernel, for speed."""
    svm = task.either(SVC(kernel="precomputed", class_weight="balanced"), SVR(kernel="precomputed"))
    kernel, squares = z @ z.T, np.zeros(z.shape[1])
    for response in task.responses.T:
        svm.fit(kernel, response)
        squares += (svm.dual_coef_[0].astype(z.dtype) @ z[svm.support_]) ** 2
    return squares


def _f_statistic(z: Array, task: Task) -> Array:
    with np.errstate(divide="ignore"):  # a gene that is constant within each class has an infinite F
        statistic: Array = task.either(f_classif, f_regression)(z, task.y)[0]
    return np.nan_to_num(np.abs(statistic)).clip(max=1e12)  # rounding can leave that infinity negative


def _chi_square(z: Array, task: Task) -> Array:
    statistic: Array = chi2(minmax_scale(z), task.y)[0]
    return statistic


def _best(scores: Array, count: int) -> Array:
    return np.argsort(-scores, kind="stable")[:count]
