"""Trying the key of a homework or a practice set before any student does."""

import contextlib
import io
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from . import cells
from .assignment import Assignment
from .collecting import collect
from .key import Question
from .kinds import Function, Model, Number, Numbers, Terms
from .marking import Workings, inputs, mark
from .mutants import try_mutants
from .practice import PracticeSet


def audit(assignment: Assignment, variants: int = 200) -> list[str]:
    """What is wrong with a homework, as sentences: none if it is sound.

    The solution must earn every automatic mark, and each mistake its own diagnosis. A function's
    wrong mutants must fail. On each of ``variants`` made-up ids the key must give an answer that
    is finite, not empty and no near tie, and its numbers must differ between students.
    """
    with contextlib.chdir(assignment.folder):
        faults = _given_faults(assignment) + _solution_faults(assignment)
    return faults + _variant_faults(assignment, variants)


def audit_practice(practice: PracticeSet, blank: dict[str, Any]) -> list[str]:
    """What is wrong with a practice set's key, as sentences: none if it is sound.

    ``blank`` holds the variables of the student's copy, run as it is handed out. Each of its checks
    must find no answer there, and must pass the solution. Mistakes and mutants are as in ``audit``.
    """
    check = blank["check"]
    solved = run({"cells": [cell for cell in practice.cells if cells.role(cell) != "key"]})
    faults, passed = [], []
    for name, question in check.workings.key.questions.items():
        if check(name, blank).diagnosis != "blank":
            faults.append(f"{name} has an answer in the student's copy as it is handed out.")
        if (feedback := check(name, solved)).diagnosis in ("right", "written"):
            passed.append(question)
        else:
            faults.append(f"The solution to {name} fails its own check: {feedback.message}")
    faults += misdiagnoses(check.workings)
    return faults + _mutant_faults(passed, practice.cells, solved, check.workings)


def misdiagnoses(workings: Workings) -> list[str]:
    """The declared mistakes that would pass, or be taken for another, if a student made them."""
    return [
        f"{question.name}: the mistake {mistake.name} gives {verdict.answer}, "
        f"which is marked as {verdict.diagnosis}."
        for question in workings.key.questions.values()
        if not question.written
        for mistake, plain in workings.solve(question).mistakes
        if (verdict := mark(question, {"value": plain}, workings)).diagnosis != mistake.name
    ]


def run(notebook: dict[str, Any]) -> dict[str, Any]:
    """Run a trusted notebook's code in this process, unseen, and return its variables."""
    import matplotlib.pyplot as plt

    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    show, plt.show = plt.show, lambda *args, **kwargs: plt.close("all")
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            for number, cell in enumerate(notebook["cells"], start=1):
                if cell["cell_type"] == "code":
                    exec(compile(cells.python(cell), f"<cell {number}>", "exec"), namespace)
    finally:
        plt.show = show
        plt.close("all")
    return namespace


def _given_faults(assignment: Assignment) -> list[str]:
    try:
        run({"cells": [c for c in assignment.solution["cells"] if cells.role(c) == "given"]})
    except Exception as error:
        return [
            f"The cells that students get fail with {type(error).__name__}: {error}. "
            'Tag as "given" each cell that they need.'
        ]
    return []


def _solution_faults(assignment: Assignment) -> list[str]:
    try:
        namespace = run(assignment.solution)
        answers = {r["name"]: collect(namespace, r) for r in assignment.requests()}
        student = assignment.student_id(answers)
        marks = assignment.mark(answers, student)
        workings = assignment.workings(student or "")
        faults = misdiagnoses(workings)
        passed = [q for q in assignment.questions if marks[q.name].diagnosis == "right"]
        faults += _mutant_faults(passed, assignment.solution["cells"], namespace, workings)
    except Exception as error:
        return [f"solution.ipynb could not be marked: {type(error).__name__}: {error}"]
    return faults + [
        f"solution.ipynb loses marks on {name}: {verdict.message}"
        for name, verdict in marks.items()
        if verdict.diagnosis not in ("right", "written")
    ]


def _mutant_faults(
    passed: Sequence[Question],
    notebook: Sequence[cells.Cell],
    namespace: dict[str, Any],
    workings: Workings,
) -> list[str]:
    return [
        verdict.fault
        for question in passed
        if isinstance(question.kind, Function)
        for verdict in try_mutants(question, notebook, namespace, workings)
        if verdict.fault
    ]


def _variant_faults(assignment: Assignment, variants: int) -> list[str]:
    varied = [q for q in assignment.questions if inputs(assignment.key, q.work)]
    faults: dict[str, list[str]] = defaultdict(list)
    first: dict[str, Any] = {}
    for student in (f"student{i:03}" for i in range(variants)):
        workings = assignment.workings(student)
        for question in varied:
            name, kind = question.name, question.kind
            try:
                solution = workings.solve(question)
            except Exception as error:
                faults[f"The key to {name} fails with {type(error).__name__}: {error}"] += [student]
                continue
            if solution.near_tie:
                faults[f"{name} is a near tie"] += [student]
            if isinstance(kind, Terms) and not solution.right["terms"]:
                faults[f"The answer to {name} is empty"] += [student]
            if isinstance(kind, Number | Numbers | Model):
                if name in first and kind.same(first[name], solution.right):
                    faults[f"One student's {name} is right for others"] += [student]
                first.setdefault(name, solution.right)
    return [
        f"{fault}, for {len(students)} of {variants} ids (such as {students[0]})."
        for fault, students in faults.items()
        # Numbers are sure to coincide now and then.
        if not fault.startswith("One student's") or len(students) > max(2, variants / 10)
    ]
