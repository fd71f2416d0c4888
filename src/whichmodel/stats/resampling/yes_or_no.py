"""How well predicted probabilities suit a yes-or-no response."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ..interop.fitting import estimator_of
from ..messages import silence


def measures(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    predicted = predicted.round(12)  # rounding noise must not break ties
    return {
        "auc": auc(y, predicted, weights),
        "brier": float(np.average((y - predicted) ** 2, weights=weights)),
        "calibration_slope": calibration_slope(y, predicted, weights),
    }


def auc(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """The share of pairs of a yes and a no in which the yes is rated higher. Ties count half."""
    _, rank = np.unique(predicted, return_inverse=True)
    yes, no = np.bincount(rank, weights * y), np.bincount(rank, weights * (1 - y))
    pairs = yes.sum() * no.sum()
    return float(yes @ (np.cumsum(no) - no / 2) / pairs) if pairs else np.nan


def calibration_slope(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """The slope of a logistic regression on the predicted log odds; NaN if it has none."""
    if not (np.ptp(y) and np.ptp(predicted)):
        return np.nan
    table = pd.DataFrame({"y": y, "log_odds": logit(predicted.clip(1e-12, 1 - 1e-12))})
    with silence():
        estimate = estimator_of("y ~ log_odds", table, "binomial", weights).estimate
    return np.nan if estimate.problem or estimate.rank < 2 else float(estimate.coefficients[1])
