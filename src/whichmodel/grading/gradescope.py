"""The Gradescope autograder: ``python -m whichmodel.grading.gradescope /autograder``.

Each submission gets a new container, in which this runs as root. bubblewrap is used if the
container allows it. Otherwise the student's code runs as an unprivileged user, to whom the key and
the results are closed.
"""

import json
import os
import signal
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
ALLOWED = 450  # seconds for a notebook's statements
DEADLINE = 540  # with restarts and marking. At ten minutes, Gradescope discards the result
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
    doubts = [f"{name}: {why}." for name, why in record.doubts.items()]
    if record.unread:
        receipt = [f"NOT MARKED: {record.unread}. Put this right and hand it in again."]
        doubts.append(f"Not marked: {record.unread}. {record.key_error}".strip())
    if record.key_error:
        receipt = ["NOT MARKED, through no fault of yours. Tell your instructor."]
    if not assignment.project and _is_another_id(record.student, users):
        receipt.append(f"Gradescope does not know you as {record.student!r}. Check your id.")
        doubts.append(
            f"The id {record.student!r} is not the student's here, and may be a classmate's."
        )
    receipt += [f"{place}: {error}" for place, _, error in record.errors]
    failed = record.unread or record.errors
    tests = [
        _test("Your notebook", "\n".join(receipt), "visible")
        | {"status": "failed" if failed else "passed"}
    ]
    if doubts:
        tests.append(_test(TO_REVIEW, "\n".join(doubts), "after_published") | {"status": "failed"})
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


def _is_another_id(typed: str, users: list[dict[str, Any]]) -> bool:
    names = [str(user.get(key) or "") for user in users for key in ("email", "sid")]
    known = {spelling for name in names for spelling in spellings(name)}
    return bool(typed and known) and loose_id(typed) not in known


def _test(name: str, output: str, visibility: str) -> dict[str, Any]:
    return {"name": name, "output": output, "output_format": "text", "visibility": visibility}


def _write(root: Path, assignment: Assignment, record: Record) -> None:
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    draft = root / "results" / "results.part"
    draft.write_text(json.dumps(results(assignment, record, users), indent=1), encoding="utf-8")
    draft.replace(draft.with_suffix(".json"))


def _warm_up(root: Path, assignment: Assignment) -> None:
    """As the image is built: fill the caches, and fail now if marking would."""
    with data_folder(assignment) as data, closing(_runner(root, data)) as runner:
        execute(runner, [Code(WARM_UP)], [], timeout=600)
        Marker(assignment, runner, TIMEOUT, ALLOWED).rehearse()


def _grade(root: Path, assignment: Assignment) -> None:
    """The first result stands if the run is killed, or ends itself at the deadline."""
    _write(root, assignment, Record("", unread="it ran out of time or memory"))
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    signal.alarm(DEADLINE)
    try:
        with data_folder(assignment) as data, closing(_runner(root, data)) as runner:
            _write(root, assignment, _record(root, Marker(assignment, runner, TIMEOUT, ALLOWED)))
    except Exception:  # With no result, Gradescope reports that the autograder itself failed.
        (root / "results" / "results.json").unlink()
        raise


def main(root: Path, warm_up: bool) -> None:
    os.environ["WHICHMODEL_DATA"] = str(root / "source" / "data")
    assignment = load_assignment(next((root / "source" / "assignment").iterdir()))
    if warm_up:
        _warm_up(root, assignment)
    else:
        _grade(root, assignment)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), warm_up="--warm-up" in sys.argv)
