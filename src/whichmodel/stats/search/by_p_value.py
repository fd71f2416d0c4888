"""Stepwise decisions by the p-values of terms."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..estimators import Estimator
from ..formula import Submodel
from .moves import Moves

ALPHA = 0.05


def with_p_value_losses(moves: Moves, largest: Estimator, alpha: float) -> Moves:
    """The moves, with losses that are below staying's 0 where a test calls for the move.

    An addition's loss is log(p / alpha), and a drop's is log(alpha / p).
    """
    loss = moves.tests(largest).log_p_value - math.log(alpha)
    loss[1 : moves.first_add] *= -1
    loss[0] = 0.0
    return replace(moves, loss=loss)


def barred(moves: Moves, visited: Collection[Submodel], noise: float) -> np.ndarray:
    """The moves not to take: additions while a term should leave, and any way back.

    Tests of terms with different degrees of freedom can lead round in a circle.
    """
    bar = np.array([moves.after(i) in visited for i in range(len(moves.loss))])
    bar[0] = False
    drops = slice(1, moves.first_add)
    if (moves.loss[drops] < -noise)[~bar[drops]].any():
        bar[moves.first_add :] = True
    return bar
