"""Whether each of some models is a special case of the next, as a test between them needs."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..estimators import Estimator
from .comparable import alignment, check_same_response

_OUTSIDE = 1e-6  # a vector of norm 1 that is further than this from a column space is not in it


def check_nested(models: Mapping[Any, Estimator]) -> None:
    """Refuse models of the same rows, given from the smallest up, unless they form a chain."""
    if len(models) < 2:
        raise ValueError("test=True needs two models or more. For one model's terms, use drop1.")
    for (small_name, small), (large_name, large) in itertools.pairwise(models.items()):
        if reason := _why_not_nested(small, large):
            raise ValueError(
                f"test=True needs nested models, but {small_name} is not a special case of "
                f"{large_name}: {reason}. Without test=True, the criterion can still rank them."
            )
    check_same_response(models, same_weights=True)


def _why_not_nested(small: Estimator, large: Estimator) -> str:
    order = alignment(large.design, small.design)
    if small.groups is not None and not _same_groups(small.groups[order], large.groups):
        return "it has a random intercept that the other lacks"
    # A Poisson is the negative binomial whose theta is infinite.
    is_limit = small.fixed_dispersion and small.loss_scale == large.loss_scale
    if not (small.name == large.name or is_limit) or small.link_values != large.link_values:
        return "they differ in their family or link"
    basis = _basis(large)
    if not _spans(basis, _basis(small)[order]):
        return "it has a term that the other lacks"
    if not _spans(basis, (_offset(small)[order] - _offset(large))[:, None]):
        return "their offsets differ"
    return ""


def _same_groups(ours: np.ndarray, theirs: np.ndarray | None) -> bool:
    if theirs is None:
        return False
    return len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs, strict=True)))


def _basis(model: Estimator) -> np.ndarray:
    """Orthonormal columns that span the model's. By these, `x` is nested in `poly(x, 2)`."""
    return np.linalg.qr(model.design.matrix[:, model.estimate.columns])[0]


def _offset(model: Estimator) -> np.ndarray:
    offset = model.design.encoded.offset
    return np.zeros(model.design.n) if offset is None else offset


def _spans(basis: np.ndarray, columns: np.ndarray) -> bool:
    outside = columns - basis @ (basis.T @ columns)
    allowed = _OUTSIDE * np.maximum(np.linalg.norm(columns, axis=0), 1)
    return bool((np.linalg.norm(outside, axis=0) <= allowed).all())
