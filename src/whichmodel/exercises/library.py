"""Which of this library's functions a student's own function may call, and which it does call."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

import whichmodel as wm

_ALWAYS_ALLOWED = ("fit", "load")
_OUR_WORK = ("criteria", "search", "resampling", "inference")


def all_but(*banned: str) -> list[str]:
    """For a question's ``allow``: every name in the library, except those that would answer it.

    Examples
    --------
    >>> "step" in all_but("stability"), "stability" in all_but("stability")
    (True, False)
    """
    if unknown := set(banned) - (set(dir(wm)) - set(_ALWAYS_ALLOWED)):
        raise ValueError(
            f"{', '.join(sorted(unknown))} cannot be banned: name a function of whichmodel "
            'other than fit and load, such as "step".'
        )
    return [name for name in dir(wm) if name not in banned]


@contextmanager
def watching(allow: Sequence[str]) -> Iterator[list[str]]:
    """Record the calls into this library, under whatever name they were imported."""
    borrowed: list[str] = []
    allowed, public = {*_ALWAYS_ALLOWED, *allow}, set(dir(wm))

    def trace(frame: FrameType, event: str, argument: Any) -> None:
        part, name = _part(frame), frame.f_code.co_name
        if not part or name in allowed or not frame.f_code.co_flags & inspect.CO_NEWLOCALS:
            return
        # With something allowed, the methods of its results must be allowed too.
        if name in public or (part in _OUR_WORK and not allow):
            caller = frame.f_back
            while caller and not _part(caller):
                caller = caller.f_back
            if caller and _part(caller) == "exercises":
                borrowed.append(f"wm.{name}" if name in public else f"whichmodel.stats.{part}")

    before: Callable | None = sys.gettrace()
    sys.settrace(trace)
    try:
        yield borrowed
    finally:
        sys.settrace(before)


def _part(frame: FrameType) -> str:
    """The module or subpackage of this library that a frame belongs to; within `stats`, its own."""
    module = str(frame.f_globals.get("__name__"))
    if not module.startswith("whichmodel."):
        return ""
    return module.removeprefix("whichmodel.").removeprefix("stats.").partition(".")[0]
