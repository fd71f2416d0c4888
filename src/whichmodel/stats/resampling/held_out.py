"""What a model that was fitted to part of the rows can say about the others."""

from dataclasses import replace

import numpy as np

from ..estimators import Estimator
from ..formula import Submodel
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
    """The matrix, averaged over the known levels where one is new; and the rows with one."""
    for key, factor in values.items():
        seen = trained.frame.values[key]
        if isinstance(factor, Factor) and isinstance(seen, Factor):
            shares = np.bincount(seen.codes, minlength=len(seen.levels)) / len(seen.codes)
            if (novel := shares[factor.codes] == 0).any():
                matrix = np.zeros((rows, trained.layout.width))
                for level in np.flatnonzero(shares):
                    stand_in = replace(factor, codes=np.where(novel, level, factor.codes))
                    part, others = _matrix(trained, values | {key: stand_in}, rows)
                    matrix += shares[level] * part
                return matrix, novel | others
    return trained.layout.matrix(values, rows), np.zeros(rows, dtype=bool)


def identified(part: Estimator, whole: Estimator) -> np.ndarray:
    """Which of `part`'s coefficients mean what they mean in `whole`, the same model on all rows.

    If a level is absent from the part, its column is aliased there, and the coefficients of the
    columns that determine it absorb its effect.
    """
    lost = sorted(set(whole.estimate.columns) - set(part.estimate.columns))
    return np.abs(part.loadings()[:, lost]).max(axis=1, initial=0) < 1e-6
