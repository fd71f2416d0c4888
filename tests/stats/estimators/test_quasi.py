"""The quasi families beyond R's stored cases, and statsmodels' way of asking for them."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Binomial, Poisson

import whichmodel as wm

QUASI = {"family": "quasipoisson"}


def theirs(formula, data, **options):
    return smf.glm(formula, data, family=Poisson()).fit(tol=1e-13, **options)


def test_a_comparison_uses_the_largest_models_dispersion_in_any_order(data):
    formulas = ["k ~ 1", "k ~ y + g", "k ~ y"]
    c_hat = theirs("k ~ y + g", data, scale="X2").scale
    plain = {formula: theirs(formula, data) for formula in formulas}
    expected = {f: -2 * fit.llf / c_hat + 2 * (len(fit.params) + 1) for f, fit in plain.items()}
    for order in (formulas, formulas[::-1]):
        table = wm.compare({f: wm.fit(f, data, **QUASI) for f in order})
        assert table["aic"].to_dict() == pytest.approx(expected)


def test_what_needs_a_likelihood_is_refused(data):
    fit = wm.fit("k ~ x + g", data, **QUASI)
    for call in (
        wm.bic,
        lambda f: wm.step(f, criterion="bic"),
        lambda f: wm.best_subsets(f).best("bic"),
    ):
        with pytest.raises(ValueError, match="BIC needs a likelihood"):
            call(fit)
    with pytest.raises(ValueError, match="no 'step' convention"):
        wm.aic(fit, convention="step")
    with pytest.raises(ValueError, match="one has a QAIC and the other an AIC"):
        wm.compare({"quasi": fit, "plain": wm.fit("k ~ x + g", data, family="poisson")})
    assert np.isnan([fit.llf, fit.aic]).all()
    assert "Scale" in str(fit.summary())


def test_a_dispersion_that_the_data_cannot_show_is_refused(data):
    with pytest.raises(ValueError, match="cannot be overdispersed"):
        wm.fit("won ~ x", data, family="quasibinomial", weights="w")
    with pytest.raises(ValueError, match="as many coefficients as rows"):
        wm.step("k ~ g", data.head(3), **QUASI)


def test_a_fit_with_pearsons_scale_is_a_quasi_fit(data):
    expected = wm.drop1(wm.fit("k ~ x + g", data, **QUASI))["aic"].tolist()
    ours = wm.fit("k ~ x + g", data, family="poisson").model.fit(scale="X2")
    foreign = theirs("k ~ x + g", data, scale="X2")
    foreign.model.fit()  # which makes the model forget that it was given a scale
    for fit in (ours, foreign):
        assert wm.drop1(fit)["aic"].tolist() == pytest.approx(expected)


def test_pearsons_scale_counts_every_trial(data):
    plain = wm.fit("cbind(k, w) ~ x", data, family="binomial")
    scaled, quasi = plain.model.fit(scale="X2"), wm.fit(plain.formula, data, family="quasibinomial")
    assert scaled.scale == pytest.approx(plain.pearson_chi2 / plain.df_resid)
    assert wm.aic(scaled) == pytest.approx(wm.aic(quasi))


def test_any_other_scale_is_refused(data):
    poisson = wm.fit("k ~ x", data, family="poisson")
    for fit in [
        poisson.model.fit(scale=2.0),
        poisson.model.fit(scale="dev"),
        poisson.model.fit(scale="X2", method="newton"),
        wm.fit("y ~ x", data, family="gamma").model.fit(scale=1.0),
        wm.fit("won ~ x", data, family="binomial").model.fit(scale="X2"),
        smf.glm("k + w ~ x", data, family=Binomial()).fit(scale=3.0),
    ]:
        with pytest.raises(ValueError, match="would be lost"):
            wm.step(fit)


def test_a_refit_by_statsmodels_keeps_the_dispersion(data):
    fit = wm.fit("k ~ x", data, **QUASI)
    assert fit.model.fit(method="newton").bse.tolist() == pytest.approx(fit.bse.tolist())
