"""What every search does alike: it marks its choice, and warns of its largest model."""

import pickle
import warnings

import numpy as np
import pytest

import whichmodel as wm

SEARCHES = {
    "step": lambda full, small: wm.step(full),
    "forward": lambda full, small: wm.step(full, direction="forward", criterion="p"),
    "all_subsets": lambda full, small: wm.all_subsets(full),
    "best_subsets": lambda full, small: wm.best_subsets(full),
    "drop1": lambda full, small: wm.drop1(full),
    "add1": lambda full, small: wm.add1(small, full),
    "compare": lambda full, small: wm.compare([small, full]),
}
every_search = pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)


def fits(data, terms="x + z", family=None, group=""):
    with warnings.catch_warnings(action="ignore"):
        return [wm.fit(f"y ~ {right}{group}", data, family=family) for right in (terms, "x")]


def test_every_fit_that_a_search_chose_is_marked(table):
    full = wm.fit("y ~ x + z + u", table)
    every, leaders = wm.all_subsets(full), wm.best_subsets(full)
    searches = [wm.step(full), wm.step(full, penalty=0), every, every.best("bic")]
    for chosen in [*searches, every.of_size(2), leaders.best(), leaders.of_size(3)]:
        assert chosen.fit.selected
        assert pickle.loads(pickle.dumps(chosen.fit)).selected
        assert not wm.fit(chosen.formula, table).selected
    assert not full.selected


def test_a_search_knows_if_it_began_from_another_searchs_choice(table):
    first = wm.step("y ~ x + z + u", table)
    assert not first.after_selection
    assert wm.step(first.fit).after_selection


@every_search
def test_aliasing_is_reported(table, search):
    with pytest.warns(wm.ModelWarning, match="aliased.*total"):
        search(*fits(table.assign(total=table.x + table.z), "x + z + total"))


@every_search
def test_overdispersion_is_reported_unless_the_family_allows_it(table, search):
    rng = np.random.default_rng(0)
    spread = table.assign(y=rng.negative_binomial(1, 0.2, len(table)))
    with pytest.warns(wm.ModelWarning, match="negative_binomial"):
        search(*fits(spread, family="poisson"))
    with warnings.catch_warnings(action="error"):
        search(*fits(table.assign(y=rng.poisson(4, len(table))), family="poisson"))
        search(*fits(spread, family="negative_binomial"))
        search(*fits(spread, family="quasipoisson"))


def test_more_columns_than_rows_are_not_reported_as_aliased(table):
    with warnings.catch_warnings(action="error"):
        wm.best_subsets("y ~ x + z + u + v + w", table.head(5), max_terms=2)


@pytest.mark.parametrize(
    "search",
    [
        lambda full: wm.step(full, criterion="bic"),
        lambda full: wm.drop1(full, criterion="bic"),
        lambda full: wm.all_subsets(full, criterion="bic"),
        lambda full: wm.best_subsets(full).best("bic"),
        lambda full: wm.best_subsets(full).plot("bic"),
        lambda full: wm.compare([full], criterion="bic"),
    ],
)
def test_bic_is_refused_for_a_quasi_family(table, search):
    full = wm.fit("y ~ x + z", table.assign(y=(3 * table.w).round()), family="quasipoisson")
    with pytest.raises(ValueError, match="BIC"):
        search(full)


def test_a_quasi_familys_subsets_can_be_shown(table):
    full = wm.fit("y ~ x + z", table.assign(y=(3 * table.w).round()), family="quasipoisson")
    leaders = wm.best_subsets(full)
    assert "bic" not in leaders.table
    assert leaders.plot("inclusion").get_ylabel().startswith("AIC")


def test_negative_binomial_tables_show_the_likelihood_as_deviances_do_not_compare(table):
    mean = np.exp(1 + table.x)
    counts = table.assign(y=np.random.default_rng(0).negative_binomial(2, 2 / (2 + mean)))
    full, _ = fits(counts, family="negative_binomial")
    leaders = wm.best_subsets(full)
    for shown in (wm.step(full).path, wm.drop1(full), leaders.table[::-1]):
        assert "deviance" not in shown
        assert shown["loglik"].iloc[0] == pytest.approx(full.llf)
    assert leaders.table["loglik"].is_monotonic_increasing
    assert leaders.plot("loglik").get_ylabel() == "Log-likelihood"


def test_a_random_intercept_stays_and_cannot_be_swapped(table):
    full, _ = fits(table, group=" + (1 | g)")
    assert wm.step(full, penalty=100).formula == "y ~ 1 + (1 | g)"
    assert wm.step(full, start="y ~ x + (1 | g)", penalty=0).terms == ("x",)
    for other in ["y ~ x + (1 | h)", wm.fit("y ~ x + (1 | h)", table), wm.fit("y ~ x", table)]:
        with pytest.raises(ValueError, match=r"random intercept|\(1 \| h\)"):
            wm.step(full, start=other)
