"""Reading a fit made by `statsmodels.formula.api`.

Its formula is evaluated afresh by R's rules. If that gives another model than statsmodels fitted,
one of Python's silent traps has been sprung, and the fit is refused with the likely cause.
"""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.discrete import discrete_model as discrete
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS

from ..estimators import Estimator
from ..estimators.registry import choose_estimator
from ..formula import Formula, Variable, parse
from ..matrix.design import Design
from ..matrix.evaluation import as_table
from ..matrix.frame import build_frame
from .own_intervals import OwnIntervals
from .statsmodels_compat import dropped_rows, formula_namespace


def read_fit(fit: Any, scope: Mapping[str, Any]) -> Estimator:
    model = _formula_model(fit)
    family, weights = _family_and_weights(fit)
    kind, family = choose_estimator(family)
    data, dropped = as_table(model.data.frame), dropped_rows(model)
    if len(data) != len(model.endog) + len(dropped):
        raise _refusal(model, "its table has gained or lost rows since it was fitted")
    rows = np.delete(np.arange(len(data)), dropped)

    formula = _formula(model, data)
    if (offset := _offset(model)) is not None:
        data, variable = _with_offset(data, rows, offset)
        formula = replace(formula, offsets=(variable,))
    # Rows that statsmodels left out are left out here, by giving them no weight.
    all_weights = np.zeros(len(data))
    all_weights[rows] = 1.0 if weights is None else weights
    names: Mapping[str, Any] = ChainMap(formula_namespace(model), scope)  # type: ignore[arg-type]
    frame = build_frame(replace(formula, removed=()), data, all_weights, names, kind.read_response)
    if weights is None and frame.response.trials is None:
        frame = replace(frame, response=replace(frame.response, weights=None))
    estimator = kind(Design(formula, frame), family)
    if estimator.design.n != np.count_nonzero(all_weights) or not _agrees(fit, estimator):
        raise _refusal(model, _likely_cause(model, formula))
    if type(model) is GLM and (estimator.fixed_dispersion or model.scaletype is not None):
        return with_scale_of(fit, estimator)
    return estimator


def with_scale_of(fit: Any, estimator: Estimator) -> Estimator:
    """Keep a GLM's `scale="X2"`, which makes it a quasi fit. Any other `scale=` is refused."""
    for candidate in (estimator, estimator.allowing_overdispersion()):
        dispersion = candidate.estimate.dispersion
        if np.isclose(fit.scale, dispersion, rtol=1e-3, atol=0) or np.isnan(dispersion):
            return candidate
    raise ValueError(
        f"The fit of {estimator.formula} was given a scale= that would be lost here. For "
        "overdispersed counts use wm.fit with family='quasipoisson', or with 'quasibinomial' for "
        "cbind(successes, failures). Otherwise leave scale= out."
    )


def _formula_model(fit: Any) -> Any:
    """The statsmodels model behind a fit, which must have been made from a formula."""
    model = getattr(fit, "model", None)
    if model is None or not hasattr(fit, "params"):
        hint = "Make one with wm.fit."
        if isinstance(fit, OwnIntervals):
            hint = "For its intervals and p-values, pass it to wm.coefficients."
        elif hasattr(fit, "terms"):
            hint = "Pass its .fit."
        elif hasattr(fit, "exog"):
            hint = "Call its .fit() first."
        raise TypeError(f"Expected a fitted model, not {type(fit).__name__}. {hint}")
    if not isinstance(getattr(model, "formula", None), str):
        raise TypeError("This model was fitted without a formula. Use wm.fit('y ~ x', data).")
    return model


def _formula(model: Any, data: pd.DataFrame) -> Formula:
    """The model's formula as R would have it: `successes + failures ~` becomes `cbind`."""
    formula, names = parse(model.formula, data.columns.tolist()), model.endog_names
    if not isinstance(names, list):
        return formula
    if any(name.endswith("]") for name in names):
        raise _refusal(
            model, "statsmodels reverses a true/false or text response, which flips every sign"
        )
    outcome = Variable.from_expression(f"cbind({', '.join(names)})", data.columns)
    return replace(formula, outcome=outcome)


def _refusal(model: Any, cause: str) -> ValueError:
    return ValueError(
        f"The statsmodels fit of {model.formula!r} cannot be used: {cause}. Refit it with wm.fit."
    )


def _family_and_weights(fit: Any) -> tuple[Any, np.ndarray | None]:
    model, weights = fit.model, None
    if "Regularized" in type(fit).__name__ or type(fit).__name__.startswith("L1"):
        raise _refusal(model, "a penalised fit has no AIC of the usual kind")
    if type(model) in (OLS, WLS):
        family, weights = None, model.weights
        if type(model) is OLS and np.any(weights != 1):
            raise _refusal(model, "ols ignores weights=")
        if getattr(model, "offset", None) is not None:
            raise _refusal(
                model, "ols leaves offset= out of the fit; write offset(x) in the formula"
            )
    elif type(model) is GLM:
        family, weights = model.family, model.var_weights
        if np.any(model.freq_weights != 1):
            raise _refusal(model, "R has no freq_weights=; repeat the rows, or use weights=")
    elif type(model) in (discrete.Logit, discrete.Probit):
        link = families.links.Logit() if type(model) is discrete.Logit else families.links.Probit()
        family = families.Binomial(link)
    elif type(model) is discrete.Poisson:
        family = families.Poisson()
    elif type(model) is discrete.NegativeBinomial:
        if model.loglike_method != "nb2":
            raise _refusal(model, "of the negative binomials, only loglike_method='nb2' is R's")
        family = "negative_binomial"
    elif type(model).__name__ == "MixedLM":
        if hasattr(model, "estimator"):
            raise TypeError(
                "With a random intercept, model.fit gives statsmodels' own mixed fit, which has no "
                "robust covariance and cannot be used here. Pass the result of wm.fit itself."
            )
        raise TypeError(
            "statsmodels' mixed fits are not supported. For a random intercept for each value of "
            "g, write it in the formula: wm.fit('y ~ x + (1 | g)', data)."
        )
    elif isinstance(model, OLS | WLS | GLM) and hasattr(model, "estimator"):
        raise _refusal(model, "model.fit was given options that would be lost here")
    else:
        raise TypeError(
            f"{type(model).__name__} models are not supported: wm.fit lists those that are."
        )
    return family, None if weights is None or np.all(weights == 1) else weights


def _offset(model: Any) -> np.ndarray | None:
    parts = [getattr(model, name, None) for name in ("offset", "exposure")]  # both on the log scale
    present = [np.asarray(part, dtype=float) for part in parts if part is not None]
    return np.sum(present, axis=0) if present else None


def _with_offset(
    data: pd.DataFrame, rows: np.ndarray, offset: np.ndarray
) -> tuple[pd.DataFrame, Variable]:
    """The offset as a term: of the column it came from if there is one, so new rows have it."""
    for name, column in data.select_dtypes("number").items():
        values = column.to_numpy(float, na_value=np.nan)[rows]
        for pattern, expected in [
            ("offset({})", offset),
            ("offset(log({}))", np.exp(offset.clip(max=700))),
        ]:
            if np.allclose(values, expected, rtol=1e-12, atol=0):
                text = pattern.format(Variable.from_column(name).label)
                return data, Variable.from_expression(text, data.columns)
    spread = np.full(len(data), np.nan)
    spread[rows] = offset
    return data.assign(_offset=spread), Variable.from_expression("offset(_offset)", ["_offset"])


def _agrees(fit: Any, estimator: Estimator) -> bool:
    """Whether statsmodels reached our maximum."""
    model, estimate = fit.model, estimator.estimate
    if type(model) is discrete.NegativeBinomial:  # its deviance depends on its own alpha
        return bool(estimate.problem) or abs(fit.llf - estimator.loglik(estimate)) <= 1e-3
    if type(model) in (OLS, WLS):
        theirs, slack = fit.ssr, 1e-20 * float(np.sum(model.wendog**2))
    else:
        weights = getattr(model, "var_weights", 1.0)
        family = model.family if type(model) is GLM else estimator.family
        theirs = family.deviance(model.endog, np.asarray(fit.predict()), weights)
        slack = np.inf if estimate.problem else 1e-6
    return abs(theirs - estimate.deviance) <= 1e-6 * estimate.deviance + slack


def _likely_cause(model: Any, formula: Formula) -> str:
    for variable in formula.predictors:
        if variable.code and "^" in variable.label:
            return f"in {variable.label}, statsmodels read ^ as a bitwise XOR, not a power"
    if model.endog_names in model.exog_names:
        return "the response is on the right too"
    return (
        "it is not the fit that R would give. The usual causes are columns on very different "
        "scales, a power that overflows an integer column, a fit that did not converge, and data "
        "changed since the fit"
    )
