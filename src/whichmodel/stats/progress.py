"""The progress bar for long work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")

DELAY = 2  # seconds before a bar appears
_HIDDEN = ContextVar("hidden", default=False)


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterable[T]:
    """A bar that appears after a while and clears itself. TQDM_DISABLE=1 turns it off."""
    return _bar(iterable=items, total=total, unit=f" {unit}")


def uneven_progress(what: str, total: int) -> tqdm:
    """A bar for work that advances by leaps, so that the time left is unknown. Call `update`."""
    layout = "{l_bar}{bar}| {n_fmt} of {total_fmt} [{elapsed}]"
    return _bar(desc=what, total=total, bar_format=layout, unit_scale=True, miniters=0)


@contextmanager
def hidden_progress() -> Iterator[None]:
    """Show no bar in this thread, for work that the user did not write."""
    token = _HIDDEN.set(True)
    try:
        yield
    finally:
        _HIDDEN.reset(token)


def _bar(**options: Any) -> tqdm:
    if _HIDDEN.get():  # disable=False would overrule TQDM_DISABLE
        options["disable"] = True
    return tqdm(delay=DELAY, leave=False, **options)
