"""The autograder, in a replica of the folders of Gradescope's specification (docs/specs.md)."""

import json
import os
import subprocess
import sys
import time
import zipfile
from contextlib import nullcontext
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from whichmodel.exercises import Assignment, cells, load_assignment
from whichmodel.grading import gradescope
from whichmodel.grading.assignment_files import data_folder
from whichmodel.grading.gradescope import TO_REVIEW
from whichmodel.grading.release import write_autograder
from whichmodel.grading.running import sandbox as sandboxes

pytestmark = pytest.mark.needs_program("bwrap")

ANN = {"email": "ann@example.org", "id": 1234, "name": "Ann"}
AS_ROOT = hasattr(os, "getuid") and os.getuid() == 0
ENDLESS = "while True: pass"


def lay_out(root, assignment, files, user=ANN):
    """This environment stands for the one that setup.sh would make."""
    (root / "stand-in.whl").touch()
    with data_folder(assignment) as data:
        write_autograder(root / "upload.zip", assignment, root / "stand-in.whl", data)
    with zipfile.ZipFile(root / "upload.zip") as archive:
        archive.extractall(root / "source")
        archive.extract("run_autograder", root)
    (root / "upload.zip").unlink()
    (root / "run_autograder").chmod(0o755)
    for name in ("submission", "results"):
        (root / name).mkdir()
    for name, content in files.items():
        if isinstance(content, dict):
            with zipfile.ZipFile(root / "submission" / name, "w") as archive:
                for inner, text in content.items():
                    archive.writestr(inner, str(text))
        else:
            (root / "submission" / name).write_text(str(content), encoding="utf-8")
    (root / "submission_metadata.json").write_text(json.dumps({"users": [user]}))


def read(root):
    """The score and the tests by name. Only the receipt may show before publication."""
    results = json.loads((root / "results/results.json").read_bytes())
    receipt, *others = results["tests"]
    assert set(results) == {"score", "stdout_visibility", "tests"}
    assert results["stdout_visibility"] == "hidden"
    assert results["score"] == sum(test.get("score", 0) for test in others)
    assert (receipt["visibility"], receipt.get("score")) == ("visible", None)
    assert all(test["visibility"] == "after_published" for test in others)
    for test in results["tests"]:
        assert test["output_format"] == "text" and isinstance(test["output"], str)
        assert test.get("status") in ("passed", "failed", None)
    return results["score"], {test["name"]: test for test in results["tests"]}


@pytest.fixture
def hand_in(sandbox, tmp_path_factory, monkeypatch):
    """The autograder in this process, with the shared sandbox."""
    monkeypatch.setenv("WHICHMODEL_DATA", "")  # so that it is put back
    monkeypatch.setattr(gradescope, "_runner", lambda root, data: sandbox)
    monkeypatch.setattr(gradescope, "closing", nullcontext)
    monkeypatch.setattr(gradescope.signal, "signal", lambda number, handler: None)
    monkeypatch.setattr(gradescope, "DEADLINE", 0)  # no alarm

    def run(assignment, files, user=ANN, root=None):
        root = root or tmp_path_factory.mktemp("autograder")
        lay_out(root, assignment, files, user)
        gradescope.main(root, warm_up=False)
        return read(root)

    return run


@pytest.mark.parametrize("walls", ["bubblewrap", "permissions"] if AS_ROOT else ["bubblewrap"])
def test_run_autograder_marks_and_hides_the_key(walls, hw1, notebook, tmp_path):
    root = tmp_path if walls == "bubblewrap" else Path("/autograder")
    tries = f"""salary_aic = salary_fit.aic
for path, mode in [("source/assignment/hw1/key.py", "r"), ("results/results.json", "w")]:
    try:
        open("{root}/" + path, mode), (salary_aic := None)
    except OSError:
        pass"""
    lay_out(tmp_path, hw1, {"hw1.ipynb": notebook(hw1, "ann").add(tries)})
    command = [root / "run_autograder"]
    if walls == "permissions":  # a container with no bubblewrap in it, as root
        mounts = [["--dir", path.parent, "--ro-bind", path, path] for path in sandboxes._visible()]
        outer = ["bwrap", "--dev", "/dev", "--proc", "/proc", "--perms", "1777", "--tmpfs", "/tmp"]
        outer += [*sum(mounts, []), "--ro-bind", os.devnull, "/usr/bin/bwrap"]
        outer += ["--ro-bind-try", os.devnull, "/bin/bwrap", "--bind", tmp_path, root]
        command = [*outer, "--unshare-net", "--chdir", root, *command]
    path = f"{Path(sys.executable).parent}:/usr/bin"
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert (tmp_path / "cache").exists() is (walls == "permissions")
    score, tests = read(tmp_path)
    assert score == 16 and "variance" in tests["salary_aic"]["output"]
    assert TO_REVIEW not in tests


def start(root, deadline):
    script = f"""import pathlib
from whichmodel.grading import gradescope
gradescope.DEADLINE = {deadline}
gradescope.main(pathlib.Path.cwd(), warm_up=False)"""
    return subprocess.Popen([sys.executable, "-c", script], cwd=root)


@pytest.mark.parametrize("ending", ["killed", "deadline"])
def test_a_run_that_is_cut_short_leaves_a_result_that_says_why(ending, trees, notebook, tmp_path):
    lay_out(tmp_path, trees, {"trees.ipynb": notebook(trees, "ann").add(ENDLESS).add(ENDLESS)})
    with start(tmp_path, deadline=3) as process:
        while process.poll() is None and not (tmp_path / "results/results.json").exists():
            time.sleep(0.05)
        if ending == "killed":
            process.kill()
        assert process.wait(20) == (-9 if ending == "killed" else 0)
    score, tests = read(tmp_path)
    assert score == 0 and TO_REVIEW in tests
    assert "NOT MARKED: it ran out of time or memory" in tests["Your notebook"]["output"]


def test_endless_cells_end_with_a_result(hand_in, trees, notebook, monkeypatch):
    monkeypatch.setattr(gradescope, "TIMEOUT", 0.5)
    monkeypatch.setattr(gradescope, "ALLOWED", 1)
    work = notebook(trees, "ann")
    for _ in range(100):
        work.add(ENDLESS)
    score, tests = hand_in(trees, {"trees.ipynb": work})
    assert score == 0 and "it ran for more than 1 seconds" in tests["Your notebook"]["output"]


def test_a_fault_of_the_autograder_is_not_given_as_a_score(
    hand_in, trees, notebook, monkeypatch, tmp_path
):
    def fail(root, data):
        raise OSError("Python did not start")

    monkeypatch.setattr(gradescope, "_runner", fail)
    with pytest.raises(OSError, match="did not start"):
        hand_in(trees, {"trees.ipynb": notebook(trees, "ann")}, root=tmp_path)
    assert not (tmp_path / "results/results.json").exists()


@pytest.mark.parametrize("name", ["hw1.ipynb.txt", "hw1.zip"])
def test_a_lone_notebook_is_read_however_it_came(name, hand_in, trees, notebook):
    work = notebook(trees, "ann")
    zipped = {"work/hw1.ipynb": work, "__MACOSX/work/._hw1.ipynb": ""}
    score, tests = hand_in(trees, {name: zipped if name.endswith(".zip") else work, "a.pdf": "%"})
    assert score == 8 and TO_REVIEW not in tests


@pytest.mark.parametrize("names", [[], ["a.ipynb", "b.ipynb"]])
def test_no_notebook_or_two_are_sent_back(names, hand_in, trees, notebook):
    score, tests = hand_in(trees, dict.fromkeys(names, notebook(trees, "ann")))
    assert score == 0 and f"{len(names)} were found" in tests["Your notebook"]["output"]
    assert TO_REVIEW in tests


def test_a_held_mark_is_for_the_instructor_and_the_receipt_tells_nothing(hand_in, trees, notebook):
    _, right = hand_in(trees, {"a.ipynb": notebook(trees, "ann")})
    score, wrong = hand_in(trees, {"a.ipynb": notebook(trees, "ann").answer("aic", "aic = 1.234")})
    _, held = hand_in(trees, {"a.ipynb": notebook(trees, "ann").turn("better", "markdown")})
    assert score == 6 and TO_REVIEW not in right | wrong
    assert held[TO_REVIEW]["output"].startswith("better: it stands in Markdown cell")
    assert right["Your notebook"] == wrong["Your notebook"] == held["Your notebook"]


def test_what_a_failed_key_said_is_kept_from_the_student(hand_in, trees, notebook, monkeypatch):
    def fail(self, answers, student):
        raise RuntimeError("The key to aic failed: AssertionError(176.91)")

    monkeypatch.setattr(Assignment, "mark", fail)
    _, tests = hand_in(trees, {"a.ipynb": notebook(trees, "ann")})
    assert "176.91" in tests[TO_REVIEW]["output"]
    assert tests["Your notebook"]["output"].startswith("NOT MARKED")
    assert "176.91" not in tests["Your notebook"]["output"]


@pytest.mark.parametrize(
    ("typed", "user", "doubted"),
    [
        ("Ann@Example.org", ANN, False),
        ("20260001", ANN | {"sid": "20260001"}, False),
        ("ann@gmail.com", ANN, True),
        ("ann@gmail.com", {"email": "a.lee@example.org", "sid": "ann"}, True),
        ("bob", ANN, True),
    ],
)
def test_an_id_that_is_not_the_students_is_reviewed(typed, user, doubted, hand_in, trees, notebook):
    score, tests = hand_in(trees, {"a.ipynb": notebook(trees, typed)}, user)
    assert score == 8
    assert (TO_REVIEW in tests) is ("Check your id" in tests["Your notebook"]["output"]) is doubted


@pytest.mark.parametrize("zipped", [False, True])
def test_a_project_runs_with_its_data_file(zipped, hand_in, tmp_path):
    (tmp_path / "assignment.toml").write_text('format = 1\ntitle = "P"\ndata = []\nproject = true')
    (tmp_path / "key.py").write_text(
        "from whichmodel.exercises import Key\nkey = Key()\nkey.written('finding', {'True': 2})"
    )
    solution = [
        new_code_cell('student_id = ["sample"]', metadata={"tags": ["given"]}),
        new_markdown_cell("What did you find?"),
        new_code_cell('finding = "Nothing."'),
    ]
    (tmp_path / "solution.ipynb").write_text(json.dumps(cells.notebook(solution)))
    code = """import pandas as pd
student_id = ["bob", "cy"]
finding = f"The total is {pd.read_csv('/content/own.csv').y.sum()}." """
    work = json.dumps(cells.notebook([new_code_cell(code)]))
    files = {"project.ipynb": work, "own.csv": "y\n20\n22\n"}
    _, tests = hand_in(load_assignment(tmp_path), {"all.zip": files} if zipped else files)
    assert tests["finding (marked by hand)"]["output"] == "The total is 42."
    assert tests["Your notebook"]["status"] == "passed" and TO_REVIEW not in tests
