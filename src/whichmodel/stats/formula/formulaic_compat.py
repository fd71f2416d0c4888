"""Every private name of formulaic's that this package uses. pyproject.toml caps its version."""

from collections.abc import Callable, MutableMapping
from typing import Any

import numpy as np
from formulaic.parser.types import Operator


def expansion_of(operator: Operator) -> Any:
    """The function that turns an operator's operands into terms."""
    return operator._to_terms


def set_expansion(operator: Operator, expand: Callable[..., Any]) -> None:
    operator._to_terms = expand


def set_dot(context: MutableMapping[str, Any], names: list[str]) -> None:
    """Tell the parser which variables a dot stands for."""
    context["__formulaic_variables_available__"] = names


def is_stateful(function: Any) -> bool:
    """Whether a function remembers what it learned from the training rows."""
    return getattr(function, "__is_stateful_transform__", False)


def plain_values(result: Any) -> Any:
    """A transformation's result without formulaic's wrapper. Its splines become a matrix."""
    result = getattr(result, "__wrapped__", result)
    if isinstance(result, dict):
        return np.column_stack([v for k, v in result.items() if not str(k).startswith("__")])
    return result
