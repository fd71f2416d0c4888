"""The steps of the branch and bound at one node of its tree, which `search` describes."""

import numpy as np

from .algebra import MAX_VARIANCE
from .numba_compat import helper, inlined
from .records import limit, record
from .state import (
    Path,
    Problem,
    Records,
    Scratch,
    gram_slot,
    width,
)
from .updates import effect, eliminate, sort_shares


@helper
def lower_ceilings(
    problem: Problem, scratch: Scratch, path: Path, records: Records, level: int
) -> bool:
    """Close the sizes at which nothing below a node is wanted, and say whether any is left.

    A size is open while its bound is within the limit of that size, or of a rank that the size can
    have. Bit e (modulo 64) of `reach[k]` is set if some k free terms may have k + e columns.
    """
    node, reach, one = path.nodes[level], scratch.reach, np.uint64(1)
    extra = 0
    for position in range(node.free):
        extra += width(problem, path.order[level, position]) - 1
    for count in range(node.free + 1):
        reach[count] = count == 0 or extra == 0
    for position in range(node.free if extra else 0):
        turn = np.uint64((width(problem, path.order[level, position]) - 1) & 63)
        for count in range(position, -1, -1):
            reach[count + 1] |= reach[count] << turn | reach[count] >> (-turn & np.uint64(63))
    if node.well_conditioned:
        sort_shares(problem, scratch, path, level)
    bound, alive = node.rss, False
    for count in range(node.free, -1, -1):
        size = node.fixed + count
        if size <= problem.max_terms and bound <= path.ceiling[level, size]:
            ceiling = 0.0
            for more in range(extra + 1):
                if reach[count] >> np.uint64(more & 63) & one:
                    rank = node.rank - (node.free - count) - (extra - more)
                    ceiling = max(ceiling, limit(problem, records, size, rank, node.rank_slack))
            path.ceiling[level, size] = ceiling if bound <= ceiling else -np.inf
            alive |= bound <= ceiling
        else:
            path.ceiling[level, size] = -np.inf
        if node.well_conditioned:
            bound += scratch.shares[node.free - count]
    return alive


@helper
def sort_by_cost(problem: Problem, scratch: Scratch, path: Path, level: int) -> None:
    """Order the free terms by the cost of dropping them, each before the terms that require it.

    Nearly aliased terms go first, so that the children are well conditioned without them.
    """
    node, order, costs = path.nodes[level], path.order, path.cost
    for position in range(node.free - 1, -1, -1):
        term = order[level, position]
        leaving = problem.leaves_with[term] & node.model
        cost = effect(problem, scratch, path, level, term, leaving)
        if not node.well_conditioned:
            for i in range(problem.edges[term], problem.edges[term + 1]):
                if not path.matrices[level, i, i] < MAX_VARIANCE:
                    cost = np.inf
        while (
            position + 1 < node.free
            and costs[level, position + 1] > cost
            and not leaving >> order[level, position + 1] & 1
        ):
            order[level, position] = order[level, position + 1]
            costs[level, position] = costs[level, position + 1]
            position += 1
        order[level, position], costs[level, position] = term, cost


@helper
def settle_smallest(
    problem: Problem, scratch: Scratch, path: Path, records: Records, level: int
) -> int:
    """Try the child's fixed terms alone and with one more term, and close those two sizes.

    Returns the number of models scored exactly.
    """
    node, y = path.nodes[level], len(scratch.chosen) - 1
    model, rank, size = node.model, node.rank, node.fixed + node.child
    for position in range(node.child, node.free):
        model ^= 1 << path.order[level, position]
        rank -= width(problem, path.order[level, position])
    slot, scored = gram_slot(path, size), 0
    rss = path.matrices[slot, y, y] if node.well_conditioned else node.rss
    if path.ceiling[level + 1, size] >= 0 and rss <= limit(
        problem, records, size, rank, node.rank_slack
    ):
        record(problem, scratch, records, model, size)
        scored += 1
    if path.ceiling[level + 1, size + 1] >= 0:
        for position in range(node.child + 1, node.free):
            term = path.order[level, position]
            if not problem.needs[term] & ~model:
                gain = (
                    effect(problem, scratch, path, slot, term, 1 << term)
                    if node.well_conditioned
                    else 0.0
                )
                if rss - gain <= path.ceiling[level + 1, size + 1] and rss - gain <= limit(
                    problem, records, size + 1, rank + width(problem, term), node.rank_slack
                ):
                    record(problem, scratch, records, model | 1 << term, size + 1)
                    scored += 1
    path.ceiling[level + 1, size] = path.ceiling[level + 1, size + 1] = -np.inf
    return scored


@inlined
def next_child(problem: Problem, scratch: Scratch, path: Path, level: int) -> int:
    """Move to the next child with an open size; return how many sizes it spans, or 0 if none."""
    node = path.nodes[level]
    while node.child > 0:
        node.child -= 1
        smallest, largest = node.fixed + node.child, node.fixed + node.free - 1
        bound = node.rss + (path.cost[level, node.child] if node.well_conditioned else 0.0)
        while largest >= smallest and bound > path.ceiling[level, largest]:
            largest -= 1
        if largest < smallest:
            continue
        for size in range(smallest, node.fixed + node.free + 1):
            ceiling = path.ceiling[level, size]
            path.ceiling[level + 1, size] = (
                ceiling if size <= largest and bound <= ceiling else -np.inf
            )
        while node.well_conditioned and node.added < node.child:
            slot = gram_slot(path, node.fixed + node.added)
            eliminate(
                problem,
                scratch,
                path,
                level,
                node.added,
                1 << path.order[level, node.added],
                slot,
                slot - 1,
            )
            node.added += 1
        return largest - smallest + 1
    return 0


@inlined
def descend(problem: Problem, scratch: Scratch, path: Path, level: int) -> None:
    """Build the current child. That of an ill-conditioned parent is left to be factorised."""
    parent, node, y = path.nodes[level], path.nodes[level + 1], len(scratch.chosen) - 1
    leaving = problem.leaves_with[path.order[level, parent.child]] & parent.model
    node.model, node.fixed, node.well_conditioned = (
        parent.model ^ leaving,
        parent.fixed + parent.child,
        parent.well_conditioned,
    )
    free = 0
    for position in range(parent.child, parent.free):
        term = path.order[level, position]
        path.order[level + 1, free] = term
        free += not leaving >> term & 1
    node.free = free
    if parent.well_conditioned:
        node.rank = parent.rank - eliminate(
            problem, scratch, path, level, parent.child, leaving, level, level + 1
        )
        node.rss, node.rank_slack = -path.matrices[level + 1, y, y], parent.rank_slack
