"""The grader's hold on the warm parent. This imports little, so the parent can be started first."""

import json
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from whichmodel.grading.running.runner import environment, python


class Parent:
    """Starts the process that ``parent`` describes, and does not wait for it to be ready."""

    def __init__(self) -> None:
        self._home = TemporaryDirectory()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                python("parent"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self._home.name,
                env=environment(Path(self._home.name)),
                start_new_session=True,
            )

    def fork(self, placeholder: int, preload: list[str], channel: socket.socket) -> None:
        """Ask for a process in the placeholder's sandbox, which will greet on the channel."""
        order = json.dumps({"placeholder": placeholder, "preload": preload}).encode()
        with suppress(OSError):  # if the parent has died, the missing greeting tells
            socket.send_fds(self._control, [order], [channel.fileno()])

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._control.close()
        self._home.cleanup()


def find_bubblewrap() -> str | None:
    return shutil.which("bwrap") if sys.platform == "linux" else None


@contextmanager
def early_parent(wanted: bool) -> Iterator[Parent | None]:
    """A parent that loads its libraries while the grader loads its own, if one could be used."""
    if not (wanted and find_bubblewrap()):
        yield None
        return
    with closing(Parent()) as parent:
        yield parent
