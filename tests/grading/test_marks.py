"""Reading the marks files, however they were saved."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichmodel.grading.marks import add_rows, read_marks
from whichmodel.grading.tables import as_id

HEADER = "student,question,points,reason\n"
WORK = [("a.ipynb", "007", 2, "Prose"), ("b.ipynb", "student02", 2), ("c.ipynb", "", None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        HEADER + "007,why,1.5,Très bien\nstudent02,why,,\nstudent02,aic,0,Copied\n",
        "Marks\r\n\r\nQuestion;Student;Points;Reason\r\nWhy;7;1,5;Très bien\r\n;;;\r\n"
        "aic; Student 02 ;0;\r\n",
    ],
)
def test_marks_are_added_and_override(course, text, encoding):
    course.write("marks.csv", text, encoding)
    assert course.run(*WORK).scores == [3.5, 0, None]
    assert course.results[0].hand["why"].reason == "Très bien"
    assert list(course.doubts) == ["c.ipynb"]


def test_unreadable_work_has_a_score_once_every_question_is_marked(course, trees):
    first, *rest = [f"c.ipynb,{question.name},1," for question in trees.questions]
    course.mark(*rest)
    assert course.run(*WORK).scores[2] is None
    course.mark(first)
    result = course.run(*WORK).results[2]
    assert (result.status, result.score) == ("graded", 6)


@pytest.mark.parametrize("row", ["student2,why,1,", "student2,adjustment,-1,", "student2,accept"])
def test_a_row_for_nobody_is_listed_until_it_is_gone(course, row):
    course.mark(row)
    for _ in range(2):
        assert course.run(*WORK).doubts["marks.csv, row 2"] == "no work is from 'student2'"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("007,why,3,", "row 2: the points for why must be a number from 0 to 2"),
        ("007,why,-1,", "from 0 to 2"),
        ("007,why,nan,", "not 'nan'"),
        ("007,why,01-May,", "not '01-May'"),
        ("007,what,1,", "'what' is not one of the questions"),
        ("007,why,1,5,good", "more cells than the header"),
        ("007,why,1,5", "decimal comma"),
        ("007,adjustment,-1,5", "decimal comma"),
        ("007,adjustment,-10%,", "from -10 to 10"),
        ("007,adjustment,,-1", "-1 stands under reason"),
        ("007,accept,no,", "leave the points empty"),
        ("*,total,10,", "one student at a time"),
        ("*,why rubric,1,Names a price", "word for word"),
        ('007,why,1,"unclosed\nstudent02,why,2,', "damaged at line"),
        ("2.026E+11,why,1,", "a spreadsheet has rounded the id"),
        ('"2,02600E+11",why,,', "a spreadsheet has rounded the id"),
        ("??03,why,1,", "a spreadsheet has lost the letters"),
    ],
)
def test_a_row_that_cannot_be_right_is_refused(course, rows, message):
    course.mark(rows)
    with pytest.raises(ValueError, match=message):
        course.run(*WORK)


@pytest.mark.parametrize("name", ["marks (1).csv", "Copy of marks.csv", "marks-ta.csv.txt"])
def test_marks_under_a_name_that_is_not_read_stop_the_run(course, name):
    course.mark("007,adjustment,-1,", file=name)
    with pytest.raises(ValueError, match="is not read"):
        course.run(*WORK)


def test_marks_saved_as_a_workbook_stop_the_run(course):
    course.mark("007,why,1,")
    course.write("marks.xlsx", "")
    os.utime(course.out / "marks.csv", (0, 0))
    with pytest.raises(ValueError, match="Save it as marks.csv"):
        course.run(*WORK)
    os.utime(course.out / "marks.csv", (2**32, 2**32))
    assert course.run(*WORK).scores[0] == 3


@pytest.mark.parametrize(
    "typed", ["202600000001", "007", "1e5", "12e345", "1-2", "3/4", "mar1", "sept2", "1.50", "true"]
)
def test_an_id_that_a_spreadsheet_would_change_is_written_as_text(course, typed):
    add_rows(course.out / "marks.csv", [(typed, "why")], str)
    text = (course.out / "marks.csv").read_bytes().decode()
    assert text == f"\ufeff{HEADER[:-1]}\r\n'{typed},why,,\r\n"
    course.write("marks.csv", text.replace("why,,", "why,1,"))
    assert course.run(("a.ipynb", typed, 2, "Prose")).scores == [3]


@pytest.mark.parametrize("typed", ["student01", "12345678", "maria", "jan", "a@example.org", "é1"])
def test_other_ids_are_written_as_they_are(typed):
    assert as_id(typed) == typed


@given(st.text(st.characters(categories=["L"]), min_size=1).map(lambda text: text * 4))
def test_any_reason_in_utf_8_is_read_as_written(trees, tmp_path_factory, reason):
    out = tmp_path_factory.getbasetemp()
    (out / "marks.csv").write_bytes(f"{HEADER}007,why,1.5E+00,{reason}孔竞廖嘉孔竞廖嘉".encode())
    (entry,) = read_marks(out, trees)
    assert (entry.points, entry.reason) == (1.5, f"{reason}孔竞廖嘉孔竞廖嘉")


def test_a_name_that_two_students_share_is_refused(course):
    files = [f"Student_{n}_assignsubmission_file/hw.ipynb" for n in (1, 2)]
    course.mark("Student,why,1,")
    with pytest.raises(ValueError, match="could be any of student01, student02"):
        course.run((files[0], "student01", 2), (files[1], "student02", 2))


def test_a_mark_does_not_pass_to_somebody_else_who_typed_the_same_id(course, new_course):
    first, second = ("a_1_7_hw.ipynb", "student01", 2, "A"), ("b_2_8_hw.ipynb", "student01", 2, "A")
    course.mark("student01,why,1,")
    with pytest.raises(ValueError, match="could be any of a_1_7_hw.ipynb, b_2_8_hw.ipynb"):
        course.run(first, second)
    course.run(first)
    assert [result.points["why"] for result in course.run(first, second).results] == [1, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("late", ["stüdent03", "学生03"])
@pytest.mark.parametrize(
    ("text", "added"),
    [
        (HEADER + "7,why,,Très bien\n", "{},why,,\n"),
        ("Marks\r\n;Question;Mine;Student;Points\r\n;Why;é;7;", "\r\n;why;;{};\r\n"),
        ("student\tquestion\tpoints\r7\twhy\t\r", "{}\twhy\t\r"),
    ],
)
def test_late_work_gets_a_row_in_the_files_own_style(tmp_path, text, added, late, encoding):
    path = tmp_path / "marks.csv"
    path.write_bytes(text.encode(encoding))
    for _ in range(2):
        add_rows(path, [("7", "why"), (late, "why")], str)
    if encoding != "utf-16" and (text.isascii() or (encoding, late) == ("cp1252", "学生03")):
        encoding = "utf-8-sig"
    assert path.read_bytes() == (text + added.format(late)).encode(encoding)
