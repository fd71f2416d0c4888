"""The Gradescope autograder: ``python -m whichmodel.grading.gradescope /autograder``.

Each submission gets a new container, in which this runs as root. bubblewrap is used if the
container allows it. Otherwise the student's code runs as an unprivileged user, to whom the key and
the results are closed.
"""

import json
import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from whichmodel.exercises import Assignment, load_assignment
from whichmodel.grading.assignment_files import data_folder
from whichmodel.grading.authors import spellings
from whichmodel.grading.marker import Marker
from whichmodel.grading.records import Record
from whichmodel.grading.running.confine import NOBODY
from whichmodel.grading.running.execute import Code, execute
from whichmodel.grading.running.runner import Runner
from whichmodel.grading.running.sandbox import Sandbox
from whichmodel.grading.running.unconfined import Unconfined
from whichmodel.grading.submissions import is_notebook, open_submissions
from whichmodel.grading.tables import loose_id

TIMEOUT = 30
ALLOWED = 450  # seconds for a notebook, well within Gradescope's default of ten minutes
TO_REVIEW = "For your instructor to review"
WARM_UP = """import matplotlib.pyplot, whichmodel as wm
wm.best_subsets("Salary ~ .", data=wm.load("hitters").select_dtypes("number"))"""


def _runner(root: Path, data: Path) -> Runner:
    try:
        with ExitStack() as on_failure:
            sandbox = on_failure.enter_context(closing(Sandbox(data, [root / "source"])))
            with sandbox.process(""):
                on_failure.pop_all()
        return sandbox
    except OSError:
        if os.getuid() != 0:
            raise OSError("The autograder needs root or bubblewrap to hide the key.") from None
    for name in ("source", "results", "submission_metadata.json"):
        if (root / name).exists():
            os.chown(root / name, 0, 0)
            (root / name).chmod(0o700)
    root.chmod(0o755)
    cache = root / "cache"  # filled by setup.sh; changes to it go when the container does
    cache.mkdir(exist_ok=True)
    os.chown(cache, NOBODY, NOBODY)
    return Unconfined(data, NOBODY, cache)


def _record(root: Path, marker: Marker) -> Record:
    try:
        with open_submissions(root / "submission", skip=[]) as files:
            notebooks = list(filter(is_notebook, files))
    except ValueError:
        notebooks = []
    if len(notebooks) != 1:
        return Record(
            "", unread=f"one notebook (.ipynb) is needed, and {len(notebooks)} were found"
        )
    return marker.mark(marker.run(notebooks[0]))[0]


def results(assignment: Assignment, record: Record, users: list[dict[str, Any]]) -> dict[str, Any]:
    """For results.json. Marks wait for publication, or resubmitting would reveal the answers.

    No test is ever "hidden", since Gradescope would then hide the total too.
    """
    receipt = [f"Your notebook was run with the id {record.student!r}."]
    if record.unread:
        receipt = [f"NOT MARKED: {record.unread}. Put this right and hand it in again."]
    names = [str(user.get(key) or "") for user in users for key in ("email", "sid")]
    known = {spelling for name in names for spelling in spellings(name)}
    if (
        record.student
        and known
        and not assignment.project
        and loose_id(record.student) not in known
    ):
        receipt.append("That is neither your e-mail address nor your student id here.")
    receipt += [f"{place}: {error}" for place, _, error in record.errors]
    failed = record.unread or record.errors
    tests = [
        _test("Your notebook", "\n".join(receipt), "visible")
        | {"status": "failed" if failed else "passed"}
    ]
    if record.doubts:
        doubts = "\n".join(f"{name}: {why}." for name, why in record.doubts.items())
        tests.append(_test(TO_REVIEW, doubts, "after_published") | {"status": "failed"})
    for question in assignment.questions:
        if not (mark := record.marks.get(question.name)):
            continue
        if question.written:
            tests.append(_test(f"{question.name} (marked by hand)", mark.answer, "after_published"))
        else:
            status = "passed" if mark.points == question.points else "failed"
            score = {"score": mark.points, "max_score": question.points, "status": status}
            tests.append(_test(question.name, mark.message, "after_published") | score)
    total = sum(mark.points or 0 for mark in record.marks.values())
    return {"score": round(total, 4), "stdout_visibility": "hidden", "tests": tests}


def _test(name: str, output: str, visibility: str) -> dict[str, Any]:
    return {"name": name, "output": output, "output_format": "text", "visibility": visibility}


def _write(root: Path, assignment: Assignment, record: Record) -> None:
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    draft = root / "results" / "results.part"
    draft.write_text(json.dumps(results(assignment, record, users), indent=1), encoding="utf-8")
    draft.replace(draft.with_suffix(".json"))


def main(root: Path, warm_up: bool) -> None:
    os.environ["WHICHMODEL_DATA"] = str(root / "source" / "data")
    assignment = load_assignment(next((root / "source" / "assignment").iterdir()))
    if not warm_up:  # what stands if Gradescope ends the run
        _write(root, assignment, Record("", unread="it ran out of time or memory"))
    with data_folder(assignment) as data, closing(_runner(root, data)) as runner:
        marker = Marker(assignment, runner, TIMEOUT, ALLOWED)
        if warm_up:  # as the image is built: fill the caches, and fail now if marking would
            execute(runner, [Code(WARM_UP)], assignment.requests()[:1], timeout=600)
            return marker.rehearse()
        record = _record(root, marker)
    _write(root, assignment, record)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), warm_up="--warm-up" in sys.argv)
