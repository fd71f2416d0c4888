import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichmodel.grading import submissions
from whichmodel.grading.notebooks import read_notebook
from whichmodel.grading.submissions import open_submissions


def zipped(folder, files):
    with zipfile.ZipFile(folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "in.zip"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("student01_101_9_hw1.ipynb", ("Canvas", "101", "student01", False)),
        ("student01_LATE_101_9_hw_1_2_b-1.ipynb", ("Canvas", "101", "student01", True)),
        ("in/stüdent_01x_101_9_hw1.ipynb", ("Canvas", "101", "stüdent_01x", False)),
        ("LATE_anon_a1B2c_9_hw1.ipynb", ("Canvas", "anon_a1B2c", "", True)),
        ("anon_12345_9_hw_1_x.ipynb", ("Canvas", "anon_12345", "", False)),
        ("student01_101_text.html", ("Canvas", "101", "student01", False)),
        ("Student 01_7_assignsubmission_file/hw1.ipynb", ("Moodle", "7", "Student 01", False)),
        ("Student 01_7_assignsubmission_file_/a/b.ipynb", ("Moodle", "7", "Student 01", False)),
        ("Student_7_assignsubmission_file_hw_1_2_x.ipynb", ("Moodle", "7", "Student", False)),
        ("นักเรียน_LATE_101_9_hw1.ipynb", ("Canvas", "101", "นักเรียน", True)),
        ("மாணவர்_101_9_hw1.ipynb.txt", ("Canvas", "101", "மாணவர்", False)),
        (". 01_7_assignsubmission_file/.hw1.ipynb", ("Moodle", "7", ". 01", False)),
        ("Default group_assignsubmission_file/a.ipynb", ("Moodle", "", "Default group", False)),
        (".late/hw1.ipynb", ("", "", "", False)),
        ("hw_1_2026001_final.ipynb", ("", "", "", False)),
        ("student_01.ipynb", ("", "", "", False)),
        ("hw1_2027_01_04.ipynb", ("", "", "", False)),
        ("hw1_4_1_2027_final.ipynb", ("", "", "", False)),
        ("a_2027_901_hw_2027_01_04.ipynb", ("Canvas", "2027", "a", False)),
    ],
)
def test_the_platforms_names(tmp_path, file, expected):
    litter = {"__MACOSX/x": "", ".DS_Store": "", "a/.ipynb_checkpoints/x.ipynb": ""}
    with open_submissions(zipped(tmp_path, {file: "text", **litter}), []) as (found,):
        assert (found.platform, found.owner, found.name, found.late) == expected
        assert (found.file, found.read()) == (file, b"text")


@pytest.mark.parametrize("name", ["../x.ipynb", "a/../../x", "/x", "a\\..\\..\\x", "C:\\x"])
def test_a_zip_that_escapes_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="outside its folder"):
        open_submissions(zipped(tmp_path, {"fine.ipynb": "", name: ""}), []).__enter__()


@pytest.mark.parametrize(("limit", "message"), [("MAX_ZIP", "unpacks to"), ("MAX_FILES", "files")])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(submissions, limit, 1)
    with pytest.raises(ValueError, match=f"refused.*{message}"):
        open_submissions(zipped(tmp_path, {"a": "x", "b": "x"}), []).__enter__()


def test_a_folder_leaves_out_our_output_and_follows_no_link(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/grades.csv").touch()
    (tmp_path / "link.ipynb").symlink_to(tmp_path / "out/grades.csv")
    with (
        open_submissions(tmp_path, [tmp_path, tmp_path / "out"]) as (found,),
        pytest.raises(ValueError, match="link"),
    ):
        found.read()


def test_notebooks_as_editors_save_them():
    cells = [
        {"cell_type": "markdown", "source": ["# é"], "metadata": {"id": "x"}},
        {"cell_type": "code", "source": ["a = 1\n", "b = 2"], "metadata": {"colab": {}}, "id": "x"},
        {"cell_type": "code", "source": "c = 'é'", "metadata": {"vscode": {}}, "id": "x"},
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 0, "metadata": {"colab": {}}, "cells": cells}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        content = json.dumps(notebook, ensure_ascii=False).encode(encoding)
        assert [cell.source for cell in read_notebook(content)[1:]] == ["a = 1\nb = 2", "c = 'é'"]


@given(st.data())
def test_a_truncated_notebook_is_never_read(trees, data):
    content = json.dumps(trees.solution).encode()
    with pytest.raises(ValueError, match="not a Jupyter notebook"):
        read_notebook(content[: data.draw(st.integers(0, len(content) - 1))])


def test_other_files_go_with_their_owners_notebook_and_none_vanishes(tmp_path):
    files = dict.fromkeys(["a_1_5_hw.ipynb", "a_1_6_hw.pdf", "b_2_7_hw.pdf", "c_3_8_bad.zip"], "")
    files |= dict.fromkeys(["in/x/hw.ipynb", "in/x/data/d.csv", "in/y.ipynb", "in/z.pdf"], "")
    files["d_4_9_homework"] = '{\n "cells": []}'
    with open_submissions(zipped(tmp_path, files), []) as found:
        assert {file.file: [other.file for other in file.attachments] for file in found} == {
            "a_1_5_hw.ipynb": ["a_1_6_hw.pdf"],
            "b_2_7_hw.pdf": [],
            "c_3_8_bad.zip": [],
            "d_4_9_homework": [],
            "in/x/hw.ipynb": ["in/x/data/d.csv"],
            "in/y.ipynb": [],
            "in/z.pdf": [],
        }


def test_a_students_zip_that_escapes_is_not_opened(tmp_path):
    inner = zipped(tmp_path, {"hw.ipynb": "", "../d.csv": ""}).read_bytes()
    with open_submissions(zipped(tmp_path, {"a_1_5_hw.zip": inner}), []) as (found,):
        assert (found.file, found.attachments) == ("a_1_5_hw.zip", ())


def test_a_project_with_too_much_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_DATA", 3)
    files = {"hw.ipynb": "", "d.csv": "1234"}
    with (
        open_submissions(zipped(tmp_path, files), []) as (found,),
        pytest.raises(ValueError, match="MB of data"),
    ):
        found.data_files()
