import itertools

import numpy as np
import pytest
import statsmodels.api as sm

import whichmodel as wm


def test_it_equals_brute_force_on_the_same_noise():
    result = wm.simulate_null(n=30, p=5, max_terms=3, criterion="aic", repeats=12, seed=4)
    for i, stream in enumerate(np.random.SeedSequence(4).spawn(12)):
        noise = np.random.default_rng(stream).standard_normal((30, 6))
        subsets = [list(c) for k in range(4) for c in itertools.combinations(range(5), k)]
        fits = [sm.OLS(noise[:, 5], np.c_[np.ones(30), noise[:, s]]).fit() for s in subsets]
        best = int(np.argmin([fit.aic for fit in fits]))
        row = result.table.query(f"repeat == {i} and model == 'selected'").iloc[0]
        slopes = result.coefficients.query(f"repeat == {i} and model == 'selected'")
        assert slopes["term"].tolist() == [f"X{j + 1}" for j in subsets[best]]
        assert np.allclose(slopes["p_value"], fits[best].pvalues[1:])
        assert np.allclose(slopes[["ci_low", "ci_high"]], fits[best].conf_int()[1:])
        assert (row["r2"], row["adj_r2"]) == pytest.approx(
            (fits[best].rsquared, fits[best].rsquared_adj), abs=1e-12
        )


def test_a_fixed_model_keeps_its_promises():
    result = wm.simulate_null(n=40, p=6, repeats=1500, seed=1)
    fixed, error = result.summary["fixed"], result.monte_carlo_error["fixed"]
    for name, expected in {
        "significant": 0.05,
        "coverage": 0.95,
        "r2": 4 / 39,
        "adj_r2": 0,
    }.items():
        assert abs(fixed[name] - expected) < 3.5 * error[name]
    share = fixed["any_significant"]
    assert error["any_significant"] == pytest.approx(np.sqrt(share * (1 - share) / 1500))
    assert result.summary.loc["significant", "selected"] > 0.25


def test_too_few_rows_are_refused():
    with pytest.raises(ValueError, match=r"n must be at least p \+ 2 = 27"):
        wm.simulate_null(n=26, p=25)
