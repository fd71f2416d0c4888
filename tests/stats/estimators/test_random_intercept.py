import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import whichmodel as wm
from whichmodel.stats.messages import DataError, ModelWarning

FORMULA = "y ~ x + size + noise + (1 | school)"


def pupils(seed=0, sizes=(6,) * 12, spread=1.0):
    random = np.random.default_rng(seed)
    school = np.arange(len(sizes)).repeat(sizes)
    size, effect = random.normal(size=(2, len(sizes)))[:, school]
    x, noise, error = random.normal(size=(3, len(school)))
    y = x + 0.5 * size + spread * effect + error
    return pd.DataFrame({"y": y, "x": x, "size": size, "noise": noise, "school": school})


def loglik_by_brute_force(data, columns):
    """The highest normal density, from the whole covariance matrix on a fine grid of ratios."""
    x, y = np.column_stack([np.ones(len(data)), data[columns]]), data["y"].to_numpy()
    together = np.equal.outer(*[data["school"].to_numpy()] * 2)
    eigenvalues, vectors = np.linalg.eigh(together.astype(float))

    def loglik(u):
        roots = np.sqrt(1 + np.expm1(u) * eigenvalues.round(9))
        whitened = (vectors / roots).T
        rss = np.linalg.lstsq(whitened @ x, whitened @ y)[1][0]
        return -len(y) / 2 * (np.log(2 * np.pi * rss / len(y)) + 1) - np.log(roots).sum()

    grid = np.linspace(0, 20, 101)
    best = max(grid, key=loglik)
    bounds = (max(best - 0.2, 0), best + 0.2)
    found = optimize.minimize_scalar(lambda u: -loglik(u), bounds=bounds, options={"xatol": 1e-9})
    return max(-found.fun, loglik(0))


@settings(max_examples=20)
@given(
    st.integers(0, 999),
    st.lists(st.integers(1, 9), min_size=2, max_size=9),
    st.sampled_from([0, 0.3, 1, 30, 1000]),
)
def test_every_submodel_reaches_the_highest_likelihood(seed, sizes, spread):
    data = pupils(seed, [*sizes, 8], spread)
    table = wm.all_subsets("y ~ x + size + (1 | school)", data, criterion="aic").table
    for terms, aic in zip(table["terms"], table["aic"], strict=True):
        expected = 2 * (len(terms) + 3) - 2 * loglik_by_brute_force(data, list(terms))
        assert aic == pytest.approx(expected, abs=1e-6)
        assert wm.fit(" + ".join(["y ~ (1 | school)", *terms]), data).aic == pytest.approx(aic)


@pytest.mark.parametrize("size", [3, 12])
def test_the_higher_of_two_maxima_is_found(size):
    """The slope between the schools is opposite to that within them, so each has a maximum."""
    data = pupils(sizes=[size] * 10)
    data["y"] = 30 * data["size"] - data["x"] + 0.3 * data["noise"]
    data["x"] += 30 * data["size"]
    fit = wm.fit("y ~ x + (1 | school)", data)
    assert fit.llf == pytest.approx(loglik_by_brute_force(data, ["x"]), abs=1e-6)


def test_no_variance_between_groups_is_an_answer():
    data = pupils()
    data["y"] -= data.groupby("school")["y"].transform("mean")
    mixed, plain = wm.fit("y ~ noise + (1 | school)", data), wm.fit("y ~ noise", data)
    assert mixed.cov_re.iloc[0, 0] == 0
    assert mixed.params.tolist() == pytest.approx(plain.params.tolist())
    assert wm.aic(mixed) == pytest.approx(wm.aic(plain) + 2)


def test_a_balanced_design_gets_the_exact_t_interval():
    data = pupils(sizes=[5] * 6, spread=2)
    means = data.groupby("school").mean()
    exact = stats.linregress(means["size"], means["y"])
    half_width = stats.t.ppf(0.975, 4) * exact.stderr
    fit = wm.fit("y ~ size + (1 | school)", data)
    ends = [exact.slope - half_width, exact.slope + half_width]
    assert fit.conf_int().loc["size"].tolist() == pytest.approx(ends)
    assert fit.pvalues["size"] == pytest.approx(exact.pvalue)
    row = wm.coefficients(fit).loc["size"]
    assert row[["ci_low", "ci_high", "p_value"]].tolist() == pytest.approx([*ends, exact.pvalue])


def test_intervals_cover_with_six_unequal_groups():
    truth, covered = np.array([0, 1, 0.5, 0]), []
    for seed in range(250):
        ends = wm.fit(FORMULA, pupils(seed, [2, 4, 6, 9, 14, 25])).conf_int()
        covered.append((ends[0] < truth) & (truth < ends[1]))
    assert np.mean(covered, axis=0).tolist() == pytest.approx([0.95] * 4, abs=0.035)


def test_one_group_for_each_treatment_gives_no_p_value():
    fit = wm.fit("y ~ size + x + (1 | school)", pupils(sizes=[20, 20]))
    with pytest.warns(ModelWarning, match="fit every group's mean"):
        assert fit.pvalues.isna().tolist() == [True, True, False]


def test_a_known_group_gets_its_intercept_and_any_other_the_overall_one():
    fit = wm.fit("y ~ x + (1 | school)", pupils())
    overall, own = fit.params["Intercept"], fit.random_effects[3]
    new = pd.DataFrame({"x": 0, "school": [3, 99, np.nan]})
    assert fit.predict(new).tolist() == pytest.approx([overall + own, overall, overall])
    assert fit.predict({"x": 0}).item() == pytest.approx(overall)
    assert fit.predict({"x": 0, "school": "3"}).item() == pytest.approx(overall + own)
    assert (fit.fittedvalues + fit.resid).tolist() == pytest.approx(pupils()["y"].tolist())


def test_the_result_can_be_shown_stored_and_refitted_by_statsmodels():
    fit = wm.fit(FORMULA, pupils())
    assert f"{fit.params['size']:.4f}" in str(fit.summary())
    assert pickle.loads(pickle.dumps(fit)).params.equals(fit.params)
    assert fit.model.fit(reml=False).llf == pytest.approx(fit.llf, abs=1e-5)
    assert "random_effects" in dir(fit)
    with pytest.raises(AttributeError, match="random intercept has no 'rsquared'"):
        _ = fit.rsquared


@pytest.mark.parametrize("term", ["x", "scale(x)"])
def test_a_group_drawn_twice_is_two_groups(term):
    data, drawn = pupils(), [0, 0, 0, 2, 5, 5, 7, 11]
    draws = [data[data["school"] == school].assign(school=i) for i, school in enumerate(drawn)]
    expected = wm.fit(f"y ~ {term} + (1 | school)", pd.concat(draws))
    rows = np.sort(np.concatenate([draw.index for draw in draws]))
    resample = wm.fit(f"y ~ {term} + noise + (1 | school)", data).estimator.take(rows).subset((0,))
    assert resample.loglik(resample.estimate) == pytest.approx(expected.llf)


def test_resampling_keeps_the_groups_whole_by_default():
    full, seen = wm.fit(FORMULA, pupils()), []

    def select(fit):
        seen.append(np.bincount(fit.estimator.groups).tolist())
        return wm.step(fit)

    wm.cross_validate(full, select=select, seed=1)
    wm.split_inference(full, select=select, seed=1)
    wm.stability(full, select=select, repeats=5, seed=1)
    assert {size for sizes in seen for size in sizes} == {6}
    assert len(seen[-1]) == 12


def test_long_identifiers_stay_apart():
    data = pupils()
    fit = wm.fit(FORMULA, data.assign(school=data["school"] + 10**18))
    assert fit.llf == pytest.approx(wm.fit(FORMULA, data).llf)


def test_it_is_compared_with_least_squares_by_likelihood():
    data = pupils()
    plain, mixed = wm.fit("y ~ x", data), wm.fit("y ~ x + (1 | school)", data)
    table = wm.compare({"plain": plain, "mixed": mixed}, test=True)
    statistic = 2 * (loglik_by_brute_force(data, ["x"]) - plain.llf)
    assert table.loc["plain", "aic"] - table.loc["mixed", "aic"] == pytest.approx(statistic - 2)
    assert table["statistic"].dropna().tolist() == pytest.approx([statistic])


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + (1 | one)", "needs two groups or more.*1 values in 72 rows"),
        ("y ~ x + (1 | noise)", "some group with several rows.*72 values in 72 rows"),
        ("size ~ x + (1 | school)", "no variation within the groups"),
    ],
)
def test_groups_that_cannot_support_it_are_refused(formula, message):
    with pytest.raises(DataError, match=message):
        wm.fit(formula, pupils().assign(one="a"))


def test_what_needs_another_model_is_refused():
    data = pupils()
    with pytest.raises(ValueError, match="needs normal errors.*not a binomial GLM"):
        wm.fit("I(y > 0) ~ x + (1 | school)", data, family="binomial")
    with pytest.raises(ValueError, match="no column 'schol'. Did you mean 'school'"):
        wm.fit("y ~ x + (1 | schol)", data)
    for criterion in ["cp", "adj_r2"]:
        with pytest.raises(ValueError, match="random intercept|criterion"):
            wm.step(FORMULA, data, criterion=criterion)
    with pytest.raises(ValueError, match="not a random intercept"):
        wm.selective_inference(wm.step(FORMULA, data, direction="forward"))
