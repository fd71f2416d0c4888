"""What every kind of question can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from ..catalogue import Mistake

#: The most items in an answer, and the longest that one may be.
MAX_ITEMS = 200
MAX_LABEL = 400


class FormError(ValueError):
    """An answer that is not of the kind asked for. The message is for the student."""


class BorrowedError(FormError):
    """A function that leaves the work to this library."""


class Unanswered(FormError):
    """An answer that has been left as it was handed out."""


class Kind(ABC):
    """A kind of question.

    ``read`` runs beside the student's code. The other methods see only its plain result, which
    may be forged: nothing reaches them unless ``valid``, and none of them parses it.
    """

    def request(self) -> dict[str, Any]:
        """All that ``read`` needs to know, as JSON. It says nothing of the right answer."""
        return {"kind": type(self).__name__.lower()}

    @abstractmethod
    def read(self, value: Any) -> Any:
        """A student's answer as plain JSON; ``FormError`` if it is of another kind."""

    def expect(self, value: Any) -> Any:
        """A value from the key, as plain JSON."""
        return self.read(value)

    def as_input(self, value: Any) -> Any:
        """A value from the key, as a later question of the key is given it."""
        return value

    @abstractmethod
    def valid(self, plain: Any) -> bool:
        """Whether ``read`` could have returned this."""

    def resolve(self, plain: Any, frames: Sequence[pd.DataFrame]) -> Any:
        """The answer, with whatever depends on the question's data settled."""
        return plain

    def same(self, plain: Any, expected: Any) -> bool:
        """Whether the answer is the expected one."""
        return bool(plain == expected)

    def diagnose(self, plain: Any, right: Any) -> Mistake | None:
        """What can be said of a wrong answer that is none of the question's own mistakes.

        A diagnosis has credit only if undoing the slip that it names would give the right answer.
        """
        return None

    def is_empty(self, plain: Any) -> bool:
        """Whether the answer holds nothing, as a model with no terms does."""
        return False

    def is_constant(self, plain: Any, usual: Any) -> bool:
        """Whether an answer that is ``usual`` without a slip needs no calculation with it."""
        return False

    def show(self, plain: Any) -> str:
        """The answer, for a person to read."""
        return str(plain)


def is_blank(value: Any) -> bool:
    """Whether a value is only a placeholder: None, ``...``, ``[...]`` or empty text."""
    if isinstance(value, str):
        return not value.strip(". \t\r\n")
    if isinstance(value, list | tuple | set):
        return bool(value) and all(item is ... for item in value)
    return value is None or value is ...


def is_real(plain: Any) -> bool:
    """Whether this is a finite JSON number."""
    return type(plain) in (int, float) and abs(plain) < 1e300


def is_label(plain: Any) -> bool:
    """Whether this is a short JSON string."""
    return isinstance(plain, str) and len(plain) <= MAX_LABEL


def is_list(plain: Any, test: Callable[[Any], bool]) -> bool:
    """Whether this is a short JSON list, all of whose items pass a test."""
    return isinstance(plain, list) and len(plain) <= MAX_ITEMS and all(map(test, plain))


def wanted(what: str, value: Any) -> FormError:
    """The complaint about an answer of the wrong type."""
    return FormError(f"The answer should be {what}; yours is of type {type(value).__name__}.")
