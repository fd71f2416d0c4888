"""A result of wm.fit does what statsmodels' own result of the same model does."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Binomial, Gamma, Poisson

import whichmodel as wm

pytestmark = pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ModelWarning")

RIGHT = "g + x + k"
MODELS = {
    "ols": ("y", {}, lambda f, d: smf.ols(f, d).fit()),
    "wls": ("y", {"weights": "w"}, lambda f, d: smf.wls(f, d, weights=d.w).fit()),
    "logistic": (
        "won",
        {"family": "binomial"},
        lambda f, d: smf.glm(f, d, family=Binomial()).fit(tol=1e-13),
    ),
    "trials": (
        "cbind(count, w)",
        {"family": "binomial"},
        lambda f, d: smf.glm(f"count + w ~ {RIGHT}", d, family=Binomial()).fit(tol=1e-13),
    ),
    "poisson": (
        "count",
        {"family": "poisson", "weights": "w"},
        lambda f, d: smf.glm(f, d, family=Poisson(), freq_weights=d.w).fit(tol=1e-13),
    ),
    "gamma": (
        "y",
        {"family": "gamma"},
        lambda f, d: smf.glm(f, d, family=Gamma()).fit(tol=1e-13, use_t=True),
    ),
}


def pair(name, data):
    response, options, theirs = MODELS[name]
    return wm.fit(f"{response} ~ {RIGHT}", data, **options), theirs(f"{response} ~ {RIGHT}", data)


def intervals(fit, new):
    """statsmodels has to be told the new rows' weights."""
    told = type(fit.model) is sm.WLS
    return fit.get_prediction(new, **({"weights": new.w} if told else {})).summary_frame()


def agree(question, ours, theirs):
    np.testing.assert_allclose(question(ours), question(theirs), rtol=1e-5, atol=1e-10)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_answers_as_statsmodels_does(data, name):
    ours, theirs = pair(name, data)
    for question in [
        lambda f: f.summary2().tables[1],
        lambda f: f.conf_int(0.1),
        lambda f: [f.llf, f.aic, f.df_model, f.df_resid, f.nobs, f.scale],
        lambda f: f.resid_pearson,
        lambda f: f.get_prediction().summary_frame(),
        lambda f: intervals(f, data.head(3)),
        lambda f: f.predict({"g": "b", "x": 1, "k": 2}),
        lambda f: f.predict(data.iloc[4].to_dict()),
        lambda f: f.t_test("g[T.b] = g[T.c]").pvalue,
        lambda f: f.t_test_pairwise("g").result_frame["pvalue-hs"],
        lambda f: f.wald_test_terms(scalar=True).table["statistic"],
        lambda f: f.model.fit(cov_type="HC1").bse,
        lambda f: f.model.fit(cov_type="cluster", cov_kwds={"groups": data.w}).bse,
    ]:
        agree(question, ours, theirs)
    assert str(ours.summary().tables[1]) == str(theirs.summary().tables[1])
    assert "No. Observations" in str(ours.summary())
    assert ours.predict(data.iloc[4])[4] == pytest.approx(theirs.fittedvalues[4])
    assert ours.predict(data.iloc[:0]).empty


@pytest.mark.parametrize("name", ["ols", "wls"])
def test_least_squares(data, name):
    ours, theirs = pair(name, data)
    for question in [
        lambda f: [f.rsquared, f.rsquared_adj, f.fvalue, f.condition_number],
        lambda f: sm.stats.anova_lm(f, typ=2),
        lambda f: sm.stats.anova_lm(f, typ=3, robust="hc3"),
        lambda f: f.get_robustcov_results("HC3").pvalues,
        lambda f: f.model.fit(method="qr").params,
    ]:
        agree(question, ours, theirs)


@pytest.mark.parametrize("name", ["ols", "wls"])
def test_a_refit_by_qr_predicts(data, name):
    ours, theirs = (fit.model.fit(method="qr", cov_type="HC1") for fit in pair(name, data))
    agree(lambda f: f.predict(data.tail(4)), ours, theirs)
    agree(lambda f: intervals(f, data.tail(4)), ours, theirs)


@pytest.mark.parametrize("name", ["logistic", "poisson"])
def test_a_glm_that_statsmodels_refits_predicts(data, name):
    ours, theirs = pair(name, data)
    agree(lambda f: f.model.fit(method="newton").predict(data.tail(4)), ours, theirs)
    agree(lambda f: f.model.fit_constrained("k = 0").predict(data.tail(4)), ours, theirs)


@pytest.mark.parametrize("name", ["ols", "wls", "logistic", "trials", "poisson"])
@pytest.mark.parametrize("options", [{}, {"L1_wt": 0}, {"L1_wt": 0.5, "refit": True}])
def test_penalised_fits(data, name, options):
    ours, theirs = (fit.model.fit_regularized(alpha=0.05, **options) for fit in pair(name, data))
    agree(lambda f: f.params, ours, theirs)
    agree(lambda f: f.fittedvalues, ours, theirs)
    agree(lambda f: f.predict(data.tail(4)), ours, theirs)


@pytest.mark.parametrize("formula", ["count ~ x", "count ~ x + offset(log(w))"])
def test_an_offset_may_be_given_with_the_new_rows(data, formula):
    ours = wm.fit(formula, data, family="poisson")
    offset = np.log(data.w) if "offset" in formula else None
    theirs = smf.glm("count ~ x", data, family=Poisson(), offset=offset).fit(tol=1e-13)
    new, given = data[["x"]].tail(3), np.array([1.0, 2.0, 3.0])
    for question in [
        lambda f: f.predict(new, offset=given),
        lambda f: f.predict(new, offset=0.5, which="linear"),
        lambda f: f.predict(new, offset=given, exposure=given),
        lambda f: f.predict(offset=data.x),
        lambda f: f.get_prediction(new, exposure=given).summary_frame(),
    ]:
        agree(question, ours, theirs)
    with pytest.raises(ValueError, match="one for each of the 3 rows"):
        ours.predict(new, offset=[1, 2])
    with pytest.raises(ValueError, match="needs a log link"):
        wm.fit("won ~ x", data, family="binomial").predict(new, exposure=given)


def test_anova_under_either_engine(data, engine):
    ours, theirs = wm.fit("y ~ g * x", data), smf.ols("y ~ g * x", data).fit()
    agree(sm.stats.anova_lm, ours, theirs)
    agree(lambda f: sm.stats.anova_lm(wm.fit("y ~ g", data), f), ours, theirs)
    agree(lambda f: f.t_test("x = 1").pvalue, ours, theirs)


def test_influence_without_refitting_equals_refitting(data):
    ours, theirs = pair("ols", data)
    agree(lambda f: f.get_influence().summary_frame(), ours, theirs)
    agree(lambda f: f.get_influence().cov_ratio, ours, theirs)
    agree(lambda f: f.outlier_test(), ours, theirs)


def test_statsmodels_can_refit_a_glm(data):
    ours, theirs = pair("logistic", data)
    agree(lambda f: f.model.fit_constrained("k = 0").params, ours, theirs)
    agree(lambda f: f.get_influence().summary_frame(), ours, theirs)
    agree(lambda f: [f.null_deviance, *f.get_margeff().margeff], ours, theirs)


def test_predictions_include_the_offset(data):
    ours = wm.fit("count ~ x + offset(log(w))", data, family="poisson")
    theirs = smf.glm("count ~ x", data, family=Poisson(), exposure=data.w).fit(tol=1e-13)
    new = data.tail(3)
    expected = theirs.get_prediction(new, exposure=new.w.to_numpy()).summary_frame()
    np.testing.assert_allclose(ours.get_prediction(new).summary_frame(), expected, rtol=1e-6)
    plain = smf.ols("I(y - w) ~ x", data).fit().get_prediction(new).conf_int(obs=True)
    shifted = wm.fit("y ~ x + offset(w)", data).get_prediction(new).conf_int(obs=True)
    np.testing.assert_allclose(shifted, plain + new[["w"]].to_numpy())


@pytest.mark.parametrize("family", [None, "gamma"])
def test_pickling_keeps_the_transformations_and_the_covariance(data, family):
    fit = wm.fit("y ~ ns(x, 2) + np.log(k) + C(g, Sum)", data, family=family).model.fit(
        cov_type="HC0"
    )
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.cov_type == "HC0"
    agree(lambda f: f.get_prediction(data.head(2)).summary_frame(), copy, fit)


@pytest.mark.parametrize("name", ["ols", "wls"])
def test_plots(data, name):
    fit = pair(name, data)[0]
    line = sm.graphics.plot_fit(fit, "x").axes[0].lines[1]
    assert sorted(line.get_ydata()) == pytest.approx(sorted(fit.fittedvalues))
    points = sm.graphics.influence_plot(fit).axes[0].collections[0].get_offsets()
    assert points[:, 0].sum() == pytest.approx(5)  # leverages add up to the rank
    plt.close("all")


def test_a_fit_says_which_level_is_the_event(data):
    data = data.assign(fate=np.where(data.won, "died", "survived"))
    fit = wm.fit("fate ~ x", data, family="binomial")
    assert "the event is 'survived'" in repr(fit)
    assert "fate = survived" in str(fit.summary())
    assert fit.fittedvalues.mean() == pytest.approx(1 - data.won.mean())
    died = wm.fit("I(fate == 'died') ~ x", data, family="binomial")
    assert died.fittedvalues.mean() == pytest.approx(data.won.mean())


@pytest.mark.parametrize("name", ["logistic", "trials", "gamma"])
def test_anova_lm_of_a_glm_names_the_call_to_use(data, name):
    fit = pair(name, data)[0]
    for fits, kind in [([fit], 1), ([fit], 2), ([fit], 3), ([fit, fit], 1)]:
        with pytest.raises(TypeError, match=r"wm.drop1\(fit, test=True\)"):
            sm.stats.anova_lm(*fits, typ=kind)
