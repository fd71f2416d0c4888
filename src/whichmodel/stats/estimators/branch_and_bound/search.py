"""Exact best subsets for least squares, by branch and bound.

The tree is the dropping-column tree of Gatu and Kontoghiorghes (2006). A node is a model whose
terms are either fixed or free. With the free terms sorted from dearest to cheapest to drop, child i
fixes those before the i-th and drops the i-th, along with any that require it. Every admissible
model then lies in the tree once. The cheapest child goes first, so good models are found early.

Dropping terms never lowers the RSS, and each size is bounded separately. Nothing below a child
beats its parent's RSS plus the cost of the dropped term; and a descendant that drops k more terms
pays at least the k smallest shares (see `sort_shares`). A size closes when its bound exceeds the
RSS of the models already found, and a subtree is cut when all its sizes are closed. The bounds are
weakest at a child's two smallest sizes, but those hold few models, so they are tried directly.

A node whose free columns are nearly aliased is not *well conditioned*: its only bound is its own
RSS, and each of its children is factorised afresh.
"""

import numpy as np

from ...progress import uneven_progress
from .algebra import factorise
from .numba_compat import entry_point, has_machine_code
from .records import record
from .state import Path, Problem, Records, Scratch, allocate
from .tree import (
    descend,
    lower_ceilings,
    next_child,
    settle_smallest,
    sort_by_cost,
)

WORK_PER_CALL = 30_000_000  # rough operations between returns to Python, where Ctrl-C is noticed


def best_of_each_size(
    r: np.ndarray,
    edges: np.ndarray,
    requires: np.ndarray,
    keep: np.ndarray,
    *,
    n_best: int,
    max_terms: int,
    tolerance: float,
    tie: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find the `n_best` models of lowest RSS of each size, and the one of lowest RSS of each rank.

    Parameters
    ----------
    r
        The square triangular factor of [X y], where X's columns have norm 1 or 0.
    edges
        Term j has columns ``edges[j]:edges[j + 1]``. Those before the first are in every model.
    requires
        Whether term i needs term j < i; transitively closed. There are at most 62 terms.
    keep
        The terms that every model has; closed under `requires`.
    max_terms
        The largest size, kept terms included.
    tolerance
        A column is aliased if its residual after the earlier unaliased ones is smaller than this.
    tie
        RSS within this relative distance are equal. Then fewer terms win, then earlier terms.

    Returns
    -------
    members, rss, rank
        One row for each model, in no set order. An RSS that is only rounding error is 0.
    """
    t = len(keep)
    bits = 1 << np.arange(t, dtype=np.int64)
    problem = Problem(
        np.array(r.T, np.float64, order="C"),
        np.array(edges, np.int64),
        bits @ requires | bits,
        requires @ bits,
        int(min(max_terms, t)),
        float(tolerance),
    )
    scratch, path, records = allocate(problem, n_best, float(tie))
    free = np.flatnonzero(~keep)
    path.order[0, : len(free)] = free
    top = path.nodes[0]
    top["model"], top["fixed"], top["free"] = (1 << t) - 1, t - len(free), len(free)
    level = _resume(problem, scratch, path, records, 0)
    if level >= 0:  # most searches are over before a bar could be made
        with uneven_progress("Subsets settled", 2 ** len(free)) as bar:
            while level >= 0:
                bar.update(2 ** len(free) - _unsettled(path, level) - bar.n)
                level = _resume(problem, scratch, path, records, level)
    found = np.flatnonzero(records.rss < np.inf)
    models, first = np.unique(records.model[found], return_index=True)
    return models[:, None] & bits != 0, records.rss[found[first]], records.rank[found[first]]


def is_compiled() -> bool:
    return has_machine_code(_resume)


def _unsettled(path: Path, level: int) -> int:
    """How many subsets lie below the new node at `level`, or below a child yet to be visited."""
    free, child = path.nodes["free"].tolist(), path.nodes["child"].tolist()
    waiting = sum(2 ** free[i] - 2 ** (free[i] - child[i]) for i in range(level))
    return waiting + 2 ** free[level]


@entry_point
def _resume(problem: Problem, scratch: Scratch, path: Path, records: Records, level: int) -> int:
    """Search on from the new node at `level`, for a while. Return the level reached, or -1."""
    m, work = len(problem.columns), 0
    while work < WORK_PER_CALL:
        node = path.nodes[level]
        work += m * m if node.well_conditioned else m**3
        if not node.well_conditioned:
            factorise(problem, scratch, path, level)
        node.child = node.added = 0
        if lower_ceilings(problem, scratch, path, records, level):
            if path.ceiling[level, node.fixed + node.free] >= 0:
                record(problem, scratch, records, node.model, node.fixed + node.free)
                work += m**3
            sort_by_cost(problem, scratch, path, level)
            node.child = node.free
        while level >= 0:
            node = path.nodes[level]
            sizes = next_child(problem, scratch, path, level)
            if not sizes:
                level -= 1
                continue
            if not node.well_conditioned and path.cost[level, node.child] < np.inf:
                break  # the child, being well conditioned, can try its smallest models cheaply
            work += m * m + m**3 * settle_smallest(problem, scratch, path, records, level)
            if sizes > 2:
                break
        if level < 0:
            break
        descend(problem, scratch, path, level)
        level += 1
    return level
