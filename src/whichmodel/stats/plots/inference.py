"""A figure of coefficients and their intervals."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .canvas import FAINT, axes, label_rows


def plot_intervals(table: pd.DataFrame, level: float, ax: Axes | None) -> Axes:
    table = table.drop("Intercept", errors="ignore")
    ax, rows = axes(ax, len(table)), np.arange(len(table))
    values = table[["estimate", "ci_low", "ci_high"]].to_numpy()
    finite = np.append(values[np.isfinite(values)], 0)
    room = 0.1 * (np.ptp(finite) or 1)
    left, right = finite.min() - room, finite.max() + room
    estimate, low, high = values.clip(left, right).T
    ax.axvline(0, color=FAINT, linewidth=1)
    ax.hlines(rows, low, high, color="C0")
    ax.plot(estimate, rows, "o", color="C0")
    for ends, edge, arrow in [(low, left, "<"), (high, right, ">")]:
        ax.plot(ends[ends == edge], rows[ends == edge], arrow, color="C1")
    label_rows(ax, table.index)
    ax.set_xlabel(f"Coefficient, with its {100 * level:g}% interval")
    return ax
