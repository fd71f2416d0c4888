"""Tables of our own, from whichever library and version the user's come."""

from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd

_COPIES_ON_WRITE = not pd.__version__.startswith("2.")


def separate_copy(table: pd.DataFrame) -> pd.DataFrame:
    """A copy that shares no later change with the original. From pandas 3 on it costs nothing."""
    return table.copy(deep=not _COPIES_ON_WRITE)


def to_pandas(data: Any) -> pd.DataFrame:
    """A new DataFrame, from one of pandas' or polars', or from a dict of columns."""
    if isinstance(data, pd.DataFrame):
        return separate_copy(data)
    if isinstance(data, Mapping):
        return pd.DataFrame(data)
    table = nw.from_native(data, pass_through=True)
    if isinstance(table, nw.LazyFrame):
        raise TypeError("The data are a lazy frame, which has no rows yet. Pass data.collect().")
    if not isinstance(table, nw.DataFrame):
        raise TypeError(
            f"The data must be a pandas DataFrame, or a polars one, not {type(data).__name__}."
        )
    # Column by column, as converting the whole frame would need pyarrow.
    return pd.DataFrame({column.name: _values(column) for column in table.iter_columns()})


def _values(column: Any) -> Any:
    if isinstance(column.dtype, nw.Enum):  # its levels have an order
        return pd.Categorical(column.to_list(), column.dtype.categories)
    if column.dtype.is_integer() and column.null_count():
        return pd.array(column.to_list())
    values = column.to_numpy()
    return values if values.ndim == 1 else column.to_list()
