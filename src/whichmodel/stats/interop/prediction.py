"""statsmodels' `predict`, answered by the estimator."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from ..estimators import Estimator
from ..matrix.design import Encoded
from ..matrix.evaluation import as_table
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
    if (undetermined := estimator.undetermined(rows.matrix)).any():
        warn(
            f"The data do not determine predictions for rows {listing(table.index[undetermined])}"
            f": they depend on the aliased columns {listing(estimator.aliased)}, taken as 0."
        )
    return rows.with_columns(columns), table.index


def as_new_rows(given: Any, columns: pd.Index) -> pd.DataFrame:
    """A table from a table, from one of `columns`, or from one row as a dict or a Series."""
    if isinstance(given, pd.Series):
        is_column = str(given.name) in columns
        return as_table(given.to_frame() if is_column else given.to_frame().T)
    one_row = isinstance(given, dict) and not any(map(np.ndim, given.values()))
    return as_table(pd.DataFrame([given]) if one_row else given)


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
