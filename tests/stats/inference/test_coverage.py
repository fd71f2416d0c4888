"""How often 95% intervals cover, in seeded simulations. Each `covers` function is one data set."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import whichmodel as wm

pytestmark = pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")
NEW = {"x": 1, "z": 1}


def counts(rng, n=200, mean=3, theta=1, slope=0.0, family="poisson"):
    """A largest model, the true slope of x, and the true mean at NEW. z is noise."""
    x, z = rng.normal(size=(2, n))
    mu = mean * np.exp(slope * x)
    y = rng.poisson(mu * rng.gamma(theta, 1 / theta, n))
    data = pd.DataFrame({"x": x, "z": z, "y": y})
    return wm.fit("y ~ x + z", data, family=family), slope, mean * np.exp(slope)


def shares(rng, n=200, most=40, correlation=0.2, slope=0.5, family="binomial"):
    x, z = rng.normal(size=(2, n))
    trials, mu, size = rng.integers(1, most + 1, n), expit(slope * x), 1 / correlation - 1
    yes = rng.binomial(trials, rng.beta(mu * size, (1 - mu) * size))
    data = pd.DataFrame({"x": x, "z": z, "yes": yes, "no": trials - yes})
    return wm.fit("cbind(yes, no) ~ x + z", data, family=family), slope, expit(slope)


def schools(rng, count=16, size=8, slope=0.5):
    """x belongs to the school, and z to the pupil."""
    school = np.arange(count).repeat(size)
    x, z = rng.normal(size=count)[school], rng.normal(size=len(school))
    y = slope * x + rng.normal(size=count)[school] + rng.normal(size=len(school))
    data = pd.DataFrame({"x": x, "z": z, "y": y, "school": school})
    return wm.fit("y ~ x + z + (1 | school)", data), slope, slope


def normal(rng, n=40, slope=1.0):
    x, z = rng.normal(size=(2, n))
    data = pd.DataFrame({"x": x, "z": z, "y": slope * x + rng.normal(size=n)})
    return wm.fit("y ~ x + z", data), slope, slope


def split_covers(rng, full, slope, mean):
    table = wm.split_inference(full, select=lambda fit: wm.step(fit, keep=["x"]), seed=rng).table
    return table.loc["x", "ci_low"] < slope < table.loc["x", "ci_high"]


def table_covers(rng, full, slope, mean):
    low, high = wm.coefficients(full).loc["x", ["ci_low", "ci_high"]]
    return low < slope < high


def average_covers(rng, full, slope, mean, within=None):
    _, low, high = (
        wm.average(wm.all_subsets(full), within=within).predict(NEW, interval=True).iloc[0]
    )
    return low < mean < high


def coverage(covers, draw, repeats, **setting):
    rng = np.random.default_rng(1)
    return np.mean([covers(rng, *draw(rng, **setting)) for _ in range(repeats)])


@pytest.mark.parametrize(
    ("draw", "setting"), [(counts, {}), (counts, {"slope": 0.8, "mean": 10}), (shares, {})]
)
def test_a_split_of_overdispersed_data_covers(draw, setting):
    assert 0.93 <= coverage(split_covers, draw, 300, **setting) < 0.99


@pytest.mark.parametrize(
    ("covers", "draw", "setting"),
    [
        (split_covers, schools, {}),
        (table_covers, counts, {"slope": 0.5, "family": "negative_binomial"}),
        (average_covers, normal, {}),
        (average_covers, counts, {"slope": 0.5, "family": "negative_binomial"}),
        (average_covers, schools, {"slope": 2}),
    ],
)
def test_other_intervals_cover_within_three_monte_carlo_errors(covers, draw, setting):
    assert 0.897 < coverage(covers, draw, 150, **setting) < 1
