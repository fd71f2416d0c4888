import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import linalg, optimize, stats

import whichmodel as wm


def assert_matches(table, fit):
    expected = pd.concat([fit.params, fit.bse, fit.pvalues, fit.conf_int(0.1)], axis=1)
    assert np.allclose(table, expected.loc[table.index], rtol=1e-6)
    assert len(table) == len(expected)


@pytest.mark.parametrize(
    ("formula", "family"), [("bwt ~ . - low", None), ("low ~ age + lwt + smoke + ui", "binomial")]
)
def test_one_part_selects_and_the_other_infers(formula, family):
    data = wm.load("birthwt")
    result = wm.split_inference(formula, data, family=family, fraction=0.4, level=0.9, seed=2)
    first, second = data.iloc[result.selection_rows], data.iloc[result.inference_rows]
    assert (len(first), sorted([*first.index, *second.index])) == (76, list(range(189)))
    assert result.terms == wm.step(formula, first, family=family).terms
    model = (
        smf.glm(result.formula, second, family=sm.families.Binomial())
        if family
        else smf.ols(result.formula, second)
    )
    assert_matches(result.table, model.fit(**{"tol": 1e-13} if family else {}))


@pytest.mark.parametrize("family", [None, "gamma"])
def test_groups_stay_on_one_side_and_cluster_the_errors(family):
    evals, options = wm.load("evals"), {"select": lambda fit: fit, "groups": "prof_id", "seed": 1}
    result = wm.split_inference(
        "score ~ age + language", evals, family=family, weights="cls_did_eval", **options
    )
    first, second = evals.iloc[result.selection_rows], evals.iloc[result.inference_rows]
    assert (first.prof_id.nunique(), second.prof_id.nunique()) == (47, 47)
    assert not set(first.prof_id) & set(second.prof_id)

    # CR2 from its definition, with n by n matrices.
    kind = sm.families.Gamma() if family else sm.families.Gaussian()
    fit = smf.glm(result.formula, second, family=kind, var_weights=second.cls_did_eval).fit(
        tol=1e-13
    )
    root = np.sqrt(fit.model.weights)
    x, residuals = fit.model.exog * root[:, None], fit.resid_working.to_numpy() * root
    maker = np.eye(len(x)) - x @ np.linalg.pinv(x)
    inflation = linalg.fractional_matrix_power(
        maker * np.equal.outer(*[second.prof_id.to_numpy()] * 2), -0.5
    ).real
    for name, contrast in zip(fit.params.index, np.linalg.pinv(x), strict=True):
        parts = pd.get_dummies(second.prof_id).to_numpy() * (inflation @ contrast)[:, None]
        error, gram = np.linalg.norm(residuals @ parts), parts.T @ maker @ parts
        p = 2 * stats.t.sf(abs(fit.params[name]) / error, np.trace(gram) ** 2 / (gram**2).sum())
        assert result.table.loc[name, ["std_error", "p_value"]].tolist() == pytest.approx(
            [error, p], rel=1e-5
        )


@pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")
def test_a_rare_level_in_groups_is_not_falsely_significant():
    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        data = pd.DataFrame(
            {"y": rng.normal(size=200), "rare": rng.permutation(200) < 4, "cl": np.arange(200) // 5}
        )
        result = wm.split_inference("y ~ rare", data, groups="cl", select=lambda fit: fit, seed=rng)
        found.append(result.table["p_value"].iloc[-1])
    assert 50 < np.isfinite(found).sum() < 200
    assert np.mean(np.array(found) < 0.05) < 0.08


def test_a_level_absent_from_the_inference_rows_is_reported():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": list("bc" * 15), "x": rng.normal(size=30), "y": rng.normal(size=30)})
    options = {"select": lambda fit: ["g", "x"], "seed": 1}
    data.loc[wm.split_inference("y ~ g + x", data, **options).selection_rows[0], "g"] = "a"
    with pytest.warns(wm.ModelWarning, match=r"too few levels.*g\[T.b\], g\[T.c\]"):
        table = wm.split_inference("y ~ g + x", data, **options).table
    assert table.dropna().index.tolist() == ["x"]


def test_too_few_rows_are_refused():
    cement = wm.load("cement")
    with pytest.raises(ValueError, match="On the 4 rows that select"):
        wm.split_inference("y ~ .", cement, fraction=0.3)
    with pytest.raises(ValueError, match="Too few rows are left"):
        wm.split_inference("y ~ .", cement, fraction=0.8, select=lambda fit: fit, seed=1)


def test_counts_get_the_largest_of_three_errors():
    rng, winners = np.random.default_rng(0), set()
    for _ in range(12):
        x = rng.normal(size=60)
        data = pd.DataFrame({"x": x, "y": rng.poisson(np.exp(1 + x / 4) * rng.gamma(2, 0.5, 60))})
        result = wm.split_inference("y ~ x", data, family="poisson", select=lambda f: ["x"], seed=1)
        fit = smf.glm("y ~ x", data.iloc[result.inference_rows], family=sm.families.Poisson()).fit()
        matrix, mu, errors = fit.model.exog, fit.mu, fit.resid_response.to_numpy()
        pull = matrix @ fit.cov_params().to_numpy()
        v = optimize.brentq(lambda v, e, m: np.sum(e**2 / (m + v * m**2)) - 28, 0, 99, (errors, mu))
        leverage = mu * np.vecdot(pull, matrix)
        variances = [mu * fit.pearson_chi2 / 28, (errors / (1 - leverage)) ** 2, mu + v * mu**2]
        three = np.sqrt(np.array(variances) @ pull**2)
        assert np.allclose(result.table["std_error"], three.max(axis=0), rtol=1e-4)
        winners |= set(three.argmax(axis=0))
    assert winners == {0, 1, 2}
