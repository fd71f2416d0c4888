"""Poisson and binomial means, with a variance that is some multiple of what those families allow.

The coefficients are those of the plain family. The multiple, c-hat, is Pearson's χ² over its
degrees of freedom. It widens the standard errors, and divides the log-likelihood in QAIC.
"""

import math
from dataclasses import replace
from typing import Any

from ..messages import DataError
from .estimate import Estimate
from .glm import GLM


class Quasi(GLM):
    """What changes when a family is made quasi. It goes before that family, as a base class."""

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
