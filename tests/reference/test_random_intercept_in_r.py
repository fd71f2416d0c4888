"""A random intercept, held to lme4 and MuMIn. random_intercept.R made the stored values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

HERE = Path(__file__).parent
CASES = json.loads((HERE / "random_intercept.json").read_text(encoding="utf-8"))


def cases(kind):
    return pytest.mark.parametrize("case", CASES[kind], ids=lambda case: case["command"])


def fit_of(case):
    data = wm.load("evals") if case["data"] == "evals" else pd.read_csv(HERE / "data/pupils.csv")
    return wm.fit(case["formula"], data, weights="w" if case["weighted"] else None), data


def near(expected):
    """lme4 finds its variance ratio without derivatives, to six or seven digits."""
    return pytest.approx(expected, rel=1e-5, abs=1e-7)


@cases("fits")
def test_a_fit_agrees_with_lmer(case):
    fit, data = fit_of(case)
    criteria = [wm.loglik(fit), wm.aic(fit), wm.bic(fit), wm.aicc(fit)]
    assert criteria == pytest.approx(case["criteria"], abs=1e-7)
    assert [fit.llf, fit.aic, fit.bic] == pytest.approx(case["criteria"][:3], abs=1e-7)
    assert fit.params.tolist() == near(case["fixef"])
    assert fit.bse.tolist() == near(case["se"])
    assert np.sqrt(np.diag(fit.cov_params())).tolist() == near(case["se"])
    assert [fit.cov_re.iloc[0, 0], fit.scale] == near(case["variances"])
    assert fit.random_effects.tolist()[:6] == near(case["ranef"])
    assert fit.fittedvalues.tolist()[:6] == near(case["fitted"])
    first = data.loc[fit.fittedvalues.index[:6]]
    assert fit.predict(first).tolist() == near(case["fitted"])
    group = fit.random_effects.index.name
    if group != "batch":  # which is a predictor too
        assert fit.predict(first.assign(**{group: "new"})).tolist() == near(case["overall"])


@cases("fits")
def test_intervals_take_the_standard_errors_of_reml(case):
    estimator = fit_of(case)[0].estimator
    errors, _ = estimator.interval_errors(estimator.estimate, np.eye(estimator.estimate.rank))
    assert errors.tolist() == near(case["reml_se"])


@cases("searches")
def test_a_search_and_its_average_agree_with_dredge(case):
    full, _ = fit_of(case)
    models = wm.all_subsets(full, criterion="aic")
    expected = dict(zip(map(frozenset, map(str.split, case["terms"])), case["aic"], strict=True))
    found = dict(zip(map(frozenset, models.table["terms"]), models.table["aic"], strict=True))
    assert found == pytest.approx(expected, abs=1e-7)
    best = set(case["terms"][0].split())
    assert set(wm.best_subsets(full).best("aic").terms) == set(wm.step(full).terms) == best

    averaged = wm.average(models).table["estimate"]
    averaged.index = averaged.index.str.replace(r"\[T\.|\]", "", regex=True)
    names = [name.strip("()") for name in case["names"]]
    assert averaged[names].tolist() == near(case["average"])
