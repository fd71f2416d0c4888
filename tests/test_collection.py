"""`pytest` collects every test and doctest without what Windows lacks."""

import subprocess
import sys
from pathlib import Path

# Other packages choose their imports by sys.platform, so only our own files go without.
AS_ON_WINDOWS = """
import builtins, ctypes, os, signal, sys, types
from pathlib import Path
import pytest

OURS = tuple(str(Path(folder).resolve()) + os.sep for folder in ("src", "tests", "benchmarks"))
MODULES = {"fcntl", "resource", "pwd", "grp", "termios", "pty"}
NAMES = {"getuid", "geteuid", "getgid", "fork", "killpg", "SIGKILL", "SIGALRM", "setitimer"}
real_import = builtins.__import__

def lacking(module):
    copy = types.ModuleType(module.__name__)
    vars(copy).update({name: value for name, value in vars(module).items() if name not in NAMES})
    return copy

STAND_INS = {module: lacking(module) for module in (os, signal, ctypes)}
STAND_INS[ctypes].CDLL = lambda name, **options: ctypes.CDLL(os.fspath(name), **options)

def windows_import(name, globals=None, locals=None, fromlist=(), level=0):
    ours = str((globals or {}).get("__file__")).startswith(OURS)
    if ours and not level and name in MODULES:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    module = real_import(name, globals, locals, fromlist, level)
    return STAND_INS.get(module, module) if ours else module

builtins.__import__ = windows_import
sys.exit(pytest.main(["--collect-only", "-qq", "--assert=plain", "-p", "no:cacheprovider"]))
"""


def test_everything_is_collected_without_unix():
    command, root = [sys.executable, "-c", AS_ON_WINDOWS], Path(__file__).parents[1]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    assert "test_gradescope.py" in done.stdout and "whichmodel/datasets" in done.stdout
