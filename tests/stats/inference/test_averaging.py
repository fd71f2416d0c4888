import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import whichmodel as wm


@pytest.mark.parametrize(("response", "family"), [("bwt", None), ("low", "binomial")])
def test_it_equals_the_formulas_applied_to_statsmodels_fits(response, family):
    data = wm.load("birthwt")
    models = wm.all_subsets(
        f"{response} ~ race + lwt * smoke", data, family=family, criterion="bic"
    )
    formulas = [" + ".join([f"{response} ~ 1", *terms]) for terms in models.table["terms"]]
    fits = [
        smf.glm(f, data, family=sm.families.Binomial()).fit(tol=1e-13)
        if family
        else smf.ols(f, data).fit()
        for f in formulas
    ]
    bic = np.array([np.log(189) * len(fit.params) - 2 * fit.llf for fit in fits])
    w = np.exp((bic.min() - bic) / 2) / np.exp((bic.min() - bic) / 2).sum()
    b, se = pd.DataFrame([fit.params for fit in fits]), pd.DataFrame([fit.bse for fit in fits])
    for result in [wm.average(models), wm.average(fits[::-1], criterion="bic")]:
        for name in b:
            for table, weights in [(result.table, w), (result.conditional, w * b[name].notna())]:
                mean = np.average(b[name].fillna(0), weights=weights)
                variance = np.average(
                    se[name].fillna(0) ** 2 + (b[name].fillna(0) - mean) ** 2, weights=weights
                )
                assert table.loc[name, ["estimate", "std_error"]].tolist() == pytest.approx(
                    [mean, variance**0.5]
                )
        assert result.term_weights["race"] == pytest.approx(w[b["race[T.black]"].notna()].sum())
        new = data.tail(5)
        assert np.allclose(result.predict(new), w @ np.array([fit.predict(new) for fit in fits]))
        assert np.allclose(result.predict().tail(5), result.predict(new))
        size = len(result.confidence_set(0.9))
        assert w[: size - 1].sum() < 0.9 <= w[:size].sum()


def test_one_model_averages_to_its_own_intervals():
    fit = smf.ols("y ~ x1 + x2", wm.load("cement")).fit()
    assert np.allclose(wm.average([fit], level=0.9).table[["ci_low", "ci_high"]], fit.conf_int(0.1))


def test_spellings_of_one_coefficient_are_pooled():
    trees = wm.load("trees")
    fits = [
        wm.fit(f"volume ~ {terms}", trees)
        for terms in ["log(girth) * height", "height * np.log(girth)"]
    ]
    assert np.allclose(wm.average(fits).table["estimate"], fits[0].params)


def test_a_conditional_average_survives_weights_that_underflow():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(900, 3)), columns=["x", "z", "y"]).eval("y = y + 30 * x")
    fits = [wm.fit("y ~ x", data), wm.fit("y ~ z", data)]
    assert wm.average(fits).conditional.loc["z", "estimate"] == pytest.approx(fits[1].params["z"])


def test_coefficients_with_different_meanings_are_refused():
    data = wm.load("birthwt")
    plain, probit = (
        wm.fit("bwt ~ race + lwt", data),
        sm.families.Binomial(sm.families.links.Probit()),
    )
    for models, message in [
        ([plain, wm.fit("bwt ~ lwt", data.assign(lwt=data.lwt / 2))], "lwt has different values"),
        (
            [plain, wm.fit("bwt ~ race", data.assign(race=data.race.astype(str)))],
            "race has different",
        ),
        (
            [wm.fit("low ~ age", data, family=probit), wm.fit("low ~ 1", data, family="binomial")],
            "different links",
        ),
        ([plain, wm.fit("log(bwt) ~ lwt", data)], "different responses"),
        (wm.best_subsets(plain), "Use all_subsets"),
        (wm.all_subsets(plain, criterion="adj_r2"), "criterion must be one of"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            wm.average(models)
