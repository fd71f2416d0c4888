"""What all generalised linear models share. `families` has each one's response and likelihood."""

import math
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..messages import DataError
from . import qr
from .base import Estimator
from .estimate import Estimate
from .fisher_scoring import FisherScoring, Point, working_values

# Fisher scoring stops when the deviance has less than this left to fall.
PRECISE, ROUGH = 1e-18, 1e-10


class GLM(Estimator):
    """`self.family`, from statsmodels, gives the link, the variance function and the deviance."""

    mean_range: ClassVar[tuple[float, float]] = (0.0, math.inf)
    loss_name = "deviance"

    def solve(self, columns: list[int], start: Any = None, rough: bool = False) -> Estimate:
        return self.solve_with(self.family, columns, start, rough)

    def solve_with(self, family: Any, columns: list[int], start: Any, rough: bool) -> Estimate:
        kept, to_coefficients, basis = self.orthonormal_basis(columns)
        point, problem = self.maximise(basis, family, start, ROUGH if rough else PRECISE)
        half, dispersion = to_coefficients, math.nan
        if not rough:
            if not np.isfinite(point.deviance):
                raise DataError(
                    f"No coefficients were found that keep the means of {self.formula} within the "
                    f"range of the {self.name} family. Try another link, such as the log."
                )
            half_on_basis, pearson = self.uncertainty(basis, family, point)
            half, dispersion = to_coefficients @ half_on_basis, self.dispersion(pearson)
        coefficients, start = to_coefficients @ point.coefficients, None if problem else point.eta
        return Estimate(kept, coefficients, half, point.deviance, dispersion, problem, start)

    def orthonormal_basis(self, columns: list[int]) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The unaliased columns X, a matrix T, and X T, whose weighted columns are orthonormal."""
        kept, r = qr.reduce(self.qr.r, columns)
        # Not SciPy's triangular solve: its BLAS threads and NumPy's would fight over the cores.
        transform = qr.invert(r) / self.qr.norms[kept, None]
        return kept, transform, (transform.T @ self.design.matrix.T[kept]).T

    def maximise(
        self, basis: np.ndarray, family: Any, start: np.ndarray | None, tolerance: float
    ) -> tuple[Point, str]:
        """The maximum, and the problem met if any. A `start` that leads to one is given up."""
        scoring = FisherScoring(basis, self.design.frame, family, self.mean_range, self.continuous)
        point, problem = scoring.maximise(tolerance, start)
        if problem and start is not None:
            return scoring.maximise(tolerance)
        return point, problem

    def uncertainty(self, basis: np.ndarray, family: Any, point: Point) -> tuple[np.ndarray, float]:
        """H, where H H' is the inverse of the information on the basis; and Pearson's χ² / df."""
        response, rank = self.design.response, basis.shape[1]
        with np.errstate(all="ignore"):
            weights, score = working_values(
                family, response.y, response.weights_or_ones, point.eta, point.mu
            )
            r, norms = qr.factorise(basis, score, weights)
            if len(r) == rank:  # as many columns as rows, so the response has no row of its own
                r = np.vstack([r, np.zeros(rank + 1)])
            pearson = np.sum(score**2 / weights) / (self.n - rank) if self.n > rank else np.nan
            return qr.invert(r) / norms[:, None], float(pearson)

    def dispersion(self, pearson: float) -> float:
        """What multiplies the covariance, given Pearson's estimate of it."""
        return pearson if self.continuous else 1.0

    def error_df(self, rank: Any) -> Any:
        return self.n - rank if self.continuous else math.inf

    @cached_property
    def perfect_deviance(self) -> float:
        if not self.continuous:
            return -math.inf
        y, weights = self.design.response.y, self.design.response.weights_or_ones
        return 1e-14 * float(np.sum(weights * y**2 / self.family.variance(y)))

    def link(self, mu: np.ndarray) -> np.ndarray:
        return self.family.link(mu)

    def inverse_link(self, eta: np.ndarray) -> np.ndarray:
        return self.family.link.inverse(eta)

    def row_losses(self, y: np.ndarray, mu: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.family.resid_dev(y, mu) ** 2, nan=np.inf, posinf=np.inf)

    def working_values(self, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        response, mu = self.design.response, self.inverse_link(eta)
        return working_values(self.fitted_family, response.y, response.weights_or_ones, eta, mu)
