"""How the statistics speak to their caller: warnings, errors, and the words in them."""

import difflib
import numbers
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, get_args

_SILENT = ContextVar("silent", default=False)
_SELECTED_FITS_ALLOWED = ContextVar("selected_fits_allowed", default=False)


class ModelWarning(UserWarning):
    """Something about a model or its data that changes how the result should be read."""


class DataError(ValueError):
    """These rows cannot support the model, though other rows might.

    `stability` counts it as a failed resample. A `select` function may raise it to the same end.
    """


class PerfectFitError(DataError):
    """A model fits exactly, so that no criterion can judge it."""


def caller() -> tuple[FrameType, int]:
    """The nearest frame outside this package, and its depth as `warnings.warn` counts it."""
    frame, depth = sys._getframe(1), 1
    inside = ("whichmodel.", "functools")
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(inside):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def warn(message: str) -> None:
    """Issue a `ModelWarning` that points at the user's own line."""
    if not is_silent():
        warnings.warn(message, ModelWarning, stacklevel=caller()[1])


def silence() -> AbstractContextManager[None]:
    """Hold back `warn` in this thread, for a loop that reports on its resamples as a whole."""
    return _switched_on(_SILENT)


def is_silent() -> bool:
    return _SILENT.get()


def selected_fits_allowed() -> AbstractContextManager[None]:
    """Let this thread resample a fit that a search chose: inside `select=`, and in a key."""
    return _switched_on(_SELECTED_FITS_ALLOWED)


def selected_fits_are_allowed() -> bool:
    return _SELECTED_FITS_ALLOWED.get()


@contextmanager
def _switched_on(switch: ContextVar[bool]) -> Iterator[None]:
    token = switch.set(True)
    try:
        yield
    finally:
        switch.reset(token)


def listing(items: Iterable[Any], most: int = 8) -> str:
    """The first few items, and a count of the rest."""
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def terms_text(terms: Iterable[str]) -> str:
    return " + ".join(terms) or "(no terms)"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them."""
    folded = {option.casefold(): option for option in known}
    close = difflib.get_close_matches(name.casefold(), folded, n=1)
    if close:
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from: {listing(folded.values(), 20) or '(there are none)'}."


def check_option(name: str, value: Any, options: Any) -> None:
    """Refuse a value that is not in the `Literal` type `options`."""
    if value not in get_args(options):
        allowed = ", ".join(map(repr, get_args(options)))
        raise ValueError(f"{name} must be one of {allowed}, not {value!r}.")


def check_count(name: str, value: Any, least: int, most: float = float("inf")) -> None:
    """Refuse a value that is not a whole number within bounds."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not least <= int(value) <= most:
        bounds = f"at least {least}" if int(value) < least else f"at most {most:,}"
        raise ValueError(f"{name} must be {bounds}, not {value}.")


def check_share(name: str, value: Any) -> None:
    """Refuse a value that is not strictly between 0 and 1."""
    if not (isinstance(value, numbers.Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must be a number between 0 and 1, not {value!r}.")
