"""Searches name the family for overdispersed counts, and leave other counts in peace."""

import warnings

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm


def predictors(random, n):
    return pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "u", "v"])


def alarms(formula, data, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        wm.fit(formula, data, **options).estimator.warn_of_overdispersion()
    return sum("are overdispersed" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("search", [wm.step, wm.all_subsets, wm.best_subsets])
def test_searches_name_the_family_to_use(search):
    random = np.random.default_rng(0)
    data = predictors(random, 200).assign(y=random.geometric(0.25, 200) - 1)
    with pytest.warns(wm.ModelWarning, match="family='negative_binomial' or 'quasipoisson'"):
        search("y ~ .", data, family="poisson")
    data["y"] = random.binomial(10, random.beta(2, 2, 200))
    with pytest.warns(wm.ModelWarning, match="family='quasibinomial'"):
        search("cbind(y, 10 - y) ~ x + u", data, family="binomial")


@pytest.mark.parametrize(("n", "mean", "slope"), [(20, 3, 0.5), (200, 3, 0.5), (300, 0.05, 1.5)])
def test_false_alarms_are_rare_even_where_few_events_are_expected(n, mean, slope):
    random, found = np.random.default_rng(n), 0
    for _ in range(150):
        data = predictors(random, n)
        data["y"] = random.poisson(mean * np.exp(slope * data.x))
        found += alarms("y ~ .", data, family="poisson")
    assert found <= 1


def test_weights_that_count_rows_raise_no_alarm():
    random = np.random.default_rng(1)
    each = pd.DataFrame({"g": random.choice(list("abcd"), 5000), "y": random.poisson(3, 5000)})
    each["won"] = each.y % 2
    table = each.value_counts().reset_index()
    assert not alarms("y ~ g", table, family="poisson", weights="count")
    assert not alarms("won ~ g", table, family="binomial", weights="count")
