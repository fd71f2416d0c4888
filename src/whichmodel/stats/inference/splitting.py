"""Selecting on one part of the data and inferring on the other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..estimators import Estimator
from ..interop.fitting import estimator_of
from ..interop.results import FittedModel, to_statsmodels
from ..messages import DataError, check_share, listing, warn
from ..report import dropped_line
from ..resampling.held_out import identified
from ..resampling.loop import Seeds
from ..resampling.selecting import Select, check_select, read_selection
from ..resampling.units import Units
from ..search.stepwise import step
from .clustered import clustered_errors
from .table import Inference, by_coefficient, wald_columns


@dataclass(frozen=True, eq=False, repr=False)
class SplitInference(Inference):
    """The result of `split_inference`: an `Inference` from rows that the selection never saw.

    Attributes
    ----------
    terms : tuple of str
        The chosen model's terms.
    formula : str
        Its formula.
    fit
        That model, fitted to the inference rows, with the usual standard errors.
    selection
        What `select` returned on the selection rows.
    selection_rows : array
        The positions of the rows that chose, among those that the largest model uses.
    inference_rows : array
        The positions of the others.
    """

    fit: FittedModel
    selection: Any
    selection_rows: np.ndarray
    inference_rows: np.ndarray
    n_dropped: int

    @property
    def terms(self) -> tuple[str, ...]:
        return self.fit.estimator.formula.labels

    @property
    def formula(self) -> str:
        return self.fit.formula

    def _report(self) -> tuple[list[str], pd.DataFrame]:
        chosen = f"Chosen on {len(self.selection_rows)} rows: {self.formula}"
        estimated = (
            f"Estimates and {100 * self.level:g}% intervals from the other "
            f"{len(self.inference_rows)}"
        )
        return [chosen, estimated, *dropped_line(self.n_dropped)], self.table


def split_inference(
    model: Any,
    data: Any = None,
    *,
    select: Select = step,
    fraction: float = 0.5,
    groups: Any = None,
    level: float = 0.95,
    seed: int | None = None,
    family: Any = None,
    weights: Any = None,
) -> SplitInference:
    """Choose a model on a random part of the data, and estimate it on the rest.

    The p-values and intervals are for the chosen model's own coefficients. Fix the seed before
    looking: trying splits until one pleases is selection again.

    Parameters
    ----------
    model : fit or str
        The largest model. A formula takes `data`, `family` and `weights`, as in `fit`.
    select : function
        From a fit to a selection, a fit or a list of terms.
    fraction : float
        The share of the rows, or of the groups, that selects.
    groups : str or array, optional
        Keep each group on one side. The table's standard errors are then cluster-robust: CR2,
        with Satterthwaite's degrees of freedom. A coefficient that rests on one group is NaN.
    level : float
    seed : int, optional

    Examples
    --------
    >>> import whichmodel as wm
    >>> result = wm.split_inference("lpsa ~ .", wm.load("prostate"), seed=1)
    >>> bool(result.table.loc["lcavol", "ci_low"] > 0)
    True
    """
    check_select(select)
    check_share("fraction", fraction)
    check_share("level", level)
    whole = estimator_of(model, data, family, weights)
    units = Units.of(whole.design, groups)
    order = Seeds.of(seed)[0].permutation(units.count)
    first, second = map(units.rows, np.split(order, [units.share(fraction)]))
    try:
        selecting = whole.take(first)
        selection = select(to_statsmodels(selecting))
    except DataError as error:
        raise DataError(f"On the {len(first)} rows that select: {error}") from error
    chosen = whole.subset(read_selection(selecting, selection))
    part = chosen.take(second)
    table = _table(part, chosen, None if units.codes is None else units.codes[second], level)
    dropped = whole.design.frame.n_dropped
    return SplitInference(table, level, to_statsmodels(part), selection, first, second, dropped)


def _table(
    part: Estimator, chosen: Estimator, groups: np.ndarray | None, level: float
) -> pd.DataFrame:
    """The coefficients of `chosen`, estimated on its `part`; NaN where that cannot be done."""
    estimate = part.estimate
    if estimate.rank >= part.n:
        raise DataError(
            f"Too few rows are left to estimate {part.formula} and its errors. Lower fraction=."
        )
    if groups is None:
        errors, df = estimate.standard_errors, np.full(estimate.rank, part.error_df(estimate.rank))
    else:
        errors, df = clustered_errors(part, groups)
    part.warn_of_problem("On the inference rows, the model")

    known = identified(part, chosen) & ~np.isnan(errors)
    columns = wald_columns(estimate.coefficients[known], errors[known], df[known], level)
    table = by_coefficient(columns, np.array(part.coefficient_names, dtype=str)[known])
    wanted = pd.Index(chosen.coefficient_names, name=table.index.name)
    if len(lacking := wanted.difference(table.index)):
        warn(
            "The inference rows have too few levels, groups or distinct values to estimate "
            f"{listing(lacking)}."
        )
    return table.reindex(wanted)
