"""Each row's influence on a least-squares fit, weighted or not, without refitting."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.outliers_influence import OLSInfluence

from .models import OLS


class Influence(OLSInfluence):
    @classmethod
    def of(cls, model: Any) -> "Influence":
        """A weighted fit is the ordinary fit of its rows times the roots of their weights."""
        rows = model.data.row_labels
        y, x = pd.Series(model.wendog, rows), pd.DataFrame(model.wexog, rows, model.exog_names)
        plain = OLS(y, x, hasconst=False)
        plain.estimator = model.estimator
        return cls(plain.results())

    @cached_property
    def _res_looo(self) -> dict[str, np.ndarray]:
        """The fits that leave one row out, by the Sherman-Morrison formula. A private name."""
        fit, rest = self.results, 1 - self.hat_matrix_diag
        variance = (fit.ssr - fit.resid**2 / rest) / (fit.df_resid - 1)
        volume = np.linalg.det(fit.cov_params()) * (variance / fit.scale) ** self.k_vars / rest
        params = fit.params - (fit.model.pinv_wexog * fit.resid / rest).T
        return {"params": params, "mse_resid": variance, "det_cov_params": volume}
