"""R's five families of GLM: the responses that each allows, and its likelihood.

Each likelihood is a function of the deviance, plus a part that all models of the response share.
As in R, a dispersion in a likelihood is the deviance over the total weight.
"""

import math
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlogy
from statsmodels.genmod import families

from ..matrix.frame import Response, numeric_response
from ..matrix.values import Factor, Values
from .estimate import Estimate
from .glm import GLM
from .least_squares import normal_loglik, sum_of_log_weights


class Gaussian(GLM):
    """Normal errors, with any link but the identity, which is least squares."""

    name = "gaussian"
    family_class = families.Gaussian
    mean_range = (-math.inf, math.inf)
    weights_are_counts = False
    loss_name = "squared error"

    def loglik(self, estimate: Estimate) -> float:
        return normal_loglik(estimate.deviance, self.n, sum_of_log_weights(self.design.response))


class Binomial(GLM):
    name = "binomial"
    family_class = families.Binomial
    mean_range = (0.0, 1.0)
    continuous = False
    extra_parameters = 0
    fixed_dispersion = True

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
        else:
            successes, trials = columns[:, 0] * weights, weights
        counts = np.column_stack([successes, trials - successes])
        if (counts < 0).any() or (np.abs(counts - counts.round()) > 1e-3).any():
            raise ValueError(
                "A binomial response must be 0 or 1, cbind(successes, failures), or a proportion "
                f"with its trials as weights. {label} does not come to whole, non-negative counts."
            )
        return Response(successes.round() / np.maximum(trials.round(), 1), weights, trials.round())

    def loglik(self, estimate: Estimate) -> float:
        return self._saturated_loglik - estimate.deviance / 2

    @cached_property
    def _saturated_loglik(self) -> float:
        response = self.design.response
        y, trials = response.y, response.trials
        assert trials is not None
        successes = trials * y
        failures = trials - successes
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        each = ways + xlogy(successes, y) + xlogy(failures, 1 - y)
        return float(response.weights_or_ones / trials @ each)


class Poisson(GLM):
    name = "poisson"
    family_class = families.Poisson
    continuous = False
    fixed_dispersion = True
    extra_parameters = 0

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        response = super().read_response(values, weights, label)
        y = response.y
        if ((y < 0) | (np.abs(y - y.round()) > 1e-7)).any():
            raise ValueError(
                f"A Poisson response must be counts, and {label} has negative or fractional "
                "values. For a rate, model the count with offset(log(exposure))."
            )
        return response

    def loglik(self, estimate: Estimate) -> float:
        return self._saturated_loglik - estimate.deviance / 2

    @cached_property
    def _saturated_loglik(self) -> float:
        y, weights = self.design.response.y, self.design.response.weights_or_ones
        return float(weights @ (xlogy(y, y) - y - gammaln(y + 1)))


class _Positive(GLM):
    """What the gamma and inverse Gaussian families share."""

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        response = super().read_response(values, weights, label)
        if (response.y <= 0).any():
            raise ValueError(f"The {cls.name} family needs a positive response; {label} is not.")
        return response

    @cached_property
    def total_weight(self) -> float:
        return self.design.response.weights_or_ones.sum()

    @cached_property
    def sum_of_log_y(self) -> float:
        return float(self.design.response.weights_or_ones @ np.log(self.design.response.y))


class Gamma(_Positive):
    name = "gamma"
    family_class = families.Gamma

    def loglik(self, estimate: Estimate) -> float:
        with np.errstate(all="ignore"):  # a perfect fit is refused by whoever reads its score
            shape = self.total_weight / estimate.deviance
            each = shape * np.log(shape) - shape - gammaln(shape) - 0.5
        return self.total_weight * each - self.sum_of_log_y


class InverseGaussian(_Positive):
    name = "inverse_gaussian"
    family_class = families.InverseGaussian

    def loglik(self, estimate: Estimate) -> float:
        with np.errstate(all="ignore"):
            log_dispersion = np.log(estimate.deviance * (2 * np.pi / self.total_weight))
        return -1.5 * self.sum_of_log_y - self.total_weight / 2 * (log_dispersion + 1)
