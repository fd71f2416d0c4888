"""The table that every kind of inference returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import special

from ..report import Report, table_property

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Inference(Report):
    """Coefficients with their uncertainty.

    Attributes
    ----------
    table : DataFrame
        By coefficient: ``estimate``, ``std_error``, ``p_value``, ``ci_low`` and ``ci_high``.
    level : float
        The intervals' confidence level.
    """

    _table: pd.DataFrame
    level: float

    @table_property
    def table(self) -> pd.DataFrame:
        return self._table

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each coefficient but the intercept, with its interval; an arrow if that is unbounded."""
        from ..plots.inference import plot_intervals

        return plot_intervals(self.table, self.level, ax)


def quantile(df: Any, level: float) -> Any:
    """The multiple of a standard error that gives a two-sided interval."""
    distinct, which = np.unique(df, return_inverse=True)
    return special.stdtrit(distinct, (1 + level) / 2)[which]


def wald_columns(
    estimate: np.ndarray, std_error: np.ndarray, df: Any, level: float
) -> dict[str, np.ndarray]:
    half_width = quantile(df, level) * std_error
    with np.errstate(invalid="ignore", divide="ignore"):
        p_value = 2 * special.stdtr(df, -np.abs(estimate / std_error))
    ends = {"ci_low": estimate - half_width, "ci_high": estimate + half_width}
    return {"estimate": estimate, "std_error": std_error, "p_value": p_value, **ends}


def by_coefficient(columns: dict[str, Any], names: Any) -> pd.DataFrame:
    return pd.DataFrame(columns, pd.Index(names, name="coefficient"))
