"""Run each notebook in a bubblewrap sandbox of its own, in a fork of the warm parent."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from whichmodel.datasets.catalogue import FOLDER as PACKAGED_DATA
from whichmodel.grading.running.confine import DATA, DISK
from whichmodel.grading.running.forking import Parent, find_bubblewrap
from whichmodel.grading.running.runner import (
    PACKAGE,
    Process,
    Runner,
    library_folders,
)

WAYS_ON = """The ways on:
  - on Linux, install bubblewrap 0.7 or later, and allow it user namespaces;
  - grade in a container, built from the recipe that `whichmodel release` writes;
  - upload the autograder that `whichmodel release` writes to Gradescope;
  - pass --unconfined, if you trust this code with the key and with all your files."""

TOTAL_MEMORY = 3 * 2**30  # for all of a sandbox's processes together

# Slow to load and often not needed, so the parent loads them when a notebook first has the word.
ON_DEMAND = {
    "best_subsets": "best_subsets",
    "sklearn": "sklearn.linear_model",
    "cross_validate": "sklearn.model_selection",
}


def _visible() -> list[Path]:
    """Programs and libraries. A whole prefix or an entry of ``sys.path`` may hold anything."""
    prefixes = dict.fromkeys(["/usr", "/", sys.base_prefix, sys.prefix])
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    paths = [Path(prefix, part) for prefix in prefixes for part in parts]
    paths += map(Path, ("/usr/share", "/etc/alternatives", "/etc/ld.so.cache"))
    paths += [Path(sys.executable).resolve().parent, *library_folders(), PACKAGE, PACKAGED_DATA]
    found = sorted({path for path in paths if path.exists()})
    return [path for path in found if not any(other in path.parents for other in found)]


def _arguments(data: Path, private: Sequence[Path]) -> list[str]:
    words: list[object] = ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
    words += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts")]
    words += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for folder, size in (("/tmp", DISK), ("/dev/shm", DISK // 16)):
        words += ["--perms", "1777", "--size", size, "--tmpfs", folder]
    for path in _visible():
        words += ["--perms", "0755", "--dir", path.parent, "--ro-bind", path, path]
        # Private files that happen to lie among the libraries are covered over.
        for secret in sorted({secret.resolve() for secret in private}, reverse=True):
            if secret.exists() and secret.is_relative_to(path.resolve()):
                inside = path / secret.relative_to(path.resolve())
                if secret.is_dir():
                    words += ["--tmpfs", inside, "--remount-ro", inside]
                else:
                    words += ["--ro-bind", os.devnull, inside]
    words += ["--ro-bind", data, DATA, "--remount-ro", "/dev", "--remount-ro", "/"]
    return [str(word) for word in words]


def _watch_memory(placeholder: int, kill: Callable[[], None], over: threading.Event) -> None:
    """End a sandbox whose processes hold too much. The kernel's own cap is on each by itself."""
    while not over.wait(0.2):
        total = 0
        with suppress(OSError):
            processes = list(Path(f"/proc/{placeholder}/root/proc").glob("[0-9]*"))
            for process in processes if len(processes) > 2 else []:
                with suppress(OSError):  # it has just ended
                    sizes = re.findall(rb"\nPss: +(\d+)", (process / "smaps_rollup").read_bytes())
                    total += 1024 * sum(map(int, sizes))
        if total > TOTAL_MEMORY:
            return kill()


class Sandbox(Runner):
    """``data`` is mounted read-only. The ``private`` paths are hidden wherever they lie."""

    advice = WAYS_ON

    def __init__(self, data: Path, private: Sequence[Path], parent: Parent | None = None) -> None:
        super().__init__()
        if not (program := find_bubblewrap()):
            raise OSError(f"Students' code runs under bubblewrap, which is not here. {WAYS_ON}")
        self._command = [program, *_arguments(data, private)]
        with self._placeholder():
            pass
        self._parent = parent or Parent()

    @contextmanager
    def _placeholder(self) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
        """A new sandbox and the id of its first process, ``cat``, whose end ends all the rest."""
        pipe = subprocess.PIPE
        read, write = os.pipe()
        command = [*self._command, "--info-fd", str(write), "/bin/cat"]
        with (
            os.fdopen(read, "rb") as info,
            subprocess.Popen(
                command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                pass_fds=[write],
                env={},
                start_new_session=True,
            ) as bwrap,
        ):
            os.close(write)
            assert bwrap.stdin and bwrap.stdout and bwrap.stderr
            with suppress(BrokenPipeError):
                bwrap.stdin.write(b".")
            if not bwrap.stdout.read(1):  # the echo shows that the walls are up
                said = bwrap.stderr.read().decode(errors="replace").strip()
                raise OSError(f"bubblewrap does not work here ({said}). {WAYS_ON}")
            yield bwrap, json.load(info)["child-pid"]

    @contextmanager
    def _start(self, code: str) -> Iterator[Process]:
        preload = [name for word, name in ON_DEMAND.items() if word in code]
        ours, theirs = socket.socketpair()
        with ours, theirs, self._placeholder() as (bwrap, pid):
            self._parent.fork(pid, preload, theirs)
            theirs.close()

            def kill() -> None:
                assert bwrap.stdin
                bwrap.stdin.close()

            orders, replies = ours.makefile("wb"), ours.makefile("rb")
            over = threading.Event()
            threading.Thread(target=_watch_memory, args=(pid, kill, over), daemon=True).start()
            try:
                yield Process(orders, replies, kill)
            finally:
                over.set()
                replies.close()
                with suppress(OSError):  # an order may be waiting for a reader that has died
                    orders.close()

    def close(self) -> None:
        super().close()
        self._parent.close()
