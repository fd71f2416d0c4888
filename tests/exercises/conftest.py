import ast
from functools import cache
from pathlib import Path

import pytest

from whichmodel.exercises import load_practice
from whichmodel.exercises.audit import run

SETS = Path(__file__).parents[2] / "notebooks" / "exercises"


@pytest.fixture(scope="session")
def practise():
    """Run a student's working and then their code in a blank copy of a practice set.

    Returns the variables, and what `check` says of the answer that the code sets last.
    """

    @cache
    def copy_with(number, working):
        variables = run(load_practice(next(SETS.glob(f"{number:02}-*.ipynb"))).student_copy())
        exec(working, variables)
        return variables

    def go(number, working, code):
        variables, last = dict(copy_with(number, working)), ast.parse(code).body[-1]
        exec(code, variables)
        name = last.name if isinstance(last, ast.FunctionDef) else last.targets[0].id
        return variables, variables["check"](name, variables)

    return go
