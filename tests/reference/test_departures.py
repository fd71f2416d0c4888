"""Each deliberate departure from R, in the order of book/r-to-python.md."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import whichmodel as wm


@pytest.fixture
def air():
    return wm.load("airquality")


@pytest.fixture
def trees():
    return wm.load("trees")


@pytest.fixture
def births():
    return wm.load("birthwt")


def test_rows_are_fixed_by_the_largest_model(air):
    chosen = wm.step("Wind ~ Temp + Day + Solar.R", air, criterion="bic")
    assert "Solar.R" not in chosen.terms
    assert (chosen.fit.nobs, chosen.n_dropped) == (146, 7)


def test_zero_weights_drop_their_rows(trees):
    weighted = wm.fit("volume ~ girth", trees, weights=np.arange(31) > 4)
    assert wm.bic(weighted) == pytest.approx(wm.bic(wm.fit("volume ~ girth", trees[5:])))


def test_different_rows_or_responses_are_not_compared(air):
    plain, logged = wm.fit("Ozone ~ Temp", air), wm.fit("log(Ozone) ~ Temp", air)
    with pytest.raises(ValueError, match="different rows"):
        wm.compare([plain, wm.fit("Ozone ~ Solar.R", air)])
    with pytest.raises(ValueError, match="different responses"):
        wm.compare([plain, logged])
    aic = wm.compare([plain, logged], jacobian=True)["aic"][logged.formula]
    assert aic == pytest.approx(wm.aic(logged) + 2 * np.log(air.Ozone).sum())


def test_aicc_is_infinite_with_too_few_rows(trees):
    assert wm.aicc(wm.fit("volume ~ girth + height", trees[:4])) == np.inf


def test_no_aic_without_a_likelihood(trees, births):
    with pytest.raises(ValueError, match="perfect fit"):
        wm.aic(wm.fit("I(2 * girth) ~ girth", trees))
    with pytest.raises(ValueError, match="no likelihood"):
        wm.loglik(wm.fit("ftv ~ age", births, family="quasipoisson"))
    with pytest.raises(ValueError, match="must be counts"):
        wm.fit("volume ~ girth", trees, family="poisson")
    with pytest.raises(ValueError, match="these weights are not whole numbers"):
        wm.fit("low ~ age", births, family="binomial", weights=births.lwt / 7)


def test_forward_selection_starts_from_the_intercept(trees):
    path = wm.step(wm.fit("volume ~ .", trees), direction="forward").path
    assert path["size"].tolist() == [0, 1, 2]


def test_keeping_an_interaction_keeps_its_margins(births):
    chosen = wm.step("bwt ~ ftv * age + lwt", births, direction="forward", keep="ftv:age")
    assert chosen.path["size"][0] == 3
    assert {"ftv", "age"} < set(chosen.terms)


def test_glm_tables_are_refitted(trees):
    table = wm.drop1(wm.fit("volume ~ girth + height", trees, family="gamma"))
    refitted = wm.fit("volume ~ height", trees, family="gamma")
    assert table["aic"]["girth"] == pytest.approx(wm.aic(refitted))


def test_every_score_is_that_of_the_refitted_formula(births):
    table = wm.drop1(wm.fit("bwt ~ 0 + race + factor(smoke)", births))
    assert table["aic"]["race"] == pytest.approx(wm.aic(wm.fit("bwt ~ 0 + factor(smoke)", births)))
    table = wm.add1([], wm.fit("bwt ~ age:factor(ui) + age:race", births))
    assert table["aic"]["age:race"] == pytest.approx(wm.aic(wm.fit("bwt ~ age:race", births)))


def test_best_subsets_has_none_of_the_limits_of_leaps(births):
    formula = "bwt ~ 0 + race + age + lwt + smoke + ptl + ht + ui + ftv + I(2 * age) + offset(lwt)"
    subsets = wm.best_subsets(formula, births)
    assert set(subsets.table["size"]) == set(range(10))
    assert subsets.of_size(1).terms == ("race",)
    by_means = (births.bwt - births.lwt).groupby(births.race).transform(lambda y: y - y.mean())
    assert subsets.table["rss"].iloc[1] == pytest.approx((by_means**2).sum())


def test_offsets_stay_in_every_subset(births):
    models = wm.all_subsets("ftv ~ smoke + offset(log(age))", births, family="poisson")
    assert len(models.table) == 2
    assert "offset" in models.formula


def test_names_follow_statsmodels_and_the_order_written(births):
    names = wm.fit("bwt ~ race + age + age:race", births).params.index
    assert (names[0], names[1], names[-1]) == ("Intercept", "race[T.black]", "age:race[T.other]")


def test_an_aliased_column_has_no_row(trees):
    with pytest.warns(wm.ModelWarning, match="aliased"):
        assert len(wm.fit("volume ~ girth + I(2 * girth)", trees).params) == 2


def test_an_ordered_categorical_is_coded_like_any_other(births):
    ordered = births.assign(race=births.race.cat.as_ordered())
    assert wm.fit("bwt ~ race", ordered).params.equals(wm.fit("bwt ~ race", births).params)


def test_summaries_in_a_formula_are_remembered(trees):
    fit = wm.fit("volume ~ I(girth - mean(girth))", trees)
    assert fit.predict({"girth": trees.girth.mean() + 1})[0] == pytest.approx(fit.params.sum())


def test_poly_allows_missing_values(air):
    fit, complete = wm.fit("Wind ~ poly(Solar.R, 2)", air), air.dropna(subset="Solar.R")
    assert fit.params.to_numpy() == pytest.approx(wm.fit(fit.formula, complete).params)


def test_ifelse_keeps_the_labels_of_a_factor(births):
    names = wm.fit("bwt ~ 0 + ifelse(smoke, race, 'none')", births).params.index
    assert [name.split("[")[1] for name in names] == ["black]", "none]", "other]", "white]"]


@pytest.mark.parametrize(
    ("formula", "family", "cause"),
    [
        ("bwt ~ text", None, "numbers stored as text"),
        ("bwt ~ day", None, "neither numbers nor text"),
        ("bwt ~ . - text - day", None, "identifier"),
        ("race ~ age", "binomial", "exactly two levels"),
        ("cbind(bwt, lwt) ~ age", None, "2 columns"),
        ("bwt ~ ns(ptl, 3)", None, "knots must lie strictly between"),
        ("bwt ~ I(age - outside)", None, "not a column"),
    ],
)
def test_what_is_probably_a_mistake_is_refused(births, formula, family, cause):
    outside = np.arange(189)
    days = pd.to_datetime(outside, unit="D")
    data = births.assign(text=births.age.astype(str), day=days, name=[f"m{i}" for i in outside])
    with pytest.raises(ValueError, match=cause):
        wm.fit(formula, data, family=family)


def test_a_glm_finds_its_own_starting_values():
    data = pd.DataFrame({"x": range(6), "y": [0, 1, 3, 8, 20, 55]})  # R stops at log(0)
    fit = wm.fit("y ~ x", data, family=sm.families.Gaussian(sm.families.links.Log()))
    assert fit.model.score(fit.params) == pytest.approx([0, 0], abs=1e-5)


def test_the_attributes_of_a_fit_keep_statsmodels_meanings(births):
    fit = wm.fit("bwt ~ age", births)
    assert fit.aic == pytest.approx(wm.aic(fit) - 2)
    logistic = wm.fit("low ~ age", births, family="binomial")
    assert logistic.predict().mean() == pytest.approx(births.low.mean())
    assert np.ptp(logistic.conf_int().loc["age"]) == pytest.approx(
        2 * 1.959964 * logistic.bse["age"]
    )
