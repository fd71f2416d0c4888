"""A fitted model, known by what it predicts and not by how it was written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..catalogue import Mistake
from .base import MAX_LABEL, FormError, Kind, is_label, is_list, is_real, wanted
from .terms import compare, spell, terms_of

_QUANTILES = np.linspace(0, 1, 21)
#: The family and link of statsmodels' models that are not GLMs by name.
_FAMILIES = {"OLS": "Gaussian Identity", "Logit": "Binomial Logit", "Poisson": "Poisson Log"}


@dataclass(frozen=True)
class Model(Kind):
    """A statsmodels result, or a search that ends in one.

    Two fits are the same model if they have as many rows and coefficients, the same response and
    the same fitted values. So order, spelling, coding, centring and a column made beforehand do
    not matter. The terms, the family, and the response's name and values serve only to explain a
    difference.
    """

    def read(self, value: Any) -> dict[str, Any]:
        if hasattr(value, "exog") and hasattr(value, "fit"):
            raise FormError("This model has not been fitted yet: add `.fit()`.")
        fit = self.as_input(value)
        if not (hasattr(fit, "params") and hasattr(fit, "model")):
            raise wanted("a fitted model, as from `wm.fit` or `smf.ols(...).fit()`", value)
        try:
            terms = terms_of(fit)
        except FormError:
            terms = []  # columns of a matrix, which need not be named like terms
        return {
            "rows": len(fit.model.endog),
            "rank": round(len(fit.model.endog) - fit.df_resid),
            "response": _summary(fit.model.endog),
            "fitted": _summary(fit.predict()),
            "terms": terms,
            "family": _family(fit.model),
            "name": _response_name(fit.model),
            "sample": np.quantile(np.unique(_endog(fit)), _QUANTILES, method="nearest").tolist(),
        }

    def expect(self, value: Any) -> dict[str, Any]:
        return self.read(value) | {"values": np.unique(_endog(self.as_input(value))).tolist()}

    def as_input(self, value: Any) -> Any:
        return value.fit if hasattr(value, "terms") and hasattr(value, "fit") else value

    def valid(self, plain: Any) -> bool:
        return (
            isinstance(plain, dict)
            and all(is_real(plain.get(part)) for part in ("rows", "rank"))
            and is_list(plain.get("terms"), is_label)
            and all(is_label(plain.get(part, "")) for part in ("family", "name"))
            and is_list(plain.get("sample", []), is_real)
            and all(
                is_list(plain.get(part), is_real) and len(plain[part]) == len(_QUANTILES) + 1
                for part in ("response", "fitted")
            )
        )

    def resolve(self, plain: dict, frames: Sequence[pd.DataFrame]) -> dict:
        # The name of a column that was made beforehand says nothing of what is in it.
        name = plain.get("name", "")
        made = "(" not in name and not any(name in frame for frame in frames)
        return plain | {"name": "" if made else name}

    def same(self, plain: dict, expected: dict) -> bool:
        sizes = all(plain[part] == expected[part] for part in ("rows", "rank"))
        return sizes and _close(plain, expected, "response") and _close(plain, expected, "fitted")

    def diagnose(self, plain: dict, right: dict) -> Mistake | None:
        same_size = all(plain[part] == right[part] for part in ("rows", "rank"))
        if plain["rows"] == right["rows"] and _close(plain, right, "response", np.log(10)):
            only_slip = same_size and _close(plain, right, "fitted", np.log(10))
            return Mistake("log_base_10", credit=None if only_slip else 0)
        difference = compare(plain["terms"], right["terms"])
        same_terms = plain["terms"] == right["terms"] and plain["rank"] == right["rank"]
        if plain["rows"] == right["rows"] and _close(plain, right, "response"):
            advice = (
                "The rows and the terms' names are right, but the fitted values are not. Check the "
                "family, the weights, any offset, and how each term was computed: in statsmodels' "
                "formulas a power is `**`, not `^`."
            )
            return Mistake("wrong", message=advice) if same_terms else difference
        if not _same_variable(plain, right):
            return Mistake("other_response")
        if same_terms and plain.get("family") == right["family"]:
            # As many rows, but other ones, is what a classmate's fit looks like.
            return Mistake("different_rows", credit=0 if plain["rows"] == right["rows"] else None)
        message = "Your model is fitted to other rows than those asked for, and differs in its "
        return Mistake("wrong", message=message + ("family too." if same_terms else "terms too."))

    def is_empty(self, plain: dict) -> bool:
        return bool(plain["rank"] <= 1 and not plain["terms"])

    def show(self, plain: dict) -> str:
        return f"{' + '.join(plain['terms']) or 'no terms'}, fitted to {plain['rows']} rows"


def _endog(fit: Any) -> np.ndarray:
    return np.asarray(fit.model.endog, dtype=float)


def _family(model: Any) -> str:
    """How a model is fitted: its family and link, and whether it has weights or an offset."""
    name = type(model).__name__
    if hasattr(model, "family"):
        name = f"{type(model.family).__name__} {type(model.family.link).__name__}"
    plain_values = {"offset": 0, "exposure": 0, "var_weights": 1, "freq_weights": 1}
    extras = [
        part
        for part, value in plain_values.items()
        if getattr(model, part, None) is not None and np.any(getattr(model, part) != value)
    ]
    return " ".join([_FAMILIES.get(name, name), *extras])


def _response_name(model: Any) -> str:
    try:
        return " ".join(spell(str(model.endog_names)))[:MAX_LABEL]
    except FormError:
        return ""


def _same_variable(plain: dict, right: dict) -> bool:
    """Whether fits to different rows have the same response, by its name and by its values."""
    if plain["name"] and right["name"] and plain["name"] != right["name"]:
        return False
    shared = [np.isclose(right["values"], v, 1e-9, 0).any() for v in plain.get("sample", [])]
    # Other rows bring other values, so only some need be shared: more if there is no name to go by.
    return sum(shared) > len(shared) * (0.2 if plain["name"] and right["name"] else 0.6)


def _summary(values: Any) -> list[float]:
    """The mean and some quantiles: enough to tell columns apart, whatever their rows' order."""
    values = np.asarray(values, dtype=float)
    return [float(values.mean()), *np.quantile(values, _QUANTILES).tolist()]


def _close(plain: dict, expected: dict, part: str, scale: float = 1.0) -> bool:
    allowed = 1e-6 * (max(expected["response"]) - min(expected["response"]))
    pairs = zip(plain[part], expected[part], strict=True)
    return all(abs(given * scale - right) <= allowed for given, right in pairs)
