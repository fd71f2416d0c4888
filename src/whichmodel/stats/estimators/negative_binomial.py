"""Counts with variance mu + mu² / theta, where theta is estimated for each model.

The coefficients at a fixed theta, and theta at fixed means, are found in turn. Each barely depends
on the other, so a few rounds are enough. As theta grows the model becomes Poisson's.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaln, digamma, xlogy, zeta
from statsmodels.genmod import families

from ..messages import warn
from .estimate import NO_CONVERGENCE, Estimate
from .families import Poisson
from .glm import PRECISE, ROUGH
from .newton_scorer import NewtonScorer, Rows, Stage, poisson_rows, suits_newton
from .scorer import Scorer

MAX_ROUNDS = 100
FIRST_THETA = 1.0  # from a large one, a search can pass over the peak and run on to infinity
LARGEST_THETA = 1e5  # times the mean count. Beyond it the variance is Poisson's to five figures.


@dataclass(frozen=True)
class EstimateWithTheta(Estimate):
    theta: float = math.inf


class NegativeBinomial(Poisson):
    """`self.family` is Poisson's, the limit as theta grows."""

    name = "negative_binomial"
    extra_parameters = 1
    deviances_compare = False  # each is measured at its own theta
    fixed_dispersion = False

    def solve(self, columns: list[int], start: Any = None, rough: bool = False) -> Estimate:
        eta, theta, settled = self._alternate(columns, start, rough)
        found = self._solve_at(theta, columns, eta, rough)
        if not settled and not found.problem:
            found = replace(found, problem=NO_CONVERGENCE)
        if theta < math.inf and self.loglik(found) < self.best_poisson_loglik:
            # The likelihood can have a second peak, at an infinite theta.
            return max(found, self._solve_at(math.inf, columns, eta, rough), key=self.loglik)
        return found

    def _alternate(
        self, columns: list[int], eta: np.ndarray | None, rough: bool
    ) -> tuple[np.ndarray | None, float, bool]:
        """The best linear predictor and theta, and whether the likelihood had stopped rising."""
        basis, theta, last = self.orthonormal_basis(columns)[2], FIRST_THETA, -math.inf
        tolerance, least_rise = (ROUGH, 1e-8) if rough else (PRECISE, 1e-13)
        for _ in range(MAX_ROUNDS):
            point, problem = self.maximise(basis, self._family_at(theta), eta, tolerance)
            eta = None if problem else point.eta
            loglik = self.saturated_loglik_at(theta) - point.deviance / 2
            if not loglik > last + least_rise:
                return eta, theta, True
            theta, last = self._best_theta(point.mu, theta), loglik
            if theta == math.inf:
                return eta, theta, True
        return eta, theta, False

    def _solve_at(
        self, theta: float, columns: list[int], eta: np.ndarray | None, rough: bool
    ) -> EstimateWithTheta:
        found = self.solve_with(self._family_at(theta), columns, eta, rough)
        return EstimateWithTheta(**vars(found), theta=theta)

    def _family_at(self, theta: float) -> Any:
        return self.family if theta == math.inf else families.NegativeBinomial(alpha=1 / theta)

    def _best_theta(self, mu: np.ndarray, theta: float) -> float:
        """Double or halve theta until the likelihood's slope turns, then find where it did."""
        rising = self.theta_score(theta, mu) > 0
        while 1e-10 < theta < self.largest_theta:
            beyond = theta * 2 if rising else theta / 2
            if (self.theta_score(beyond, mu) > 0) != rising:
                return brentq(self.theta_score, theta, beyond, (mu,), xtol=1e-12 * theta)
            theta = beyond
        return math.inf  # a theta near 0 is no better: it is reached only if every count is 0

    def theta_score(self, theta: Any, mu: np.ndarray) -> Any:
        """The slope of the log-likelihood in theta. Several models come as a row each."""
        (counts, often), response = self.tally, self.design.response
        each = (mu - response.y) / (theta + mu) - np.log1p(mu / theta)
        return (digamma(counts + theta) - digamma(theta)) @ often + each @ response.weights_or_ones

    @cached_property
    def tally(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct counts, and the total weight of each."""
        counts, which = np.unique(self.design.response.y, return_inverse=True)
        return counts, np.bincount(which, self.design.response.weights_or_ones)

    @cached_property
    def largest_theta(self) -> float:
        return LARGEST_THETA * max(1.0, float(self.design.response.y.mean()))

    def loglik(self, estimate: Estimate) -> float:
        if (theta := _theta_of(estimate)) == math.inf:
            return super().loglik(estimate)
        return float(self.saturated_loglik_at(theta)) - estimate.deviance / 2

    def saturated_loglik_at(self, theta: Any) -> Any:
        counts, often = self.tally
        return log_probability(counts, counts, theta) @ often

    @cached_property
    def best_poisson_loglik(self) -> float:
        """No submodel does better than this with an infinite theta."""
        columns = self.design.layout.columns(self.formula.full)
        return self.loglik(self._solve_at(math.inf, columns, None, rough=True))

    def scorer(self) -> Scorer:
        return _ThetaScorer(self) if suits_newton(self) else Scorer(self.score, self.formula.full)

    @property
    def theta(self) -> float:
        return _theta_of(self.estimate)

    @cached_property
    def fitted_family(self) -> Any:
        return self._family_at(self.theta)

    def step_charge(self, penalty: float) -> float:
        return 0.0

    def row_losses(self, y: np.ndarray, mu: np.ndarray) -> np.ndarray:
        """-2 log L, measured from Poisson's saturated model so that any two thetas compare."""
        if self.theta == math.inf:
            return super().row_losses(y, mu)
        with np.errstate(all="ignore"):
            losses = 2 * (self.saturated_rows(y) - log_probability(y, mu, self.theta))
        return np.nan_to_num(losses, nan=np.inf, posinf=np.inf)

    def warn_of_problem(self, role: str = "The model") -> None:
        super().warn_of_problem(role)
        self.warn_of_overdispersion()

    def warn_of_overdispersion(self) -> None:
        """Here it is the lack of it that needs saying."""
        if self.theta == math.inf:
            warn(
                f"The counts of {self.formula} are not overdispersed, so theta is infinite and "
                "this is the Poisson fit. family='poisson' gives it with one parameter fewer."
            )


class _ThetaScorer(NewtonScorer):
    """Many submodels together. Each one's point has log theta as its last coordinate."""

    largest: NegativeBinomial
    stages = (Stage(np.float64, 40, 1e-8),)

    def __init__(self, largest: NegativeBinomial) -> None:
        super().__init__(largest, poisson_rows)
        self.poisson = NewtonScorer(largest, poisson_rows)

    def score_batch(self, has: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        largest, inside = self.largest, self.projections(has)
        start = np.log(min(largest.theta, FIRST_THETA))
        points = np.column_stack([inside @ self.best, np.full(len(has), start)])
        loglik = -self.minimise(points, inside) / 2
        theta = np.exp(points[:, -1:])
        deviance = 2 * (largest.saturated_loglik_at(theta) - loglik)
        # As in `solve`, an infinite theta may be better.
        near = np.flatnonzero(loglik < largest.best_poisson_loglik + 1e-6)
        if len(near):
            limit = self.poisson.minimise(inside[near] @ self.best, inside[near])
            limit_loglik = largest.saturated_loglik - limit / 2
            better = ~(limit_loglik < loglik[near] - 1e-6)
            deviance[near[better]], loglik[near[better]] = limit[better], limit_loglik[better]
        return np.maximum(deviance, 0), loglik

    def newton(self, points: np.ndarray, inside: np.ndarray, precision: type) -> tuple[Any, ...]:
        """As in `NewtonScorer`, with -2 log L in place of the deviance."""
        basis, offset, y, weights = self.arrays[precision]
        eta, theta = points[:, :-1] @ basis + offset, np.exp(points[:, -1:])
        mu = np.exp(eta)
        share = theta / (theta + mu)
        saturated = self.largest.saturated_loglik_at(theta)
        deviance = y * (np.log(np.maximum(y, 1)) - eta) - (y + theta) * np.log1p(
            (y - mu) / (theta + mu)
        )
        misfit = 2 * (deviance @ weights - saturated)
        information = weights * share * (1 - share) * (theta + y)
        step, fall = self.step(Rows(misfit, weights * share * (y - mu), information), basis, inside)
        theta_step, theta_fall = self._log_theta_step(theta, mu)
        return misfit, np.column_stack([step, theta_step]), fall + theta_fall

    def _log_theta_step(self, theta: np.ndarray, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Newton's step, but at most 1, since far from its peak the likelihood is not concave."""
        (counts, often), response = self.largest.tally, self.largest.design.response
        each = (mu**2 / theta + response.y) / (theta + mu) ** 2
        second = (zeta(2, counts + theta) - zeta(2, theta)) @ often  # zeta(2, x) is trigamma
        second += each @ response.weights_or_ones
        slope = theta[:, 0] * self.largest.theta_score(theta, mu)
        slope[(theta[:, 0] > self.largest.largest_theta) & (slope > 0)] = 0
        curvature = -(theta[:, 0] ** 2) * second - slope
        step = slope / np.maximum(np.maximum(curvature, np.abs(slope)), 1e-300)
        return step, step * slope


def log_probability(y: np.ndarray, mu: np.ndarray, theta: Any) -> np.ndarray:
    """The log of the chance of a count y, when the mean is mu."""
    ways = -betaln(theta, y + 1) - np.log(theta + y)
    return ways + xlogy(y, mu / (theta + mu)) - theta * np.log1p(mu / theta)


def _theta_of(estimate: Estimate) -> float:
    assert isinstance(estimate, EstimateWithTheta)
    return estimate.theta
