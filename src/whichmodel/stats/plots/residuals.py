"""Figures of residuals. Each takes a table of `fitted`, `residual`, and the `count` of each row."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtri

from .canvas import FAINT, group_means, literal, similar_groups


def pair_of_axes(ax: Any) -> tuple[Axes, Axes]:
    if ax is None:
        ax = plt.subplots(1, 2, figsize=(8, 3.2), layout="constrained")[1]
    if np.shape(ax) != (2,):
        raise ValueError("There are two plots, so ax must be two axes, as from plt.subplots(1, 2).")
    return ax[0], ax[1]


def plot_residuals(table: pd.DataFrame, response: str, name: str, ax: Axes) -> None:
    ax.scatter(table["fitted"], table["residual"], s=14, alpha=0.6)
    ax.axhline(0, color=FAINT)
    ax.set(xlabel=f"Fitted {literal(response)}", ylabel=name)


def plot_quantiles(table: pd.DataFrame, name: str, ax: Axes) -> None:
    """The sorted residuals against a normal sample's, and the line of their mean and spread."""
    residuals = np.sort(table["residual"])
    normal = ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
    ax.scatter(normal, residuals, s=14, alpha=0.6)
    ends = normal[[0, -1]]
    ax.plot(ends, residuals.mean() + residuals.std() * ends, color=FAINT)
    ax.set(xlabel="Normal quantile", ylabel=name)


def plot_group_means(table: pd.DataFrame, variance: float, response: str, ax: Axes) -> None:
    """Mean residuals by fitted value. The model gives every residual this `variance`."""
    groups = similar_groups(table["fitted"], table["count"].sum())
    means = group_means(table[["fitted", "residual"]], table["count"], groups)
    errors = np.sqrt(variance / table["count"].groupby(groups).sum())
    ax.errorbar(means["fitted"], means["residual"], 2 * errors, fmt="o")
    ax.axhline(0, color=FAINT)
    ax.set(xlabel=f"Fitted {literal(response)}", ylabel="Group mean, ± 2 standard errors")
