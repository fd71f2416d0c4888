"""What R's stored cases do not reach: the limits of theta, the loss, and statsmodels' own fits."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import whichmodel as wm

NB = {"family": "negative_binomial"}


def counts(seed, n=150, theta=1.0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "u", "v"])
    return table.assign(
        y=random.poisson(3 * np.exp(table.x / 2) * random.gamma(theta, 1 / theta, n))
    )


def test_without_overdispersion_it_is_the_poisson_fit_and_says_so():
    data = counts(0).assign(y=np.random.default_rng(0).binomial(6, 0.5, 150))
    with pytest.warns(wm.ModelWarning, match="theta is infinite and this is the Poisson fit"):
        fit = wm.fit("y ~ x", data, **NB)
        aic = wm.aic(fit)
    with pytest.warns(wm.ModelWarning, match="theta is infinite"):
        models = wm.all_subsets("y ~ x + u", data, **NB).table
    poisson = smf.glm("y ~ x", data, family=sm.families.Poisson()).fit(tol=1e-13)
    assert fit.bse.tolist() == pytest.approx(poisson.bse.tolist())
    assert aic == pytest.approx(poisson.aic + 2)
    assert models.set_index("terms")["aic"].to_dict()[("x",)] == pytest.approx(aic)


def test_one_huge_count_that_poisson_fits_exactly_does_not_hide_the_rest():
    data = counts(1, n=60).assign(lone=np.arange(60) == 0)
    data.loc[0, "y"] = 100_000
    fit = wm.fit("y ~ x + lone", data, **NB)
    assert wm.loglik(fit) > wm.loglik(wm.fit("y ~ x + lone", data, family="poisson")) + 10


def test_a_level_with_no_events_is_reported_as_separation():
    data = counts(2).assign(g=list("abc") * 50)
    data.loc[data.g == "c", "y"] = 0
    with pytest.warns(wm.ModelWarning, match="separation"):
        fit = wm.fit("y ~ x + g", data, **NB)
    rest = wm.fit("y ~ x + g", data[data.g != "c"], **NB)
    assert fit.family.alpha == pytest.approx(rest.family.alpha, rel=1e-4)


def test_held_out_losses_are_log_probabilities_so_any_two_thetas_compare():
    data, train, test = counts(3), np.arange(100), np.arange(100, 150)
    fit, y = wm.fit("y ~ x", data.iloc[train], **NB), data.y.iloc[test]
    theta, mu = 1 / fit.family.alpha, fit.predict(data.iloc[test])
    losses = 2 * (stats.poisson.logpmf(y, y) - stats.nbinom.logpmf(y, theta, theta / (theta + mu)))
    checked = wm.cross_validate(wm.fit("y ~ x", data, **NB), folds=[(train, test)])
    assert checked.error == pytest.approx(losses.mean())


def test_the_best_of_a_size_has_the_highest_likelihood():
    data = counts(4)
    logliks = {name: wm.loglik(wm.fit(f"y ~ {name}", data, **NB)) for name in "xuv"}
    best = wm.best_subsets("y ~ .", data, **NB).of_size(1)
    assert best.terms == (max(logliks, key=logliks.get),)


def test_a_pickled_fit_keeps_its_theta():
    fit = wm.fit("y ~ x", counts(5), **NB)
    assert pickle.loads(pickle.dumps(fit)).bse.tolist() == fit.bse.tolist()


def test_statsmodels_own_fit_is_read_with_its_exposure():
    data = counts(6).assign(time=np.linspace(1, 2, 150))
    theirs = smf.negativebinomial("y ~ x + u", data, exposure=data.time).fit(disp=0)
    assert wm.aic(theirs) == pytest.approx(theirs.aic)
    smaller = smf.negativebinomial("y ~ u", data, exposure=data.time).fit(disp=0)
    assert wm.drop1(theirs)["aic"]["x"] == pytest.approx(smaller.aic)


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ModelWarning")
def test_statsmodels_other_negative_binomials_are_refused():
    data, fixed = counts(7), sm.families.NegativeBinomial(alpha=0.5)
    with pytest.raises(ValueError, match="holds its alpha fixed"):
        wm.aic(smf.glm("y ~ x", data, family=fixed).fit())
    with pytest.raises(ValueError, match="family='negative_binomial'"):
        wm.fit("y ~ x", data, family=fixed)
    with pytest.raises(ValueError, match="only loglike_method='nb2'"):
        wm.aic(smf.negativebinomial("y ~ x", data, loglike_method="nb1").fit(disp=0))
    unfinished = smf.negativebinomial("y ~ x", data).fit([0, 0, 3], maxiter=1, disp=0)
    with pytest.raises(ValueError, match="did not converge"):
        wm.aic(unfinished)


@pytest.mark.parametrize("family", ["negative_binomial", "quasipoisson"])
def test_intervals_cover_on_overdispersed_counts(family):
    ends = (wm.fit("y ~ x + u", counts(seed), family=family).conf_int() for seed in range(150))
    assert 0.9 <= np.mean([end[0]["u"] < 0 < end[1]["u"] for end in ends]) <= 0.99
