"""Standard errors for counts whose variance has an unknown form.

No one estimate is safe. A single dispersion understates the variance if the excess grows with the
mean, as it usually does. The sandwich assumes nothing, but runs low when a few large counts carry
a coefficient. So a third gives each row its own random effect, and the largest is taken.
"""

import numpy as np

from ..estimators import Estimator
from .whitening import whitened


def overdispersed_errors(estimator: Estimator) -> np.ndarray:
    """The largest of the estimator's own errors, the sandwich HC3, and a random effect's."""
    estimate = estimator.estimate
    basis, residuals, weights = whitened(estimator)
    influence = (basis @ estimate.half_covariance.T) ** 2  # of each row's variance on each error
    free = 1 - np.vecdot(basis, basis)
    left_out = residuals / np.where(free < 1e-9, np.inf, free)  # a row that fits itself has none
    # An effect of variance v on the linear predictor gives a Pearson residual variance 1 + v w.
    v = _effect_variance(residuals, weights, len(residuals) - estimate.rank)
    variances = np.maximum(left_out**2 @ influence, (1 + v * weights) @ influence)
    return np.maximum(estimate.standard_errors, np.sqrt(variances))


def _effect_variance(residuals: np.ndarray, weights: np.ndarray, df: int) -> float:
    """The v, at least 0, that brings Pearson's χ² down to its degrees of freedom.

    χ² is convex in v and falls, so Newton's method from 0 climbs to the answer without passing it.
    """
    v = 0.0
    for _ in range(100):
        variances = 1 + v * weights
        squares = residuals**2 / variances
        if squares.sum() <= df * (1 + 1e-9):
            break
        v += (squares.sum() - df) / (squares @ (weights / variances))
    return v
