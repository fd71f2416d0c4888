"""The functions that a formula may call, with R's names and meanings.

A stateful function (formulaic's `stateful_transform`) remembers what it learned from the training
rows, and applies that to new ones.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS, stateful_transform
from scipy import special

from . import bases, factors

MAX_SEQUENCE = 1_000_000


def as_number(x: Any) -> Any:
    """Truth values as 0 and 1, so that they add up; anything else as it is."""
    return x.astype(float) if pd.api.types.is_bool_dtype(getattr(x, "dtype", None)) else x


def as_logical(x: Any) -> pd.Series:
    """Numbers as truth values: all but 0 are true."""
    x = pd.Series(x)
    if x.dtype.kind not in "fiub":
        raise ValueError("only numbers and comparisons are true or false")
    return x if x.dtype.kind == "b" else compared(operator.ne, x, 0)


def compared(compare: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """A comparison that is missing where either side is, and not false."""
    missing = pd.isna(left) | pd.isna(right)
    column, other = (left, right) if np.ndim(left) else (right, left)
    textual = isinstance(other, str) or np.asarray(column).dtype.kind == "O"
    if compare in (operator.eq, operator.ne) and textual and not np.ndim(other):
        result = compare(factors.within(column, other), True)  # as text, so that 5 == "5"
    else:
        result = compare(left, right)
    return pd.Series(result).astype("boolean").mask(missing) if np.any(missing) else result


def power(base: Any, exponent: Any) -> Any:
    """As in R, a huge power of whole numbers is infinite. Python would work out every digit."""
    if isinstance(base, int) and isinstance(exponent, int):
        rough = np.float64(base) ** exponent
        return base**exponent if abs(rough) < 2**53 and exponent >= 0 else rough
    return base**exponent


def ifelse(test: Any, yes: Any, no: Any) -> pd.Series:
    test, sides = as_logical(test), [np.asarray(yes), np.asarray(no)]
    if any(side.dtype.kind == "U" for side in sides):  # or a missing value would become "nan"
        sides = [side.astype(object) for side in sides]
    chosen = pd.Series(np.where(test.fillna(False), *sides))
    return chosen.mask(test.isna().to_numpy()).infer_objects()


def log(x: Any, base: float | None = None) -> Any:
    return np.log(as_number(x)) / (1.0 if base is None else np.log(base))


def rounded(x: Any, digits: int = 0) -> Any:
    """The nearer of the two candidates as they are stored, or in a tie the even one."""
    unit = 10.0**digits
    count = np.floor(x * unit)
    down, up = count / unit, np.ceil(x * unit) / unit
    return np.where((x - down < up - x) | ((x - down == up - x) & (count % 2 == 0)), down, up)


def seq(start: float, to: float, by: float | None = None, *, length_out: int | None = None) -> Any:
    by = by or (1.0 if to >= start else -1.0)
    if (length_out or (to - start) / by) > MAX_SEQUENCE:
        raise ValueError(f"a sequence may have up to {MAX_SEQUENCE:,} values")
    if length_out is not None:
        return np.linspace(start, to, length_out)
    values = start + by * np.arange(int((to - start) / by + 1e-10) + 1)
    return values.clip(min(start, to), max(start, to))


def _present(x: Any, na_rm: bool) -> pd.Series:
    if not na_rm and pd.Series(x).isna().any():
        raise ValueError("it summarises a column with missing values; add na.rm = TRUE")
    return as_number(pd.Series(x).dropna())


def _remembered(statistic: str) -> Any:
    @stateful_transform
    def summary(x: Any, *others: Any, na_rm: bool = False, _state: Any = None) -> float:
        if others:
            raise ValueError("a summary takes one column; pmin and pmax work row by row")
        if not _state:
            _state["value"] = _present(x, na_rm).agg(statistic)
        return _state["value"]

    return summary


@stateful_transform
def quantile(
    x: Any, probs: Any = (0, 0.25, 0.5, 0.75, 1), na_rm: bool = False, _state: Any = None
) -> Any:
    if not _state:
        _state["value"] = np.quantile(_present(x, na_rm), probs)
    return _state["value"]


@stateful_transform
def as_integer(x: Any, _state: Any = None) -> Any:
    return np.trunc(factors.as_numeric(x, _state=_state))


def _of_numbers(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: function(as_number(x))  # NumPy takes truth values in half precision


_UFUNCS = "log2 log10 log1p exp expm1 sqrt abs sign floor trunc sin cos tan asin acos atan tanh"

# Each row's result depends on that row alone, once a factor's levels and breaks are settled.
ELEMENTWISE: dict[str, Any] = {
    **{name: _of_numbers(getattr(np, name)) for name in _UFUNCS.split()},
    **{name: TRANSFORMS[name] for name in ["Treatment", "Sum", "Helmert", "Diff", "Poly"]},
    **{name: getattr(factors, name) for name in ["factor", "ordered", "relevel", "interaction"]},
    "C": factors.coded,
    "cut": factors.cut,
    "I": lambda x: x,
    "offset": as_number,
    "log": log,
    "qlogis": _of_numbers(special.logit),
    "plogis": _of_numbers(special.expit),
    "ceiling": _of_numbers(np.ceil),
    "round": rounded,
    "pmin": lambda *x: reduce(np.minimum, map(as_number, x)),
    "pmax": lambda *x: reduce(np.maximum, map(as_number, x)),
    "c": lambda *x: np.hstack(x),
    "seq": seq,
    "cbind": lambda *x: np.column_stack([as_number(column) for column in x]),
    "ifelse": ifelse,
    "is_na": pd.isna,
    "as_numeric": factors.as_numeric,
    "as_character": factors.as_character,
    "as_integer": as_integer,
    "as_logical": as_logical,
}

FUNCTIONS: dict[str, Any] = {
    **ELEMENTWISE,
    **{name: getattr(bases, name) for name in ["scale", "center", "poly", "bs", "ns"]},
    **{name: TRANSFORMS[name] for name in ["cr", "cc", "standardize", "contr"]},
    **{name: _remembered(name) for name in ["mean", "median", "min", "max", "var", "sum"]},
    "quantile": quantile,
    "sd": _remembered("std"),
    **{"np": np, "pd": pd, "pi": np.pi, "Inf": np.inf, "NA": np.nan},
    **{"TRUE": True, "FALSE": False, "T": True, "F": False},
}
