"""Averaging over models, in proportion to their Akaike weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..criteria.definitions import InformationCriterion
from ..criteria.ranking import akaike_weights
from ..matrix.evaluation import as_table
from ..messages import check_share
from ..report import table_property
from ..search.subset_results import AllSubsets
from .candidates import Candidates, from_fits, from_search
from .table import Inference, by_coefficient, quantile, wald_columns


@dataclass(frozen=True, eq=False, repr=False)
class Average(Inference):
    """The result of `average`: an `Inference` whose ``table`` is the full average.

    The full average counts an absent coefficient as 0. ``std_error`` is unconditional: the square
    root of Σ w (se² + (b - mean)²). As in MuMIn, the p-values and intervals are normal ones, from
    that formula with each se widened by its model's ratio of t to normal quantiles.

    Attributes
    ----------
    conditional : DataFrame
        The same table, averaged over only the models that have each coefficient.
    term_weights : Series
        The total weight of the models that have each term.
    models : DataFrame
        The models, best first, with their ``delta`` and ``weight``.
    """

    _conditional: pd.DataFrame
    candidates: Candidates

    @table_property
    def conditional(self) -> pd.DataFrame:
        return self._conditional

    @table_property
    def models(self) -> pd.DataFrame:
        return self.candidates.table

    @property
    def term_weights(self) -> pd.Series:
        totals = [self.candidates.weights[has].sum() for has in self.candidates.members.T]
        weights = pd.Series(totals, pd.Index(self.candidates.terms, name="term"), float, "weight")
        return weights.sort_values(ascending=False, kind="stable")

    def confidence_set(self, level: float = 0.95) -> pd.DataFrame:
        """The fewest best models whose weights add up to at least `level`."""
        check_share("level", level)
        cumulative = np.cumsum(self.candidates.weights)
        count = np.searchsorted(cumulative, level) + 1
        return self.models.iloc[:count].assign(cumulative=cumulative[:count])

    def predict(self, data: Any = None) -> pd.Series:
        """The weighted mean of the models' predictions, for new rows or for their own.

        A GLM's are averaged on the scale of the response.
        """
        groups = self.candidates.groups
        table = groups[0].estimator.design.data if data is None else as_table(data)
        total = np.zeros(len(table))
        for group in groups:
            estimator, weights = group.estimator, self.candidates.weights[group.models]
            if share := weights.sum():
                rows, coefficients = (
                    estimator.design.encode(table),
                    np.nan_to_num(group.coefficients),
                )
                total += share * estimator.predict_average(rows, coefficients, weights / share)
        return pd.Series(total, table.index)

    def _report(self) -> tuple[list[str], pd.DataFrame]:
        count, level = len(self.candidates.weights), f"{100 * self.level:g}%"
        return [
            f"Full average of {count:,} models, with unconditional errors and {level} intervals"
        ], self.table


def average(
    models: Any, *, criterion: InformationCriterion | None = None, level: float = 0.95
) -> Average:
    """Average the coefficients and predictions of several models by their Akaike weights.

    A coefficient's meaning depends on the other terms, so its average can mislead when predictors
    are collinear or interact. Averaged predictions have no such trouble.

    Parameters
    ----------
    models : result of `all_subsets`, or dict or list of fits
        Fits must share their rows and response, as in `compare`, and their link.
    criterion : {"aic", "aicc", "bic"}, optional
        By default the search's own; for fits, AIC.
    level : float

    Examples
    --------
    >>> import whichmodel as wm
    >>> models = wm.all_subsets("y ~ .", wm.load("cement"), criterion="aicc")
    >>> wm.average(models).term_weights.round(2).to_dict()
    {'x1': 0.99, 'x2': 0.81, 'x4': 0.32, 'x3': 0.21}
    """
    check_share("level", level)
    if isinstance(models, AllSubsets):
        found = from_search(models, criterion)
    else:
        found = from_fits(models, criterion or "aic")
    t_quantiles = quantile(np.where(found.df > 0, found.df, np.inf), level)
    widening = (t_quantiles / quantile(np.inf, level)) ** 2  # of each model's variances
    full, conditional = {}, {}
    for name, which, b, se in found.by_coefficient():
        w = found.weights[which]
        # From the differences, so that models whose weights underflow still count among themselves.
        own = akaike_weights(found.delta[which] - found.delta[which].min())
        lacks = np.ones(len(found.weights), dtype=bool)
        lacks[which] = False
        absent = found.weights.sum(where=lacks)
        full[name] = _moments(w, absent, b, se, widening[which])
        conditional[name] = _moments(own, 0.0, b, se, widening[which])
    return Average(_table(full, level), level, _table(conditional, level), found)


def _moments(
    w: np.ndarray, absent: float, b: np.ndarray, se: np.ndarray, widening: np.ndarray
) -> tuple[float, float, float]:
    """The mean, its standard error, and the widened one. Models of weight `absent` have b = 0."""
    mean = w @ b
    between = w @ (b - mean) ** 2 + absent * mean**2
    return mean, np.sqrt(w @ se**2 + between), np.sqrt(w @ (widening * se**2) + between)


def _table(moments: dict[str, tuple[float, float, float]], level: float) -> pd.DataFrame:
    estimate, std_error, widened = np.array(list(moments.values())).reshape(-1, 3).T
    columns = wald_columns(estimate, widened, np.inf, level) | {"std_error": std_error}
    return by_coefficient(columns, list(moments))
