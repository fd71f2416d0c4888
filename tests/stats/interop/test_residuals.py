import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import whichmodel as wm


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_least_squares_has_residuals_and_their_normal_quantiles(data):
    fit, (figure, given) = smf.ols("y ~ x + g", data).fit(), plt.subplots(1, 2)
    left, right = wm.residual_plots(fit, ax=given)
    figure.canvas.draw()
    assert [left, right] == list(given)
    assert np.allclose(left.collections[0].get_offsets().T, [fit.fittedvalues, fit.resid])
    expected = stats.norm.ppf(np.arange(0.5, 60) / 60), np.sort(fit.resid)
    assert np.allclose(right.collections[0].get_offsets().T, expected)


def test_yes_or_no_has_group_means_of_pearson_residuals(data):
    fit = wm.fit("won ~ x", data, family="binomial")
    _, right = wm.residual_plots(fit)
    thirds = np.argsort(fit.fittedvalues.to_numpy()).reshape(3, 20)
    means = fit.resid_pearson.to_numpy()[thirds].mean(axis=1)
    bars = np.array(right.collections[0].get_segments())[:, :, 1]
    assert np.allclose(bars, means[:, None] + np.array([-2, 2]) / np.sqrt(20))


def test_weights_that_count_people_give_the_means_of_one_row_each(data):
    data["x"] = data["g"].map({"a": 0, "b": 1, "c": 2})
    counted = wm.fit("won ~ x", data, family="binomial", weights="w")
    listed = wm.fit("won ~ x", data.loc[data.index.repeat(data["w"])], family="binomial")
    bars = [wm.residual_plots(fit)[1].collections[0].get_segments() for fit in (counted, listed)]
    assert np.allclose(*bars)


def test_one_axes_is_refused(data):
    with pytest.raises(ValueError, match="two axes"):
        wm.residual_plots(wm.fit("y ~ x", data), ax=plt.gca())
