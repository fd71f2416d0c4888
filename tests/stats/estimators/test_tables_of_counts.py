"""Whole weights on a count are numbers of people; and how the families of counts compare."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whichmodel as wm

FAMILIES = ["poisson", "negative_binomial", "quasipoisson"]


@pytest.fixture
def table():
    random = np.random.default_rng(3)
    x, noise = random.integers(0, 2, (2, 400))
    people = pd.DataFrame({"x": x, "noise": noise, "y": random.negative_binomial(2, 0.5 - x / 5)})
    return people.value_counts().rename("n").reset_index()


def expanded(table):
    return table.loc[table.index.repeat(table["n"])].reset_index(drop=True)


@pytest.mark.filterwarnings("ignore:The counts of y are overdispersed")
@pytest.mark.parametrize("family", FAMILIES)
def test_a_table_gives_what_one_row_a_person_gives(table, family):
    short = wm.fit("y ~ x + noise", table, family=family, weights="n")
    long = wm.fit("y ~ x + noise", expanded(table), family=family)
    for result in [
        wm.coefficients,
        lambda fit: wm.drop1(fit, criterion="aicc" if "quasi" in family else "bic", test=True),
        lambda fit: wm.split_inference(fit, seed=1).table,
        lambda fit: wm.cross_validate(fit, select=wm.step, folds=3, seed=1).table,
    ]:
        pd.testing.assert_frame_equal(result(short), result(long), rtol=1e-4)


def test_overdispersion_is_judged_on_the_people():
    table = pd.DataFrame({"y": [0, 1, 2, 5], "n": [900, 50, 30, 40]})
    with pytest.warns(wm.ModelWarning, match="overdispersed"):
        wm.coefficients(wm.fit("y ~ 1", table, family="poisson", weights="n"))


def test_fractional_weights_keep_the_row_as_the_unit(table):
    fit = wm.fit("y ~ x", table, family="poisson", weights=table["n"] / 7)
    assert wm.bic(fit) - wm.aic(fit) == pytest.approx(2 * np.log(len(table)) - 4)


def test_a_quasi_fit_meets_a_negative_binomial_only_by_squared_error(table):
    _, *fits = (wm.fit("y ~ x", expanded(table), family=family) for family in FAMILIES)
    for function in (wm.compare, wm.cross_validate):
        with pytest.raises(ValueError, match="loss='squared_error'"):
            function(fits)
    errors = wm.cross_validate(fits, loss="squared_error", folds=3, seed=1).table["error"]
    assert errors.iloc[0] == pytest.approx(errors.iloc[1])  # both predict each group's mean


def test_a_poisson_is_tested_against_a_negative_binomial(table):
    small, large = (wm.fit("y ~ x", expanded(table), family=family) for family in FAMILIES[:2])
    with warnings.catch_warnings(action="error"):
        row = wm.compare([small, large], test=True).loc["y ~ x (negative_binomial)"]
    assert row["statistic"] == pytest.approx(2 * (large.llf - small.llf))
    assert row["p_value"] == pytest.approx(stats.chi2.sf(row["statistic"], 1), abs=0)


def test_theta_is_shown(table):
    fit = wm.fit("y ~ x", table, family="negative_binomial", weights="n")
    theta = f"{1 / fit.family.alpha:.4g}"
    assert f"theta is {theta}" in repr(fit)
    assert f"Theta: {theta}" in str(fit.summary())
    assert "Theta" not in str(wm.fit("y ~ x", table, family="poisson").summary())


def test_one_pair_of_rows_is_one_fold(table):
    checked = wm.cross_validate("y ~ x", table, folds=[(np.arange(20), np.arange(20, 30))])
    assert "on 1 fold of" in str(checked)
