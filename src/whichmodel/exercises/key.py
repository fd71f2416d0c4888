"""Declaring questions: their kinds, their right answers and their mistakes."""

import inspect
import json
import keyword
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np
import pandas as pd

from ..datasets import catalogue
from .catalogue import Mistake
from .key_context import running_a_key
from .kinds import (
    KINDS,
    Choice,
    Figure,
    Function,
    Kind,
    Model,
    Number,
    Numbers,
    Ranking,
    Report,
    Terms,
    Written,
)
from .kinds.functions import encode

if TYPE_CHECKING:
    from whichmodel import Stepwise

Work = Callable[..., Any]


class Common(TypedDict, total=False):
    """What any question may be given: its points (1 by default), a hint or several, and the heading
    of the chapter's section to reread.
    """

    points: float
    hint: str | Sequence[str]
    section: str


@dataclass(frozen=True)
class Best:
    """A right answer that won a comparison by ``lead``. Under ``at_least``, it is a near tie."""

    value: Any
    lead: float
    at_least: float = 0.05

    @classmethod
    def order(cls, scores: Mapping[str, float] | pd.Series, at_least: float = 0.05) -> "Best":
        """The labels from the lowest score to the highest."""
        ranked = pd.Series(scores).sort_values()
        return cls(list(ranked.index), ranked.diff().min(), at_least)

    @classmethod
    def lowest(cls, scores: Mapping[Any, float] | pd.Series, at_least: float = 0.05) -> "Best":
        """The label with the lowest score."""
        (label, first), (_, second), *_ = sorted(scores.items(), key=lambda item: item[1])
        return cls(label, second - first, at_least)

    @classmethod
    def search(cls, search: "Stepwise", at_least: float = 0.05) -> "Best":
        """The result of ``wm.step``, led by its closest decision between moving and stopping."""
        leads = []
        for stay, *moves in search.offers():
            if moves:
                best = np.min([move.loss + move.handicap for move in moves])
                leads.append(abs(best - stay.loss))
        return cls(search, min(leads), at_least)


@dataclass(frozen=True)
class Question:
    """A question. Its answer is the variable, or the function, called ``name``."""

    name: str
    kind: Kind
    work: Work
    points: float = 1.0
    hints: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    rubric: tuple[tuple[float, str], ...] = ()
    section: str = ""

    @property
    def written(self) -> bool:
        """Whether a person has to mark it."""
        return isinstance(self.kind, Written | Figure | Report)

    @property
    def has_variable(self) -> bool:
        """Whether there is an answer to collect and to check: a report has none."""
        return not isinstance(self.kind, Report)

    def request(self) -> dict[str, Any]:
        """What ``collect`` needs in order to read the answer."""
        return {"name": self.name} | self.kind.request()


class Key:
    """The questions of a practice set or a homework.

    Most methods decorate a function that yields the right answer, and then any number of
    mistakes. The mistakes are computed only for a wrong answer. A parameter of that function is
    named after what it wants: a ``shared`` function, a data set, ``student_id``, or an earlier
    question, whose slips are then followed through.

    Examples
    --------
    >>> import whichmodel as wm
    >>> from whichmodel.exercises import mistakes
    >>> key = Key()
    >>> @key.number("aic_girth", points=2)
    ... def _(trees):
    ...     fit = wm.fit("volume ~ girth", trees)
    ...     yield wm.aic(fit)
    ...     yield mistakes.variance_not_counted(fit)
    """

    def __init__(self) -> None:
        self.questions: dict[str, Question] = {}
        self.helpers: dict[str, Work] = {}
        self.references: dict[str, Work] = {}
        #: The names of the data sets that a parameter can ask for.
        self.data: Collection[str] = catalogue()

    def question_named(self, parameter: str) -> Question | None:
        """The question that a parameter asks for. A shared function or a data set comes first."""
        if parameter in self.helpers or parameter in self.data:
            return None
        return self.questions.get(parameter)

    def needs(self, work: Work) -> set[str]:
        """Every name that a function asks for, itself or through those that it names."""
        found: set[str] = set()
        pending = [work]
        while pending:
            for name in inspect.signature(pending.pop()).parameters.keys() - found:
                found.add(name)
                if question := self.question_named(name):
                    pending.append(question.work)
                elif name in self.helpers:
                    pending.append(self.helpers[name])
        return found

    def rests_on(self, work: Work) -> list[Question]:
        """The questions whose answers a function needs, in their order."""
        asked = set(filter(self.question_named, self.needs(work)))
        return [question for name, question in self.questions.items() if name in asked]

    def check_order(self) -> None:
        """Refuse a question that rests on itself, on a later one, or on one marked by hand."""
        usable: set[str] = set()
        for name, question in self.questions.items():
            if others := [q.name for q in self.rests_on(question.work) if q.name not in usable]:
                raise ValueError(
                    f"The key to {name} asks for the answer to {', '.join(others)}. It can ask "
                    "only for an earlier question's, and for none that is marked by hand."
                )
            if not question.written:
                usable.add(name)

    def shared(self, work: Work) -> Work:
        """Compute something once for each student, for any question that names it."""
        self.helpers[work.__name__] = work
        return work

    def number(self, name: str, *, tol: float | None = None, **common: Unpack[Common]) -> Work:
        """A number: exact, within ``tol``, or rounded to three figures or more."""
        return self._decorator(name, Number(tol), common)

    def numbers(self, name: str, *, tol: float | None = None, **common: Unpack[Common]) -> Work:
        """Several numbers, in order or labelled."""
        return self._decorator(name, Numbers(tol), common)

    def terms(self, name: str, **common: Unpack[Common]) -> Work:
        """A term or a set of terms."""
        return self._decorator(name, Terms(), common)

    def model(self, name: str, **common: Unpack[Common]) -> Work:
        """A fitted model."""
        return self._decorator(name, Model(), common)

    def ranking(self, name: str, labels: Sequence[str], **common: Unpack[Common]) -> Work:
        """All of ``labels``, in some order."""
        return self._decorator(name, Ranking(tuple(labels)), common)

    def function(
        self,
        name: str,
        calls: Sequence[Sequence[Any]],
        *,
        returns: Literal["number", "numbers", "terms", "model"] = "number",
        allow: Sequence[str] = (),
        **common: Unpack[Common],
    ) -> Work:
        """The student's own function, tried on each tuple of arguments in ``calls``.

        An argument is plain JSON, an array, a DataFrame, ``Data(name)`` or ``Fit(formula, name)``.
        The right answer and each mistake are functions too. Of this library, the student's may
        call only ``fit``, ``load`` and the names in ``allow``.
        """
        if not calls or not all(isinstance(call, tuple | list) for call in calls):
            raise ValueError(f"{name}: calls is a list of tuples, one of arguments for each call.")
        plain = json.loads(json.dumps([[encode(argument) for argument in c] for c in calls]))
        return self._decorator(name, Function(plain, KINDS[returns](), tuple(allow)), common)

    def choice(
        self, name: str, right: str, options: Mapping[str, str], **common: Unpack[Common]
    ) -> None:
        """Multiple choice. ``options`` maps each text to why it is right or wrong, from "a" on."""
        letters = list(ascii_lowercase[: len(options)])
        if right not in letters:
            raise ValueError(f"{name}: the right option is one of {letters}, not {right!r}.")

        def work() -> Any:
            yield right
            for letter, why in zip(letters, options.values(), strict=True):
                if letter != right:
                    yield Mistake(f"option_{letter}", letter, message=why)

        self._add(name, Choice(letters), work, common, options=tuple(options.items()))

    def written(
        self,
        name: str,
        rubric: Mapping[str, float],
        *,
        hint: str | Sequence[str] = (),
        section: str = "",
    ) -> None:
        """A written answer. ``rubric`` maps each thing that it should do to its points."""
        self._add_by_hand(name, Written(), rubric, Common(hint=hint, section=section))

    def figure(
        self,
        name: str,
        rubric: Mapping[str, float],
        *,
        hint: str | Sequence[str] = (),
        section: str = "",
    ) -> None:
        """A matplotlib figure, marked by hand against ``rubric``."""
        self._add_by_hand(name, Figure(), rubric, Common(hint=hint, section=section))

    def report(self, name: str, rubric: Mapping[str, float]) -> None:
        """The whole notebook, marked by hand against ``rubric``."""
        self._add_by_hand(name, Report(), rubric, Common())

    def reference(self, name: str) -> Work:
        """Values for the marker of a hand-marked question: a function that returns a dict."""

        def declare(work: Work) -> None:
            if name in self.references:
                raise ValueError(f"{name} has a reference already: put all its values in one.")
            self.references[name] = work

        return declare

    def _add_by_hand(
        self, name: str, kind: Kind, rubric: Mapping[str, float], common: Common
    ) -> None:
        common["points"] = sum(rubric.values())
        lines = tuple((float(points), text) for text, points in rubric.items())
        self._add(name, kind, lambda: "", common, rubric=lines)

    def _decorator(self, name: str, kind: Kind, common: Common) -> Work:
        return lambda work: self._add(name, kind, work, common)

    def _add(self, name: str, kind: Kind, work: Work, common: Common, **details: Any) -> None:
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
            raise ValueError(f"A question is named like a variable, in quotes; not {name!r}.")
        if name in self.questions or name in ("student_id", "check"):
            raise ValueError(f"The name {name!r} is taken: each question needs its own.")
        if unknown := set(common) - set(Common.__annotations__):
            raise TypeError(f"{name}: there is no option called {', '.join(sorted(unknown))}.")
        points, hint = float(common.get("points", 1)), common.get("hint", ())
        if not points > 0:
            raise ValueError(f"{name}: a question is worth more than 0 points, not {points:g}.")
        hints = (hint,) if isinstance(hint, str) else tuple(hint)
        section = common.get("section", "")
        self.questions[name] = Question(name, kind, work, points, hints, section=section, **details)


@running_a_key()
def run_key(source: str, filename: str, namespace: dict[str, Any]) -> Key:
    """Run an author's code, and return the ``key`` that it makes or adds to."""
    namespace.setdefault("__name__", "key")
    exec(compile(source, filename, "exec"), namespace)
    if not isinstance(namespace.get("key"), Key):
        raise ValueError(f"{filename} must start its questions with key = Key().")
    return namespace["key"]
