"""Figures of chapters 10 to 12 that the ledger cannot hold, and the template of chapter 12.

R's values are from version 4.5.3, with MuMIn 1.48.11.
"""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

import whichmodel as wm
from whichmodel.home import COURSE

HOME_RUNS = "HmRun ~ League + Division + Years + PutOuts + Assists + Errors + offset(log(AtBat))"


def code_cells(chapter):
    (path,) = (COURSE / "notebooks").glob(f"{chapter}-*.ipynb")
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def shown(chapter, code):
    """The stored text of the one cell that contains this code."""
    (cell,) = [cell for cell in code_cells(chapter) if code in cell.source]
    return "\n".join(out.get("text") or out["data"].get("text/plain", "") for out in cell.outputs)


# In R: step(full)$anova, with k = log(189) for BIC.
@pytest.mark.parametrize(
    ("chapter", "code", "dropped"),
    [
        (10, "chosen.path", "gleason lcp pgg45"),
        (11, "by_aic.path", "ftv age"),
        (11, "by_bic.path", "ftv age ptl race smoke ui"),
    ],
)
def test_the_paths_are_those_of_r(chapter, code, dropped):
    rows = [line.split() for line in shown(chapter, code).splitlines()]
    assert [row[2] for row in rows if row[1:2] == ["drop"]] == dropped.split()


def test_selective_inference_by_hand_agrees_with_the_library():
    result = wm.selective_inference(wm.step("lpsa ~ .", wm.load("prostate")))
    row = result.table.loc["lcavol"]
    ((low, high),) = [ends for ends in result.truncation["lcavol"] if ends[0] < 0.6 < ends[1]]
    assert f"from {low:.4f} to {high:.4f}" in shown(10, "optimize.bisect")
    assert f"selective p-value {row.p_value:.3f}" in shown(10, "above = stats.truncnorm")
    assert f"{row.ci_low:.3f} to {row.ci_high:.3f}" in shown(10, "optimize.brentq")


def test_the_home_runs_of_all_the_players_are_those_of_r():
    # g <- glm(HOME_RUNS, poisson, read.csv("data/hitters.csv")); deviance(g); AIC(g)
    assert "by hand: 1220.28" in shown(11, "log_l_saturated =")
    assert "AIC by hand: 2440.63" in shown(11, "log_l_saturated =")
    assert "AIC from wm: 2440.63" in shown(11, "removals =")
    # sum(resid(g, "pearson")^2) / df.residual(g); AIC(MASS::glm.nb(formula(g), h))
    assert "dispersion 3.51" in shown(11, "dispersion = ")
    assert "negative binomial 2003.4" in shown(11, "negative_binomial = ")


def test_the_formula_for_qaic_is_that_of_mumin():
    fit = wm.fit(HOME_RUNS, wm.load("hitters"), family="poisson")
    phi = fit.pearson_chi2 / fit.df_resid
    assert -2 * fit.llf / phi + 2 * (len(fit.params) + 1) == pytest.approx(708.12877)


def test_qaic_by_hand_agrees_with_the_library():
    by_hand, library = (
        [line.split()[-2:] for line in shown(11, code).splitlines()[-6:]]
        for code in ("support = ", "quasi = ")
    )
    assert np.array(by_hand, float) == pytest.approx(np.array(library, float))


def test_the_reader_sees_the_warning_of_overdispersion():
    assert "HmRun are overdispersed" in shown(11, "removals =")


def test_the_planned_interval_is_that_of_r():
    # confint(lm(bwt ~ smoke + age + lwt + race, b), "smoke")
    assert "-401.7 -617.3 -186.2" in " ".join(shown(12, "def smoking").split())


def test_cross_validation_by_hand_agrees_with_the_library():
    by_hand, library = (line.split(": ")[1] for line in shown(12, "KFold(10").splitlines())
    assert by_hand == library


@pytest.mark.parametrize(
    ("name", "largest", "aim", "family", "groups", "columns"),
    [
        (
            "airquality",
            "log(Ozone) ~ Temp + Wind",
            "explain",
            None,
            None,
            ["estimate", "inclusion"],
        ),
        ("airquality", "log(Ozone) ~ Temp + Wind", "adjust", None, "Day", ["estimate"]),
        ("birthwt", "low ~ lwt + smoke", "adjust", "binomial", "age", ["estimate"]),
        ("birthwt", "ftv ~ age", "predict", "negative_binomial", "lwt", ["error", "inclusion"]),
        ("hitters", "HmRun ~ Years", "adjust", "negative_binomial", "Errors", ["estimate"]),
    ],
)
def test_the_template_serves_other_studies(
    name, largest, aim, family, groups, columns, monkeypatch
):
    settings, *steps = (cell.source for cell in code_cells(12)[-3:])
    tables = []
    monkeypatch.setattr(plt, "show", plt.close)
    names = {"wm": wm, "pd": pd, "plt": plt, "display": tables.append}
    exec(settings, names)
    names |= {"data": wm.load(name), "largest": largest, "aim": aim}
    names |= {"family": family, "groups": groups}
    for step in steps:
        exec(step, names)
    assert [table.columns[0] for table in tables] == columns
    assert all(np.isfinite(table.to_numpy(float)).all() for table in tables)
    if aim == "adjust":  # the groups have changed the standard errors
        assert not np.allclose(tables[0]["std_error"], names["model"].bse, atol=1e-3)
