"""Expressions mean what they mean in R, on the training rows and on new ones."""

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm
from whichmodel.stats.formula import Variable
from whichmodel.stats.matrix.evaluation import Evaluator
from whichmodel.stats.matrix.values import Numeric

nan = np.nan
DATA = pd.DataFrame({"x": [1, 4, 7, nan], "k": [10, 5, 2, 5], "g": ["b", "A", "a", None]})


def evaluated(text):
    values = Evaluator({}).values(Variable.from_expression(text, DATA.columns), DATA)
    if isinstance(values, Numeric):
        return values.array[:, 0].tolist()
    return [values.levels[i] if i >= 0 else None for i in values.codes]


# The expected values are R's.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I(-x^2)", [-1, -16, -49, nan]),
        ("I(2 * x %% 3)", [2, 2, 2, nan]),
        ("I((2 * x) %% 5)", [2, 3, 4, nan]),
        ("I(3 * x %/% 2 * 2)", [0, 12, 18, nan]),
        ("I(x * k %in% c(5, 2))", [0, 4, 7, nan]),
        ("I(x %in% 1:4)", [True, True, False, False]),
        ("I((k > 2) + (k > 5))", [2, 1, 0, 1]),
        ("I(x > 1 & k > 2)", [False, True, False, None]),
        ("I(x > 1 | k > 2)", [True, True, True, True]),
        ("I(!(k - 5))", [False, True, False, True]),
        ("I(k == '5')", [False, True, False, True]),
        ("I(factor(k) != '5')", [True, False, True, False]),
        ("I(g == 'a')", [False, False, True, None]),
        ("I((x > 1) == 1)", [False, True, True, None]),
        ("as.numeric(factor(cut(k, c(0, 1, 6, 10))))", [2, 1, 1, 1]),
        ("exp(k > 5)", [np.e, 1, 1, 1]),
        ("log(x, base = 2)", [0, 2, np.log2(7), nan]),
        ("round(c(0.15, 0.25, 0.35, 0.65), 1)", [0.1, 0.2, 0.3, 0.7]),
        ("ifelse(k > 4, g, NA)", ["b", "A", None, None]),
        ("ifelse(x > 4, 'hi', NA)", [None, None, "hi", None]),
        ("as.numeric(factor(g))", [3, 2, 1, nan]),
        ("as.numeric(as.character(factor(k)))", [10, 5, 2, 5]),
        ("as.integer(-x / 2)", [0, -2, -3, nan]),
        ("factor(k, levels = c('5', '2'))", [None, "5", "2", "5"]),
        ("factor(k, labels = c('lo', 'lo', 'hi'))", ["hi", "lo", "lo", "lo"]),
        ("cut(x, 2)", ["(0.994,4]", "(0.994,4]", "(4,7.01]", None]),
        ("cut(x, c(1, 4, 7), include.lowest = TRUE)", ["[1,4]", "[1,4]", "(4,7]", None]),
        ("cut(x, c(1, 4, 7), right = FALSE)", ["[1,4)", "[4,7)", None, None]),
        ("interaction(g, k > 4)", ["b.TRUE", "A.TRUE", "a.FALSE", None]),
        ("I(x - mean(x, na.rm = TRUE))", [-3, 0, 3, nan]),
        ("k.map({10:1, 5:2, 2:3})", [1, 2, 3, 2]),
    ],
)
def test_values(text, expected):
    if all(type(value) in (int, float, np.float64) for value in expected):
        expected = pytest.approx(expected, rel=1e-14, nan_ok=True)
    assert evaluated(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I(x - x[1])", "R counts positions from 1"),
        ("I(x * max(k, 0))", "pmax"),
        ("I(k - mean(x))", "na.rm = TRUE"),
        ("poly(k, 3)", "distinct values"),
        ("poly(k, x, degree = 2)", "one variable"),
        ("ns(k, knots = 10)", "strictly between 2 and 10"),
        ("relevel(factor(k), 5)", "level in quotes"),
        ("log(g)", "'g' holds text"),
        ("reorder(g, x)", "reorder, which is not defined"),
        ("is.finite(x)", "not defined"),
        ("log(z)", "no column 'z'"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(ValueError, match=cause):
        wm.fit(f"k ~ {text}", DATA)


def test_text_levels_sort_as_in_an_english_locale():
    levels = ["<2", ">3", "1", "a", "B", "c", "é", "f"]  # R's sort()
    data = pd.DataFrame({"g": levels[::-1] * 2, "y": np.arange(16) ** 2})
    assert list(wm.fit("y ~ 0 + g", data).params.index) == [f"g[{level}]" for level in levels]


def test_the_callers_functions_and_numbers_are_found():
    T, c, trees = 4, 70, wm.load("trees")  # noqa: F841

    def hinge(x):
        return np.maximum(x, 0)

    ours = wm.fit("volume ~ I(girth / T) + hinge(height - c)", trees)
    plain = trees.assign(a=trees.girth / 4, b=hinge(trees.height - 70))
    assert ours.params.to_numpy() == pytest.approx(wm.fit("volume ~ a + b", plain).params)


@pytest.mark.parametrize(
    "term",
    [
        *["scale(Temp)", "center(Temp)", "poly(Temp, 3)", "ns(Temp, 3)", "bs(Temp, 5)"],
        *["cut(Temp, 3)", "cut(Temp, quantile(Temp), include.lowest = TRUE)", "C(Month, Sum)"],
        *["as.numeric(factor(Month))", "relevel(factor(Month), 3)", "ordered(Month)"],
        *["factor(Month, labels = 1:5)", "interaction(Month, Day > 15)", "I(Temp / sd(Temp))"],
    ],
)
def test_a_row_alone_is_predicted_as_it_was_among_the_rest(term):
    air = wm.load("airquality")
    fit = wm.fit(f"Wind ~ {term}", air)
    assert fit.predict(air.iloc[[100]])[100] == pytest.approx(fit.fittedvalues[100], rel=1e-10)
    assert wm.fit(fit.formula, air).params.equals(fit.params)


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("I(Month - Month.mean())", "depends on the other rows"),
        ("factor(Month)", "not fitted to: 12"),
        ("factor(Month, labels = 1:5)", "not fitted to"),
        ("as.numeric(factor(Month))", "not fitted to"),
    ],
)
def test_a_prediction_that_would_be_wrong_is_refused(term, cause):
    with pytest.raises(ValueError, match=cause):
        wm.fit(f"Wind ~ {term}", wm.load("airquality")).predict({"Month": [12]})
