"""R's families of GLM: the responses that each allows, and its likelihood.

Each likelihood is a function of the deviance, plus a part that all models of the response share.
A dispersion in a likelihood is the deviance over the number of rows. Where there is one, weights
are precisions: a row's own dispersion is that over its weight.
"""

import math
from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy.special import gammaln, xlogy
from statsmodels.genmod import families

from ..matrix.frame import Response, numeric_response
from ..matrix.values import Factor, Values
from ..messages import warn
from .base import Estimator
from .estimate import Estimate
from .glm import GLM
from .least_squares import normal_loglik, sum_of_log_weights
from .newton_scorer import NewtonScorer, logistic_rows, poisson_rows, suits_newton
from .overdispersion import plainly_overdispersed
from .quasi import Quasi
from .scorer import Scorer

_CANONICAL = {
    (families.Binomial, families.links.Logit): logistic_rows,
    (families.Poisson, families.links.Log): poisson_rows,
}


class Gaussian(GLM):
    """Normal errors, with any link but the identity, which is least squares."""

    name = "gaussian"
    family_class = families.Gaussian
    mean_range = (-math.inf, math.inf)
    loss_name = "squared error"

    def loglik(self, estimate: Estimate) -> float:
        return normal_loglik(estimate.deviance, self.n, sum_of_log_weights(self.design.response))


class Counts(GLM):
    """What the binomial and Poisson families share: the mean alone decides the variance."""

    continuous = False
    extra_parameters = 0
    fixed_dispersion = True
    weights_are_counts = True
    if_overdispersed: ClassVar[str]  # the advice

    @property
    @abstractmethod
    def saturated_loglik(self) -> float:
        """The log-likelihood if every row's mean were its own response."""

    def loglik(self, estimate: Estimate) -> float:
        return self.saturated_loglik - estimate.deviance / 2

    @cached_property
    def _one_person_each(self) -> bool:
        """Whether a row's response is one person's, and not the total of several trials."""
        trials = self.design.response.trials
        return trials is None or bool(np.all(trials == 1))

    @cached_property
    def people(self) -> np.ndarray | None:
        weights = self.design.response.weights_or_ones
        if self._one_person_each and weights.max() > 1 and _are_counts(weights, within=0):
            return weights.astype(np.int64)
        return None

    def one_row_each(self) -> Self:
        if self.people is None:
            return self
        design = self.design.take(self.rows_of_people())
        response = replace(design.response, weights=np.ones(design.n))
        frame = replace(design.frame, response=response, n_dropped=self.design.frame.n_dropped)
        return type(self)(replace(design, frame=frame), self.family)

    def scorer(self) -> Scorer:
        rows = _CANONICAL.get((type(self.family), type(self.family.link)))
        return NewtonScorer(self, rows) if rows and suits_newton(self) else super().scorer()

    def warn_of_overdispersion(self) -> None:
        if not self.fixed_dispersion:
            return
        estimate = self.estimate
        with np.errstate(over="ignore"):  # under separation
            mu = self.predict(self.design.encoded.with_columns(estimate.columns))
        response, variance = self.design.response, self.family.variance
        if plainly_overdispersed(response, self.people, mu, estimate.rank, variance):
            warn(
                f"The counts of {self.formula.outcome.label} are overdispersed: they vary plainly "
                f"more than the {self.name} family allows, so it keeps too many terms and its "
                f"intervals are too narrow. Use {self.if_overdispersed}."
            )


class Binomial(Counts):
    name = "binomial"
    family_class = families.Binomial
    mean_range = (0.0, 1.0)
    loss_scale = "binomial"
    if_overdispersed = "family='quasibinomial'"

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        if isinstance(values, Factor) and len(values.levels) == 2:
            columns = values.codes[:, None].astype(float)  # the first level is the failure
        else:
            columns = numeric_response(values, label, max_columns=2)
        if weights is None:
            weights = np.ones(len(columns))
        if columns.shape[1] == 2:
            successes, trials = columns[:, 0], columns.sum(axis=1)
            weights = weights * trials
        elif np.isin(columns, (0, 1)).all():
            successes, trials = columns[:, 0], np.ones(len(columns))
        else:
            successes, trials = columns[:, 0] * weights, weights
        if not _are_counts(np.column_stack([successes, trials - successes]), within=1e-3):
            raise ValueError(
                "A binomial response must be 0 or 1, cbind(successes, failures), or a proportion "
                f"with its trials as weights. {label} does not come to whole, non-negative counts."
            )
        trials = trials.round()
        if np.all(trials == 1):
            weights = _numbers_of_people(weights, label)
        return Response(successes.round() / np.maximum(trials, 1), weights, trials)

    @property
    def event(self) -> str | None:
        values = self.design.frame.evaluated[self.formula.response]
        return str(values.levels[1]) if isinstance(values, Factor) and not values.logical else None

    def warn_of_overdispersion(self) -> None:
        if not self._one_person_each:
            super().warn_of_overdispersion()

    def allowing_overdispersion(self) -> Estimator:
        if self._one_person_each or not self.fixed_dispersion:
            return self
        return QuasiBinomial(self.design, self.family, self._known_qr)

    @cached_property
    def saturated_loglik(self) -> float:
        response = self.design.response
        y, trials = response.y, response.trials
        assert trials is not None
        successes = trials * y
        failures = trials - successes
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        each = ways + xlogy(successes, y) + xlogy(failures, 1 - y)
        return float(response.weights_or_ones / trials @ each)


class Poisson(Counts):
    name = "poisson"
    family_class = families.Poisson
    loss_scale = "poisson"
    if_overdispersed = "family='negative_binomial' or 'quasipoisson'"

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        if weights is not None and _are_counts(weights, within=1e-7) and weights.min() > 0.5:
            weights = weights.round()  # they count people
        response = super().read_response(values, weights, label)
        if not _are_counts(response.y, within=1e-7):
            raise ValueError(
                f"A {cls.name} response must be counts, and {label} has negative or fractional "
                "values. For a rate, model the count with offset(log(exposure))."
            )
        return response

    def allowing_overdispersion(self) -> Estimator:
        if not self.fixed_dispersion:
            return self
        return QuasiPoisson(self.design, self.family, self._known_qr)

    @staticmethod
    def saturated_rows(y: np.ndarray) -> np.ndarray:
        """The log of each count's Poisson probability, when its mean is that count."""
        return xlogy(y, y) - y - gammaln(y + 1)

    @cached_property
    def saturated_loglik(self) -> float:
        response = self.design.response
        return float(response.weights_or_ones @ self.saturated_rows(response.y))


class QuasiPoisson(Quasi, Poisson):
    name = "quasipoisson"


class QuasiBinomial(Quasi, Binomial):
    name = "quasibinomial"

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        response = super().read_response(values, weights, label)
        if np.all(response.trials == 1):
            raise ValueError(
                f"{label} has one trial for each outcome, so its mean fixes its variance and it "
                "cannot be overdispersed. Use family='binomial'. family='quasibinomial' is for "
                "cbind(successes, failures)."
            )
        return response


def _are_counts(values: np.ndarray, within: float) -> bool:
    return bool(np.all((values >= 0) & (np.abs(values - values.round()) <= within)))


def _numbers_of_people(weights: np.ndarray, label: str) -> np.ndarray:
    if not _are_counts(weights, within=1e-3) or weights.min() < 0.5:
        raise ValueError(
            f"Weights on the yes-or-no response {label} count people, and these weights are not "
            "whole numbers. Sampling weights give no likelihood, and so no criterion: leave them "
            "out, and add the variables that they were made from as predictors."
        )
    return weights.round()


class _Positive(GLM):
    """What the gamma and inverse Gaussian families share."""

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        response = super().read_response(values, weights, label)
        if (response.y <= 0).any():
            raise ValueError(f"The {cls.name} family needs a positive response; {label} is not.")
        return response

    @cached_property
    def sum_of_log_y(self) -> float:
        return float(np.log(self.design.response.y).sum())


class Gamma(_Positive):
    name = "gamma"
    family_class = families.Gamma

    def loglik(self, estimate: Estimate) -> float:
        with np.errstate(all="ignore"):  # a perfect fit is refused by whoever reads its score
            shape = self.design.response.weights_or_ones * self.n / estimate.deviance
            each = shape * np.log(shape) - shape - gammaln(shape) - 0.5
        return float(each.sum()) - self.sum_of_log_y


class InverseGaussian(_Positive):
    name = "inverse_gaussian"
    family_class = families.InverseGaussian

    def loglik(self, estimate: Estimate) -> float:
        log_weights = sum_of_log_weights(self.design.response)
        return normal_loglik(estimate.deviance, self.n, log_weights) - 1.5 * self.sum_of_log_y
