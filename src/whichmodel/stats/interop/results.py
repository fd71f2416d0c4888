"""An estimator's fit, as a statsmodels result."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLSResults

from ..estimators import Estimator
from .models import generalised_model, linear_model
from .prediction import predict, rows_to_predict
from .statsmodels_compat import LazyGLMWrapper, LazyWrapper


class FittedModel(LazyWrapper):
    """The result of `fit`: a statsmodels result whose formula follows R.

    Attributes
    ----------
    formula : str
        The model, with `.` and products written out.
    aliased : tuple of str
        Columns that earlier ones determine. They have no coefficient; R prints NA.
    n_dropped : int
        Rows left out for a missing value or a zero weight.
    selected : bool
        Whether a search chose this model. Resampling refuses it then, as it would leave the
        search out.
    """

    def __init__(
        self, estimator: Estimator, options: dict[str, Any] | None = None, selected: bool = False
    ) -> None:
        self.estimator, self.selected = estimator, selected
        self.options = options or {}  # those of statsmodels' `fit` that choose a covariance
        if options:
            self.unwrapped()  # so that a mistake in them is reported at once

    def _make_model(self) -> Any:
        raise NotImplementedError

    def make_results(self) -> Any:
        model = self._make_model()
        model.refit = partial(type(self), self.estimator, selected=self.selected)
        return model.results(**self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.estimator, self.options, self.selected)

    def __repr__(self) -> str:
        return f"<fit of {self.formula} to {self.estimator.design.n} rows>"

    @property
    def formula(self) -> str:
        return str(self.estimator.formula)

    @property
    def n_dropped(self) -> int:
        return self.estimator.design.frame.n_dropped

    @property
    def aliased(self) -> tuple[str, ...]:
        return self.estimator.aliased

    @property
    def fittedvalues(self) -> pd.Series:
        return self.predict()

    def predict(self, exog: Any = None, transform: bool = True, **options: Any) -> pd.Series:
        """Predict for the rows of a DataFrame.

        ``which="linear"`` gives a GLM's linear predictor. ``offset=`` and ``exposure=`` take the
        place of the formula's offset.
        """
        coefficients = self.estimator.estimate.coefficients
        return predict(self.estimator, coefficients, exog, transform, **options)

    def get_robustcov_results(
        self, cov_type: str = "HC1", use_t: bool | None = None, **options: Any
    ) -> "FittedModel":
        """This fit with a robust covariance, as in statsmodels."""
        use_t = self.use_t if use_t is None else use_t
        covariance = {"cov_type": cov_type, "cov_kwds": options, "use_t": use_t}
        return type(self)(self.estimator, covariance, self.selected)

    def outlier_test(self, *args: Any, **options: Any) -> pd.DataFrame:
        """Test each row's studentised residual, as in statsmodels."""
        return OLSResults.outlier_test(self, *args, **options)

    def _linear_variance(self, matrix: np.ndarray) -> np.ndarray:
        """Each row's x'Vx, as a sum of squares: the product cancels badly for collinear columns."""
        spread = matrix @ self.estimator.estimate.half_covariance
        return self.scale * np.vecdot(spread, spread)


class LinearFit(FittedModel):
    def _make_model(self) -> Any:
        return linear_model(self.estimator)

    def get_prediction(self, exog: Any = None, transform: bool = True, **options: Any) -> Any:
        """Predictions with their intervals, as in statsmodels."""
        rows, labels = rows_to_predict(self.estimator, exog, transform, None, None)
        options = {"transform": False, "row_labels": labels, **options}
        matrix = None if exog is None else rows.matrix
        prediction = self.unwrapped().get_prediction(matrix, **options)
        prediction.predicted = self.estimator.predict(rows)  # statsmodels' lack the offset
        if self.cov_type == "nonrobust":
            prediction.var_pred = self._linear_variance(rows.matrix)
        return prediction

    def get_influence(self) -> Any:
        """Leverage and influence, as in statsmodels. Weighted fits have them too, as in R."""
        from .influence import Influence  # statsmodels' module imports its plots

        return Influence.of(self.model)


class GLMFit(FittedModel, LazyGLMWrapper):
    def _make_model(self) -> Any:
        return generalised_model(self.estimator)

    @property
    def resid(self) -> pd.Series:
        """The deviance residuals, which are what R's ``residuals`` gives."""
        return self.resid_deviance

    def get_prediction(
        self,
        exog: Any = None,
        transform: bool = True,
        *,
        offset: Any = None,
        exposure: Any = None,
        **options: Any,
    ) -> Any:
        """Predictions with their intervals, as in statsmodels."""
        rows, labels = rows_to_predict(self.estimator, exog, transform, offset, exposure)
        options = {"transform": False, "row_labels": labels, **options}
        options["offset"] = np.zeros(len(rows.matrix)) if rows.offset is None else rows.offset
        matrix = None if exog is None else rows.matrix
        prediction = self.unwrapped().get_prediction(matrix, **options)
        linear = getattr(prediction, "linpred", None)
        if linear is not None and self.cov_type == "nonrobust":
            linear.var_pred = self._linear_variance(rows.matrix)
            slope = self.family.link.inverse_deriv(linear.predicted)
            prediction.var_pred = slope**2 * linear.var_pred
        return prediction

    def get_influence(self, **options: Any) -> Any:
        """Leverage and influence, as in statsmodels; but from the expected information, as in R."""
        return self.unwrapped().get_influence(**{"observed": False, **options})


# The class of result for each `Estimator.reported_as`.
RESULTS: dict[str, type[FittedModel]] = {"lm": LinearFit, "glm": GLMFit}


def to_statsmodels(estimator: Estimator, *, selected: bool = False) -> FittedModel:
    return RESULTS[estimator.reported_as](estimator, selected=selected)
