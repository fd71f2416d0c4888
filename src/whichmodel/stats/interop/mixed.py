"""A random intercept's fit, with the names that statsmodels gives to a mixed model's results."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.iolib.summary2 import Summary

from ..criteria.definitions import Criteria
from ..criteria.perfect_fits import checked_scores
from ..estimators.random_intercept import RandomIntercept
from ..formula import Variable
from ..matrix.values import Factor
from ..messages import check_share
from .fitted_model import FittedModel
from .prediction import as_new_rows
from .statsmodels_compat import describe_terms


class RandomInterceptFit(FittedModel):
    """The result of `fit` for a formula with ``(1 | g)``, by maximum likelihood.

    Attributes
    ----------
    params, bse, tvalues : Series
        The coefficients, their standard errors and the ratio of the two, as in lme4.
    pvalues : Series
        These and `conf_int` allow for there being few groups. They take their standard errors
        from REML and their degrees of freedom from Satterthwaite's method.
    cov_re : DataFrame
        The variance of the groups' intercepts. It may be 0.
    scale : float
        The variance of the errors.
    random_effects : Series
        Each group's estimated intercept, as a departure from the overall one.
    fittedvalues, resid : Series
        With each group's own intercept.
    llf, aic, bic : float
        The criteria count both variances.

    Examples
    --------
    >>> import whichmodel as wm
    >>> fit = wm.fit("score ~ gender + (1 | prof_id)", wm.load("evals"))
    >>> len(fit.random_effects)
    94
    """

    estimator: RandomIntercept

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"A fit with a random intercept has no {name!r}.")

    __dir__ = object.__dir__

    @cached_property
    def model(self) -> Any:
        """statsmodels' `MixedLM` of the same rows. Its own ``fit()`` gives the REML estimates."""
        from statsmodels.regression.mixed_linear_model import MixedLM

        estimator, design = self.estimator, self.estimator.design
        if design.response.weights is not None:
            raise ValueError("This fit has no statsmodels model, as MixedLM takes no weights.")
        index, matrix = design.frame.data.index, design.matrix[:, estimator.estimate.columns]
        y = pd.Series(design.target, index, name=estimator.formula.outcome.label)
        model = MixedLM(y, pd.DataFrame(matrix, index, self.params.index), estimator.groups)
        model.estimator = estimator
        describe_terms(model, estimator)
        return model

    def get_robustcov_results(self, *args: Any, **options: Any) -> FittedModel:
        raise ValueError("A fit with a random intercept has no robust covariance.")

    def outlier_test(self, *args: Any, **options: Any) -> pd.DataFrame:
        raise ValueError("A fit with a random intercept has no outlier test. See residual_plots.")

    def _by_coefficient(self, values: np.ndarray) -> pd.Series:
        return pd.Series(values, self.estimator.coefficient_names, copy=True)

    @property
    def params(self) -> pd.Series:
        return self._by_coefficient(self.estimator.estimate.coefficients)

    fe_params = params

    @property
    def bse(self) -> pd.Series:
        return self._by_coefficient(self.estimator.estimate.standard_errors)

    bse_fe = bse

    @property
    def tvalues(self) -> pd.Series:
        return self.params / self.bse

    def cov_params(self) -> pd.DataFrame:
        """The covariance of the coefficients."""
        half, names = self.estimator.estimate.half_covariance, self.params.index
        return pd.DataFrame(self.scale * half @ half.T, names, names)

    @cached_property
    def _interval_errors(self) -> tuple[np.ndarray, np.ndarray]:
        estimate = self.estimator.estimate
        return self.estimator.interval_errors(estimate, np.eye(estimate.rank))

    @property
    def pvalues(self) -> pd.Series:
        errors, df = self._interval_errors
        return 2 * special.stdtr(df, -np.abs(self.params / errors))

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each coefficient's interval, in columns 0 and 1."""
        check_share("alpha", alpha)
        errors, df = self._interval_errors
        half_width = special.stdtrit(df, 1 - alpha / 2) * errors
        return pd.DataFrame({0: self.params - half_width, 1: self.params + half_width})

    @property
    def scale(self) -> float:
        return self.estimator.estimate.dispersion

    @property
    def cov_re(self) -> pd.DataFrame:
        names = [self._group.label]
        return pd.DataFrame(self.scale * self.estimator.ratio, names, names)

    @property
    def nobs(self) -> int:
        return self.estimator.n

    @property
    def llf(self) -> float:
        return self.estimator.loglik(self.estimator.estimate)

    @property
    def df_modelwc(self) -> int:
        """The number of parameters, both variances included."""
        return self.estimator.estimate.rank + self.estimator.extra_parameters

    @property
    def aic(self) -> float:
        return float(Criteria(self.estimator).aic(checked_scores(self.estimator)))

    @property
    def bic(self) -> float:
        return float(Criteria(self.estimator).bic(checked_scores(self.estimator)))

    @property
    def _group(self) -> Variable:
        assert self.estimator.formula.group is not None
        return self.estimator.formula.group

    @property
    def random_effects(self) -> pd.Series:
        values = self.estimator.design.frame.values[self._group.key]
        assert isinstance(values, Factor)
        first_rows = np.unique(self.estimator.groups, return_index=True)[1]
        names = pd.Index([values.levels[i] for i in values.codes[first_rows]])
        return pd.Series(self.estimator.group_effects, names.rename(self._group.label), copy=True)

    @property
    def resid(self) -> pd.Series:
        return self.estimator.design.response.y - self.fittedvalues

    def predict(self, exog: Any = None, transform: bool = True, **options: Any) -> pd.Series:
        """Predict for the rows of a DataFrame.

        A row of a known group gets that group's own intercept, as in lme4. One whose group is new
        or missing gets the overall intercept, and so do all rows of a table without that column.
        """
        overall, design = super().predict(exog, transform, **options), self.estimator.design
        if exog is None:
            return overall + self.estimator.group_effects[self.estimator.groups]
        if not transform:
            return overall
        table = as_new_rows(exog, design.frame.source.columns)
        if not set(self._group.columns) <= set(table.columns):
            return overall
        values = design.frame.evaluator.values(self._group, table)
        assert isinstance(values, Factor)
        # By text, so that 7 and "7" are one group. The last place is for a missing group.
        known = {str(name): effect for name, effect in self.random_effects.items()}
        effects = np.array([*(known.get(str(level), 0.0) for level in values.levels), 0.0])
        return overall + effects[values.codes]

    def summary(self, alpha: float = 0.05) -> Summary:
        """The variances, the criteria and a table of the coefficients."""
        facts = {
            "Rows:": str(self.nobs),
            "Groups:": str(len(self.random_effects)),
            "SD between groups:": f"{np.sqrt(self.cov_re.iloc[0, 0]):.4g}",
            "SD within groups:": f"{np.sqrt(self.scale):.4g}",
            "Log-likelihood:": f"{self.llf:.2f}",
            "AIC:": f"{self.aic:.2f}",
        }
        ends = self.conf_int(alpha)
        table = {"Coef.": self.params, "Std.Err.": self.bse, "df": self._interval_errors[1]}
        table |= {"P": self.pvalues, f"[{alpha / 2:g}": ends[0], f"{1 - alpha / 2:g}]": ends[1]}
        summary = Summary()
        summary.add_title("Random intercept, by maximum likelihood")
        summary.add_dict(facts)
        summary.add_df(pd.DataFrame(table))
        summary.add_text(self.formula)
        summary.add_text("P-values and intervals use REML's variances and Satterthwaite's df.")
        return summary
