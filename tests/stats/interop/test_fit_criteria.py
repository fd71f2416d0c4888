import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import whichmodel as wm


@pytest.mark.parametrize("make", [wm.fit, lambda formula, data: smf.ols(formula, data).fit()])
def test_the_conventions_follow_their_definitions(make):
    trees = wm.load("trees")
    plain = smf.ols("volume ~ girth * height", trees).fit()
    fit, n, p = make("volume ~ girth * height", trees), 31, 4
    loglik = stats.norm.logpdf(plain.resid, scale=np.sqrt(plain.ssr / n)).sum()
    misfit = n * np.log(plain.ssr / n)
    assert wm.loglik(fit) == pytest.approx(loglik)
    for convention, base, count in [
        ("r", -2 * loglik, p + 1),
        ("statsmodels", -2 * loglik, p),
        ("step", misfit, p),
        ("sleuth", misfit, p + 1),
    ]:
        assert wm.aic(fit, convention=convention) == pytest.approx(base + 2 * count)
        assert wm.bic(fit, convention=convention) == pytest.approx(base + np.log(n) * count)
        assert wm.aicc(fit, convention=convention) == pytest.approx(base + 2 * count + 60 / 25)


def test_cp_uses_the_full_models_variance():
    cement = wm.load("cement")
    small, full = (smf.ols(f, cement).fit() for f in ["y ~ x1", "y ~ x1 + x2 + x3 + x4"])
    assert wm.cp(small, full) == pytest.approx(small.ssr / full.scale - 13 + 4)
    assert wm.cp(full, full) == pytest.approx(5)
    with pytest.raises(ValueError, match=r"cp\(smaller, full\)"):
        wm.cp(full, small)
    with pytest.raises(ValueError, match="different rows"):
        wm.cp(wm.fit("y ~ x1", cement[1:]), full)
    with pytest.raises(ValueError, match="different responses"):
        wm.cp(wm.fit("log(y) ~ x1", cement), full)


def test_aicc_is_infinite_without_spare_rows():
    cement = wm.load("cement")
    assert wm.aicc(wm.fit("y ~ x1 + x2", cement.head(5))) == np.inf
    assert np.isfinite(wm.aicc(wm.fit("y ~ x1 + x2", cement.head(6))))


@pytest.mark.parametrize(
    "formula", ["I(2 * x1 + x2) ~ x1 + x2", "I(0 * y + 7) ~ x1", "I(0 * y) ~ x1"]
)
@pytest.mark.parametrize("criterion", [wm.loglik, wm.aic, wm.aicc, wm.bic])
def test_a_perfect_fit_is_refused(criterion, formula):
    with pytest.raises(ValueError, match="perfect fit"):
        criterion(wm.fit(formula, wm.load("cement")))


def test_bad_arguments_are_named():
    fit = wm.fit("low ~ age", wm.load("birthwt"), family="binomial")
    with pytest.raises(ValueError, match="convention must be one of"):
        wm.aic(fit, convention="R")
    with pytest.raises(ValueError, match="least squares only"):
        wm.aic(fit, convention="sleuth")
    with pytest.raises(TypeError, match=r"Pass its \.fit"):
        wm.aic(wm.step(fit))
