"""The models to be averaged, from a search or from named fits, with their coefficients lined up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..criteria.comparable import alignment
from ..criteria.definitions import InformationCriterion
from ..criteria.ranking import akaike_weights
from ..estimators import Estimate, Estimator
from ..formula.terms import as_submodel
from ..interop.coefficients import quantile
from ..interop.fitting import named_estimators
from ..matrix.design import Design
from ..messages import check_option, warn
from ..progress import progress
from ..resampling.selecting import refuse_selected
from ..search.comparison import comparison_table
from ..search.subset_results import AllSubsets, Subsets


class Coefficients(NamedTuple):
    """Each is models by columns. NaN marks a column that a model lacks."""

    values: np.ndarray
    errors: np.ndarray
    widened: np.ndarray  # see `ModelGroup.widened`


@dataclass(frozen=True, eq=False)
class ModelGroup:
    """Submodels of one estimator, made of its columns."""

    estimator: Estimator
    models: np.ndarray  # their places in the ranking
    members: np.ndarray  # models by the estimator's terms
    largest: Estimator  # of all the models: quasi-likelihood ones share its dispersion
    level: float

    def estimates(self) -> Iterator[Estimate]:
        """Each model's estimate. They are not kept: a million covariances would fill the memory."""
        estimator = self.estimator
        for has in progress(self.members, "models"):
            model = as_submodel(has)
            if model == estimator.formula.full:
                estimate = estimator.estimate
            else:
                estimate = estimator.solve(estimator.design.layout.columns(model))
            yield self.largest.with_shared_dispersion(estimate)

    @cached_property
    def coefficients(self) -> Coefficients:
        estimator = self.estimator
        values, errors, widened = np.full(
            (3, len(self.models), estimator.design.layout.width), np.nan
        )
        for row, estimate in enumerate(self.estimates()):
            values[row, estimate.columns] = estimate.coefficients
            errors[row, estimate.columns] = estimate.standard_errors
            if estimator.groups is not None:
                widened[row, estimate.columns] = self.widened(estimate, np.eye(estimate.rank))
        if estimator.groups is None:  # as in MuMIn, even a GLM has its residual degrees of freedom
            df = estimator.n - np.isfinite(values).sum(axis=1)
            widened = errors * _t_over_normal(df, self.level)[:, None]
        return Coefficients(values, errors, widened)

    def widened(self, estimate: Estimate, rows: np.ndarray) -> np.ndarray:
        """The errors of `rows @ coefficients` whose normal intervals are the model's own t ones."""
        errors, df = self.estimator.interval_errors(estimate, rows)
        return errors * _t_over_normal(df, self.level)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Models, best first."""

    groups: list[ModelGroup]
    delta: np.ndarray  # finite: a model with an infinite AICc has no weight, and is left out
    terms: tuple[str, ...]
    members: np.ndarray  # models by terms
    source: pd.DataFrame | AllSubsets

    @cached_property
    def weights(self) -> np.ndarray:
        return akaike_weights(self.delta)

    @property
    def table(self) -> pd.DataFrame:
        table = self.source.table if isinstance(self.source, AllSubsets) else self.source
        return table.iloc[: len(self.delta)].assign(weight=self.weights)

    def by_coefficient(self) -> Iterator[tuple[str, np.ndarray, Coefficients]]:
        """Each coefficient's name, the models that have it, and their estimates and errors."""
        places: dict[frozenset[str], list[tuple[ModelGroup, int]]] = {}
        for group in self.groups:
            for j, key in enumerate(group.estimator.design.layout.keys):
                places.setdefault(key, []).append((group, j))
        for found in places.values():
            models = np.concatenate([group.models for group, _ in found])
            own = np.hstack([[part[:, j] for part in group.coefficients] for group, j in found])
            if (present := ~np.isnan(own[0])).any():
                first, j = found[0]
                name = first.estimator.design.layout.names[j]
                yield name, models[present], Coefficients(*own[:, present])


def from_search(
    models: AllSubsets, criterion: InformationCriterion | None, within: float, level: float
) -> Candidates:
    check_option(
        "To be averaged, the models' criterion", criterion or models.criterion, InformationCriterion
    )
    if criterion not in (None, models.criterion):
        models = AllSubsets.ranked(models, criterion)  # type: ignore[arg-type]
    largest, count = models.largest, _count_within(models.delta, within)
    members, problem = models.members[:count], models.scores.problem
    _check_codings(largest.design)
    largest.warn_of_aliasing()
    used = np.asarray(members.any(axis=0))  # new rows need no other terms
    group = ModelGroup(
        largest.subset(as_submodel(used)), np.arange(count), members[:, used], largest, level
    )
    found = Candidates([group], models.delta[:count], largest.formula.labels, members, models)
    if problem is not None:
        _warn_of_problems(found, problem[:count] != "")
    return found


def from_fits(
    models: Any, criterion: InformationCriterion, within: float, level: float
) -> Candidates:
    if isinstance(models, Subsets):
        raise TypeError(
            "best_subsets leaves models out, which distorts their weights. Use all_subsets."
        )
    refuse_selected(models, "wm.average(wm.all_subsets(full))")
    named = named_estimators(models)
    largest = max(named.values(), key=lambda fit: (fit.estimate.rank, -fit.estimate.deviance))
    table = comparison_table(named, criterion)
    delta = table["delta"].to_numpy()
    fits = [named[name] for name in table.index[: _count_within(delta, within)]]
    _check_same_meaning(fits)
    terms = {term.key: term.label for fit in fits[::-1] for term in fit.formula.terms}
    keys = [{term.key for term in fit.formula.terms} for fit in fits]
    members = np.array([[key in own for key in terms] for own in keys], dtype=bool)
    groups = [
        ModelGroup(
            fit, np.array([place]), np.ones((1, len(fit.formula.full)), bool), largest, level
        )
        for place, fit in enumerate(fits)
    ]
    found = Candidates(groups, delta[: len(fits)], tuple(terms.values()), members, table)
    _warn_of_problems(found, np.array([bool(fit.estimate.problem) for fit in fits]))
    return found


def _count_within(delta: np.ndarray, within: float) -> int:
    """How many of the ranked models are no further than this behind the best."""
    return int(np.sum(np.isfinite(delta) & (delta <= within + 1e-9)))  # rounding never decides


def _t_over_normal(df: Any, level: float) -> Any:
    return quantile(np.where(df > 0, df, np.inf), level) / quantile(np.inf, level)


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
