"""Every private name of statsmodels' that this package uses. pyproject.toml caps its version.

`influence` overrides one more, and is kept apart because its base class imports matplotlib.
"""

import itertools
from collections import OrderedDict
from collections.abc import Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
import patsy
from formulaic.parser import types
from statsmodels.formula import options as formula_options
from statsmodels.genmod.generalized_linear_model import GLMResultsWrapper
from statsmodels.regression.linear_model import RegressionResultsWrapper

from ..estimators import Estimator
from ..matrix.values import Factor


class LazyWrapper(RegressionResultsWrapper):
    """statsmodels' wrapper, which labels a result's arrays; here the result is made on first use.

    A search inside a resampling loop never asks for it, and it costs more than the search.
    """

    def make_results(self) -> Any:
        raise NotImplementedError

    @cached_property
    def _results(self) -> Any:
        return self.make_results()

    def unwrapped(self) -> Any:
        """statsmodels' result itself, whose arrays have no labels."""
        return self._results

    # statsmodels' wrapper reads `_results` on every look-up. Restore Python's ordinary look-up,
    # and turn to the wrapper's only for names that it does not find.
    __getattribute__ = object.__getattribute__

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_repr_", "_ipython_", "_results")):
            raise AttributeError(name)
        self.unwrapped()
        return RegressionResultsWrapper.__getattribute__(self, name)


class LazyGLMWrapper(LazyWrapper, GLMResultsWrapper):
    _wrap_attrs = GLMResultsWrapper._wrap_attrs


def set_null_means(results: Any, means: np.ndarray) -> None:
    """Set the fitted values from which a GLM's result computes its null deviance."""
    results._cache["null"] = means


def set_loglik(results: Any, loglik: float) -> None:
    results._cache["llf"] = loglik


def dropped_rows(model: Any) -> list[int]:
    """The positions of the rows that statsmodels left out as incomplete."""
    return getattr(model.data, "missing_row_idx", [])


def formula_namespace(model: Any) -> Mapping[str, Any]:
    """The names that were in scope where patsy read the model's formula."""
    spec = getattr(model.data, "model_spec", None)
    for info in (getattr(spec, "factor_infos", None) or {}).values():
        return info.state["eval_env"].namespace
    return {}


def describe_terms(model: Any, estimator: Estimator) -> None:
    """Give a model that was made from matrices the data and terms of one made from a formula."""
    model.formula = str(estimator.formula)
    model.data.frame, model.data.model_spec = estimator.design.data, _Terms(estimator)


# For each formula engine: its intercept, how it makes a term and a factor, and how it names a term.
_ENGINES: dict[str, tuple[Any, ...]] = {
    "patsy": (patsy.INTERCEPT, patsy.Term, patsy.LookupFactor, patsy.Term.name),
    "formulaic": (types.Term([types.Factor("1")]), types.Term, types.Factor, str),
}


class _Terms(patsy.DesignInfo):
    """Which columns belong to which term, in the form that `anova_lm` reads."""

    get_slice = patsy.DesignInfo.slice  # formulaic's names for the same things
    model_spec = property(lambda self: self)

    def __init__(self, estimator: Estimator) -> None:
        design, formula = estimator.design, estimator.formula
        kept, names = estimator.estimate.columns, estimator.coefficient_names
        # statsmodels reads the terms of whichever engine is current
        intercept, term_of, factor_of, name_of = _ENGINES[formula_options.formula_engine]
        terms = [term_of([factor_of(v.label) for v in t.variables]) for t in formula.terms]
        edges = np.searchsorted(kept, [0, *design.layout.edges]).tolist()
        spans = zip([intercept, *terms], itertools.pairwise(edges), strict=True)
        self.term_slices = OrderedDict((term, slice(a, b)) for term, (a, b) in spans if a < b)
        self.term_name_slices = OrderedDict((name_of(t), s) for t, s in self.term_slices.items())
        self.column_name_indexes = OrderedDict((name, i) for i, name in enumerate(names))
        self.factor_infos, self.term_codings = {}, {}
        for term, (first, *others) in zip(terms, design.layout.parts, strict=True):
            values, name = design.frame.values[first.variable.key], term.factors[0]
            whole = term in self.term_slices and len(names[self.slice(term)]) == len(first.suffixes)
            if isinstance(values, Factor) and whole and not others:  # for `t_test_pairwise`
                coding = {name: SimpleNamespace(matrix=first.contrasts)}
                self.factor_infos[name] = SimpleNamespace(categories=values.levels)
                self.term_codings[term] = [SimpleNamespace(contrast_matrices=coding)]
