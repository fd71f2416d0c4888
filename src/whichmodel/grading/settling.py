"""Put the rows of the marks files into the results, and raise a doubt wherever a mark is unsure."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from whichmodel.exercises import Assignment, Question
from whichmodel.grading.authors import Finder, identity
from whichmodel.grading.history import History
from whichmodel.grading.marks import Entry
from whichmodel.grading.records import same_answer
from whichmodel.grading.results import ALL, Doubt, EarlierMark, HandMark, Result
from whichmodel.grading.tables import as_id, figure

BY_HAND = "give the points in written.html or marks.csv"


@dataclass
class Rubric:
    """A question's criteria with their points, as the markers have set them."""

    points: dict[str, float]
    entries: list[Entry] = field(default_factory=list)
    disputed: dict[str, str] = field(default_factory=dict)  # by criterion, who gave it what


def rubrics(assignment: Assignment, entries: list[Entry]) -> dict[str, Rubric]:
    found = {}
    for question in assignment.questions:
        rubric = Rubric({text.strip(): points for points, text in question.rubric})
        rubric.entries = [e for e in entries if (e.kind, e.question) == ("rubric", question.name)]
        for criterion in rubric.points:
            said = standing([entry for entry in rubric.entries if entry.reason == criterion])
            if len({entry.points for entry in said}) > 1:
                rubric.disputed[criterion] = _who_gave_what((e, e.points) for e in said)
            elif said:
                rubric.points[criterion] = said[0].points
        found[question.name] = rubric
    return found


def standing(entries: list[Entry]) -> list[Entry]:
    """Those that nobody has overruled, having seen them."""
    overruled = {row for entry in entries for row in entry.overrules}
    return [entry for entry in entries if entry.id not in overruled] or entries


def points_of(entry: Entry, question: Question, rubric: Rubric) -> float:
    """A row's points. If criteria were ticked, it moves with them when their points change."""
    if not entry.criteria:
        return entry.points
    then = sum(entry.criteria.values())
    now = sum(rubric.points.get(text, points) for text, points in entry.criteria.items())
    capped = entry.points == question.points < then
    return round(min(max(now if capped else entry.points + now - then, 0), question.points), 4)


def work_meant(
    entry: Entry, find: Finder, by_work: dict[str, list[Result]], work: str
) -> list[Result]:
    """The work that a row names. If the name now means others, the ``work`` that it meant."""
    found, before = find(entry.student), by_work.get(work, [])
    several = len({identity(result) for result in found}) > 1
    moved = not any(result in found for result in before)
    if before and (several or (moved and before[0].submission.platform)):
        return before
    if several:
        names = ", ".join(result.handle for result in found)
        raise ValueError(
            f"{entry.where}: {entry.student!r} could be any of {names}. "
            "Put one of these in its place."
        )
    if not found and {"?", "\N{REPLACEMENT CHARACTER}"} & set(entry.student):
        raise ValueError(
            f"{entry.where}: a spreadsheet has lost the letters of {entry.student!r}. "
            "Copy the name from grades.csv again, and save the file as CSV UTF-8."
        )
    return found


def settle(
    assignment: Assignment,
    results: list[Result],
    entries: list[Entry],
    find: Finder,
    history: History,
) -> list[Entry]:
    """Returns the rows that name nobody."""
    by_work, own, strays = defaultdict(list), defaultdict(list), []
    for result in results:
        by_work[result.work].append(result)
    present = {entry.id for entry in entries}
    handed_in = [result for result in results if not result.absent]
    for entry in entries:
        if entry.kind in ("author", "rubric"):
            continue
        if entry.student == ALL:
            found = handed_in
        else:
            found = work_meant(entry, find, by_work, history.meant_by(entry))
        if found and (entry.student != ALL or entry.kind == "accept"):
            entry = history.tied(entry, found, present)
        # A file that was left out need not be there any more.
        if not found and not (entry.kind == "ignore" and history.meant_by(entry)):
            strays.append(entry)
        for result in found:
            own[result].append(entry)
    weights = rubrics(assignment, entries)
    for result in results:
        rows = own[result]
        _decide(result, rows, find)
        _adjust(result, [entry for entry in rows if entry.kind == "adjustment"], find)
        for question in assignment.questions:
            marks = [e for e in rows if (e.kind, e.question) == ("mark", question.name)]
            _mark(result, question, marks, weights[question.name], history)
        if result.record.unread and None in result.points.values():
            remedy = f"`{as_id(result.handle)},total,POINTS` gives a score, and `...,ignore` none"
            why = ". ".join(filter(None, (result.record.unread, result.record.key_error)))
            result.raised.insert(0, Doubt("review", why, remedy))
    return strays


def _is_current(entry: Entry, result: Result) -> bool:
    stamp = result.record.stamp(entry.question)
    return any(same_answer(stamp, read) for read in entry.stamps)


def _whom(entry: Entry, result: Result, find: Finder) -> str:
    member = find.member(entry.student, result)
    return member.owner if member else ALL


def _decide(result: Result, rows: list[Entry], find: Finder) -> None:
    """The rows that are about the work as a whole."""
    totals = defaultdict(list)
    for entry in rows:
        if entry.kind == "ignore" and _is_current(entry, result):
            result.ignored.add(_whom(entry, result, find))
        elif entry.kind == "extension":
            result.late, result.extension = False, result.extension or entry.reason
        elif entry.kind == "accept" and _is_current(entry, result):
            result.accepted |= entry.overrules
        elif entry.kind == "total":
            totals[_whom(entry, result, find)].append(entry)
    for whom, given in totals.items():
        current = standing([entry for entry in given if _is_current(entry, result)])
        if not current:
            reason = f"the total in {given[-1].where} was given before this file came"
            result.raised.append(Doubt("review", reason, "delete that row, or add a new one"))
        elif len({entry.points for entry in current}) > 1:
            reason = f"the totals disagree: {_who_gave_what((e, e.points) for e in current)}"
            result.raised.append(Doubt("review", reason, "delete all but one"))
        else:
            result.totals[whom] = HandMark(current[0].points, _reasons(current))


def _adjust(result: Result, rows: list[Entry], find: Finder) -> None:
    """Adjustments add up. The same one in two files counts once."""
    own = [entry for entry in rows if entry.student != ALL]
    replaced = any(_whom(entry, result, find) == ALL for entry in own)
    if replaced and len(own) < len(rows):
        result.excepted.add("adjustment")
    counted: list[tuple[str, Entry]] = []
    for entry in own if replaced else rows:
        whom = _whom(entry, result, find)
        others = [other for to, other in counted if to == whom and other.file != entry.file]
        alike = [
            other
            for other in others
            if other.points == entry.points or other.reason.casefold() == entry.reason.casefold()
        ]
        if any((o.points, o.reason) == (entry.points, entry.reason) for o in alike):
            continue
        if alike:
            given = _who_gave_what((e, e.points) for e in (alike[0], entry))
            reason = f"these may be one adjustment or two: {given}"
            result.raised.append(Doubt("review", reason, "keep those that you mean in one file"))
        counted.append((whom, entry))
        result.adjustments.setdefault(whom, []).append(HandMark(entry.points, entry.reason))


def _mark(
    result: Result, question: Question, rows: list[Entry], rubric: Rubric, history: History
) -> None:
    """One question: by the student's own rows, or else the row for all, or else as it was run."""
    name, record = question.name, result.record
    rows = [entry for entry in rows if entry.firm] or rows
    own = [entry for entry in rows if entry.student != ALL]
    result.entries[name] = [entry for entry in own if _is_current(entry, result)]
    blank = name in record.marks and record.marks[name].diagnosis == "blank"
    if own and not result.entries[name]:
        old = standing(own)[-1]
        points = points_of(old, question, rubric)
        result.earlier[name] = EarlierMark(history.text(old.stamps[0]), points, old.reason)
        changed = f"the answer has changed since {old.where} gave it {figure(points)}"
        if blank and name not in record.doubts:
            result.notes.append(f"{name}: {changed}, and is now blank")
        elif len(own) == len(rows) and name in record.marks:
            doubt = Doubt("awaited" if question.written else "review", changed, BY_HAND, name)
            return _hold(result, doubt)
    if said := standing(result.entries[name]) or [e for e in rows if e.student == ALL]:
        if result.entries[name] and len(own) < len(rows):
            result.excepted.add(name)
        _by_hand(result, question, said, rubric)
    elif name in record.doubts:
        _hold(result, Doubt("review", record.doubts[name], BY_HAND, name, acceptable=True))
    elif name in record.marks and record.marks[name].points is None:
        _hold(result, Doubt("awaited", "it awaits its mark", BY_HAND, name))


def _by_hand(result: Result, question: Question, said: list[Entry], rubric: Rubric) -> None:
    name = question.name
    given = [(entry, points_of(entry, question, rubric)) for entry in said]
    ticked = next((entry.criteria for entry in said if entry.criteria is not None), None)
    disputed = [text for entry in said for text in entry.criteria or () if text in rubric.disputed]
    if disputed:
        reason = (
            f"markers disagree on the points for {disputed[0]!r}: {rubric.disputed[disputed[0]]}"
        )
        _hold(result, Doubt("review", reason, "set them again in written.html", name))
    elif len({points for _, points in given}) > 1:
        reason = f"markers disagree: {_who_gave_what(given)}"
        _hold(result, Doubt("review", reason, BY_HAND, name))
    else:
        # Criteria that have since been reworded cannot be told from those that were missed.
        known = ticked is not None and ticked.keys() <= rubric.points.keys()
        criteria = tuple(ticked or ()) if known else None
        result.points[name] = given[0][1]
        result.hand[name] = HandMark(given[0][1], _reasons(said), criteria, said[0].student == ALL)


def _hold(result: Result, doubt: Doubt) -> None:
    result.raised.append(doubt)
    if doubt in result.doubts:
        result.points[doubt.question] = None


def _reasons(entries: list[Entry]) -> str:
    return "\n".join(dict.fromkeys(entry.reason for entry in entries if entry.reason))


def _who_gave_what(given: Iterable[tuple[Entry, float]]) -> str:
    return " and ".join(f"{figure(points)} ({entry.where})" for entry, points in given)
