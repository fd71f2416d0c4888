import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import whichmodel as wm


@pytest.fixture
def trees():
    return wm.load("trees")


def test_the_table_ranks_and_weighs(trees):
    fits = {
        name: smf.ols(f"volume ~ {name}", trees).fit()
        for name in ["girth", "girth + height", "height"]
    }
    table = wm.compare(fits, criterion="bic")
    assert table.index.tolist() == ["girth + height", "girth", "height"]
    bic = np.array([fits[name].bic + np.log(31) for name in table.index])
    assert table.columns.tolist() == ["k", "loglik", "bic", "delta", "weight"]
    assert table["k"].tolist() == [4, 3, 3]
    assert table["bic"].tolist() == pytest.approx(bic)
    assert table["weight"].tolist() == pytest.approx(np.exp(-bic / 2) / np.exp(-bic / 2).sum())
    assert wm.compare(list(fits.values())).index[0] == "volume ~ girth + height"


@pytest.mark.parametrize(
    ("response", "forward"),
    [
        ("log(volume)", np.log),
        ("np.log10(volume)", np.log10),
        ("log(volume, base=2)", np.log2),
        ("I(log(volume + 5))", lambda y: np.log(y + 5)),
        ("log1p(volume)", np.log1p),
        ("sqrt(volume)", np.sqrt),
    ],
)
def test_the_jacobian_gives_the_density_of_the_original_response(trees, response, forward):
    models = {
        "plain": wm.fit("volume ~ girth", trees),
        "other": wm.fit(f"{response} ~ girth", trees),
    }
    with pytest.raises(ValueError, match="different responses.*jacobian=True"):
        wm.compare(models)
    fit = smf.ols("z ~ girth", trees.assign(z=forward(trees.volume))).fit()
    normal = stats.norm(fit.fittedvalues, np.sqrt(fit.ssr / 31))
    density = (
        normal.cdf(forward(trees.volume + 1e-5)) - normal.cdf(forward(trees.volume - 1e-5))
    ) / 2e-5
    table = wm.compare(models, jacobian=True)
    assert table.loc["other", "loglik"] == pytest.approx(np.log(density).sum())
    assert table.loc["other", "aic"] == pytest.approx(6 - 2 * np.log(density).sum())


@pytest.mark.parametrize("other", ["log(height)", "I(1 / volume)", "logged", "log(volume / 2)"])
def test_the_jacobian_is_refused_for_what_it_cannot_undo(trees, other):
    trees["logged"] = np.log(trees.volume)
    with pytest.raises(ValueError, match="jacobian=True needs"):
        wm.compare(
            [wm.fit("volume ~ girth", trees), wm.fit(f"{other} ~ girth", trees)], jacobian=True
        )


def test_different_rows_are_refused(trees):
    air = wm.load("airquality")
    with pytest.raises(ValueError, match=r"different rows \(116 for a, 111 for b\)"):
        wm.compare({"a": wm.fit("Ozone ~ Temp", air), "b": wm.fit("Ozone ~ Solar.R", air)})
    # Equally many rows, with the same responses: the first two trees have one volume.
    with pytest.raises(ValueError, match="different rows"):
        wm.compare({i: wm.fit("volume ~ girth", trees.drop(i)) for i in (0, 1)})
    with pytest.raises(ValueError, match="different values of volume"):
        wm.compare({i: wm.fit("volume ~ girth", trees.drop(i).reset_index()) for i in (3, 9)})


def test_the_same_rows_may_be_shuffled_or_renumbered(trees):
    tables = [trees, trees.sample(frac=1, random_state=0), trees.set_axis(range(100, 131))]
    table = wm.compare({i: wm.fit("volume ~ girth", data) for i, data in enumerate(tables)})
    assert table.index.tolist() == [0, 1, 2]
    assert table["weight"].tolist() == pytest.approx([1 / 3] * 3)


def test_only_like_likelihoods_are_compared(trees):
    plain, counts = (wm.fit("height ~ girth", trees, family=f) for f in (None, "poisson"))
    with pytest.raises(ValueError, match="a probability and a density"):
        wm.compare({"a": plain, "b": counts})
    with pytest.raises(ValueError, match="different weights"):
        wm.compare(
            {"a": counts, "b": wm.fit("height ~ girth", trees, family="poisson", weights="girth")}
        )
    weighted = {"a": plain, "b": wm.fit("height ~ girth", trees, weights="girth")}
    assert wm.compare(weighted).loc["b", "loglik"] == pytest.approx(
        smf.wls("height ~ girth", trees, weights=trees.girth).fit().llf
    )
    with pytest.raises(ValueError, match="different weights"):
        wm.compare(weighted, convention="step")


def test_bad_arguments_are_named(trees):
    fit = wm.fit("volume ~ girth", trees)
    with pytest.raises(ValueError, match="no models"):
        wm.compare({})
    with pytest.raises(TypeError, match="as a dict"):
        wm.compare(fit)
    with pytest.raises(ValueError, match="same formula"):
        wm.compare([fit, fit])
    with pytest.raises(ValueError, match="infinite AICc"):
        wm.compare([wm.fit("volume ~ girth", trees.tail(4))], criterion="aicc")


def test_nesting_goes_by_the_columns_and_not_by_their_names(trees):
    line, curve = wm.fit("volume ~ girth", trees), wm.fit("volume ~ poly(girth, 2)", trees[::-1])
    expected = smf.ols("volume ~ girth + I(girth**2)", trees).fit().pvalues.iloc[-1]
    assert wm.compare([line, curve], test=True)["p_value"].iloc[0] == pytest.approx(expected)


def test_a_slope_fixed_by_an_offset_is_nested_in_a_free_one(trees):
    fits = [wm.fit(f"volume ~ {right}", trees) for right in ("offset(5 * girth)", "girth")]
    expected = smf.ols("volume ~ girth", trees).fit().t_test("girth = 5").pvalue
    assert wm.compare(fits, test=True).loc["volume ~ girth", "p_value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("first", "second", "options", "message"),
    [
        ("y ~ x", "y ~ z", {}, "has a term that the other lacks"),
        ("y ~ x", "y ~ z + u", {}, "y ~ x is not a special case of y ~ z . u"),
        ("y ~ I(x + 1.7e9)", "y ~ z + u", {}, "has a term that the other lacks"),
        ("y ~ x + offset(u)", "y ~ x + z", {}, "offsets differ"),
        ("w ~ x", "w ~ x + z", {"family": "gamma"}, "family or link"),
        ("y ~ x", "y ~ x + z", {"weights": "w"}, "different weights"),
        ("y ~ x + (1 | g)", "y ~ x + z + (1 | h)", {}, "random intercept that the other lacks"),
        ("y ~ x + (1 | g)", "y ~ x + z + u", {}, "random intercept that the other lacks"),
        ("log(w) ~ x", "w ~ x + z", {}, "different responses"),
    ],
)
def test_models_that_are_not_nested_are_not_tested(table, first, second, options, message):
    with pytest.raises(ValueError, match=message):
        wm.compare([wm.fit(first, table), wm.fit(second, table, **options)], test=True)


def test_a_test_needs_two_models_on_one_scale(trees):
    fits = [wm.fit("volume ~ girth", trees), wm.fit("log(volume) ~ girth + height", trees)]
    with pytest.raises(ValueError, match="cannot go with jacobian"):
        wm.compare(fits, test=True, jacobian=True)
    with pytest.raises(ValueError, match="two models or more"):
        wm.compare(fits[:1], test=True)


@pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")
@pytest.mark.parametrize("other", ["poisson", "negative_binomial"])
def test_a_quasi_fit_is_compared_only_with_its_like(table, other):
    counts = table.assign(y=(3 * table.w).round())
    fits = {family: wm.fit("y ~ x", counts, family=family) for family in (other, "quasipoisson")}
    with pytest.raises(ValueError, match="quasi"):
        wm.compare(fits)
