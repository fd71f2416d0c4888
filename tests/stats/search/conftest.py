"""Brute force: every admissible submodel of a random problem, fitted by statsmodels."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import whichmodel as wm

# Terms in R's order, whether there is an intercept, and the kind of model.
SHAPES = [
    (["x", "z", "u", "v", "g"], True, "ols"),
    (["x", "g", "z", "h", "x:g", "x:z"], True, "ols"),
    (["x", "g", "h", "x:g", "x:h", "g:h", "x:g:h"], True, "ols"),
    (["g", "x", "z", "u", "g:z"], True, "wls"),
    (["x", "z", "u", "v"], False, "ols"),
    (["g", "h", "x", "z"], False, "ols"),
    (["x", "g", "z", "u", "x:z"], True, "binomial"),
    (["x", "h", "z", "x:h"], True, "poisson"),
]


def contains(outer, inner):
    return set(inner.split(":")) < set(outer.split(":"))


@dataclass
class Problem:
    terms: list
    fit: object
    scores: dict  # by tuple of terms
    criteria: list

    def loss(self, terms, criterion):
        return self.scores[terms][criterion] * (-1 if criterion == "adj_r2" else 1)

    def with_margins(self, keep):
        return tuple(t for t in self.terms if t in keep or any(contains(k, t) for k in keep))

    def neighbours(self, model):
        """The admissible models one term away: drops, then additions."""
        drops = [(t, tuple(s for s in model if s != t)) for t in model]
        adds = [
            (t, tuple(s for s in self.terms if s in (*model, t)))
            for t in self.terms
            if t not in model
        ]
        return [[move for move in moves if move[1] in self.scores] for moves in (drops, adds)]


def random_table(rng, kind, n=90):
    common = rng.normal(size=n)
    data = pd.DataFrame({name: rng.normal(size=n) + 0.7 * common for name in "xzuv"})
    data["g"] = rng.permutation(np.resize(list("abc"), n))
    data["h"] = rng.permutation(np.resize(list("pq"), n))
    data["w"] = rng.uniform(0.3, 3, n)
    signals = [data.x, data.z, data.u, data.g == "b", data.h == "q", data.x * (data.g == "c")]
    eta = np.array(signals, dtype=float).T @ rng.normal(0, 0.3, len(signals))
    if kind == "binomial":
        return data.assign(y=rng.binomial(1, 1 / (1 + np.exp(-eta))))
    return data.assign(
        y=rng.poisson(np.exp(eta)) if kind == "poisson" else eta + rng.normal(size=n)
    )


@pytest.fixture(scope="session", params=range(2 * len(SHAPES)))
def problem(request):
    terms, intercept, kind = SHAPES[request.param % len(SHAPES)]
    data = random_table(np.random.default_rng(request.param), kind)
    n, linear = len(data), kind in ("ols", "wls")

    def formula(model):
        return " + ".join([f"y ~ {int(intercept)}", *model])

    def scored(model):
        if not (model or intercept):
            rss = data.y @ data.y
            return rss, 0, -n / 2 * (np.log(2 * np.pi * rss / n) + 1)
        if linear:
            fit = smf.wls(formula(model), data, weights=data.w if kind == "wls" else 1.0).fit()
            return fit.ssr, n - fit.df_resid, fit.llf
        family = sm.families.Binomial() if kind == "binomial" else sm.families.Poisson()
        fit = smf.glm(formula(model), data, family=family).fit(tol=1e-12)
        return fit.deviance, n - fit.df_resid, fit.llf

    fits = {
        model: scored(model)
        for size in range(len(terms) + 1)
        for model in itertools.combinations(terms, size)
        if all(inner in model for outer in model for inner in terms if contains(outer, inner))
    }
    (total, *_), (full_rss, full_p, _) = fits[()], fits[tuple(terms)]
    scores = {}
    for model, (deviance, p, loglik) in fits.items():
        k = p + linear
        scores[model] = {
            "deviance": deviance,
            "p": p,
            "aic": 2 * k - 2 * loglik,
            "aicc": 2 * k * n / (n - k - 1) - 2 * loglik,
            "bic": np.log(n) * k - 2 * loglik,
            "cp": deviance / full_rss * (n - full_p) - n + 2 * p,
            "adj_r2": 1 - deviance / total * (n - intercept) / (n - p),
        }
    options = {"ols": {}, "wls": {"weights": "w"}}.get(kind, {"family": kind})
    criteria = ["aic", "aicc", "bic", *["cp", "adj_r2"] * linear]
    return Problem(terms, wm.fit(formula(terms), data, **options), scores, criteria)


@pytest.fixture
def table():
    return random_table(np.random.default_rng(99), "ols")
