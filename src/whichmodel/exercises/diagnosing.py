"""Saying which mistake a wrong answer shows, or that this cannot be told."""

from collections.abc import Sequence
from typing import Any

from .catalogue import Mistake
from .kinds import Function, Kind
from .workings import Solution

#: The built-in diagnoses that say only that the answer is rounded too far.
_ROUNDED = ("too_few_digits", "whole_digits_rounded")
_AMBIGUOUS = "More than one slip would give this, so it does not show which was made."


def declared(kind: Kind, plain: Any, solution: Solution) -> list[Mistake]:
    """The key's mistakes that give this answer, each with the value that does."""
    return [mistake for mistake, expected in solution.mistakes if kind.same(plain, expected)]


def built_in(kind: Kind, plain: Any, right: Any, solution: Solution) -> Mistake:
    """What the kind itself sees in a wrong answer."""
    seen = kind.diagnose(plain, right) or Mistake("wrong", message="This is not the answer.")
    if seen.name not in _ROUNDED:
        return seen
    # Rounding may hide a mistake, and must not earn more than that mistake would.
    hidden = [
        mistake.credit
        for mistake, expected in solution.mistakes
        if not kind.same(plain, expected)
        and (other := kind.diagnose(plain, expected))
        and other.name in _ROUNDED
    ]
    return Mistake(seen.name, credit=min([seen.credit, *hidden]))


def diagnose(
    kind: Kind, plain: Any, matched: Sequence[Mistake], seen: Mistake, whole_data: bool
) -> Mistake:
    """The one mistake that explains an answer; or, if several do, what was seen.

    ``matched`` are the declared mistakes that give it, ``seen`` is from ``built_in``, and
    ``whole_data`` says whether it is the answer for the whole data set.
    """
    rivals: dict[str, Mistake] = {}
    for mistake in matched:
        rivals.setdefault(mistake.name, mistake)
    if whole_data and "different_rows" not in rivals:
        rivals["whole_data"] = Mistake("whole_data")
    if not rivals:
        return seen
    # The other built-in diagnoses describe a result, such as a reversed order, of which a declared
    # mistake gives the cause. Rounding is a cause of its own, unless it earns nothing.
    if seen.name in _ROUNDED and seen.credit:
        rivals.setdefault(seen.name, seen)
    if len(rivals) == 1:
        return next(iter(rivals.values()))
    if isinstance(kind, Function):
        what = seen.message
    else:
        what = f"Your answer was read as {kind.show(plain)}, which is not right."
    credit = min(mistake.credit for mistake in rivals.values())
    return Mistake("ambiguous", message=f"{what} {_AMBIGUOUS}", credit=credit)
