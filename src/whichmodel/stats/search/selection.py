"""A model that a search chose, and what must be said about the models it met."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ..estimators import Estimator, Scores
from ..formula import Formula, Submodel
from ..interop.results import FittedModel, to_statsmodels
from ..messages import DataError, is_silent, listing, warn
from ..report import Report


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Report):
    """A chosen model.

    Attributes
    ----------
    terms : tuple of str
        Its terms as they were written, without the intercept.
    formula : str
        ``wm.fit(formula, data)`` fits it again, given the same family and weights.
    fit
        Its statsmodels result, on the rows of the largest model. Its p-values ignore the search.
        It is marked ``selected``, and resampling refuses it.
    data : DataFrame
        Those rows.
    n_dropped : int
        How many rows the largest model left out.
    """

    largest: Estimator
    model: Submodel

    @property
    def terms(self) -> tuple[str, ...]:
        return self.largest.formula.labels_of(self.model)

    @property
    def formula(self) -> str:
        return str(self.largest.formula.subset(self.model))

    @cached_property
    def fit(self) -> FittedModel:
        return to_statsmodels(self.largest.subset(self.model), selected=True)

    @property
    def data(self) -> pd.DataFrame:
        return self.largest.design.data

    @property
    def n_dropped(self) -> int:
        return self.largest.design.frame.n_dropped

    def _report(self) -> tuple[list[str], pd.DataFrame]:
        chosen = self.fit.estimator
        table = pd.DataFrame({"estimate": chosen.estimate.coefficients}, chosen.coefficient_names)
        return [self.formula, rows_line(self.largest), *self._problem_line()], table

    def _problem_line(self) -> list[str]:
        problem = self.fit.estimator.estimate.problem
        return [f"This model shows {problem}: do not trust its estimates."] if problem else []


def rows_line(estimator: Estimator) -> str:
    line = f"{estimator.design.n} rows"
    if estimator.people is not None:
        line += f" of {estimator.n} people"
    if dropped := estimator.design.frame.n_dropped:
        line += f" ({dropped} dropped as incomplete or weightless)"
    if estimator.event is not None:
        line += f", for the event {estimator.event!r}"
    return line


def measure_of_fit(largest: Estimator) -> str:
    """The name of the column in which tables show how well each model fits."""
    return largest.deviance_name if largest.deviances_compare else "loglik"


def fit_column(largest: Estimator, scores: Scores) -> dict[str, Any]:
    values = scores.deviance if largest.deviances_compare else scores.loglik
    return {measure_of_fit(largest): values.copy()}


def warn_of_largest(largest: Estimator) -> None:
    """Warn of what in a search's largest model would mislead the whole search."""
    if is_silent():  # so a resample need not fit it
        return
    with suppress(DataError):  # if it cannot be fitted, smaller models may yet be
        # With too few rows, the columns that it leaves out can still enter smaller models.
        if largest.estimate.rank < largest.design.n:
            largest.warn_of_aliasing()
            largest.warn_of_overdispersion()


def warn_of_problems(formula: Formula, problems: dict[Submodel, str]) -> None:
    """Name the smallest of the models that separated or did not converge."""
    if problems:
        smallest = sorted(problems, key=len)
        shown = (f"{formula.subset(model)} ({problems[model]})" for model in smallest[:3])
        warn(
            f"{len(problems)} of the models scored had no proper maximum, such as {listing(shown)}."
            " Their scores are limits. See the column 'problem' in the tables."
        )
