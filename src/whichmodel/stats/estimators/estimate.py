"""What an estimator returns: the estimate of one model, and the scores that criteria need."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

# Deviances that differ by less than this share are tied: rounding noise never picks a model.
TIE = 1e-10

SEPARATION = "separation"
NO_CONVERGENCE = "no convergence"
PROBLEMS = {
    SEPARATION: "the predictors tell some outcomes apart exactly, so some coefficients are "
    "infinite and their estimates and standard errors mean nothing",
    NO_CONVERGENCE: "the likelihood's maximum was not reached, so the estimates are unreliable",
}


@dataclass(frozen=True)
class Estimate:
    """A fitted model in plain arrays. Aliased columns have no coefficient."""

    columns: list[int]  # of the design matrix, one for each coefficient
    coefficients: np.ndarray
    half_covariance: np.ndarray  # H, such that the covariance is dispersion * H H'
    deviance: float  # for least squares, the RSS
    dispersion: float
    problem: str = ""  # a key of PROBLEMS; empty if all is well
    start: Any = None  # what helps an iterative fit of a similar model to begin near its answer

    @property
    def rank(self) -> int:
        return len(self.columns)

    @property
    def standard_errors(self) -> np.ndarray:
        return np.sqrt(self.dispersion * np.vecdot(self.half_covariance, self.half_covariance))


class Scores(NamedTuple):
    """How well models fit, and how large they are: numbers for one model, arrays for several."""

    deviance: Any
    rank: Any  # the number of coefficients
    loglik: Any
    k: Any  # the number of parameters: the coefficients, and any others such as a variance
    problem: Any = None  # text, empty where all is well; None if no model has one

    @classmethod
    def stack(cls, singles: list["Scores"]) -> "Scores":
        deviance, rank, loglik, k, problem = map(np.array, zip(*singles, strict=True))
        return cls(deviance, rank, loglik, k, problem if any(problem) else None)

    def take(self, rows: Any) -> "Scores":
        problem = None if self.problem is None else self.problem[rows]
        return Scores(
            self.deviance[rows], self.rank[rows], self.loglik[rows], self.k[rows], problem
        )
