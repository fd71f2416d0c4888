"""Repeating a selection on resamples of the rows."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..estimators import Estimator
from ..formula import Submodel
from ..messages import DataError, PerfectFitError
from .held_out import identified, predict_rows
from .loop import Seeds
from .selecting import Select, select_on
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
        model = select_on(part, select)
        trained = part.subset(model)
        estimate, coefficients = trained.estimate, self._coefficients(model, trained)
        if estimate.problem:
            return Draw(model, coefficients, np.nan, np.nan, estimate.problem)
        r2_own = 1 - estimate.deviance / part.null_deviance
        return Draw(model, coefficients, r2_own, self._r2_on_original(model, trained), "")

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

    def _r2_on_original(self, model: Submodel, trained: Estimator) -> float:
        design = self.whole.design
        mu, _ = predict_rows(design, model, trained, slice(None))
        deviance = trained.row_losses(design.response.y, mu) @ design.response.weights_or_ones
        return 1 - deviance / self.whole.null_deviance if np.isfinite(deviance) else np.nan
