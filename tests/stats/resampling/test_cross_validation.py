from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn import model_selection
from sklearn.linear_model import LinearRegression, LogisticRegression

import whichmodel as wm


@pytest.fixture
def prostate():
    return wm.load("prostate")


def test_without_selection_it_equals_scikit_learn(prostate):
    folds = model_selection.RepeatedKFold(n_splits=5, n_repeats=2, random_state=7)
    x = prostate.drop(columns="lpsa")
    expected = -model_selection.cross_val_score(
        LinearRegression(), x, prostate.lpsa, cv=folds, scoring="neg_mean_squared_error"
    )
    for options in [
        {"folds": folds},
        {"folds": list(folds.split(x))},
        {"folds": 5, "repeats": 2, "seed": 7},
    ]:
        result = wm.cross_validate("lpsa ~ .", prostate, **options)
        assert result.folds["error"].tolist() == pytest.approx(expected)
    assert result.error == pytest.approx(np.average(expected, weights=result.folds["n"]))
    assert result.std_error == pytest.approx(
        expected.reshape(2, 5).std(axis=1, ddof=1).mean() / 5**0.5
    )


@pytest.mark.parametrize(
    ("loss", "scoring", "factor"),
    [("deviance", "neg_log_loss", 2), ("squared_error", "neg_brier_score", 1)],
)
def test_a_logistic_model_equals_scikit_learn(loss, scoring, factor):
    births, folds = wm.load("birthwt"), model_selection.KFold(5, shuffle=True, random_state=1)
    learner = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    expected = model_selection.cross_val_score(
        learner, births[["age", "lwt"]], births.low, cv=folds, scoring=scoring
    )
    result = wm.cross_validate(
        "low ~ age + lwt", births, family="binomial", folds=5, seed=1, loss=loss
    )
    assert result.folds["error"].tolist() == pytest.approx(-factor * expected, rel=1e-6)


@pytest.mark.parametrize("select", [None, lambda fit: fit])
@pytest.mark.parametrize("weighted", [False, True])
def test_leave_one_out_is_press(prostate, select, weighted):
    w = prostate.age if weighted else np.ones(97)
    fit = smf.wls("lpsa ~ lcavol + svi", prostate, weights=w).fit()
    leverage = (np.linalg.qr(fit.model.wexog)[0] ** 2).sum(axis=1)
    press = np.sum((fit.wresid / (1 - leverage)) ** 2)
    assert wm.cross_validate(fit, folds="loo", select=select).error == pytest.approx(
        press / w.sum()
    )


@pytest.mark.parametrize(
    "formula",
    [
        "lpsa ~ .",
        "lpsa ~ bs(lcavol, df=4) + I(age > median(age)) + I(lweight > quantile(lweight, 0.5)) "
        "+ scale(lcp)",
    ],
)
def test_everything_is_learned_inside_the_fold(prostate, formula):
    expected = []
    for train, test in model_selection.KFold(4, shuffle=True, random_state=3).split(prostate):
        chosen, held = wm.step(formula, prostate.iloc[train]), prostate.iloc[test]
        expected.append(
            (chosen.terms, pytest.approx(np.mean((held.lpsa - chosen.fit.predict(held)) ** 2)))
        )
    folds = wm.cross_validate(formula, prostate, select=wm.step, folds=4, seed=3).folds
    assert list(zip(folds["terms"], folds["error"], strict=True)) == expected


def test_a_variable_that_cannot_remember_its_training_rows_is_refused(prostate):
    with pytest.raises(ValueError, match="depends on the other rows"):
        wm.cross_validate("lpsa ~ I(age - age.mean())", prostate)


def test_groups_are_never_split():
    evals, seen = wm.load("evals"), []

    def spy(fit):
        seen.append(fit.model.data.frame["prof_id"].value_counts())
        return ["age"]

    result = wm.cross_validate(
        "score ~ age + gender", evals, select=spy, groups="prof_id", folds=5, seed=1
    )
    sizes = evals["prof_id"].value_counts()
    assert all(counts.equals(sizes[counts.index]) for counts in seen)
    assert (sum(map(len, seen)), result.folds["n"].sum()) == (4 * 94, 463)
    assert (
        len(wm.cross_validate("score ~ age", evals, groups=evals.prof_id, folds="loo").folds) == 94
    )


@pytest.mark.parametrize("rare", ["a", "m", "z"])
def test_an_unseen_level_gets_the_average_effect(rare):
    data = pd.DataFrame({"g": [*"ccccdd", rare], "y": [1, 2, 1, 2, 7, 8, 5.0]})
    result = wm.cross_validate("y ~ g", data, folds="loo")
    assert result.folds["unseen"].tolist() == [0] * 6 + [1]
    assert result.folds["error"].iloc[-1] == pytest.approx((5 - data.y[:6].mean()) ** 2)


def test_best_subsets_makes_a_candidate_of_each_size(prostate):
    full = wm.fit("lpsa ~ .", prostate)
    result = wm.cross_validate(full, select=wm.best_subsets, seed=1)
    table = result.table
    third = wm.cross_validate(full, select=lambda fit: wm.best_subsets(fit).of_size(3), seed=1)
    assert table.index.tolist() == list(range(9))
    assert table.loc[3, "error"] == pytest.approx(third.error)
    assert result.best == table["error"].idxmin()
    assert (
        result.one_se
        == table.index[table["error"] <= table.loc[result.best, ["error", "std_error"]].sum()].min()
    )
    assert result.one_se < result.best


def test_several_models_and_selections_share_their_folds(prostate):
    shuffled = prostate.sample(frac=1, random_state=0)
    models = {"a": wm.fit("lpsa ~ .", prostate), "b": wm.fit("lpsa ~ .", shuffled)}
    selects = {"none": None, "bic": partial(wm.step, criterion="bic")}
    error = wm.cross_validate(models, select=selects, seed=2).table["error"]
    assert error[["a: none", "a: bic"]].tolist() == pytest.approx(
        error[["b: none", "b: bic"]].tolist()
    )
    assert error["a: none"] == pytest.approx(wm.cross_validate(models["a"], seed=2).error)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "from 2 to the number of rows, 97"),
        ({"folds": 3, "groups": "svi"}, "number of groups, 2"),
        ({"folds": "loo", "repeats": 2}, "same every time"),
        ({"folds": "all"}, "folds must be a number"),
        ({"folds": [([0, 1, 2], [2])]}, "trains on rows that it also holds out"),
        ({"folds": [([0, 1], [97])]}, "positions among the model's 97 rows"),
        ({"groups": "nobody"}, "no column 'nobody'"),
        ({"select": "aic"}, "select must be a function"),
        ({"select": lambda fit: 3}, "select returned int"),
        ({"select": lambda fit: ["pgg"]}, "select names 'pgg', which is not a term"),
    ],
)
def test_bad_options_are_named(prostate, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        wm.cross_validate("lpsa ~ .", prostate, **options)


def test_tall_folds_with_weights_and_an_offset_equal_refits():
    evals, expected = wm.load("evals"), []
    evals["rest"] = evals.score - evals.bty_f1lower / 10
    for train, test in model_selection.KFold(4, shuffle=True, random_state=1).split(evals):
        seen, held = evals.iloc[train], evals.iloc[test]
        fit = smf.wls("rest ~ age + rank", seen, weights=seen.cls_did_eval).fit()
        expected.append(np.average((held.rest - fit.predict(held)) ** 2, weights=held.cls_did_eval))
    full = wm.fit("score ~ age + rank + offset(bty_f1lower / 10)", evals, weights="cls_did_eval")
    assert wm.cross_validate(full, folds=4, seed=1).folds["error"].tolist() == pytest.approx(
        expected
    )


def test_a_repeating_splitter_does_not_shrink_the_standard_error(prostate):
    splitter = model_selection.RepeatedKFold(n_splits=5, n_repeats=20, random_state=1)
    result = wm.cross_validate("lpsa ~ .", prostate, folds=splitter)
    assert result.std_error == pytest.approx(result.folds["error"].std() / 5**0.5)


def test_stratified_folds_see_the_response():
    births, splitter = wm.load("birthwt"), model_selection.StratifiedKFold(5)
    errors = [
        wm.cross_validate("low ~ lwt", births, family="binomial", folds=folds).error
        for folds in (splitter, list(splitter.split(births, births.low)))
    ]
    assert errors[0] == errors[1]


def test_an_undefined_prediction_is_named():
    with pytest.raises(
        ValueError, match=r"In fold .* no valid prediction for the held-out rows 30"
    ):
        wm.cross_validate(
            "volume ~ girth + height", wm.load("trees"), family="inverse_gaussian", seed=1
        )


def test_a_prediction_for_an_empty_cell_is_counted():
    data = pd.DataFrame({"g": list("aaaabbb"), "h": list("ppqqppq"), "y": [1, 2, 4, 3, 6, 5, 9]})
    assert wm.cross_validate("y ~ g * h", data, folds="loo").folds["unseen"].tolist() == [0] * 6 + [
        1
    ]


def test_families_compare_by_squared_error_alone():
    models = {
        family: wm.fit("height ~ girth", wm.load("trees"), family=family)
        for family in ["gaussian", "poisson"]
    }
    with pytest.raises(ValueError, match="loss='squared_error'"):
        wm.cross_validate(models)
    together = wm.cross_validate(models, loss="squared_error", seed=1).table["error"]
    assert (
        together["poisson"]
        == wm.cross_validate(models["poisson"], loss="squared_error", seed=1).error
    )
