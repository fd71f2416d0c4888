"""Marking one answer against the key. The answer is plain data, and is not trusted."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from .catalogue import Mistake
from .key import Best, Key, Question, Work


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer. ``points`` is None while a written answer awaits its marker."""

    points: float | None
    max_points: float
    diagnosis: str
    message: str
    answer: str = ""
    near_tie: bool = False


class Solution:
    """A question worked on one variant: the right answer at once, the mistakes if asked for."""

    def __init__(self, question: Question, result: Any) -> None:
        self._kind = question.kind
        self._rest: Iterator = result if inspect.isgenerator(result) else iter([result])
        first = next(self._rest)
        self.near_tie = isinstance(first, Best) and not first.lead >= first.at_least
        self.right = self._kind.expect(first.value if isinstance(first, Best) else first)
        if not self._kind.valid(self.right):
            raise ValueError("its right answer is too large, or not finite")

    @cached_property
    def mistakes(self) -> list[tuple[Mistake, Any]]:
        """Each declared mistake, with each answer that it leads to."""
        declared = [m for item in self._rest for m in (item if isinstance(item, list) else [item])]
        if strays := [m for m in declared if not isinstance(m, Mistake) or not m.values]:
            raise TypeError(
                f"after the right answer, yield Mistakes with values, not {strays[0]!r}"
            )
        return [(m, self._kind.expect(value)) for m in declared for value in m.values]


class Workings:
    """The key, worked as far as need be on one student's data. ``load`` gives a data set."""

    def __init__(self, key: Key, load: Callable[[str], pd.DataFrame], student_id: str = "") -> None:
        self.key, self._load = key, load
        self._values: dict[str, Any] = {"student_id": student_id}
        self._solutions: dict[str, Solution] = {}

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

    def call(self, work: Work) -> Any:
        """Call a function of the key with what its parameters name."""
        return work(*map(self._value, inspect.signature(work).parameters))

    def _value(self, name: str) -> Any:
        if name not in self._values:
            helper = self.key.helpers.get(name)
            self._values[name] = self.call(helper) if helper else self._load(name)
        value = self._values[name]
        return value.copy(deep=False) if isinstance(value, pd.DataFrame) else value


def inputs(key: Key, work: Work) -> set[str]:
    """The data sets, and the id, that a function of the key depends on."""
    found: set[str] = set()
    for name in inspect.signature(work).parameters:
        found |= inputs(key, key.helpers[name]) if name in key.helpers else {name}
    return found


@contextmanager
def key_failure(name: str) -> Iterator[None]:
    """Turn any error into a ``RuntimeError`` that names the question whose key failed."""
    try:
        yield
    except Exception as error:
        raise RuntimeError(f"The key to {name} failed: {error!r}") from error


def unmarkable(question: Question, collected: Any) -> Mark | None:
    """The verdict on what is blank or of the wrong form; None for a proper answer."""
    if collected is None or collected == {}:
        return Mark(0.0, question.points, "blank", "Not answered.")
    reply = collected if isinstance(collected, dict) else {}
    if isinstance(reply.get("problem"), str):
        diagnosis = "called_whichmodel" if reply.get("borrowed") is True else "unreadable"
        return Mark(0.0, question.points, diagnosis, _text(reply["problem"][:1000]))
    if not question.kind.valid(reply.get("value")):
        return Mark(0.0, question.points, "unreadable", "The answer could not be read.")
    return None


def mark(
    question: Question, collected: Any, workings: Workings | None, whole: Workings | None = None
) -> Mark:
    """Mark what ``collect`` gave, on a student's ``workings``: None if the student is unknown.

    ``whole`` is the key on the whole data, where the student's are only a part.
    """
    if not question.has_variable:
        return Mark(None, question.points, "written", "Awaiting its mark.")
    if verdict := unmarkable(question, collected):
        return verdict
    shown = _text(question.kind.show(collected["value"]))
    if question.written:
        return Mark(None, question.points, "written", "Awaiting its mark.", shown)
    if workings is None:
        message = "No student id was typed, so your data are not known."
        return Mark(0.0, question.points, "no_id", message, shown)
    try:
        solution = workings.solve(question)
        plain = question.kind.resolve(collected["value"], workings.frames)
        if question.kind.same(plain, solution.right):
            why = question.options[ord(plain) - ord("a")][1] if question.options else ""
            return Mark(question.points, question.points, "right", f"Right. {why}".strip(), shown)
        mistake = _diagnose(question, plain, solution, whole)
    except Exception as error:
        workings.forget(question)
        raise RuntimeError(f"The key to {question.name} failed: {error!r}") from error
    points = round(mistake.credit * question.points, 6)
    return Mark(points, question.points, mistake.name, mistake.message, shown, solution.near_tie)


def _diagnose(question: Question, plain: Any, solved: Solution, whole: Workings | None) -> Mistake:
    kind = question.kind
    for mistake, expected in solved.mistakes:
        if kind.same(plain, expected):
            return mistake
    if whole and kind.same(plain, whole.solve(question).right):
        return Mistake("whole_data")
    return kind.diagnose(plain, solved.right) or Mistake("wrong", message="This is not the answer.")


def _text(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no file can."""
    return text.encode("utf-8", "replace").decode("utf-8")
