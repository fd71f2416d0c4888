"""Any fit as a least-squares problem with independent errors, which is what a sandwich needs."""

import numpy as np

from ..estimators import Estimator


def whitened(estimator: Estimator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The orthonormal columns, residuals and weights of the (last) weighted least-squares step."""
    estimate = estimator.estimate
    rows = estimator.design.encoded.with_columns(estimate.columns)
    weights, score = estimator.working_values(estimator.predict(rows, linear=True))
    sqrt_weights = np.sqrt(np.maximum(weights, 1e-300))
    basis = sqrt_weights[:, None] * (rows.matrix @ estimate.half_covariance)
    return estimator.decorrelate(basis), estimator.decorrelate(score / sqrt_weights), weights
