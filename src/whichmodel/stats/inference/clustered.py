"""Standard errors for rows that come in dependent groups (Bell and McCaffrey 2002).

The plain sandwich collapses when few groups carry a coefficient, as for a rare level. So each
group's residuals are inflated by its leverage (CR2), and each coefficient gets its own degrees of
freedom, by Satterthwaite's approximation.
"""

import numpy as np

from ..estimators import Estimator
from .whitening import whitened


def clustered_errors(estimator: Estimator, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each coefficient's standard error and degrees of freedom; NaN if it rests on one group."""
    half = estimator.estimate.half_covariance
    basis, residuals, _ = whitened(estimator)
    order = np.argsort(groups, kind="stable")
    p = len(half)
    variance, trace, squares = np.zeros((3, p))
    cross, rests_on_one = np.zeros((p, p, p)), np.zeros(p, dtype=bool)
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        # The squared singular values are the group's leverages, one for each of its directions.
        left, singular, right = np.linalg.svd(basis[rows], full_matrices=False)
        loadings, free = right @ half.T, 1 - singular**2
        exact = free < 1e-9  # directions that this group fits by itself, leaving no residual
        rests_on_one |= (np.abs(loadings[exact]) > 1e-6 * np.linalg.norm(half, axis=1)).any(axis=0)
        influence = loadings * (singular / np.sqrt(np.where(exact, np.inf, free)))[:, None]
        variance += (residuals[rows] @ left @ influence) ** 2
        # The variance is a quadratic form in the errors, whose Gram matrix over groups is
        # diag(own) - B B'. Its trace and its sum of squares give the degrees of freedom.
        own, b = (influence**2).sum(axis=0), (influence * singular[:, None]).T @ right
        shared = np.vecdot(b, b)
        trace += own - shared
        squares += own**2 - 2 * own * shared
        cross += b[:, :, None] * b[:, None, :]
    with np.errstate(invalid="ignore", divide="ignore"):
        df = trace**2 / (squares + (cross**2).sum(axis=(1, 2)))
    return np.where(rests_on_one, np.nan, np.sqrt(variance)), np.where(rests_on_one, np.nan, df)
