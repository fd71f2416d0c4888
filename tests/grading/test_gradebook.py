"""Reading the platform's file, however it was saved, and filling it in."""

import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.grading.upload import write_upload

CANVAS = """Student|ID|SIS User ID|SIS Login ID|Section|Quiz (4)|Cherry trees (5)|Current Score
|||||Manual Posting|Manual Posting|
    Points Possible|||||5.00|10.00|(read only)
01, Stüdent|101|0071|student01|A|4.50||90
02, Student|102|0072|student02|A|3.00||60
03, Student|103|0073|student03|A; B|||"""
MOODLE = """Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed\
|Last modified (grade)|Feedback comments
Participant 101|Stüdent 01|student01@example.org|Submitted - 2 hours late||10.00|Yes|-|- good
Participant 102|Student 02|student02@example.org|Submitted||10.00|Yes|-|
Participant 103|Student 03|student03@example.org|No submission||10.00|Yes|-|"""
GERMAN = "\n".join(
    [
        "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Änderbar|Zuletzt|Text",
        *MOODLE.replace("Participant ", "Teilnehmer/in").replace(".00", ",00").splitlines()[1:],
    ]
)
COLUMN = {CANVAS: "Cherry trees (5)", MOODLE: "Grade", GERMAN: "Bewertung"}


def saved(path, text, separator=",", encoding="utf-8", newline="\n", above=(), pad=0, quoting=0):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator=newline, quoting=quoting)
    writer.writerows([*above, *(line.split("|") + [""] * pad for line in text.splitlines())])
    writer.writerows([[""] * 5] * pad)
    path.write_bytes(stream.getvalue().encode(encoding))
    return path


TWO = [("b.ipynb", "student02", 0.5), ("a.ipynb", "student01", 2)]
TEAMS = """Identifier|Full name|Email address|Status|Group|Grade|Maximum Grade|Grade can be changed
Participant 1|Student 01|student01@example.org|Submitted|Team A||10.00|Yes
Participant 2|Student 02|student02@example.org|Submitted|Team A||10.00|Yes
Participant 3|Student 03|student03@example.org|Submitted|Team_B: "2"||10.00|Yes
Participant 4|Student 04|student04@example.org|Submitted|Team_B: "2"||10.00|Yes
Participant 5|Student 05|student05@example.org|Submitted|Default group||10.00|Yes"""
TEAMS_GERMAN = "\n".join(
    ["ID|Name|E-Mail|Status|Gruppe|Bewertung|Bestwertung|Änderbar", *TEAMS.splitlines()[1:]]
)
TEAM_B = ("Team B 2_2_assignsubmission_file/hw.ipynb", "student04", 2)


def uploaded(course):
    write_upload(course.out / "upload.csv", course.book)
    with (course.out / "upload.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))[-3:]


@settings(max_examples=60)
@given(
    text=st.sampled_from(list(COLUMN)),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from([[], [["sep=;"]], [["Marks, term 1"], []]]),
    pad=st.integers(0, 2),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_however_it_was_saved_only_the_grades_change(new_course, text, **how):
    course = new_course()
    course.run(*TWO, book=saved(course.out / "book.csv", text, **how))
    header, *lines = (line.split("|") for line in text.splitlines())
    expected = [dict(zip(header, line, strict=True)) for line in lines[-3:]]
    expected[0][COLUMN[text]], expected[1][COLUMN[text]] = "2", "0.5"
    assert uploaded(course) == expected
    assert list(course.doubts.values()) == ["no work is here"]


@settings(max_examples=100)
@given(text=st.sampled_from([CANVAS, MOODLE]), data=st.data())
def test_the_order_of_the_columns_does_not_matter(new_course, text, data):
    lines = [line.split("|") for line in text.splitlines()]
    order = data.draw(st.permutations(range(len(lines[0]))))
    shuffled = "\n".join("|".join(line[i] for i in order) for line in lines)
    course = new_course().run(*TWO, book=shuffled)
    assert [row[COLUMN[text]] for row in uploaded(course)] == ["2", "0.5", ""]
    assert list(course.doubts.values()) == ["no work is here"]


def test_a_classmates_id_is_held_and_the_work_goes_by_its_authors_login(course):
    work = [("a_101_1_hw.ipynb", "71", 2), ("b_LATE_102_2_hw.ipynb", "student03", 1)]
    assert course.run(*work, book=CANVAS).cells == ["2", "", ""]
    assert course.doubts["student02"] == "the id student03 is that of a classmate, 03, Student"
    assert [result.late for result in course.results] == [False, True]
    course.mark("student02,accept", "student02,aic,1.5,", "student03,total,0,Nothing handed in")
    assert course.run(*work, book=CANVAS).cells == ["2", "1.5", "0"]
    assert not course.doubts


def test_without_a_gradebook_both_holders_of_one_id_are_held_unless_it_is_their_own(course):
    course.run(("a_101_1_hw.ipynb", "x1", 2), ("b_102_2_hw.ipynb", "x1", 2))
    assert course.scores == [None, None]
    course.run(("a_101_1_hw.ipynb", "101", 2), ("b_102_2_hw.ipynb", "101", 2))
    assert course.scores == [2, None]


def test_work_from_an_unknown_account_is_not_said_to_have_a_classmates_id(course):
    course.run(("final_1_2_hw.ipynb", "student01", 2), book=CANVAS)
    assert course.doubts["final_1_2_hw.ipynb"] == "nobody in the gradebook has Canvas's id 1"


def test_accepting_one_doubt_does_not_accept_the_next(course):
    work = ("b_102_2_hw.ipynb", "student03", 1)
    course.run(work, book=CANVAS).mark("student02,accept")
    assert course.run(work, book=CANVAS.replace("3.00||", "3.00|7|")).cells[1] == "7"
    assert "the gradebook has 7" in course.doubts["student02"]


def test_doubtful_work_is_listed_and_not_entered(course):
    work = [
        ("a_101_1_hw.ipynb", "student01", 2),
        ("a_101_2_hw-1.ipynb", "student01", 1),
        ("b_102_3_hw.ipynb", "", None),
        ("c_103_4_hw.ipynb", "student03", 1),
        ("d_999_5_hw.ipynb", "student04", 1),
    ]
    book = CANVAS.replace("A; B|||", "A||EX|")
    assert course.run(*work, book=book).cells == ["", "", "EX"]
    twice = "the same person also handed in {}, and the scores differ"
    assert course.doubts == {
        "a_101_1_hw.ipynb": twice.format("a_101_2_hw-1.ipynb"),
        "a_101_2_hw-1.ipynb": twice.format("a_101_1_hw.ipynb"),
        "student02": "it is damaged",
        "student03": "the gradebook has them as excused",
        "student04": "nobody in the gradebook has Canvas's id 999",
    }
    course.mark("a_101_1_hw.ipynb,ignore", "student02,total,4,", "student03,ignore", "d,ignore")
    assert course.run(*work, book=book).cells == ["1", "4", "EX"]
    assert not course.doubts


def test_ignoring_a_file_does_not_ignore_the_one_that_replaces_it(course):
    course.mark("a_101_1_hw.ipynb,ignore")
    course.run(("a_101_1_hw.ipynb", "student01", 2), book=CANVAS)
    assert course.run(("a_101_2_hw.ipynb", "student01", 1), book=CANVAS).cells[0] == "1"
    assert set(course.doubts) == {"student02", "student03"}


@pytest.mark.parametrize("row", ["student03,ignore", "student03,total,0,"])
def test_work_that_comes_after_its_absence_was_settled_counts(course, row):
    course.run(*TWO, book=CANVAS).mark(row)
    book = CANVAS.replace("A; B|||", f"A||{course.run(*TWO, book=CANVAS).cells[2]}|")
    late = ("c_LATE_103_1_hw.ipynb", "student03", 2)
    if "total" in row:
        assert "before this file came" in course.run(*TWO, late, book=book).doubts["student03"]
        course.write("marks.csv", "student,question,points,reason")
    assert course.run(*TWO, late, book=book).cells[2] == "2"


def test_ignoring_a_file_lapses_when_it_changes(course):
    file = "Stüdent 01_101_assignsubmission_file/hw.ipynb"
    course.mark(f"{file},ignore")
    assert course.run((file, "student01", 1), book=MOODLE).cells[0] == ""
    assert course.run((file, "student01", 2), book=MOODLE).cells[0] == "2"


@pytest.mark.parametrize("listed_first", [True, False])
@pytest.mark.parametrize("who", ["*", "student01"])
def test_an_accept_covers_no_doubt_that_comes_later(course, listed_first, who):
    book = CANVAS.replace("4.50||", "4.50|7|")
    if listed_first:
        course.run(*TWO, book=book)
    course.mark(f"{who},accept")
    assert course.run(*TWO, book=book).run(*TWO, book=book).cells[0] == "2"
    copied = ("c_103_1_hw.ipynb", "student02", 2)
    assert course.run(*TWO, copied, book=book.replace("|7|", "|9|")).cells == ["9", "0.5", ""]


def test_a_penalty_stays_with_its_student_when_files_change_names(course):
    course.mark("student01,adjustment,-1,Late")
    for first, second in (("hw.ipynb", "hw(1).ipynb"), ("hw(1).ipynb", "hw.ipynb")):
        work = (first, "student01", 2), (second, "student02", 2)
        assert course.run(*work, book=CANVAS).cells == ["1", "2", ""]


def test_canvass_test_student_is_not_missed(course):
    assert not course.run(*TWO, book=CANVAS.replace("03, Student", "Student, Test")).doubts


def test_a_mark_of_ours_is_replaced_and_somebody_elses_is_not(course):
    course.run(*TWO, book=CANVAS).mark("student01,aic,1,", "student02,aic,1,")
    book = CANVAS.replace("4.50||", "4.50|2.00|").replace("3.00||", "3.00|9.00|")
    assert course.run(*TWO, book=book).cells == ["1", "9.00", ""]
    course.mark("student02,accept")
    assert course.run(*TWO, book=book).cells == ["1", "1", ""]


@pytest.mark.parametrize("cell", ["EX", "N/A", "0"])
def test_a_student_with_no_work_is_not_listed_once_the_gradebook_has_a_word(course, cell):
    assert not course.run(*TWO, book=CANVAS.replace("A; B|||", f"A||{cell}|")).doubts


@pytest.mark.parametrize("book", [TEAMS, TEAMS_GERMAN])
def test_a_moodle_group_fills_in_every_member_and_nobody_else(course, book):
    alone = ("Default group_assignsubmission_file/hw.ipynb", "student05", 1)
    assert course.run(TEAM_B, alone, book=book).cells == ["", "", "2", "2", "1"]
    course.mark("student03,adjustment,-1,Absent", "Team B 2,aic,1.5,")
    assert course.run(TEAM_B, alone, book=book).cells == ["", "", "0.5", "1.5", "1"]


def test_a_group_is_not_taken_for_the_participant_with_its_number(course):
    book = TEAMS.replace("Group|", "Notes|")
    assert course.run(TEAM_B, book=book).cells == [""] * 5
    assert "participant 2 is Student 02" in course.doubts[TEAM_B[0]]


@pytest.mark.parametrize("folder", ["Stu\u0308dent 01", "login Stüdent 01", "Participant"])
def test_a_moodle_folder_may_show_the_name_in_another_way(course, folder):
    course.run((f"{folder}_101_assignsubmission_file/hw.ipynb", "student01", 2), book=MOODLE)
    assert course.cells[0] == "2"


def test_a_projects_partners_get_its_mark(new_course, trees):
    course = new_course(replace(trees, project=True))
    assert course.run(("a_101_1_p.ipynb", "student01,0073", 2), book=CANVAS).cells == ["2", "", "2"]
    assert course.run(("a_101_1_p.ipynb", "student01,x", 2), book=CANVAS).cells == ["", "", ""]
    assert "the id x is nobody" in course.doubts["student01+x"]
    both = [("a_101_1_p.ipynb", "student01,student02", 2), ("b_102_2_p.ipynb", "student02", 1)]
    assert course.run(*both, book=CANVAS).cells == ["2", "", ""]


def test_a_group_has_one_name_on_the_list_and_answers_to_each_member(new_course, trees):
    for book in (CANVAS, None):
        course, work = new_course(replace(trees, project=True)), "student01,student02"
        assert "student01+student02" in course.run(("p.ipynb", work, 2, "Prose"), book=book).doubts
        course.mark("student02,why,1,")
        assert course.run(("p.ipynb", work, 2, "Prose"), book=book).scores == [3]


def test_moodle_lateness_another_maximum_and_a_bonus(course):
    work = ("Stüdent 01_101_assignsubmission_file/hw.ipynb", "student01", 1.5)
    assert course.run(work, book=MOODLE.replace("10.00", "100.00")).cells[0] == "15"
    assert "scaled from 10 to 100" in course.standing.upload[0]
    assert course.results[0].late
    course.mark("student01,adjustment,10,")
    assert course.run(work, book=MOODLE).cells[0] == "10"  # Moodle would skip 11.5


def test_a_name_stays_text(course):
    course.run(*TWO, book=CANVAS.replace("02, Student", "=1+1"))
    assert uploaded(course)[1]["Student"] == "'=1+1"


ONLY_A_MIDTERM = "Student|ID|Section|Midterm exam (77)\nPoints Possible|||10\nA|101|A|"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CANVAS.replace("|102|", "|1.02E+02|"), "row 5 has '1.02E.02' where the platform's id"),
        (CANVAS.replace("|0072|", "|2.026E+11|"), "row 5 has '2.026E.11'"),
        (CANVAS.replace("Cherry trees", "Essay"), r"--column: 'Quiz \(4\)', 'Essay \(5\)'"),
        (CANVAS.replace("Cherry trees", "Cherry trees: an essay"), "--column"),
        (CANVAS.replace("Quiz", "Cherry Trees"), "--column"),
        (ONLY_A_MIDTERM, r"--column: 'Midterm exam \(77\)'"),
        (CANVAS + "|1|2", "row 6, has more cells than the header"),
        (MOODLE.replace("Maximum Grade", "Scale"), "marked in points"),
        (MOODLE.replace("10.00", "", 1), "not one number on every row"),
        (MOODLE.splitlines()[0], "no students"),
        ("name|mark\nstudent01|3", "not a CSV file with the header of a Canvas gradebook"),
    ],
)
def test_what_is_unclear_is_refused(course, text, message):
    with pytest.raises(ValueError, match=message):
        course.run(book=text)


def test_a_folders_name_does_not_choose_the_column_against_the_title(new_course, trees):
    copied = replace(trees, folder=trees.folder.with_name("hw1"), title="Homework 3: subsets")
    with pytest.raises(ValueError, match="--column"):
        new_course(copied).run(book=CANVAS.replace("Cherry trees", "Homework 1"))


def test_the_column_can_be_named(course):
    course.run(("a.ipynb", "student03", 2), book=CANVAS, column="quiz")
    assert uploaded(course)[2]["Quiz (4)"] == "1"  # 2 of 10, entered out of 5
    assert "'Quiz (4)'" in course.standing.upload[0]
    with pytest.raises(ValueError, match="not an assignment's column"):
        course.run(book=CANVAS, column="SIS User ID")


@pytest.mark.parametrize("book", [CANVAS, MOODLE])
def test_an_address_elsewhere_is_not_taken_for_a_login(course, book):
    work = ("a.ipynb", "student01@example.com", 2)
    assert course.run(work, book=book).cells == ["", "", ""]
    assert "is nobody's in the gradebook" in course.doubts["student01@example.com"]
    course.mark("a.ipynb,author,,student02")
    assert course.run(work, book=book).cells == ["", "2", ""]


def test_a_typed_id_must_be_one_persons_and_agree_with_the_files_name(course):
    assert course.run(("a.ipynb", "102", 2), book=MOODLE).cells == ["", "", ""]
    assert course.run(("a.ipynb", "0071", 2), book=CANVAS.replace("0072", "0071")).cells[0] == ""
    assert course.run(("hw_student02.ipynb", "student01", 2), book=CANVAS).cells == ["", "", ""]
    assert "named after student02" in course.doubts["student01"]


def test_a_gradebook_without_its_maximum_is_said_to_have_none(course):
    assert course.run(*TWO, book=CANVAS.replace("|10.00|", "||")).cells[0] == "2"
    assert "no maximum" in course.standing.upload[0]
