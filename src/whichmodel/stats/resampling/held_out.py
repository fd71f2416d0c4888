"""What a model that was fitted to part of the rows can say about the others."""

import copy
from dataclasses import replace

import numpy as np

from ..estimators import Estimator
from ..formula import Submodel
from ..matrix.columns import Coding
from ..matrix.design import Design, Encoded
from ..matrix.frame import offset_of
from ..matrix.values import Factor, Values


def predict_rows(
    whole: Design, model: Submodel, trained: Estimator, rows: np.ndarray | slice
) -> tuple[np.ndarray, int]:
    """The means that `trained`, a submodel fitted to part of `whole`, gives some of its rows.

    A level that training never saw gets the training rows' average effect of its factor, whichever
    level is the reference. The second result counts those rows, and any others whose prediction
    training does not determine, such as those in an empty cell of an interaction.
    """
    estimate, columns = trained.estimate, whole.columns(model)
    if whole.rowwise and columns is not None and estimate.rank == len(columns):
        offset = None if whole.frame.offset is None else whole.frame.offset[rows]
        encoded, unseen = Encoded(whole.matrix[rows], offset).with_columns(columns), 0
    else:
        values = _values_on(whole, trained.design, rows)
        matrix, novel = _matrix(trained.design, values, len(whole.frame.rows[rows]))
        encoded = Encoded(matrix, offset_of(trained.formula, values)).with_columns(estimate.columns)
        unseen = int(np.sum(novel | trained.undetermined(matrix)))
    with np.errstate(all="ignore"):
        return trained.predict(encoded), unseen


def _values_on(whole: Design, trained: Design, rows: np.ndarray | slice) -> dict[str, Values]:
    """The variables on some rows of `whole`, transformed as the training rows taught."""
    values = {}
    for variable in (*trained.formula.predictors, *trained.formula.offsets):
        if variable.rowwise:
            values[variable.key] = whole.frame.values[variable.key].take(rows)
        else:
            values[variable.key] = trained.evaluate(variable, whole.frame.data.iloc[rows])
    return values


def _matrix(trained: Design, values: dict[str, Values], rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The matrix, averaged over the known levels where one is new; and the rows with one.

    A column is a product with one part for each variable, so each factor can be averaged by itself.
    It gets one more level, coded as the training rows' mean, and its new rows are moved to that.
    """
    values, shares, any_novel = dict(values), {}, np.zeros(rows, dtype=bool)
    for key, factor in values.items():
        seen = trained.frame.values[key]
        if isinstance(factor, Factor) and isinstance(seen, Factor):
            shares[key] = np.bincount(seen.codes, minlength=len(seen.levels)) / len(seen.codes)
            novel = shares[key][factor.codes] == 0
            values[key] = replace(factor, codes=np.where(novel, len(seen.levels), factor.codes))
            any_novel |= novel
    layout = copy.copy(trained.layout)
    layout.parts = [[_with_mean_level(part, shares) for part in term] for term in layout.parts]
    return layout.matrix(values, rows), any_novel


def _with_mean_level(coding: Coding, shares: dict[str, np.ndarray]) -> Coding:
    if coding.contrasts is None:
        return coding
    mean = shares[coding.variable.key] @ coding.contrasts
    return replace(coding, contrasts=np.vstack([coding.contrasts, mean]))


def identified(part: Estimator, whole: Estimator) -> np.ndarray:
    """Which of `part`'s coefficients mean what they mean in `whole`, the same model on all rows.

    If a level is absent from the part, its column is aliased there, and the coefficients of the
    columns that determine it absorb its effect.
    """
    lost = sorted(set(whole.estimate.columns) - set(part.estimate.columns))
    return np.abs(part.loadings()[:, lost]).max(axis=1, initial=0) < 1e-6
