"""What a variable evaluates to: numbers, or a factor."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ..formula.factors import Coded, as_factor
from ..formula.formulaic_compat import plain_values
from ..messages import DataError, listing

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


@dataclass(frozen=True)
class Numeric:
    """One column of numbers, or several, as from `poly`."""

    array: np.ndarray  # (rows, columns)

    def missing(self) -> np.ndarray:
        return np.isnan(self.array).any(axis=1)

    def take(self, rows: Any) -> "Numeric":
        return Numeric(self.array[rows])


@dataclass(frozen=True)
class Factor:
    """Each row's position among `levels`, or -1 where it is missing."""

    codes: np.ndarray
    levels: tuple[Any, ...]
    contrasts: Any = None  # formulaic's; None compares each level with the first
    from_text: bool = False
    logical: bool = False

    def missing(self) -> np.ndarray:
        return self.codes < 0

    def take(self, rows: Any) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def without_unused_levels(self) -> "Factor":
        used = np.bincount(self.codes, minlength=len(self.levels)) > 0
        if used.all() or self.logical:
            return self
        levels = tuple(level for level, is_used in zip(self.levels, used, strict=True) if is_used)
        return replace(self, codes=(np.cumsum(used) - 1)[self.codes], levels=levels)

    def with_levels_of(self, trained: "Factor", label: str) -> "Factor":
        position = {level: i for i, level in enumerate(trained.levels)}
        codes = np.array([position.get(level, -2) for level in self.levels] + [-1])[self.codes]
        if (codes == -2).any():
            unseen = [repr(self.levels[i]) for i in np.unique(self.codes[codes == -2])]
            raise DataError(
                f"{label} has levels that the model was not fitted to: {listing(unseen)}. "
                f"It knows {listing(map(repr, trained.levels))}."
            )
        return replace(trained, codes=codes)


Values = Numeric | Factor


def with_standard_dtype(column: pd.Series) -> pd.Series:
    """Numbers of any storage as float64, so that no power overflows; truth values as booleans."""
    if column.dtype == np.float64 or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    kind = types.infer_dtype(column, skipna=True)
    if kind == "boolean":
        return column.astype("boolean" if column.hasnans else bool)
    if kind in _NUMBERS:
        return pd.Series(column.to_numpy(float, na_value=np.nan), copy=False)
    return column


def classify(result: Any, label: str, rows: int, *, factor: bool = False) -> Values:
    """The values in what an expression returned. `factor` forces numbers to be levels."""
    contrasts = None
    if isinstance(result, Coded):
        result, contrasts = result.values, result.contrasts
    if not isinstance(result, pd.Series):
        result = plain_values(result)
    if np.ndim(result) not in (1, 2) or len(result) != rows:
        raise ValueError(f"{label} does not give one value for each of the {rows} rows.")
    if np.ndim(result) == 2:
        return Numeric(np.asarray(result, dtype=float))
    column = result if isinstance(result, pd.Series) else pd.Series(result)
    if factor or column.dtype.kind not in "fiu":
        column = with_standard_dtype(column)
    if column.dtype.kind in "fiu" and not factor:
        return Numeric(np.asarray(column.array, dtype=float)[:, None])
    if column.dtype.kind == "b":
        return Factor(column.to_numpy(int, na_value=-1), (False, True), logical=True)
    return _factor_of(column, label, contrasts, forced=factor)


def _factor_of(column: pd.Series, label: str, contrasts: Any, forced: bool) -> Factor:
    """The factor in a column of text or categories; or, if `forced`, of anything."""
    from_text = not (forced or isinstance(column.dtype, pd.CategoricalDtype))
    if from_text and (kind := types.infer_dtype(column)) not in ("string", "unknown-array"):
        raise ValueError(
            f"{label} holds {kind} values, which are neither numbers nor text. Convert it to "
            f"numbers (for dates, say days since the start), or write factor({label})."
        )
    categories = (as_factor(column) if from_text or forced else column).array
    levels = [
        int(v) if isinstance(v, float) and v.is_integer() else v
        for v in categories.categories.tolist()
    ]
    return Factor(categories.codes.astype(np.intp), tuple(levels), contrasts, from_text)
