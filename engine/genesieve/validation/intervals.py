"""95% intervals. A score is better than chance when its interval lies wholly above chance."""

import numpy as np

from genesieve.records import Array

SIGNIFICANT = 0.05  # the level of every test
Z = 1.959964


def wilson(share: float, trials: float) -> tuple[float, float]:
    centre = share + Z**2 / (2 * trials)
    reach = Z * np.sqrt(share * (1 - share) / trials + (Z / (2 * trials)) ** 2)
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + Z**2 / trials), 0, 1)
    return float(low), float(high)


def margin(values: Array) -> float:
    """Half the width of Student's interval on the mean of `values`."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return 0.0
    return float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))


def r2_interval(errors: Array, deviations: Array) -> tuple[float, float]:
    """From each subject's squared error and squared distance from the mean.

    1 - R² is a ratio of two means; the delta method gives the interval of its logarithm.
    """
    error, deviation = errors.mean() or 1e-300, deviations.mean() or 1e-300
    reach = np.exp(margin(errors / error - deviations / deviation))
    return float(1 - error / deviation * reach), float(1 - error / deviation / reach)
