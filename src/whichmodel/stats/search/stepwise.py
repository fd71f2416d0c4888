"""Stepwise selection: one loop for every direction, criterion and family."""

import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..criteria.definitions import Convention, Criteria, Criterion
from ..estimators import Estimator
from ..interop.fitting import estimator_of
from ..messages import DataError, check_option, warn
from .moves import Moves, kept_terms, read_submodel, score_moves
from .selection import warn_of_problems
from .stepwise_result import Direction, Round, Stepwise


def step(
    model: Any,
    data: Any = None,
    *,
    direction: Direction = "backward",
    criterion: Criterion = "aic",
    keep: str | Iterable[str] | None = None,
    start: Any = None,
    margin: float = 0.0,
    convention: Convention = "r",
    family: Any = None,
    weights: Any = None,
) -> Stepwise:
    """Drop or add one term at a time, for as long as the criterion improves.

    Whole terms move, an interaction never stands without its main effects, and the rows are those
    of the largest model throughout. In a tie staying wins, then drops, then additions.

    Parameters
    ----------
    model : fit or str
        The largest model allowed. A formula takes `data`, `family` and `weights`, as in `fit`.
    direction : {"backward", "forward", "both"}
        ``"forward"`` starts from the intercept and `keep`; the others from `model`.
    criterion : {"aic", "aicc", "bic", "cp", "adj_r2"}
    keep : list of str
        Terms that stay, with the terms that they contain.
    start : list of str, formula or fit
        Another place to begin.
    margin : float
        Favour the simpler model: a term is dropped unless that costs more than this, and added
        only if it gains more.
    convention : {"r", "statsmodels", "step", "sleuth"}
        The constants in the values shown; see `aic`. It never changes the path.

    Examples
    --------
    >>> import whichmodel as wm
    >>> wm.step("Life.Exp ~ . - State", wm.load("states")).terms
    ('Population', 'Murder', 'HS.Grad', 'Frost')
    """
    _check_options(direction, criterion, margin)
    largest = estimator_of(model, data, family, weights)
    formula, criteria, scorer = largest.formula, Criteria(largest, convention), largest.scorer()
    kept, noise = kept_terms(formula, keep), criteria.noise(criterion)
    if start is not None:
        current = tuple(sorted({*read_submodel(largest, start, "start"), *kept}))
    else:
        current = kept if direction == "forward" else formula.full

    rounds: list[Round] = []
    while True:
        drops, adds = [], []
        if direction != "forward":
            drops = [term for term in formula.droppable(current) if term not in kept]
        if direction != "backward":
            adds = formula.addable(current)
        moves = score_moves(scorer, criteria, criterion, current, drops, adds)
        if not rounds:
            _check_start(largest, moves)
        decision = _decide(moves, margin, noise)
        rounds.append(decision)
        if decision.taken == 0:
            break
        current = moves.after(decision.taken)
    _check_end(largest, rounds)
    return Stepwise(largest, current, direction, criterion, tuple(rounds))


def _decide(moves: Moves, margin: float, noise: float) -> Round:
    """Take the first move whose loss is within `noise` of the least."""
    rank, first_add = moves.scores.rank.tolist(), 1 + len(moves.drops)
    handicap = np.zeros(len(rank))
    if rank[0] in rank[1:first_add]:  # a term that adds no rank goes first: the last such
        last = max(i for i in range(1, first_add) if rank[i] == rank[0])
        return Round(moves, last, forced=True, handicap=handicap)
    if margin:
        handicap[1:first_add], handicap[first_add:] = -margin, margin
    for i in range(first_add, len(rank)):
        if rank[i] <= rank[0] or not math.isfinite(moves.loss[i]):
            handicap[i] = np.inf  # a term that would add no rank never enters
    loss = moves.loss + handicap
    as_good_as_any = loss <= np.fmin.reduce(loss) + noise  # fmin passes over NaN
    return Round(moves, int(as_good_as_any.argmax()), forced=False, handicap=handicap)


def _check_options(direction: Direction, criterion: Criterion, margin: float) -> None:
    check_option("direction", direction, Direction)
    check_option("criterion", criterion, Criterion)
    if not (isinstance(margin, numbers.Real) and 0 <= margin < math.inf):
        raise ValueError(f"margin must be a number, 0 or more, not {margin!r}.")
    if criterion == "adj_r2" and margin >= 1:
        raise ValueError("margin is in the criterion's units: for adjusted R², 0.01 is large.")


def _check_start(largest: Estimator, moves: Moves) -> None:
    rows = largest.design.n
    if moves.scores.rank[0] < rows:
        return
    width = largest.design.subset(moves.model).layout.width
    if largest.continuous or width > rows:
        raise DataError(
            f"The starting model has {width} coefficients for {rows} rows, so it fits them "
            "exactly and nothing tells its terms apart. Use direction='forward', or start= a "
            "smaller model."
        )


def _check_end(largest: Estimator, rounds: list[Round]) -> None:
    last = rounds[-1].moves
    if not math.isfinite(last.loss[0]):
        raise DataError(
            f"With {largest.n} rows, the criterion is infinite for "
            f"{largest.formula.subset(last.model)} "
            "and for every model one step away. Use direction='forward', or fewer terms."
        )
    if last.adds and largest.continuous and last.scores.rank[0] == largest.n - 1:
        warn(
            "The search went on until it ran out of rows, so its model is fitted to noise. With "
            "this many predictors use criterion='aicc', which stops sooner."
        )
    problems = {}
    for decision in rounds:
        problems.update(decision.moves.problems())
    warn_of_problems(largest.formula, problems)
    if last.model in last.problems():
        largest.subset(last.model).warn_of_problem("The chosen model")
