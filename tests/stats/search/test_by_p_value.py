import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whichmodel as wm


def p_value(problem, smaller, larger):
    """From statsmodels' fits of the two models."""
    small, large = problem.scores[smaller], problem.scores[larger]
    fall, df = small["deviance"] - large["deviance"], large["p"] - small["p"]
    if "cp" not in problem.criteria:
        return stats.chi2.sf(fall, df)
    error_df = problem.fit.nobs - large["p"]
    return stats.f.sf(fall / df / (large["deviance"] / error_df), df, error_df)


@pytest.mark.parametrize("alpha", [0.02, 0.3])
def test_a_two_way_search_equals_brute_force(problem, alpha):
    start = model = (problem.terms[1],)
    path = []
    while True:
        drops, adds = problem.neighbours(model)
        drops = [(p_value(problem, after, model), term, after) for term, after in drops]
        adds = [(p_value(problem, model, after), term, after) for term, after in adds]
        if drops and max(drops)[0] > alpha:
            p, term, model = max(drops)
        elif adds and min(adds)[0] < alpha:
            p, term, model = min(adds)
        else:
            break
        path.append((term, pytest.approx(p, rel=1e-5)))
    found = wm.step(problem.fit, criterion="p", alpha=alpha, direction="both", start=start)
    assert list(zip(found.path["term"], found.path["p_value"], strict=True))[1:] == path
    assert found.terms == model


def test_a_search_that_would_go_round_in_a_circle_ends():
    # With orthogonal terms and 8 rows, these sums of squares make x enter, then poly(z, 3); then
    # x leaves, as its test has lost degrees of freedom; then so would poly(z, 3).
    z = np.arange(8.0)
    basis = np.linalg.qr(np.vander(z, 8, increasing=True))[0]
    for x_sum, z_sum, overlap in np.random.default_rng(0).uniform(0, [9, 9, 1], size=(5000, 3)):
        x = overlap * basis[:, 1] + basis[:, 4]
        y = x_sum**0.5 * basis[:, 4] + z_sum**0.5 * basis[:, 2] + 2 * basis[:, 1] + basis[:, 5]
        total, with_x, with_z = y @ y, y @ y - (x @ y) ** 2 / (x @ x), x_sum + 1
        tests = [(total, with_x, 1, 6), (with_x, 1, 3, 3), (with_z, 1, 1, 3), (total, with_z, 3, 4)]
        p = [stats.f.sf((a - b) / df / (b / rest), df, rest) for a, b, df, rest in tests]
        if max(p[:2]) < min(p[2:]):
            break
    else:
        pytest.fail("No data made a circle.")
    data, alpha = pd.DataFrame({"x": x, "z": z, "y": y}), (max(p[:2]) + min(p[2:])) / 2
    with pytest.warns(wm.ModelWarning, match="round in a circle"):
        found = wm.step(
            "y ~ x + poly(z, 3)", data, criterion="p", alpha=alpha, direction="both", start=[]
        )
    assert found.path["action"].tolist() == ["start", "add", "add", "drop"]


def test_of_p_values_too_small_to_store_the_stronger_term_enters_first():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 20_000))
    data = pd.DataFrame({"x": x, "z": z, "y": x + 2 * z + noise})
    found = wm.step("y ~ x + z", data, criterion="p", direction="forward")
    assert found.tables[0].loc[["+ x", "+ z"], "p_value"].eq(0).all()
    assert found.path["term"].tolist() == ["", "z", "x"]


def test_a_term_that_adds_no_rank_has_no_test_and_goes_first(table):
    with pytest.warns(wm.ModelWarning, match="aliased"):
        found = wm.step("y ~ x + twin + z", table.assign(twin=table.x), criterion="p")
    assert found.path.loc[1, "term"] == "twin"
    assert np.isnan(found.path.loc[1, "p_value"])


def test_a_forward_search_leaves_a_degree_of_freedom():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 21))).add_prefix("x")
    with pytest.warns(wm.ModelWarning, match="ran out of rows"):
        found = wm.step("x0 ~ .", data, criterion="p", alpha=0.9, direction="forward")
    assert len(found.terms) == 6


def test_the_result_shows_its_p_values(table):
    found = wm.step("y ~ x + z + u + v + g", table, criterion="p", alpha=0.1, keep="v")
    assert "by p-value, with alpha = 0.1," in repr(found)
    assert "v" in found.terms
    assert found.tables[0].columns.tolist() == ["df", "sum_sq", "rss", "statistic", "p_value"]
    assert found.tables[0].index[0] == f"- {found.path.loc[1, 'term']}"
    drawn = {line.get_label(): line.get_ydata() for line in found.plot().lines}
    np.testing.assert_array_equal(drawn["Path taken"], found.path["p_value"])
    assert list(drawn["alpha = 0.1"]) == [0.1, 0.1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0.1}, "Add criterion='p'"),
        ({"criterion": "p", "alpha": 5}, "alpha must be a number between 0 and 1"),
        ({"criterion": "p", "margin": 2}, "lower alpha"),
        ({"criterion": "p", "penalty": 3}, "cannot go with criterion='p'"),
    ],
)
def test_options_that_do_not_go_together_are_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        wm.step("y ~ x + z", table, **options)


def test_selective_inference_refuses_it(table):
    with pytest.raises(ValueError, match="split_inference"):
        wm.selective_inference(wm.step("y ~ x + z", table, criterion="p"))
