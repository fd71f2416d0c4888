"""Formulas expand to the terms that R's terms() gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichmodel import ModelWarning
from whichmodel.stats.formula import parse
from whichmodel.stats.formula.parsing import locate

COLUMNS = ["y", "a", "b", "c", "d.e", "f g"]


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("y ~ .", "y ~ a + b + c + d.e + `f g`"),
        ("log(y) ~ . - b - `f g`", "log(y) ~ a + c + d.e"),
        ("cbind(y, a) ~ . - d.e", "cbind(y, a) ~ b + c + `f g`"),
        ("y ~ (a + b + c)^2", "y ~ a + b + c + a:b + a:c + b:c"),
        ("y ~ a:b + c + a", "y ~ c + a + a:b"),
        ("y ~ a * b + b:a", "y ~ a + b + a:b"),
        ("y ~ a * b - b:a", "y ~ a + b"),
        ("y ~ a / b / c", "y ~ a + a:b + a:b:c"),
        ("y ~ (a + b) / c", "y ~ a + b + a:b:c"),
        ("y ~ a %in% b", "y ~ a:b"),
        ("y ~ a %in% (b + c)", "y ~ a:b:c"),
        ("y ~ a * b %in% c", "y ~ a + b:c + a:b:c"),
        ("y ~ a + a^2", "y ~ a"),
        ("y ~ -1 + a", "y ~ 0 + a"),
        ("y ~ 0 + a + 1", "y ~ a"),
        ("y ~ offset(b) + a", "y ~ a + offset(b)"),
        ("y ~ log(a) + np.log(a) + I(b^2) + I(b ** 2)", "y ~ log(a) + I(b^2)"),
        ("y ~ C(a) + factor(a) + as.factor(a)", "y ~ C(a)"),
        ("y ~ splines::ns(a, 2)", "y ~ ns(a, 2)"),
        ("y ~ a +\n  b", "y ~ a + b"),
    ],
)
def test_expansion(text, expanded):
    assert str(parse(text, COLUMNS)) == expanded


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a + b", "needs a response"),
        ("~ a", "needs a response"),
        (". ~ . - a", "update"),
        ("log(.) ~ .", "update"),
        ("y ~ a + (a | b)", "not supported"),
        ("y ~ (a > 1) * b", "comparison in I"),
        ("y ~ a^0.5", "whole number"),
        ("y ~ 2 * a", "I\\(|scaling"),
        ("y ~ (a - 1):b", "outside the brackets"),
        ("y ~ (a + b", "Cannot read"),
        ("d$y ~ a", "without its table"),
        ("y ~ " + " * ".join(f"x{i}" for i in range(30)), "5,000 terms"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text, COLUMNS)


def test_the_response_is_dropped_from_the_right():
    with pytest.warns(ModelWarning, match="response y is on the right"):
        assert parse("y ~ a + y").labels == ("a",)


@pytest.mark.parametrize("name", ["b:log(a)", "np.log(a) : b", "~ b:log(a)", "y ~ log(a):b"])
def test_a_term_is_found_in_any_spelling(name):
    assert locate(parse("y ~ log(a) * b", COLUMNS), name, "keep") == [2]


RIGHT_SIDES = st.recursive(
    st.sampled_from(["a", "b", "log(c)", "d.e", "`f g`", "I(a^2)"]),
    lambda side: st.builds("({} {} {})".format, side, st.sampled_from([*"+*:/", "%in%"]), side),
    max_leaves=6,
)


@given(st.sampled_from(["", "0 + ", "offset(c) + "]), RIGHT_SIDES)
def test_a_formula_reads_back_as_itself(start, right):
    formula = parse(f"y ~ {start}{right}", COLUMNS)
    assert parse(str(formula), COLUMNS) == formula
