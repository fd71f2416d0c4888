"""The key to homework 2, on chapters 3 and 4."""

import numpy as np

import whichmodel as wm
from whichmodel.exercises import Best, Fit, Key, Mistake, mistakes

key = Key()

HYPOTHESES = {
    "heat": "Temp",
    "still air": "Wind",
    "sun and still air": "Solar.R + Wind",
    "weather": "Solar.R + Wind + Temp",
}


@key.shared
def hypotheses(airquality):
    days = airquality.dropna()
    return {name: wm.fit(f"log(Ozone) ~ {side}", days) for name, side in HYPOTHESES.items()}


@key.shared
def largest(hitters):
    return wm.fit("log(Salary) ~ CHits * Years + League * Years", hitters)


@key.model("heat_fit", points=2)
def _(hypotheses):
    yield hypotheses["heat"]


@key.number("weather_loglik", points=1)
def _(hypotheses):
    loglik = wm.loglik(hypotheses["weather"])
    yield loglik
    yield Mistake("log_base_10", loglik / np.log(10))
    yield Mistake("deviance", -2 * loglik, message="This is the deviance, −2 log L.", credit=0.5)


@key.function(
    "my_aic",
    calls=[(Fit("y ~ x1 + x2", "cement"),), (Fit("bwt ~ lwt + race", "birthwt"),)],
    allow=["loglik"],  # the rest of the library works out criteria, which the question forbids
    points=3,
)
def _():
    yield wm.aic
    for mistake in mistakes.variance_not_counted, mistakes.log_base_10, mistakes.likelihood_sign:
        yield mistakes.of_function(mistake)
    yield Mistake("other_convention", lambda fit: wm.aic(fit, convention="step"))
    yield mistakes.of_function(mistakes.penalty_left_out)


@key.ranking("ozone_ranking", list(HYPOTHESES), points=2)
def _(hypotheses):
    ranking = Best.order({name: wm.aic(fit) for name, fit in hypotheses.items()})
    yield ranking
    yield Mistake("highest_chosen", ranking.value[::-1])


@key.number("heat_delta", points=1, tol=0.02)
def _(hypotheses, airquality):
    best = wm.aic(hypotheses["weather"])
    yield wm.aic(hypotheses["heat"]) - best
    yield Mistake("different_rows", wm.aic(wm.fit("log(Ozone) ~ Temp", airquality)) - best)


@key.number("log_advantage", points=2, tol=0.05)
def _(hypotheses, airquality):
    days = airquality.dropna()
    naive = wm.aic(wm.fit(f"Ozone ~ {HYPOTHESES['weather']}", days)) - wm.aic(hypotheses["weather"])
    total = np.log(days["Ozone"]).sum()
    yield naive - 2 * total
    yield Mistake("y_against_log_y", naive)
    yield Mistake(
        "jacobian_not_doubled",
        naive - total,
        message="Σ log(y) corrects the log-likelihood, so the AIC needs twice that.",
        credit=0.5,
    )


key.written(
    "ozone_report",
    {
        "Names the best-supported hypothesis, with its lead in AIC over another": 1,
        "Says that the ranking holds only among these candidates, on these rows": 1,
        "Speaks of support or evidence, and claims neither significance, truth nor cause": 1,
    },
)


@key.terms("may_leave", points=1)
def _():
    yield ["CHits:Years", "League:Years"]
    yield Mistake(
        "main_effect_dropped",
        "CHits * Years + League * Years",
        "CHits:Years + League:Years + League",
        "CHits + Years + League",
    )


@key.number("step_aic", points=1)
def _(largest):
    yield wm.aic(largest, convention="step")
    yield mistakes.criterion(largest, "aic", convention="step")


@key.model("salary_final", points=3)
def _(largest):
    chosen = wm.step(largest, margin=2)
    yield Best.search(chosen)
    yield mistakes.stopped_early(chosen)
    yield mistakes.step_too_far(chosen)


key.choice(
    "three_aics",
    "c",
    {
        "Two of the programs have made a mistake.": "Each is right under its own convention.",
        "The program that gives the lowest value has found the best fit.": (
            "All three fitted the same model, and found the same fit."
        ),
        "Any of them will do, so long as every model is scored by the same one.": (
            "The conventions differ by a constant, which cancels in every difference."
        ),
        "The three values should be averaged.": "A single AIC means nothing, and nor would a mean.",
    },
)
