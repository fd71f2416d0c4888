import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import whichmodel as wm

FORMULA = "lpsa ~ lcavol + lweight + age + lbph + svi + lcp"


@pytest.mark.parametrize("method", ["bootstrap", "subsample"])
def test_it_equals_a_plain_loop(method):
    data = wm.load("prostate")
    result, full = (
        wm.stability(FORMULA, data, repeats=25, method=method, seed=1),
        smf.ols(FORMULA, data).fit(),
    )
    samples = [data.iloc[result.rows(i)] for i in range(25)]
    fits = [smf.ols(wm.step(FORMULA, sample).formula, sample).fit() for sample in samples]
    chosen = pd.DataFrame([fit.params for fit in fits], columns=full.params.index)
    draws = chosen.fillna(0)
    assert np.allclose(result.draws, draws)
    assert np.array_equal(result.included, chosen.notna().iloc[:, 1:])
    assert result.table["inclusion"].to_dict() == pytest.approx(
        chosen.notna().mean().drop("Intercept").to_dict()
    )
    counts = pd.Series([tuple(fit.params.index[1:]) for fit in fits]).value_counts(normalize=True)
    assert result.models.set_index("terms")["frequency"].to_dict() == pytest.approx(
        counts.to_dict()
    )
    summary = result.coefficients
    assert np.allclose(summary["conditional_bias"], chosen.mean() / full.params - 1, equal_nan=True)
    assert np.allclose(summary["rmsd_ratio"], ((draws - full.params) ** 2).mean() ** 0.5 / full.bse)
    assert np.allclose(summary["high"], np.percentile(draws, 97.5, axis=0))

    apparent = smf.ols(wm.step(full).formula, data).fit().rsquared
    gaps = [
        f.rsquared - 1 + ((data.lpsa - f.predict(data)) ** 2).sum() / full.centered_tss
        for f in fits
    ]
    optimism = np.mean(gaps) if method == "bootstrap" else np.nan
    assert result.r2.tolist() == pytest.approx(
        [apparent, optimism, apparent - optimism], nan_ok=True
    )
    assert {(len(s), s.index.is_unique) for s in samples} == {
        (97, False) if method == "bootstrap" else (61, True)
    }


def test_groups_are_drawn_whole():
    evals = wm.load("evals")
    result = wm.stability("score ~ age + gender", evals, groups="prof_id", repeats=3, seed=1)
    times = pd.Series(np.bincount(result.rows(2), minlength=463)).groupby(evals.prof_id)
    assert (times.nunique().max(), times.first().sum()) == (1, 94)


def test_failures_are_counted_and_reported():
    def fussy(fit):
        if 0 not in fit.resid.index:
            raise wm.DataError("no first row")
        return fit.pvalues.index[1:][fit.pvalues[1:] < 0.05]

    with pytest.warns(wm.ModelWarning, match=r"of 30 resamples failed.*no first row"):
        result = wm.stability(FORMULA, wm.load("prostate"), select=fussy, repeats=30, seed=1)
    assert result.failures.index.tolist() == [i for i in range(30) if 0 not in result.rows(i)]
    assert len(result.draws) + len(result.failures) == 30
    assert result.table.loc["lcavol", "inclusion"] == 1
    assert "failed" in repr(result)


@pytest.mark.parametrize("bug", [KeyError, ValueError, ZeroDivisionError, RuntimeError])
def test_a_bug_that_only_a_resample_reaches_is_raised(bug):
    def faulty(fit):
        if 0 not in fit.resid.index:
            raise bug("a perfect fit of a bug")
        return fit

    with pytest.raises(bug, match="a perfect fit of a bug"):
        wm.stability(FORMULA, wm.load("prostate"), select=faulty, repeats=30, seed=1)


def test_a_resample_that_cannot_be_refitted_is_a_failure():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": ["a", *"b" * 20], "y": rng.normal(size=21)})

    def refit(fit):
        return wm.fit("y ~ g", fit.model.data.frame)

    with pytest.warns(wm.ModelWarning, match="failed.*g has only one level"):
        result = wm.stability("y ~ g", data, select=refit, repeats=20, seed=1)
    assert result.failures.index.tolist() == [i for i in range(20) if 0 not in result.rows(i)]


def test_a_resample_without_the_reference_level_cannot_estimate_its_contrasts():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"g": ["a", *"bc" * 15], "x": rng.normal(size=31), "y": rng.normal(size=31)}
    )
    result = wm.stability("y ~ g + x", data, select=lambda fit: ["g", "x"], repeats=20, seed=1)
    lacking = [0 not in result.rows(i) for i in range(20)]
    assert any(lacking)
    assert result.draws["g[T.b]"].isna().tolist() == lacking
    assert result.draws["x"].notna().all()


def test_separated_resamples_count_for_inclusion_only():
    births = wm.load("birthwt").iloc[::3]
    with pytest.warns(wm.ModelWarning, match="separated"):
        result = wm.stability(
            "low ~ ht", births, family="binomial", select=lambda fit: ["ht"], repeats=40, seed=1
        )
    pure = [births.iloc[result.rows(i)].query("ht == 1")["low"].nunique() < 2 for i in range(40)]
    assert result.draws["ht"].isna().tolist() == pure
    assert result.table.loc["ht", "inclusion"] == 1
    assert np.isfinite(result.r2["corrected"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeats": 0}, "repeats must be at least 1"),
        ({"repeats": 10**9}, "at most 1,000,000"),
        ({"fraction": 0.5}, "goes with method='subsample'"),
        ({"method": "subsample", "fraction": 1}, "between 0 and 1"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"select": wm.best_subsets}, "not one model"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        wm.stability(FORMULA, wm.load("prostate"), **options)


def test_too_few_distinct_rows_are_blamed_on_the_bootstrap():
    with pytest.warns(wm.ModelWarning, match="distinct rows.*method='subsample'"):
        wm.stability("y ~ .", wm.load("noise").head(40), repeats=20, seed=1)
