"""Poisson and binomial means, with a variance that is some multiple of what those families allow.

The coefficients are those of the plain family. The multiple, c-hat, is Pearson's χ² over its
degrees of freedom. It widens the standard errors, and divides the log-likelihood in QAIC.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..matrix.frame import Response
from ..matrix.values import Values
from ..messages import DataError
from .estimate import Estimate
from .families import Binomial, Counts, Poisson


class _Quasi(Counts):
    criteria = ("aic", "aicc")
    extra_parameters = 1
    fixed_dispersion = False
    has_likelihood = False

    def dispersion(self, pearson: float) -> float:
        return pearson

    def error_df(self, rank: Any) -> Any:
        return self.n - rank

    @property
    def c_hat(self) -> float:
        if math.isnan(self.estimate.dispersion):
            raise DataError(
                f"QAIC needs the dispersion of the largest model, but {self.formula} has as many "
                f"coefficients as rows ({self.n}). Leave out some terms."
            )
        return max(1.0, self.estimate.dispersion)

    def with_shared_dispersion(self, estimate: Estimate) -> Estimate:
        return replace(estimate, dispersion=self.estimate.dispersion)

    def step_charge(self, penalty: float) -> float:
        raise ValueError(
            f"R's step and extractAIC give no value for the {self.name} family, so it has no "
            "'step' convention. Leave convention= out."
        )


class QuasiPoisson(_Quasi, Poisson):
    name = "quasipoisson"


class QuasiBinomial(_Quasi, Binomial):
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
