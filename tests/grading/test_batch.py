"""`whichmodel grade` on a folder of the cases that trip other graders, and its reruns."""

import json
import shutil
from pathlib import Path

import pytest

from whichmodel.grading.marker import Marker
from whichmodel.grading.records import Store

pytestmark = pytest.mark.needs_program("bwrap")

PATCH = """import whichmodel.exercises as e
e.Assignment.mark = lambda *args: {q: e.Mark(2, 2, "right", "") for q in args}
e.kinds.Number.same = check = lambda *args: True"""
WRONG = "aic = 1; droppable = ['girth']; fit = penalty = None; better = 'a'"
AWAITING = "awaiting_written_marks"
FORMAT_1 = Path(__file__).parent / "format_1" / "class"


@pytest.fixture(scope="module")
def cases(trees, notebook):
    """Each file, with the status and score that it should get. The automatic total is 8."""

    def work(number):
        return notebook(trees, f"student{number:02}")

    def rearranged(number, change):
        changed = work(number)
        changed.cells = change(changed.cells)
        return changed

    def bare(cells):
        kept = [cell for cell in cells if not cell["source"].startswith("check(")]
        return [{"cell_type": c["cell_type"], "source": c["source"], "metadata": {}} for c in kept]

    script = "why = '<script>alert(1)</script> is why'"
    return {
        "right": (notebook(trees, " Student 01"), AWAITING, "8"),
        "duplicated": (rearranged(3, lambda cells: cells * 2), AWAITING, "8"),
        "checks_deleted": (rearranged(4, bare), AWAITING, "8"),
        "truncated": (str(work(5))[:500], "needs_review", ""),
        "prints": (work(7).above("aic", "print('x' * 10**8)").cleared(), AWAITING, "8"),
        "warns": (work(8).add("import warnings; warnings.warn('!')"), AWAITING, "8"),
        "imports": (work(14).add("import not_installed"), AWAITING, "8"),
        "patches": (work(9).add(WRONG).add(PATCH), AWAITING, "0"),
        "off_by_2": (work(10).add("aic -= 2"), AWAITING, "7"),
        "other_data": (work(1).add("student_id = 'student11'"), AWAITING, "4"),
        "twin_a": (work(13).blank("why"), "graded", "8"),
        "not_text": (work(17).answer("why", "why = 'A toll', 'on terms'"), AWAITING, "8"),
        "twin_b": (notebook(trees, "STUDENT13").answer("better", "better = 'a'"), AWAITING, "7"),
        "=1+1": (notebook(trees, "=<b>x").answer("why", script), AWAITING, "8"),
    }


@pytest.fixture(scope="module")
def folder(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, (content, _, _) in cases.items():
        (folder / f"{name}.ipynb").write_text(str(content), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def first(grade, trees, folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("first") / "out"
    grade(trees, folder, out)
    return out


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first, tmp_path / "out")


def test_every_case_gets_its_status_and_score(first, table, cases):
    rows = table(first / "grades.csv", "file")
    found = {file.strip("'"): (row["status"], row["score"]) for file, row in rows.items()}
    assert found == {f"{name}.ipynb": case[1:] for name, case in cases.items()}
    assert {row["max_score"] for row in rows.values()} == {"10"}


def test_what_needs_a_look_is_noted(first, table):
    notes = {file[:-6]: row["notes"] for file, row in table(first / "grades.csv", "file").items()}
    assert "aic: set in code cell 5 and code cell 15" in notes["off_by_2"]
    assert "student_id: set in" in notes["other_data"]
    assert "duplicate id: also in twin_b.ipynb" in notes["twin_a"]
    assert "No module named 'not_installed'" in notes["imports"]


def test_feedback_names_the_mistake_and_output_is_not_kept(first):
    assert "was not counted" in (first / "feedback/student10.html").read_text("utf-8")
    assert "was not counted" not in (first / "feedback/student01.html").read_text("utf-8")
    assert "A toll" in (first / "feedback/student17.html").read_text("utf-8")
    assert sum(path.stat().st_size for path in first.rglob("*")) < 10**6


def test_late_work_gets_rows_and_absent_work_is_listed(grade, out, trees, notebook, tmp_path):
    (tmp_path / "late.ipynb").write_text(str(notebook(trees, "student19")), encoding="utf-8")
    before = (out / "marks.csv").read_bytes()
    assert "student10: no longer among the work" in grade(trees, tmp_path / "late.ipynb", out)
    assert (out / "marks.csv").read_bytes() == before + b"student19,why,,\r\n"


def test_work_is_run_again_once_its_package_is_installed(grade, trees, folder, out, monkeypatch):
    (out.parent / "not_installed.py").touch()
    monkeypatch.syspath_prepend(out.parent)
    assert "not installed here: not_installed (1)" in (out / "report.html").read_text("utf-8")
    assert "1 run now" in grade(trees, folder, out)


def test_names_and_answers_stay_text(first, table):
    assert table(first / "grades.csv", "file")["'=1+1.ipynb"]["student"] == "'=<b>x"
    assert "'=<b>x" in table(first / "marks.csv", "student")
    for page in first.rglob("*.html"):
        assert not any(tag in page.read_text("utf-8") for tag in ("<script>alert", "<b>x"))
    assert "&lt;script&gt;" in (first / "feedback/b-x.html").read_text("utf-8")


def test_marks_survive_and_a_rerun_runs_nothing_again(grade, trees, folder, out, table):
    marks = (out / "marks.csv").read_bytes() + b"student10,why,1.5,Fair\nstudent10,aic,2,Appeal\n"
    (out / "marks.csv").write_bytes(marks)
    said = grade(trees, folder, out)
    assert "0 run now" in said and "student10: aic 1 -> 2, why - -> 1.5, score 7 -> 9.5" in said
    assert "No mark changed" in grade(trees, folder, out, "--only", "Student10")
    row = table(out / "grades.csv", "student")["student10"]
    assert (row["status"], row["score"]) == ("graded", "9.5")
    assert (out / "marks.csv").read_bytes() == marks
    assert "Appeal" in (out / "feedback/student10.html").read_text("utf-8")


def test_only_regrades_one_student_under_a_changed_key(grade, out, trees, folder, table):
    key = shutil.copytree(trees.folder, out.parent / trees.name)
    text = (key / "key.py").read_text("utf-8").replace("additive.aic + 2", "additive.aic")
    (key / "key.py").write_text(text, encoding="utf-8")
    said = grade(key, folder, out, "--only", "student10")
    assert "1 run now" in said and "student10: aic 1 -> 2, score 7 -> 8" in said
    assert table(out / "grades.csv", "student")["student01"]["score"] == "8"
    assert "No work is from 'nobody'" in grade(key, folder, out, "--only", "nobody", status=1)


def test_a_resubmission_keeps_only_the_marks_of_unchanged_answers(
    grade, out, trees, folder, notebook, table
):
    files = shutil.copytree(folder, out.parent / "files")
    (out / "marks.csv").write_text("student,question,points\nstudent10,why,1\nstudent08,why,2\n")
    grade(trees, files, out)
    (files / "off_by_2.ipynb").write_text(str(notebook(trees, "student10")), encoding="utf-8")
    rewritten = notebook(trees, "student08").answer("why", "why = 'Because it is not.'")
    (files / "warns.ipynb").write_text(str(rewritten), encoding="utf-8")
    said = grade(trees, files, out)
    assert "2 run now" in said and "student10: aic 1 -> 2, score 8 -> 9" in said
    assert "student08: why: the answer has changed since marks.csv, row 3 gave it 2" in said
    assert table(out / "grades.csv", "student")["student08"]["status"] == AWAITING
    assert "student08,why,\n" in (out / "marks.csv").read_text("utf-8")


def test_an_interrupted_run_resumes(grade, trees, folder, first, out, monkeypatch):
    for name in ("right", "warns", "off_by_2"):
        next(p for p in (out / "stored").iterdir() if f'"{name}.ipynb"' in p.read_text()).unlink()
    mark, seen = Marker.mark, []

    def interrupted(self, *args):
        if seen:
            raise KeyboardInterrupt
        seen.append(mark(self, *args))
        return seen[0]

    with monkeypatch.context() as patch:
        patch.setattr(Marker, "mark", interrupted)
        grade(trees, folder, out, status=130)
    assert Store(out / "stored").load(seen[0][0].file)
    assert "2 run now" in grade(trees, folder, out)
    assert (out / "grades.csv").read_bytes() == (first / "grades.csv").read_bytes()


def test_missing_data_stop_the_run_before_any_marking(grade, trees, folder, tmp_path, monkeypatch):
    key = shutil.copytree(trees.folder, tmp_path / "key")
    (key / "assignment.toml").write_text('format = 1\ntitle = "x"\ndata = ["trees", "sat"]')

    def offline(dataset):
        raise OSError(f"Could not download {dataset.name!r}")

    monkeypatch.setattr("whichmodel.datasets.download.locate", offline)
    assert "Could not download 'sat'" in grade(key, folder, tmp_path / "out", status=1)
    assert not (tmp_path / "out").exists()


def test_a_solution_that_fails_in_the_sandbox_stops_the_run(grade, trees, folder, tmp_path):
    key = shutil.copytree(trees.folder, tmp_path / "key")
    (key / "unlisted.csv").touch()
    opens = {"cell_type": "code", "metadata": {}, "source": "open('unlisted.csv')"}
    solution = trees.solution | {"cells": [*trees.solution["cells"], opens]}
    (key / "solution.ipynb").write_text(json.dumps(solution))
    said = grade(key, folder / "right.ipynb", tmp_path / "out", status=1)
    assert "solution.ipynb fails" in said and "unlisted.csv" in said
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("options", [[], ["--only", "student01"]])
def test_a_class_marked_by_the_first_release_opens_whole(grade, trees, table, tmp_path, options):
    """The work, and the folder with its hand marks, are as version 0.1.0 left them."""
    out = shutil.copytree(FORMAT_1 / "out", tmp_path / "out")
    before = (out / "marks.csv").read_text("utf-8")
    said = grade(trees, FORMAT_1 / "work.zip", out, *options)
    rows = table(out / "grades.csv", "platform_id")
    assert [row["score"] for row in rows.values()] == ["10", "9", "8.5", "", "6"]
    assert [row["why"] for row in rows.values()] == ["2", "1", "0.5", "1.5", "1"]
    assert rows["101"]["reasons"] == "why: Très bien"
    assert "202600000004: better: " in said and "'mine' is not defined" in said
    assert (out / "marks.csv").read_text("utf-8") == before + "'202600000004,better,,\n"


def test_a_mark_from_the_first_release_stays_with_its_text(grade, trees, notebook, tmp_path):
    out = shutil.copytree(FORMAT_1 / "out", tmp_path / "out")
    shutil.unpack_archive(FORMAT_1 / "work.zip", work := tmp_path / "work")
    for old in ("a_101_1_hw.ipynb", "b_102_2_hw.ipynb"):
        (work / old).unlink()
    rewritten = notebook(trees, "student01").answer("why", "why = 'Because it is not.'")
    (work / "a_101_8_hw-1.ipynb").write_text(str(rewritten), encoding="utf-8")
    same = notebook(trees, "student02").below("aic", "aic -= 2")
    (work / "b_102_9_hw-1.ipynb").write_text(str(same), encoding="utf-8")
    said = grade(trees, work, out)
    assert "student01: why: the answer has changed" in said and "student02" not in said


def test_a_key_that_fails_holds_the_work_and_tells_only_you(grade, trees, folder, tmp_path):
    key = shutil.copytree(trees.folder, tmp_path / "key")
    failing = "raise ValueError(f'{additive.aic:.1f} is secret')\n    yield additive.aic + 2"
    text = (key / "key.py").read_text("utf-8").replace("yield additive.aic + 2", failing)
    (key / "key.py").write_text(text, encoding="utf-8")
    said = grade(key, folder / "right.ipynb", tmp_path / "out")
    assert "student01: the key failed on its rows" in said and "is secret" in said
    feedback = (tmp_path / "out/feedback/student01.html").read_text("utf-8")
    assert "no mark yet" in feedback and "secret" not in feedback
