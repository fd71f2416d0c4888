"""Our answers against R's, which generate.R stores in cases.jsonl beside the commands it ran."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import whichmodel as wm

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text("utf-8").splitlines()]
FAMILIES = {name.lower(): kind for name, kind in vars(sm.families).items()}
LINKS = {"logit": "Logit", "probit": "Probit", "cloglog": "CLogLog", "cauchit": "Cauchy"}
LINKS |= {"log": "Log", "sqrt": "Sqrt", "identity": "Identity", "inverse": "InversePower"}

pytestmark = pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")


@cache
def table_of(name):
    path = HERE / "data" / f"{name}.csv"
    return pd.read_csv(path) if path.exists() else wm.load(name)


def fitted(case, data):
    family = case.get("family")
    if "link" in case:
        link = getattr(sm.families.links, LINKS[case["link"]])()
        family = FAMILIES[family.lower().replace(".", "")](link, check_link=False)
    return wm.fit(case["formula"], data, family=family, weights=case.get("weights"))


def held_out(data):
    return [0, len(data) // 2 - 1, len(data) - 1]


def plain(name):
    """A term or coefficient, without the differences between R's spelling and ours."""
    name = re.sub(r"\[(T\.)?|[][()\s`'\"]", "", name).replace("True", "TRUE")
    return ":".join(sorted(name.replace("False", "FALSE").split(":")))


def model_key(terms):
    terms = terms.split("+") if isinstance(terms, str) else terms
    return "+".join(sorted(plain(term) for term in terms if term))


def rows(table, names, key=plain):
    """Our table in the order of R's, which must have the same rows."""
    table, names = table.rename(key), [key(name) for name in names]
    assert sorted(table.index) == sorted(names)
    return table.loc[names]


# Each of these yields (what, ours, R's).


def fit(case, data, r):
    new = data.iloc[held_out(data)]
    model = fitted(case, data.drop(new.index))
    yield "n", model.nobs, r["n"]
    yield "df_resid", model.df_resid, r["df_resid"]
    if "theta" in r:
        yield "theta", 1 / model.family.alpha, r["theta"]
    yield "deviance", model.deviance if "family" in case else model.ssr, r["deviance"]
    for name in ["loglik", "aic", "aicc", "bic"]:
        yield name, getattr(wm, name)(model), r[name]
    yield "extractAIC", wm.aic(model, convention="step"), r["step_aic"]
    yield "extractAIC, k = log n", wm.bic(model, convention="step"), r["step_bic"]
    if "family" in case:
        yield "null_deviance", model.null_deviance, r["null_deviance"]
    else:
        yield "adj_r2", model.rsquared_adj, r["adj_r2"]
    table = pd.DataFrame({"estimate": model.params, "std_error": model.bse, "p": model.pvalues})
    if "contr." not in case["formula"]:  # R numbers those columns, and we name them
        table = rows(table, r["names"])
    yield "estimate", table["estimate"] / r["std_error"], np.divide(r["estimate"], r["std_error"])
    yield "std_error", table["std_error"] / r["std_error"], np.ones(len(table))
    yield "p_value", table["p"], r["p_value"]
    yield "predicted", model.predict(new), r["predicted"]
    yield "predicted_se", model.get_prediction(new).se_mean, r["predicted_se"]


def influence(case, data, r):
    model = fitted(case, data)
    ours = model.get_influence()
    yield "leverage", ours.hat_matrix_diag, r["leverage"]
    yield "cook", ours.cooks_distance[0], r["cook"]
    if "family" not in case:
        yield "student", model.outlier_test()["student_resid"], r["student"]
        yield "dfbetas", ours.summary_frame()["dfb_girth"], r["dfbetas"]
        yield "anova", sm.stats.anova_lm(model)["sum_sq"], r["sum_sq"]


def _moves(table, case, r):
    table = rows(table, r["terms"])
    yield "df", table["df"].iloc[1:], r["df"][1:]
    yield "score", table[case["options"]["criterion"]], r["score"]


def drop1(case, data, r):
    yield from _moves(wm.drop1(fitted(case, data), convention="step", **case["options"]), case, r)


def add1(case, data, r):
    start, criterion = case["options"]["start"], case["options"]["criterion"]
    table = wm.add1([start], fitted(case, data), criterion=criterion, convention="step")
    yield from _moves(table, case, r)


def step(case, data, r):
    chosen = wm.step(fitted(case, data), convention="step", **case["options"])
    path = chosen.path
    moves = [(action, plain(term)) for action, term in path[["action", "term"]].to_numpy()[1:]]
    assert moves == [({"-": "drop", "+": "add"}[m[0]], plain(m[1:])) for m in r["moves"]]
    assert model_key(chosen.terms) == model_key(r["terms"])
    if case.get("family") != "negative_binomial":  # whose path shows the log-likelihood instead
        yield "deviance", path["deviance" if "family" in case else "rss"], r["deviance"]
    yield "score", path[case["options"]["criterion"]], r["score"]


def leaps(case, data, r):
    full = fitted(case, data)
    table = wm.best_subsets(full, **case["options"]).table
    table = table[table["size"] > table["size"].min()]  # leaps omits the smallest model
    assert [model_key(terms) for terms in table["terms"]] == list(map(model_key, r["terms"]))
    for name in ["rss", "cp", "adj_r2"]:
        yield name, table[name], r[name]
    yield "bic", np.diff(table["bic"]), np.diff(r["bic"])  # they differ by a constant


def dredge(case, data, r):
    models = wm.all_subsets(fitted(case, data), **case["options"])
    assert list(map(model_key, models.table["terms"])) == list(map(model_key, r["terms"]))
    yield "score", models.table[case["options"]["criterion"]], r["score"]
    yield "weight", models.table["weight"], r["weight"]
    average = wm.average(models)
    for side, table in {"full": average.table, "conditional": average.conditional}.items():
        table, unit = rows(table, r[side]["names"]), np.array(r[side]["std_error"])
        for name in ["estimate", "std_error", "ci_low", "ci_high"]:
            yield f"{side} {name}", table[name] / unit, r[side][name] / unit
    weights = {term: w for term, w in r["term_weights"].items() if not term.startswith("offset")}
    yield "term_weights", rows(average.term_weights, weights), list(weights.values())
    yield "predicted", average.predict(data.iloc[held_out(data)]), r["predicted"]


def quasi(case, data, r):
    model = fitted(case, data)
    yield "dispersion", model.scale, r["dispersion"]
    yield "aic", wm.aic(model), r["aic"]
    yield "aicc", wm.aicc(model), r["aicc"]
    table = pd.DataFrame({"estimate": model.params, "std_error": model.bse, "p": model.pvalues})
    yield "table", rows(table, r["names"]).T, [r["estimate"], r["std_error"], r["p_value"]]
    yield "predicted_se", model.get_prediction(data.iloc[held_out(data)]).se_mean, r["predicted_se"]
    models = wm.all_subsets(model)
    assert list(map(model_key, models.table["terms"])) == list(map(model_key, r["terms"]))
    ranked = [r["all_aic"], r["all_aicc"], r["weight"]]
    yield "subsets", models.table[["aic", "aicc", "weight"]].T, ranked
    averaged = rows(wm.average(models).table, r["averaged"]["names"])
    for name in ["estimate", "std_error"]:
        yield f"averaged {name}", averaged[name], r["averaged"][name]


KINDS = {f.__name__: f for f in [fit, influence, drop1, add1, step, leaps, dredge, quasi]}


def disagreements(case, data):
    """Relative differences, or absolute ones below 1. Coefficients count in standard errors."""
    found = {}
    for what, ours, theirs in KINDS[case["kind"]](case, data, case["values"]):
        ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
        assert ours.shape == theirs.shape, what
        assert np.array_equal(np.isnan(ours), np.isnan(theirs)), what
        gap = np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1)
        found[what] = np.nanmax(gap, initial=0)
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['kind']}-{c['data']}-{c['formula']}")
def test_we_agree_with_r(case):
    tolerance = 1e-6 if "family" in case else 1e-8
    found = disagreements(case, table_of(case["data"]))
    assert {what: gap for what, gap in found.items() if gap > tolerance} == {}, case["r"]


def test_the_cases_cover_what_the_manual_promises():
    assert len(CASES) >= 200
    assert len({case["data"] for case in CASES}) >= 15
    assert {case["kind"] for case in CASES} == set(KINDS)
    assert len({case["family"] for case in CASES if "family" in case}) == 8
