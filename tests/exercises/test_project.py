"""The final project: its brief, its rubric and its worked example."""

import json
from pathlib import Path

import nbformat
import pytest

from whichmodel.course.prose import check_prose
from whichmodel.course.verify import check_with_nbval
from whichmodel.exercises import audit, cells, collect, load_assignment, student_notebook
from whichmodel.exercises.audit import run
from whichmodel.home import wheel_name

PROJECT = Path(__file__).parents[2] / "assignments/project"


@pytest.fixture(scope="module")
def project():
    return load_assignment(PROJECT)


@pytest.fixture(scope="module")
def released(project):
    return student_notebook(project, wheel_name())


@pytest.fixture
def example():
    notebook = nbformat.read(PROJECT / "solution.ipynb", as_version=4)
    notebook.cells = [cell for cell in notebook.cells if cells.role(cell) == "solution"]
    return notebook


def test_the_audit_has_no_complaint(project):
    assert project.project and audit(project) == []


def test_the_brief_shows_each_part_with_the_criteria_that_are_ticked(project):
    assert list(project.numbers().values()) == ["1", "2", "3", "4"]
    for question in project.questions:
        prompt = project.prompts()[question.name]
        table = [line for line in prompt.splitlines() if line.startswith("|")][2:]
        assert table == [f"| {text}. | {points:g} |" for points, text in question.rubric]
        assert f"*{question.points:g} points in all*" in prompt
        assert len(question.rubric) <= 9
    assert f"and {project.max_score:g} points" in cells.source(project.solution["cells"][0])


def test_the_worked_example_is_not_released(released, example):
    nbformat.validate(nbformat.from_dict(released))
    text = "\n".join(cells.source(cell) for cell in released["cells"])
    lines = [line for cell in example.cells for line in cell.source.splitlines() if len(line) > 40]
    assert lines and [line for line in lines if line in text] == []
    assert "salary" not in text.lower()
    assert not any(cell.get("outputs") for cell in released["cells"])


def test_a_groups_notebook_runs_and_awaits_its_marker(project, released):
    typed = json.dumps(released).replace(r"student_id = \"\"", r"student_id = \"Ann, bob\"")
    namespace = run(json.loads(typed))
    answers = {request["name"]: collect(namespace, request) for request in project.requests()}
    assert project.student_id(answers) == "ann,bob"
    assert [mark.points for mark in project.mark(answers, "ann,bob").values()] == [None] * 4


def test_the_examples_text_quotes_its_outputs(example):
    assert check_prose(example) == []
    summary = next(cell for cell in example.cells if cell.source.startswith("We asked"))
    assert len(summary.source.split()) <= 300


def test_the_examples_stored_outputs_are_current():
    assert check_with_nbval(PROJECT / "solution.ipynb") == []
