"""Averages of the top models, and of predictions. tests/reference holds them to MuMIn."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import whichmodel as wm


@pytest.mark.parametrize(
    ("formula", "family"),
    [("y ~ x + k + g", None), ("count ~ x + k + g", "quasipoisson"), ("y ~ x + k + (1 | g)", None)],
)
def test_a_search_and_its_fits_give_one_average(data, formula, family):
    ranked = wm.all_subsets(formula, data, family=family)
    start = formula.split("~")[0] + ("~ (1 | g)" if "|" in formula else "~ 1")
    fits = [
        wm.fit(" + ".join([start, *terms]), data, family=family) for terms in ranked.table["terms"]
    ]
    ours, theirs = wm.average(ranked, within=4), wm.average(fits, within=4)
    assert_frame_equal(ours.table, theirs.table, check_like=True)
    assert_frame_equal(ours.predict(interval=True), theirs.predict(interval=True))


def test_within_keeps_the_top_models_and_rescales_their_weights():
    ranked = wm.all_subsets("y ~ .", wm.load("cement"))
    top = ranked.table.query("delta <= 2")
    models = wm.average(ranked, within=2).models
    assert 1 < len(top) < 16
    assert models["terms"].tolist() == top["terms"].tolist()
    assert np.allclose(models["weight"], top["weight"] / top["weight"].sum())


def test_one_model_has_its_own_interval_and_needs_only_its_own_columns(data):
    ranked = wm.all_subsets("y ~ x + g", data, criterion="bic")
    found = wm.average(ranked, within=0, level=0.9).predict({"x": 2}, interval=True)
    expected = ranked.fit.get_prediction({"x": 2}).summary_frame(0.1)
    assert np.allclose(found, expected[["mean", "mean_ci_lower", "mean_ci_upper"]])


@pytest.mark.parametrize("within", [-1, np.nan, "2", True])
def test_a_bad_within_is_refused(data, within):
    with pytest.raises(ValueError, match="within must be a number"):
        wm.average(wm.all_subsets("y ~ x", data), within=within)


def test_a_dict_is_one_row_or_several(data):
    blend = wm.average(wm.all_subsets("y ~ x + g", data))
    expected = blend.predict(pd.DataFrame({"x": [1, np.nan], "g": ["a", "b"]}), interval=True)
    assert expected.loc[1].isna().all()
    assert blend.predict({"x": 1, "g": "a"}).tolist() == [expected.loc[0, "estimate"]]
    assert blend.predict({"x": [1, np.nan], "g": ["a", "b"]}, interval=True).equals(expected)


def test_an_empty_cell_is_warned_of(data):
    gappy = data[(data["g"] != "c") | (data["won"] == 0)]
    with pytest.warns(wm.ModelWarning, match="aliased"):
        blend = wm.average(wm.all_subsets("y ~ g * won", gappy))
    blend.predict({"g": "c", "won": 0})
    with pytest.warns(wm.ModelWarning, match="do not determine predictions for rows 0"):
        blend.predict({"g": "c", "won": 1})


def test_an_interval_that_reaches_the_links_pole_has_no_upper_limit(data):
    fit = wm.fit("y ~ x", data, family="gamma")
    near_pole = -0.98 * fit.params["Intercept"] / fit.params["x"]
    estimate, low, high = wm.average([fit]).predict({"x": near_pole}, interval=True).iloc[0]
    assert 0 < low < estimate < high == np.inf
