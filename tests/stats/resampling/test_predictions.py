"""Held-out predictions, and what is measured from them."""

import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.metrics import brier_score_loss, roc_auc_score

import whichmodel as wm


@pytest.mark.parametrize("folds", [5, "loo"])
def test_each_row_is_predicted_by_a_fit_without_it(data, folds):
    data = data.set_axis([f"r{i}" for i in range(60)]).assign(x=lambda d: d.x.where(d.k > 9))
    result = wm.cross_validate("y ~ x + g", data, weights="w", folds=folds, seed=1)
    found = result.predictions
    assert list(found) == ["row", "repeat", "candidate", "observed", "predicted"]
    assert sorted(found["row"]) == sorted(data.dropna().index)
    assert found["observed"].tolist() == data.loc[found["row"], "y"].tolist()
    for _, fold in found.groupby(result.folds["fold"].repeat(result.folds["n"]).to_numpy()):
        fit = wm.fit("y ~ x + g", data.drop(fold["row"]), weights="w")
        assert np.allclose(fold["predicted"], fit.predict(data.loc[fold["row"]]))
    assert list(result.table) == ["error", "std_error", "p"]


def test_yes_or_no_measures_are_averaged_over_repeats(data):
    ways = {"ties": lambda fit: ["w"], "all": None}
    result = wm.cross_validate(
        "won ~ x + w", data, family="binomial", select=ways, repeats=3, seed=1
    )
    for name, own in result.predictions.groupby("candidate"):
        each = []
        for _, (y, p) in ((i, (d.observed, d.predicted)) for i, d in own.groupby("repeat")):
            slope = sm.Logit(y, sm.add_constant(logit(p))).fit(disp=False).params.iloc[1]
            each.append((roc_auc_score(y, p.round(10)), brier_score_loss(y, p), slope))
        found = result.table.loc[name, ["auc", "brier", "calibration_slope"]]
        assert np.allclose(found, np.mean(each, axis=0))


def test_measures_that_do_not_exist_are_missing(data):
    yes = np.flatnonzero(data["won"])[:3]
    folds = [(np.setdiff1d(np.arange(60), yes), yes)]
    table = wm.cross_validate("won ~ x", data, family="binomial", folds=folds).table
    assert table[["auc", "brier", "calibration_slope"]].isna().to_numpy().tolist() == [[1, 0, 1]]


def test_a_model_with_no_terms_ranks_nobody(data):
    table = wm.cross_validate("won ~ 1", data, family="binomial", folds="loo").table
    assert table["auc"].item() == 0.5
    assert table["calibration_slope"].isna().item()


def test_calibration_is_drawn_from_the_predictions(data):
    result = wm.cross_validate("won ~ x", data, family="binomial", seed=1)
    ax = result.plot("calibration")
    ordered = result.predictions.sort_values("predicted")[["predicted", "observed"]]
    assert np.allclose(ax.lines[0].get_xydata(), ordered.to_numpy().reshape(3, 20, 2).mean(axis=1))
    plt.close("all")


def rare_levels(count, n=200):
    """Nine-level factors, each with a level that only row 0 has."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {f"f{j}": ["rare", *rng.choice(list("abcdefgh"), n - 1)] for j in range(count)}
    )
    return data.assign(y=rng.normal(size=n))


@pytest.mark.filterwarnings("ignore:These columns are aliased")
def test_many_unseen_levels_in_one_row_are_quick():
    data, started = rare_levels(12), time.process_time()
    assert wm.cross_validate("y ~ .", data, seed=1).folds["unseen"].sum() == 1
    assert time.process_time() - started < 10  # each combination of known levels would take years


def test_unseen_levels_get_the_average_over_every_combination():
    data = rare_levels(2, n=900)
    trained, rest = wm.fit("y ~ f0 * f1", data[1:]), np.arange(1, 900)
    with pytest.warns(wm.ModelWarning, match="aliased"):
        result = wm.cross_validate("y ~ f0 * f1", data, folds=[(rest, [0])])
    shares = [data[name][1:].value_counts(normalize=True).reset_index() for name in ("f0", "f1")]
    cells = shares[0].merge(shares[1], how="cross")
    expected = trained.predict(cells) @ (cells["proportion_x"] * cells["proportion_y"])
    assert result.predictions["predicted"].item() == pytest.approx(expected)
