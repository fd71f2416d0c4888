"""Write everything in the ``--out`` folder that a person reads or uploads."""

from collections.abc import Iterator
from pathlib import Path

from whichmodel.grading.authors import identity
from whichmodel.grading.copies import Copy, Work, find_copies
from whichmodel.grading.gradebook import Gradebook
from whichmodel.grading.grades import grade_rows
from whichmodel.grading.marks import MAIN, add_rows
from whichmodel.grading.notebooks import read_notebook
from whichmodel.grading.notices import notices
from whichmodel.grading.pages.feedback import write_feedback
from whichmodel.grading.pages.marking import write_marking_page
from whichmodel.grading.pages.report import write_report
from whichmodel.grading.records import Store
from whichmodel.grading.standing import Standing
from whichmodel.grading.tables import write_table
from whichmodel.grading.upload import write_upload

MAX_NAMED = 5  # classmates in a note


def write_outputs(out: Path, standing: Standing, book: Gradebook | None, store: Store) -> list[str]:
    """Returns what to tell the instructor of them."""
    said, upload = [], out / "upload.csv"
    if book:
        write_upload(upload, book)
    elif upload.exists():
        upload.unlink()
        said.append(
            "upload.csv was out of date, and is removed. Pass --gradebook to write it again."
        )
    _offer_rows(out / MAIN, standing)
    copies = _flag_copies(standing)
    write_feedback(out, standing)
    write_table(out / "grades.csv", grade_rows(standing.assignment, standing.results))
    write_report(out, standing, copies)
    write_marking_page(out / "written.html", standing, store)
    if copies:
        said.append(f"Pairs or groups whose work is alike: {len(copies)}. See copies.html.")
    names = "report.html, written.html, grades.csv, feedback.zip"
    return [
        *said,
        *notices(standing),
        f"In {out}: {names}{', upload.csv' if book else ''}.",
    ]


def _offer_rows(path: Path, standing: Standing) -> None:
    def handle_of(name: str) -> str:
        found = standing.find(name)
        return found[0].handle if len(found) == 1 else ""

    asked = {(r.handle, d.question) for r in standing.results for d in r.doubts}
    wanted = [(r.handle, q.name) for q in standing.assignment.questions for r in standing.results]
    add_rows(path, [row for row in wanted if row in asked], handle_of)


def _flag_copies(standing: Standing) -> list[Copy]:
    results = {result.handle: result for result in standing.results if not result.record.unread}

    def works() -> Iterator[Work]:
        for name, result in results.items():
            cells = read_notebook(result.submission.read())
            yield Work(name, " ".join(identity(result)), result.record, cells)

    copies = find_copies(standing.assignment, works())
    for copy in copies:
        for name in copy.names:
            others = [other for other in copy.names if other != name]
            more = f" and {len(others) - MAX_NAMED} more" if len(others) > MAX_NAMED else ""
            results[name].notes.append(
                f"like {', '.join(others[:MAX_NAMED])}{more}: {copy.summary}"
            )
    return copies
