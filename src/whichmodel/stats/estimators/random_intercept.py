"""Normal errors and one random intercept, by maximum likelihood, as lme4's `lmer(REML = FALSE)`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..formula import Submodel
from ..formula.terms import toggled
from ..messages import DataError, listing, warn
from . import qr
from .base import Estimator
from .estimate import Estimate, Scores
from .least_squares import LeastSquares, normal_loglik, sum_of_log_weights
from .random_intercept_profile import Profile, group_means
from .scorer import Scorer

FEW_GROUPS = 40  # with fewer, a 5% likelihood-ratio test between groups rejects 6% or more


@dataclass(frozen=True)
class MixedEstimate(Estimate):
    """Its deviance is -2 log L, as in lme4, and its dispersion is the errors' variance."""

    ratio: float = 0.0  # the groups' variance over the errors'


class RandomIntercept(Estimator):
    """`predict` is for a new group, whose intercept is unknown. `group_effects` has the others'."""

    name = "gaussian"
    reported_as = "lmer"
    extra_parameters = 2
    deviances_compare = False

    @property
    def groups(self) -> np.ndarray:
        assert self.design.frame.groups is not None
        return self.design.frame.groups

    @cached_property
    def profile(self) -> Profile:
        design, group = self.design, self.formula.group
        assert group is not None
        if not 1 < self.groups.max() + 1 < design.n:
            raise DataError(
                f"(1 | {group.label}) needs two groups or more, and some group with several rows, "
                f"but {group.label} takes {self.groups.max() + 1} values in {design.n} rows."
            )
        values = np.column_stack([design.matrix, design.target])
        profile = Profile(values, self.qr.norms, self.groups, design.response.weights_or_ones)
        y = self.qr.r[:, -1]
        spread = y[int(self.formula.intercept) :]
        rounding = max(1e-27 * (y @ y), 1e-13 * (spread @ spread))
        if profile.rss_within(list(range(design.layout.width))) <= rounding:
            raise DataError(
                f"{self.formula} leaves no variation within the groups, so its likelihood has no "
                f"maximum. If {self.formula.outcome.label} is the same throughout a group, fit one "
                "row for each group; otherwise use fewer terms."
            )
        return profile

    def solve(self, columns: list[int], start: Any = None, rough: bool = False) -> MixedEstimate:
        profile, (kept, _) = self.profile, qr.reduce(self.qr.r, columns)
        ratio, deviance = (found.item() for found in self.maximise([kept]))
        r = _reduced(profile.factor(ratio), kept)
        half = qr.invert(r) / self.qr.norms[kept, None]
        variance = float(r[-1, -1] ** 2 / self.n)
        return MixedEstimate(kept, half @ r[:-1, -1], half, deviance, variance, ratio=ratio)

    def maximise(self, models: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """The best ratio and the deviance of each model, given as its unaliased columns."""
        ratios, lowest = self.profile.minimise(
            self.n,
            lambda factors: np.hstack([_rss(factors, kept) for kept in models]),
            [self.profile.rss_within(kept) for kept in models],
        )
        return ratios, self.deviance_at(lowest)

    def deviance_at(self, lowest: Any) -> Any:
        """-2 log L, from what `Profile.minimise` gives."""
        return lowest - 2 * normal_loglik(1.0, self.n, sum_of_log_weights(self.design.response))

    def loglik(self, estimate: Estimate) -> float:
        return -estimate.deviance / 2

    @cached_property
    def perfect_deviance(self) -> float:
        return -math.inf  # `profile` refuses a perfect fit

    def step_charge(self, penalty: float) -> float:
        return penalty

    def scorer(self) -> Scorer:
        return super().scorer() if self.design.layout.recodes else RandomInterceptScorer(self)

    def need_least_squares(self, what: str) -> None:
        raise ValueError(f"{what} is not defined with a random intercept. Use AIC, AICc or BIC.")

    @property
    def ratio(self) -> float:
        assert isinstance(self.estimate, MixedEstimate)
        return self.estimate.ratio

    @cached_property
    def group_effects(self) -> np.ndarray:
        """Each group's intercept: its mean residual, shrunk towards 0, most for small groups."""
        response, rows = self.design.response, self.design.encoded
        residuals = response.y - self.predict(rows.with_columns(self.estimate.columns))
        means = group_means(residuals[:, None], self.groups, response.weights_or_ones)[:, 0]
        return self.ratio * self.profile.precisions(self.ratio) * means

    def decorrelate(self, values: np.ndarray) -> np.ndarray:
        weights = self.design.response.weights_or_ones
        roots, columns = np.sqrt(weights)[:, None], values.reshape(len(values), -1)
        shares = 1 - 1 / np.sqrt(1 + self.ratio * self.profile.sizes)
        means = group_means(columns / roots, self.groups, weights) * shares[:, None]
        return (columns - roots * means[self.groups]).reshape(values.shape)

    def error_df(self, rank: Any) -> Any:
        return math.inf  # terms are tested by likelihood ratio

    def warn_of_tests(self, terms: Sequence[int]) -> None:
        firsts = np.unique(self.groups, return_index=True)[1]
        if len(firsts) >= FEW_GROUPS:
            return
        matrix, layout = self.design.matrix, self.design.layout
        within = np.abs(matrix - matrix[firsts[self.groups]]).max(axis=0)
        constant = within <= 1e-9 * np.ptp(matrix, axis=0)
        if between := [
            self.formula.labels[i] for i in terms if constant[layout.columns((i,))].all()
        ]:
            warn(
                f"With only {len(firsts)} groups, the p-value is too small for a term that is "
                f"constant within groups: {listing(between)}. Those of wm.coefficients allow for "
                "the number of groups."
            )

    def interval_errors(self, estimate: Estimate, rows: np.ndarray) -> tuple[Any, Any]:
        """REML's standard errors, and Satterthwaite's degrees of freedom.

        Maximum likelihood underrates the groups' variance, and a normal interval takes it as
        known. With few groups both matter. In a balanced design these are the exact t intervals.
        """
        profile, kept, df = self.profile, estimate.columns, self.n - estimate.rank
        rows = rows / self.qr.norms[kept]
        # If the terms fit every group's mean, nothing is left to estimate the groups' variance.
        estimable = len(profile.sizes) > len(kept) - len(qr.reduce(profile.within, kept)[0])
        ratio = self._reml_ratio(kept) if estimable else 0.0
        r, precisions = _reduced(profile.factor(ratio), kept), profile.precisions(ratio)
        spread, between = rows @ qr.invert(r), profile.means[:, kept] @ qr.invert(r)
        between *= precisions[:, None]
        variances, cross = np.vecdot(spread, spread), between.T @ between
        errors = np.abs(r[-1, -1]) * np.sqrt(variances / df)
        # The derivative of each log variance by the ratio. That by the errors' log variance is 1.
        slope = np.vecdot(spread @ cross, spread) / np.where(variances > 0, variances, 1)
        if not estimable:
            warn(
                f"The terms of {self.formula} fit every group's mean, so effects that compare "
                "groups have no interval or p-value. That takes more groups."
            )
            return np.where(slope > 1e-9 * precisions.max(), np.nan, errors), np.full(len(rows), df)
        # Twice REML's expected information on those two parameters is [[df, a], [a, b]].
        own = np.vecdot(between, between)
        a = np.sum(precisions - own)
        b = precisions @ (precisions - 2 * own) + np.sum(cross**2)
        return errors, (df * b - a**2) / (b - 2 * a * slope + df * slope**2)

    def _reml_ratio(self, kept: list[int]) -> float:
        def log_information(factors: np.ndarray) -> np.ndarray:
            diagonals = np.linalg.diagonal(_reduced(factors, kept))[:, :-1]
            return 2 * np.log(np.abs(diagonals)).sum(axis=1)

        df, within = self.n - len(kept), self.profile.rss_within(kept)
        return self.profile.minimise(df, lambda r: _rss(r, kept), within, log_information)[0].item()


def _reduced(factors: np.ndarray, kept: list[int]) -> Any:
    """The reduced factor of some unaliased columns, from one factor or from each of a stack."""
    return np.linalg.qr(factors[..., [*kept, -1]], mode="r")


def _rss(factors: np.ndarray, kept: list[int]) -> np.ndarray:
    return _reduced(factors, kept)[:, -1, -1:] ** 2


def with_random_intercept(kind: type[Estimator]) -> type[Estimator]:
    """The estimator for a formula with `(1 | g)`, where the family alone would choose `kind`."""
    if not issubclass(kind, LeastSquares):
        raise ValueError(
            f"(1 | g) needs normal errors and the identity link, not a {kind.name} GLM. Leave it "
            "out, and pass groups= to cross_validate, stability and split_inference."
        )
    return RandomIntercept


class RandomInterceptScorer(Scorer):
    """Many submodels at once, each at its own best ratio. No term may recode another."""

    limit = 2**18

    def __init__(self, estimator: RandomIntercept) -> None:
        super().__init__(estimator.score, estimator.formula.full)
        self.estimator = estimator

    def neighbours(self, model: Submodel, drops: list[int], adds: list[int]) -> Scores:
        models = [model, *(toggled(model, term) for term in (*drops, *adds))]
        r, layout = self.estimator.qr.r, self.estimator.design.layout
        kept = [qr.reduce(r, layout.columns(each))[0] for each in models]
        return self._scores(self.estimator.maximise(kept)[1], np.array(list(map(len, kept))))

    def many(self, members: np.ndarray) -> Scores:
        estimator, edges = self.estimator, self.estimator.design.layout.edges

        def rss(factors: Any) -> np.ndarray:
            return np.stack([qr.rss_of_many(factor, edges, members)[0] for factor in factors])

        _, lowest = estimator.profile.minimise(estimator.n, rss, rss([estimator.profile.within])[0])
        _, rank = qr.rss_of_many(estimator.qr.r, edges, members)
        return self._scores(estimator.deviance_at(lowest), rank)

    def _scores(self, deviance: np.ndarray, rank: np.ndarray) -> Scores:
        return Scores(deviance, rank, -deviance / 2, rank + self.estimator.extra_parameters)
