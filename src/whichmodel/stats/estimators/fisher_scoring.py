"""Maximum likelihood for generalised linear models, by Fisher scoring.

The columns arrive orthonormal, so the information matrix is well conditioned whatever their units
and collinearity were. The score is computed directly, so rounding in that matrix can slow the
iteration but cannot move its fixed point.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..matrix.frame import Frame
from .estimate import NO_CONVERGENCE, SEPARATION

MAX_ITERATIONS = 200
SLOW = 30  # iterations, after which the observed information replaces the expected


@dataclass(frozen=True)
class Point:
    """Coefficients on the orthonormal columns, and what they imply."""

    coefficients: np.ndarray
    eta: np.ndarray
    mu: np.ndarray
    deviance: float  # infinite if the means are outside the family's range


def working_values(
    family: Any, y: np.ndarray, prior: np.ndarray, eta: np.ndarray, mu: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's working weight and its part in the score, given its prior weight."""
    slope = family.link.inverse_deriv(eta)
    slope = np.where(np.isfinite(slope), slope, 0.0)  # overflow, far out in a flat tail
    ratio = prior * slope / np.maximum(family.variance(mu), 1e-300)
    return ratio * slope, ratio * (y - mu)


class FisherScoring:
    def __init__(
        self,
        basis: np.ndarray,
        frame: Frame,
        family: Any,
        mean_range: tuple[float, float],
        continuous: bool,
    ) -> None:
        """`family` is statsmodels'. Only a response that is not `continuous` can be separated."""
        self.basis, self.family = basis, family
        self.y, self.prior = frame.response.y, frame.response.weights_or_ones
        self.offset = 0.0 if frame.offset is None else frame.offset
        self.lowest_mean, self.highest_mean = mean_range
        self.continuous = continuous

    def maximise(self, tolerance: float, near: np.ndarray | None = None) -> tuple[Point, str]:
        """The best point, and the problem met if any. `near` is a similar model's predictor."""
        with np.errstate(all="ignore"):
            point = self._start(near)
            if not np.isfinite(point.deviance):
                return point, NO_CONVERGENCE
            point, problem = self._iterate(point, tolerance)
        # Under a heavy-tailed link, rounding halts a runaway before its gain has vanished.
        if problem != SEPARATION and self.highest_mean == 1 and self._separated(point):
            return point, SEPARATION
        return point, problem

    def _iterate(self, point: Point, tolerance: float) -> tuple[Point, str]:
        runaway_steps, last_gain = 0, 0.0
        for iteration in range(MAX_ITERATIONS):
            step, gain = self._step(point, newton=iteration > SLOW)
            left = gain  # how far the deviance has still to fall
            moved = self._advance(point, step)
            if moved is None:
                break
            # At a maximum the steps vanish with the gain. Under separation they do not.
            drifting = not self.continuous and np.abs(moved.eta - point.eta).max() > 0.01
            runaway_steps = runaway_steps + 1 if drifting and gain < 1e-10 else 0
            point = moved
            if runaway_steps == 2:
                return point, SEPARATION
            if not drifting and gain < min(1e-5, last_gain):
                left = gain * gain / last_gain  # at the present rate
            last_gain = gain
            if left < tolerance and not drifting:
                break
        return point, "" if left < 1e-10 else NO_CONVERGENCE

    def _step(self, point: Point, newton: bool) -> tuple[np.ndarray, float]:
        """The next step, and the fall in deviance that it predicts, in units of the dispersion."""
        weights, score = self._working(point.eta, point.mu)
        gradient = self.basis.T @ score
        step = self._solve(weights, gradient)
        dispersion = point.deviance / len(self.y) if self.continuous else 1.0
        gain = step @ gradient / max(dispersion, 1e-300)
        if newton:
            step = self._newton(point.eta, score, gradient, step)
        return step, gain

    def _working(self, eta: np.ndarray, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return working_values(self.family, self.y, self.prior, eta, mu)

    def _at(self, coefficients: np.ndarray) -> Point:
        eta = self.basis @ coefficients + self.offset
        mu = self.family.link.inverse(eta)
        deviance = np.inf
        if self._in_range(eta, mu):
            deviance = float(self.family.deviance(self.y, mu, self.prior))
        return Point(coefficients, eta, mu, deviance if np.isfinite(deviance) else np.inf)

    def _in_range(self, eta: np.ndarray, mu: np.ndarray) -> bool:
        if mu.min() < self.lowest_mean:
            return False
        if self.highest_mean < np.inf and mu.max() > self.highest_mean:
            return False
        # A link such as the square root has a second branch, below 0.
        return getattr(self.family.link, "power", 1) in (1, -1) or eta.min() > 0

    def _solve(self, weights: np.ndarray, right: np.ndarray) -> np.ndarray:
        scaled = self.basis * np.sqrt(weights)[:, None]
        information = scaled.T @ scaled
        try:
            return np.linalg.solve(information, right)
        except np.linalg.LinAlgError:  # the weights of a separated group have underflowed
            return np.linalg.lstsq(information, right)[0]

    def _newton(
        self, eta: np.ndarray, score: np.ndarray, gradient: np.ndarray, otherwise: np.ndarray
    ) -> np.ndarray:
        """Newton's step, if it leads uphill. Each row's curvature is a difference of its score."""
        nudged = eta + 1e-6 * (np.abs(eta) + np.abs(eta).mean())
        _, nudged_score = self._working(nudged, self.family.link.inverse(nudged))
        curvature = (score - nudged_score) / (nudged - eta)
        if not np.isfinite(curvature).all():
            return otherwise
        step = np.linalg.lstsq(self.basis.T * curvature @ self.basis, gradient)[0]
        return step if step @ gradient > 0 else otherwise

    def _separated(self, point: Point) -> bool:
        """Whether some direction moves rows only towards their outcomes: a linear programme."""
        if not self.basis.size or np.abs(point.eta).max() < 1e3:
            return False
        from scipy.optimize import linprog

        sign, zeros = (self.y == 1) - 1.0 * (self.y == 0), np.zeros(len(self.y))
        signed, mixed = self.basis * sign[:, None], self.basis * (sign == 0)[:, None]
        best = linprog(-signed.sum(axis=0), -signed, zeros, mixed, zeros, bounds=(-1, 1))
        return bool(best.success and best.fun < -1e-4)

    def _start(self, near: np.ndarray | None) -> Point:
        """One step from means near the data; or a constant mean, if that is better."""
        eta = self.family.link(self.family.starting_mu(self.y)) if near is None else near
        weights, score = self._working(eta, self.family.link.inverse(eta))
        target = self.basis.T @ (weights * (eta - self.offset) + score)
        starts = [self._at(self._solve(weights, target))] if np.isfinite(target).all() else []
        if near is None or not starts or starts[0].deviance == np.inf:
            level = self.family.link(np.average(self.y, weights=self.prior))
            starts.insert(0, self._at(self.basis.T @ (self.prior * (level - self.offset))))
        return min(starts, key=lambda point: point.deviance)

    def _advance(self, point: Point, step: np.ndarray) -> Point | None:
        """Take the step, halved until the deviance does not rise."""
        for halvings in range(40):
            moved = self._at(point.coefficients + step / 2**halvings)
            if moved.deviance <= point.deviance * (1 + 1e-11) + 1e-13:
                return moved
        return None
