"""Tests of terms and searches, for every kind of model, against the values of searches.R."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

HERE = Path(__file__).parent
CASES = json.loads((HERE / "searches.json").read_text("utf-8"))
DATA = pd.read_csv(HERE / "data" / "searches.csv")
ALL = "a + b + u + g + a:g"
KINDS = {
    "least_squares": ("y ~ {}", {}),
    "weighted": ("y ~ {}", {"weights": "w"}),
    "gamma": ("cost ~ {}", {"family": "gamma"}),
    "binomial": ("event ~ {}", {"family": "binomial"}),
    "poisson": ("count ~ {}", {"family": "poisson"}),
    "negative_binomial": ("days ~ {}", {"family": "negative_binomial"}),
    "quasipoisson": ("days ~ {}", {"family": "quasipoisson"}),
    "quasibinomial": ("cbind(won, lost) ~ {}", {"family": "quasibinomial"}),
    "random_intercept": ("score ~ {} + (1 | school)", {}),
}


def cases(work):
    chosen = [case for case in CASES if case["work"] == work]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: f"{case['kind']}: {case['r']}")


@cache
def fit(kind, terms=ALL):
    formula, options = KINDS[kind]
    return wm.fit(formula.format(terms or "1"), DATA, **options)


def assert_columns(table, answer):
    for name, values in answer.items():
        expected = np.array(values, float)  # MASS's p-values are 1 - pchisq, so good to 1e-16
        np.testing.assert_allclose(table[name], expected, rtol=1e-6, atol=1e-15, err_msg=name)


@cases("drop1")
def test_drop1(case):
    assert_columns(wm.drop1(fit(case["kind"]), test=True), case["answer"])


@cases("add1")
def test_add1(case):
    assert_columns(wm.add1(fit(case["kind"], "a"), fit(case["kind"]), test=True), case["answer"])


@cases("anova")
def test_compare_tests_each_model_against_the_next_smaller(case):
    fits = {terms: fit(case["kind"], terms) for terms in ["a + b + g", "1", ALL, "a"]}
    assert_columns(wm.compare(fits, test=True).loc[["1", "a", "a + b + g", ALL]], case["answer"])


@cases("intercept")
def test_compare_tests_a_random_intercept(case):
    fits = [wm.fit("score ~ a", DATA), wm.fit(f"score ~ {ALL}", DATA), fit(case["kind"])]
    assert_columns(wm.compare(dict(enumerate(fits)), test=True).sort_index(), case["answer"])


@cases("penalised")
def test_drop1_with_a_penalty(case):
    assert_columns(wm.drop1(fit(case["kind"]), **case["options"]), case["answer"])


@cases("step")
def test_step(case):
    start = "a" if case["options"].get("direction") == "both" else None
    chosen = wm.step(fit(case["kind"]), start=start, **case["options"])
    assert set(chosen.terms) == set(case["answer"]["terms"])


@cases("dredge")
def test_every_way_of_ranking_agrees_with_dredge(case):
    kind, criterion = case["kind"], case["options"]["criterion"]
    models = case["answer"]["models"]
    expected = {criterion: case["answer"]["value"], "weight": case["answer"]["weight"]}
    table = wm.all_subsets(fit(kind), criterion=criterion).table
    assert table["terms"].map(" + ".join).tolist() == models
    assert_columns(table, expected)

    compared = wm.compare({terms: fit(kind, terms) for terms in models}, criterion=criterion)
    assert compared.index.tolist() == models
    assert_columns(compared, expected)

    leaders = wm.best_subsets(fit(kind))
    assert " + ".join(leaders.best(criterion).terms) == models[0]
    # These have two coefficients each, so that dredge has them in order of fit.
    first = next(terms for terms in models if terms in ("a", "b", "u"))
    assert leaders.of_size(1).terms == (first,)
