"""The table of the kinds of model, and the choice among them."""

import copy
from collections.abc import Mapping
from typing import Any

import pandas as pd
from statsmodels.genmod import families as sm_families

from ..formula import Formula
from ..matrix.design import Design
from ..matrix.frame import build_frame
from ..messages import listing
from . import families
from .base import Estimator
from .least_squares import IdentityGaussian, LeastSquares
from .negative_binomial import NegativeBinomial
from .random_intercept import with_random_intercept

# What `family=` may name. A statsmodels family goes to the first line with that `family_class`.
ESTIMATORS: dict[str, type[Estimator]] = {
    "gaussian": families.Gaussian,
    "binomial": families.Binomial,
    "poisson": families.Poisson,
    "gamma": families.Gamma,
    "inverse_gaussian": families.InverseGaussian,
    "negative_binomial": NegativeBinomial,
    "quasipoisson": families.QuasiPoisson,
    "quasibinomial": families.QuasiBinomial,
}


def build_estimator(
    formula: Formula, data: pd.DataFrame, family: Any, weights: Any, scope: Mapping[str, Any]
) -> Estimator:
    """The estimator of a formula on a table. `scope` has the caller's functions and constants."""
    kind, family = choose_estimator(family)
    if formula.group is not None:
        kind = with_random_intercept(kind)
    frame = build_frame(formula, data, weights, scope, kind.read_response)
    return kind(Design(formula, frame), family)


def choose_estimator(family: Any) -> tuple[type[Estimator], Any]:
    """The class of estimator for a user's `family=`, and a statsmodels family of our own for it."""
    if family is None:
        return LeastSquares, None
    kind = _named(family) if isinstance(family, str) else _with_class_of(family)
    if kind is None and sm_families.NegativeBinomial in (family, type(family)):
        raise ValueError(
            "statsmodels' NegativeBinomial family holds its alpha fixed, so a criterion would not "
            "count it. Use wm.fit with family='negative_binomial', which estimates it."
        )
    if kind is None:
        given = repr(family) if isinstance(family, str) else type(family).__name__
        raise ValueError(
            f"family must be one of {listing(map(repr, ESTIMATORS))}, not {given}. For another "
            "link, the first five may be given as statsmodels' objects."
        )
    own = kind.family_class() if isinstance(family, str | type) else copy.copy(family)
    own.n = 1  # a Binomial keeps the trials of the last model that used it
    if kind is families.Gaussian and getattr(own.link, "power", None) == 1:
        return IdentityGaussian, own
    return kind, own


def _named(family: str) -> type[Estimator] | None:
    name = family.strip().lower().replace(".", "_").replace(" ", "_").replace("-", "_")
    return ESTIMATORS.get(name)


def _with_class_of(family: Any) -> type[Estimator] | None:
    family_class = family if isinstance(family, type) else type(family)
    return next((kind for kind in ESTIMATORS.values() if kind.family_class is family_class), None)
