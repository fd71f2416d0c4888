"""Cheap changes in RSS from a node's matrices, which `algebra` describes."""

import numpy as np

from .algebra import dot, list_columns
from .numba_compat import helper, inlined
from .state import Path, Problem, Scratch, width


@helper
def eliminate(
    problem: Problem,
    scratch: Scratch,
    path: Path,
    level: int,
    start: int,
    terms: int,
    source: int,
    target: int,
) -> int:
    """Eliminate `terms` from matrix `source` into `target`, and return their number of columns.

    Only the rows of y and of the node's free terms from position `start` are kept up.
    """
    chosen, matrices, row = scratch.chosen, path.matrices, scratch.work
    count = pivots = 0
    for position in range(start, path.nodes[level].free):
        term = path.order[level, position]
        for column in range(problem.edges[term], problem.edges[term + 1]):
            chosen[count] = column
            if terms >> term & 1:
                chosen[count], chosen[pivots] = chosen[pivots], column
                pivots += 1
            count += 1
    chosen[count] = len(chosen) - 1
    for a in range(pivots):
        pivot = chosen[a]
        scale = 1 / matrices[source, pivot, pivot]
        for j in range(np.uint64(matrices.shape[2])):
            row[0, j] = matrices[source, pivot, j]
        for b in range(a + 1, count + 1):
            i = np.uint64(chosen[b])
            slope = row[0, i] * scale
            if a:  # spelt out, as a loop between overlapping rows is not vectorised
                for j in range(np.uint64(matrices.shape[2])):
                    matrices[target, i, j] -= slope * row[0, j]
            else:
                for j in range(np.uint64(matrices.shape[2])):
                    matrices[target, i, j] = matrices[source, i, j] - slope * row[0, j]
        source = target
    return pivots


@helper
def joint_effect(problem: Problem, scratch: Scratch, path: Path, slot: int, terms: int) -> float:
    """How far eliminating `terms` from a matrix would move the RSS."""
    chosen, block = scratch.chosen, scratch.triangle
    count = list_columns(problem, scratch, np.int64(0), terms)
    chosen[count], total = len(chosen) - 1, 0.0
    for a in range(count):
        scale = 0.0
        for b in range(a, count + 1):
            entry = path.matrices[slot, chosen[a], chosen[b]] - dot(block, a, b, a)
            if b == a:
                scale = 1 / np.sqrt(entry)
            block[b, a] = entry * scale
        total += block[count, a] ** 2
    return total


@inlined
def effect(
    problem: Problem, scratch: Scratch, path: Path, slot: int, term: int, terms: int
) -> float:
    """`joint_effect` of `terms`, which include `term`, with a short cut for a single column."""
    if terms != 1 << term or width(problem, term) != 1:
        return joint_effect(problem, scratch, path, slot, terms)
    i, y = problem.edges[term], len(scratch.chosen) - 1
    return path.matrices[slot, y, i] ** 2 / path.matrices[slot, i, i]


@helper
def sort_shares(problem: Problem, scratch: Scratch, path: Path, level: int) -> None:
    """Give each free term a share, so that dropping any set costs at least the sum of its shares.

    Let z be the coefficients over their standard errors and K their correlations, with signs
    changed to make z positive. Dropping D costs the maximum of 2u'z - u'Ku over u on D. For u ≥ 0,
    u'Ku ≤ Σ g u², where g holds the sums of the positive entries in the rows of K. So u = z/g shows
    that the cost is at least the sum over D of z²/g.
    """
    node, matrices, work, y = (
        path.nodes[level],
        path.matrices,
        scratch.work,
        len(scratch.chosen) - 1,
    )
    for j in range(np.uint64(matrices.shape[2])):
        work[0, j] = 0.0
    for position in range(node.free):
        term = path.order[level, position]
        for i in range(problem.edges[term], problem.edges[term + 1]):
            work[0, i] = np.copysign(1 / np.sqrt(matrices[level, i, i]), matrices[level, y, i])
    for done in range(node.free):
        term, share = path.order[level, node.free - 1 - done], 0.0
        for i in range(problem.edges[term], problem.edges[term + 1]):
            weight, overlap = work[0, i], 0.0
            for j in range(np.uint64(matrices.shape[2])):
                correlation = weight * matrices[level, i, j] * work[0, j]
                overlap += correlation + abs(correlation)  # twice its positive part
            share += 2 * (weight * matrices[level, y, i]) ** 2 / overlap
        work[1, done] = share
    for done in range(node.free):
        share, place = work[1, done], done
        while place and scratch.shares[place - 1] > share:
            scratch.shares[place] = scratch.shares[place - 1]
            place -= 1
        scratch.shares[place] = share
