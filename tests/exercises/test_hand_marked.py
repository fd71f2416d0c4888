"""Figures, reports, and what the marker is shown beside an answer."""

import base64
import io
import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.formula.api as smf

import whichmodel as wm
from whichmodel.exercises import cells, collect, load_assignment, variant
from whichmodel.exercises.kinds import Figure, figures

HW1 = Path(__file__).parents[2] / "assignments/hw1"
FIGURE = {"name": "plot", "kind": "figure"}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def project(folder, key, solution=(), settings="project = true"):
    (folder / "assignment.toml").write_text(f'format = 1\ntitle = "P"\ndata = []\n{settings}')
    (folder / "key.py").write_text(f"from whichmodel.exercises import Key\nkey = Key()\n{key}")
    (folder / "solution.ipynb").write_text(json.dumps(cells.notebook(solution)))
    return load_assignment(folder)


def test_whatever_belongs_to_a_figure_gives_the_same_picture():
    figure, axes = plt.subplots(1, 2)
    lines, bars = axes[0].plot([1, 3, 2]), axes[1].hist([1, 2, 2])
    read = [collect({"plot": v}, FIGURE)["value"] for v in (figure, axes, axes[0], lines, bars)]
    assert len(set(read)) == 1
    assert plt.imread(io.BytesIO(base64.b64decode(read[0]))).std() > 0
    axes[0].set_title("Changed")
    assert Figure().show(Figure().read(figure)) != Figure().show(read[0])


def test_a_large_noisy_figure_is_made_small_enough():
    figure = plt.figure(figsize=(30, 30))
    figure.add_axes((0, 0, 1, 1)).imshow(np.random.default_rng(1).random((500, 500, 3)))
    assert len(collect({"plot": figure}, FIGURE)["value"]) <= figures.MAX_FIGURE


def test_what_is_no_figure_is_explained():
    assert "plt.show()" in collect({"plot": plt.figure()}, FIGURE)["problem"]
    assert "should be a figure" in collect({"plot": plt}, FIGURE)["problem"]
    assert "holds 2" in collect({"plot": [plt.figure(), plt.figure()]}, FIGURE)["problem"]
    assert not any(map(Figure().valid, [3, "é", "<svg>", base64.b64encode(b"GIF89a").decode()]))


def test_a_project_has_a_report_with_no_variable_and_may_be_a_groups(tmp_path):
    solution = [
        cells.markdown("Write it up.", tags=["whole"]),
        cells.markdown("### 7. Draw it"),
        cells.code("plot = whole = 1"),
    ]
    key = 'key.report("whole", {"Clear": 3})\nkey.figure("plot", {"Labelled": 1})'
    assignment = project(tmp_path, key, solution)
    assert assignment.project and all(question.written for question in assignment.questions)
    assert [request["name"] for request in assignment.requests()] == ["student_id", "plot"]
    assert assignment.prompts()["whole"] == "Write it up."
    assert assignment.numbers() == {"whole": "1", "plot": "7"}
    handed = cells.hand_out(solution, assignment.key.questions, graded=True)
    code = [cells.source(cell) for cell in handed if cell["cell_type"] == "code"]
    assert code == ["plot = ...  # a figure", 'check("plot")']
    whole = assignment.mark({}, None)["whole"]
    assert (whole.points, whole.max_points, whole.diagnosis) == (None, 3, "written")
    ids = collect({"student_id": ["Ann ", 42, ""]}, assignment.requests()[0])
    assert assignment.student_id({"student_id": ids}) == "ann,42"


@pytest.mark.parametrize(
    "prompt, number",
    [("**3.** Fit", "3"), ("4b) Fit", "4b"), ("## Question 12\nFit", "12"), ("**2.1** Fit", "2.1")]
    + [("2.5 is the slope", "1"), ("150 players", "1"), ("Fit model 3.", "1")],
)
def test_a_questions_number(tmp_path, prompt, number):
    solution = [cells.markdown(prompt), cells.code("why = ''")]
    assert project(tmp_path, 'key.written("why", {"A": 1})', solution).numbers() == {"why": number}


def test_faulty_references_and_settings(tmp_path):
    key = 'key.report("whole", {"Clear": 3})\nkey.reference("%s")(lambda: 1 / 0)'
    with pytest.raises(ValueError, match="reference for hole"):
        project(tmp_path, key % "hole")
    with pytest.raises(RuntimeError, match="The key to whole failed"):
        project(tmp_path, key % "whole").references("ann")
    with pytest.raises(ValueError, match="true or false"):
        project(tmp_path, key % "whole", settings='project = "yes"')


def test_the_marker_sees_the_students_own_values_and_nothing_is_fitted_twice(monkeypatch):
    homework = load_assignment(HW1)
    expected = homework.expected("ann")
    fit = smf.ols("np.log(Salary) ~ Hits + Years + I(Years**2)", variant("hitters", "ann")).fit()
    assert (expected["salary_aic"], expected["stricter"]) == (f"{fit.aic + 2:.7g}", "b")
    monkeypatch.setattr(wm, "fit", None)
    assert homework.expected("ann") == expected
    terms, estimate, error = homework.references("ann")["gender_reading"].values()
    final = smf.ols(f"score ~ {terms.replace(',', ' +')}", variant("evals", "ann")).fit()
    assert estimate == f"{final.params['gender[T.male]']:.4g}"
    assert error == f"{final.bse['gender[T.male]']:.4g}"
    assert homework.expected(None).keys() == {"adjusted_r2", "stricter"}
