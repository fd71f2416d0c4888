"""The likelihood of a random intercept, as a function of one variance ratio.

Let the ratio be the groups' variance over the errors'. For a given ratio the model is least
squares on the rows' departures from their groups' means, together with those means, each of weight
size / (1 + ratio * size). So the rows are read once, and each ratio has one small triangular factor
that serves every submodel. With its RSS,

    -2 log L = n log(RSS) + sum of log(1 + ratio * size) + a constant.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from . import qr

# In u = log(1 + ratio * largest size), that function is analytic within pi of the real line. On an
# interval of this width, a polynomial through these Chebyshev points matches it to about 12 digits.
WIDTH = 4.0
POINTS = chebyshev.chebpts2(22)
_TO_POLYNOMIAL = np.linalg.inv(chebyshev.chebvander(POINTS, len(POINTS) - 1))


def group_means(values: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each group's weighted mean of each column."""
    sums = [np.bincount(groups, weights * column) for column in values.T]
    return np.column_stack(sums) / np.bincount(groups, weights)[:, None]


class Profile:
    """[X y] within and between the groups. X is divided by `norms`, as in `qr.QR`."""

    def __init__(
        self, values: np.ndarray, norms: np.ndarray, groups: np.ndarray, weights: np.ndarray
    ) -> None:
        scales, means = np.append(norms, 1.0), group_means(values, groups, weights)
        self.sizes = np.bincount(groups, weights)
        self.means = means / scales
        self.within = qr.triangle((values - means[groups]) * np.sqrt(weights[:, None])) / scales
        self._intervals: dict[float, tuple[np.ndarray, np.ndarray]] = {}

    def precisions(self, ratio: float) -> np.ndarray:
        """The weight of each group's mean."""
        return self.sizes / (1 + ratio * self.sizes)

    def factor(self, ratio: float) -> np.ndarray:
        between = self.means * np.sqrt(self.precisions(ratio))[:, None]
        return qr.triangle(np.vstack([self.within, between]))

    def rss_within(self, columns: list[int]) -> float:
        """The RSS at an infinite ratio, where each group has a free intercept."""
        return qr.reduce(self.within, columns)[1][-1, -1] ** 2

    def minimise(
        self,
        n: int,
        rss: Callable[[np.ndarray], np.ndarray],
        rss_within: Any,
        extra: Callable[[np.ndarray], Any] = lambda factors: 0.0,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each model's best ratio, and its n log(rss) + log determinant + extra there.

        `rss` takes a stack of factors, and gives a row for each with a column for each model.
        There can be two local minima, so intervals are searched from 0 upwards until none further
        on can be better: no RSS is below `rss_within`, and the rest of the sum never falls.
        """
        floor = n * np.log(np.atleast_1d(rss_within))
        best_ratio, best, start = np.zeros(len(floor)), np.full(len(floor), np.inf), 0.0
        while True:
            factors, log_determinants = self._interval(start)
            rest = log_determinants + extra(factors)
            place, value = _lowest_points(n * np.log(rss(factors)) + rest[:, None])
            best_ratio = np.where(value < best, self._ratio_at(start, place), best_ratio)
            best = np.minimum(value, best)
            if not (floor + rest[-1] < best).any():
                return best_ratio, best
            start += WIDTH

    def _ratio_at(self, start: float, place: np.ndarray) -> np.ndarray:
        """The ratio at places from -1 to 1, on the interval of u that begins at `start`."""
        return np.expm1(start + WIDTH * (place + 1) / 2) / self.sizes.max()

    def _interval(self, start: float) -> tuple[np.ndarray, np.ndarray]:
        """The factor and the log determinant at each of an interval's POINTS."""
        if start not in self._intervals:
            ratios = self._ratio_at(start, POINTS)
            factors = np.stack([self.factor(ratio) for ratio in ratios])
            self._intervals[start] = factors, np.log1p(np.outer(ratios, self.sizes)).sum(axis=1)
        return self._intervals[start]


def _lowest_points(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place and height of the minimum of the curve through each column's values at POINTS."""
    lowest, level = values.argmin(axis=0), values.min(axis=0)
    curve = _TO_POLYNOMIAL @ (values - level)
    slope = chebyshev.chebder(curve)
    derivatives = np.stack([slope, np.vstack([chebyshev.chebder(slope), 0 * level])], axis=1)
    place = POINTS[lowest]
    left, right = POINTS.take(lowest - 1, mode="clip"), POINTS.take(lowest + 1, mode="clip")
    for _ in range(5):  # Newton's method, between the lowest point's neighbours
        first, second = chebyshev.chebval(place, derivatives, tensor=False)
        place = np.clip(place - first / np.maximum(second, 1e-12), left, right)
    return place, level + chebyshev.chebval(place, curve, tensor=False)
