"""The student's process: an IPython shell that obeys one line of JSON at a time.

Nothing here is trusted. A notebook can rewrite all of it, and gains only the power to choose its
own answers.
"""

import _thread
import base64
import builtins
import copy
import json
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from whichmodel.exercises import collect
from whichmodel.exercises.kinds import is_blank
from whichmodel.grading.running import screen
from whichmodel.grading.running.data_files import DataFiles
from whichmodel.grading.running.screen import SCREEN
from whichmodel.grading.running.statements import split

INSTALLER = re.compile(r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get)\s")
MUTABLE = (list, dict, set, np.ndarray, pd.Series, pd.DataFrame)


class Shell(InteractiveShell):
    """A shell that installs nothing, and does not forget its variables."""

    def ask_exit(self) -> None:
        """What ``exit()`` calls."""
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Nobody would read it, and formatting one takes longer than most cells."""

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:  # type: ignore[override]
        if not INSTALLER.search(cmd):
            self.system_raw(cmd)


def make_shell() -> Shell:
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.format = _display  # type: ignore
    shell.displayhook.write_output_prompt = lambda: None  # type: ignore
    for name in ("pip", "conda", "mamba", "micromamba", "uv", "reset", "reset_selective"):
        shell.register_magic_function(lambda line: None, magic_name=name)  # type: ignore
    return shell


def _display(value: Any, *args: Any, **kwargs: Any) -> tuple[dict, dict]:
    if SCREEN.on:
        SCREEN.write(f"{value!r}\n")
    return {}, {}


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() gets no reply when a notebook is marked")


class Session:
    """One notebook's run. Each public method is an order that the grader may give."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._variables = shell, shell.user_ns
        self._at_failure: dict[str, dict[str, Any]] = {}
        self._files = DataFiles()

    def add_file(self, name: str, content: str) -> None:
        self._files.append(name, base64.b64decode(content))

    def start(self, cells: list[str], capture: bool) -> list[list[dict[str, Any]]]:
        """Each cell's statements. No code of the student's has run yet, so these can be trusted."""
        for file in Path(os.environ["WHICHMODEL_DATA"], "files").iterdir():
            if not Path(file.name).exists():
                self._files.append(file.name, file.read_bytes())
        self._files.serve_from_any_folder()
        sys.path.append(str(Path.cwd()))  # as in Jupyter, for the student's own modules
        SCREEN.on = capture
        return [list(map(asdict, split(cell, self._shell.transform_cell))) for cell in cells]

    def run(
        self, place: str, code: str, last: bool, answers: list[str], keep: list[str], stand_in: str
    ) -> dict[str, Any]:
        """Run a statement, and say which answers it set. It cannot change those in ``keep``."""
        before = {name: self._variables.get(name) for name in answers}
        kept = {name: _copied(before[name]) for name in keep}
        with redirect_stdout(SCREEN):
            result = self._shell.run_cell(code, store_history=last, silent=not last)
        self._variables.update(kept)
        error = result.error_before_exec or result.error_in_exec
        if error is not None:
            self._at_failure.setdefault(place, dict(self._variables))
        if stand_in and isinstance(error, ModuleNotFoundError):
            # A package that only the student had, such as seaborn, then does nothing.
            self._variables.setdefault(stand_in, MagicMock())
        now = {name: self._variables.get(name) for name in answers if name not in keep}
        changed = [name for name, new in now.items() if new is not before[name]]
        return {
            "error": None if error is None else _described(error),
            "set": [name for name in changed if not is_blank(now[name])],
            "cleared": [name for name in changed if is_blank(now[name])],
        }

    def go_back(self, place: str, answers: list[str]) -> None:
        """Give variables the values that they had when a statement failed, or first had since."""
        for name, value in self._at_failure.get(place, {}).items():
            if name not in answers and not is_blank(value):
                self._variables[name] = value

    def end_cell(self) -> list[list[str]]:
        """What the cell showed."""
        for variables in self._at_failure.values():
            variables.update({n: self._variables[n] for n in self._variables.keys() - variables})
        if "matplotlib.pyplot" in sys.modules:
            screen.show()
        outputs, SCREEN.outputs = SCREEN.outputs, []
        return outputs

    def collect(self, request: dict[str, Any]) -> dict[str, Any]:
        if isinstance(self._variables.get(request["name"]), MagicMock):
            return {"problem": "This answer comes from a package that is not installed here."}
        return collect(self._variables, request)


def _copied(value: Any) -> Any:
    return copy.copy(value) if isinstance(value, MUTABLE) else value


def _described(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {message}"[:500]


@contextmanager
def _time_limit(seconds: float) -> Iterator[threading.Event]:
    """Interrupt the block as Jupyter's stop button would. The event tells whether that happened."""
    expired = threading.Event()

    def interrupt(*args: object) -> None:
        expired.set()
        raise KeyboardInterrupt

    if hasattr(signal, "setitimer"):  # unlike a thread, this wakes a sleep too
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield expired
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    else:
        signal.signal(signal.SIGINT, interrupt)
        timer = threading.Timer(seconds, _thread.interrupt_main)
        timer.start()
        try:
            yield expired
        finally:
            timer.cancel()


def _obey(session: Session, order: dict[str, Any]) -> str:
    reply: dict[str, Any] = {}
    with _time_limit(order["timeout"]) as expired:
        try:
            reply["result"] = getattr(session, order["method"])(**order["arguments"])
        except BaseException as error:
            reply["error"] = _described(error)
    return json.dumps(reply | {"expired": expired.is_set()})


def serve(shell: Shell) -> NoReturn:
    """Take orders on standard input and reply on standard output, out of the cells' way."""
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if hasattr(os, "register_at_fork"):  # a process that a cell forks must not answer too
        for channel in (orders.fileno(), replies.fileno()):
            os.register_at_fork(after_in_child=lambda fd=channel: os.dup2(nowhere, fd))  # type: ignore
    builtins.input = _no_input
    session, reply = Session(shell), "ready"
    while True:
        replies.write(reply.encode() + b"\n")
        replies.flush()
        if not (line := orders.readline()):
            os._exit(0)
        reply = _obey(session, json.loads(line))


if __name__ == "__main__":
    serve(make_shell())
