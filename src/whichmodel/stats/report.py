"""How results show themselves: a few lines of text and a table, in a notebook or a terminal."""

import html
import math
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

import numpy as np
import pandas as pd

from .messages import terms_text
from .tables import separate_copy

_IN_THE_DATAS_UNITS = {"estimate", "std_error", "ci_low", "ci_high", "rss", "deviance", "error"}


class Report:
    """The base of every result. A subclass gives `_report`."""

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        """What each `table_property` has built."""
        return {}

    def _report(self) -> tuple[list[str], pd.DataFrame]:
        """The lines of the heading, and the table under them."""
        raise NotImplementedError

    def __repr__(self) -> str:
        lines, table = self._report()
        return "\n".join(
            [*lines, _readable(table).to_string(max_rows=40, formatters=_formats(table))]
        )

    def _repr_html_(self) -> str:
        lines, table = self._report()
        heading = "<br>".join(html.escape(line) for line in lines)
        body = _readable(table).to_html(max_rows=40, formatters=_formats(table), border=0)
        return f'<div><p class="tex2jax_ignore mathjax_ignore">{heading}</p>{body}</div>'


def table_property(build: Callable[[Any], pd.DataFrame]) -> Any:
    """A result's table, built on first use. It is handed out as a copy, which may be edited."""

    @wraps(build)
    def read(result: Report) -> pd.DataFrame:
        if build.__name__ not in result._tables:
            result._tables[build.__name__] = build(result)
        return separate_copy(result._tables[build.__name__])

    return property(read)


def dropped_line(count: int) -> list[str]:
    return [f"{count} incomplete or weightless rows were dropped first."] if count else []


def _formats(table: pd.DataFrame) -> dict[str, Callable[[Any], str]]:
    floats = table.select_dtypes(float)
    return {name: _format(name, column.to_numpy()) for name, column in floats.items()}


def _format(name: str, values: np.ndarray) -> Callable[[Any], str]:
    """One number of decimals for a column, unless its values are too far apart for that."""
    if name == "p_value":
        return lambda p: "<0.0001" if p < 1e-4 else f"{p:.4f}"
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    decimals = 4 if sizes.max(initial=0) < 10 else 2
    if name in _IN_THE_DATAS_UNITS:
        decimals = max(decimals, 1 - math.floor(math.log10(sizes.min(initial=1))))
    return (f"{{:.{decimals}f}}" if decimals <= 6 else "{:.4g}").format


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(terms=table["terms"].map(terms_text)) if "terms" in table else table
