"""The arrays that the branch and bound works in.

Everything is allocated here, so the compiled code can stop at any node and resume later.
A set of terms is an integer whose bit j is set when it has term j.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from .numba_compat import inlined

LANES = 16  # rows are padded to a multiple of this, so vector loops leave no remainder

NODE = np.dtype(
    [
        ("model", "i8"),
        ("fixed", "i8"),  # the number of terms that every descendant has
        ("free", "i8"),  # the number of the others
        ("rank", "i8"),  # the model's rank is at most this,
        ("rank_slack", "i8"),  # and may be this much lower, as columns may be aliased
        ("rss", "f8"),  # a lower bound
        ("well_conditioned", "i8"),  # whether its free columns allow elimination
        ("child", "i8"),  # the position, among the free terms, of the one last dropped
        ("added", "i8"),  # how many of the free terms the Gram matrices have taken in
    ]
)


class Problem(NamedTuple):
    columns: np.ndarray  # the triangular factor of [X y], one column to a row
    edges: np.ndarray
    leaves_with: np.ndarray  # for each term, itself and the terms that require it
    needs: np.ndarray  # for each term, those that it requires
    max_terms: int
    tolerance: float


class Scratch(NamedTuple):
    chosen: np.ndarray  # a list of columns
    work: np.ndarray
    triangle: np.ndarray
    shares: np.ndarray  # the free terms' shares, in rising order
    reach: np.ndarray  # the numbers of columns that 0, 1, 2, ... free terms can have


class Path(NamedTuple):
    """The nodes from the root to the current one, each with one row of every array."""

    nodes: np.ndarray
    order: np.ndarray  # the free terms, dearest first
    cost: np.ndarray  # the rise in RSS on dropping each
    ceiling: np.ndarray  # by size, the RSS above which no descendant is wanted; or -inf
    matrices: np.ndarray  # covariance matrices from the front, Gram matrices from the back


class Records(NamedTuple):
    """The best models so far: a sorted list for each size, then one for each rank."""

    starts: np.ndarray  # list i is starts[i]:starts[i + 1]
    limit: np.ndarray  # a model with a higher RSS cannot enter list i
    model: np.ndarray
    size: np.ndarray
    rank: np.ndarray
    rss: np.ndarray
    tie: float


def allocate(problem: Problem, n_best: int, tie: float) -> tuple[Scratch, Path, Records]:
    m, t = len(problem.columns), len(problem.leaves_with)
    padded = m + -m % LANES
    side = max(padded, t + 2)
    work, triangle = np.zeros((2, side, side))
    scratch = Scratch(
        np.empty(m, np.int64),
        work,
        triangle,
        np.zeros(t + 1),
        np.empty(t + 1, np.uint64),
    )
    path = Path(
        np.zeros(t + 1, NODE),
        np.empty((t + 1, t), np.int64),
        np.empty((t + 1, t)),
        np.full((t + 1, t + 1), np.inf),
        np.empty((2 * t + 2, m, padded)),
    )
    lengths = [min(n_best, comb(t, size)) for size in range(problem.max_terms + 1)]
    lengths += [1] * m  # one model of each rank
    starts = np.cumsum([0, *lengths])
    model, size, rank = np.zeros((3, starts[-1]), np.int64)
    records = Records(
        starts,
        np.full(len(lengths), np.inf),
        model,
        size,
        rank,
        np.full(starts[-1], np.inf),
        tie,
    )
    return scratch, path, records


@inlined
def width(problem: Problem, term: int) -> int:
    return problem.edges[term + 1] - problem.edges[term]


@inlined
def gram_slot(path: Path, size: int) -> int:
    """Where the Gram matrix is kept, given the first `size` terms that the path has fixed."""
    return len(path.matrices) - 1 - size
