"""Scoring many submodels of a GLM together, by Newton's method on arrays with a row for each.

The columns are first changed to a basis on which the largest model's information is the identity.
There a submodel is a subspace, the point of it nearest the largest model's estimate is a good
start, and single precision is enough for all but the last step. A model that does not settle is
fitted by itself, in the ordinary way.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..formula import Submodel
from ..formula.terms import as_submodel, toggled
from ..progress import progress
from .base import Estimator
from .estimate import Scores
from .scorer import Scorer

BATCH = 2**17  # models times rows: few enough to stay in the processor's cache


class Stage(NamedTuple):
    precision: type
    max_steps: int
    tolerance: float  # on the fall in deviance that the next step predicts


class Rows(NamedTuple):
    """For several models: the deviance; and each row's score and information about its eta."""

    deviance: np.ndarray
    score: np.ndarray
    information: np.ndarray


def logistic_rows(eta: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Rows:
    """`eta` is overwritten: making a new array takes longer than the arithmetic."""
    saturated = weights @ (y * _log_or_zero(y) + (1 - y) * _log_or_zero(1 - y))
    loglik = eta @ (weights * y)
    one_and_odds = np.add(np.exp(eta, out=eta), 1, out=eta)
    spare = np.log(one_and_odds)
    loglik -= spare @ weights
    failure = np.reciprocal(one_and_odds, out=eta)
    failures = np.multiply(weights, failure, out=spare)
    information = np.multiply(failures, np.subtract(1, failure, out=eta), out=eta)
    score = np.subtract(failures, weights * (1 - y), out=spare)
    return Rows(2 * (saturated - loglik), score, information)


def poisson_rows(eta: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Rows:
    mu = np.exp(eta)
    deviance = 2 * (y * (_log_or_zero(y) - eta) - (y - mu)) @ weights
    return Rows(deviance, weights * (y - mu), weights * mu)


def _log_or_zero(x: np.ndarray) -> np.ndarray:
    return np.log(x + (x == 0))


def suits_newton(largest: Estimator) -> bool:
    """Whether every submodel has full rank and a maximum, and the arrays would be small."""
    layout = largest.design.layout
    if layout.recodes or not 0 < layout.width <= 40 or largest.design.n * layout.width**2 > 2**25:
        return False
    return largest.estimate.rank == layout.width and not largest.estimate.problem


class NewtonScorer(Scorer):
    stages: tuple[Stage, ...] = (Stage(np.float32, 10, 0.1), Stage(np.float64, 10, 1e-6))

    def __init__(self, largest: Estimator, rows: Callable[..., Rows]) -> None:
        super().__init__(largest.score, largest.formula.full)
        self.largest, self.rows = largest, rows
        design, half = largest.design, largest.estimate.half_covariance
        # The coefficients are half @ z, for a point z on the basis.
        self.half = half / np.linalg.norm(half, axis=1, keepdims=True)
        self.best = np.linalg.solve(half, largest.estimate.coefficients)
        basis = np.ascontiguousarray((design.matrix @ half).T)
        offset = np.zeros(design.n) if design.frame.offset is None else design.frame.offset
        arrays = (basis, offset, design.response.y, design.response.weights_or_ones)
        self.arrays: dict[type, list[np.ndarray]] = {
            stage.precision: [a.astype(stage.precision) for a in arrays] for stage in self.stages
        }
        first, second = np.triu_indices(len(basis))
        self.products = (basis[first] * basis[second]).T.astype(np.float32)
        self.product_of = np.empty(half.shape, dtype=int)
        self.product_of[first, second] = self.product_of[second, first] = range(len(first))

    def neighbours(self, model: Submodel, drops: list[int], adds: list[int]) -> Scores:
        models = [model, *(toggled(model, term) for term in (*drops, *adds))]
        members = np.zeros((len(models), len(self._full)), dtype=bool)
        for row, terms in zip(members, models, strict=True):
            row[list(terms)] = True
        return self.many(members)

    def many(self, members: np.ndarray) -> Scores:
        layout = self.largest.design.layout
        has = np.ones((len(members), layout.width), dtype=bool)
        has[:, layout.edges[0] :] = members.repeat(layout.widths, axis=1)
        size = min(256, max(8, BATCH // self.largest.design.n))
        deviance, loglik = np.full((2, len(members)), np.nan)
        problem = np.full(len(members), "", dtype=object)
        for first in progress(range(0, len(members), size), "batches of models"):
            batch = slice(first, first + size)
            with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
                deviance[batch], loglik[batch] = self.score_batch(has[batch])
            for i in first + np.flatnonzero(np.isnan(loglik[batch])):
                deviance[i], _, loglik[i], _, problem[i] = self.one(as_submodel(members[i]))
        rank = has.sum(axis=1)
        k = rank + self.largest.extra_parameters
        return Scores(deviance, rank, loglik, k, problem if any(problem) else None)

    def score_batch(self, has: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The deviance and log-likelihood of models (by columns); NaN if one did not settle."""
        inside = self.projections(has)
        deviance = np.maximum(self.minimise(inside @ self.best, inside), 0)
        estimate = self.largest.estimate
        return deviance, self.largest.loglik(estimate) - (deviance - estimate.deviance) / 2

    def projections(self, has: np.ndarray) -> np.ndarray:
        """For each model, the matrix that projects on the points whose other coefficients are 0."""
        absent_first = np.argsort(has, axis=1, kind="stable")[:, : (~has).sum(axis=1).max()]
        outside = np.linalg.qr(self.half[absent_first].mT)[0]
        outside *= ~np.take_along_axis(has, absent_first, axis=1)[:, None, :]
        return np.eye(has.shape[1]) - outside @ outside.mT

    def minimise(self, points: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """Move `points` to each model's minimum, and give its value; NaN if it was not reached."""
        for stage in self.stages:
            least, lowest = np.full(len(points), np.nan), np.full(len(points), np.inf)
            steps, active = np.zeros(points.shape), np.arange(len(points))
            slack = 1 + 1000 * np.finfo(stage.precision).eps
            for _ in range(stage.max_steps):
                value, step, fall = self.newton(points[active], inside[active], stage.precision)
                better = (value <= lowest[active] * slack) & np.isfinite(value + fall)
                # A step that overshot is halved, by going half of the way back.
                steps[active] = np.where(better[:, None], step, steps[active] / 2)
                points[active] += np.where(better[:, None], steps[active], -steps[active])
                lowest[active[better]] = value[better]
                settled = better & (np.abs(fall) < stage.tolerance)
                least[active[settled]] = (value - fall)[settled]
                active = active[~settled]
                if not len(active):
                    break
        return least

    def newton(self, points: np.ndarray, inside: np.ndarray, precision: type) -> tuple[Any, ...]:
        """Each model's deviance, its Newton step, and the fall in deviance that this predicts."""
        basis, offset, y, weights = self.arrays[precision]
        rows = self.rows(points.astype(precision) @ basis + offset, y, weights)
        return rows.deviance, *self.step(rows, basis, inside)

    def step(self, rows: Rows, basis: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, Any]:
        gradient = inside @ (rows.score @ basis.T)[:, :, None]
        sums = rows.information.astype(np.float32, copy=False) @ self.products
        # Outside its subspace a model's information is made the identity, and its gradient is 0.
        identity = np.eye(len(basis))
        information = inside @ (sums[:, self.product_of] - identity) @ inside + identity
        step = inside @ np.linalg.solve(information + 1e-9 * identity, gradient)
        return step[:, :, 0], (step.mT @ gradient)[:, 0, 0]
