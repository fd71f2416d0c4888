"""Fill in the gradebook. A mark is entered here and nowhere else, and only if no doubt is left."""

from collections import defaultdict
from pathlib import Path

from whichmodel.grading.authors import identity
from whichmodel.grading.gradebook import Gradebook, Person
from whichmodel.grading.results import ALL, Doubt, Result
from whichmodel.grading.tables import as_id, as_text, figure, number, write_table

#: Cells that the platform would not take a mark for, or in which it would undo a decision.
CLOSED = {"EX": "the gradebook has them as excused", "N/A": "Canvas does not assign them this work"}
STEPS = {
    "Canvas": "Import upload.csv under Grades, and then feedback.zip by Re-Upload Submissions.",
    "Moodle": (
        "Upload upload.csv first, and feedback.zip after it. Before any later upload, download "
        "the worksheet again and grade with that: Moodle skips the rows of an old one."
    ),
}


def doubt_second_files(results: list[Result]) -> None:
    """Two files from one person are no trouble if they earn the same."""
    by_person = defaultdict(list)
    for result in results:
        for owner in [author.owner for author in result.authors] or [""]:
            if not result.ignored & {ALL, owner}:
                by_person[owner, owner or identity(result)].append(result)
    for (whom, _), files in by_person.items():
        scores = {file.score_of(whom) for file in files if file.status == "graded"}
        for result in files if len(files) > 1 else []:
            others = ", ".join(file.submission.file for file in files[:6] if file is not result)
            result.notes.append(f"the same person also handed in {others}")
            if len(scores) > 1:
                reason = f"the same person also handed in {others}, and the scores differ"
                remedy = "leave one out with `FILE,ignore`"
                result.raised.append(Doubt("entry", reason, remedy, person=whom))


def enter_marks(
    book: Gradebook, results: list[Result], out_of: float, entered: dict[str, list[float]]
) -> int:
    """Put the sure marks into the rows, and count them. ``entered`` has those of earlier runs."""
    scale = book.maximum / out_of if book.maximum else 1
    work = defaultdict(list)
    for result in results:
        for person in result.authors:
            if not result.ignored & {ALL, person.owner}:
                work[person.owner].append(result)

    def scaled(score: float) -> float:
        mark = round(score * scale, 2)
        # Moodle skips a mark that is above the maximum.
        return min(mark, book.maximum) if book.platform == "Moodle" and book.maximum else mark

    filled = set()
    for person in book.people:
        files, cell = work[person.owner], person.row[book.column].strip()
        if not files:
            continue
        score = files[0].score_of(person.owner)
        earlier = entered.setdefault(f"row {person.owner}", [])
        ours = [score, *earlier, *(s for file in files for s in entered.get(file.work, []))]
        known = [scaled(s) for s in ours if s is not None]
        _doubt_cell(files[0], person, cell, known)
        doubts = [d for file in files for d in file.doubts if d.person in ("", person.owner)]
        if doubts or score is None:
            continue
        if scaled(score) < round(score * scale, 2):
            files[0].notes.append(f"{person.label} gets Moodle's maximum, as it takes no more")
        if cell and number(cell) != scaled(score):
            files[0].notes.append(f"{person.label} had {cell} in the gradebook")
        person.row[book.column] = figure(scaled(score))
        earlier += [] if score in earlier else [score]
        filled.add(person.owner)
    return len(filled)


def _doubt_cell(result: Result, person: Person, cell: str, ours: list[float]) -> None:
    """A mark in the cell that we did not put there is somebody's decision."""
    name = as_id(person.label if len(result.authors) > 1 else result.handle)
    closed = "Moodle has locked their grade" if person.locked else CLOSED.get(cell.upper())
    who = f"{person.label}: " if len(result.authors) > 1 else ""
    if result.absent and result.status != "graded":
        if closed or cell:  # the gradebook has settled it
            result.ignored.add(ALL)
    elif closed:
        remedy = f"change that on the platform, or leave it with `{name},ignore`"
        result.raised.append(Doubt("entry", who + closed, remedy, person=person.owner))
    elif cell and result.status == "graded" and number(cell) not in ours:
        reason = f"{who}the gradebook has {cell}, which did not come from here"
        remedy = f"`{name},accept` replaces it, and `{name},ignore` keeps it"
        result.raised.append(Doubt("entry", reason, remedy, person=person.owner, acceptable=True))


def write_upload(path: Path, book: Gradebook) -> None:
    # Moodle's last column, the instructor's own comments, goes back to students as it stands.
    moved = "feedback comments" in map(str.casefold, book.header[:-1])
    end = len(book.header) - (book.platform == "Moodle" and not moved)
    table = [book.header, *book.rows]
    write_table(path, ([*map(as_text, row[:end]), *row[end:]] for row in table))


def describe(book: Gradebook, count: int, out_of: float) -> str:
    """Which column was filled, and on what scale."""
    people = len({person.owner for person in book.people})
    scale = f"out of {out_of:g}"
    if not book.maximum:
        scale += ", since the gradebook gives no maximum"
    elif book.maximum != out_of:
        scale = f"scaled from {out_of:g} to {book.maximum:g}"
    column = book.header[book.column]
    return f"upload.csv has marks for {count} of {people} students in {column!r}, {scale}."
