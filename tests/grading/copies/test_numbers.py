import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.exercises import Mark
from whichmodel.grading.copies import Work
from whichmodel.grading.copies.numbers import BorrowedNumbers
from whichmodel.grading.notebooks import Cell, Output
from whichmodel.grading.records import Record


@pytest.fixture(scope="module")
def flagged(school):
    def compare(works):
        numbers = BorrowedNumbers(school.assignment)
        for work in works:
            numbers.add(work)
        pairs = zip(*(numbers.compare().strength >= 1).nonzero(), strict=True)
        return {(works[i].name, works[j].name) for i, j in pairs}

    return compare


def crowd(school, size):
    return [school.work(f"s{i}", dict.fromkeys(school.right(""), "")) for i in range(size)]


def shown(text):
    return [Cell("code", "", 1, (Output("text", text),))]


def test_a_classmates_outputs_name_the_classmate(school, find):
    work = school.plant("saved outputs", "x", "b2", "c3", None)
    (copy,) = find([*school.honest(["a1", "b2"]), work])
    assert copy.summary == "numbers in x that are right for the rows of b2"
    (comparison,) = copy.evidence
    assert comparison.names == ("x", "b2")
    right = {f"{value:.7g}" for value in school.right("b2").values()}
    assert {line[0].text for line in comparison.sides[1]} == right


@pytest.mark.parametrize(
    ("count", "digits", "size", "found"),
    [
        (1, 4, 40, False),
        (1, 7, 500, False),
        (1, 15, 40, True),
        (1, 15, 3, False),
        (2, 4, 500, False),
        (2, 7, 3, True),
        (3, 7, 500, True),
        (5, 4, 40, True),
    ],
)
def test_a_larger_class_needs_more_digits(school, flagged, count, digits, size, found):
    theirs = list(school.right("s1").items())[:count]
    typed = {name: f"{name} = {value:.{digits}g}" for name, value in theirs}
    pairs = flagged([*crowd(school, size), school.work("x", typed)])
    assert pairs == ({("x", "s1")} if found else set())


def test_five_hundred_with_wrong_answers_and_long_tables_meet_only_by_chance(school, flagged):
    draw, works = random.Random(1), []
    for i in range(500):
        near = [value for k in range(12) for value in school.right(f"{i} {k}").values()]
        table = " ".join(f"{value:.{draw.randint(3, 9)}g}" for value in near)
        works.append(
            school.work(f"s{i}", {}, answers=school.right(f"wrong {i}"), extra=shown(table))
        )
    assert flagged(works) == set()


def test_the_public_id_and_ones_own_id_are_no_classmates(school, flagged):
    text = " ".join(map(str, school.right("sample").values()))
    works = [school.work("x", {}, extra=shown(text)), school.work("sample", {})]
    assert flagged([*crowd(school, 20), *works]) == set()
    assert flagged([*crowd(school, 20), *crowd(school, 1)]) == set()


@pytest.mark.parametrize(
    "values", [[k / 236 for k in range(40, 80)], [0.71234567, 0.79876543] * 20]
)
def test_values_with_few_possibilities_prove_nothing(flagged, values):
    def work(i, value, answer):
        marks = {"with_rank": Mark(0, 1, "wrong", "", f"{answer:.7g}")}
        record = Record("", student=f"s{i}", marks=marks, expected={"with_rank": f"{value:.7g}"})
        return Work(f"s{i}", "", record, shown(repr(answer)))

    works = [work(i, value, value) for i, value in enumerate(values)]
    assert flagged([*works, work(99, values[0], values[1])]) == set()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text("0123456789.e-+, \n٣"), st.text("0123456789.e-"))
def test_no_text_breaks_the_reading(school, flagged, output, answer):
    work = school.work("x", {}, extra=shown(output))
    work.record.marks["with_rank"] = Mark(0, 1, "wrong", "", answer)
    assert flagged([*crowd(school, 3), work]) == set()
