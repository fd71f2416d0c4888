"""Projects, whose text and code are pieced together here from fifty of the solutions."""

import pytest
from nbformat import v4

from whichmodel.exercises import Mark, load_assignment
from whichmodel.grading.copies import Work, find_copies
from whichmodel.grading.notebooks import Cell
from whichmodel.grading.records import Record

BRIEF = Cell("markdown", " ".join(f"Step {a}{b} is next." for a in "abcdefgh" for b in "ijklmn"))


KEY = """from whichmodel.exercises import Key
key = Key()
key.report("report", {"Is clear": 1})
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "assignment.toml").write_text('format = 1\ntitle = "P"\ndata = []\nproject = true')
    (folder / "key.py").write_text(KEY)
    first = v4.new_code_cell('student_id = "sample"', metadata={"tags": ["given"]})
    (folder / "solution.ipynb").write_text(v4.writes(v4.new_notebook(cells=[first])))
    return load_assignment(folder)


@pytest.fixture(scope="module")
def work(school):
    """Each number has five solutions of its own. All hold a brief that was never released."""
    solutions = list(school.solutions.values())[:50]

    def make(name, code, text, student=None):
        cells = [Cell("code", s[q]) for s in solutions[code::10] for q in school.questions[:-1]]
        cells += [Cell("markdown", solutions[i]["gender_reading"]) for i in text]
        marks = {"report": Mark(None, 1, "written", "")}
        return Work(name, "", Record(name, student=student or name, marks=marks), [BRIEF, *cells])

    return make


def others(work, count):
    return [work(f"s{i}", i, range(i, 50, 10)) for i in range(count)]


@pytest.mark.parametrize("count", [3, 10])
def test_independent_projects_are_not_flagged(project, work, count):
    assert find_copies(project, others(work, count)) == []


def test_copied_code_and_copied_paragraphs_are(project, work):
    works = [*others(work, 6), work("x", 1, range(7, 50, 10)), work("y", 8, [2, 12, 22, 8, 18])]
    assert {copy.names: copy.summary for copy in find_copies(project, works)} == {
        ("s1", "x"): "shared rare code",
        ("s2", "y"): "nearly the same passages of text",
    }


def test_a_group_may_hand_in_its_notebook_twice(project, work):
    group = [work("x", 7, [7, 17], "ann,bob"), work("y", 7, [7, 17], "bob,ann")]
    assert find_copies(project, others(work, 3) + group) == []
