"""What `whichmodel release` writes, and for whom."""

import re
import subprocess
import zipfile

import nbformat
import pytest

from whichmodel.exercises import load_assignment
from whichmodel.grading import release


@pytest.fixture(scope="module")
def run_release(whichmodel):
    def run(assignment, out):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(release, "audit", lambda assignment: ["A near tie."])  # tested on its own
            assert "Warning: A near tie." in whichmodel("release", assignment.folder, "--out", out)
        return out

    return run


@pytest.fixture(scope="module")
def released(run_release, hw1, tmp_path_factory):
    return run_release(hw1, tmp_path_factory.mktemp("release"))


def test_students_get_a_notebook_and_the_wheel_and_no_key(released):
    notebook, wheel = sorted((released / "students").iterdir())
    nbformat.validate(nbformat.read(notebook, 4))
    assert wheel.name in notebook.read_text("utf-8")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "hw1" in name]


@pytest.mark.needs_program("bwrap")
def test_the_released_notebook_is_graded(released, hw1, notebook, whichmodel, table, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/blank.ipynb").write_bytes((released / "students/hw1.ipynb").read_bytes())
    (tmp_path / "in/right.ipynb").write_text(str(notebook(hw1, "ann")), encoding="utf-8")
    whichmodel("grade", hw1.folder, tmp_path / "in", "--out", tmp_path / "out")
    rows = table(tmp_path / "out/grades.csv", "file")
    assert (rows["blank.ipynb"]["score"], rows["right.ipynb"]["score"]) == ("0", "17")


@pytest.mark.needs_program("bash")
def test_the_autograder_has_its_scripts_at_the_root_and_the_wheel_that_they_install(released):
    with zipfile.ZipFile(released / "instructor/hw1-gradescope.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
            subprocess.run(["bash", "-n"], input=archive.read(name), check=True)
        wheel = re.search(r"/autograder/source/(\S+\.whl)", archive.read("setup.sh").decode())[1]
        assert {wheel, "assignment/hw1/key.py"} <= set(archive.namelist())


@pytest.mark.needs_data("sat")
def test_both_recipes_carry_the_data_that_are_downloaded(run_release, trees, tmp_path):
    folder = tmp_path / "scores"
    folder.mkdir()
    for name in ("key.py", "solution.ipynb"):
        (folder / name).write_bytes((trees.folder / name).read_bytes())
    (folder / "assignment.toml").write_text('format = 1\ntitle = "S"\ndata = ["trees", "sat"]')
    instructor = run_release(load_assignment(folder), tmp_path / "out") / "instructor"
    recipe = (instructor / "container/Dockerfile").read_text("utf-8")
    inside = re.search(r"COPY \. (\S+)", recipe)[1]
    wheel, data = re.findall(rf"{inside}([^\s\[]+)", recipe)
    assert f"WHICHMODEL_DATA={inside}{data}" in recipe
    assert (instructor / "container" / wheel).is_file()
    [file] = (instructor / "container" / data).iterdir()
    assert file.name == "case1201.rda"  # what its owner calls sat
    assert f"data/{file.name}" in zipfile.ZipFile(instructor / "scores-gradescope.zip").namelist()
