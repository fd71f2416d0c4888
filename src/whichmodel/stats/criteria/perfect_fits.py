"""Models that no criterion can judge, since they leave no variance to estimate."""

from collections.abc import Callable

import numpy as np

from ..estimators import Estimator, Scores
from ..formula import Submodel
from ..messages import PerfectFitError


def refuse_perfect(largest: Estimator, model: Submodel, scores: Scores) -> None:
    """Refuse one submodel, given its scores, if it fits exactly."""
    if scores.deviance <= largest.perfect_deviance:
        cause = "Is the response constant, or is a predictor computed from it?"
        if scores.rank >= largest.n:
            cause = f"It has as many coefficients as there are rows ({scores.rank})."
        raise PerfectFitError(
            f"{largest.formula.subset(model)} is a perfect fit, so its likelihood is unbounded "
            f"and no criterion can judge it. {cause}"
        )


def checked_scores(estimator: Estimator) -> Scores:
    """The whole model's scores. A perfect fit is refused, and any other problem is warned of."""
    scores = estimator.scores_of(estimator.estimate)
    refuse_perfect(estimator, estimator.formula.full, scores)
    estimator.warn_of_problem()
    return scores


def blank_saturated(
    largest: Estimator, scores: Scores, model_at: Callable[[int], Submodel]
) -> Scores:
    """A search's scores, with NaN for models that have as many coefficients as rows.

    Those fit any response exactly. Any other perfect fit is a fault in the data, and is refused.
    """
    if not largest.continuous:
        return scores
    if scores.deviance.min() > largest.perfect_deviance and scores.rank.max() < largest.n:
        return scores
    saturated = scores.rank >= largest.n
    perfect = np.flatnonzero((scores.deviance <= largest.perfect_deviance) & ~saturated)
    if len(perfect):
        smallest = int(perfect[scores.rank[perfect].argmin()])
        refuse_perfect(largest, model_at(smallest), scores.take(smallest))
    return scores._replace(
        deviance=np.where(saturated, np.nan, scores.deviance),
        loglik=np.where(saturated, np.nan, scores.loglik),
    )
