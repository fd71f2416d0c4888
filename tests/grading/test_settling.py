"""Hand marks through resubmissions, several markers, rubrics and adjustments."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.grading.grades import grade_rows
from whichmodel.grading.marks import COLUMNS, PAGE_COLUMNS
from whichmodel.grading.notices import notices

FALLS, PENALTY = "Says that R² never falls when a term is added", "Names a penalty"
OTHER = ("b_2_8_hw.ipynb", "student02", 1, "Other prose")


def work(written="First", aic=1, file=7):
    return (f"a_1_{file}_hw.ipynb", "student01", aic, written)


def save(course, file, *rows):
    """Write a file as the marking page does. Each row is a dict, and is about student01's `why`."""
    stream = io.StringIO()
    writer = csv.DictWriter(stream, COLUMNS + PAGE_COLUMNS)
    writer.writeheader()
    stamp, marker = course.results[0].record.stamp("why"), file[6:9]
    usual = {"student": "student01", "question": "why", "answer": stamp, "marker": marker}
    for row in rows:
        criteria = {"criteria": json.dumps(row["criteria"])} if "criteria" in row else {}
        writer.writerow(usual | {"saved": "2027-01-01T10:00:00.000Z"} | row | criteria)
    course.write(file, stream.getvalue())


def test_a_changed_answer_awaits_marking_with_the_old_one_beside_it(course):
    course.run(work())
    course.mark("student01,why,2,Good")
    assert course.run(work()).scores == [3]
    for _ in range(2):
        (result,) = course.run(work("Second", file=9)).results
        assert (result.status, result.points["why"]) == ("awaiting_written_marks", None)
        assert vars(result.earlier["why"]) == {"answer": "First", "points": 2, "reason": "Good"}
        assert "has changed since marks.csv, row 2 gave it 2" in course.doubts["student01"]
    course.mark("student01,why,2,Still good")
    assert course.run(work("Second", file=9)).results[0].hand["why"].reason == "Still good"
    course.write("marks.csv", "student,question,points,reason\nstudent01,why,2,Still good\n")
    assert course.run(work("Second", file=9)).scores == [3]


def test_the_old_row_can_be_edited_too(course):
    course.mark("student01,why,2,Good")
    course.run(work()).run(work("Second"))
    course.write("marks.csv", "student,question,points,reason\nstudent01,why,2,Reworded\n")
    assert course.run(work("Second")).doubts
    course.write("marks.csv", "student,question,points,reason\nstudent01,why,0.5,Worse\n")
    assert course.run(work("Second")).scores == [1.5]


def test_an_unchanged_answer_keeps_its_mark_in_a_new_file(course):
    course.mark("student01,why,2,")
    assert course.run(work()).run(work(" First\n", aic=2, file=9)).scores == [4]


def test_an_answer_that_is_now_blank_is_0_and_holds_nothing(course):
    course.mark("student01,why,2,Good")
    (result,) = course.run(work()).run(work("")).results
    assert (result.status, result.score, result.hand) == ("graded", 1, {})
    assert "is now blank" in result.notes[0]


def test_a_mark_typed_while_the_student_resubmits_is_for_the_text_that_was_shown(course):
    course.run(work()).mark("student01,why,2,")
    assert course.run(work("Second")).results[0].points["why"] is None


def test_another_markers_sheet_may_be_from_before_the_resubmission(course):
    course.run(work(), OTHER).run(work("Second"), OTHER)
    course.mark("student01,why,2,", "student02,why,2,", file="marks-two.csv")
    assert list(course.run(work("Second"), OTHER).doubts) == ["student01"]


def test_an_override_belongs_to_its_answer_too(course, trees):
    course.mark("student01,aic,2,On appeal", "student01,why,1,Fair")
    assert course.run(work()).run(work(file=9)).scores == [3]
    row = dict(zip(*grade_rows(trees, course.results), strict=True))
    assert (row["overridden"], row["reasons"]) == ("aic", "aic: On appeal; why: Fair")
    assert course.run(work(aic=0.5)).results[0].status == "needs_review"


def test_a_total_lapses_with_its_file(course):
    course.mark("student01,total,9,On paper")
    assert course.run(work()).scores == [9]
    assert "before this file came" in course.run(work("Second")).doubts["student01"]


def test_markers_who_disagree_hold_the_mark_until_a_new_row_settles_it(course):
    course.run(work(), OTHER)
    course.mark("student01,why,1,", "student02,why,2,Clear", file="marks-one.csv")
    course.mark("student01,why,2,", "student02,why,2,Complete", file="Marks-Two.CSV")
    for _ in range(2):
        assert course.run(work(), OTHER).scores == [None, 3]
    assert "2 (Marks-Two.CSV, row 2) and 1 (marks-one.csv, row 2)" in course.doubts["student01"]
    assert course.results[1].hand["why"].reason == "Complete\nClear"
    course.mark("student01,why,1.5,Moderated")
    assert course.run(work(), OTHER).run(work(), OTHER).scores == [2.5, 3]


def test_marks_csv_does_not_silently_beat_a_marker(course):
    course.mark("student01,why,1,", file="marks-one.csv")
    course.run(work()).mark("student01,why,2,")
    assert "markers disagree" in course.run(work()).doubts["student01"]


def test_a_markers_latest_save_counts_whatever_the_file_is_called(course):
    course.run(work())
    save(course, "marks-one.csv", {"points": 1})
    save(course, "marks-one (1).csv", {"points": 2, "saved": "2027-01-01T11:00:00.000Z"})
    assert course.run(work()).scores == [3]
    save(course, "marks-one (2).csv", {"answer": "", "saved": "2027-01-01T12:00:00.000Z"})
    assert "awaits" in course.run(work()).doubts["student01"]


def test_a_marker_who_saw_the_other_mark_overrules_it(course):
    save(course.run(work()), "marks-one.csv", {"points": 1})
    (seen,) = course.run(work()).results[0].entries["why"]
    save(course, "marks-two.csv", {"points": 2, "overrules": seen.id})
    assert course.run(work()).scores == [3]
    save(course, "marks-one.csv", {"points": 0, "saved": "2027-01-02T10:00:00.000Z"})
    assert course.run(work()).scores == [None]


def test_a_row_from_an_old_page_is_for_the_old_answer(course):
    save(course.run(work()), "marks-one.csv", {"points": 2})
    (course.out / "history.json").unlink()
    assert "has changed" in course.run(work("Second")).doubts["student01"]


def test_a_criterions_new_points_reach_every_markers_ticks(course):
    course.run(work(), OTHER)
    second = {"student": "student02", "answer": course.results[1].record.stamp("why")}
    change = {"student": "*", "question": "why rubric", "reason": PENALTY, "answer": ""}
    save(course, "marks-one.csv", {"points": 1, "criteria": {PENALTY: 1}}, change | {"points": 0.5})
    both = second | {"points": 2, "criteria": {FALLS: 1, PENALTY: 1}}
    save(course, "marks-two.csv", both)
    assert course.run(work(), OTHER).scores == [1.5, 2.5]
    assert course.results[0].hand["why"].criteria == (PENALTY,)
    assert "worth 0.5, and not 1" in notices(course.standing)[0]
    assert "earns only 1.5 of 2" in notices(course.standing)[1]
    save(course, "marks-two.csv", both, change | {"points": ""})
    assert course.run(work(), OTHER).scores == [1.5, 2.5]
    save(course, "marks-two.csv", both, change | {"points": 0.25})
    assert course.run(work(), OTHER).scores == [None, None]


def test_points_edited_in_a_markers_file_count_as_typed(course):
    change = {"student": "*", "question": "why rubric", "reason": PENALTY, "points": 0.25}
    with_extra = {"points": 1.5, "criteria": {PENALTY: 1, "": 0.5}}
    save(course.run(work()), "marks-one.csv", with_extra, change)
    assert course.run(work()).scores == [1.75]
    save(course, "marks-one (1).csv", with_extra | {"points": 2})
    assert course.run(work()).scores == [3]


def test_adjustments_add_up_and_a_score_stays_above_0(course):
    course.mark("student01,adjustment,−1.5,Late", "student01,Adjustment,2,Bonus")
    course.mark("student01,adjustment,-1.5,Late", "student02,adjustment,-4,", file="marks-copy.csv")
    assert course.run(work(""), OTHER).run(work("", file=9), OTHER).scores == [1.5, 0]


@pytest.mark.parametrize("other", ["-1,One day late", "-2,Late"])
def test_what_may_be_one_adjustment_in_two_files_is_held(course, other):
    course.mark("student01,adjustment,-1,Late")
    course.mark(f"student01,adjustment,{other}", file="marks-backup.csv")
    assert "one adjustment or two" in course.run(work("")).doubts["student01"]


def test_a_students_own_row_overrides_the_row_for_all(course):
    third = ("c_3_9_hw.ipynb", "student03", 0)
    course.mark("*,aic,2,Unclear", "*,why,2,Unclear", "student02,aic,0,Copied")
    assert course.run(work(), OTHER, third).scores == [4, 2, 4]
    assert not course.doubts
    course.mark("*,adjustment,1,", "student03,adjustment,-1,")
    assert course.run(work(), OTHER, third).scores == [5, 3, 3]
    for_aic, for_adjustment = notices(course.standing)
    assert "their own: student02." in for_aic and "their own: student03." in for_adjustment
    course.mark("**,aic,1.5,Void")
    assert course.run(work(), OTHER, third).scores == [4.5, 4.5, 2.5]


def test_an_extension_excuses_lateness(course):
    late = [("a_LATE_1_7_hw.ipynb", "student01", 1), ("b_LATE_2_8_hw.ipynb", "student02", 1)]
    course.mark("student01,extension,,Agreed on Monday")
    results = course.run(*late).results
    assert [(r.late, r.extension) for r in results] == [(False, "Agreed on Monday"), (True, None)]
    assert notices(course.standing) == ["Late, with no adjustment or extension: student02."]


def test_a_question_named_like_one_of_our_words_keeps_its_name(new_course, trees):
    key = replace(trees, key=type(trees.key)())
    key.key.questions.update(trees.key.questions, total=replace(trees.questions[1], name="total"))
    course = new_course(key)
    course.mark("student01,total,1,", "student02,(total),7,")
    assert course.run(work(""), OTHER).scores == [2, 7]
    assert "total (question)" not in grade_rows(key, [])[0]
    key.key.questions["score"] = replace(trees.questions[1], name="score")
    assert "score (question)" in grade_rows(key, [])[0]


STEPS = st.lists(st.sampled_from(["A", "B", "C", "", 0, 1, 2, "run"]), max_size=12)


@settings(max_examples=60)
@given(STEPS)
def test_no_order_of_events_puts_a_mark_on_text_that_was_not_read(new_course, steps):
    """Letters are resubmissions, and numbers are marks typed for the text last shown."""
    course = new_course().run(work("A"))
    handed_in, shown, given = "A", "A", set()
    for step in [*steps, "run"]:
        if isinstance(step, int):
            course.mark(f"student01,why,{step},")
            given.add((shown, step))
        elif step != "run":
            handed_in = step
        else:
            shown, (result,) = handed_in, course.run(work(handed_in)).results
            marks = {points for text, points in given if text == shown}
            if result.status == "graded":
                assert result.points["why"] in (marks or ({0} if shown == "" else set()))
            else:
                assert len(marks) != 1
