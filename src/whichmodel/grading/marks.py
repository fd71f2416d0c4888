"""marks.csv and each marks-NAME.csv: marks given by hand, and the instructor's decisions."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from whichmodel.exercises import Assignment, Question
from whichmodel.grading.records import digest
from whichmodel.grading.tables import (
    ROUNDED,
    Row,
    Table,
    as_id,
    loose_id,
    number,
    read_table,
    write_table,
)

MAIN = "marks.csv"
COLUMNS = ["student", "question", "points", "reason"]
#: What the marking page adds to them.
PAGE_COLUMNS = ["criteria", "answer", "overrules", "marker", "saved"]
#: What may stand in place of a question. Those of the first sort have points.
WITH_POINTS = ("adjustment", "total")
WITHOUT_POINTS = ("accept", "ignore", "author", "extension")

_READ = re.compile(r"marks([-_].*)?\.csv", re.IGNORECASE)
_LOOKS_LIKE_MARKS = re.compile(r"[^.~].*\.(csv|tsv|txt|xlsx?|ods|numbers)", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One row. ``kind`` is "mark", "rubric" or one of the words above."""

    file: str
    row: int
    student: str
    kind: str
    question: str = ""
    points: float = 0.0
    reason: str = ""
    criteria: dict[str, float] | None = None  # those met, with their points at the time
    stamps: tuple[str, ...] = ()  # of the answers that were read
    overrules: frozenset[str] = field(default_factory=frozenset)  # ids of rows, or keys of doubts
    marker: str = ""
    saved: str = ""
    edited: bool = False  # its points were changed after the page had saved it
    firm: bool = False  # for everybody, whatever their own rows say
    id: str = ""

    @property
    def where(self) -> str:
        return f"{self.file}, row {self.row}"


def marks_files(out: Path) -> list[Path]:
    """marks.csv first. Any other table with "marks" in its name may hold some to be lost."""
    found = sorted(path for path in out.glob("*") if "marks" in path.name.lower())
    tables = {path.stem: path for path in found if _READ.fullmatch(path.name)}
    for path in found:
        saved_as = tables.get(path.stem)
        stale = not saved_as or path.stat().st_mtime > saved_as.stat().st_mtime
        if stale and _LOOKS_LIKE_MARKS.fullmatch(path.name):
            raise ValueError(
                f"{path} is not read. Save it as marks.csv or marks-NAME.csv, or move it away."
            )
    return sorted(tables.values(), key=lambda path: path.name != MAIN)


def read_marks(out: Path, assignment: Assignment) -> list[Entry]:
    """The rows that say something. A row that cannot be right stops everything.

    A marker may have saved the page several times, under several names: their latest word counts.
    """
    typed: list[Entry] = []
    latest: dict[tuple[str, ...], Entry] = {}
    for path in marks_files(out):
        for index, cells in _read(path)[1].items():
            try:
                entry = _entry(path.name, index, cells, assignment)
            except ValueError as error:
                raise ValueError(f"{path}, row {index}: {error}") from None
            if entry and not entry.saved:
                typed.append(entry)
            elif entry:
                criterion = entry.reason if entry.kind == "rubric" else ""
                key = (entry.marker.casefold(), *_subject(entry), criterion)
                if key not in latest or _lateness(latest[key]) < _lateness(entry):
                    latest[key] = entry
                elif _lateness(latest[key]) == _lateness(entry):
                    typed += [entry] if entry.points != latest[key].points else []
    # On the page, a row without its answer's stamp takes an earlier mark back.
    saved = [entry for entry in latest.values() if entry.stamps or entry.kind == "rubric"]
    return list(_with_ids(typed + saved))


def _lateness(entry: Entry) -> tuple[str, bool]:
    return entry.saved, entry.edited


def _subject(entry: Entry) -> tuple[str, ...]:
    return loose_id(entry.student), entry.kind, entry.question


def _with_ids(entries: list[Entry]) -> Iterator[Entry]:
    """A row stays the same row when it is moved, or its reason is reworded."""
    seen: Counter[tuple[object, ...]] = Counter()
    for entry in entries:
        said = (*_subject(entry), entry.points, entry.marker.casefold(), entry.saved)
        seen[said] += 1
        yield replace(entry, id=f"r{digest(ascii(said).encode())[:12]}.{seen[said]}")


def _is_header(row: Row, below: Row) -> bool:
    return set(COLUMNS[:3]) <= {cell.casefold() for cell in row}


def _read(path: Path) -> tuple[Table, dict[int, dict[str, str]]]:
    """The table, and each row's cells by their columns' names."""
    table = read_table(path, _is_header, f"the columns {', '.join(COLUMNS)}")
    names = [cell.casefold() for cell in table.header]
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise ValueError(f"{path} has two columns named {twice[0]}.")
    empty = dict.fromkeys(COLUMNS + PAGE_COLUMNS, "")
    return table, {
        index: empty | dict(zip(names, map(_unmarked, row), strict=True))
        for index, row in table.rows.items()
        if not _is_header(row, [])
    }


def _unmarked(cell: str) -> str:
    """Without the apostrophe that tells a spreadsheet to keep it as text."""
    return re.sub(r"^'(?=[-=+@])", "", cell.strip())


def _entry(file: str, index: int, cells: dict[str, str], assignment: Assignment) -> Entry | None:
    student, word = cells["student"].removeprefix("'"), cells["question"].casefold()
    if ROUNDED.fullmatch(student):
        raise ValueError(
            f"a spreadsheet has rounded the id to {student}. Type it again from grades.csv, with "
            "an apostrophe in front, so that it is kept as text."
        )
    questions = {question.name.casefold(): question for question in assignment.questions}
    question = questions.get(word.removesuffix(" rubric"))
    kind = ("rubric" if word.endswith(" rubric") else "mark") if question else word.strip("()")
    if not cells["points"] and kind not in WITHOUT_POINTS and not cells["saved"]:
        if number(cells["reason"]) is not None:
            raise ValueError(f"{cells['reason']} stands under reason, and the points are empty.")
        return None
    if not question and kind not in WITH_POINTS + WITHOUT_POINTS:
        known = ", ".join([*(q.name for q in assignment.questions), *WITH_POINTS, *WITHOUT_POINTS])
        raise ValueError(f"{cells['question']!r} is not one of the questions or words: {known}.")
    if firm := student == "**":
        if kind != "mark":
            raise ValueError("** is for a question. Here, write *.")
        student = "*"
    criteria = _criteria(cells["criteria"])
    # The page lists any points beyond the ticks under "", so a row adds up unless it was edited.
    edited = criteria is not None and not math.isclose(
        sum(criteria.values()), number(cells["points"]) or 0, abs_tol=1e-3
    )
    ticked = None if criteria is None or edited else {t: p for t, p in criteria.items() if t}
    entry = Entry(
        file,
        index,
        student,
        kind,
        question.name if question else "",
        reason=cells["reason"],
        criteria=ticked,
        edited=edited,
        firm=firm,
        stamps=tuple(cells["answer"].split()) if cells["points"] or kind == "accept" else (),
        overrules=frozenset(cells["overrules"].split()),
        marker=cells["marker"],
        saved=cells["saved"],
    )
    if student == "*" and kind in ("total", "ignore", "author"):
        raise ValueError(f"{kind} is for one student at a time, and not for *.")
    if kind in WITHOUT_POINTS:
        if cells["points"]:
            raise ValueError(
                f"leave the points empty for {kind}. Its reason goes in the next cell."
            )
        return entry
    rubric = [text.strip() for _, text in question.rubric] if question else []
    if kind == "rubric" and (student != "*" or entry.reason not in rubric):
        raise ValueError(
            f"a rubric's row has * for the student, and one of {entry.question}'s criteria, "
            "word for word, for the reason."
        )
    if not cells["points"]:
        return None if kind == "rubric" else entry
    if cells["reason"].isdigit() and not entry.saved:
        raise ValueError(
            f"the reason is just {cells['reason']}. If that follows a decimal comma, "
            "write the points with a decimal point."
        )
    return replace(entry, points=_points(cells["points"], entry, question, assignment.max_score))


def _points(cell: str, entry: Entry, question: Question | None, out_of: float) -> float:
    least, most = -out_of if entry.kind == "adjustment" else 0, out_of
    if question and not entry.criteria:  # ticked criteria are counted anew, as the rubric now is
        most = question.points
    points = number(cell)
    if points is None or not least <= points <= most:
        raise ValueError(
            f"the points for {entry.question or entry.kind} must be a number "
            f"from {least:g} to {most:g}, and not {cell!r}."
        )
    return points


def _criteria(cell: str) -> dict[str, float] | None:
    try:
        return {text: float(points) for text, points in json.loads(cell).items()} if cell else None
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise ValueError("the criteria are not as the page wrote them. Empty that cell.") from None


def add_rows(path: Path, wanted: list[tuple[str, str]], handle_of: Callable[[str], str]) -> None:
    """Give each handle and question a row to fill in. The rest of the file is the instructor's."""
    if not path.exists():
        write_table(path, [COLUMNS])
    table, rows = _read(path)
    offered = {
        (handle_of(cells["student"].removeprefix("'")), cells["question"].casefold())
        for cells in rows.values()
        if not cells["points"]
    }
    new = [
        {"student": as_id(handle), "question": question}
        for handle, question in wanted
        if (handle, question.casefold()) not in offered
    ]
    if new:
        table.append([[row.get(name.casefold(), "") for name in table.header] for row in new])
