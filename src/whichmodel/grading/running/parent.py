"""The warm parent: it imports the libraries once, and forks for each submission.

It is a fresh interpreter that is never sent the key, a notebook or an answer, so none of them can
linger in the memory that its forks inherit.
"""

import gc
import json
import os
import pkgutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from whichmodel.grading.running import confine
from whichmodel.grading.running.shell import Shell, make_shell, serve


def _use_libraries() -> None:
    """Use each library once, since much is loaded only on first use."""
    import matplotlib.pyplot as plt
    import statsmodels.formula.api as smf

    from whichmodel.exercises import variant

    for module in ("rdata", "scipy.stats", "statsmodels.api"):
        import_module(module)
    fit = smf.ols("score ~ age + rank", variant("evals", "sample")).fit()
    plt.scatter(fit.fittedvalues, fit.resid)
    plt.plot([0, 1])
    plt.close("all")
    _try_library("fit")
    _try_library("step")


def _try_library(name: str) -> None:
    """Call one of ours on a toy problem. For a numba kernel, this loads the compiled code."""
    import numpy as np
    import pandas as pd

    columns = ["y", *(f"x{j}" for j in range(25))]  # too many subsets to score one by one
    toy = pd.DataFrame(np.random.default_rng(0).normal(size=(60, len(columns))), columns=columns)
    pkgutil.resolve_name(f"whichmodel:{name}")("y ~ .", data=toy)


def _become_student(shell: Shell, channel: int, placeholder: int) -> NoReturn:
    try:
        for stream in (0, 1, 2):
            os.dup2(channel, stream)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        confine.enter(placeholder)
        os.chdir(tempfile.mkdtemp(dir="/tmp"))  # /tmp itself may hold the way to a library
        os.environ.update(HOME="/tmp", TMPDIR="/tmp", WHICHMODEL_DATA=confine.DATA)
        tempfile.tempdir = "/tmp"
        if numba := sys.modules.get("numba"):
            numba.config.CACHE_DIR = "/tmp"
        os.environ.update(NUMBA_CACHE_DIR="/tmp", MPLCONFIGDIR="/tmp", IPYTHONDIR="/tmp")
        serve(shell)
    except BaseException as error:
        os.write(1, f"{error!r}\n".encode())
    finally:
        os._exit(1)


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    _use_libraries()
    shell = make_shell()
    shell.run_cell("pass")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the forks
    loaded: set[str] = set()
    while True:
        message, channels, _, _ = socket.recv_fds(control, 4096, 1)
        if not message:
            os._exit(0)
        order = json.loads(message)
        for name in set(order["preload"]) - loaded:
            loaded.add(name)
            with suppress(ImportError):
                import_module(name) if "." in name else _try_library(name)
        gc.freeze()  # a collection in the fork would copy every page that it looked at
        if os.fork() == 0:
            _become_student(shell, channels[0], order["placeholder"])
        os.close(channels[0])


if __name__ == "__main__":
    main()
