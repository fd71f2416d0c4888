"""Putting models in order, with ties broken by rule and never by rounding noise."""

import numpy as np

from ..messages import DataError


def rank_models(
    loss: np.ndarray, noise: float, n: int, members: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The order of `best_first`; and, in that order, how far each model trails the first."""
    if not np.isfinite(loss.min()):
        raise DataError(f"With {n} rows, every one of these models has an infinite AICc.")
    order = best_first(loss, noise, members)
    return order, np.maximum(loss[order] - loss[order[0]], 0)  # a tied model may be a hair lower


def akaike_weights(delta: np.ndarray) -> np.ndarray:
    """Weights proportional to exp(-delta / 2)."""
    support = np.exp(-delta / 2)
    return support / support.sum()


def best_first(loss: np.ndarray, noise: float, members: np.ndarray | None = None) -> np.ndarray:
    """The order of increasing `loss`.

    Values within `noise` are tied. Ties keep their given order; or, if `members` (models by terms)
    is given, go to the model with fewer terms, and then to the one with the earlier terms.
    """
    order = np.argsort(loss, kind="stable")
    ordered = loss[order]
    joined = ordered[1:] <= ordered[:-1] + noise
    if joined.any():
        group = np.concatenate([[0], np.cumsum(~joined)])
        tied = np.flatnonzero(np.bincount(group)[group] > 1)
        models = order[tied]
        keys = [models]  # lexsort goes by its last key first
        if members is not None:
            lacks_term = ~members[models].T
            keys = [*lacks_term[::-1], members[models].sum(axis=1)]
        order[tied] = models[np.lexsort([*keys, group[tied]])]
    return order
