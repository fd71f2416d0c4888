"""A function that the student writes, known by what it returns."""

import copy
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import whichmodel as wm

from ..catalogue import Mistake
from ..key_context import running_a_key
from ..library import watching
from .base import BorrowedError, FormError, Kind, Unanswered, is_blank, wanted


@dataclass(frozen=True)
class Data:
    """An argument for a student's function: the complete rows of one of the course's data sets."""

    name: str


@dataclass(frozen=True)
class Fit:
    """An argument for a student's function: ``wm.fit`` of a formula to a course data set."""

    formula: str
    name: str
    family: str | None = None


@dataclass(frozen=True)
class Function(Kind):
    """A function, called once for each list of arguments in ``calls``.

    Of this library it may call only ``fit``, ``load`` and the names in ``allow``.
    """

    calls: Sequence[Sequence[Any]]
    returns: Kind
    allow: Sequence[str] = ()

    def request(self) -> dict[str, Any]:
        return super().request() | {
            "calls": [list(call) for call in self.calls],
            "returns": self.returns.request(),
            "allow": list(self.allow),
        }

    def read(self, value: Any) -> list:
        if not callable(value):
            raise wanted("the function itself, defined with `def`", value)
        results = []
        for call in self.calls:
            arguments = [decode(argument) for argument in call]
            try:
                with watching(self.allow) as borrowed:
                    results.append(value(*arguments))
            except Exception as error:
                raise FormError(
                    f"Called on {describe(call)}, your function raised "
                    f"{type(error).__name__}: {error}"
                ) from None
            if borrowed:
                raise BorrowedError(
                    f"Your function leaves the work to `{borrowed[0]}`. This one is yours to write."
                )
        if all(result is None for result in results):
            raise FormError("Your function gives nothing back. It must `return` its result.")
        if all(map(is_blank, results)):
            raise Unanswered("Your function has not been filled in.")
        try:
            return [self.returns.read(result) for result in results]
        except FormError as error:
            raise FormError(f"Your function returns the wrong kind of thing. {error}") from None

    @running_a_key()
    def expect(self, value: Any) -> list:
        return [self.returns.read(value(*map(decode, call))) for call in self.calls]

    def valid(self, plain: Any) -> bool:
        sized = isinstance(plain, list) and len(plain) == len(self.calls)
        return sized and all(map(self.returns.valid, plain))

    def same(self, plain: list, expected: list) -> bool:
        return all(map(self.returns.same, plain, expected))

    def diagnose(self, plain: list, right: list) -> Mistake | None:
        """What the function returned, and on which input. Results alone do not show a cause."""
        passed = list(map(self.returns.same, plain, right))
        first = passed.index(False)
        returned = textwrap.shorten(self.returns.show(plain[first]), 200, placeholder=" ...")
        message = (
            f"Your function is right for {sum(passed)} of the {len(right)} inputs it was tried on. "
            f"It first goes wrong on {describe(self.calls[first])}, where it returned {returned}."
        )
        return Mistake("wrong", message=message)

    def show(self, plain: list) -> str:
        return "a function that returned " + "; ".join(map(self.returns.show, plain))


def encode(argument: Any) -> dict[str, Any]:
    """An argument as JSON, for ``decode`` to rebuild in the student's process."""
    match argument:
        case Data(name):
            return {"data": name}
        case Fit(formula, name, family):
            return {"data": name, "formula": formula, "family": family}
        case pd.DataFrame():
            return {"frame": argument.to_dict("list")}
        case np.ndarray():
            return {"array": argument.tolist()}
        case np.generic():
            return {"plain": argument.item()}
    return {"plain": argument}


def decode(argument: dict[str, Any]) -> Any:
    """A fresh copy of the argument that ``encode`` described."""
    match argument:
        case {"data": name, "formula": formula, "family": family}:
            return wm.fit(formula, wm.load(name), **({"family": family} if family else {}))
        case {"data": name}:
            return wm.load(name).dropna()
        case {"frame": columns}:
            return pd.DataFrame(columns)
        case {"array": values}:
            return np.array(values)
    return copy.deepcopy(argument["plain"])


def describe(call: Sequence[dict[str, Any]]) -> str:
    """A call's arguments, in enough words for a student to try it again."""

    def words(argument: dict[str, Any]) -> str:
        match argument:
            case {"data": name, "formula": formula}:
                return f"a fit of `{formula}` to {name}"
            case {"data": name}:
                return f"the {name} data"
            case {"frame": _}:
                return "a table"
        (value,) = argument.values()
        return f"`{textwrap.shorten(repr(value), 80, placeholder=' ...')}`"

    return f"({', '.join(map(words, call))})"
