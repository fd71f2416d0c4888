"""An estimator's fit, as a statsmodels result."""

from typing import Any

import numpy as np
import pandas as pd

from ..estimators import Estimator
from .fitted_model import FittedModel
from .mixed import RandomInterceptFit
from .models import generalised_model, linear_model
from .prediction import NoWeights, new_weights, rows_to_predict
from .statsmodels_compat import LazyGLMWrapper


class LinearFit(FittedModel):
    def _make_model(self) -> Any:
        return linear_model(self.estimator)

    def get_prediction(
        self, exog: Any = None, transform: bool = True, weights: Any = None, **options: Any
    ) -> Any:
        """Predictions with their intervals, as in statsmodels.

        A weighted fit's interval for a new observation depends on that row's weight. It is read
        from the column that held the fit's weights, unless ``weights=`` gives it.
        """
        rows, labels = rows_to_predict(self.estimator, exog, transform, None, None)
        options = {"transform": False, "row_labels": labels, **options}
        matrix = None if exog is None else rows.matrix
        prediction = self.unwrapped().get_prediction(matrix, **options)
        prediction.predicted = self.estimator.predict(rows)  # statsmodels' lack the offset
        if self.cov_type == "nonrobust":
            prediction.var_pred = self._linear_variance(rows.matrix)
        if exog is not None or weights is not None:
            weights = new_weights(self.estimator, exog if transform else None, weights, rows)
            if weights is None:
                return NoWeights.of(prediction)
            prediction.var_resid = self.scale / weights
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

    def summary(self, *args: Any, **options: Any) -> Any:
        """As in statsmodels, with a negative binomial's theta."""
        summary = self.unwrapped().summary(*args, **options)
        if (theta := self.estimator.theta) is not None:
            summary.add_extra_txt([f"Theta: {theta:.4g}. The variance is mu + mu^2 / theta."])
        return summary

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
RESULTS: dict[str, type[FittedModel]] = {
    "lm": LinearFit,
    "glm": GLMFit,
    "lmer": RandomInterceptFit,
}


def to_statsmodels(estimator: Estimator, *, selected: bool = False) -> FittedModel:
    return RESULTS[estimator.reported_as](estimator, selected=selected)
