"""Fits from statsmodels.formula.api, under both of its engines: R's answer, or a refusal."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Binomial, Gamma, Poisson, links

import whichmodel as wm

pytestmark = [pytest.mark.usefixtures("engine"), pytest.mark.filterwarnings("ignore")]

# How statsmodels is asked, then the formula and options that ask wm.fit the same.
SAME = [
    (lambda d: smf.ols("np.log(y) ~ x * g + I(k**2)", d), "log(y) ~ x * g + I(k^2)", {}),
    (lambda d: smf.ols("y ~ 0 + C(w) + x", d), "y ~ 0 + factor(w) + x", {}),
    (lambda d: smf.ols("y ~ bs(k, df=5) + x", d), "y ~ bs(k, 5) + x", {}),
    (lambda d: smf.ols("y ~ C(g, Treatment('b')) + x", d), "y ~ g + x", {}),
    (lambda d: smf.wls("y ~ x + g", d, weights=d.w - 1), "y ~ x + g", {"weights": "less"}),
    (lambda d: smf.logit("won ~ x + g", d), "won ~ x + g", {"family": "binomial"}),
    (lambda d: smf.probit("won ~ x", d), "won ~ x", {"family": Binomial(links.Probit())}),
    (
        lambda d: smf.glm("w + less ~ x", d, family=Binomial()),
        "cbind(w, less) ~ x",
        {"family": "binomial"},
    ),
    (
        lambda d: smf.poisson("count ~ x", d, exposure=d.w),
        "count ~ x + offset(log(w))",
        {"family": "poisson"},
    ),
    (
        lambda d: smf.glm("count ~ x", d, family=Poisson(), offset=d.k / 99),
        "count ~ x + offset(k / 99)",
        {"family": "poisson"},
    ),
    (
        lambda d: smf.glm("y ~ x", d, family=Gamma(), var_weights=d.w),
        "y ~ x",
        {"family": "gamma", "weights": "w"},
    ),
]


@pytest.mark.parametrize(("model", "formula", "options"), SAME, ids=[row[1] for row in SAME])
@pytest.mark.parametrize("gaps", [False, True])
def test_the_scores_are_those_of_our_own_fit(data, engine, model, formula, options, gaps):
    data = data.assign(less=data.w - 1, x=data.x.mask(gaps & (data.index == 5)))
    theirs, ours = model(data).fit(disp=0), wm.fit(formula, data, **options)
    assert wm.drop1(theirs)["aic"].to_numpy() == pytest.approx(wm.drop1(ours)["aic"], rel=1e-9)
    assert wm.aic(theirs) == pytest.approx(wm.aic(ours), rel=1e-9)
    assert statsmodels.formula.options.formula_engine == engine


TRAPS = {
    "xor": (lambda d: smf.ols("y ~ I(k^2)", d), "XOR"),
    "overflow": (lambda d: smf.ols("y ~ I(k**2)", d.astype({"k": "int8"})), "overflows"),
    "units": (lambda d: smf.ols("y ~ x + k + g", d.assign(k=d.k * 1e15)), "scales"),
    "years": (lambda d: smf.ols("y ~ k + I(k**2) + I(k**3)", d.assign(k=d.k + 1920)), "scales"),
    "text response": (
        lambda d: smf.glm("won ~ x", d.assign(won=d.won.map({0: "n", 1: "y"})), family=Binomial()),
        "flips",
    ),
    "ols weights": (lambda d: smf.ols("y ~ x", d, weights=d.w), "ignores weights"),
    "ols offset": (lambda d: smf.ols("y ~ x", d, offset=d.w), "offset"),
    "text numbers": (lambda d: smf.ols("y ~ w", d.astype({"w": str})), "stored as text"),
    "one level": (lambda d: smf.ols("y ~ x + g", d[d.g == "a"]), "one level"),
    "response twice": (lambda d: smf.ols("y ~ x + y", d), "response is on the right"),
    "log of zero": (lambda d: smf.ols("np.log(won) ~ x", d), "infinite"),
    "frequencies": (lambda d: smf.glm("y ~ x", d, freq_weights=d.w), "freq_weights"),
}


@pytest.mark.parametrize(("model", "cause"), TRAPS.values(), ids=TRAPS)
def test_a_sprung_trap_is_refused(data, model, cause):
    fit = model(data).fit()
    with pytest.raises(ValueError, match=cause):
        wm.aic(fit)


def test_a_true_false_response_is_refused_where_it_flips_the_signs(data, engine):
    fit = smf.glm("won ~ x", data.astype({"won": bool}), family=Binomial()).fit()
    if fit.params["x"] < 0:
        with pytest.raises(ValueError, match="flips"):
            wm.step(fit)
    else:
        assert wm.step(fit).fit.params["x"] == pytest.approx(fit.params["x"])


def test_rows_lost_to_the_log_of_a_negative_number_are_reported(data):
    with pytest.warns(wm.ModelWarning, match="is undefined in"):
        assert wm.step(smf.ols("y ~ np.log(x)", data).fit()).n_dropped == sum(data.x < 0)


def test_an_unused_category_costs_no_parameter(data):
    fit = smf.ols("y ~ g", data.assign(g=pd.Categorical(data.g, ["none", *"abc"]))).fit()
    assert wm.aic(fit) == pytest.approx(wm.aic(wm.fit("y ~ g", data)))


def test_a_table_changed_since_the_fit_is_noticed(data):
    fit = smf.ols("y ~ x", data).fit()
    data["x"] = np.sqrt(data.k)
    with pytest.raises(ValueError, match="changed since"):
        wm.aic(fit)


def test_other_models_are_refused(data):
    with pytest.raises(TypeError, match=r"mixed fits .* \(1 \| g\)"):
        wm.aic(smf.mixedlm("y ~ x", data.assign(y=data.y + data.w), groups="w").fit())
    with pytest.raises(TypeError, match="RLM"):
        wm.aic(smf.rlm("y ~ x", data).fit())
    with pytest.raises(TypeError, match="Call its .fit"):
        wm.aic(smf.ols("y ~ x", data))
