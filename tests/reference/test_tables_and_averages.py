"""Coefficient tables, residuals, averages and held-out predictions against R's stored answers.

A case's name is its kind, its model, and for an average its `within`.
"""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

HERE = Path(__file__).parent
CASES = json.loads((HERE / "tables_and_averages.json").read_text(encoding="utf-8"))
TERMS = "x + z + u + h"
MODELS = {
    "linear": (f"y ~ {TERMS}", "factors", {}),
    "weighted": (f"y ~ {TERMS}", "factors", {"weights": "w"}),
    "logistic": (f"y ~ {TERMS}", "binary", {"family": "binomial"}),
    "grouped": (f"cbind(s, m - s) ~ {TERMS}", "trials", {"family": "binomial"}),
    "rates": (f"y ~ {TERMS} + offset(log(w))", "counts", {"family": "poisson"}),
    "gamma": (f"y ~ {TERMS}", "skewed", {"family": "gamma"}),
    "quasi": (f"days ~ {TERMS}", "school", {"family": "quasipoisson"}),
    "negative_binomial": (f"days ~ {TERMS}", "school", {"family": "negative_binomial"}),
    "mixed": (f"y ~ {TERMS} + (1 | room)", "school", {}),
}


def answer(name):
    kind, model, *within = name.split()
    formula, table, options = MODELS[model]
    data = pd.read_csv(HERE / "data" / f"{table}.csv")
    fit = wm.fit(formula, data, **options)
    if kind in ("coefficients", "ratios"):
        return wm.coefficients(fit, exponentiate=kind == "ratios", level=0.9)
    if kind == "residuals":
        points = wm.residual_plots(fit)[0].collections[0].get_offsets()
        plt.close("all")
        return points[:6]
    if within:
        blend = wm.average(wm.all_subsets(fit), within=float(within[0]))
        if kind == "slopes":
            return blend.table.loc[["x", "u"], ["estimate", "std_error"]]
        return blend.predict(data.head(), interval=kind == "limits")
    if kind == "new_groups":
        predictions = wm.cross_validate(fit, folds="loo").predictions
        return predictions.sort_values("row")["predicted"].head(20)
    fold = np.arange(len(data)) % 4
    folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(4)]
    checked = wm.cross_validate(fit, folds=folds)
    return checked.error if kind == "loss" else checked.table[["auc", "brier", "calibration_slope"]]


@pytest.mark.filterwarnings("ignore:.*dispers:whichmodel.ModelWarning")
@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name):
    assert np.ravel(answer(name)).tolist() == pytest.approx(CASES[name]["values"], rel=1e-5)
