"""What every kind of resampling and inference does with the model that it is given."""

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

CALLS = {
    "cross_validate": lambda model, **how: wm.cross_validate(model, folds=3, seed=1, **how),
    "stability": lambda model, **how: wm.stability(model, repeats=3, seed=1, **how),
    "split_inference": lambda model, **how: wm.split_inference(model, seed=1, **how),
}
SEARCHES = {
    "step": wm.step,
    "its fit": lambda full: wm.step(full).fit,
    "robust": lambda full: wm.step(full).fit.get_robustcov_results(),
    "all_subsets": wm.all_subsets,
    "winner": lambda full: wm.all_subsets(full).fit,
    "best_subsets": wm.best_subsets,
    "of_size": lambda full: wm.best_subsets(full).of_size(1).fit,
}


@pytest.fixture
def full(data):
    return wm.fit("y ~ x + k + g", data)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("name", CALLS)
def test_a_selected_model_is_refused_with_the_right_call(full, name, search):
    with pytest.raises(ValueError, match=rf"wm\.{name}\(full, select=wm\.step\)"):
        CALLS[name](SEARCHES[search](full))


def test_a_selected_fit_is_refused_among_others(full):
    chosen = wm.step(full).fit
    with pytest.raises(ValueError, match="already chosen"):
        wm.cross_validate({"full": full, "chosen": chosen})
    with pytest.raises(ValueError, match=r"wm\.average\(wm\.all_subsets\(full\)\)"):
        wm.average([full, chosen])
    with pytest.raises(ValueError, match=r"wm\.selective_inference\(wm\.step\(full\)\)"):
        wm.selective_inference(wm.step(chosen, criterion="bic"))


def better_of_two(fit):
    fits = {name: wm.step(fit, criterion=name).fit for name in ("aic", "bic")}
    return fits[wm.cross_validate(fits, folds=2, seed=1).best]


@pytest.mark.parametrize("name", CALLS)
def test_nothing_is_refused_inside_select(full, name):
    assert len(CALLS[name](full, select=better_of_two).table)
    with pytest.raises(ValueError, match="already chosen"):
        better_of_two(full)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_nor_in_workers(full, monkeypatch, backend):
    monkeypatch.setattr("whichmodel.stats.resampling.loop.TRIAL", -1)
    monkeypatch.setattr("whichmodel.stats.resampling.loop.WORTH_WORKERS", -1)

    def select(fit):
        chosen = wm.step(fit).fit
        wm.cross_validate(chosen, folds=2)
        return chosen

    with joblib.parallel_config(backend):
        shared = CALLS["stability"](full, select=select, n_jobs=2)
    assert shared.draws.equals(CALLS["stability"](full).draws)


ALIASED = {
    **{
        name: lambda fit, call=call: call(fit, select=lambda _: ["x"])
        for name, call in CALLS.items()
    },
    "coefficients": wm.coefficients,
    "residual_plots": wm.residual_plots,
    "average of fits": lambda fit: wm.average([fit]),
}


@pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")
@pytest.mark.parametrize("name", [*ALIASED, "average", "selective_inference"])
def test_aliasing_is_reported(data, name):
    given = wm.fit("y ~ x + twice", data.assign(twice=2 * data["x"]))
    if name not in ALIASED:
        given = wm.all_subsets(given) if name == "average" else wm.step(given)
    with pytest.warns(wm.ModelWarning, match="aliased.*twice"):
        (ALIASED.get(name) or getattr(wm, name))(given)
    plt.close("all")


KINDS = {
    "negative_binomial": ("days ~ x + z", "negative_binomial"),
    "quasipoisson": ("days ~ x + z", "quasipoisson"),
    "quasibinomial": ("cbind(days, 60 - days) ~ x + z", "quasibinomial"),
    "random intercept": ("y ~ x + z + (1 | room)", None),
}


@pytest.fixture
def pupils():
    rng, room = np.random.default_rng(3), np.arange(240) // 8
    x, z = rng.normal(size=(2, 240))
    days = np.minimum(rng.poisson(np.exp(1 + 0.8 * x) * rng.gamma(2, 0.5, 240)), 60)
    y = x + rng.normal(size=30)[room] + rng.normal(size=240)
    return pd.DataFrame({"x": x, "z": z, "room": room, "days": days, "y": y})


@pytest.mark.parametrize("how", [{"penalty": 8}, {"criterion": "p", "alpha": 0.005}])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_and_search_is_resampled(pupils, kind, how):
    formula, family = KINDS[kind]
    full = wm.fit(formula, pupils, family=family)

    def select(fit):
        return wm.step(fit, **how)

    ways = {"chosen": select, "null": lambda fit: []}
    assert CALLS["cross_validate"](full, select=ways).best == "chosen"
    stable = CALLS["stability"](full, select=select)
    assert stable.table.loc["x", "inclusion"] == 1
    assert 0.1 < stable.r2["corrected"] < 0.8
    assert CALLS["split_inference"](full, select=select).table.loc["x", "ci_low"] > 0


@pytest.mark.parametrize("kind", KINDS)
def test_selective_inference_refuses_what_is_not_least_squares(pupils, kind):
    formula, family = KINDS[kind]
    with pytest.raises(ValueError, match="Selective inference needs.*Use split_inference"):
        wm.selective_inference(wm.step(formula, pupils, family=family))


@pytest.mark.filterwarnings("ignore::whichmodel.ModelWarning")
def test_families_of_counts_are_cross_validated_on_one_scale(pupils):
    families = ["poisson", "quasipoisson", "negative_binomial"]
    fits = {family: wm.fit("days ~ x", pupils, family=family) for family in families}
    poisson, quasi = wm.cross_validate([fits[f] for f in families[:2]], seed=1).table["error"]
    _, negative_binomial = wm.cross_validate([fits[f] for f in families[::2]], seed=1).table[
        "error"
    ]
    assert negative_binomial < poisson == pytest.approx(quasi)
