"""These fail when one of statsmodels' private names moves."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Poisson
from statsmodels.stats.outliers_influence import OLSInfluence

import whichmodel as wm
from whichmodel.stats.interop import statsmodels_compat as compat


@pytest.mark.parametrize(("family", "name"), [(None, "resid"), ("poisson", "resid_working")])
def test_a_result_is_made_on_first_use_and_its_arrays_are_labelled(data, family, name):
    fit = wm.fit("count ~ x", data.set_axis(data.index + 100), family=family)
    assert fit.formula == "count ~ x"
    assert "_results" not in vars(fit)
    assert isinstance(fit.params, pd.Series)
    assert getattr(fit, name).index[0] == 100


def test_the_null_means_set_the_null_deviance(data):
    results = smf.glm("count ~ x", data, family=Poisson()).fit()
    compat.set_null_means(results, np.ones(len(data)))
    assert results.null_deviance == pytest.approx(Poisson().deviance(data["count"], 1.0))


def test_dropped_rows_are_found(data, engine):
    data.loc[[3, 7], "x"] = np.nan
    assert list(compat.dropped_rows(smf.ols("y ~ x", data))) == [3, 7]


def test_the_names_that_a_formula_saw_are_found(data):
    def half(x):
        return x / 2

    assert compat.formula_namespace(smf.ols("y ~ half(x)", data))["half"] is half


def test_influence_still_reads_the_fits_that_leave_a_row_out():
    assert "_res_looo" in vars(OLSInfluence)
