import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import whichmodel as wm
from whichmodel.stats.search import subsets as searches


def test_all_subsets_equals_brute_force(problem):
    for criterion in problem.criteria:
        table = wm.all_subsets(problem.fit, criterion=criterion).table
        ranked = sorted(problem.scores, key=lambda model: problem.loss(model, criterion))
        assert table["terms"].tolist() == ranked
        for name in [*problem.criteria, "p"]:
            assert table[name].tolist() == pytest.approx(
                [problem.scores[m][name] for m in ranked], abs=1e-7
            )
        loss = np.array([problem.loss(model, criterion) for model in ranked])
        assert table["delta"].tolist() == pytest.approx(loss - loss[0], abs=1e-7)
        if criterion != "adj_r2":
            assert table["weight"].tolist() == pytest.approx(
                np.exp(-loss / 2) / np.exp(-loss / 2).sum()
            )


@pytest.mark.parametrize("n_best", [1, 3])
def test_best_subsets_equals_brute_force(problem, n_best):
    keep, most = problem.terms[1], len(problem.terms) - 1
    found = wm.best_subsets(problem.fit, n_best=n_best, keep=keep, max_terms=most)
    allowed = [model for model in problem.scores if keep in model and len(model) <= most]
    allowed.sort(key=lambda model: problem.scores[model]["deviance"])
    for size, table in found.table.groupby("size"):
        best = [model for model in allowed if len(model) == size][:n_best]
        assert table["terms"].tolist()[:n_best] == best
        assert found.of_size(size).terms == best[0]
    assert set(found.table["size"]) == set(map(len, allowed))
    for criterion in problem.criteria:
        assert found.best(criterion).terms == min(allowed, key=lambda m: problem.loss(m, criterion))


def large_problem(seed):
    """Enough models for branch and bound, with every awkward kind of column."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(60, 200))
    x = rng.normal(size=(n, 8)) + rng.uniform(0, 2) * rng.normal(size=(n, 1))
    data = (
        pd.DataFrame(x)
        .add_prefix("x")
        .assign(g=rng.choice(list("abcd"), n), h=rng.choice(list("pqr"), n))
    )
    data["y"] = (
        x @ (rng.normal(size=8) * rng.binomial(1, 0.4, 8)) * 0.3
        + (data.g == "a")
        + rng.normal(size=n)
    )
    data["x7"] = [x[:, 7], x[:, 0] + 1e-5 * x[:, 7], x[:, 0], x[:, 1] - x[:, 2], 4.0][seed % 5]
    if seed % 3 == 0:
        data = data[(data.g != "d") | (data.h != "r")]  # an empty cell
    return data, "y ~ . + x0:g + g:h + x1:x2 + poly(x3, 2)"


@pytest.mark.filterwarnings("ignore:These columns are aliased")
@pytest.mark.parametrize("seed", range(20))
def test_branch_and_bound_equals_enumeration(seed, monkeypatch):
    monkeypatch.setattr(searches, "worth_the_wait", lambda models, columns: True)
    data, formula = large_problem(seed)
    options = [{}, {"keep": ["x0:g"]}, {"max_terms": 5}, {"keep": "h", "max_terms": 9}][seed % 4]
    n_best = [1, 2, 6][seed % 3]
    found, every = (
        wm.best_subsets(formula, data, n_best=n_best, **options),
        wm.all_subsets(formula, data, **options),
    )
    for size, table in every.table.groupby("size"):
        own = found.table.loc[found.table["size"] == size, "rss"]
        assert own.head(n_best).tolist() == pytest.approx(
            table["rss"].nsmallest(n_best).tolist(), rel=1e-8
        )
    for criterion in ["aic", "aicc", "bic", "cp", "adj_r2"]:
        assert found.best(criterion).terms == every.best(criterion).terms


@pytest.mark.filterwarnings("ignore:These columns are aliased")
@pytest.mark.parametrize("seed", range(5))
def test_every_score_is_that_of_its_refitted_formula(seed):
    data, formula = large_problem(seed)
    for row in wm.all_subsets(formula, data).table.sample(15, random_state=seed).itertuples():
        fit = wm.fit(" + ".join(["y ~ 1", *row.terms]), data)
        assert (row.p, row.aic) == pytest.approx((len(fit.params), fit.aic + 2), rel=1e-9)


@pytest.mark.parametrize("family", [None, "poisson", "gamma"])
@pytest.mark.parametrize("seed", range(3))
def test_units_orders_and_coding_change_no_score(table, seed, family):
    rng = np.random.default_rng(seed)
    table["y"] = np.ceil(np.exp(table.y / 3) * 3)
    changed = table.sample(frac=1, random_state=seed).assign(
        x=lambda d: d.x * 10.0 ** rng.integers(6, 13),
        z=lambda d: d.z * 1e-9 + 1e-7,
        g=lambda d: pd.Categorical(d.g, rng.permutation(["a", "b", "c", "unused"])),
    )

    def scores(formula, data):
        found = wm.all_subsets(formula, data, family=family).table
        keys = [frozenset(frozenset(term.split(":")) for term in terms) for terms in found["terms"]]
        return dict(zip(keys, found["aic"], strict=True))

    assert scores("y ~ h + z + g * x", changed) == pytest.approx(
        scores("y ~ x * g + z + h", table), rel=1e-9
    )


def test_the_best_by_a_criterion_need_not_lead_its_size():
    full = wm.fit("Ozone ~ Solar.R + Wind + Temp + C(Month) + Day", wm.load("airquality"))
    subsets = wm.best_subsets(full)
    best = subsets.best("bic")
    assert best.terms == wm.all_subsets(full, criterion="bic").table.loc[0, "terms"]
    assert subsets.of_size(len(best.terms)).terms != best.terms


@pytest.mark.filterwarnings("ignore:These columns are aliased")
def test_ties_go_to_fewer_terms_and_then_to_earlier_ones(table):
    table = table.assign(y=table.y + 5 * table.x, twin=table.x / 3)
    found = wm.all_subsets("y ~ twin + x", table).table
    assert found["terms"].tolist() == [("twin",), ("x",), ("twin", "x"), ()]
    formulas = [f"y ~ {right}" for right in ("twin", "x", "x", "1")]
    expected = [smf.ols(formula, table).fit().aic + 2 for formula in formulas]
    assert found["aic"].tolist() == pytest.approx(expected, abs=1e-9)
    assert found["delta"].iloc[0] == 0


@pytest.mark.filterwarnings("ignore:These columns are aliased")
def test_tied_models_keep_their_own_scores():
    # Adding a trace of the residual makes the twin better, but by less than a tie.
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    data = pd.DataFrame({"x": x, "twin": x + 2e-11 * noise, "y": x + noise})
    found = wm.all_subsets("y ~ x + twin", data, max_terms=1).table
    assert found["terms"].tolist() == [("x",), ("twin",), ()]
    first, second = (smf.ols(f"y ~ {term}", data).fit().aic + 2 for term in ("x", "twin"))
    assert first - second > 1e-9
    assert found["aic"].tolist()[:2] == pytest.approx([first, second], abs=1e-11, rel=0)


def test_more_predictors_than_rows_need_a_cap_on_size():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 71))).add_prefix("x")
    found = wm.best_subsets("x70 ~ .", data, max_terms=2)
    assert found.of_size(1).terms == (data.corr()["x70"].abs().nlargest(2).index[1],)
    pair = found.of_size(2)
    assert found.table["rss"].iloc[-1] == pytest.approx(smf.ols(pair.formula, data).fit().ssr)
    assert found.table["cp"].isna().all()


def test_models_with_no_residual_are_left_out(table):
    found = wm.all_subsets("y ~ x + z + u + v", table.head(4), criterion="aicc").table
    assert found["size"].max() == 2
    assert found.loc[0, ["terms", "weight"]].tolist() == [(), 1]


@pytest.mark.parametrize(
    ("search", "terms", "options", "message"),
    [
        (wm.all_subsets, 25, {}, "33,554,432 models.*best_subsets or step"),
        (wm.all_subsets, 16, {"family": "binomial"}, "65,536 models.*32,768"),
        (wm.best_subsets, 16, {"family": "binomial"}, "65,536 models.*step"),
        (wm.best_subsets, 61, {}, r"10\^18 models.*step"),
        (wm.best_subsets, 90, {}, r"10\^27 models.*max_terms"),
        (wm.best_subsets, 4, {"n_best": 0}, "n_best must be at least 1"),
        (wm.best_subsets, 4, {"keep": ["x1", "x2"], "max_terms": 1}, "keep holds 2 terms"),
    ],
)
def test_searches_past_the_limits_are_refused(search, terms, options, message):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, terms + 1))).add_prefix("x")
    with pytest.raises(ValueError, match=message):
        search("x0 ~ .", data.assign(x0=data.x0 > 0), **options)


def test_55_predictors_are_searched():
    data = pd.DataFrame(np.random.default_rng(3).normal(size=(1000, 56))).add_prefix("x")
    found = wm.best_subsets("x0 ~ .", data).table
    assert found["size"].tolist() == list(range(56))
    few = wm.all_subsets("x0 ~ .", data, max_terms=2).table
    assert found["rss"][:3].tolist() == pytest.approx(few.groupby("size")["rss"].min().tolist())


def test_separated_models_are_marked(table):
    with pytest.warns(wm.ModelWarning) as caught:
        found = wm.all_subsets("y ~ x + z", table.assign(y=table.z > 0), family="binomial")
    assert found.table["problem"].eq("separation").tolist() == [
        "z" in t for t in found.table["terms"]
    ]
    assert any("chosen model y ~ z shows separation" in str(w.message) for w in caught)


def test_the_null_models_adjusted_r2_is_exactly_zero(table):
    for response in "xzuvy":
        assert wm.best_subsets(f"{response} ~ .", table).table.loc[0, "adj_r2"] == 0
