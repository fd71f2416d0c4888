"""Running a user's `select` function on part of the rows, and reading what it returns."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..criteria.comparable import check_same_kind
from ..estimators import Estimator
from ..formula import Submodel
from ..formula.parsing import locate
from ..interop.fitting import estimator_of
from ..interop.results import to_statsmodels
from ..messages import selected_fits_allowed, selected_fits_are_allowed
from ..search.selection import Selection
from ..search.subset_results import AllSubsets, Subsets

Select = Callable[[Any], Any]


def refuse_selected(model: Any, call: str) -> None:
    """Refuse a search's result or its fit, alone or among others. `call` is the right call."""
    if isinstance(model, Mapping | list | tuple):
        for one in model.values() if isinstance(model, Mapping) else model:
            refuse_selected(one, call)
    chosen = isinstance(model, Selection | Subsets) or getattr(model, "selected", False) is True
    if chosen and not selected_fits_are_allowed():
        raise ValueError(
            "A search has already chosen this model on the same rows, so the result would flatter "
            f"it. Start from the largest model, with your search inside the call: {call}."
        )


def check_select(select: Any) -> None:
    if not callable(select):
        raise TypeError(
            "select must be a function from a fit to a selection, such as wm.step or "
            f"lambda fit: wm.step(fit, criterion='bic'), not {type(select).__name__}."
        )


def read_selection(given: Estimator, chosen: Any) -> Submodel:
    """The terms in what a `select` function returned: a selection, a fit, or a list of names."""
    if isinstance(chosen, Selection) and chosen.largest is given:
        return chosen.model
    if isinstance(chosen, Selection | AllSubsets):
        _check_origin(chosen.largest, given)
    if hasattr(chosen, "terms"):
        chosen = chosen.terms
    elif hasattr(chosen, "params"):
        own = estimator_of(chosen)
        _check_origin(own, given)
        chosen = own.formula.labels
    if not isinstance(chosen, str | list | tuple | set | frozenset | pd.Index | np.ndarray):
        raise TypeError(
            f"select returned {type(chosen).__name__}, which is not one model. Return a result of "
            "wm.step or of wm.best_subsets(fit).best(...), a fit, or a list of terms."
        )
    return tuple(sorted(set(locate(given.formula, chosen, "select"))))


def _check_origin(chosen: Estimator, given: Estimator) -> None:
    """Refuse a model that saw rows which `select` was not given: their verdict would be rigged."""
    check_same_kind(chosen, given)
    if chosen.design.frame is given.design.frame:
        return
    ours, theirs = given.design.frame.data, chosen.design.frame.data
    if not theirs.index.isin(ours.index).all() or len(theirs) > len(ours):
        shared = list(set(ours.columns) & set(theirs.columns))  # perhaps only renumbered
        rows = [pd.util.hash_pandas_object(table[shared], index=False) for table in (theirs, ours)]
        if not rows[0].isin(rows[1]).all():
            raise ValueError(
                "select returned a model of rows that it was not given. It must work on its "
                "argument, as lambda fit: wm.step(fit) does, and not on the original fit or table."
            )


def run_select(select: Select, part: Estimator) -> Any:
    """What `select` returns. It sees only `part`, so nothing that it does there can leak."""
    with selected_fits_allowed():
        return select(to_statsmodels(part))
