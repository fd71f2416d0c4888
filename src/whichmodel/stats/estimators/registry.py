"""The table of the kinds of model, and the choice among them."""

import copy
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..formula import Formula
from ..matrix.design import Design
from ..matrix.frame import build_frame
from ..messages import listing
from . import families
from .base import Estimator
from .least_squares import IdentityGaussian, LeastSquares

# What `family=` may name. A statsmodels family goes to the first line with that `family_class`.
ESTIMATORS: dict[str, type[Estimator]] = {
    "gaussian": families.Gaussian,
    "binomial": families.Binomial,
    "poisson": families.Poisson,
    "gamma": families.Gamma,
    "inverse_gaussian": families.InverseGaussian,
}


def build_estimator(
    formula: Formula, data: pd.DataFrame, family: Any, weights: Any, scope: Mapping[str, Any]
) -> Estimator:
    """The estimator of a formula on a table. `scope` has the caller's functions and constants."""
    kind, family = choose_estimator(family)
    frame = build_frame(formula, data, weights, scope, kind.read_response)
    return kind(Design(formula, frame), family)


def choose_estimator(family: Any) -> tuple[type[Estimator], Any]:
    """The class of estimator for a user's `family=`, and a statsmodels family of our own for it."""
    if family is None:
        return LeastSquares, None
    kind = _named(family) if isinstance(family, str) else _with_class_of(family)
    if kind is None:
        given = repr(family) if isinstance(family, str) else type(family).__name__
        raise ValueError(
            f"family must be one of {listing(map(repr, ESTIMATORS))}, or the statsmodels object "
            f"for one of them, not {given}."
        )
    own = kind.family_class() if isinstance(family, str | type) else copy.copy(family)
    own.n = 1  # a Binomial keeps the trials of the last model that used it
    if kind is families.Gaussian and getattr(own.link, "power", None) == 1:
        return IdentityGaussian, own
    return kind, own


def _named(family: str) -> type[Estimator] | None:
    name = family.strip().lower().replace(".", "_").replace(" ", "_").replace("-", "_")
    if name.startswith("quasi"):
        raise ValueError(
            f"The {family} family has no likelihood, and so no AIC. Select with "
            "family='poisson' or 'binomial' and correct for the dispersion by QAIC, as "
            "chapter 11 does."
        )
    return ESTIMATORS.get(name)


def _with_class_of(family: Any) -> type[Estimator] | None:
    family_class = family if isinstance(family, type) else type(family)
    return next((kind for kind in ESTIMATORS.values() if kind.family_class is family_class), None)
