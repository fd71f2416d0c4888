"""A piece of work's standing: its automatic marks, those given by hand, and what is in doubt."""

from dataclasses import dataclass, field
from typing import Literal

from whichmodel.exercises import Assignment
from whichmodel.grading.gradebook import Person
from whichmodel.grading.marks import Entry
from whichmodel.grading.records import Record, digest
from whichmodel.grading.submissions import Submission

ALL = "*"


@dataclass(frozen=True)
class Doubt:
    """Something that keeps a mark out of the upload until it is settled.

    An "awaited" answer has yet to be marked. Under "review" the score itself is in doubt, and
    under "entry" only where, or whether, to enter it. ``person`` narrows it to one of a group.
    """

    kind: Literal["awaited", "review", "entry"]
    reason: str
    remedy: str = ""
    question: str = ""
    person: str = ""
    acceptable: bool = False  # an `accept` row settles it

    @property
    def key(self) -> str:
        return f"d{digest(str(self).encode(errors='replace'))[:8]}"

    def __str__(self) -> str:
        return f"{self.question}: {self.reason}" if self.question else self.reason


@dataclass(frozen=True)
class HandMark:
    """``criteria`` are those of the rubric that were met, if they were ticked on the page."""

    points: float
    reason: str
    criteria: tuple[str, ...] | None = None
    for_all: bool = False


@dataclass(frozen=True)
class EarlierMark:
    """A mark that was given to an answer which has since changed."""

    answer: str
    points: float
    reason: str


@dataclass(eq=False)
class Result:
    """``points`` has every question, with None where there is no sure mark yet.

    ``adjustments``, ``totals`` and ``ignored`` go by a group member's ``owner``, or by ``ALL``.
    """

    submission: Submission
    record: Record
    points: dict[str, float | None]
    authors: list[Person] = field(default_factory=list)
    handle: str = ""  # names this file and no other, in marks.csv
    page: str = ""
    late: bool = False
    extension: str | None = None  # its reason
    hand: dict[str, HandMark] = field(default_factory=dict)
    entries: dict[str, list[Entry]] = field(default_factory=dict)  # on the present answers
    earlier: dict[str, EarlierMark] = field(default_factory=dict)
    adjustments: dict[str, list[HandMark]] = field(default_factory=dict)
    totals: dict[str, HandMark] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)  # the keys of doubts, or ALL
    excepted: set[str] = field(default_factory=set)  # where its own row overrides the one for all
    raised: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def absent(self) -> bool:
        """Whether this stands for somebody in the gradebook who handed nothing in."""
        return not self.submission.file

    @property
    def work(self) -> str:
        """What stays the same when it is handed in again, as far as anything does."""
        return work_of(self.submission, self.record)

    @property
    def student(self) -> str:
        return self.record.student or self.submission.name or self.submission.owner

    @property
    def doubts(self) -> list[Doubt]:
        """Those that have not been settled."""
        return [doubt for doubt in self.raised if not self._settled(doubt)]

    def _settled(self, doubt: Doubt) -> bool:
        return bool(
            self.ignored & {ALL, doubt.person}
            or (doubt.kind != "entry" and ALL in self.totals)
            or (doubt.acceptable and self.accepted & {ALL, doubt.key})
        )

    @property
    def status(self) -> str:
        kinds = {doubt.kind for doubt in self.doubts}
        if ALL in self.ignored:
            return "ignored"
        if "review" in kinds:
            return "needs_review"
        return "awaiting_written_marks" if "awaited" in kinds else "graded"

    @property
    def score(self) -> float | None:
        """So far, if answers are awaited."""
        return self.score_of(ALL)

    def score_of(self, person: str) -> float | None:
        """The score of one member of a group. It is never below 0."""
        if self.status in ("needs_review", "ignored"):
            return None
        if total := self.totals.get(person) or self.totals.get(ALL):
            return total.points
        moves = [move for who in {ALL, person} for move in self.adjustments.get(who, [])]
        earned = sum(points or 0 for points in self.points.values())
        return round(max(earned + sum(move.points for move in moves), 0.0), 4)


def work_of(submission: Submission, record: Record) -> str:
    """In a plain folder the typed id outlasts the file's name, which each download may change."""
    return f"id {record.student}" if record.student and not submission.platform else submission.work


def result_of(assignment: Assignment, submission: Submission, record: Record) -> Result:
    points = dict.fromkeys(question.name for question in assignment.questions)
    points |= {name: mark.points for name, mark in record.marks.items()}
    return Result(submission, record, points, late=submission.late, notes=_notes(record))


def _notes(record: Record) -> list[str]:
    notes = [f"{place}: {error}" for place, _, error in record.errors]
    if record.marks and all(mark.diagnosis == "blank" for mark in record.marks.values()):
        notes.append("no answers were found")
    return notes + [
        f"{name}: set in {places}, and the last value was marked"
        for name, places in record.reassigned.items()
    ]
