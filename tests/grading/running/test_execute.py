"""What a failure costs, and what it does not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.grading.running import runner
from whichmodel.grading.running.execute import DIED, Code, execute

pytestmark = pytest.mark.needs_program("bwrap")

NUMBERS = [{"name": name, "kind": "number"} for name in "abc"]


@pytest.fixture(scope="module")
def run(sandbox):
    def go(*cells, requests=NUMBERS, timeout=20, **options):
        code = [cell if isinstance(cell, Code) else Code(cell) for cell in cells]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(runner, "GRACE", 1)
            return execute(sandbox, code, requests, timeout, **options)

    return go


def seen(source):
    return Code(source, saw=lambda error: True)


def values(run):
    return {name: answer["value"] for name, answer in run.answers.items() if "value" in answer}


def errors(run):
    return {place.cell: f.error for place, f in run.failures.items() if not f.mended}


@pytest.mark.parametrize(
    "statement",
    [
        "b = 1 / 0",
        "b = = 2",
        "b = max(1,\n    2",
        "b = input('?')",
        "import sys; sys.exit(1)",
        "exit()",
        "while True: pass",
        "import time; time.sleep(600)",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "import itertools; b = sum(itertools.repeat(0))",  # in C, so deaf to an interrupt
        "import os; os._exit(1)",
        "import os; os.kill(os.getpid(), 9)",
        "import os; os.abort()",
    ],
)
def test_a_failing_statement_costs_only_itself(run, statement):
    done = run(
        "a = 1", f"d = 2\n{statement}\nif a:\n    e = d\nelse:\n    e = 0", "c = a + e", timeout=1
    )
    assert values(done) == {"a": 1, "c": 3}
    assert list(errors(done)) == [1]


@pytest.mark.parametrize("how", [Code, seen])
def test_what_follows_a_failure_replaces_no_answer(run, how):
    cells = ["a = 1", how("b = [2]\n1 / 0\na = 5\nb[0] = 5\nc = 0\nc = a + b[0]")]
    assert values(run(*cells)) == {"a": 1, "b": 2, "c": 3}


def test_what_the_student_never_reached_does_not_disturb_later_cells(run):
    cells = ["x = 1", seen("1 / 0\na = x\nx = 10"), "b = x", "x = 7"]
    assert values(run(*cells)) == {"a": 1, "b": 1}


def test_a_cell_gets_another_try_with_the_values_that_it_had(run):
    cells = ["x = 1\nfit = 0", "fit = x + later\na = fit", "x = 50\nb = x", "later = 2"]
    assert values(run(*cells)) == {"a": 3, "b": 50}


def test_another_try_does_not_replace_an_answer_from_further_down(run):
    assert values(run("a = later", "later = 1\na = 2")) == {"a": 2}


def test_a_function_may_use_what_is_defined_further_down(run):
    assert values(run("def f():\n    return later", "a = f()", "later = 4")) == {"a": 4}


@settings(max_examples=15)
@given(st.permutations(["x = 1", "y = x + 1", "a = y * 2", "b = a + x", "c = a + b"]))
def test_cells_that_each_set_a_name_once_may_stand_in_any_order(run, cells):
    assert values(run(*cells)) == {"a": 4, "b": 5, "c": 9}


@pytest.mark.parametrize(("body", "why"), [("while True: pass", "stopped"), ("os._exit(0)", DIED)])
def test_a_failing_function_costs_only_itself(run, trees, body, why):
    requests = [r for r in trees.requests() if r["name"] == "penalty"] + NUMBERS
    done = run(f"import os\ndef penalty(p):\n    {body}", "a = 1", requests=requests, timeout=1)
    assert values(done) == {"a": 1}
    assert why in done.answers["penalty"]["problem"]


def test_a_notebook_of_endless_cells_is_abandoned(run):
    done = run(*["import time; time.sleep(9)"] * 500, timeout=0.02)
    assert "stopped more than 20 times" in done.abandoned
    assert len(done.failures) < 25
    assert (
        "more than 0.3 seconds" in run(*["import time; time.sleep(0.2)"] * 9, allowed=0.3).abandoned
    )


def test_magics_work_and_installers_are_skipped(run):
    done = run(
        "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n%pip install absent",
        "pip install absent",
        "import sys\n!pip install absent; touch ran\n!{sys.executable} -m pip list > ran",
        "%%time\na = 1\na + 1",
        "%%capture\nimport matplotlib.pyplot as plt\nplt.plot([1]); plt.show(); display(a)",
        "!echo 2 > two\nimport os; b = int(open('two').read()); c = len(os.listdir())",
    )
    assert errors(done) == {}
    assert values(done) == {"a": 1, "b": 2, "c": 1}


def test_a_forked_copy_does_not_answer(run):
    assert values(run("import os; a = min(os.fork(), 1)", "b = 2")) == {"a": 1, "b": 2}


def test_a_missing_package_costs_only_the_answers_that_use_it(run):
    done = run(
        "import absent as sns, math\nfrom absent.colab import drive\ndrive.mount('x')\na = math.e",
        "sns.plot(); b = sns.mean([1])",
        "try:\n    import absent\nexcept ImportError:\n    from math import *\nc = floor(pi)",
    )
    assert values(done) == {"a": pytest.approx(2.71828, abs=1e-5), "c": 3}
    assert "not installed" in done.answers["b"]["problem"]
    assert errors(done) == {0: "ModuleNotFoundError: No module named 'absent'"}


def test_outputs_are_kept_only_if_asked_for_and_as_jupyter_shows_them(run):
    cells = [
        "import matplotlib.pyplot as plt\nprint(1)\n2\n3",
        "plt.plot([1])\nplt.show()\nplt.plot([2])\na = len(plt.gca().lines)",
    ]
    done = run(*cells, capture=True)
    assert done.outputs[0] == [["text", "1\n3\n"]]
    assert [kind for kind, _ in done.outputs[1]] == ["image/png"] * 2
    assert values(done) == values(quiet := run(*cells)) == {"a": 1}
    assert quiet.outputs == {}
