"""A diagnosis is true, and earns its credit only when it explains the whole answer."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import whichmodel as wm
from whichmodel.exercises import Key, Mistake, collect, mistakes
from whichmodel.exercises.marking import Workings, mark

seeded = settings(derandomize=True, deadline=None)


def marker(kind, right, *declared, args=(), whole=None, **options):
    """A function from an answer to its mark, for a question about airquality."""

    def worked(answer):
        def work(airquality):
            yield answer
            yield from declared

        key = Key()
        getattr(key, kind)("answer", *args, **options)(work)
        workings = Workings(key, wm.load)
        workings.solve(key.questions["answer"])
        return workings

    own, on_whole = worked(right), None if whole is None else worked(whole)
    question = own.key.questions["answer"]

    def marked(value):
        collected = json.loads(json.dumps(collect({"answer": value}, question.request())))
        return mark(question, collected, own, on_whole)

    return marked


@pytest.fixture(scope="module")
def air():
    return wm.load("airquality")


@pytest.mark.parametrize("right", ["log(Ozone)", "Ozone"])
def test_a_second_error_in_a_model_never_earns_more_and_only_one_slip_earns_anything(air, right):
    responses = [right, *sorted({"Ozone", "log10(Ozone)", "Day", "Solar.R"} - {right})]
    sides = ["Temp", "Month", "Temp + Wind"]
    rows = [air.dropna(), air, air.dropna()[:60]]
    marked = marker("model", wm.fit(f"{right} ~ Temp", rows[0]))
    points = {}
    for errors in itertools.product(range(len(responses)), range(3), range(3), range(2)):
        y, x, r, weighted = errors
        weights = np.arange(1.0, len(rows[r]) + 1) if weighted else None
        fit = wm.fit(f"{responses[y]} ~ {sides[x]}", rows[r], weights=weights)
        points[errors] = marked(fit).points
    earning = {(0, 0, 0, 0): 1, (0, 0, 1, 0): 0.25, (0, 0, 2, 0): 0.25}
    if right == "log(Ozone)":
        earning[responses.index("log10(Ozone)"), 0, 0, 0] = 0.5
    assert {errors: earned for errors, earned in points.items() if earned} == earning


def test_a_response_made_beforehand_is_known_by_its_values(air):
    marked = marker("model", wm.fit("log(Ozone) ~ Temp", air.dropna()))
    logged, common = air.assign(y=np.log(air.Ozone)), air.assign(y=np.log10(air.Ozone))
    assert marked(smf.ols("y ~ Temp", logged).fit()).diagnosis == "different_rows"
    assert marked(smf.ols("y ~ Temp", common).fit()).points == 0


#: The factor by which each slip changes a number.
SLIPS = {"wrong_sign": -1, "percentage": 100, "wrong": 1.7}


@seeded
@given(st.floats(1e-3, 1e4), st.sampled_from([None, 0.01]), st.permutations(list(SLIPS)))
def test_a_second_error_in_numbers_never_earns_more(right, share, order):
    tol = share and share * right
    for kind, form in [("number", lambda x: x), ("numbers", lambda x: [x, 3 * x])]:
        marked, value, points = marker(kind, form(right), tol=tol), right, [1]
        for slip in order:
            value *= SLIPS[slip]
            points.append(marked(form(value)).points)
        assert points == [1, 0.5 * (order[0] != "wrong"), 0, 0]
        assert marked(form(right * SLIPS[order[0]])).diagnosis == order[0]


@seeded
@given(st.floats(0.1, 0.99), st.floats(0.1, 0.99))
def test_rounding_a_mistake_never_earns_more_than_it_does(right, wrong):
    marked = marker("number", right, Mistake("training_error", wrong))
    rounded = marked(round(wrong, 2))
    assert rounded.diagnosis == "right" or rounded.points == 0


def test_a_ranking_earns_credit_only_if_undoing_the_named_slip_gives_the_answer():
    right = list("abcde")
    marked = marker("ranking", right, args=[right])
    swaps = [[*right[:i], right[i + 1], right[i], *right[i + 2 :]] for i in range(4)]
    for order in map(list, itertools.permutations(right)):
        earned = 1 if order == right else 0.5 if order in swaps else 0.25 * (order == right[::-1])
        assert marked(order).points == earned


@seeded
@given(st.sets(st.sampled_from(["a", "b", "c", "a:b", "d[T.x]"]), min_size=1))
def test_wrong_terms_earn_nothing_undeclared(terms):
    assert marker("terms", "a * b")(terms).points == (terms == {"a", "b", "a:b"})


def test_a_wide_tolerance_does_not_make_every_number_a_percentage():
    marked = marker("number", 0.03, tol=0.05)
    assert [marked(value).diagnosis for value in (3.1, 7.5, -1)] == ["percentage", "wrong", "wrong"]


@seeded
@given(st.floats(1e-6, 1e7), st.sampled_from([None, 1e-9, 0.02]))
def test_nobody_who_gave_three_figures_is_asked_for_them(right, tol):
    verdict = marker("number", right, tol=tol)(float(f"{right:.3g}"))
    assert "three significant" not in verdict.message
    assert verdict.diagnosis == "right" or right >= 1000


def test_three_figures_are_enough_under_a_tolerance_and_in_a_percentage():
    assert marker("number", 21.94, tol=0.02)(21.9).diagnosis == "right"
    assert marker("number", 21.94, tol=0.02)(21.91).diagnosis == "wrong"
    assert marker("number", 0.2194)(21.9).diagnosis == "percentage"
    assert "before the decimal point" in marker("number", 2968.3)(2970).message


def test_mistakes_with_one_result_are_not_named_and_earn_the_lowest_credit():
    rivals = Mistake("stopped_early", 8), Mistake("own_variance", 8)
    for verdict in marker("number", 5, *rivals)(8), marker("number", 5, rivals[0], whole=8)(8):
        assert (verdict.diagnosis, verdict.points) == ("ambiguous", 0.25)
        assert "read as 8" in verdict.message and "search" not in verdict.message
    rivals = [Mistake(name, lambda x: 0) for name in ("stopped_early", "own_variance")]
    verdict = marker("function", lambda x: x, *rivals, args=[[(0,), (7,)]])(lambda x: 0)
    assert verdict.diagnosis == "ambiguous" and "goes wrong on (`7`)" in verdict.message


def test_the_authors_name_for_a_slip_stands():
    order = list("abc")
    marked = marker("ranking", order, Mistake("highest_chosen", order[::-1]), args=[order])
    assert (marked(order[::-1]).diagnosis, marked(order[::-1]).points) == ("highest_chosen", 0)
    twice = Mistake("stopped_early", 8), Mistake("stopped_early", 8, credit=0)
    assert marker("number", 5, *twice)(8).points == 0.5


TABLE = pd.DataFrame({"share": [0.25, 0.75], "count": [1, 3], "kept": True}, index=["b", "a"])
LISTED = TABLE.reset_index(names="name")


@pytest.mark.parametrize(
    "value",
    [TABLE, LISTED, LISTED["name"], TABLE["count"], TABLE["kept"], LISTED.set_axis([7, 3])],
    ids=range(6),
)
def test_terms_and_rankings_are_read_from_tables(value):
    assert marker("terms", ["a", "b"])(value).diagnosis == "right"
    assert marker("terms", ["a", "c"])(value).diagnosis == "wrong"
    assert marker("ranking", ["b", "a"], args=[["a", "b"]])(value).diagnosis == "right"
    assert marker("ranking", ["a", "b"], args=[["a", "b"]])(value).diagnosis == "reversed_order"


def test_masks_rows_and_labelled_numbers_are_read_from_tables():
    marked = marker("terms", ["a"])
    assert marked(TABLE["share"] > 0.5).diagnosis == "right"
    assert marked(pd.DataFrame({"terms": [("a",)]}, index=["M1"])).diagnosis == "right"
    assert "one column of text" in marked(LISTED.assign(note="x")).message
    shares = LISTED[["name", "share"]]
    assert marker("numbers", {"a": 0.75, "b": 0.25})(shares).diagnosis == "right"
    assert marker("number", 0.25)(shares[:1]).diagnosis == "right"


def test_slips_in_the_responses_scale_keep_the_rows(air):
    days = air.dropna()
    fit = wm.step("log(Ozone) ~ Temp + Solar.R + Day", air).fit
    raw, common = mistakes.response_scale(fit).then(lambda fit: fit.llf)
    side = "Temp + Q('Solar.R')"
    assert raw.values == pytest.approx([smf.ols(f"Ozone ~ {side}", days).fit().llf])
    assert common.values == pytest.approx([smf.ols(f"np.log10(Ozone) ~ {side}", days).fit().llf])
    with pytest.raises(ValueError, match="needs a response like log"):
        mistakes.log_left_out(wm.fit("Ozone ~ Temp", air))


def test_slips_in_the_jacobian(air):
    fit = smf.ols("np.log(Ozone) ~ Temp", air).fit()
    aic, total = fit.aic + 2, np.log(air.Ozone).sum()
    marked = marker("number", aic + 2 * total, mistakes.jacobian(fit))
    diagnoses = [marked(aic + times * total).diagnosis for times in (0, -2, 1)]
    assert diagnoses == ["y_against_log_y", "jacobian_wrong_sign", "jacobian_not_doubled"]
