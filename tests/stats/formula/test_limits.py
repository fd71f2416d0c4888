"""Formulas that are long, or that ask for too much."""

import numpy as np
import pytest

import whichmodel as wm


def test_a_sum_of_two_hundred_items_works(data):
    fit = wm.fit(f"y ~ I({' + '.join(['x'] * 200)})", data)
    assert fit.params.iloc[1] == pytest.approx(np.polyfit(200 * data["x"], data["y"], 1)[0])


def test_small_powers_of_whole_numbers_stay_whole(data):
    assert len(wm.fit("y ~ bs(x, df = 2^2)", data).params) == 5
    assert wm.fit("x ~ I(x * 2^-1)", data).params.iloc[1] == pytest.approx(2)


@pytest.mark.parametrize(
    ("right", "message"),
    [
        (f"I({' + '.join(['x'] * 600)})", "more than 200 operations"),
        (f"I({' + '.join(['x'] * 20_000)})", "more than 200 operations"),
        (" + ".join(f"x{i}" for i in range(6_000)), "longer than 5,000 terms"),
        ("I(x * 9^9^9)", "is infinite"),
        ("I(x * 9**9**9**9)", "is infinite"),
        ("poly(x, 9^9, raw = TRUE)", "up to 1,000 columns"),
        ("bs(x, df = 9^9)", "up to 1,000 columns"),
        ("cut(x, 9^9)", "up to 10,000 intervals"),
        ("cut(x, seq(1, 9^9))", "up to 1,000,000 values"),
    ],
    ids=lambda text: text[:25],
)
def test_too_much_is_refused(data, right, message):
    with pytest.raises(ValueError, match=message):
        wm.fit(f"y ~ {right}", data)


@pytest.mark.parametrize("response", ["Surv(y, won)", "survival::Surv(y, won == 1)"])
def test_a_survival_model_is_said_to_be_out_of_scope(data, response):
    with pytest.raises(ValueError, match="survival model, which whichmodel does not fit"):
        wm.fit(f"{response} ~ x", data)
