"""The key to homework 3, on chapters 5 and 6."""

import numpy as np
from scipy import stats

import whichmodel as wm
from whichmodel.exercises import Best, Key, Mistake, mistakes
from whichmodel.exercises.library import all_but

key = Key()


@key.shared
def full(bodyfat):
    return wm.fit("siri ~ age + weight + chest + abdom + knee + ankle", bodyfat)


@key.shared
def tape(bodyfat):
    return wm.fit("siri ~ age + abdom", bodyfat)


@key.shared
def subsets(full):
    return wm.all_subsets(full, criterion="bic").table


@key.number("tape_cp", points=2)
def _(tape, full):
    yield wm.cp(tape, full)
    yield mistakes.own_variance(tape)
    yield Mistake("intercept_not_counted", wm.cp(tape, full) - 2)


@key.number("tape_bic", points=2)
def _(tape):
    yield wm.bic(tape, convention="sleuth")
    yield mistakes.criterion(tape, "bic", convention="sleuth")


@key.function(
    "my_cp",
    calls=[(130.0, 3, 100.0, 6, 56), (48.5, 2, 47.9, 5, 13), (912.0, 7, 640.0, 15, 93)],
    allow=all_but(),
    points=2,
)
def _():
    def cp(rss, p, rss_full, p_full, n):
        return rss / (rss_full / (n - p_full)) - n + 2 * p

    yield cp
    yield Mistake("own_variance", lambda rss, p, rss_full, p_full, n: p)
    yield Mistake(
        "variance_over_n",
        lambda rss, p, rss_full, p_full, n: cp(rss, p, rss_full, 0, n),
        message="The full model's variance is its RSS over its degrees of freedom, not over n.",
        credit=0.5,
    )
    yield Mistake(
        "full_models_p",
        lambda rss, p, rss_full, p_full, n: cp(rss, p, rss_full, p_full, n) + 2 * (p_full - p),
        message="The penalty counts the submodel's coefficients, and not the full model's.",
    )


@key.terms("bic_terms", points=2)
def _(subsets):
    scores = dict(zip(subsets["terms"], subsets["bic"], strict=True))
    yield Best.lowest(scores)
    yield mistakes.highest_chosen(scores)
    yield Mistake(
        "lowest_rss",
        subsets.loc[subsets["rss"].idxmin(), "terms"],
        message="This is the model with the lowest RSS, which is always the largest.",
    )


@key.number("best_four_cp", points=2)
def _(subsets):
    best = subsets.groupby("size")["cp"].min()
    yield best[4]
    yield Mistake(
        "size_for_p",
        best[3],
        message="This model has four coefficients, counting the intercept, but only three terms.",
        credit=0.5,
    )


@key.number("smallest_p", points=2)
def _(noise):
    smallest = stats.pearsonr(noise.drop(columns="y"), noise[["y"]], axis=0).pvalue.min()
    yield smallest
    yield Mistake(
        "full_model",
        wm.fit("y ~ .", noise).pvalues.iloc[1:].min(),
        message="This is from one model with all 25 predictors, not from 25 models with one each.",
        credit=0.25,
    )


@key.number("chance_of_one", points=1)
def _():
    yield 1 - 0.95**25
    yield Mistake("complement", 0.95**25, message="This is the chance of none.", credit=0.5)
    yield Mistake("expected_count", 25 * 0.05, message="This is a mean count, not a chance.")


@key.numbers("r2_fixed_and_best", points=3)
def _(noise):
    table = wm.all_subsets("y ~ X1 + X2 + X3 + X4 + X5 + X6 + X7 + X8", data=noise).table
    triples = table[table["size"] == 3]
    fixed = triples[triples["terms"] == ("X1", "X2", "X3")].squeeze()
    best = triples.loc[triples["rss"].idxmin()]
    yield 1 - np.array([fixed["rss"], best["rss"]]) / table["rss"].max()
    yield Mistake(
        "adjusted_for_r2",
        [fixed["adj_r2"], best["adj_r2"]],
        message="These are adjusted R². The question asks for R².",
        credit=0.5,
    )


key.choice(
    "remedy",
    "d",
    {
        "Select by BIC, which is stricter.": (
            "BIC keeps fewer terms, but those that it keeps have still smaller p-values."
        ),
        "Collect many more rows, then select and test on all of them.": (
            "On noise, the selected p-values are as misleading for any number of rows."
        ),
        "Refit the chosen model to the same rows, and use that fit's p-values.": (
            "That gives the very p-values that are in question."
        ),
        "Select on one random half of the rows, and test on the other.": (
            "For the second half, the model was fixed in advance."
        ),
    },
)

key.written(
    "referee_note",
    {
        "Says that p-values assume a model fixed in advance, whereas these terms were kept for "
        "looking strong": 1,
        "Uses the student's own results on noise as evidence": 1,
        "Asks for a sound remedy: new or held-out rows, or the full model's tests, adjusted for "
        "their number": 1,
    },
)
