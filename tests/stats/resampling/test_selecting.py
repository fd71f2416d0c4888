"""What holds for cross-validation, stability and splitting alike."""

import pickle

import numpy as np
import pytest

import whichmodel as wm

METHODS = [wm.cross_validate, wm.split_inference, lambda *a, **k: wm.stability(*a, repeats=5, **k)]
pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.fixture
def births():
    return wm.load("birthwt")


@pytest.mark.parametrize("renumber", [False, True])
def test_a_selection_that_saw_other_rows_is_refused(method, births, renumber):
    full = wm.fit("low ~ age + lwt", births, family="binomial")
    other = births.set_axis(births.index + 500 * renumber)
    for leaky in [
        lambda fit: wm.step(full),
        lambda fit: wm.fit("low ~ age", other, family="binomial"),
    ]:
        with pytest.raises(ValueError, match="rows that it was not given"):
            method(full, select=leaky, seed=1)


def test_a_selection_may_refit_its_own_rows(method, births):
    def own(fit):
        return wm.fit("bwt ~ lwt", fit.model.data.frame.reset_index(drop=True))

    results = [
        method("bwt ~ age + lwt", births, select=s, seed=1) for s in (own, lambda fit: ["lwt"])
    ]
    assert results[0].table.equals(results[1].table)


@pytest.mark.parametrize("formula", ["bwt ~ 0 + lwt", "log(bwt) ~ lwt"])
def test_a_selection_of_another_kind_of_model_is_refused(method, births, formula):
    with pytest.raises(ValueError, match="not a submodel"):
        method("bwt ~ age + lwt", births, select=lambda fit: wm.fit(formula, fit.model.data.frame))


@pytest.mark.parametrize("term", ["cut(age, 3)", "cut(age, quantile(age), include.lowest=TRUE)"])
def test_intervals_learned_from_all_the_rows_are_refused(method, births, term):
    with pytest.raises(ValueError, match="fixed breaks"):
        method(f"bwt ~ {term}", births, select=wm.step)
    assert len(method("bwt ~ cut(age, c(0, 20, 30, 50))", births, select=wm.step, seed=1).table)


def test_results_tell_of_dropped_rows_and_can_be_saved(method):
    result = method("Ozone ~ Solar.R + Wind", wm.load("airquality"), select=lambda fit: fit, seed=1)
    assert "42 incomplete" in repr(result)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_editing_a_table_leaves_the_result_alone(method, births):
    result = method("bwt ~ age + lwt", births, select=wm.step, seed=1)
    before, table = repr(result), result.table
    table.iloc[0, 0] = np.nan
    assert repr(result) == before
