"""Reworking a question from an earlier slip. Only the key's own values go into the key."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .catalogue import FOLLOW_THROUGH, Mistake
from .diagnosing import built_in, declared
from .key import Question
from .kinds import FormError
from .workings import Solution, Workings


@dataclass
class Reworked:
    """What an answer is, given earlier slips. Each part is empty if it does not apply."""

    #: The answer is right, given the slips. This holds the key's value for it.
    followed: Mistake | None = None
    #: The declared mistakes that give the answer when made on top of the slips.
    matched: list[Mistake] = field(default_factory=list)
    #: What the kind sees in the answer, beside the reworked one.
    seen: Mistake | None = None
    near_tie: bool = False


def rework(
    question: Question,
    plain: Any,
    workings: Workings,
    slips: Mapping[str, Any],
    right: Mapping[str, Any],
) -> Reworked:
    """Judge a wrong answer again, from the key's values for the student's earlier answers.

    ``slips`` has those values for the earlier answers that were slips, and ``right`` for those
    that were right, each by its question's name.
    """
    kind, questions, result = question.kind, workings.key.questions, Reworked()
    usual = workings.solve(question)
    # A key is written for the right input. If it fails on a slip, what it found until then stands.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        for name, value in slips.items():
            if questions[name].kind.is_empty(questions[name].kind.expect(value)):
                return result
        solution = workings.given({**right, **slips}).solve(question)
        if not _leaves_work(question, solution.right, usual, slips):
            return result
        result.near_tie = solution.near_tie
        if kind.same(plain, solution.right):
            result.followed = Mistake(FOLLOW_THROUGH, solution.value)
            return result
        for way, expected in solution.other_ways:
            if kind.same(plain, expected) and _leaves_work(question, expected, usual, slips):
                result.followed = way
                return result
        result.matched = [
            mistake
            for mistake in declared(kind, plain, solution)
            if _leaves_work(question, kind.expect(mistake.values[0]), usual, slips)
        ]
        result.seen = built_in(kind, plain, solution.right, solution)
    return result


def _leaves_work(
    question: Question, reworked: Any, usual: Solution, slips: Mapping[str, Any]
) -> bool:
    """Whether a reworked answer is more than empty, a constant, or an earlier answer again."""
    kind = question.kind
    if kind.is_empty(reworked) or kind.is_constant(reworked, usual.right):
        return False
    for value in slips.values():
        with suppress(FormError, TypeError):  # the earlier answer is of another kind
            if kind.same(reworked, kind.expect(value)):
                return False
    return True
