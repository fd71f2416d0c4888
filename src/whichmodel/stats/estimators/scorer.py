"""Scoring many submodels for one search, by fitting each in turn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..formula import Submodel
from ..formula.terms import as_submodel, toggled
from ..progress import progress
from .estimate import Scores


class Scorer:
    """Right for any estimator. One that knows a short cut has a subclass of its own."""

    limit = 2**15  # on the models in an exhaustive search
    larger_searches = "step"  # what to suggest beyond that

    def __init__(self, score: Callable[[Submodel, Any], tuple[Scores, Any]], full: Submodel):
        """`score` is `Estimator.score`, and `full` its largest model."""
        self._score, self._full = score, full
        self._known: dict[Submodel, Scores] = {}
        self._start: Any = None

    def one(self, model: Submodel) -> Scores:
        if model not in self._known:
            self._known[model], _ = self._score(model, self._start)
        return self._known[model]

    def neighbours(self, model: Submodel, drops: list[int], adds: list[int]) -> Scores:
        """The scores of `model`, then of it without each of `drops`, then with each of `adds`."""
        own, self._start = self._score(model, self._start)
        self._known.setdefault(model, own)
        models = [model, *(toggled(model, term) for term in (*drops, *adds))]
        return Scores.stack([self.one(each) for each in models])

    def many(self, members: np.ndarray) -> Scores:
        """The scores of the rows of `members` (models by terms)."""
        _, start = self._score(self._full, None)
        models = map(as_submodel, progress(members, "models"))
        return Scores.stack([self._score(model, start)[0] for model in models])

    def can_bound(self) -> bool:
        """Whether `best_of_each_size` can be used."""
        return False

    def best_of_each_size(
        self, kept: Submodel, max_terms: int, n_best: int
    ) -> tuple[np.ndarray, Scores]:
        """The best models (by terms) of each size and of each rank, without scoring them all."""
        raise NotImplementedError
