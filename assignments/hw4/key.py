"""The key to homework 4, on Part II. Folds and halves are fixed, so no answer needs a seed."""

import numpy as np

import whichmodel as wm
from whichmodel.exercises import Best, Key, Mistake, mistakes
from whichmodel.exercises.library import all_but

key = Key()

TAPE = "neck + chest + abdom + hip + thigh + knee + ankle + biceps + forearm + wrist"


@key.shared
def tape(bodyfat):
    return wm.fit(f"siri ~ age + weight + {TAPE}", bodyfat)


@key.function(
    "akaike_weights",
    calls=[(np.array([102.0, 100, 104.5]),), (np.array([-61.3, -58.1, -60.9, -55.0]),)],
    returns="numbers",
    allow=all_but(),
    points=2,
)
def _():
    def weights(scores, power=0.5):
        likelihoods = np.exp(-power * (scores - scores.min()))
        return likelihoods / likelihoods.sum()

    yield weights
    yield Mistake("delta_not_halved", lambda scores: weights(scores, 1))
    yield Mistake("highest_chosen", lambda scores: weights(scores, -0.5))
    yield Mistake("weights_not_normalised", lambda scores: weights(scores) / weights(scores).max())


@key.number("age_average", points=2)
def _(prostate):
    models = wm.all_subsets("lpsa ~ lcavol + lweight + age + svi", prostate, criterion="aicc")
    averaged = wm.average(models)
    yield averaged.table.loc["age", "estimate"]
    yield mistakes.conditional_for_full(averaged).then(lambda table: table.loc["age", "estimate"])


@key.number("loo_error", points=2)
def _(tape):
    error = wm.cross_validate(tape, folds="loo").error
    yield error
    yield Mistake("training_error", tape.ssr / tape.nobs, tape.mse_resid)
    yield Mistake(
        "sum_for_mean",
        error * tape.nobs,
        message="This is PRESS, the sum of the squared errors. The question asks for their mean.",
        credit=0.5,
    )


@key.number("search_error", points=2)
def _(tape):
    rows = np.arange(int(tape.nobs))
    folds = [(rows[rows % 5 != k], rows[rows % 5 == k]) for k in range(5)]
    yield wm.cross_validate(tape, select=wm.step, folds=folds).error
    yield mistakes.selected_outside_folds(tape, wm.step, folds=folds)
    yield Mistake(
        "no_selection",
        wm.cross_validate(tape, folds=folds).error,
        message="This is the error of the full model: no search was run in the folds.",
        credit=0.25,
    )


@key.function(
    "inclusion",
    calls=[
        ([["a", "b"], ["a"], ["b", "c"], ["a", "c"], []], "a"),
        ([["x", "z"], ["z"], ["x", "y", "z"], ["z"]], "z"),
        ([["u"], ["u", "v"], ["u"]], "v"),
    ],
    allow=all_but(),
    points=1,
)
def _():
    def count(models, term):
        return sum(term in model for model in models)

    yield lambda models, term: count(models, term) / len(models)
    yield Mistake("count_for_share", count, message="This is a count, not a share.", credit=0.5)


@key.numbers("abdom_interval", points=2)
def _(bodyfat):
    chosen = wm.step("siri ~ abdom + weight + chest + hip", bodyfat[:120], criterion="bic")

    def interval(fit):
        return list(fit.conf_int().loc["abdom"])

    yield Best(interval(wm.fit(chosen.formula, bodyfat[120:])), Best.search(chosen).lead)
    yield Mistake("inferred_on_selection_half", interval(chosen.fit))
    yield Mistake("naive_inference", interval(wm.fit(chosen.formula, bodyfat)))


@key.number("svi_p_value", points=1)
def _(prostate):
    chosen = wm.step("lpsa ~ lcavol + svi + gleason", prostate)
    yield Best(wm.selective_inference(chosen).table.loc["svi", "p_value"], Best.search(chosen).lead)
    yield Mistake("naive_inference", chosen.fit.pvalues["svi"])


@key.number("low_aic", points=1)
def _(birthwt):
    fit = wm.fit("low ~ lwt + race + smoke", birthwt, family="binomial")
    yield wm.aic(fit)
    yield Mistake(
        "variance_counted",
        wm.aic(fit) + 2,
        message="A logistic model has no error variance to count.",
        credit=0.5,
    )
    yield Mistake("factor_counted_once", wm.aic(fit) - 2)
    yield mistakes.penalty_left_out(fit)


key.choice(
    "confounder",
    "a",
    {
        "Keep it: what to adjust for follows from the causal question.": (
            "AIC judges prediction, and cannot tell a confounder from any other predictor."
        ),
        "Drop it, since AIC shows that it is no confounder.": (
            "A variable can add little to a prediction, and still bias a coefficient if left out."
        ),
        "Keep it only if its p-value is below 0.05.": "That is selection by another threshold.",
        "Keep whichever model gives smoking the smaller p-value.": (
            "Choosing by the result makes that result's p-value meaningless."
        ),
    },
)

key.written(
    "report",
    {
        "States the aim (prediction), the rows, and the candidate terms": 1,
        "Describes the search fully enough to repeat it, and gives the chosen model": 1,
        "Gives an error estimated with the selection inside the folds, in units that the clinic "
        "can read, beside the full model's": 1,
        "Gives evidence on how stable the choice is, such as inclusion frequencies": 1,
        "Quotes no naive p-value as a finding, and names a limit, such as who was sampled": 1,
        "Is clear to a reader who is no statistician, and keeps to the length": 1,
    },
)
