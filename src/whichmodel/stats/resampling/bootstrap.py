"""Repeating a selection on resamples of the rows."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..estimators import Estimator
from ..formula import Submodel
from ..messages import DataError, PerfectFitError
from .held_out import identified, predict_rows
from .loop import Seeds
from .selecting import Select, read_selection, run_select
from .units import Units

Method = Literal["bootstrap", "subsample"]


class Draw(NamedTuple):
    """What the selection gave on one resample."""

    model: Submodel
    coefficients: np.ndarray  # for the largest model's columns: 0 if left out, NaN if unknown
    r2_own: float  # on the resample
    r2_original: float  # of the same fit, on the original rows
    problem: str


@dataclass(frozen=True, eq=False)
class Resampler:
    whole: Estimator
    units: Units
    size: int | None  # units drawn without replacement; None for the bootstrap
    seeds: Seeds

    def rows(self, i: int) -> np.ndarray:
        rng, count = self.seeds[i], self.units.count
        if self.size is None:
            return self.units.rows(rng.integers(count, size=count))
        return self.units.rows(rng.permutation(count)[: self.size])

    def attempt(self, select: Select, i: int) -> Draw | str:
        """The draw; or, if its rows cannot support the model, why. Any other error is raised."""
        rows = self.rows(i)
        try:
            return self.draw(select, self.whole.take(rows))
        except PerfectFitError as error:
            distinct, width = len(np.unique(rows)), self.whole.design.layout.width
            if distinct <= width and distinct < len(rows):
                return (
                    f"Its {distinct} distinct rows can be fitted exactly with {width} coefficients "
                    "to choose from. Use method='subsample', which repeats no row."
                )
            return str(error)
        except (DataError, np.linalg.LinAlgError) as error:
            return str(error)

    def draw(self, select: Select, part: Estimator) -> Draw:
        model = read_selection(part, run_select(select, part))
        trained = part.subset(model)
        estimate, coefficients = trained.estimate, self._coefficients(model, trained)
        if estimate.problem:
            return Draw(model, coefficients, np.nan, np.nan, estimate.problem)
        r2_own = _r2(part, model, trained)
        return Draw(model, coefficients, r2_own, _r2(self.whole, model, trained), "")

    def _coefficients(self, model: Submodel, trained: Estimator) -> np.ndarray:
        design, estimate = self.whole.design, trained.estimate
        coefficients = np.zeros(design.layout.width)
        coefficients[design.layout.columns(model)] = np.nan
        columns = design.columns(model)
        if columns is not None and not estimate.problem:
            known = np.ones(estimate.rank, dtype=bool)
            if estimate.rank < len(columns):
                known = identified(trained, self.whole.subset(model))
            places = np.array(columns, dtype=int)[estimate.columns]
            coefficients[places[known]] = estimate.coefficients[known]
        return coefficients


def _r2(largest: Estimator, model: Submodel, trained: Estimator) -> float:
    """The share of the null model's loss that `trained` saves, on the rows of `largest`."""
    if not largest.deviances_compare:
        loss, null_loss = _loss(largest, model, trained), _loss(largest, (), largest.subset(()))
    elif trained.design.frame is largest.design.frame:
        loss, null_loss = trained.estimate.deviance, largest.null_deviance
    else:
        loss, null_loss = _loss(largest, model, trained), largest.null_deviance
    return 1 - loss / null_loss if np.isfinite(loss) else np.nan


def _loss(largest: Estimator, model: Submodel, trained: Estimator) -> float:
    mu, _ = predict_rows(largest.design, model, trained, slice(None))
    response = largest.design.response
    return float(trained.row_losses(response.y, mu) @ response.weights_or_ones)
