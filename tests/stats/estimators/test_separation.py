"""Separation is reported when, and only when, linear programming says that it is there."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from statsmodels.genmod.families import Binomial, Poisson, links

import whichmodel as wm
from whichmodel.stats.estimators import fisher_scoring

LINKS = [links.Logit, links.Probit, links.CLogLog, links.Cauchy]


def separated(x, sign):
    """Whether a direction moves rows only the way of their `sign`, and leaves those of sign 0."""
    signed, fixed = x[sign != 0] * sign[sign != 0, None], x[sign == 0]
    zeros = np.zeros(len(x))
    best = linprog(-signed.sum(0), -signed, zeros[sign != 0], fixed, zeros[sign == 0], (-1, 1))
    return best.fun < -1e-7


def reported(formula, data, family):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = wm.fit(formula, data, family=family)
    return fit, " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 6]], ids=["complete", "quasi"])
def test_textbook_cases(link, x):
    data = pd.DataFrame({"x": x, "y": [0, 0, 0, 1, 1, 1]})
    fit, said = reported("y ~ x", data, Binomial(link()))
    assert "y ~ x shows separation" in said
    assert not fit.converged


@pytest.mark.parametrize("link", [*LINKS, links.Log], ids=lambda link: link.__name__)
def test_random_small_samples(link):
    random, verdicts = np.random.default_rng(4), []
    for _ in range(60):
        n = random.choice([12, 24, 48])
        data = pd.DataFrame({"x": random.normal(size=n).round(1), "g": list("abc") * (n // 3)})
        eta = random.choice([0.5, 2]) * data.x - 2 * (data.g == "c")
        if link is links.Log:
            family, y = Poisson(), random.poisson(np.exp(eta))
            sign = -1.0 * (y == 0)
        else:
            family, y = Binomial(link()), (eta + random.logistic(size=n) > 0).to_numpy(int)
            sign = 2.0 * y - 1
        truth = separated(np.column_stack([pd.get_dummies(data.g), data.x]), sign)
        said = reported("y ~ x + g", data.assign(y=y), family)[1]
        verdicts.append((truth, "separation" if "separation" in said else said))
    assert set(verdicts) == {(True, "separation"), (False, "")}


@pytest.mark.parametrize("link", LINKS)
def test_a_far_outlier_is_no_separation(link):
    data = pd.DataFrame({"x": [-900, 1, 2, 3, 4, 5, 6, 900], "y": [0, 0, 0, 1, 0, 1, 1, 1]})
    assert reported("y ~ x", data, Binomial(link()))[1] == ""


def test_failure_to_converge_is_reported(data, monkeypatch):
    monkeypatch.setattr(fisher_scoring, "MAX_ITERATIONS", 1)
    assert "won ~ x shows no convergence" in reported("won ~ x", data, "binomial")[1]


def test_a_square_root_link_stays_on_its_positive_branch():
    data = pd.DataFrame({"x": range(7), "y": [2, 0, 0, 1, 9, 25, 49]})
    fit, _ = reported("y ~ x", data, Poisson(links.Sqrt(), check_link=False))
    assert fit.predict(which="linear").min() > 0
    assert fit.model.score(fit.params) == pytest.approx([0, 0], abs=1e-6)
