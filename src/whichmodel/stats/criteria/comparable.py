"""When two likelihoods may be compared: same rows, same response, same scale."""

import ast
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..estimators import Estimator
from ..matrix.design import Design

_BASES = {"log": math.e, "log1p": math.e, "log2": 2.0, "log10": 10.0}


def alignment(first: Design, other: Design) -> Any:
    """The order that puts `other`'s rows in `first`'s; None if they are not the same rows."""
    a, b = first.frame.data, other.frame.data
    if len(a) != len(b):
        return None
    if a.index.equals(b.index):
        return slice(None)
    if (
        b.index.is_unique
        and a.index.is_unique
        and (order := b.index.get_indexer(a.index)).min() >= 0
    ):
        return order
    shared = a.columns.intersection(b.columns)  # the same rows, renumbered
    same = a[shared].reset_index(drop=True).equals(b[shared].reset_index(drop=True))
    return slice(None) if same and len(shared) else None


def check_same_kind(small: Estimator, large: Estimator) -> None:
    """Refuse a would-be submodel that differs in more than its terms."""

    def kind(estimator: Estimator) -> dict[str, Any]:
        return {
            "response": estimator.formula.response,
            "intercept": estimator.formula.intercept,
            "offset": set(estimator.formula.offsets),
            "random intercept": estimator.formula.group,
            "family": estimator.name,
            "link": estimator.link_values,
        }

    for (name, ours), theirs in zip(kind(small).items(), kind(large).values(), strict=True):
        if ours != theirs:
            raise ValueError(
                f"{small.formula} is not a submodel of {large.formula}: its {name} differs."
            )


def check_same_rows(models: Mapping[Any, Estimator]) -> None:
    (name, first), *others = models.items()
    for other_name, other in others:
        if alignment(first.design, other.design) is None:
            raise ValueError(
                f"The models were fitted to different rows ({first.design.n} for {name}, "
                f"{other.design.n} for {other_name}), so they cannot be compared. Missing values "
                "are the usual cause: drop the incomplete rows first, with "
                "data.dropna(subset=...), and refit."
            )


def check_same_response(
    models: Mapping[Any, Estimator],
    *,
    jacobian: bool = False,
    likelihoods: bool = True,
    same_weights: bool = False,
) -> None:
    (name, first), *others = models.items()
    for other_name, other in others:
        order, pair = alignment(first.design, other.design), f"{name} and {other_name}"
        _check_same_values(first, other, order, pair, jacobian)
        if likelihoods and first.continuous != other.continuous:
            raise ValueError(
                f"{pair} cannot be compared: the {first.name} and {other.name} likelihoods "
                "are a probability and a density."
            )
        if likelihoods and first.has_likelihood != other.has_likelihood:
            raise ValueError(
                f"{pair} cannot be compared: of the {first.name} and {other.name} families one "
                "has a QAIC and the other an AIC. Fit them with one family, or compare their "
                "means by cross_validate with loss='squared_error'."
            )
        # Precisions are part of a model, and may differ. Counts are part of the data.
        if same_weights or first.weights_are_counts or other.weights_are_counts:
            ours, theirs = (model.design.response.weights_or_ones for model in (first, other))
            if not np.allclose(ours, theirs[order], rtol=1e-9, atol=0):
                raise ValueError(
                    f"{pair} have different weights or trials, so they cannot be compared."
                )


def _check_same_values(
    first: Estimator, other: Estimator, order: Any, pair: str, jacobian: bool
) -> None:
    ours, theirs = first.design.response.y, other.design.response.y
    if jacobian:
        ours, theirs = original_scale(first)[0], original_scale(other)[0]
    gap = ours - theirs[order]
    if jacobian and first.continuous:  # a shift, as in log(y + 1), costs nothing
        gap = gap - gap.mean()
    if np.abs(gap).max() <= 1e-9 * np.abs(ours).max():
        return
    labels = first.formula.outcome.label, other.formula.outcome.label
    if labels[0] == labels[1]:
        raise ValueError(f"{pair} have different values of {labels[0]}: are the rows the same?")
    advice = "Only wm.compare, with jacobian=True, can set log(y) or sqrt(y) beside y."
    if jacobian:
        advice = "jacobian=True needs log(y) or sqrt(y), of one y, written in the formula."
    raise ValueError(f"{pair} have different responses, {' and '.join(labels)}. {advice}")


def original_scale(estimator: Estimator) -> tuple[np.ndarray, float]:
    """The response with its log or square root undone, and the log-Jacobian of that change."""
    outcome, response = estimator.formula.outcome, estimator.design.response
    call = ast.parse(outcome.code or "_", mode="eval").body
    while isinstance(call, ast.Call) and ast.unparse(call.func) == "I":
        call = call.args[0]
    name = ast.unparse(call.func) if isinstance(call, ast.Call) else ""
    z = response.y
    if name not in (*_BASES, "sqrt") or not estimator.continuous:
        return z, 0.0
    if name == "sqrt":
        if not z.all():
            raise ValueError(f"{outcome.label} has no Jacobian where it is 0. Use sqrt(y + 0.5).")
        y, log_slopes = z**2, -np.log(2 * z)
    else:
        assert isinstance(call, ast.Call)
        base = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
        unit = math.log(ast.literal_eval(base[0]) if base else _BASES[name])
        y, log_slopes = np.exp(z * unit), -z * unit - math.log(unit)
    return y, float(log_slopes.sum())
