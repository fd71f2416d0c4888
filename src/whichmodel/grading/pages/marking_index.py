"""What there is to mark, and the marks already given, as the marking page's script takes them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from whichmodel.exercises.kinds import Figure
from whichmodel.grading.marks import COLUMNS, PAGE_COLUMNS, Entry
from whichmodel.grading.pages.marking_seats import Seats
from whichmodel.grading.pages.marking_work import text_html
from whichmodel.grading.pages.templating import inline
from whichmodel.grading.results import ALL, Doubt, Result
from whichmodel.grading.standing import Standing
from whichmodel.grading.tables import as_id

Json = dict[str, Any]


class Index:
    """An item is one thing to decide about one piece of work, and takes one row from a marker.

    Its ``question`` is that row's: a question's name, "total" or "accept". It is empty for the
    doubts that only marks.csv can settle.
    """

    def __init__(self, standing: Standing, entries: list[Entry], seats: Seats) -> None:
        self._standing, self._seats = standing, seats
        self._works: list[Json] = []
        # A marker's new file replaces their old one, so it needs even the rows that are not shown.
        self._rows = {entry.id: _row(entry) for entry in entries if entry.saved}
        self._accepts: dict[Result, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.saved and entry.kind == "accept":
                for result in standing.find(entry.student):
                    self._accepts[result].append(entry)

    def add(self, result: Result) -> bool:
        """List a piece of work. Returns whether it has anything to mark."""
        items = [*self._whole_work(result), *self._answers(result)]
        if items:
            self._works.append(
                {
                    "code": self._seats.code(result),
                    "seat": self._seats.numbers[result.submission.work],
                    "student": as_id(result.handle),
                    "handle": result.handle,
                    "people": [person.name for person in result.authors if person.name],
                    "items": items,
                }
            )
        return bool(items)

    def content(self) -> Json:
        questions = self._questions()
        everyone = self._standing.everyone if self._works else []
        return {
            "key": self._seats.salt + self._standing.assignment.name,
            "columns": COLUMNS + PAGE_COLUMNS,
            "outOf": self._standing.assignment.max_score,
            "project": self._standing.assignment.project,
            "questions": questions,
            "works": self._works,
            "rows": self._rows,
            "names": {self._seats.code(result): _names(result) for result in everyone},
        }

    def _questions(self) -> list[Json]:
        assignment, questions = self._standing.assignment, []
        numbers, prompts = assignment.numbers(), assignment.prompts()
        for question in assignment.questions:
            rubric = self._standing.rubrics[question.name]
            criteria = [
                {
                    "text": text.strip(),
                    "html": inline(text),
                    "points": points,
                    "rows": self._ids([e for e in rubric.entries if e.reason == text.strip()]),
                }
                for points, text in question.rubric
            ]
            questions.append(
                {
                    "name": question.name,
                    "number": numbers[question.name],
                    "prompt": text_html(prompts[question.name]),
                    "points": question.points,
                    "written": question.written,
                    "figure": isinstance(question.kind, Figure),
                    "report": not question.has_variable,
                    "criteria": criteria,
                }
            )
        return questions

    def _answers(self, result: Result) -> Iterator[Json]:
        for question in self._standing.assignment.questions:
            name = question.name
            doubts = [doubt for doubt in result.doubts if doubt.question == name]
            if doubts or result.entries.get(name):
                item = self._item(result, name, doubts, result.entries.get(name, []))
                earlier = result.earlier.get(name)
                yield item | {
                    "stamp": result.record.stamp(name),
                    "cause": result.record.doubts.get(name, ""),
                    "earlier": asdict(earlier) if earlier else None,
                }

    def _whole_work(self, result: Result) -> Iterator[Json]:
        doubts = [doubt for doubt in result.doubts if not doubt.question]
        unread = [doubt for doubt in result.raised if doubt.reason == result.record.unread]
        totals = result.entries.get("", [])
        if unread and (totals or unread[0] in doubts):
            yield self._item(result, "total", unread, totals)
        accepts = self._accepts[result]
        keys = {key for entry in accepts for key in entry.overrules}
        acceptable = [d for d in result.raised if d.acceptable and not d.question]
        if shown := [doubt for doubt in acceptable if doubt in doubts or doubt.key in keys]:
            yield self._item(result, "accept", shown, accepts)
        if others := [doubt for doubt in doubts if doubt not in unread + acceptable]:
            yield self._item(result, "", others, [])

    def _item(self, result: Result, name: str, doubts: list[Doubt], entries: list[Entry]) -> Json:
        return {
            "question": name,
            "stamp": result.record.stamp(),
            "rows": self._ids(entries),
            "doubts": [
                {"reason": doubt.reason, "remedy": inline(doubt.remedy), "key": doubt.key}
                for doubt in doubts
                if doubt.kind != "awaited"
            ],
        }

    def _ids(self, entries: list[Entry]) -> list[str]:
        self._rows |= {entry.id: _row(entry) for entry in entries}
        return [entry.id for entry in entries]


def _row(entry: Entry) -> Json:
    """The row as it stood in its file, with its id."""
    words = {"mark": entry.question, "rubric": f"{entry.question} rubric"}
    return {
        "id": entry.id,
        "file": entry.file,
        "student": ALL if entry.student == ALL else as_id(entry.student),
        "question": words.get(entry.kind, entry.kind),
        "points": None if entry.kind == "accept" else entry.points,
        "reason": entry.reason,
        "criteria": entry.criteria,
        "answer": " ".join(entry.stamps),
        "overrules": sorted(entry.overrules),
        "marker": entry.marker,
        "saved": entry.saved,
    }


def _names(result: Result) -> Json:
    """What would tell whose work this is: ids and files, and the words of people's names."""
    submission, typed = result.submission, result.record.student
    ids = {result.handle, typed, *re.split("[,;&+]", typed), submission.file, submission.name}
    ids |= {known for person in result.authors for known in (*person.ids, person.label)}
    names = " ".join([submission.name, *(person.name for person in result.authors)])
    return {"ids": sorted(ids - {""}), "words": sorted(set(re.findall(r"[^\W\d_]{2,}", names)))}
