"""The key, worked on one student's data."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import pandas as pd

from .catalogue import FOLLOW_THROUGH, Mistake
from .key import Best, Key, Question, Work
from .key_context import running_a_key


class Solution:
    """A question worked on one variant: the right answer at once, the mistakes if asked for.

    ``value`` is the right answer as the key gave it, and ``right`` is the same as plain JSON.
    """

    @running_a_key()
    def __init__(self, question: Question, result: Any) -> None:
        self._kind = question.kind
        self._rest: Iterator = result if inspect.isgenerator(result) else iter([result])
        first = next(self._rest)
        self.near_tie = isinstance(first, Best) and not first.lead >= first.at_least
        self.value = first.value if isinstance(first, Best) else first
        self.right = self._kind.expect(self.value)
        if not self._kind.valid(self.right):
            raise ValueError("its right answer is too large, or not finite")

    @property
    def mistakes(self) -> list[tuple[Mistake, Any]]:
        """Each declared mistake, with one of its values, and that value as plain JSON."""
        return [(m, plain) for m, plain in self._declared if m.name != FOLLOW_THROUGH]

    @property
    def other_ways(self) -> list[tuple[Mistake, Any]]:
        """Likewise, the key's further ways of carrying on from an earlier slip."""
        return [(m, plain) for m, plain in self._declared if m.name == FOLLOW_THROUGH]

    @cached_property
    @running_a_key()
    def _declared(self) -> list[tuple[Mistake, Any]]:
        declared = [m for item in self._rest for m in (item if isinstance(item, list) else [item])]
        if strays := [m for m in declared if not isinstance(m, Mistake) or not m.values]:
            raise TypeError(
                f"after the right answer, yield Mistakes with values, not {strays[0]!r}"
            )
        return [(m.giving(v), self._kind.expect(v)) for m in declared for v in m.values]


class Workings:
    """The key, worked as far as need be on one student's data. ``load`` gives a data set."""

    def __init__(self, key: Key, load: Callable[[str], pd.DataFrame], student_id: str = "") -> None:
        self.key, self._load = key, load
        self._values: dict[str, Any] = {"student_id": student_id}
        self._solutions: dict[str, Solution] = {}
        self._given: dict[str, Any] = {}

    @property
    def frames(self) -> list[pd.DataFrame]:
        """The data that the key has used so far."""
        return [value for value in self._values.values() if isinstance(value, pd.DataFrame)]

    def solve(self, question: Question) -> Solution:
        """The question's solution."""
        if question.name not in self._solutions:
            self._solutions[question.name] = Solution(question, self.call(question.work))
        return self._solutions[question.name]

    def forget(self, question: Question) -> None:
        """Drop a solution that failed part of the way through."""
        self._solutions.pop(question.name, None)

    @running_a_key()
    def call(self, work: Work) -> Any:
        """Call a function of the key with what its parameters name."""
        return work(*map(self._value, inspect.signature(work).parameters))

    def given(self, answers: Mapping[str, Any]) -> "Workings":
        """New workings, in which these values of the key's stand for those questions' answers.

        What has been computed already, and rests on none of them, is kept.
        """

        def unaffected(work: Work) -> bool:
            return answers.keys().isdisjoint(q.name for q in self.key.rests_on(work))

        helpers, questions = self.key.helpers, self.key.questions
        other = Workings(self.key, self._load)
        other._given = dict(answers)
        other._values = {
            name: value
            for name, value in self._values.items()
            if name not in helpers or unaffected(helpers[name])
        }
        other._solutions = {
            name: solution
            for name, solution in self._solutions.items()
            if unaffected(questions[name].work)
        }
        return other

    def _value(self, name: str) -> Any:
        if question := self.key.question_named(name):
            value = self._given[name] if name in self._given else self.solve(question).value
            value = question.kind.as_input(value)
        else:
            if name not in self._values:
                helper = self.key.helpers.get(name)
                self._values[name] = self.call(helper) if helper else self._load(name)
            value = self._values[name]
        return value.copy() if isinstance(value, pd.DataFrame | pd.Series) else value


def inputs(key: Key, work: Work) -> set[str]:
    """The data sets, and the id, that a function of the key depends on."""
    return {
        name for name in key.needs(work) if name not in key.helpers and not key.question_named(name)
    }


@contextmanager
def key_failure(name: str) -> Iterator[None]:
    """Turn any error into a ``RuntimeError`` that names the question whose key failed."""
    try:
        yield
    except Exception as error:
        raise RuntimeError(f"The key to {name} failed: {error!r}") from error
