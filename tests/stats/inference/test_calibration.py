"""Intervals cover the chosen model's own coefficients, and null p-values are uniform.

Run as a script for the long form: python tests/stats/inference/test_calibration.py 5000

One chosen slope is drawn from each data set, so that the records are independent. Its true value
is its projection: on the rows at hand for the selective and naive methods, which condition on the
predictors, and in the population for splitting. It is null when that is zero.
"""

import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whichmodel as wm

N, NAMES = 60, list("abcdef")
SETTINGS = [(0.0, 0.0), (0.6, 0.0), (0.0, 0.4), (0.6, 0.4)]  # correlation, size of two real effects


@cache
def simulate(correlation, effect, repeats):
    rng = np.random.default_rng([round(10 * correlation), round(10 * effect)])
    covariance = correlation ** np.abs(np.subtract.outer(range(6), range(6)))
    beta, records = effect * np.array([1, 0, 0, 1, 0, 0]), []
    for _ in range(repeats):
        x = rng.multivariate_normal(np.zeros(6), covariance, N, method="cholesky")
        full = wm.fit(
            "y ~ .", pd.DataFrame(np.c_[x, x @ beta + rng.normal(size=N)], columns=[*NAMES, "y"])
        )
        chosen, split = wm.step(full), wm.split_inference(full, seed=rng)
        naive = np.c_[chosen.fit.pvalues, chosen.fit.conf_int()]
        columns = ["p_value", "ci_low", "ci_high"]
        for method, terms, moments, table in [
            ("naive", chosen.terms, np.cov(x.T), naive),
            ("split", split.terms, covariance, split.table[columns]),
            (
                "selective, known sigma",
                chosen.terms,
                np.cov(x.T),
                wm.selective_inference(chosen, sigma=1).table[columns],
            ),
            (
                "selective, estimated sigma",
                chosen.terms,
                np.cov(x.T),
                wm.selective_inference(chosen).table[columns],
            ),
        ]:
            if own := [NAMES.index(term) for term in terms]:
                j = rng.integers(len(own))
                truth = np.linalg.solve(moments[np.ix_(own, own)], moments[own] @ beta)[j]
                p, low, high = np.asarray(table)[j + 1]
                records.append((method, low <= truth <= high, p if abs(truth) < 1e-10 else np.nan))
    return pd.DataFrame(records, columns=["method", "covered", "null_p"]).groupby("method")


def agreement(records):
    """The p-values of the hypotheses that coverage is 95%, and that null p-values are uniform."""
    coverage = stats.binomtest(records["covered"].sum(), len(records), 0.95).pvalue
    return coverage, stats.kstest(records["null_p"].dropna(), "uniform").pvalue


@pytest.mark.parametrize("method", ["split", "selective, known sigma"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_honest_methods_are_calibrated(setting, method):
    records = simulate(*setting, 400).get_group(method)
    assert records["null_p"].count() > 30
    assert min(agreement(records)) > 0.001


@pytest.mark.parametrize("setting", SETTINGS[:2])
def test_naive_inference_fails_the_same_test_on_noise(setting):
    assert max(agreement(simulate(*setting, 400).get_group("naive"))) < 0.001


if __name__ == "__main__":
    rows = [
        (
            *setting,
            method,
            len(found),
            found["covered"].mean(),
            found["null_p"].count(),
            found["null_p"].dropna().lt(0.05).mean(),
            agreement(found)[1],
        )
        for setting in SETTINGS
        for method, found in simulate(*setting, int(sys.argv[1]))
    ]
    header = ["correlation", "effect", "method", "slopes", "coverage", "nulls", "p < 0.05", "KS p"]
    print(pd.DataFrame(rows, columns=header).round(3).to_string(index=False))
