"""Evaluating a formula's variables on a table, first on the training rows and then on new ones."""

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..formula import Variable
from ..formula.functions import FUNCTIONS
from ..messages import DataError, suggestion
from ..tables import to_pandas
from .values import Factor, Numeric, Values, classify, with_standard_dtype


def as_table(data: Any) -> pd.DataFrame:
    """`data` as a DataFrame of our own, whose columns are named by text."""
    table = to_pandas(data)
    if not all(isinstance(name, str) for name in table.columns.tolist()):
        table.columns = table.columns.map(str)
    return table


def column_of(data: pd.DataFrame, name: str) -> pd.Series:
    if name not in data.columns:
        raise ValueError(f"The data have no column {name!r}. {suggestion(name, data.columns)}")
    column = data[name]
    if column.ndim > 1:
        raise ValueError(f"The data have {column.shape[1]} columns named {name!r}. Rename them.")
    return column


def _refuse_outside_rows(variable: Variable, name: str, value: Any, rows: int) -> None:
    is_array = isinstance(value, list | np.ndarray | pd.Series | pd.DataFrame)
    if is_array and np.shape(value)[:1] == (rows,):
        raise ValueError(
            f"{variable.label} reads rows from {name!r}, which is not a column of the data. Make "
            "it one, so that the rows stay together."
        )


def _require_column(variable: Variable, name: str, data: pd.DataFrame) -> None:
    """Refuse a name that nothing defines, as the function or the column that it seems to be."""
    if name == "Surv" and name in variable.calls:
        raise ValueError(
            f"{variable.label} asks for a survival model, which whichmodel does not fit. For Cox "
            "regression, use statsmodels' phreg or the lifelines package."
        )
    if any(call.partition(".")[0] == name for call in variable.calls):
        raise ValueError(
            f"{variable.label} uses {name}, which is not defined. Define it in Python, or compute "
            "the column first."
        )
    column_of(data, name)


@dataclass(frozen=True)
class Evaluator:
    """The caller's functions and constants, and what stateful functions have learned."""

    scope: Mapping[str, Any]
    states: dict[str, dict[int, Any]] = field(default_factory=dict)

    @classmethod
    def capture(
        cls, variables: Iterable[Variable], scope: Mapping[str, Any], data: pd.DataFrame
    ) -> "Evaluator":
        """Keep just the names from `scope` that the variables use."""
        kept = {}
        for variable in variables:
            for name in variable.free_names:
                if name in FUNCTIONS:  # the caller's own T or c, if it is a number, comes first
                    if isinstance(scope.get(name), Real):
                        kept[name] = scope[name]
                elif name in scope:
                    _refuse_outside_rows(variable, name, scope[name], len(data))
                    kept[name] = scope[name]
                elif not hasattr(builtins, name):
                    _require_column(variable, name, data)
        return cls(kept)

    def values(self, variable: Variable, data: pd.DataFrame, like: Values | None = None) -> Values:
        """The variable on `data`; with `like`, of that kind and with those levels."""
        columns = {name: column_of(data, name) for name in variable.columns}

        def column(name: str) -> pd.Series:
            if variable.code is None:
                return columns[name]
            if variable.code == f"factor(Q({name!r}))" and columns[name].dtype.kind in "iu":
                return columns[name].reset_index(
                    drop=True
                )  # long identifiers would merge as floats
            return with_standard_dtype(columns[name].reset_index(drop=True))

        try:
            with np.errstate(all="ignore"):
                state = self.states.setdefault(variable.key, {})
                result = variable.evaluate(column, self.scope, state)
        except Exception as error:
            text = [
                name
                for name, column in columns.items()
                if with_standard_dtype(column).dtype.kind == "O"
            ]
            note = f" Note that {text[0]!r} holds text or categories." if text else ""
            raise DataError(f"Cannot compute {variable.label}: {error}.{note}") from error
        values = classify(result, variable.label, len(data), factor=isinstance(like, Factor))
        if isinstance(values, Factor) and isinstance(like, Numeric):
            raise ValueError(f"{variable.label} was a number when the model was fitted.")
        if isinstance(values, Factor) and isinstance(like, Factor):
            return values.with_levels_of(like, variable.label)
        return values

    def check_portable(self, variable: Variable, data: pd.DataFrame, trained: Values) -> None:
        """Refuse an expression like `x - x.mean()`, which new rows would silently redefine."""
        expected = trained.array if isinstance(trained, Numeric) else trained.codes[:, None]
        for row in {expected[:, 0].argmin(), expected[:, 0].argmax()}:
            try:
                alone = self.values(variable, data.iloc[[row]], trained)
                found = alone.array if isinstance(alone, Numeric) else alone.codes
            except ValueError:
                found = np.array(np.nan)
            if not np.allclose(found, expected[row], rtol=1e-9, atol=0):
                raise ValueError(
                    f"{variable.label} depends on the other rows, so it cannot be computed for "
                    "new ones. Use scale(x), center(x), mean(x) or poly(x, 2), which remember "
                    "the training rows, or make it a column of the data."
                )
