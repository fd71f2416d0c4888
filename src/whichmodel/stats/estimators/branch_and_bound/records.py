"""The branch and bound's lists of the best models so far."""

from .algebra import PERFECT, dot, orthogonalise
from .numba_compat import helper, inlined
from .state import Problem, Records, Scratch


@inlined
def beats(records: Records, entry: int, model: int, size: int, rss: float) -> bool:
    """Lower RSS wins; in a tie, fewer terms; then having the first term that the other lacks."""
    other = records.rss[entry]
    if min(rss, other) < max(rss, other) * (1 - records.tie):
        return rss < other
    if size != records.size[entry]:
        return size < records.size[entry]
    differ = model ^ records.model[entry]
    return model & differ & -differ != 0


@helper
def record(problem: Problem, scratch: Scratch, records: Records, model: int, size: int) -> None:
    """Score a model as R would, and enter it in the lists of its size and rank if it belongs."""
    rss, rank, _ = orthogonalise(problem, scratch, model, model & 0, problem.tolerance)
    y = len(problem.columns) - 1
    noise = PERFECT * dot(problem.columns, y, y, y + 1)  # keeps ties between perfect fits open
    for index in (size, problem.max_terms + 1 + rank):
        start, end = records.starts[index], records.starts[index + 1]
        place = end
        while place > start and beats(records, place - 1, model, size, rss):
            place -= 1
        if place == end:
            continue
        for entry in range(end - 1, place, -1):
            records.model[entry], records.size[entry] = records.model[entry - 1], size
            records.rss[entry], records.rank[entry] = (
                records.rss[entry - 1],
                records.rank[entry - 1],
            )
        records.model[place], records.size[place] = model, size
        records.rss[place], records.rank[place] = rss, rank
        records.limit[index] = records.rss[end - 1] * (1 + 2 * records.tie) + noise


@inlined
def limit(problem: Problem, records: Records, size: int, rank: int, rank_slack: int) -> float:
    """The highest RSS wanted of a model of this size, and up to `rank_slack` below `rank`."""
    highest = records.limit[size]
    for possible in range(max(rank - rank_slack, 0), rank + 1):
        highest = max(highest, records.limit[problem.max_terms + 1 + possible])
    return highest
