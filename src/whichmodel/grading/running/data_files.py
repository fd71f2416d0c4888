"""Let a student's code find its data files under whatever folder they had on their computer."""

import builtins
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

    def append(self, name: str, content: bytes) -> None:
        """Add a file, or the next part of one."""
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(content)
        self._paths.setdefault(_plain_name(name), str(path))

    def serve_from_any_folder(self) -> None:
        """From here on, a path that does not exist stands for the data file of the same name."""
        builtins.open = io.open = self._with_fallback(io.open)
        os.stat = self._with_fallback(os.stat)
        np.loadtxt = self._with_fallback(np.loadtxt)  # NumPy keeps its own hold on `open`
        np.genfromtxt = self._with_fallback(np.genfromtxt)

    def _with_fallback(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except (FileNotFoundError, PermissionError):
                mode = kwargs.get("mode", args[1] if len(args) > 1 else "r")
                writes = function.__name__ == "open" and not set(mode) <= set("rbt")
                if writes or not (args and (found := self._paths.get(_plain_name(str(args[0]))))):
                    raise
            return function(found, *args[1:], **kwargs)

        return wrapper


def _plain_name(path: str) -> str:
    """Browsers and Colab call a second copy "wages (1).csv"."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", PureWindowsPath(path).name.casefold())
