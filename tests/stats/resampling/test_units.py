"""What is resampled: people where weights count them, and the groups of a random intercept."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import whichmodel as wm

FORMULA = "won ~ x + k"


@pytest.fixture
def counted_and_listed(data):
    data = data.assign(x=data["x"].where(data.index != 3), site=data.index % 12)
    listed = data.loc[data.index.repeat(data["w"])]
    counted = wm.fit(FORMULA, data, family="binomial", weights="w")
    return data, listed, counted, wm.fit(FORMULA, listed, family="binomial")


def by_bic(fit):
    return wm.step(fit, criterion="bic")


@pytest.mark.parametrize("groups", [None, "site"])
@pytest.mark.parametrize(
    ("function", "options"),
    [
        (wm.cross_validate, {}),
        (wm.stability, {"repeats": 8}),
        (wm.stability, {"repeats": 8, "method": "subsample"}),
        (wm.split_inference, {}),
    ],
)
def test_counted_people_give_what_one_row_each_gives(counted_and_listed, function, options, groups):
    data, _, counted, listed = counted_and_listed
    options = {"select": by_bic, "seed": 1, **options}
    ours = function(counted, groups=groups and data[groups].to_numpy(), **options)
    theirs = function(listed, groups=groups, **options)
    assert_frame_equal(ours.table, theirs.table)
    assert ours.n_dropped == 1
    if function is wm.stability:
        assert_frame_equal(ours.coefficients, theirs.coefficients)
        assert np.allclose(ours.r2, theirs.r2, equal_nan=True)


def test_positions_are_those_of_the_table_of_counts(counted_and_listed):
    data, _, counted, _ = counted_and_listed
    people = data.dropna()["w"].to_numpy()
    split = wm.split_inference(counted, seed=1)
    both = np.concatenate([split.selection_rows, split.inference_rows])
    assert np.bincount(both).tolist() == people.tolist()
    assert wm.stability(counted, repeats=1, seed=1).rows(0).max() < len(people)
    held = wm.cross_validate(counted, folds=[(np.arange(40), np.arange(40, 59))])
    assert held.folds["n"].item() == people[40:].sum()


@pytest.mark.parametrize("function", [wm.cross_validate, wm.stability, wm.split_inference])
def test_too_many_people_are_refused(data, function):
    with pytest.raises(ValueError, match="resampling draws people one by one"):
        function(FORMULA, data, family="binomial", weights=data["w"] * 10**9)


def test_a_small_table_of_many_people_keeps_out_noise_and_covers():
    rng, noise, covered = np.random.default_rng(0), [], []
    for _ in range(40):
        x, z = rng.integers(2, size=(2, 400))
        people = pd.DataFrame({"x": x, "z": z, "y": (x + rng.logistic(size=400) > 0).astype(int)})
        table = people.value_counts().reset_index()
        full = wm.fit("y ~ x + z", table, family="binomial", weights="count")
        split = wm.split_inference(full, select=lambda f: wm.step(f, keep=["x"]), seed=rng)
        noise.append("z" in split.terms)
        covered.append(split.table.loc["x", "ci_low"] < 1 < split.table.loc["x", "ci_high"])
    assert np.mean(noise) < 0.3
    assert np.mean(covered) > 0.85


@pytest.fixture
def evals():
    return wm.load("evals")


@pytest.fixture
def mixed(evals):
    return wm.fit("score ~ age + cls_students + (1 | prof_id)", evals)


def test_groups_stay_together_by_default(evals, mixed):
    teacher = evals["prof_id"].to_numpy()
    split = wm.split_inference(mixed, seed=1)
    assert not set(teacher[split.selection_rows]) & set(teacher[split.inference_rows])
    plain = wm.fit("score ~ age + cls_students", evals)
    both = wm.cross_validate({"plain": plain, "mixed": mixed}, seed=1)
    grouped = wm.cross_validate(plain, groups="prof_id", seed=1)
    assert both.table.loc["plain", "error"] == pytest.approx(grouped.error)


def test_a_group_drawn_twice_is_two_groups(evals, mixed):
    result = wm.stability(mixed, select=lambda fit: ["age"], repeats=2, seed=1)
    drawn = evals.iloc[result.rows(1)]
    copy = drawn.groupby(level=0).cumcount().to_numpy()
    drawn = drawn.assign(teacher=drawn["prof_id"] * 100 + copy)
    assert drawn["teacher"].nunique() == 94 > drawn["prof_id"].nunique()
    expected = wm.fit("score ~ age + (1 | teacher)", drawn).params
    assert np.allclose(result.draws.loc[1, expected.index], expected)


def test_r2_with_a_random_intercept_is_that_of_the_other_terms(evals, mixed):
    def squares(formula):
        fit = wm.fit(formula, evals)
        return np.sum(
            (evals["score"] - evals.assign(Intercept=1)[fit.params.index] @ fit.params) ** 2
        )

    r2 = wm.stability(mixed, select=lambda fit: fit, repeats=2, seed=1).r2
    expected = 1 - squares(mixed.formula) / squares("score ~ (1 | prof_id)")
    assert r2["apparent"] == pytest.approx(expected)


def test_a_split_may_not_divide_the_groups(mixed):
    with pytest.raises(ValueError, match="divides the groups of the random intercept"):
        wm.split_inference(mixed, groups=np.arange(463) % 10)


def test_crossed_random_intercepts_need_groups(evals, mixed):
    other = wm.fit("score ~ age + (1 | room)", evals.assign(room=np.arange(463) % 20))
    with pytest.raises(ValueError, match="different groups. Choose with groups="):
        wm.cross_validate([mixed, other])
