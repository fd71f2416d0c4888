"""What all the figures share."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

NAMES = {
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "cp": "Mallows' Cp",
    "adj_r2": "Adjusted R²",
    "rss": "Residual sum of squares",
    "deviance": "Deviance",
}
FAINT = "0.6"


def axes(ax: Axes | None, rows: int | None = None) -> Axes:
    """The given axes, or new ones; tall enough for `rows` labelled rows if that is given."""
    if ax is not None:
        return ax
    width, height = plt.rcParams["figure.figsize"]
    height = height if rows is None else min(max(2.4, 1.2 + 0.26 * rows), 16)
    return plt.subplots(figsize=(width, height), layout="constrained")[1]


def literal(text: str) -> str:
    """A user's name as text: matplotlib reads what lies between dollar signs as mathematics."""
    return text.replace("$", r"\$")


def label_rows(ax: Axes, labels: Iterable[Any]) -> None:
    """Name the rows 0, 1, ... of a chart, from the top down."""
    names = [literal(str(label)) for label in labels]
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(max(len(names), 1) - 0.4, -0.6)


def similar_groups(values: pd.Series, n: int) -> np.ndarray:
    """Each value's group by rank: as many as `n` observations bear, up to 10. Ties share one."""
    count = np.clip(n // 20, 2, 10)
    ranks = values.astype(np.float32).rank().to_numpy()  # rounding noise must not break ties
    return ((ranks - 1) * count // len(values)).astype(int)


def group_means(table: pd.DataFrame, weights: pd.Series, groups: np.ndarray) -> pd.DataFrame:
    totals = table.mul(weights, axis=0).groupby(groups).sum()
    return totals.div(weights.groupby(groups).sum(), axis=0)
