import numpy as np
import pytest

import whichmodel as wm


def test_drop1_equals_brute_force(problem):
    full = tuple(problem.terms)
    for criterion in problem.criteria:
        expected = {
            t: problem.scores[m][criterion]
            for t, m in [("<none>", full), *problem.neighbours(full)[0]]
        }
        found = wm.drop1(problem.fit, criterion=criterion)[criterion]
        assert found.tolist() == pytest.approx(list(expected.values()))
        assert found.index.tolist() == list(expected)


def test_add1_equals_brute_force(problem):
    small = tuple(problem.terms[:2])
    fit = wm.step(problem.fit, keep=small, margin=1e6).fit
    expected = {
        t: problem.scores[m]["aic"] for t, m in [("<none>", small), *problem.neighbours(small)[1]]
    }
    assert wm.add1(fit, problem.fit)["aic"].to_dict() == pytest.approx(expected)


def test_add1_scores_on_the_rows_of_the_largest_model(table):
    table.loc[:9, "z"] = np.nan
    with pytest.warns(wm.ModelWarning, match="other rows"):
        found = wm.add1(wm.fit("y ~ x", table), wm.fit("y ~ x + z", table))
    assert found.loc["<none>", "rss"] == pytest.approx(
        np.polyfit(table.x[10:], table.y[10:], 1, full=True)[1][0]
    )


@pytest.mark.parametrize(
    ("small", "message"),
    [
        ("y ~ v", "not a term of the largest"),
        ("u ~ x", "not a submodel"),
        ("y ~ 0 + x", "not a submodel"),
    ],
)
def test_add1_refuses_a_model_that_is_not_nested(table, small, message):
    with pytest.raises(ValueError, match=message):
        wm.add1(wm.fit(small, table), wm.fit("y ~ x + z", table))


def test_add1_refuses_other_weights(table):
    with pytest.raises(ValueError, match="different weights"):
        wm.add1(wm.fit("y ~ x", table, weights="w"), wm.fit("y ~ x + z", table))
