import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whichmodel as wm


def grouped(count):
    random, g = np.random.default_rng(1), np.arange(count).repeat(6)
    size, effect = random.normal(size=(2, count))[:, g]
    x, error = random.normal(size=(2, len(g)))
    return pd.DataFrame({"g": g, "size": size, "x": x, "y": effect + error})


def test_the_standard_error_is_that_of_the_interval():
    data = grouped(8)
    means = data.groupby("g").mean()
    row = wm.coefficients(wm.fit("y ~ size + (1 | g)", data)).loc["size"]
    assert row["std_error"] == pytest.approx(stats.linregress(means["size"], means["y"]).stderr)


def test_testing_a_term_between_few_groups_warns():
    small, full = (wm.fit(f"y ~ {terms} + (1 | g)", grouped(8)) for terms in ("x", "x + size"))
    for function, *models in [
        (wm.drop1, full),
        (wm.add1, small, full),
        (wm.compare, [small, full]),
    ]:
        with pytest.warns(wm.ModelWarning, match=r"8 groups.*: size\. .*wm\.coefficients"):
            function(*models, test=True)
    with warnings.catch_warnings(action="error"):
        wm.drop1(full)
        wm.drop1(small, test=True)
        wm.drop1(wm.fit(full.formula, grouped(40)), test=True)


@pytest.mark.filterwarnings("ignore")  # statsmodels' own, that it ignores cov_type
def test_a_refit_by_statsmodels_is_not_told_to_write_what_it_has():
    refit = wm.fit("y ~ x + (1 | g)", grouped(8)).model.fit(cov_type="HC3")
    with pytest.raises(TypeError, match="no robust covariance"):
        wm.coefficients(refit)
