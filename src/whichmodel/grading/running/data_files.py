"""Let a student's code read and write files under whatever folders they had on their computer."""

import builtins
import errno
import functools
import io
import os
import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np


class DataFiles:
    """The data files in the working folder, by name."""

    def __init__(self) -> None:
        self._folder = Path.cwd()
        self._paths: dict[str, str] = {}
        self._written: dict[str, str] = {}  # by the path that the student gave

    def append(self, name: str, content: bytes) -> None:
        """Add a file, or the next part of one."""
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(content)
        self._paths.setdefault(_plain_name(name), str(path))

    def serve_from_any_folder(self) -> None:
        """From here on, a path that does not exist stands for the data file of the same name.

        What is written into a folder that is not here is kept apart, so that `savefig` works.
        """
        builtins.open = io.open = self._with_fallback(io.open)
        os.stat = self._with_fallback(os.stat)
        np.loadtxt = self._with_fallback(np.loadtxt)  # NumPy keeps its own hold on `open`
        np.genfromtxt = self._with_fallback(np.genfromtxt)

    def _with_fallback(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except OSError as error:
                mode = kwargs.get("mode", args[1] if len(args) > 1 else "r")
                writes = function.__name__ == "open" and not set(mode) <= set("rbt")
                elsewhere = error.errno in (None, errno.ENOENT, errno.EACCES)
                if not (args and elsewhere and (found := self._stand_in(str(args[0]), writes))):
                    raise
            return function(found, *args[1:], **kwargs)

        return wrapper

    def _stand_in(self, path: str, writes: bool) -> str | None:
        if writes and not os.access(Path(path).parent, os.F_OK):
            self._written.setdefault(path, str(self._folder / f".written-{len(self._written)}"))
        return self._written.get(path) or (None if writes else self._paths.get(_plain_name(path)))


def _plain_name(path: str) -> str:
    """Browsers and Colab call a second copy "wages (1).csv"."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", PureWindowsPath(path).name.casefold())
