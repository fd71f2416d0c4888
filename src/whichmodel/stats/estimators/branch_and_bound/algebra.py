"""Orthogonal factorisations for the branch and bound: exact scores, and a node's matrices.

A node has two matrices on its free columns, each bordered by y. The covariance matrix is (X'X)⁻¹,
with the coefficients in the border and -RSS in the corner; eliminating a column from it drops the
column from the model. The Gram matrix is [X y]'[X y] given the fixed columns; eliminating a column
from it adds the column. Either way the change in RSS has a relative error of about the rounding
unit times the condition number. So the matrices serve only where every free column's variance is
below MAX_VARIANCE, their borders are biased by more than that error, and they only ever rule models
out. Whatever is reported comes from `orthogonalise`, which works on the columns themselves.
"""

import numpy as np

from .numba_compat import helper, inlined
from .state import Path, Problem, Scratch, gram_slot, width

MAX_VARIANCE = 1e9
ROUNDING = 1e-15  # a few rounding units
NOISE = 1e-13  # a unit column with a smaller residual than this is an exact combination of others
PERFECT = 1e-24  # an RSS below this share of y'y is rounding error


@inlined
def dot(rows: np.ndarray, a: int, b: int, length: int) -> float:
    total = 0.0
    for i in range(np.uint64(length)):
        total += rows[a, i] * rows[b, i]
    return total


@inlined
def list_columns(problem: Problem, scratch: Scratch, count: int, terms: int) -> int:
    """Put the columns of `terms` after the first `count` chosen, and return the new count."""
    term = 0
    while terms >> term:
        if terms >> term & 1:
            for column in range(problem.edges[term], problem.edges[term + 1]):
                scratch.chosen[count] = column
                count += 1
        term += 1
    return count


@helper
def orthogonalise(
    problem: Problem, scratch: Scratch, first: int, then: int, tolerance: float
) -> tuple[float, int, int]:
    """Modified Gram-Schmidt on the fixed columns, the terms `first`, the terms `then`, and y.

    A column with a residual below `tolerance` is skipped, and has a row of zeros in the triangle.
    Returns the RSS, the rank and the number of columns before y.
    """
    chosen, work, triangle = scratch.chosen, scratch.work, scratch.triangle
    m = len(chosen)
    for column in range(problem.edges[0]):
        chosen[column] = column
    count = list_columns(problem, scratch, problem.edges[0], first)
    count = list_columns(problem, scratch, count, then)
    chosen[count] = m - 1
    for a in range(count + 1):
        column = chosen[a]
        for i in range(m):
            work[a, i] = problem.columns[column, i]
    total = dot(work, count, count, m)
    rank = length = 0
    for a in range(count):
        length = max(length, chosen[a] + 1)  # the column is zero from here down
        norm = np.sqrt(dot(work, a, a, length))
        scale = 1 / norm if norm >= tolerance else 0.0
        rank += scale > 0
        triangle[a, a] = norm if scale else 0.0
        for b in range(a + 1, count + 1):
            triangle[a, b] = dot(work, a, b, length) * scale
            slope = triangle[a, b] * scale
            for i in range(np.uint64(length)):
                work[b, i] -= slope * work[a, i]
    rss = dot(work, count, count, m)
    return (rss if rss > PERFECT * total else 0.0), rank, count


@inlined
def invert(scratch: Scratch, count: int) -> None:
    """Put the triangle's inverse in `work`, taking a skipped column's residual to be NOISE."""
    triangle, inverse = scratch.triangle, scratch.work
    for a in range(count - 1, -1, -1):
        for i in range(count):
            inverse[a, i] = i == a
        scale = 1 / max(triangle[a, a], NOISE)
        inverse[a, a] = scale
        for b in range(a + 1, count):
            slope = triangle[a, b] * scale
            for i in range(np.uint64(count)):
                inverse[a, i] -= slope * inverse[b, i]


@helper
def factorise(problem: Problem, scratch: Scratch, path: Path, level: int) -> None:
    """Work out a node's RSS, rank and two matrices afresh."""
    node, chosen, matrices = path.nodes[level], scratch.chosen, path.matrices
    triangle, inverse = scratch.triangle, scratch.work
    free = columns = np.int64(0)  # a literal 0 would compile the callee twice
    for position in range(node.free):
        free |= 1 << path.order[level, position]
        columns += width(problem, path.order[level, position])
    node.rss, _, count = orthogonalise(problem, scratch, node.model & ~free, free, NOISE)
    invert(scratch, count)
    first, y, gram = count - columns, chosen[count], gram_slot(path, node.fixed)
    node.rank, node.rank_slack, node.well_conditioned, trace = count, 0, True, 0.0
    for a in range(count):
        variance = 0.0
        for b in range(a, count):
            if triangle[b, b]:
                variance += inverse[a, b] ** 2
        if not triangle[a, a] and a < first:
            node.rank -= 1
        elif not 0 < variance * problem.tolerance**2 < 0.5:
            node.rank_slack += 1  # 1/variance is the squared residual after all other columns
        if a >= first:
            node.well_conditioned &= variance > 0 and variance < MAX_VARIANCE
            trace += min(variance, MAX_VARIANCE)
    # Drops will seem a little cheaper than they are, and additions a little better.
    margin = 1 + ROUNDING * columns * trace
    for a in range(first, count + 1):
        i = chosen[a]
        for j in range(matrices.shape[2]):
            matrices[level, i, j] = matrices[gram, i, j] = 0.0
        for b in range(first, a + 1):
            covariance = product = 0.0
            for k in range(first, count):
                covariance += inverse[b, k] * (inverse[a, k] if a < count else triangle[k, count])
            for k in range(first, min(b + 1, count)):
                product += triangle[k, a] * triangle[k, b]
            j, scale = chosen[b], margin if b < a == count else 1.0
            matrices[level, i, j] = matrices[level, j, i] = covariance / scale
            matrices[gram, i, j] = matrices[gram, j, i] = product * scale
    matrices[level, y, y] = -node.rss
    matrices[gram, y, y] += node.rss
