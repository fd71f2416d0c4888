import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import whichmodel as wm


def own_table(fit):
    return pd.concat([fit.params, fit.bse, fit.pvalues, fit.conf_int()], axis=1)


@pytest.mark.parametrize("use_t", [True, False])
def test_a_robust_covariance_is_kept(data, use_t):
    options = {"cov_type": "cluster", "cov_kwds": {"groups": data["w"]}, "use_t": use_t}
    theirs = smf.ols("y ~ x + k", data).fit(**options)
    for fit in (theirs, wm.fit("y ~ x + k", data).model.fit(**options)):
        assert np.allclose(wm.coefficients(fit), own_table(theirs))


def test_a_fit_from_statsmodels_gives_its_own_table(data):
    fit = smf.logit("won ~ x", data).fit(disp=False)
    assert np.allclose(wm.coefficients(fit), own_table(fit))


def test_a_random_intercept_gives_the_fits_own_intervals():
    fit = wm.fit("score ~ age + (1 | prof_id)", wm.load("evals"))
    assert np.allclose(
        wm.coefficients(fit).drop(columns="std_error"), own_table(fit).iloc[:, [0, 2, 3, 4]]
    )


def test_an_odds_ratio_is_that_of_the_table_of_counts():
    births = wm.load("birthwt")
    (a, b), (c, d) = pd.crosstab(births["smoke"], births["low"]).to_numpy()
    table = wm.coefficients(wm.fit("low ~ smoke", births, family="binomial"), exponentiate=True)
    woolf = np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    assert table.loc["smoke", ["estimate", "std_error"]].tolist() == pytest.approx(
        [a * d / (b * c), woolf]
    )


def test_a_logged_response_gives_a_ratio_of_geometric_means(data):
    means = np.log(data["y"]).groupby(data["won"]).mean()
    table = wm.coefficients(wm.fit("log(y) ~ won", data), exponentiate=True)
    assert table.loc["won", "estimate"] == pytest.approx(np.exp(means[1] - means[0]))


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("won ~ x", None),
        ("log10(y) ~ x", None),
        ("log(y, 2) ~ x", None),
        ("y ~ x", "gamma"),
        ("won ~ x", sm.families.Binomial(sm.families.links.Probit())),
    ],
)
def test_what_is_no_log_ratio_is_not_exponentiated(data, formula, family):
    with pytest.raises(ValueError, match="not logarithms of ratios"):
        wm.coefficients(wm.fit(formula, data, family=family), exponentiate=True)


def test_a_selected_fit_is_warned_of(data):
    with pytest.warns(wm.ModelWarning, match="A search chose this model.*split_inference"):
        wm.coefficients(wm.step("y ~ x + g", data).fit)


def test_overdispersion_is_warned_of():
    counts = pd.DataFrame({"y": np.random.default_rng(0).negative_binomial(1, 0.2, 200)})
    with pytest.warns(wm.ModelWarning, match="negative_binomial"):
        wm.coefficients(wm.fit("y ~ 1", counts, family="poisson"))


def test_a_formula_is_refused():
    with pytest.raises(TypeError, match=r"wm\.fit\(formula, data\)"):
        wm.coefficients("y ~ x")
