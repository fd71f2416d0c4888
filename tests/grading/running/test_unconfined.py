from contextlib import closing

from whichmodel.grading.assignment_files import data_folder
from whichmodel.grading.running import unconfined
from whichmodel.grading.running.execute import Code, Failure, Place, execute
from whichmodel.grading.running.runner import python

AS_ON_WINDOWS = """import os, runpy, signal, sys
del os.fork, os.register_at_fork, signal.setitimer
sys.modules["fcntl"] = sys.modules["resource"] = None
runpy.run_module("whichmodel.grading.running.shell", run_name="__main__")"""


def test_it_needs_neither_fork_nor_alarms(trees, monkeypatch):
    command = [*python("shell")[:-2], "-c", AS_ON_WINDOWS]
    monkeypatch.setattr(unconfined, "python", lambda module: command)
    cells = list(map(Code, ["a = 1", "while True: pass", "print('é' * 10**6); b = 2"]))
    with data_folder(trees) as data, closing(unconfined.Unconfined(data)) as runner:
        run = execute(runner, cells, [{"name": name, "kind": "number"} for name in "ab"], 0.5)
    assert run.answers == {"a": {"value": 1}, "b": {"value": 2}}
    assert run.failures == {Place(1, 0): Failure("stopped after 0.5 seconds", seen=False)}
