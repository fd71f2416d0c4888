"""The model frame: the rows that a model uses, fixed once, and its variables on those rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..formula import Formula, Variable
from ..messages import DataError, listing, warn
from .evaluation import Evaluator, column_of
from .suspects import check_predictor
from .values import Factor, Numeric, Values, with_standard_dtype


@dataclass(frozen=True, eq=False)
class Response:
    y: np.ndarray  # for a binomial, the share of trials that succeeded
    weights: np.ndarray | None  # R's prior weights, which include a binomial's trials
    trials: np.ndarray | None = None

    @cached_property
    def weights_or_ones(self) -> np.ndarray:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def take(self, rows: np.ndarray) -> "Response":
        return Response(self.y[rows], _take(self.weights, rows), _take(self.trials, rows))


def _take(values: np.ndarray | None, rows: np.ndarray) -> np.ndarray | None:
    return None if values is None else values[rows]


def numeric_response(values: Values, label: str, max_columns: int) -> np.ndarray:
    """A response's columns of numbers. True and false are 1 and 0."""
    if isinstance(values, Factor):
        if not values.logical:
            raise ValueError(
                f"The response {label} holds text or categories ({listing(values.levels, 4)}). It "
                "must hold numbers (see pd.to_numeric), or exactly two levels with "
                "family='binomial'."
            )
        return values.codes[:, None].astype(float)
    if values.array.shape[1] > max_columns:
        raise ValueError(
            f"The response {label} has {values.array.shape[1]} columns. Only family='binomial' "
            "takes more than one, as cbind(successes, failures)."
        )
    return values.array


@dataclass(frozen=True, eq=False)
class Frame:
    source: pd.DataFrame  # the caller's table
    rows: np.ndarray  # the positions in it of the rows used
    evaluated: Mapping[str, Values]  # each variable, before `picked` is applied
    evaluator: Evaluator
    response: Response
    offset: np.ndarray | None
    n_dropped: int
    picked: np.ndarray | None = None  # a resample's rows, applied only if someone looks
    groups: np.ndarray | None = None  # each row's group in (1 | g), numbered from 0 with no gaps

    @cached_property
    def data(self) -> pd.DataFrame:
        whole = self.picked is None and not self.n_dropped
        return self.source if whole else self.source.iloc[self.rows]

    @cached_property
    def values(self) -> Mapping[str, Values]:
        if self.picked is None:
            return self.evaluated
        return {key: values.take(self.picked) for key, values in self.evaluated.items()}

    def take(self, rows: np.ndarray) -> "Frame":
        """Some rows, possibly repeated. Factors keep all their levels."""
        return Frame(
            self.source,
            self.rows[rows],
            self.values,
            self.evaluator,
            self.response.take(rows),
            _take(self.offset, rows),
            n_dropped=0,
            picked=rows,
            groups=None if self.groups is None else _groups_drawn(self.groups, rows),
        )


def _groups_drawn(groups: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The groups of some rows. One drawn twice is two, with a copy of its rows in each."""
    copy = pd.Series(rows).groupby(rows).cumcount().to_numpy()
    return np.unique(groups[rows] * len(rows) + copy, return_inverse=True)[1]


def per_row(given: Any, data: pd.DataFrame, option: str) -> pd.Series:
    """One value for each row, from a column's name, an array, or a Series matched by label."""
    if isinstance(given, str):
        return column_of(data, given)
    if isinstance(given, pd.Series) and not given.index.equals(data.index):
        if not (given.index.is_unique and data.index.isin(given.index).all()):
            raise ValueError(
                f"The index of {option} does not match the data's, so its rows cannot be matched. "
                "Make it a column of the data and pass its name."
            )
        return given.reindex(data.index)
    if np.shape(given) != (len(data),):
        raise ValueError(
            f"{option} must be a column's name, or one value for each of the {len(data)} rows."
        )
    return pd.Series(given)


def offset_of(formula: Formula, values: Mapping[str, Values]) -> np.ndarray | None:
    total = None
    for variable in formula.offsets:
        offset = values[variable.key]
        if not isinstance(offset, Numeric) or offset.array.shape[1] != 1:
            raise ValueError(f"{variable.label} must be one column of numbers.")
        total = offset.array[:, 0] + (0 if total is None else total)
    return total


def build_frame(
    formula: Formula,
    data: pd.DataFrame,
    weights: Any,
    scope: Mapping[str, Any],
    read_response: Callable[[Values, np.ndarray | None, str], Response],
) -> Frame:
    """As in R, variables are computed on every row, and incomplete rows are dropped afterwards."""
    if not len(data):
        raise ValueError("The data have no rows.")
    evaluator = Evaluator.capture([*formula.variables, *formula.removed], scope, data)
    values = {variable.key: evaluator.values(variable, data) for variable in formula.variables}
    if weights is not None:
        weights = _checked_weights(per_row(weights, data, "weights"))

    rows = _usable_rows(formula, values, weights, data)
    for variable in formula.variables:
        values[variable.key] = _on_rows(values[variable.key], variable.label, rows, data)
    from_dot = set(formula.from_dot)
    for variable in formula.predictors:
        check_predictor(values[variable.key], variable.label, variable in from_dot, rows)
    response = read_response(values[formula.response], _take(weights, rows), formula.outcome.label)
    offset, n_dropped = offset_of(formula, values), len(data) - len(rows)
    group = None if formula.group is None else values[formula.group.key]
    groups = group.codes if isinstance(group, Factor) else None
    return Frame(data, rows, values, evaluator, response, offset, n_dropped, groups=groups)


def _usable_rows(
    formula: Formula, values: Mapping[str, Values], weights: np.ndarray | None, data: pd.DataFrame
) -> np.ndarray:
    """The positions of the rows that are complete and have some weight."""
    used = _complete_rows(formula.variables, values, data)
    if weights is not None:
        used &= ~np.isnan(weights)
    incomplete = ~used
    if weights is not None:
        used &= weights > 0
    outcome = values[formula.response]
    if isinstance(outcome, Numeric) and outcome.array.shape[1] == 2:
        used &= outcome.array.any(axis=1)  # cbind(0, 0) has no trials, so no weight
    rows = np.flatnonzero(_without_gaps_in_removed(formula, data, used))
    if not len(rows):
        gaps = [v.label for v in formula.variables if values[v.key].missing().any()]
        cause = f"values are missing in {listing(gaps)}" if gaps else "no weight is positive"
        raise DataError(f"No row can be used: {cause}.")
    if incomplete.sum() > len(data) / 3:
        _warn_of_lost_rows(formula, values, weights, data, int(incomplete.sum()))
    return rows


def _warn_of_lost_rows(
    formula: Formula,
    values: Mapping[str, Values],
    weights: np.ndarray | None,
    data: pd.DataFrame,
    lost: int,
) -> None:
    names = [name for v in formula.variables if values[v.key].missing().any() for name in v.columns]
    gaps = {name: int(data[name].isna().sum()) for name in names}
    gaps = dict(sorted((gap for gap in gaps.items() if gap[1]), key=lambda gap: -gap[1]))
    text = [name for name in gaps if with_standard_dtype(data[name]).dtype.kind == "O"]
    if weights is not None and np.isnan(weights).any():
        gaps["the weights"] = int(np.isnan(weights).sum())
    if not gaps:  # a transformation is the cause, and has been reported
        return
    advice = "The rows that are left may not be typical."
    if text:
        advice = (
            f'If "None" is a level of {text[0]}, pandas has read it as missing: read the file '
            'with keep_default_na=False, na_values=["", "NA"].'
        )
    warn(
        f"{lost} of the {len(data)} rows were dropped, as values are missing in "
        f"{listing(f'{name} ({count})' for name, count in gaps.items())}. {advice}"
    )


def _on_rows(values: Values, label: str, rows: np.ndarray, data: pd.DataFrame) -> Values:
    """A variable on the rows used, where a factor has only the levels that occur."""
    if len(rows) < len(data):
        values = values.take(rows)
    if isinstance(values, Factor):
        return values.without_unused_levels()
    if np.isinf(values.array).any():
        where = listing(data.index[rows[np.isinf(values.array).any(axis=1)]], 5)
        raise ValueError(
            f"{label} is infinite in rows {where}. Remove those rows, or change the "
            "transformation (log(0) is infinite; log(x + 1) is not)."
        )
    return values


def _checked_weights(column: pd.Series) -> np.ndarray:
    column = with_standard_dtype(column)
    if column.dtype.kind not in "fb":
        raise ValueError("weights must be numbers.")
    w = column.to_numpy(float, na_value=np.nan)
    if (w < 0).any() or np.isinf(w).any():
        raise ValueError("weights must be finite, and none may be negative.")
    return w


def _complete_rows(
    variables: tuple[Variable, ...], values: Mapping[str, Values], data: pd.DataFrame
) -> np.ndarray:
    incomplete = np.zeros(len(data), dtype=bool)
    for variable in variables:
        missing = values[variable.key].missing()
        incomplete |= missing
        if variable.code and missing.any():
            made = missing & data[list(variable.columns)].notna().all(axis=1).to_numpy()
            if made.any():
                warn(
                    f"{variable.label} is undefined in {made.sum()} of the rows "
                    f"({listing(data.index[made], 5)}), as the log or root of a negative number "
                    "is. They were dropped."
                )
    return ~incomplete


def _without_gaps_in_removed(formula: Formula, data: pd.DataFrame, used: np.ndarray) -> np.ndarray:
    """R drops rows that lack a variable even after `- x` has removed it."""
    for name in dict.fromkeys(name for variable in formula.removed for name in variable.columns):
        lost = used & column_of(data, name).isna().to_numpy()
        if lost.any():
            used = used & ~lost
            message = (
                f"{lost.sum()} rows were dropped, as in R, because they lack {name}, although the "
                f"formula removes it. To keep them, pass data.drop(columns={name!r})."
            )
            if not used.any():
                raise ValueError(f"All {message}")
            warn(message)
    return used
