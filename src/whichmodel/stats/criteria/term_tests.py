"""Tests of whether the terms that a larger model adds to a smaller one matter."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..estimators import Estimator, Scores


class TermTests(NamedTuple):
    """One entry for each pair of nested models. It is NaN where the larger adds nothing."""

    statistic: np.ndarray
    p_value: np.ndarray
    gain: np.ndarray  # in log-likelihood

    @property
    def log_p_value(self) -> np.ndarray:
        """For ordering tests. Those whose p-value is too small to store go by their gain."""
        too_small = self.p_value < sys.float_info.min
        stored = np.log(np.maximum(self.p_value, sys.float_info.min))
        return np.where(too_small, stored - self.gain, stored)

    def columns(self) -> dict[str, np.ndarray]:
        return {"statistic": self.statistic, "p_value": self.p_value}


def against_largest(largest: Estimator, smaller: Scores, larger: Scores) -> TermTests:
    """As R's `anova`: any dispersion is that of the `largest` model, for every pair."""
    if largest.fixed_dispersion or not largest.deviances_compare:
        return _likelihood_ratio(smaller, larger)
    estimate = largest.estimate
    return _f_test(smaller, larger, estimate.dispersion, largest.error_df(estimate.rank))


def pair_by_pair(largest: Estimator, smaller: Scores, larger: Scores) -> TermTests:
    """As R's `drop1` and `add1`: a continuous response's variance is that of the larger model.

    A quasi family still has one dispersion throughout.
    """
    if not (largest.continuous and largest.deviances_compare):
        return against_largest(largest, smaller, larger)
    error_df = largest.error_df(larger.rank)
    error_df = np.where(error_df > 0, error_df, math.nan)
    return _f_test(smaller, larger, larger.deviance / error_df, error_df)


def _likelihood_ratio(smaller: Scores, larger: Scores) -> TermTests:
    """Twice the gain in log-likelihood, against χ²."""
    df, gain = _added(smaller, larger)
    return TermTests(2 * gain, chdtrc(df, 2 * gain), gain)


def _f_test(smaller: Scores, larger: Scores, dispersion: Any, error_df: Any) -> TermTests:
    """The fall in deviance for each added coefficient, over the dispersion."""
    df, gain = _added(smaller, larger)
    statistic = np.maximum(smaller.deviance - larger.deviance, 0) / df / dispersion
    return TermTests(statistic, fdtrc(df, error_df, statistic), gain)


def _added(smaller: Scores, larger: Scores) -> tuple[np.ndarray, np.ndarray]:
    """The parameters and the log-likelihood that the larger models add."""
    df = larger.k - smaller.k
    gain = np.maximum(larger.loglik - smaller.loglik, 0)  # rounding may take it below 0
    return np.where(df > 0, df, math.nan), np.where(df > 0, gain, math.nan)
