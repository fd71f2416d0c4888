"""A shift that leaves the model the same changes no score, and real aliasing is reported."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import whichmodel as wm
from whichmodel.stats.messages import ModelWarning

UNIX = 1_700_000_000
MODELS = {
    "least squares": ("y ~ {}", None),
    "random intercept": ("y ~ {} + (1 | school)", None),
    "binomial": ("won ~ {}", "binomial"),
    "poisson": ("count ~ {}", "poisson"),
    "quasipoisson": ("count ~ {}", "quasipoisson"),
    "negative binomial": ("count ~ {}", "negative_binomial"),
    "gamma": ("I(y + 20) ~ {}", "gamma"),
}
every_model = pytest.mark.parametrize(("formula", "family"), MODELS.values(), ids=MODELS)
pytestmark = pytest.mark.filterwarnings("error:.*aliased", "ignore:.*(dispers|Poisson)")


def table(seed=0, span=200, n=120):
    random = np.random.default_rng(seed)
    t, (x, z) = random.integers(0, span, n).astype(float), random.normal(size=(2, n))
    u, school = 2 * t / span - 1, np.arange(n) % 10
    eta = u + u**3 + u * x / 2 + random.normal(size=10)[school] / 2
    data = pd.DataFrame({"t": t, "x": x, "z": z, "g": random.choice(list("abc"), n)})
    return data.assign(
        school=school,
        y=eta + random.normal(size=n),
        won=random.logistic(size=n) < eta,
        count=random.poisson(np.exp(eta / 2) * random.gamma(4, size=n)),
    )


def scores(full):
    """What each search makes of a model: the terms that it chooses, and every AIC."""
    ranked, stepped = wm.all_subsets(full, criterion="aic").table, wm.step(full)
    chosen = [stepped.terms, wm.best_subsets(full).best("aic").terms, ranked["terms"].iloc[0]]
    return chosen, [wm.aic(stepped.fit), *wm.drop1(full)["aic"], *ranked["aic"]]


@every_model
@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    shift=st.sampled_from([UNIX, 1e4, 3e7, -5e9]),
    right=st.sampled_from(["t + z", "x * t + z", "t * g", "z + poly(t, 2)"]),
)
def test_a_shift_changes_no_search(formula, family, seed, shift, right):
    data, formula = table(seed), formula.format(right)
    near, far = (wm.fit(formula, d, family=family) for d in (data, data.assign(t=data.t + shift)))
    (chosen, values), (expected_chosen, expected) = scores(far), scores(near)
    assert chosen == expected_chosen
    assert values == pytest.approx(expected, abs=1e-5)
    assert far.fittedvalues.tolist() == pytest.approx(near.fittedvalues.tolist(), abs=1e-5)


@every_model
@pytest.mark.parametrize(
    ("right", "shift", "span"),
    [
        ("t + I(t^2) + I(t^3)", 2000, 20),
        ("t + I(t^2) + I(t^3)", 2018, 5),
        ("poly(t, 3, raw = TRUE)", 2000, 20),
        ("0 + t + g", UNIX, 200),
        ("0 + g + t", UNIX, 200),
        ("t * x * g", UNIX, 200),
    ],
)
def test_a_shift_changes_no_fit(formula, family, right, shift, span):
    data, formula = table(span=span), formula.format(right)
    near, far = (wm.fit(formula, d, family=family) for d in (data, data.assign(t=data.t + shift)))
    assert wm.aic(far) == pytest.approx(wm.aic(near), abs=1e-4)


def test_a_search_keeps_a_cubic_in_calendar_years():
    data = table(span=20).assign(y=lambda d: d.y + (d.t - 10) ** 3 / 100, t=lambda d: d.t + 2000)
    full = wm.fit("y ~ t + I(t^2) + I(t^3)", data)
    assert scores(full)[0] == [("t", "I(t^2)", "I(t^3)")] * 3


def test_a_shift_changes_no_branch_and_bound():
    noise = np.random.default_rng(0).normal(size=(120, 24))
    data = table()[["y", "t", "x"]].join(pd.DataFrame(noise).add_prefix("n"))
    near, far = (
        wm.best_subsets("y ~ . + t:x", d).table for d in (data, data.assign(t=data.t + UNIX))
    )
    assert far["terms"].tolist() == near["terms"].tolist()
    assert far["rss"].tolist() == pytest.approx(near["rss"].tolist())


@pytest.mark.parametrize(
    "use",
    [
        lambda fit: wm.cross_validate(fit, seed=1).table["error"],
        lambda fit: wm.cross_validate(fit, folds=120).table["error"],
        lambda fit: wm.cross_validate(fit, select=wm.step, seed=1).table["error"],
        lambda fit: wm.stability(fit, repeats=10, seed=1).table.loc["t"],
        lambda fit: wm.split_inference(fit, seed=1).table.loc["t"],
        lambda fit: wm.average(wm.all_subsets(fit)).table.loc["t"],
        lambda fit: wm.selective_inference(wm.step(fit, direction="forward")).table.loc["t"],
    ],
)
def test_a_shift_changes_no_resampling_or_inference(use):
    near, far = (wm.fit("y ~ t + x + z", d) for d in (table(), table().assign(t=table().t + UNIX)))
    assert use(far).tolist() == pytest.approx(use(near).tolist(), rel=1e-5)


@pytest.mark.parametrize(
    ("right", "aliased"),
    [
        ("t + I(t / 60 - 28333333)", "I(t / 60 - 28333333)"),
        ("t + I(t + 50 * x) + I(50 * x)", "I(50 * x)"),
        ("t + I((x + 0.3) - x)", "I((x + 0.3) - x)"),
        ("t + I(t^2)", "I(t^2)"),  # rounding has taken the curve out of a Unix time's square
    ],
)
def test_rounding_error_is_not_taken_for_a_predictor(right, aliased):
    with pytest.warns(ModelWarning, match="aliased"):
        assert wm.fit(f"y ~ {right}", table().assign(t=table().t + UNIX)).aliased == (aliased,)


@every_model
@pytest.mark.parametrize(
    "entry",
    [
        wm.fit,
        wm.step,
        wm.all_subsets,
        wm.best_subsets,
        wm.cross_validate,
        wm.split_inference,
        lambda *model, **family: wm.stability(*model, **family, repeats=2),
    ],
)
def test_every_entry_point_reports_real_aliasing(formula, family, entry):
    data = table().assign(total=lambda d: d.x + d.z)
    with pytest.warns(ModelWarning, match="aliased.*total"):
        entry(formula.format("x + z + total"), data, family=family)


@pytest.mark.parametrize(
    "entry",
    [
        wm.drop1,
        wm.coefficients,
        wm.residual_plots,
        lambda fit: wm.add1(wm.fit("y ~ x", fit.model.data.frame), fit),
        lambda fit: wm.compare([fit]),
        lambda fit: wm.average([fit]),
    ],
)
@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_entry_points_that_take_a_fit_report_it_too(entry):
    fit = smf.ols("y ~ x + z + total", table().assign(total=lambda d: d.x + d.z)).fit()
    with pytest.warns(ModelWarning, match="aliased.*total"):
        entry(fit)
