"""A normal variable restricted to a union of intervals, in log space so that far tails are right.

Throughout, the variance is 1 and the observed value is 0. Intervals are rows of [low, high].
"""

import numpy as np
from scipy import optimize, special

# A confidence limit further than this many standard errors away is reported as infinite.
FAR = 1e4


def allowed(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """The intervals on which every a s² + 2 b s + c ≤ 0. Each must hold at s = 0."""
    c = np.minimum(c, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        q = -(b + np.copysign(np.sqrt(b * b - a * c), b))  # the roots, without cancellation
        low, high = np.sort([q / a, c / q], axis=0)
        line = -c / (2 * b)
    cup, cap = (a > 0) & (q != 0), (a < 0) & (b * b > a * c)
    start = max(low[cup].max(initial=-np.inf), line[(a == 0) & (b < 0)].max(initial=-np.inf))
    end = min(high[cup].min(initial=np.inf), line[(a == 0) & (b > 0)].min(initial=np.inf))
    # Between the roots of each downward parabola is a hole.
    order = np.argsort(low[cap])
    starts = np.maximum.accumulate(np.concatenate([[start], high[cap][order]]))
    ends = np.minimum(np.concatenate([low[cap][order], [end]]), end)
    return np.column_stack([starts, ends])[starts < ends]


def _log_mass(intervals: np.ndarray, mean: float) -> float:
    low, high = (intervals - mean).T
    right = low > 0  # mirror these, since the left tail keeps its digits
    upper = special.log_ndtr(np.where(right, -low, high))
    lower = special.log_ndtr(np.where(right, -high, low))
    with np.errstate(divide="ignore"):
        return float(np.logaddexp.reduce(upper + np.log(-np.expm1(lower - upper)), initial=-np.inf))


class Truncated:
    def __init__(self, intervals: np.ndarray) -> None:
        self.below = np.minimum(intervals[intervals[:, 0] < 0], 0)
        self.above = np.maximum(intervals[intervals[:, 1] > 0], 0)

    def log_odds(self, mean: float) -> float:
        """The log odds of a value above the observed one. They rise with the mean."""
        return _log_mass(self.above, mean) - _log_mass(self.below, mean)

    def p_value(self, mean: float) -> float:
        return float(2 * np.exp(special.log_expit(-abs(self.log_odds(mean)))))

    def limits(self, level: float) -> tuple[float, float]:
        """The means that an equal-tailed test does not reject."""
        odds = float(special.logit((1 + level) / 2))
        return self._mean_with(-odds), self._mean_with(odds)

    def _mean_with(self, odds: float) -> float:
        def gap(mean: float) -> float:
            return self.log_odds(mean) - odds

        side = -1.0 if gap(0.0) > 0 else 1.0
        near, far = 0.0, 2.5 * side
        while gap(far) * side < 0:
            if abs(far) >= FAR:
                return side * np.inf
            near, far = far, side * min(4 * abs(far), FAR)
        return optimize.brentq(gap, near, far, xtol=1e-10)
