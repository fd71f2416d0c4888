"""Least squares, weighted or not. Every submodel is solved on the design's triangular factor."""

from functools import cached_property
from typing import Any

import numpy as np

from ..formula import Submodel
from ..formula.terms import toggled
from ..matrix.design import Encoded
from ..matrix.frame import Response
from . import qr
from .base import Estimator
from .estimate import TIE, Estimate, Scores
from .scorer import Scorer

BOUND_TERMS = 62  # branch and bound keeps a set of terms in the bits of one integer


def normal_loglik(rss: Any, n: int, log_weights: float) -> Any:
    """The log-likelihood of normal errors whose variance is RSS / n, for one RSS or an array."""
    with np.errstate(divide="ignore"):  # a perfect fit is refused by whoever reads its score
        return log_weights / 2 - n / 2 * (np.log(rss * (2 * np.pi / n)) + 1)


def sum_of_log_weights(response: Response) -> float:
    return 0.0 if response.weights is None else float(np.log(response.weights).sum())


class LeastSquares(Estimator):
    name = "gaussian"
    reported_as = "lm"
    reports_rss = True
    criteria = ("adj_r2", "cp", "aic", "aicc", "bic")

    def solve(self, columns: list[int], start: Any = None, rough: bool = False) -> Estimate:
        kept, r = qr.reduce(self.qr.r, columns)
        half = qr.invert(r) / self.qr.norms[kept, None]
        rss, df = float(r[-1, -1] ** 2), self.n - len(kept)
        return Estimate(kept, half @ r[:-1, -1], half, rss, rss / df if df else np.nan)

    def loglik(self, estimate: Estimate) -> float:
        return normal_loglik(estimate.deviance, self.n, self._log_weights)

    def scores_of_rss(self, rss: Any, rank: Any) -> Scores:
        """The scores of submodels, which follow from their RSS and rank alone."""
        loglik = normal_loglik(rss, self.n, self._log_weights)
        return Scores(rss, rank, loglik, rank + self.extra_parameters)

    @cached_property
    def _log_weights(self) -> float:
        return sum_of_log_weights(self.design.response)

    def scorer(self) -> Scorer:
        return super().scorer() if self.design.layout.recodes else LeastSquaresScorer(self)

    @cached_property
    def null_deviance(self) -> float:
        """The total sum of squares: about the mean, or about zero without an intercept."""
        rest = self.qr.r[int(self.formula.intercept) :, -1]
        return float(rest @ rest)

    @cached_property
    def perfect_deviance(self) -> float:
        y = self.qr.r[:, -1]
        return max(1e-27 * float(y @ y), 1e-22 * self.null_deviance)

    def need_least_squares(self, what: str) -> None:
        return

    def predict_average(
        self, rows: Encoded, coefficients: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        return self.predict(rows, weights @ coefficients)

    def leave_one_out_errors(self) -> np.ndarray | None:
        """A row's error is its residual over 1 - h, where h is its leverage."""
        design, estimate = self.design, self.estimate
        if not design.rowwise:
            return None
        rows = design.encoded.with_columns(estimate.columns)
        basis = rows.matrix @ estimate.half_covariance
        leverage = np.vecdot(basis, basis) * design.response.weights_or_ones
        if leverage.max() > 1 - 1e-6:
            return None
        return ((design.response.y - self.predict(rows)) / (1 - leverage)) ** 2


class IdentityGaussian(LeastSquares):
    """`family="gaussian"`: least squares, reported as R's `glm` reports it."""

    reported_as = "glm"
    reports_rss = False


def as_least_squares(estimator: Estimator, method: str, instead: str) -> LeastSquares:
    """The estimator, for a `method` that is built on least squares and refuses anything else."""
    if not isinstance(estimator, LeastSquares):
        kind = f"{estimator.name} GLM" if estimator.groups is None else "random intercept"
        raise ValueError(f"{method} needs least squares, not a {kind}. {instead}")
    return estimator


class LeastSquaresScorer(Scorer):
    """Many submodels at once, by updating the factor. No term may recode another."""

    limit = 2**22
    larger_searches = "best_subsets or step"

    def __init__(self, estimator: LeastSquares) -> None:
        super().__init__(estimator.score, estimator.formula.full)
        self.estimator, self.layout, self.r = estimator, estimator.design.layout, estimator.qr.r

    def neighbours(self, model: Submodel, drops: list[int], adds: list[int]) -> Scores:
        columns = self.layout.columns(model)
        kept, reduced = qr.reduce(self.r, columns)
        if len(kept) < len(columns) or len(kept) == len(self.r):  # aliased, or out of rows
            return super().neighbours(model, drops, adds)
        rss, ranks = [reduced[-1, -1:] ** 2], [len(kept)]
        if drops:
            starts = [columns.index(self.layout.edges[term]) for term in drops]
            widths = [self.layout.widths[term] for term in drops]
            rss.append(qr.rss_without(reduced, starts, widths))
            ranks += [len(kept) - width for width in widths]
        if adds:
            added_rss, added_ranks = self._additions(model, adds, kept, reduced)
            rss.append(added_rss)
            ranks += added_ranks
        return self.estimator.scores_of_rss(np.concatenate(rss), np.array(ranks))

    def _additions(
        self, model: Submodel, adds: list[int], kept: list[int], reduced: np.ndarray
    ) -> tuple[np.ndarray, list[int]]:
        """The RSS and rank with each term added. Wide or nearly aliased terms are refitted."""
        rss, new = qr.rss_with(self.r, kept, [self.layout.edges[term] for term in adds])
        # A new column shrinks the share of any other that is new by no more than its own.
        safe = new * np.abs(reduced.diagonal()[:-1]).min(initial=1.0) > qr.ALIASED
        ranks = [len(kept) + 1] * len(adds)
        for j, term in enumerate(adds):
            if self.layout.widths[term] > 1 or not safe[j]:
                columns, larger = qr.reduce(self.r, self.layout.columns(toggled(model, term)))
                rss[j], ranks[j] = larger[-1, -1] ** 2, len(columns)
        return rss, ranks

    def many(self, members: np.ndarray) -> Scores:
        return self.estimator.scores_of_rss(*qr.rss_of_many(self.r, self.layout.edges, members))

    def can_bound(self) -> bool:
        # A bound is the fit of a larger model, which says nothing once that fit is perfect.
        return len(self.layout.widths) <= BOUND_TERMS and self.estimator.leaves_variance

    def best_of_each_size(
        self, kept: Submodel, max_terms: int, n_best: int
    ) -> tuple[np.ndarray, Scores]:
        from .branch_and_bound.search import best_of_each_size  # numba is slow to import

        width, terms = self.r.shape[1], len(self.layout.widths)
        square = np.zeros((width, width))
        square[: min(self.r.shape)] = qr.triangle(self.r)  # a submodel's factor is not triangular
        requires, keep = np.zeros((terms, terms), dtype=bool), np.zeros(terms, dtype=bool)
        for term, margins in enumerate(self.estimator.formula.margins):
            if margins:
                requires[term, list(margins)] = True
        keep[list(kept)] = True
        members, rss, rank = best_of_each_size(
            square,
            np.array(self.layout.edges),
            requires,
            keep,
            n_best=n_best,
            max_terms=max_terms,
            tolerance=qr.ALIASED,
            tie=TIE,
        )
        return members, self.estimator.scores_of_rss(rss, rank)
