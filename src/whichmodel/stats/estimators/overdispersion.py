"""Whether counts vary plainly more than the Poisson or binomial family allows.

A row's squared Pearson residual estimates the dispersion. Where few events are expected it is
usually near 0 and now and then huge, so that Pearson's χ² raises false alarms. Two changes prevent
that. The part of the square that the residual's skewness explains is taken off (Farrington, 1996),
which leaves a variance of at most 2 whatever the mean; and rows whose count has a variance below 1
weigh less.
"""

from typing import Any

import numpy as np
from scipy.special import chdtrc

from ..matrix.frame import Response

PLAIN = 1.3  # a dispersion that makes 95% intervals cover about 91%
LEVEL = 0.001


def plainly_overdispersed(
    response: Response, people: np.ndarray | None, mu: np.ndarray, rank: int, variance: Any
) -> bool:
    """Whether the dispersion is both large and beyond chance. `variance` is statsmodels'."""
    trials = 1.0 if response.trials is None else response.trials
    unit, error = np.maximum(variance(mu), 1e-300), response.y - mu
    each = (trials * error**2 - variance.deriv(mu) * error) / unit
    weights = response.weights_or_ones / trials * np.minimum(trials * unit, 1)
    if response.trials is not None:
        weights = weights * (trials > 1)  # a single trial says nothing of the dispersion
    count = np.ones(len(mu)) if people is None else people
    spare = 1 - rank / count.sum()
    if spare <= 0 or weights.sum() < 1e-6:
        return False
    dispersion = np.average(each, weights=weights) / spare
    df = spare * weights.sum() ** 2 / (weights @ (weights / count))
    return bool(dispersion > PLAIN and chdtrc(df, dispersion * df) < LEVEL)
