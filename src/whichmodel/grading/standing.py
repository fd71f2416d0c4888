"""The whole class: from the records and the marks files to final marks, and one list of doubts."""

import io
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from whichmodel.exercises import Assignment
from whichmodel.grading.authors import Finder, Roster, doubt_ids, find_authors, give_handles
from whichmodel.grading.gradebook import Gradebook, Person
from whichmodel.grading.history import History
from whichmodel.grading.marks import Entry
from whichmodel.grading.records import Record
from whichmodel.grading.results import Result, result_of
from whichmodel.grading.settling import BY_HAND, Rubric, rubrics, settle, work_meant
from whichmodel.grading.submissions import Submission
from whichmodel.grading.upload import STEPS, describe, doubt_second_files, enter_marks


class Listed(NamedTuple):
    """A line of the list: one doubt, and everybody whom it concerns."""

    names: list[str]
    reason: str
    remedy: str

    @property
    def is_long(self) -> bool:
        """Whether the names would bury the reason, and so go after it."""
        return len(self.names) > 12

    @property
    def how_many(self) -> str:
        return f"{len(self.names)} students"


@dataclass(frozen=True)
class Standing:
    """``everyone`` includes those in the gradebook who handed nothing in."""

    assignment: Assignment
    everyone: list[Result]
    find: Finder
    rubrics: dict[str, Rubric]
    strays: list[Entry]
    upload: list[str]  # what was entered, and how to upload it
    entries: list[Entry]

    @property
    def results(self) -> list[Result]:
        return [result for result in self.everyone if not result.absent]

    @property
    def doubts(self) -> list[Listed]:
        """The one list, which the terminal and the report both show."""
        lines: dict[tuple[str, str], list[str]] = defaultdict(list)
        for result in self.everyone:
            for doubt in result.doubts:
                lines[str(doubt), doubt.remedy].append(result.handle)
        for entry in self.strays:
            reason = f"no work is from {entry.student!r}"
            lines[reason, "correct the name, or delete the row"].append(entry.where)
        listed = [Listed(names, *line) for line, names in lines.items()]
        return sorted(listed, key=lambda line: (line.remedy == BY_HAND, len(line.names)))


def identified(
    assignment: Assignment,
    records: list[tuple[Submission, Record]],
    roster: Roster,
    entries: list[Entry],
) -> list[Result]:
    """The results with their authors and handles, and one for each student without work."""
    results = [result_of(assignment, submission, record) for submission, record in records]
    named = _named_authors(entries, Finder(results, Roster(None)), roster)
    for result in results:
        find_authors(result, roster, assignment.project, named.get(result))
    present = {person.owner for result in results for person in result.authors}
    for person in reversed(roster.people.values()):
        if person.owner not in present and person.name != "Student, Test":  # Canvas's own
            nothing = Submission("", io.BytesIO, 0, "No work from", person.owner)
            results.append(result_of(assignment, nothing, Record("", unread="no work is here")))
            results[-1].authors.append(person)
    give_handles(results, roster)
    if not assignment.project:
        doubt_ids(results, roster, set(named))
    return results


def _named_authors(entries: list[Entry], find: Finder, roster: Roster) -> dict[Result, Person]:
    named: dict[Result, Person] = {}
    for entry in entries:
        if entry.kind != "author" or not roster.book:
            continue
        people = roster.with_id(entry.reason.removeprefix("'")) or [
            person
            for person in roster.people.values()
            if entry.reason in (person.name, person.owner)
        ]
        if len(people) != 1:
            raise ValueError(
                f"{entry.where}: the reason must be the author's id, and {len(people)} people in "
                f"the gradebook have {entry.reason!r}."
            )
        for result in work_meant(entry, find, {}, ""):
            if named.setdefault(result, people[0]) != people[0]:
                raise ValueError(f"{entry.where} gives {entry.student} a second author.")
    return named


def stand(
    assignment: Assignment,
    records: list[tuple[Submission, Record]],
    book: Gradebook | None,
    entries: list[Entry],
    history: History,
) -> Standing:
    """Work out every mark, and enter the sure ones in ``book``."""
    roster = Roster(book)
    results = identified(assignment, records, roster, entries)
    find = Finder(results, roster)
    strays = settle(assignment, results, entries, find, history)
    strays += [e for e in entries if e.kind == "author" and not find(e.student)]
    doubt_second_files(results)
    upload = []
    if book:
        count = enter_marks(book, results, assignment.max_score, history.entered)
        upload = [describe(book, count, assignment.max_score)]
        upload += [STEPS[book.platform]] if count else []
    weights = rubrics(assignment, entries)
    return Standing(assignment, results, find, weights, strays, upload, entries)
