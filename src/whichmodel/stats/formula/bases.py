"""Centring, polynomials and splines. Each learns from the training rows that have a value."""

from typing import Any

import numpy as np
import pandas as pd
from formulaic import transforms
from formulaic.transforms import stateful_transform
from scipy.interpolate import BSpline

MAX_WIDTH = 1_000


def _check_width(columns: float) -> None:
    if columns > MAX_WIDTH:
        raise ValueError(f"a polynomial or spline may have up to {MAX_WIDTH:,} columns")


def _numbers(x: Any) -> np.ndarray:
    if np.ndim(x) != 1 or (column := pd.Series(x)).dtype.kind not in "fiub":
        raise ValueError("it takes one column of numbers")
    return column.to_numpy(float, na_value=np.nan)


@stateful_transform
def scale(x: Any, center: Any = True, scale: Any = True, _state: Any = None) -> Any:
    x = _numbers(x)
    if not _state:
        transforms.scale(x[~np.isnan(x)], center=center, scale=scale, _state=_state)
    return transforms.scale(x, _state=_state)


@stateful_transform
def center(x: Any, _state: Any = None) -> Any:
    return scale(x, scale=False, _state=_state)


@stateful_transform
def poly(x: Any, *more: Any, degree: Any = 1, raw: bool = False, _state: Any = None) -> Any:
    x = _numbers(x)
    if more:
        degree = more[0]
    if more[1:] or np.ndim(degree) or degree != int(degree) or degree < 1:
        raise ValueError("poly takes one variable and a whole degree, as in poly(x, 3)")
    if not (raw or _state) and degree >= pd.Series(x).nunique():
        raise ValueError("the degree must be less than the number of distinct values")
    _check_width(degree)
    return np.asarray(transforms.poly(x, int(degree), raw=raw, _state=_state))


def _splines(x: np.ndarray, count: int, knots: Any, ends: Any, degree: int) -> BSpline:
    """Every B-spline on `knots`, or on `count` quantiles of the values between the `ends`."""
    _check_width(max(count, 0) + degree)
    low, high = (np.nanmin(x), np.nanmax(x)) if ends is None else sorted(ends)
    if knots is None:
        if count < 0:
            raise ValueError(f"df is too small, by {-count}")
        knots = np.quantile(x[(low <= x) & (x <= high)], np.linspace(0, 1, count + 2)[1:-1])
    inner = np.sort(np.atleast_1d(knots))
    if low == high or ((inner <= low) | (inner >= high)).any():
        raise ValueError(
            f"its knots must lie strictly between {low:g} and {high:g}. With many tied values, "
            "lower df or give knots="
        )
    sequence = np.concatenate([np.full(degree + 1, low), inner, np.full(degree + 1, high)])
    return BSpline(sequence, np.eye(len(sequence) - degree - 1), degree)


@stateful_transform
def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
    *,
    include_intercept: bool = False,  # statsmodels' spelling
    _state: Any = None,
) -> np.ndarray:
    """B-splines, continued as polynomials beyond the boundary."""
    x, intercept = _numbers(x), intercept or include_intercept
    if not _state:
        count = 0 if df is None else int(df) - degree - intercept
        _state["splines"] = _splines(x, count, knots, Boundary_knots, degree)
    first = 0 if intercept else 1
    return _state["splines"](x)[:, first:]


@stateful_transform
def ns(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
    _state: Any = None,
) -> np.ndarray:
    """Natural cubic splines: those with no curvature at the boundary, and straight beyond it."""
    x, first = _numbers(x), 0 if intercept else 1
    if not _state:
        count = 0 if df is None else int(df) - 1 - intercept
        _state["splines"] = _splines(x, count, knots, Boundary_knots, 3)
    splines = _state["splines"]
    ends = splines.t[[0, -1]]
    inside = x.clip(*ends)
    basis = splines(inside) + (x - inside)[:, None] * splines(inside, 1)
    uncurved = np.linalg.qr(splines(ends, 2)[:, first:].T, mode="complete").Q[:, 2:]
    return basis[:, first:] @ uncurved
