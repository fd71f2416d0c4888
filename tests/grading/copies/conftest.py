"""Classes made of the 75 solutions to hw1, and copies of them in disguise. Nothing is run."""

import ast
import io
import keyword
import random
import re
import tokenize
import tomllib
from pathlib import Path

import pytest

from whichmodel.exercises import Mark, load_assignment
from whichmodel.grading.copies import Work, finding
from whichmodel.grading.copies.works import Course
from whichmodel.grading.layout import Layout, assigns
from whichmodel.grading.notebooks import Cell, Output
from whichmodel.grading.records import Record

CLASSMATES = Path(__file__).parents[1] / "classmates"
WRITTEN = "gender_reading"
#: About the mean and the standard deviation of hw1's numbers, from one student's rows to the next.
NUMBERS = {
    "hits_percent": (43, 1.5),
    "salary_aic": (415, 10),
    "held_out_rmse": (0.77, 0.04),
    "with_rank": (0.06, 0.008),
    "after_one_step": (0.058, 0.008),
}


class School:
    """A solution is a cell's source for each question, and a plant is a copy of one."""

    def __init__(self, assignment):
        self.assignment, self.released = assignment, Layout(assignment).released
        self.questions = [question.name for question in assignment.questions]
        self.solutions = {
            f"{path.stem}{number}": {name: table[name] for name in self.questions}
            for path in sorted(CLASSMATES.glob("?.toml"))
            for number, table in enumerate(_tables(path), 1)
        }
        #: Copies that a language model disguised, each with the name of its source.
        self.disguised = {
            table["id"]: (table["source"], {name: table[name] for name in self.questions})
            for table in _tables(CLASSMATES / "planted.toml")
        }
        self._stubs = [
            next((q for q in self.questions if cell.code and assigns(cell, q)), None)
            for cell in self.released
        ]

    def right(self, student):
        draw = random.Random(student)
        return {name: draw.gauss(*usual) for name, usual in NUMBERS.items()}

    def work(self, student, solution, *, author="", answers=None, outputs=None, extra=()):
        """The student's numbers are right and are shown, unless others are given."""
        right = self.right(student)
        given = right | (answers or {})
        shown = given if outputs is None else outputs
        cells = [
            Cell("code", solution[q], 1, (Output("text", f"{shown[q]}"),) if q in shown else ())
            if q in solution
            else Cell(cell.kind, cell.source.replace('_id = ""', f'_id = "{student}"'))
            for cell, q in zip(self.released, self._stubs, strict=True)
        ]
        marks = {
            name: Mark(0, 1, "right" if value == right[name] else "wrong", "", f"{value:.7g}")
            for name, value in given.items()
        }
        text = solution.get(WRITTEN, "").partition(f"{WRITTEN} =")[2].lstrip("rf (").strip("\"'\n)")
        marks[WRITTEN] = Mark(None, 3, "written", "", text)
        expected = {name: f"{value:.7g}" for name, value in right.items()}
        record = Record(student, student=student, marks=marks, expected=expected)
        return Work(student, author, record, [*cells, *extra])

    def honest(self, names):
        return [self.work(name, self.solutions[name]) for name in names]

    def plant(self, disguise, student, source, own, draw):
        """``own`` is the solution that this student would have written alone."""
        theirs, mine = self.solutions[source], self.solutions[own]
        code, prose = self.questions[:-1], {WRITTEN: mine[WRITTEN]}

        def each(*changes):
            cells = {name: theirs[name] for name in code}
            for change in changes:
                cells = {name: change(cell) for name, cell in cells.items()}
            return self.work(student, cells | prose)

        def renamed(cell):
            return _renamed(cell, [theirs[name] for name in code], self.questions, student)

        def half(change):
            taken = {name: change(theirs[name]) for name in draw.sample(code, len(code) // 2)}
            return self.work(student, mine | taken)

        match disguise:
            case "verbatim":
                return self.work(student, theirs)
            case "code only":
                return each()
            case "renamed":
                return each(renamed)
            case "reformatted":
                return each(_reformatted)
            case "comments rewritten":
                return each(lambda cell: "# my working\n" + re.sub("#.*", "# see notes", cell))
            case "cells reordered":
                work = each()
                draw.shuffle(work.cells)
                return work
            case "renamed, reformatted, no comments or prints":
                return each(renamed, _without_prints, _reformatted)
            case "prose only, reworded":
                return self.work(student, mine | {WRITTEN: _reworded(theirs[WRITTEN], draw)})
            case "half the questions":
                return half(str)
            case "half the questions, renamed":
                return half(renamed)
            case "numbers typed in":
                chosen = draw.sample(sorted(NUMBERS), draw.randint(2, 5))
                typed = {
                    q: float(f"{self.right(source)[q]:.{draw.randint(5, 9)}g}") for q in chosen
                }
                cells = {name: f"{name} = {value}" for name, value in typed.items()}
                return self.work(student, mine | cells, answers=typed)
            case "saved outputs":
                return self.work(student, mine, outputs=self.right(source))
        raise ValueError(disguise)


def _tables(path):
    return tomllib.loads(path.read_text("utf-8"))["solution"]


def _renamed(cell, cells, kept, suffix):
    nodes = [node for source in cells for node in ast.walk(ast.parse(source))]
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound -= {*kept, "hitters", "evals", *keyword.kwlist}
    new = {name: f"v{number}_{suffix}" for number, name in enumerate(sorted(bound))}
    lines, previous, places = cell.splitlines(keepends=True), "", []
    for token in tokenize.generate_tokens(io.StringIO(cell).readline):
        if token.string in new and previous != ".":
            places.append(token)
        previous = token.string
    for token in reversed(places):
        (row, start), (_, end) = token.start, token.end
        lines[row - 1] = lines[row - 1][:start] + new[token.string] + lines[row - 1][end:]
    return "".join(lines)


def _reformatted(cell):
    return ast.unparse(ast.parse(cell))


def _without_prints(cell):
    kept = [s for s in ast.parse(cell).body if not ast.unparse(s).startswith("print(")]
    return "\n".join(map(ast.unparse, kept))


def _reworded(cell, draw):
    """New numbers, and one word in ten swapped, dropped or given a neighbour."""
    start, equals, text = cell.partition(f"{WRITTEN} =")
    words = re.sub(r"\d\.\d+", lambda _: f"{draw.random():.2f}", text).split(" ")
    for index in draw.sample(range(2, len(words) - 1), len(words) // 10):
        other = draw.choice(["really", "thus", "quite", "perhaps", "clearly", "overall"])
        words[index] = draw.choice([other, other, "", f"{other} {words[index]}"])
    return start + equals + " ".join(words)


@pytest.fixture(scope="session")
def school():
    return School(load_assignment(Path(__file__).parents[3] / "assignments" / "hw1"))


@pytest.fixture(scope="session")
def course(school):
    return Course(school.assignment)


@pytest.fixture
def find(school, course, monkeypatch):
    """``find_copies`` for hw1, without reading the chapters again for each class."""
    monkeypatch.setattr(finding, "Course", lambda assignment: course)
    return lambda works: finding.find_copies(school.assignment, iter(works))
