"""statsmodels' `predict`, answered by the estimator."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import PredictionResults

from ..estimators import Estimator
from ..matrix.design import Encoded
from ..matrix.evaluation import as_table, column_of
from ..matrix.frame import Frame
from ..messages import check_option, listing, warn


def predict(
    estimator: Estimator,
    coefficients: np.ndarray,
    exog: Any = None,
    transform: bool = True,
    *,
    which: str = "mean",
    offset: Any = None,
    exposure: Any = None,
) -> pd.Series:
    check_option("which", which, Literal["mean", "linear"])
    rows, labels = rows_to_predict(estimator, exog, transform, offset, exposure)
    return pd.Series(estimator.predict(rows, coefficients, linear=which == "linear"), labels)


def rows_to_predict(
    estimator: Estimator, exog: Any, transform: bool, offset: Any, exposure: Any
) -> tuple[Encoded, Any]:
    """The rows that statsmodels' arguments ask for, in the estimated columns; and their labels."""
    design, columns = estimator.design, estimator.estimate.columns
    if exog is None:
        given = _given_offset(estimator, offset, exposure, design.n)
        rows = design.encoded if given is None else Encoded(design.matrix, given)
        return rows.with_columns(columns), design.frame.data.index
    if not transform:
        matrix = np.atleast_2d(np.asarray(exog, dtype=float))
        given = _given_offset(estimator, offset, exposure, len(matrix))
        return Encoded(matrix, given), getattr(exog, "index", None)
    table = as_new_rows(exog, design.frame.source.columns)
    rows = design.encode(table, _given_offset(estimator, offset, exposure, len(table)))
    warn_of_undetermined(estimator, rows.matrix, table.index)
    return rows.with_columns(columns), table.index


def warn_of_undetermined(estimator: Estimator, matrix: np.ndarray, labels: pd.Index) -> None:
    """Name the new rows, such as those in an empty cell, that the data say nothing about."""
    if (undetermined := estimator.undetermined(matrix)).any():
        warn(
            f"The data do not determine predictions for rows {listing(labels[undetermined])}"
            f": they depend on the aliased columns {listing(estimator.aliased)}, taken as 0."
        )


def as_new_rows(given: Any, columns: pd.Index) -> pd.DataFrame:
    """A table from a table, from one of `columns`, or from one row as a dict or a Series."""
    if isinstance(given, pd.Series):
        is_column = str(given.name) in columns
        return as_table(given.to_frame() if is_column else given.to_frame().T)
    one_row = isinstance(given, dict) and not any(map(np.ndim, given.values()))
    return as_table(pd.DataFrame([given]) if one_row else given)


def new_weights(estimator: Estimator, exog: Any, given: Any, rows: Encoded) -> np.ndarray | None:
    """The weights of the rows to predict: as given, or from the column that the fit's came from."""
    frame = estimator.design.frame
    if given is None and frame.response.weights is None:
        return np.ones(len(rows.matrix))
    if given is None or isinstance(given, str):
        table = pd.DataFrame() if exog is None else as_new_rows(exog, frame.source.columns)
        name = _column_of_weights(frame, table) if given is None else given
        if name is None:
            return None
        given = column_of(table, name)
    weights = _per_row(given, "weights", len(rows.matrix))
    if (weights < 0).any():
        raise ValueError("No weight may be negative.")
    return np.where(weights > 0, weights, np.nan)  # a row of no weight has no interval


def _column_of_weights(frame: Frame, table: pd.DataFrame) -> Any:
    """The name of a column of `table` that, in the training rows, is equal to their weights."""
    for name, column in frame.data.select_dtypes("number").items():
        values = column.to_numpy(float, na_value=np.nan)
        if name in table and np.array_equal(values, frame.response.weights_or_ones):
            return name
    return None


class NoWeights(PredictionResults):
    """A weighted fit's predictions for rows of unknown weight: only their means have intervals."""

    @classmethod
    def of(cls, known: PredictionResults) -> "NoWeights":
        dist = "t" if known.dist_args else "norm"
        return cls(known.predicted, known.var_pred, np.nan, known.df, dist, known.row_labels)

    @property
    def se_obs(self) -> np.ndarray:
        warn(
            "The fit is weighted, so the interval for a new observation depends on that row's "
            "weight. It is left missing. Pass the new rows' weights= to get_prediction."
        )
        return super().se_obs


def _given_offset(estimator: Estimator, offset: Any, exposure: Any, rows: int) -> np.ndarray | None:
    """offset + log(exposure) for each row, or None if neither is given."""
    if offset is None and exposure is None:
        return None
    total = np.zeros(rows)
    if offset is not None:
        total += _per_row(offset, "offset", rows)
    if exposure is not None:
        if not estimator.has_log_link:
            raise ValueError("exposure= needs a log link. With another link, pass offset=.")
        total += np.log(_per_row(exposure, "exposure", rows))
    return total


def _per_row(given: Any, option: str, rows: int) -> np.ndarray:
    if np.shape(given) not in ((), (1,), (rows,)):
        raise ValueError(f"{option} must be one number, or one for each of the {rows} rows.")
    return np.asarray(given, dtype=float)
