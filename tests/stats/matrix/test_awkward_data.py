"""Data on which Python's formula engines go wrong, silently or not. NumPy gives the answers."""

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

pytestmark = pytest.mark.filterwarnings("error")


def rss(y, *columns):
    x = np.column_stack([np.ones(len(y)), *columns])
    return pytest.approx(np.linalg.lstsq(x, y)[1][0], rel=1e-9)


@pytest.mark.parametrize("term", ["I(k^2)", "I(k**2)", "I(k * k)"])
@pytest.mark.parametrize("kind", ["int64", "int8", "Int8", "float32"])
def test_a_power_is_a_power_and_never_overflows(data, term, kind):
    assert wm.fit(f"y ~ {term}", data.astype({"k": kind})).ssr == rss(data.y, data.k**2)


@pytest.mark.parametrize(
    "recode",
    [
        lambda won: won == 1,
        lambda won: won.astype("boolean"),
        lambda won: won.map({0: "no", 1: "Yes"}),
        lambda won: pd.Categorical.from_codes(won + 1, ["unused", "z", "a"]),
    ],
)
def test_the_second_level_of_a_response_is_the_success(data, recode):
    ours = wm.fit("won ~ x", data.assign(won=recode(data.won)), family="binomial").params
    assert ours["x"] > 0
    assert ours.equals(wm.fit("won ~ x", data, family="binomial").params)


def test_weights_count_and_a_series_is_matched_by_label(data):
    repeated = data.loc[data.index.repeat(data.w)]
    for weights in ["w", data.w.to_numpy(), data.w[::-1]]:
        assert wm.fit("y ~ x", data, weights=weights).ssr == rss(repeated.y, repeated.x)


def test_an_offset_changes_the_fit(data):
    fit = wm.fit("y ~ x + offset(w)", data)
    assert fit.ssr == rss(data.y - data.w, data.x)
    assert (fit.fittedvalues + fit.resid).to_numpy() == pytest.approx(data.y)


@pytest.mark.parametrize("unit", [1e-100, 1e-12, 1e12, 1e100])
@pytest.mark.parametrize(("y", "family"), [("y", None), ("won", "binomial"), ("y", "gamma")])
def test_units_change_no_score_and_no_test(data, unit, y, family):
    plain = wm.fit(f"{y} ~ x * g + k", data, family=family)
    scaled = wm.fit(plain.formula, data.assign(x=data.x * unit), family=family)
    assert wm.aic(scaled) == pytest.approx(wm.aic(plain), rel=1e-10)
    assert scaled.pvalues.to_numpy() == pytest.approx(plain.pvalues, rel=1e-7)


def test_a_cubic_in_calendar_years_keeps_its_rank(data):
    fit = wm.fit("y ~ year + I(year^2) + I(year^3)", data.assign(year=data.k + 1920))
    assert fit.ssr == rss(data.y, data.k, data.k**2, data.k**3)
    assert (fit.df_resid, fit.aliased) == (56, ())
    assert np.isfinite(fit.condition_number)
    for ask in [lambda f: f.get_influence().dffits[0], lambda f: f.get_prediction().se_mean]:
        assert ask(fit) == pytest.approx(ask(wm.fit("y ~ poly(k, 3)", data)), rel=1e-6)


@pytest.mark.parametrize(
    ("right", "aliased"),
    [
        ("x + k + I(x - k)", "I(x - k)"),
        ("I(0 * x + 3) + k", "I(0 * x + 3)"),
        ("g * h", "g[T.c]:h[T.True]"),
    ],
)
def test_aliased_constant_and_empty_columns_are_named(data, right, aliased):
    with pytest.warns(wm.ModelWarning, match="aliased"):
        fit = wm.fit(f"y ~ {right}", data.assign(h=(data.k > 50) & (data.g != "c")))
    assert fit.aliased == (aliased,)
    assert fit.df_resid == 60 - len(fit.params)


def test_a_prediction_in_an_empty_cell_is_flagged(data):
    data["h"] = (data.k > 50) & (data.g != "c")
    with pytest.warns(wm.ModelWarning, match="aliased"):
        fit = wm.fit("y ~ g * h", data)
    assert fit.predict(data).to_numpy() == pytest.approx(
        data.groupby(["g", "h"]).y.transform("mean")
    )
    with pytest.warns(wm.ModelWarning, match="do not determine predictions for rows 1:"):
        fit.predict({"g": ["b", "c"], "h": [True, True]})


def test_unused_categories_are_dropped(data):
    data["g"] = pd.Categorical(data.g, ["none", "c", "a", "b"])
    data.loc[data.g == "b", "y"] = np.nan
    assert list(wm.fit("y ~ g", data).params.index) == ["Intercept", "g[T.a]"]


@pytest.mark.parametrize("kind", ["Float64", "object"])
def test_pd_na_and_a_duplicated_index(data, kind):
    kept = data.iloc[2:]
    gaps = data.astype({"x": kind, "k": "Int64", "g": "string"}).set_axis([0, 1] * 30)
    gaps.iloc[0, 0] = gaps.iloc[1, 2] = pd.NA
    before, fit = gaps.copy(), wm.fit("y ~ x + log(k) + g", gaps)
    assert fit.ssr == rss(kept.y, kept.x, np.log(kept.k), kept.g == "b", kept.g == "c")
    assert (fit.n_dropped, len(fit.resid)) == (2, 58)
    assert np.isnan(fit.predict(gaps).iloc[:2]).all()
    pd.testing.assert_frame_equal(gaps, before)


def test_arrow_types(data):
    data = data.assign(h=data.k > 50, x=data.x.mask(data.index == 3))
    arrow, formula = (
        data.convert_dtypes(dtype_backend="pyarrow"),
        "y ~ x + I(k^2) + g + h + I(g == 'a'):w",
    )
    assert wm.fit(formula, arrow).params.to_dict() == pytest.approx(
        wm.fit(formula, data).params.to_dict()
    )


def test_names_with_dots_spaces_and_pythons_keywords(data):
    named = data.rename(columns={"y": "yield", "x": "Solar.R", "k": "body mass", "w": "C"})
    fit = wm.fit("yield ~ I(Solar.R^2) + sqrt(`body mass`) + C", named)
    assert fit.ssr == rss(data.y, data.x**2, data.k**0.5, data.w)


def test_later_changes_to_the_table_do_not_reach_the_fit(data):
    expected, fit = rss(data.y, data.x), wm.fit("y ~ x", data)
    data.loc[:9, ["x", "y"]] = 0.0
    assert fit.ssr == expected


def test_rows_lost_to_the_log_of_a_negative_number_are_reported(data):
    with pytest.warns(wm.ModelWarning, match=f"log\\(x\\) is undefined in {sum(data.x < 0)} of"):
        assert wm.fit("y ~ log(x)", data).nobs == sum(data.x > 0)


@pytest.mark.parametrize(
    ("formula", "change", "options", "cause"),
    [
        ("y ~ k", lambda d: d.astype({"k": str}), {}, "k holds numbers stored as text"),
        ("y ~ g", lambda d: d[d.g == "a"], {}, "g has only one level"),
        ("y ~ log(won)", None, {}, "log\\(won\\) is infinite"),
        ("y ~ x", lambda d: d.assign(x=d.x.mask(d.won == 1, np.inf)), {}, "x is infinite"),
        ("y ~ .", lambda d: d.assign(id=[f"s{i}" for i in d.index]), {}, "Write . - id"),
        ("y ~ x", lambda d: d.iloc[:0], {}, "no rows"),
        ("y ~ x", lambda d: d.assign(x=np.nan), {}, "missing in x"),
        ("y ~ X", None, {}, "Did you mean 'x'"),
        ("y ~ x", lambda d: d.rename(columns={"k": "x"}), {}, "2 columns named 'x'"),
        ("y ~ 0", None, {}, "no coefficients"),
        ("g ~ x", None, {}, "must hold numbers"),
        ("cbind(won, w) ~ x", None, {}, "Only family='binomial'"),
        ("w ~ x", None, {"family": "binomial"}, "must be 0 or 1"),
        ("x ~ k", None, {"family": "gamma"}, "positive response"),
        ("y ~ k", None, {"weights": "x"}, "none may be negative"),
        ("y ~ k", None, {"weights": [1, 2]}, "each of the 60 rows"),
        ("y ~ k", None, {"weights": pd.Series(1, range(100, 160))}, "index of weights"),
    ],
)
def test_refusals_name_the_cause(data, formula, change, options, cause):
    with pytest.raises(ValueError, match=cause):
        wm.fit(formula, change(data) if change else data, **options)


def test_a_column_of_row_numbers_under_the_dot_is_pointed_out(data):
    with pytest.warns(wm.ModelWarning, match="only numbers the rows"):
        wm.fit("y ~ .", data.reset_index())


def test_more_predictors_than_rows():
    wide = pd.DataFrame(np.random.default_rng(2).normal(size=(20, 40))).add_prefix("x")
    wide["y"] = 9 * wide.x7 + np.random.default_rng(3).normal(size=20)
    assert "x7" in wm.step("y ~ .", wide, direction="forward", criterion="aicc").terms
    with pytest.raises(ValueError, match="41 coefficients for 20 rows.*forward"):
        wm.step("y ~ .", wide)
    with pytest.warns(wm.ModelWarning, match="only 20 rows"):
        assert len(wm.fit("y ~ .", wide).aliased) == 21


def test_a_tiny_sample_ends_at_the_null_model():
    tiny = pd.DataFrame({"x": [-1, 0, 1], "y": [1, 4, 1]})
    chosen = wm.step("y ~ x", tiny)
    assert (chosen.terms, chosen.formula) == ((), "y ~ 1")
    assert chosen.fit.predict(tiny).tolist() == pytest.approx([2, 2, 2])
