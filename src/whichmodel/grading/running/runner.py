"""What the two ways of running a notebook have in common."""

import json
import os
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import platformdirs

import whichmodel

PACKAGE = Path(whichmodel.__file__).parent
GRACE = 2.0  # seconds that an interrupted statement has in which to stop
MAX_REPLY = 2**25


@dataclass(frozen=True)
class Process:
    """The grader's hold on a student's process. ``kill`` may be called from any thread."""

    orders: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]

    def ask(self, method: str, arguments: dict[str, Any], timeout: float) -> dict[str, Any]:
        """Call a method of ``shell.Session``.

        Raises TimeoutError if the process had to be killed, and EOFError if it died.
        """
        order = {"method": method, "arguments": arguments, "timeout": timeout}
        timer = threading.Timer(timeout + GRACE, self.kill)
        started = time.monotonic()
        timer.start()
        try:
            self.orders.write(json.dumps(order).encode() + b"\n")
            self.orders.flush()
            reply = json.loads(self.replies.readline(MAX_REPLY))
        except (OSError, ValueError, RecursionError):
            reply = None
        finally:
            timer.cancel()
        if time.monotonic() - started >= timeout + GRACE:
            raise TimeoutError
        if not isinstance(reply, dict):
            raise EOFError
        return reply


class Runner:
    """A source of fresh processes. Closing it ends those that still run."""

    advice = ""  # for when no process will start

    def __init__(self) -> None:
        self._live: set[Process] = set()
        self._closed = threading.Event()

    def _start(self, code: str) -> AbstractContextManager[Process]:
        raise NotImplementedError

    @contextmanager
    def process(self, code: str) -> Iterator[Process]:
        """A process that is ready to run ``code``, and is gone when the block ends."""
        with self._start(code) as process:
            self._live.add(process)
            try:
                if self._closed.is_set():
                    raise InterruptedError("grading was stopped")
                if (greeting := process.replies.readline()) != b"ready\n":
                    said = (greeting + process.replies.read(4000)).decode(errors="replace")
                    raise OSError(f"Python did not start for students' code. {said}{self.advice}")
                yield process
            finally:
                self._live.discard(process)
                process.kill()

    def close(self) -> None:
        self._closed.set()
        for process in self._live.copy():
            process.kill()


def library_folders() -> list[Path]:
    """Where installed packages are. Other entries of ``sys.path`` may be the instructor's own."""
    folders = [Path(entry) for entry in sys.path]
    return [folder for folder in folders if folder.name in ("site-packages", "dist-packages")]


def python(module: str) -> list[str]:
    return [sys.executable, "-P", "-X", "utf8", "-m", f"whichmodel.grading.running.{module}"]


def environment(home: Path, cache: Path | None = None) -> dict[str, str]:
    """The whole environment of a student's process, in place of the instructor's."""
    cache = cache or platformdirs.user_cache_path("whichmodel") / "grading"
    path = [Path(sysconfig.get_path("stdlib")), *library_folders(), PACKAGE.parent]
    needed = ("SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH")  # Python may not start without them
    threads = ("OMP", "OPENBLAS", "MKL", "NUMBA")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in threads},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR"), str(home)),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, path)),
        "PYTHONHASHSEED": "0",  # a regrade sees sets in the same order
        "LOKY_MAX_CPU_COUNT": "2",
        "USER": "student",
        "MPLBACKEND": "module://whichmodel.grading.running.screen",
        **dict.fromkeys(("MPLCONFIGDIR", "NUMBA_CACHE_DIR"), str(cache)),
    }
