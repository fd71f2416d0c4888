"""Numbers in one work that are right for a classmate's rows, and not for the student's own.

In a large class, any number is near somebody's. A number written to a last digit of u meets a
given classmate's value with a chance of about u / s, where s is the spread of the class's values,
and a work has as many tries as it has such numbers in that range. The chances for different values
are multiplied. The product, times the number of pairs of works and of sets of values, is about
how many false flags as strong as this one the class would have. It must be under ``FALSE_FLAGS``.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from whichmodel.exercises import Assignment
from whichmodel.exercises.kinds import Number, Numbers
from whichmodel.grading.copies.evidence import Likeness, Passage, Piece
from whichmodel.grading.copies.works import Work, first_part

FALSE_FLAGS = 0.001  # expected in a class, whatever its size
SHOWN_DIGITS = 7  # in a record's answers and expected values
MIN_DIGITS = 4  # of a number that stands anywhere. An answer may have three
MAX_DIGITS = 11  # later digits depend on the machine
MAX_NUMBERS = 3_000  # kept of one work
MAX_DENOMINATOR = 1_000  # of a value that may be a count divided by a number of rows
MIN_CLASS = 10  # ids needed to see that a value seldom repeats, so that one number can be enough
PUBLIC_ID = "sample"
PLACES = ("in the code or text", "in a saved output")

_NUMBER = re.compile(r"(?<![\w.])(\d{0,20})\.(\d{1,25})(?:[eE]([-+]?\d{1,2}))?(?![\w])")
#: A number without its sign, its last digit's worth, and its place: a question, or in ``PLACES``.
_FOUND = np.dtype([("value", "f8"), ("unit", "f8"), ("place", "i4")])

Slot = tuple[str, int]  # a question, and a position among its numbers


class Held(NamedTuple):
    student: str
    right: dict[Slot, float]  # without their signs
    found: np.ndarray


class Hit(NamedTuple):
    chance: float
    slot: Slot
    number: np.void


class BorrowedNumbers:
    """Takes the works one at a time, and then compares them all."""

    def __init__(self, assignment: Assignment) -> None:
        self._names = [q.name for q in assignment.questions if isinstance(q.kind, Number | Numbers)]
        self._works: list[Held] = []

    def add(self, work: Work) -> None:
        record = work.record
        right = {
            (name, position): abs(float(text))
            for name in self._names
            if record.expected.get(name)
            for position, text in enumerate(record.expected[name].split(", "))
        }
        found: list[tuple[float, float, int]] = []
        if right:
            for place, name in enumerate(self._names, start=len(PLACES)):
                if (mark := record.marks.get(name)) and mark.diagnosis != "right":
                    found += _numbers([mark.answer], place, MIN_DIGITS - 1)
            found += _numbers((cell.source for cell in work.cells), 0, MIN_DIGITS)
            outputs = (text for cell in work.cells for text in cell.saved("text"))
            found += _numbers(outputs, 1, MIN_DIGITS)
        distinct = list(dict.fromkeys(found))[:MAX_NUMBERS]
        self._works.append(Held(record.student, right, np.array(distinct, dtype=_FOUND)))

    def compare(self) -> Likeness:
        """``strength[i, j]`` is for work i's numbers and work j's rows."""
        works = self._works
        slots = sorted({slot for work in works for slot in work.right})
        foreign = [_not_own(work) for work in works]
        hits: dict[tuple[int, int], list[Hit]] = defaultdict(list)
        for slot in slots:
            for pair, hit in self._hits(slot, foreign):
                hits[pair].append(hit)
        strength = np.zeros((len(works), len(works)))
        least = 1 if len({work.student for work in works}) >= MIN_CLASS else 2
        for pair, found in hits.items():
            hits[pair] = found = _independent(found)
            for count in range(least, len(found) + 1):
                tries = len(works) ** 2 * math.comb(len(slots), count)
                surprise = -sum(math.log(hit.chance) for hit in found[:count])
                strength[pair] = max(strength[pair], surprise / math.log(tries / FALSE_FLAGS))

        def show(holder: int, owner: int) -> tuple[list[Passage], list[Passage]]:
            lines = [self._lines(hit, works[holder], works[owner]) for hit in hits[holder, owner]]
            return [left for left, _ in lines], [right for _, right in lines]

        return Likeness("numbers", "numbers that are right for a classmate's rows", strength, show)

    def _hits(self, slot: Slot, foreign: list[np.ndarray]) -> Iterator[tuple[tuple[int, int], Hit]]:
        """Every number that is some classmate's value for this slot."""
        works = self._works
        owners = [i for i, work in enumerate(works) if slot in work.right]
        by_id = np.array([*{works[i].student: works[i].right[slot] for i in owners}.values()])
        owners = [i for i in owners if works[i].student != PUBLIC_ID and works[i].right[slot]]
        spread = 2 * float(np.median(np.abs(by_id - np.median(by_id))))
        if not owners or not spread > 0:
            return
        # Some values depend on a few rows, so students share them however many digits they have.
        repeats = np.unique(by_id, return_counts=True)[1]
        tie = float(repeats @ (repeats - 1)) / len(by_id) ** 2
        values, units = np.array([_refined(works[i], slot) for i in owners]).T
        answer = len(PLACES) + self._names.index(slot[0])
        for holder, found in enumerate(foreign):
            near = (found["value"] > by_id.min() * 0.99) & (found["value"] < by_id.max() * 1.01)
            found = found[near]
            for row, column in zip(*np.nonzero(_agree(found, values, units)), strict=True):
                number, owner, value = found[row], owners[column], values[column]
                if works[owner].student == works[holder].student:
                    continue
                width, unit = min(spread, value / 10), max(number["unit"], units[column])
                rivals = (abs(found["value"] - value) < 3 * spread) & (found["unit"] <= unit)
                tries = 1 if number["place"] == answer else max(rivals.sum(), 1)
                chance = tries * max(max(unit, _step(value, units[column])) / width, tie)
                if chance < 1:
                    yield (holder, owner), Hit(chance, slot, number)

    def _lines(self, hit: Hit, holder: Held, owner: Held) -> tuple[Passage, Passage]:
        value, unit, place = hit.number.item()
        where = [*PLACES, *(f"as the answer {name}" for name in self._names)][place]
        name, own = hit.slot[0], holder.right.get(hit.slot, math.nan)
        written = f"{value:.{max(round(-math.log10(unit)), 0)}f}"
        return (
            [Piece(written, True), Piece(f" stands {where}. Their own {name} is {own:.7g}.")],
            [Piece(f"{owner.right[hit.slot]:.7g}", True), Piece(f" is {name} on these rows.")],
        )


def _numbers(texts: Iterable[str], place: int, least: int) -> Iterator[tuple[float, float, int]]:
    for text in first_part(texts):
        for whole, decimals, exponent in _NUMBER.findall(text):
            digits = len((whole + decimals).lstrip("0"))
            if digits >= least:
                power = int(exponent or 0) - len(decimals) + max(digits - MAX_DIGITS, 0)
                yield float(f"{whole}.{decimals}e{exponent or 0}"), 10.0**power, place


def _agree(found: np.ndarray, values: np.ndarray, units: np.ndarray) -> np.ndarray:
    """For each number found and each value, whether they can be roundings of one number."""
    return abs(found["value"][:, None] - values) <= (found["unit"][:, None] + units) / 2


def _shown_units(values: np.ndarray) -> np.ndarray:
    return 10.0 ** (np.floor(np.log10(np.maximum(values, 1e-300))) - SHOWN_DIGITS + 1)


def _not_own(work: Held) -> np.ndarray:
    right = np.array([*work.right.values()])
    return work.found[~_agree(work.found, right, _shown_units(right)).any(axis=1)]


def _refined(work: Held, slot: Slot) -> tuple[float, float]:
    """A right value and its unit, with more digits if the work itself shows them."""
    right = np.array([work.right[slot]])
    unit = _shown_units(right)
    longer = work.found[_agree(work.found, right, unit)[:, 0] & (work.found["unit"] < unit / 2)]
    return min([(right[0], unit[0]), *longer[["value", "unit"]].tolist()], key=lambda pair: pair[1])


def _step(value: float, unit: float) -> float:
    """The gap to the next possible value, if this one may be a proportion such as 56/236."""
    fraction = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    return 1 / fraction.denominator if abs(fraction - value) <= unit / 2 else 0


def _independent(hits: list[Hit]) -> list[Hit]:
    """The least likely hit for each value, counting a number once however often it is shown."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: hit.chance):
        if not any(
            hit.slot == other.slot
            or abs(hit.number["value"] - other.number["value"])
            <= max(hit.number["unit"], other.number["unit"])
            for other in kept
        ):
            kept.append(hit)
    return kept
