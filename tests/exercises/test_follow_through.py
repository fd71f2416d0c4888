"""A slip costs marks once, and nothing but a recognised slip is followed."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf

import whichmodel as wm
from whichmodel.exercises import Key, Mistake, collect, load_assignment, mistakes, variant
from whichmodel.exercises.feedback import PracticeChecks

HW1 = Path(__file__).parents[2] / "assignments/hw1"
LATER = ["hits_percent", "salary_aic", "salary_ranking", "held_out_rmse"]
CAREER = "Hits + Years + I(Years**2)"
OTHERS = {
    "batting": "Hits",
    "experience": "Years + I(Years**2)",
    "fielding": "PutOuts + Assists + Errors",
}


@pytest.fixture(scope="module")
def hw1():
    return load_assignment(HW1)


def worked(response="np.log(Salary)", side=CAREER, rows=None, elsewhere="np.log(Salary)"):
    """Questions 1 to 5 of hw1, carried on correctly from any first model, by statsmodels alone."""
    paid = (variant("hitters", "ann") if rows is None else rows).dropna()
    fit = smf.ols(f"{response} ~ {side}", paid).fit()
    fits = {name: smf.ols(f"{elsewhere} ~ {x}", paid).fit() for name, x in OTHERS.items()}
    fits["career"] = fit
    predicted = smf.ols(f"{response} ~ {side}", paid[:150]).fit().predict(paid[150:])
    return {
        "salary_fit": fit,
        "hits_percent": 100 * (np.exp(50 * fit.params.get("Hits", 0)) - 1),
        "salary_aic": fit.aic + 2,
        "salary_ranking": sorted(fits, key=lambda name: fits[name].aic),
        "held_out_rmse": np.sqrt(np.mean((fit.model.endog[150:] - predicted) ** 2)),
    }


def marked(hw1, namespace):
    answers = {request["name"]: collect(namespace, request) for request in hw1.requests()}
    return hw1.mark(json.loads(json.dumps(answers)), "ann")


@pytest.mark.parametrize(
    "slip, diagnosis",
    [
        ({"side": "Hits + Years"}, "square_lost"),
        ({"response": "Salary"}, "log_left_out"),
        ({"response": "Salary", "elsewhere": "Salary"}, "log_left_out"),
        ({"response": "np.log10(Salary)"}, "log_base_10"),
        ({"response": "np.log10(Salary)", "elsewhere": "np.log10(Salary)"}, "log_base_10"),
    ],
)
def test_a_slip_in_hw1s_first_model_costs_nothing_more(hw1, slip, diagnosis):
    marks = marked(hw1, worked(**slip))
    assert marks["salary_fit"].diagnosis == diagnosis and marks["salary_fit"].points < 2
    assert [marks[name].points for name in LATER] == [2, 2, 2, 2]
    assert marks["salary_aic"].diagnosis == "follow_through"
    assert "given your answer to `salary_fit`" in marks["salary_aic"].message
    assert {marked(hw1, worked())[name].diagnosis for name in LATER} == {"right"}


def test_a_mistake_on_top_of_a_slip_gets_its_own_diagnosis_and_credit(hw1):
    answers = worked(side="Hits + Years")
    answers["salary_aic"] -= 2
    answers["hits_percent"] /= 100
    marks = marked(hw1, answers)
    assert (marks["salary_aic"].diagnosis, marks["salary_aic"].points) == (
        "variance_not_counted",
        1,
    )
    assert (marks["hits_percent"].diagnosis, marks["hits_percent"].points) == ("percentage", 1)
    assert "`salary_fit`" in marks["salary_aic"].message


def test_nothing_but_a_declared_slip_on_the_students_own_rows_is_followed(hw1):
    slipped, classmate = worked(side="Hits + Years"), variant("hitters", "bob")
    for answers in (
        worked(side="1"),
        worked(side="Hits"),
        worked(rows=wm.load("hitters")),
        worked(side="Hits + Years", rows=classmate),
        worked(side="Hits + Years", rows=classmate) | {"salary_fit": slipped["salary_fit"]},
        slipped | {"salary_fit": ...},
        slipped | {"salary_fit": worked()["salary_fit"]},
    ):
        marks = marked(hw1, answers)
        assert "follow_through" not in {mark.diagnosis for mark in marks.values()}
        assert marks["salary_aic"].points < 2


@pytest.fixture
def check():
    key = Key()

    @key.number("first")
    def _():
        yield 10.5
        yield Mistake("slip", 20.25, 0.5, 4.25, 3.5, message="A slip.")

    @key.shared
    def shifted(first):
        return first - 0.5

    @key.number("second")
    def _(shifted):
        yield shifted * 17 / 15
        yield Mistake("squared", shifted**2, message="Squared.", credit=0.5)

    @key.number("third")
    def _(second):
        yield 1000 / second

    @key.number("fragile")
    def _(first):
        yield 1 / (first - 3.5)

    return PracticeChecks(key)


def test_it_chains_through_shared_functions_and_questions(check):
    answers = {"first": 20.25, "second": 19.75 * 17 / 15}
    answers["third"] = 1000 / answers["second"]
    assert [check(name, answers).passed for name in answers] == [False, True, True]
    assert "answers to `first` and `second`" in check("third", answers).message
    assert check("third", answers | {"second": ...}).diagnosis == "follow_through"
    answers |= {"second": 19.75**2, "third": 1000 / 19.75**2}
    assert [check(name, answers).diagnosis for name in answers][1:] == ["squared", "follow_through"]


def test_an_answer_that_was_put_right_ends_the_chain(check):
    answers = {"first": 20.25, "second": 10 * 17 / 15, "third": 1000 / (19.75 * 17 / 15)}
    assert check("third", answers).diagnosis == "wrong"


@pytest.mark.parametrize(
    "first, name, value",
    [(0.5, "second", 0), (4.25, "second", 4.25), (3.5, "fragile", 5)],
    ids=["a constant", "the earlier answer again", "the key fails"],
)
def test_a_slip_that_leaves_no_work_is_not_followed(check, first, name, value):
    assert check("first", {"first": first}).diagnosis == "slip"
    assert check(name, {"first": first, name: value}).diagnosis == "wrong"


def test_a_search_is_passed_on_as_a_fit_or_as_terms_and_an_empty_model_is_not():
    key, trees = Key(), wm.load("trees")

    @key.model("chosen")
    def _(trees):
        yield wm.step("volume ~ girth + height", trees)
        yield Mistake("step_too_far", wm.fit("volume ~ girth", trees), wm.fit("volume ~ 1", trees))

    @key.terms("kept")
    def _(trees):
        yield wm.step("volume ~ girth + height", trees)
        yield mistakes.highest_chosen({"height": 1})

    key.number("aic")(lambda chosen: chosen.aic)
    key.number("r2")(lambda kept, trees: wm.fit(f"volume ~ {'+'.join(kept)}", trees).rsquared)
    check = PracticeChecks(key)
    for side, diagnosis in [("girth", "follow_through"), ("1", "wrong")]:
        fit = smf.ols(f"volume ~ {side}", trees).fit()
        assert check("aic", {"chosen": fit, "aic": fit.aic}).diagnosis == diagnosis
    r2 = trees.volume.corr(trees.height) ** 2
    assert check("r2", {"kept": ["height"], "r2": r2}).diagnosis == "follow_through"


def test_a_shared_function_or_a_data_set_comes_before_a_question_of_its_name():
    key = Key()
    key.number("trees")(lambda trees: len(trees))
    key.number("size")(lambda: 1)

    @key.shared
    def size():
        return 100

    key.number("total")(lambda trees, size: len(trees) + size)
    key.check_order()
    assert PracticeChecks(key)("total", {"total": 131}).diagnosis == "right"


def test_a_question_rests_only_on_earlier_ones():
    key = Key()
    key.number("first")(lambda second: second)
    key.number("second")(lambda first: first)
    with pytest.raises(ValueError, match="key to first asks for the answer to first, second"):
        key.check_order()
