"""The kinds of model. `base` has the interface that they share, and `registry` lists them."""

from .base import Estimator
from .estimate import Estimate, Scores

__all__ = ["Estimate", "Estimator", "Scores"]
