"""A student's notebooks run away from the checkout, without the extras or a UTF-8 locale."""

import json
import os
import subprocess
import sys
from pathlib import Path

from whichmodel.exercises import load_assignment, load_practice, student_notebook
from whichmodel.home import wheel_name

ROOT = Path(__file__).parents[2]

STUDENT = """
import json, sys

class NoExtras:
    def find_spec(self, name, path, target=None):
        if name in ("nbformat", "nbclient", "jinja2", "IPython", "sphinx", "pytest"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, NoExtras())

def work(name):
    namespace = {}
    for cell in json.loads(open(name, "rb").read())["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"].replace('student_id = ""', 'student_id = "student01"'), namespace)
    return namespace

practice, homework = work("practice.ipynb"), work("homework.ipynb")
exec('wm = key = MOTHER = None; kept = "lwt + race + smoke + ht + ui"', practice)
print(eval('check("kept")', practice).diagnosis)
exec('salary_fit = wm.fit("Salary ~ Hits", hitters)', homework)
print(eval('check("salary_fit")', homework).diagnosis)
"""


def test_a_practice_set_and_a_homework_need_only_the_library(tmp_path):
    practice = load_practice(ROOT / "notebooks/exercises/02-backward-elimination.ipynb")
    homework = load_assignment(ROOT / "assignments/hw1")
    for name, notebook in {
        "practice.ipynb": practice.student_copy(),
        "homework.ipynb": student_notebook(homework, wheel_name()),
    }.items():
        (tmp_path / name).write_text(json.dumps(notebook), encoding="utf-8")
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-c", STUDENT], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.stdout.split() == ["Ready.", "right", "readable"], done.stderr
