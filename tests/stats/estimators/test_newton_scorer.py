"""Models that are scored together get the scores that they get when fitted one by one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import whichmodel as wm
from whichmodel.stats.estimators.newton_scorer import NewtonScorer, Stage
from whichmodel.stats.formula.terms import as_submodel

pytestmark = pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")


def generated(seed, family):
    """Few rows or many, weak or strong effects, rare or huge counts, and awkward units."""
    random = np.random.default_rng(seed)
    n = random.choice([25, 80, 400])
    x, u, v = random.normal(size=(3, n))
    eta = random.choice([0.2, 1, 2.5]) * (x + (u > 1)) + random.choice([-2, 0, 2])
    data = pd.DataFrame({"x": x, "time": 1e6 + x + u / 30, "v": 1e-5 * np.exp(2 * v)})
    data = data.assign(g=random.choice(list("abc"), n), o=v / 5, w=random.integers(1, 4, n))
    if family == "binomial":
        data["m"] = random.choice([1, 5, 10_000])
        data["y"] = random.binomial(data.m, 1 / (1 + np.exp(-eta)))
    else:
        theta = random.choice([0.3, 5, 1e9])
        data["y"] = random.poisson(
            random.choice([1, 300]) * np.exp(eta) * random.gamma(theta, 1 / theta, n)
        )
    response = "cbind(y, m - y)" if family == "binomial" else "y"
    formula = f"{response} ~ x + time + v + g + offset(o)"
    return wm.fit(formula, data, family=family, weights=random.choice([None, "w"]))


def largest_gap(fit):
    models = wm.all_subsets(fit)
    alone = [fit.estimator.subset(as_submodel(terms)) for terms in models.members]
    logliks = np.array([each.loglik(each.estimate) for each in alone])
    return np.max(np.abs(models.scores.loglik - logliks) / (100 + np.abs(logliks)))


@pytest.mark.parametrize("family", ["binomial", "poisson", "negative_binomial"])
@settings(max_examples=5, deadline=None, derandomize=True)
@example(seed=77)  # two peaks in theta
@example(seed=79)  # odds that overflow
@example(seed=108)  # a singular information matrix
@given(seed=st.integers(0, 10**6))
def test_scores_are_those_of_separate_fits(family, seed):
    assert largest_gap(generated(seed, family)) < 1e-7


def test_a_model_that_does_not_settle_is_fitted_by_itself(data, monkeypatch):
    fit = wm.fit("won ~ x + g + k", data, family="binomial")
    assert isinstance(fit.estimator.scorer(), NewtonScorer)
    monkeypatch.setattr(NewtonScorer, "stages", (Stage(np.float64, 1, 1e-6),))
    assert largest_gap(fit) < 1e-9
