"""What ``whichmodel verify`` says of a practice set's key."""

import json

import pytest
from typer.testing import CliRunner

from whichmodel.cli import app
from whichmodel.course.keys import check_key
from whichmodel.exercises import cells, load_practice
from whichmodel.exercises.audit import audit_practice, run

KEY = """\
from whichmodel.exercises import Key, Mistake

key = Key()


@key.number("total")
def _():
    yield 5
    yield Mistake("product", 6, message="This is the product.")


@key.function("double", calls=[(2,), (7,)])
def _():
    yield lambda x: x + x
"""


def write(folder, old="", new=""):
    code = [
        cells.code(KEY.replace(old, new), tags=["key"]),
        cells.code("total = 2 + 3"),
        cells.code("def double(x):\n    return 2 * x"),
    ]
    stored = [cell | {"execution_count": count} for count, cell in enumerate(code, start=1)]
    path = folder / "set.ipynb"
    path.write_text(json.dumps(cells.notebook([cells.markdown("# Set"), *stored])), "utf-8")
    return path


def faults(path, **preset):
    practice = load_practice(path)
    return audit_practice(practice, run(practice.student_copy()) | preset)


def test_a_sound_key_has_no_faults(tmp_path):
    assert faults(write(tmp_path)) == []


@pytest.mark.parametrize(
    "old, new, fault",
    [
        ("yield 5", "yield 999", "The solution to total fails its own check"),
        ('"product", 6', '"product", 5', "the mistake product gives 5"),
        ("(2,), (7,)", "(2,)", "has `return 2 + x` in place of `return 2 * x` is marked as right"),
    ],
)
def test_each_fault_is_found(tmp_path, old, new, fault):
    assert fault in " ".join(faults(write(tmp_path, old, new)))


def test_an_answer_that_is_handed_out_is_found(tmp_path):
    (fault,) = faults(write(tmp_path), total=5)
    assert fault.startswith("total has an answer in the student's copy")


def test_a_key_that_raises_is_a_fault(tmp_path):
    (fault,) = check_key(write(tmp_path, "yield 5", "yield 5 / 0"))
    assert "The key to total failed: ZeroDivisionError" in fault


def test_verify_fails_a_wrong_key_or_says_that_it_did_not_look(tmp_path):
    path = str(write(tmp_path, "yield 5", "yield 999"))
    result = CliRunner().invoke(app, ["verify", path])
    assert result.exit_code == 1 and "The solution to total fails its own check" in result.stdout
    result = CliRunner().invoke(app, ["verify", "--no-run", path])
    assert result.exit_code == 0 and "keys were not checked" in result.stdout
