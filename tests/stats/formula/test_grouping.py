import pytest

from whichmodel.stats.formula import parse

COLUMNS = ["y", "x", "g", "a b"]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("y ~ (1|g)", "y ~ 1 + (1 | g)"),
        ("y ~ (1 | g) + x - 1", "y ~ 0 + x + (1 | g)"),
        ("y ~ x + ( 1 | `a b` ) + g", "y ~ x + g + (1 | `a b`)"),
        ("y ~ . + (1 | g)", "y ~ x + `a b` + (1 | g)"),
        ("y ~ x + (1 | interaction(g, x))", "y ~ x + (1 | interaction(g, x))"),
        ("y ~ I(x | g)", "y ~ I(x | g)"),
    ],
)
def test_a_group_is_read_and_written_back(text, written):
    assert str(parse(text, COLUMNS)) == written == str(parse(written, COLUMNS))


@pytest.mark.parametrize(
    "right",
    [
        *["(x | g)", "(1 + x | g)", "(0 + x | g)", "(1 || g)", "x + 1 | g", "x | g", "(1 | )"],
        *["(1 | g) + (1 | x)", "(1 | g/x)", "(1 | g:x)", "x * (1 | g)", "(1 | g):x", "x - (1 | g)"],
        "(x + (1 | g) + g)^2",
    ],
)
def test_other_random_terms_are_refused(right):
    with pytest.raises(ValueError, match=r"The only random term is one intercept"):
        parse(f"y ~ {right}", COLUMNS)
