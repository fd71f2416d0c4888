"""The key to homework 1, on chapters 1 and 2."""

import numpy as np

import whichmodel as wm
from whichmodel.exercises import Best, Key, Mistake, mistakes

key = Key()

ACCOUNTS = {
    "batting": "Hits",
    "fielding": "PutOuts + Assists + Errors",
    "experience": "Years + I(Years^2)",
    "career": "Hits + Years + I(Years^2)",
}
COURSE = "score ~ gender + age + cls_level + cls_profs + cls_credits"


@key.shared
def course(evals):
    return wm.fit(COURSE, evals)


@key.shared
def chosen(course):
    return wm.step(course)


@key.model("salary_fit", points=2)
def _(hitters):
    fit = wm.fit(f"log(Salary) ~ {ACCOUNTS['career']}", hitters)
    yield fit
    yield mistakes.response_scale(fit)
    yield Mistake(
        "square_lost",
        wm.fit("log(Salary) ~ Hits + Years", hitters),
        message="The square of `Years` is missing. In a formula, write it inside `I(...)`.",
        credit=0.5,
    )


@key.number("hits_percent", points=2)
def _(salary_fit):
    change = 50 * salary_fit.params["Hits"]
    yield 100 * np.expm1(change)
    yield Mistake(
        "log_scale_left",
        100 * change,
        change,
        message="This is the change in log salary. Take its exponential to get a ratio.",
        credit=0.25,
    )
    yield Mistake(
        "ratio_for_change",
        np.exp(change),
        100 * np.exp(change),
        message="This is the ratio of the two salaries. The question asks for the increase.",
        credit=0.5,
    )


@key.number("salary_aic", points=2)
def _(salary_fit):
    yield wm.aic(salary_fit)
    yield mistakes.criterion(salary_fit, "aic")


@key.ranking("salary_ranking", list(ACCOUNTS), points=2)
def _(salary_fit, hitters):
    def ranked(response, sides=ACCOUNTS):
        others = {name: side for name, side in sides.items() if name != "career"}
        fits = {name: wm.fit(f"{response} ~ {side}", hitters) for name, side in others.items()}
        fits["career"] = salary_fit
        return Best.order({name: wm.aic(fit) for name, fit in fits.items()})

    ranking = ranked("log(Salary)")
    yield ranking
    yield Mistake("highest_chosen", ranking.value[::-1])
    # A slip in question 1 may have been repeated in the other three fits.
    yield mistakes.also_follows(ranked(salary_fit.model.endog_names).value)
    if len(salary_fit.params) == 3:
        yield mistakes.also_follows(ranked("log(Salary)", ACCOUNTS | {"experience": "Years"}).value)


@key.number("held_out_rmse", points=2)
def _(salary_fit, hitters):
    paid = hitters.dropna()
    fit = wm.fit(salary_fit.model.formula, paid[:150])
    predicted = fit.predict(paid[150:])
    mse = np.mean((salary_fit.model.endog[150:] - predicted) ** 2)
    yield np.sqrt(mse)
    # After a slip in the response, its predictions may still have been set against log(Salary).
    yield mistakes.also_follows(np.sqrt(np.mean((np.log(paid["Salary"][150:]) - predicted) ** 2)))
    yield Mistake("training_error", np.sqrt(fit.ssr / 150))
    yield Mistake("root_not_taken", mse, message="The square root was not taken.", credit=0.5)


@key.function(
    "adjusted_r2",
    calls=[
        (np.array([2.0, 4, 5, 4, 9, 7]), np.array([2.5, 3, 5, 5.5, 8, 7]), 2),
        (np.array([1.0, 8, 3, 6, 2, 9, 4, 4]), np.array([3.0, 6, 4, 5, 4, 6, 4, 5]), 4),
        (np.arange(12.0) ** 2, 11 * np.arange(12.0) - 55 / 3, 3),
    ],
    points=2,
)
def _():
    def adjusted(y, fitted, p):
        return 1 - ((y - fitted) ** 2).sum() / (len(y) - p) / y.var(ddof=1)

    yield adjusted
    yield Mistake("r2_for_adjusted", lambda y, fitted, p: adjusted(y, fitted, 1))
    yield Mistake(
        "intercept_counted_twice",
        lambda y, fitted, p: adjusted(y, fitted, p + 1),
        message="The intercept was counted twice: here `p` already includes it.",
        credit=0.5,
    )


@key.number("with_rank", points=1)
def _(evals):
    fit = wm.fit(f"{COURSE} + rank", evals)
    yield fit.rsquared_adj
    yield mistakes.r2_for_adjusted(fit)
    yield mistakes.one_dummy(fit, "rank").then(lambda fit: fit.rsquared_adj)


@key.number("after_one_step", points=1)
def _(course, evals):
    scores = wm.drop1(course, criterion="adj_r2")["adj_r2"].drop("<none>")
    yield scores.max()
    yield Mistake("lowest_chosen", scores.min())
    yield mistakes.r2_for_adjusted(wm.fit(f"{COURSE} - {scores.idxmax()}", evals))


@key.terms("course_terms", points=2)
def _(chosen):
    yield Best.search(chosen)
    yield mistakes.stopped_early(chosen)
    yield mistakes.step_too_far(chosen)


key.choice(
    "stricter",
    "b",
    {
        "AIC keeps more terms, since it uses the likelihood.": (
            "Both depend on the fit only through the residual sum of squares."
        ),
        "AIC keeps the same terms or fewer, as a rule, since it charges more for each.": (
            "Adjusted R² keeps a term when F > 1, and AIC when F is above about 2."
        ),
        "They always agree, since both penalise size.": "They penalise it by different amounts.",
        "There is no pattern, since they are on different scales.": (
            "Each amounts to a threshold on the same F statistic, so they can be compared."
        ),
    },
)

key.written(
    "gender_reading",
    {
        "Gives the coefficient's size and direction, in points of score, other terms held fixed": 1,
        "Says that it is an association, and names something that could confound it": 1,
        "Notes that courses share instructors, or that the model was selected, so the usual "
        "standard error is too small": 1,
    },
)


@key.reference("gender_reading")
def _(chosen):
    return {
        "terms of the final model": chosen.terms,
        "coefficient of gender (male)": chosen.fit.params.get("gender[T.male]", "not in the model"),
        "its standard error": chosen.fit.bse.get("gender[T.male]", "not in the model"),
    }
