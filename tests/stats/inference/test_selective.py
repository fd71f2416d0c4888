import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import whichmodel as wm
from whichmodel.stats.inference.truncated import Truncated, allowed

FORMULA = "y ~ x * g + z + u + v + z:u"


def random_table(seed, n=40):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, 4)) + rng.normal(size=(n, 1))
    data = pd.DataFrame(x, columns=list("xzuv")).assign(
        g=np.resize(list("abc"), n), w=rng.uniform(0.5, 2, n)
    )
    return data.assign(y=0.5 * data.x + 0.5 * (data.g == "b") + rng.normal(size=n))


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
@pytest.mark.parametrize(
    ("seed", "criterion"), list(enumerate(["aic", "aicc", "bic", "cp", "adj_r2"]))
)
def test_the_truncation_set_is_where_the_search_takes_the_same_path(direction, seed, criterion):
    data = random_table(seed + 10 * len(direction))
    options = {"direction": direction, "criterion": criterion, "weights": "w"}
    options |= {
        "forward": {"keep": "v"},
        "both": {"margin": 0.004 if criterion == "adj_r2" else 0.7},
    }.get(direction, {})

    def path(y):
        return wm.step(FORMULA, data.assign(y=y), **options).path["term"].tolist()

    chosen, original = wm.step(FORMULA, data, **options), path(data.y)
    result, fit = (
        wm.selective_inference(chosen),
        smf.wls(chosen.formula, data, weights=data.w).fit(),
    )
    x = pd.DataFrame(fit.model.exog, columns=fit.params.index)
    for name in result.table.index[-2:]:
        covariance, intervals = fit.normalized_cov_params[name], result.truncation[name]
        line = x @ covariance / covariance[name]
        estimate, error = fit.params[name], fit.bse[name]
        ends = intervals[np.abs(intervals - estimate) < 1e3 * error]
        for value in [
            *(ends - 1e-5 * error),
            *(ends + 1e-5 * error),
            *(estimate + error * np.array([-30, -4, -1, 1, 4, 30])),
        ]:
            inside = ((intervals[:, 0] < value) & (value < intervals[:, 1])).any()
            assert (path(data.y + (value - estimate) * line) == original) == inside


def test_with_nothing_to_choose_it_is_the_usual_z_test():
    data = random_table(0)
    fit = smf.ols("y ~ x + z", data).fit(use_t=False)
    table = wm.selective_inference(wm.step(fit, keep=["x", "z"]), level=0.9).table
    assert np.allclose(table["p_value"], fit.pvalues)
    assert np.allclose(table[["ci_low", "ci_high"]], fit.conf_int(0.1))


def test_a_duplicate_column_changes_nothing():
    data = random_table(1).assign(twin=lambda d: 2 * d.x)
    plain, doubled = (
        wm.selective_inference(wm.step(f, data, direction="forward")).table
        for f in ["y ~ x + z + v", "y ~ x + twin + z + v"]
    )
    pd.testing.assert_frame_equal(plain, doubled, rtol=1e-5)


@pytest.mark.parametrize(
    ("low", "high", "mean"),
    [(-1, 2, 0.3), (-0.1, np.inf, -35), (-0.5, 0.02, 300), (-np.inf, np.inf, -30)],
)
def test_tails_agree_with_scipy(low, high, mean):
    normal, ours = (
        stats.truncnorm(low - mean, high - mean, loc=mean),
        Truncated(np.array([[low, high]])),
    )
    assert ours.p_value(mean) == pytest.approx(
        2 * min(normal.cdf(0), normal.sf(0)), rel=1e-7, abs=0
    )
    for limit, share in zip(ours.limits(0.95), [0.975, 0.025], strict=True):
        assert stats.truncnorm(low - limit, high - limit, loc=limit).cdf(0) == pytest.approx(share)


def test_an_estimate_on_the_edge_has_an_unbounded_interval():
    assert Truncated(np.array([[-1e-4, np.inf]])).limits(0.95)[0] == -np.inf


@pytest.mark.parametrize("seed", range(40))
def test_inequalities_are_solved(seed):
    rng = np.random.default_rng(seed)
    a = -rng.exponential(size=4) * rng.choice([1, 1, 0, -0.01], 4)
    b, c = rng.normal(size=4), -rng.exponential(size=4)
    grid, intervals = np.linspace(-60, 60, 4001)[:, None], allowed(a, b, c)
    inside = ((intervals[:, 0] <= grid) & (grid <= intervals[:, 1])).any(axis=1)
    assert np.array_equal(inside, (a * grid**2 + 2 * b * grid + c <= 0).all(axis=1))


def test_what_is_outside_its_assumptions_is_refused():
    data = random_table(0).assign(b=lambda d: d.y > 0, h=np.resize(list("pq"), 40))
    for chosen, options, message in [
        (wm.best_subsets(FORMULA, data).best(), {}, "result of wm.step"),
        (wm.step("b ~ x", data, family="binomial"), {}, "needs least squares"),
        (wm.step("b ~ x", data), {}, "two values"),
        (wm.step("y ~ 0 + g + h", data), {}, "Give the model an intercept"),
        (wm.step("y ~ x + I(y^2)", data), {}, "computed from the response"),
        (wm.step("y ~ x", data), {"sigma": 0}, "sigma must be a positive"),
        (wm.step(FORMULA, data.head(9), direction="forward", criterion="aicc"), {}, "Pass sigma="),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            wm.selective_inference(chosen, **options)


@pytest.mark.parametrize("criterion", ["aic", "cp", "adj_r2"])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_responses_unit_changes_no_p_value(criterion, unit):
    data = random_table(2)
    plain, scaled = (
        wm.selective_inference(wm.step(FORMULA, table, criterion=criterion)).table["p_value"]
        for table in (data, data.assign(y=data.y * unit))
    )
    assert np.allclose(plain, scaled)
