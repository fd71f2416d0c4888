"""What every estimator in the table must do, and that a new one needs nothing but its line."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.genmod import families

import whichmodel as wm
from whichmodel.stats.estimators.families import Poisson
from whichmodel.stats.estimators.registry import ESTIMATORS

# A response that each family allows.
RESPONSES = {None: "y", "binomial": "won", "poisson": "count"}
RESPONSES |= dict.fromkeys(["gaussian", "gamma", "inverse_gaussian"], "y")
RESPONSES |= {"negative_binomial": "k", "quasipoisson": "count", "quasibinomial": "cbind(count, w)"}


@pytest.mark.parametrize("family", [None, *ESTIMATORS])
def test_a_submodels_score_is_that_of_its_own_fit(data, family):
    response = RESPONSES[family]
    largest = wm.fit(f"{response} ~ x + g + w", data, family=family).estimator
    alone = wm.fit(f"{response} ~ x + w", data, family=family)
    scores = largest.scorer().neighbours((0, 1, 2), [1], []).take(1)
    assert 2 * scores.k - 2 * scores.loglik / alone.estimator.c_hat == pytest.approx(wm.aic(alone))


@pytest.mark.parametrize(
    "family", [None, *(f for f in ESTIMATORS if ESTIMATORS[f].deviances_compare)]
)
def test_the_rows_losses_add_up_to_the_deviance(data, family):
    fit = wm.fit(f"{RESPONSES[family]} ~ x + g", data, family=family)
    estimator = fit.estimator
    means = estimator.predict(estimator.design.encode(data))
    losses = estimator.row_losses(estimator.design.response.y, means)
    total = losses @ estimator.design.response.weights_or_ones
    assert total == pytest.approx(fit.ssr if family is None else fit.deviance)


class _GeometricFamily(families.NegativeBinomial):
    def __init__(self):
        super().__init__(alpha=1.0)


class _Geometric(Poisson):
    name = "geometric"
    family_class = _GeometricFamily

    def loglik(self, estimate):
        y = self.design.response.y
        return self.family.loglike(y, np.maximum(y, 1e-300)) - estimate.deviance / 2


def test_a_new_kind_of_model_is_a_class_and_a_line(data, monkeypatch):
    monkeypatch.setitem(ESTIMATORS, "geometric", _Geometric)

    def theirs(formula, rows=data):
        return smf.glm(formula, rows, family=_GeometricFamily()).fit(tol=1e-13)

    full = wm.fit("count ~ x + w + k", data, family="geometric")
    assert full.bse.tolist() == pytest.approx(theirs(full.formula).bse.tolist(), rel=1e-5)
    models = wm.all_subsets(full)
    fits = [theirs(f"count ~ {' + '.join(['1', *terms])}") for terms in models.table["terms"]]
    assert models.table["aic"].tolist() == pytest.approx([fit.aic for fit in fits])
    assert wm.step(full).terms == models.terms
    averaged = sum(w * fit.predict(data) for w, fit in zip(models.table.weight, fits, strict=True))
    assert wm.average(models).predict().tolist() == pytest.approx(averaged.tolist(), rel=1e-5)
    train, test = np.arange(40), np.arange(40, 60)
    means = theirs(full.formula, data.iloc[train]).predict(data.iloc[test])
    deviance = _GeometricFamily().deviance(data["count"].iloc[test], means)
    assert wm.cross_validate(full, folds=[(train, test)]).error == pytest.approx(deviance / 20)
