"""Factoring a design so that a predictor's distance from zero is not mistaken for aliasing.

A column is aliased if almost none of it is new. But almost none of a Unix time is new, beside the
intercept; nor of a year cubed, beside the year and its square. So if a column comes near that test,
the design is factored again, and each column is measured by the part that no shift can change.
"""

from collections.abc import Sequence

import numpy as np

from ..matrix.design import Design
from . import qr

NEARLY_ALIASED = 1e-4
# A difference is rounding error if it is no more than this share of the numbers subtracted.
ROUNDING = 1e-12


def factorise_design(design: Design, pieces: Sequence[qr.QR] = ()) -> qr.QR:
    """The factor of a design. `pieces`, if given, are those of sets of rows that make it up."""
    weights = design.response.weights
    plain = (
        qr.merge(list(pieces)) if pieces else qr.factorise(design.matrix, design.target, weights)
    )
    if np.abs(plain.r[:, :-1].diagonal()).min(initial=1) > NEARLY_ALIASED and (
        len(plain.r) >= design.layout.width
    ):
        return plain
    r = _centred_factor(design) if design.formula.intercept else plain.r * np.append(plain.norms, 1)
    sizes = _sizes(r[:, :-1], _absorbers(design))
    return qr.QR(r / np.append(sizes, 1), sizes)


def _centred_factor(design: Design) -> np.ndarray:
    """The unscaled factor, made from centred columns. Only its first row depends on their means."""
    means = design.matrix.mean(axis=0)
    means[0] = 0
    r, norms = qr.factorise(design.matrix - means, design.target, design.response.weights)
    r[:, :-1] *= norms
    r[0, :-1] += r[0, 0] * means
    return r


def _absorbers(design: Design) -> list[list[int]]:
    """For each column, the earlier ones that would take up a shift in one of its variables.

    They are the intercept, and those made from the same columns of the data or from fewer. With no
    intercept, a factor's levels stand in for it wherever they come, so all earlier columns count.
    """
    formula, layout = design.formula, design.layout
    if not formula.intercept:
        return [list(range(j)) if any(layout.indicators) else [] for j in range(layout.width)]
    sources = [{name for v in term.variables for name in v.columns} for term in formula.terms]
    absorbers: list[list[int]] = [[]]
    for i, own in enumerate(sources):
        earlier = layout.columns(tuple(k for k in range(i) if sources[k] <= own))
        is_power = any("poly" in variable.calls for variable in formula.terms[i].variables)
        for j in range(layout.edges[i], layout.edges[i + 1]):
            absorbers.append([*earlier, *range(layout.edges[i], j)] if is_power else earlier)
    return absorbers


def _sizes(r: np.ndarray, absorbers: list[list[int]]) -> np.ndarray:
    """The norm of what its absorbers leave of each column; or more, if that is rounding error."""
    norms = np.hypot.reduce(r, axis=0)
    sizes = np.where(norms > 0, norms, 1.0)
    r = r / sizes
    for j, earlier in enumerate(absorbers):
        if earlier and norms[j]:
            slopes = np.linalg.lstsq(r[:, earlier], r[:, j], rcond=ROUNDING)[0]
            left = np.linalg.norm(r[:, j] - r[:, earlier] @ slopes)
            sizes[j] *= max(left, (1 + np.abs(slopes).sum()) * ROUNDING / qr.ALIASED)
    return sizes
