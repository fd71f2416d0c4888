"""statsmodels' models, holding our estimates.

statsmodels solves by a pseudo-inverse of the unscaled matrix, which loses columns whose units are
far apart. Its models are therefore handed our estimates, and compute everything else themselves.
"""

import copy
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from statsmodels.genmod import generalized_linear_model as glm
from statsmodels.regression import linear_model as lm

from ..estimators import Estimator
from .prediction import predict
from .statsmodels_compat import describe_terms, set_loglik, set_null_means

_COVARIANCE_OPTIONS = {"cov_type", "cov_kwds", "use_t", "scale"}


class _HoldsEstimates:
    """What our models add to statsmodels'. The copies that it makes of them have no `refit`."""

    estimator: Estimator
    refit: Callable[[dict[str, Any]], Any] | None = None  # our fit, with another covariance

    def fit(self, *args: Any, **options: Any) -> Any:
        """Choose another covariance. With any other option, statsmodels does the fitting."""
        if self.refit and not args and options.keys() <= _COVARIANCE_OPTIONS:
            return self.refit(options)
        return self._with_our_predict(super().fit(*args, **options))  # type: ignore[misc]

    def fit_regularized(self, *args: Any, **options: Any) -> Any:
        """A penalised fit, as in statsmodels."""
        results = super().fit_regularized(*args, **options)  # type: ignore[misc]
        return self._with_our_predict(results)

    def _with_our_predict(self, results: Any) -> Any:
        """statsmodels cannot read an R formula, so new rows must be encoded here."""
        if self.refit:
            results.predict = partial(_predict_from, self.estimator, results)
        return results


def _predict_from(estimator: Estimator, results: Any, *args: Any, **options: Any) -> pd.Series:
    return predict(estimator, np.asarray(results.params), *args, **options)


class _Linear(_HoldsEstimates):
    wexog: np.ndarray

    def fit(self, method: str = "pinv", *args: Any, **options: Any) -> Any:
        """As in statsmodels. Its two methods find the same estimates, which are known already."""
        if method in ("pinv", "qr") and self.refit and not args:
            return super().fit(**options)
        return super().fit(method, *args, **options)

    @cached_property
    def pinv_wexog(self) -> np.ndarray:
        """As large as the design, and needed only for robust errors and influence."""
        half = self.estimator.estimate.half_covariance
        return half @ (self.wexog @ half).T

    def results(self, **options: Any) -> Any:
        """What `fit` would give, made from our estimates."""
        estimate = self.estimator.estimate
        half = estimate.half_covariance
        self.rank, self.normalized_cov_params = estimate.rank, half @ half.T
        del self.pinv_wexog  # statsmodels' placeholder, which hides the property above
        self.wexog_singular_values = 1 / np.linalg.svdvals(half)[::-1]
        kind = lm.OLSResults if isinstance(self, OLS) else lm.RegressionResults
        results = kind(self, estimate.coefficients, self.normalized_cov_params, **options)
        # Sequential sums of squares for `anova_lm`, which would otherwise ignore the weights.
        results.effects = solve_triangular(half, estimate.coefficients)
        return results


class OLS(_Linear, lm.OLS):
    pass


class WLS(_Linear, lm.WLS):
    pass


class _Uncounted:
    """Stands for the number of iterations, which `summary` insists on formatting."""

    def __format__(self, _: str) -> str:
        return "-"


class GLM(_HoldsEstimates, glm.GLM):
    def initialize(self) -> None:
        rows, rank = self.exog.shape  # aliased columns are already gone
        self.wnobs = rows if self.freq_weights is None else int(self.freq_weights.sum())
        self.df_model, self.df_resid = rank - self.k_constant, self.wnobs - rank

    def fit(self, *args: Any, **options: Any) -> Any:
        """As in statsmodels, where a quasi fit is one with `scale="X2"`."""
        if self.refit and not self.estimator.has_likelihood:
            options.setdefault("scale", "X2")
        return super().fit(*args, **options)

    def estimate_scale(self, mu: np.ndarray) -> Any:
        """As in statsmodels, except that a binomial row counts all its trials, as in R."""
        if self.scaletype is None or isinstance(self.scaletype, float):
            return super().estimate_scale(mu)
        with_trials = copy.copy(self)
        with_trials.var_weights = self.var_weights * self.n_trials
        with_trials.iweights = self.iweights * self.n_trials
        return glm.GLM.estimate_scale(with_trials, mu)

    def results(self, scale: Any = None, use_t: Any = None, **options: Any) -> Any:
        """What `fit` would give, made from our estimates."""
        estimator, estimate = self.estimator, self.estimator.estimate
        half = estimate.half_covariance
        self.scaletype, self.mu = scale, self.predict(estimate.coefficients)
        self.scale = estimate.dispersion if scale is None else self.estimate_scale(self.mu)
        self.weights = self.iweights * self.n_trials * self.family.weights(self.mu)
        if use_t is None:  # as in R, whenever the dispersion is estimated
            use_t = bool(np.isfinite(estimator.error_df(estimate.rank))) or isinstance(scale, str)
        results = glm.GLMResults(
            self, estimate.coefficients, half @ half.T, self.scale, use_t=use_t, **options
        )
        if not estimator.formula.intercept:  # then R's null model has no intercept either
            set_null_means(results, self.predict(np.zeros(estimate.rank)))
        if not estimator.has_likelihood:  # so that `aic` is missing too, as in R
            set_loglik(results, np.nan)
        results.method, results.converged = "IRLS", not estimate.problem
        results.fit_history = {"iteration": _Uncounted()}
        results.mle_settings = {"optimizer": "IRLS"}
        return results


def linear_model(estimator: Estimator) -> OLS | WLS:
    x, weights = _estimated_columns(estimator), estimator.design.response.weights
    y = pd.Series(estimator.design.target, x.index, name=estimator.formula.outcome.label)
    model: OLS | WLS
    if weights is None:
        model = OLS(y, x, hasconst=estimator.formula.intercept)
    else:
        model = WLS(y, x, weights=weights, hasconst=estimator.formula.intercept)
    model.estimator = estimator
    describe_terms(model, estimator)
    return model


def generalised_model(estimator: Estimator) -> GLM:
    x, response = _estimated_columns(estimator), estimator.design.response
    y = pd.Series(response.y, x.index, name=estimator.formula.outcome.label)
    if estimator.event is not None:
        y.name = f"{y.name} = {estimator.event}"
    weights, trials = response.weights, response.trials
    if weights is not None and trials is not None:  # statsmodels keeps trials apart from weights
        weights = None if np.array_equal(weights, trials) else weights / trials
        if trials.max() > 1:
            y = pd.DataFrame({y.name: y * trials, "failures": (1 - y) * trials}).round()
    family = copy.copy(estimator.fitted_family)
    family.safe_links = [type(family.link)]  # the means are known to be in range
    offset, intercept = estimator.design.frame.offset, estimator.formula.intercept
    if estimator.people is None:
        model = GLM(y, x, family, offset=offset, var_weights=weights, hasconst=intercept)
    else:
        model = GLM(y, x, family, offset=offset, freq_weights=weights, hasconst=intercept)
    model.estimator = estimator
    describe_terms(model, estimator)
    return model


def _estimated_columns(estimator: Estimator) -> pd.DataFrame:
    design, kept = estimator.design, estimator.estimate.columns
    if not kept:
        raise ValueError(f"The model {design.formula} has no coefficients to report.")
    matrix = design.matrix if len(kept) == design.layout.width else design.matrix[:, kept]
    return pd.DataFrame(matrix, design.frame.data.index, estimator.coefficient_names, copy=False)
