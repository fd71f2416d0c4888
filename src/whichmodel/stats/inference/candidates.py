"""The models to be averaged, from a search or from named fits, with their coefficients lined up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..criteria.comparable import alignment
from ..criteria.definitions import InformationCriterion
from ..criteria.ranking import akaike_weights
from ..estimators import Estimate, Estimator
from ..formula.terms import as_submodel
from ..interop.fitting import named_estimators
from ..matrix.design import Design
from ..messages import check_option, warn
from ..progress import progress
from ..search.comparison import comparison_table
from ..search.subset_results import AllSubsets, Subsets


@dataclass(frozen=True, eq=False)
class ModelGroup:
    """Models that are all made of one estimator's columns. NaN marks one that a model lacks."""

    estimator: Estimator
    models: np.ndarray  # their places in the ranking
    coefficients: np.ndarray  # models by columns
    errors: np.ndarray

    @classmethod
    def empty(cls, estimator: Estimator, models: Any) -> "ModelGroup":
        shape = (len(models), estimator.design.layout.width)
        return cls(estimator, np.asarray(models), np.full(shape, np.nan), np.full(shape, np.nan))

    @classmethod
    def single(cls, estimator: Estimator, place: int) -> "ModelGroup":
        group = cls.empty(estimator, [place])
        group.record(0, estimator.estimate)
        return group

    def record(self, row: int, estimate: Estimate) -> None:
        self.coefficients[row, estimate.columns] = estimate.coefficients
        self.errors[row, estimate.columns] = estimate.standard_errors


@dataclass(frozen=True, eq=False)
class Candidates:
    """Models, best first."""

    groups: list[ModelGroup]
    delta: np.ndarray  # finite: a model with an infinite AICc has no weight, and is left out
    df: np.ndarray
    terms: tuple[str, ...]
    members: np.ndarray  # models by terms
    source: pd.DataFrame | AllSubsets

    @cached_property
    def weights(self) -> np.ndarray:
        return akaike_weights(self.delta)

    @property
    def table(self) -> pd.DataFrame:
        table = self.source.table if isinstance(self.source, AllSubsets) else self.source
        return table.iloc[: len(self.delta)]

    def by_coefficient(self) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
        """Each coefficient's name, the models that have it, and their estimates and errors."""
        places: dict[frozenset[str], list[tuple[ModelGroup, int]]] = {}
        for group in self.groups:
            for j, key in enumerate(group.estimator.design.layout.keys):
                places.setdefault(key, []).append((group, j))
        for found in places.values():
            models = np.concatenate([group.models for group, _ in found])
            b = np.concatenate([group.coefficients[:, j] for group, j in found])
            se = np.concatenate([group.errors[:, j] for group, j in found])
            if (present := ~np.isnan(b)).any():
                first, j = found[0]
                yield (
                    first.estimator.design.layout.names[j],
                    models[present],
                    b[present],
                    se[present],
                )


def from_search(models: AllSubsets, criterion: InformationCriterion | None) -> Candidates:
    check_option(
        "To be averaged, the models' criterion", criterion or models.criterion, InformationCriterion
    )
    if criterion not in (None, models.criterion):
        models = AllSubsets.ranked(models, criterion)  # type: ignore[arg-type]
    largest, count = models.largest, int(np.isfinite(models.delta).sum())
    members, problem = models.members[:count], models.scores.problem
    _check_codings(largest.design)
    group = ModelGroup.empty(largest, range(count))
    for row, has in enumerate(progress(members, "models")):
        group.record(row, largest.solve(largest.design.layout.columns(as_submodel(has))))
    df = largest.n - models.scores.rank[:count]
    found = Candidates([group], models.delta[:count], df, largest.formula.labels, members, models)
    if problem is not None:
        _warn_of_problems(found, problem[:count] != "")
    return found


def from_fits(models: Any, criterion: InformationCriterion) -> Candidates:
    if isinstance(models, Subsets):
        raise TypeError(
            "best_subsets leaves models out, which distorts their weights. Use all_subsets."
        )
    named = named_estimators(models)
    table = comparison_table(named, criterion)
    delta = table["delta"].to_numpy()
    fits = [named[name] for name in table.index[np.isfinite(delta)]]
    _check_same_meaning(fits)
    terms = {term.key: term.label for fit in fits[::-1] for term in fit.formula.terms}
    keys = [{term.key for term in fit.formula.terms} for fit in fits]
    members = np.array([[key in own for key in terms] for own in keys], dtype=bool)
    df = np.array([fit.n - fit.estimate.rank for fit in fits])
    groups = [ModelGroup.single(fit, place) for place, fit in enumerate(fits)]
    found = Candidates(groups, delta[: len(fits)], df, tuple(terms.values()), members, table)
    _warn_of_problems(found, np.array([bool(fit.estimate.problem) for fit in fits]))
    return found


def _check_codings(design: Design) -> None:
    if design.layout.recodes:
        raise ValueError(
            "Dropping a term of this model recodes another, so its submodels' coefficients mean "
            "different things. Give it an intercept, and each interaction its main effects."
        )


def _check_same_meaning(fits: list[Estimator]) -> None:
    """Coefficients of one name must be on one scale, and belong to the same column."""
    first = fits[0].design
    if len({fit.link_values for fit in fits}) > 1:
        raise ValueError(
            "The models have different links, so their coefficients cannot be averaged."
        )
    seen: dict[frozenset[str], np.ndarray] = {}
    codings: dict[frozenset[str], set[frozenset[str]]] = {}
    for design in (fit.design for fit in fits):
        layout, matrix = design.layout, design.matrix[alignment(first, design)]
        for i, term in enumerate(design.formula.terms):
            span = range(layout.edges[i], layout.edges[i + 1])
            own = {layout.keys[j] for j in span}
            same_coding = codings.setdefault(term.key, own) == own
            first_seen = [seen.setdefault(layout.keys[j], matrix[:, j]) for j in span]
            if not (same_coding and np.allclose(first_seen, matrix[:, span].T, 1e-9, 1e-12)):
                raise ValueError(
                    f"{term.label} has different values or a different coding in different models, "
                    "so its coefficients cannot be averaged. Fit them all to one table."
                )


def _warn_of_problems(found: Candidates, troubled: np.ndarray) -> None:
    if troubled.any():
        warn(
            f"{troubled.sum()} models, with {found.weights[troubled].sum():.1%} of the weight, "
            "separated or did not converge. Averages of their coefficients mean nothing."
        )
