"""What a notebook can and cannot do, tried on files and a server that the tests set up."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from whichmodel.grading.assignment_files import data_folder
from whichmodel.grading.running import sandbox
from whichmodel.grading.running.execute import DIED, Code, execute
from whichmodel.grading.running.runner import PACKAGE
from whichmodel.grading.running.sandbox import Sandbox

pytestmark = pytest.mark.needs_program("bwrap")

NUMBERS = [{"name": name, "kind": "number"} for name in "abc"]
AMONG_LIBRARIES = Path(pytest.__file__).parent  # stands for an assignment kept inside the venv


@pytest.fixture(scope="module")
def runner(trees):
    with pytest.MonkeyPatch.context() as patch, data_folder(trees) as data:
        patch.setenv("INSTRUCTOR_SETTING", "private")
        with closing(Sandbox(data, [AMONG_LIBRARIES, Path(psutil.__file__)])) as runner:
            yield runner


def outcome(runner, *cells):
    """The answers, and the first error in each cell, or None."""
    run = execute(runner, list(map(Code, cells)), NUMBERS, timeout=20)
    first = {place.cell: failure.error for place, failure in reversed(run.failures.items())}
    values = {name: answer["value"] for name, answer in run.answers.items() if "value" in answer}
    return values, [first.get(index) for index in range(len(cells))]


def errors(runner, *cells):
    """The kind of error that each cell raises, or None."""
    return [error and error.partition(":")[0] for error in outcome(runner, *cells)[1]]


def test_no_network(runner):
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()
        cell = f"import socket; socket.create_connection({server.getsockname()}, 2)"
        assert errors(runner, cell) == ["ConnectionRefusedError"]


def test_no_view_of_the_instructors_files(runner, trees, tmp_path):
    (tmp_path / "other.ipynb").touch()
    hidden = [trees.folder / "key.py", tmp_path / "other.ipynb", AMONG_LIBRARIES / "__init__.py"]
    hidden += [Path(__file__).parents[3] / "assignments/hw1/key.py", Path("/etc/passwd")]
    assert all(path.exists() for path in hidden)
    cells = [f"open({str(path)!r})" for path in [*hidden, PACKAGE / "__init__.py"]]
    assert errors(runner, *cells) == ["FileNotFoundError"] * len(hidden) + [None]
    assert errors(runner, f"assert open({psutil.__file__!r}).read()") != [None]


def test_folders_beside_the_package_or_the_venv_are_not_mounted(monkeypatch, tmp_path):
    for name in ("lib", "bin", "hw1"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))  # as after `python -m venv .`
    monkeypatch.syspath_prepend(tmp_path)  # as after an editable install
    assert tmp_path / "lib" in sandbox._visible()
    for folder in (tmp_path / "hw1", PACKAGE.parent / "hw1"):
        assert not any(folder.is_relative_to(path) for path in sandbox._visible())


def test_no_view_of_the_environment_the_grader_or_the_key(runner):
    assert errors(
        runner,
        "import os; os.environ['INSTRUCTOR_SETTING']",
        "assert sum(name.isdigit() for name in os.listdir('/proc')) == 2",  # itself and `cat`
        "assert len(os.listdir('/proc/self/fd')) <= 7",  # three streams, two channels, null, this
        "assert os.getuid() and 'CapEff:\\t' + '0' * 16 in open('/proc/self/status').read()",
        "import gc; from whichmodel.exercises import Key; gc.unfreeze()\n"
        "assert not any(type(thing) is Key for thing in gc.get_objects())",
    ) == ["KeyError", None, None, None, None]


def test_writes_only_to_its_scratch_folder(runner):
    places = ["/x", "/whichmodel-data/x", "/dev/x", PACKAGE / "x", Path(sys.prefix, "lib/x"), "x"]
    found = errors(runner, *(f"open({str(place)!r}, 'w')" for place in places))
    assert set(found[:-1]) <= {"OSError", "PermissionError"}
    assert found[-1] is None


def test_caps_on_memory_disk_and_processes(runner):
    assert errors(
        runner,
        "import numpy; numpy.empty(3 * 2**30, 'u1')",  # reserved, never touched
        "numpy.empty(2**30, 'u1').size",
        "import os; os.posix_fallocate(os.open('a', os.O_CREAT | os.O_RDWR), 0, 150 * 2**20)",
        "os.posix_fallocate(os.open('b', os.O_CREAT | os.O_RDWR), 0, 150 * 2**20)",
        "import subprocess; [subprocess.Popen(['sleep', '5']) for _ in range(40)]",
    ) == ["MemoryError", None, None, "OSError", "BlockingIOError"]


def test_memory_is_capped_over_all_processes(runner, monkeypatch):
    monkeypatch.setattr(sandbox, "TOTAL_MEMORY", 2**20)
    cells = ["import time; time.sleep(0.5); a = 1", "!sleep 10\nb = 2"]
    assert outcome(runner, *cells) == ({"a": 1, "b": 2}, [None, DIED])


def test_nothing_is_left_running_and_no_state_passes_on(runner):
    marker = f"30.{os.getpid()}"
    leave = f"""import numpy, subprocess
numpy.mark = a = 1
open('/tmp/mark', 'w'), open('/dev/shm/mark', 'w')
subprocess.Popen(['sleep', {marker!r}], start_new_session=True)"""
    assert errors(runner, leave) == [None]
    assert not [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]
    found = errors(
        runner, "a", "import numpy; numpy.mark", "open('/tmp/mark')", "open('/dev/shm/mark')"
    )
    assert found == ["NameError", "AttributeError", "FileNotFoundError", "FileNotFoundError"]


def test_the_compiled_search_comes_from_the_parent(runner):
    cell = """from numba.core import event
import whichmodel as wm
with event.install_recorder("numba:compile") as compiled:
    wm.best_subsets("y ~ .", data=wm.load("noise"))  # too many models to score one by one
b = len(compiled.buffer)"""
    assert outcome(runner, cell) == ({"b": 0}, [None])


def test_an_ordinary_user_is_confined_too(runner, tmp_path):
    """Joining a sandbox takes another path without root. As root, it is tried as `nobody`."""
    script = """
import encodings.utf_8, json, os, resource, subprocess, sys
from whichmodel.grading.running import confine
if os.getuid() == 0:
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
    confine._call("prctl", 4, 1, 0, 0, 0)  # owns its /proc files again, as after a log-in
command = "bwrap --unshare-pid --unshare-net --unshare-ipc --unshare-uts --as-pid-1 --tmpfs /tmp"
command += " --dev /dev --proc /proc --ro-bind /usr /usr --ro-bind /lib /lib --ro-bind /bin /bin"
command += " --ro-bind-try /lib64 /lib64 --info-fd 2 /bin/cat"
bwrap = subprocess.Popen(command.split(), stdin=-1, stdout=-1, stderr=-1, bufsize=0, cwd="/")
bwrap.stdin.write(b"."), bwrap.stdout.read(1)
if os.fork() == 0:
    confine.enter(json.loads(bwrap.stderr.read(4096))["child-pid"])
    open("/tmp/scratch", "w")
    try:
        [subprocess.Popen(["sleep", "5"]) for _ in range(40)]
    except BlockingIOError:
        print(os.getpid(), os.path.exists("/etc"), flush=True)
    os._exit(0)
os.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "2 False\n", done.stderr


@pytest.mark.parametrize("program", [None, shutil.which("false")])
def test_without_a_working_bubblewrap_it_names_the_ways_on(monkeypatch, tmp_path, program):
    monkeypatch.setattr(shutil, "which", lambda name: program)
    with pytest.raises(OSError, match=r"(?s)bubblewrap.*container.*Gradescope.*--unconfined"):
        Sandbox(tmp_path, [])
