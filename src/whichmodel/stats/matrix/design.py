"""A formula on fixed rows: its design matrix, and the same for fewer terms, or for other rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..formula import Formula, Submodel, Variable
from ..messages import DataError
from ..tables import separate_copy
from .columns import Layout
from .evaluation import Evaluator, as_table
from .frame import Frame, Response, offset_of
from .values import Numeric, Values


class Encoded(NamedTuple):
    """Rows as numbers, ready to be predicted."""

    matrix: np.ndarray
    offset: np.ndarray | None

    def with_columns(self, columns: list[int]) -> "Encoded":
        return Encoded(self.matrix[:, columns], self.offset)


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    frame: Frame
    origin: "Design | None" = None  # the design of whose rows `frame.picked` is a resample

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.frame.rows)

    @property
    def data(self) -> pd.DataFrame:
        """The rows used."""
        return separate_copy(self.frame.data)

    @property
    def response(self) -> Response:
        return self.frame.response

    @cached_property
    def layout(self) -> Layout:
        if self.origin is not None:
            return self.origin.layout
        return Layout(self.formula, self.frame.evaluated)

    @cached_property
    def matrix(self) -> np.ndarray:
        if self.origin is not None and self.frame.picked is not None:
            return self.origin.matrix.T.take(self.frame.picked, axis=1).T  # stays column by column
        return self.layout.matrix(self.frame.values, self.n)

    @property
    def encoded(self) -> Encoded:
        return Encoded(self.matrix, self.frame.offset)

    @cached_property
    def target(self) -> np.ndarray:
        """What least squares regresses on the columns: the response less the offset."""
        if self.frame.offset is None:
            return self.response.y
        return self.response.y - self.frame.offset

    @cached_property
    def rowwise(self) -> bool:
        """Whether no column learns from the data, so that a resample can reuse the matrix."""
        return all(variable.rowwise for variable in self.formula.variables)

    def columns(self, model: Submodel) -> list[int] | None:
        """A submodel's columns in this matrix; None if dropping terms has recoded the others."""
        layout = self.layout
        if layout.recodes or self.formula.with_margins(model) != model:
            own = Layout(self.formula.subset(model), self.frame.evaluated)
            if own.indicators != [layout.indicators[i] for i in model]:
                return None
        return layout.columns(model)

    def subset(self, model: Submodel) -> "Design":
        """Some of the terms, on the same rows."""
        return Design(self.formula.subset(model), self.frame)

    def take(self, rows: np.ndarray) -> "Design":
        """The same terms on some of the rows. Whatever they learn, they learn from those alone."""
        frame = self.frame.take(rows)
        if self.rowwise:
            return Design(self.formula, frame, origin=self)
        return Design(self.formula, _relearn(self.formula, frame))

    def evaluate(self, variable: Variable, table: pd.DataFrame) -> Values:
        """A variable on new rows, with the training rows' transformations and levels."""
        frame = self.frame
        trained = frame.values[variable.key]
        if not variable.rowwise:
            frame.evaluator.check_portable(variable, frame.data, trained)
        return frame.evaluator.values(variable, table, trained)

    def encode(self, data: Any, offset: np.ndarray | None = None) -> Encoded:
        """New rows' matrix and offset. A given `offset` takes the place of the formula's."""
        table, formula = as_table(data), self.formula
        values = {v.key: self.evaluate(v, table) for v in formula.predictors}
        if offset is None:
            offset = offset_of(formula, {v.key: self.evaluate(v, table) for v in formula.offsets})
        return Encoded(self.layout.matrix(values, len(table)), offset)


def _relearn(formula: Formula, frame: Frame) -> Frame:
    """A resample's frame, with transformations such as `scale` learned afresh from its rows."""
    if not formula.outcome.rowwise:
        raise ValueError(
            f"The response {formula.outcome.label} would change its scale from one resample "
            "to the next. Make it a column of the data."
        )
    learners = [variable for variable in formula.variables if not variable.rowwise]
    forgotten: dict[str, dict[int, Any]] = {variable.key: {} for variable in learners}
    evaluator = Evaluator(frame.evaluator.scope, frame.evaluator.states | forgotten)
    values = dict(frame.values)
    for variable in learners:
        if "cut" in variable.calls:
            raise ValueError(
                f"The intervals of {variable.label} would change from one resample to the "
                "next. Give cut fixed breaks, as in cut(x, c(0, 10, 20))."
            )
        new = evaluator.values(variable, frame.data, values[variable.key])
        if new.missing().any() or (isinstance(new, Numeric) and np.isinf(new.array).any()):
            raise DataError(f"{variable.label} is undefined on this resample.")
        values[variable.key] = new
    rows, offset = np.arange(len(frame.rows)), offset_of(formula, values)
    return Frame(
        frame.data, rows, values, evaluator, frame.response, offset, 0, groups=frame.groups
    )
