"""Answers made of words: a ranking, a choice, a written answer, a report and the student's id."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..catalogue import Mistake
from ..variants import normalise_id
from .base import FormError, Kind, is_label, is_list, wanted

MAX_WRITTEN = 50_000


@dataclass(frozen=True)
class Ranking(Kind):
    """All of ``labels`` in some order: a list, "A > B > C", or a table's index or column."""

    labels: Sequence[str]

    def request(self) -> dict[str, Any]:
        # Sorted, in case the key lists them in the right order.
        return super().request() | {"labels": sorted(self.labels)}

    def read(self, value: Any) -> list[str]:
        known = {_plain(label): label for label in self.labels}
        for listing in _listings(value):
            if self.valid(order := [known.get(_plain(str(item)), "") for item in listing]):
                return order
        raise FormError(f"List each of these once, in order: {', '.join(sorted(self.labels))}.")

    def valid(self, plain: Any) -> bool:
        return is_list(plain, is_label) and sorted(plain) == sorted(self.labels)

    def diagnose(self, plain: list[str], right: list[str]) -> Mistake | None:
        if plain == right[::-1]:
            return Mistake("reversed_order")
        moved = [i for i, label in enumerate(plain) if label != right[i]]
        if len(right) > 3 and len(moved) == 2 and moved[1] == moved[0] + 1:
            return Mistake("neighbours_swapped")
        return None

    def show(self, plain: list[str]) -> str:
        return ", ".join(plain)


@dataclass(frozen=True)
class Choice(Kind):
    """One of ``letters``, in either case, with or without brackets."""

    letters: Sequence[str]

    def request(self) -> dict[str, Any]:
        return super().request() | {"letters": list(self.letters)}

    def read(self, value: Any) -> str:
        if isinstance(value, list | tuple | set) and len(value) == 1:
            (value,) = value
        letter = value.strip("(). \n").lower() if isinstance(value, str) else ""
        if not self.valid(letter):
            raise FormError(f'Answer with one letter in quotes, from "a" to "{self.letters[-1]}".')
        return letter

    def valid(self, plain: Any) -> bool:
        return plain in list(self.letters)


@dataclass(frozen=True)
class Written(Kind):
    """Text for a person to mark."""

    def read(self, value: Any) -> str:
        if not isinstance(value, str):
            raise wanted('text, between """ and """', value)
        if not self.valid(value):
            raise FormError(f"A written answer can have at most {MAX_WRITTEN:,} characters.")
        return value.strip()

    def valid(self, plain: Any) -> bool:
        return isinstance(plain, str) and len(plain) <= MAX_WRITTEN


@dataclass(frozen=True)
class Report(Kind):
    """The whole notebook, for a person to mark. No variable holds it, so nothing is collected."""

    def read(self, value: Any) -> str:
        raise FormError("This question is about the whole notebook, and has no variable.")

    def valid(self, plain: Any) -> bool:
        return False


@dataclass(frozen=True)
class Id(Kind):
    """The student's id, or a group's ids joined with commas."""

    def read(self, value: Any) -> str:
        members = value if isinstance(value, list | tuple) else [value]
        for member in members:
            if isinstance(member, bool) or not isinstance(member, str | int):
                raise wanted("your id, in quotes", member)
        return ",".join(filter(None, map(normalise_id, members)))

    def valid(self, plain: Any) -> bool:
        return is_label(plain)


def _listings(value: Any) -> list[Iterable]:
    """The places in an answer where a ranking's labels may be."""
    if isinstance(value, str):
        return [re.split(r"[<>;]|,(?![^()]*\))", value)]
    if isinstance(value, pd.DataFrame):
        return [value.index, *(column for _, column in value.items())]
    if isinstance(value, pd.Series):
        return [value.index] if pd.api.types.is_numeric_dtype(value) else [value, value.index]
    if isinstance(value, Set | Mapping) or not isinstance(value, Iterable):
        raise wanted("a list of names, in order", value)
    return [value]


def _plain(label: str) -> str:
    """A label without its case, its spaces, or the order of an interaction's variables."""
    return ":".join(sorted("".join(label.casefold().split()).split(":")))
