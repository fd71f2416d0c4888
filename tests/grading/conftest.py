import csv
import io
import json
import re
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from whichmodel.cli import app
from whichmodel.exercises import Mark, load_assignment, student_notebook
from whichmodel.exercises.cells import bindings, source
from whichmodel.grading import batch
from whichmodel.grading.assignment_files import data_folder
from whichmodel.grading.gradebook import read_gradebook
from whichmodel.grading.history import History
from whichmodel.grading.marks import read_marks
from whichmodel.grading.records import Record, Store, digest, fingerprint
from whichmodel.grading.running import forking
from whichmodel.grading.running.sandbox import Sandbox
from whichmodel.grading.standing import stand
from whichmodel.grading.submissions import identify
from whichmodel.home import wheel_name

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def trees():
    """A small assignment: 8 automatic points, and 2 for the written answer `why`."""
    return load_assignment(ROOT / "tests/exercises/format_1")


@pytest.fixture(scope="session")
def hw1():
    """17 automatic points, and 3 for `gender_reading`."""
    return load_assignment(ROOT / "assignments/hw1")


class Notebook:
    """A released notebook with every answer right, as a student saves it after "Run all".

    Each method makes one change, to the cell that sets the name given, and returns the notebook.
    """

    def __init__(self, assignment, student):
        self.cells = student_notebook(assignment, wheel_name())["cells"]
        solved = {name: source(c) for c in assignment.solution["cells"] for name in bindings(c)}
        self._by_name, self._stubs = {}, {}
        for cell in self.cells:
            for name in bindings(cell).keys() & {"student_id", *assignment.key.questions}:
                self._by_name[name], self._stubs[name] = cell, cell["source"]
                typed = re.sub(
                    'student_id = ""', lambda _: f"student_id = {student!r}", source(cell)
                )
                cell["source"] = typed if name == "student_id" else solved[name]
        for count, cell in enumerate((c for c in self.cells if c["cell_type"] == "code"), 1):
            cell["execution_count"] = count
        self.cells[0]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Ready."}]

    def __getitem__(self, name):
        return self._by_name[name]

    def _index(self, name):
        return next(i for i, cell in enumerate(self.cells) if cell is self[name])

    def answer(self, name, code):
        self[name]["source"] = code
        return self

    def blank(self, *names):
        for name in names or self._stubs.keys() - {"student_id"}:
            self.answer(name, self._stubs[name])
        return self

    def above(self, name, code):
        return self.answer(name, f"{code}\n{self[name]['source']}")

    def below(self, name, code):
        return self.answer(name, f"{self[name]['source']}\n{code}")

    def add(self, text, after=None, kind="code", **fields):
        cell = {"cell_type": kind, "metadata": {}, "source": text}
        if kind == "code":
            cell |= {"execution_count": self[after]["execution_count"] if after else 99}
        self.cells.insert(self._index(after) + 1 if after else len(self.cells), cell | fields)
        return self

    def turn(self, name, kind):
        self[name]["cell_type"] = kind
        del self[name]["outputs"], self[name]["execution_count"]
        return self

    def move_to_end(self, name):
        self.cells.append(self.cells.pop(self._index(name)))
        return self

    def saw(self, name, error, message="", stopped=False):
        """Save an error as the cell's output. If "Run all" stopped there, no later cell has run."""
        self[name]["outputs"] = [{"output_type": "error", "ename": error, "evalue": message}]
        for cell in self.cells[self._index(name) + 1 :] if stopped else []:
            if cell["cell_type"] == "code":
                cell["execution_count"] = None
        return self

    def checked(self, name, read_as):
        text = f"{name}: Read as: {read_as}\nThat is the right form. This check does not mark it."
        output = {"output_type": "execute_result", "data": {"text/plain": text}}
        next(c for c in self.cells if c["source"] == f'check("{name}")')["outputs"] = [output]
        return self

    def cleared(self):
        for cell in self.cells:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        return self

    def __str__(self):
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": self.cells})


@pytest.fixture(scope="session")
def notebook():
    return Notebook


@pytest.fixture(scope="session")
def whichmodel():
    """Run the command, check its exit status, and return what it printed."""

    def run(*words, status=0):
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def sandbox(trees):
    """One warm parent for every test that needs only the packaged data, to save time."""
    with data_folder(trees) as data, closing(Sandbox(data, [])) as runner:
        yield runner


@pytest.fixture(scope="module")
def grade(whichmodel, sandbox):
    """`whichmodel grade`, in the shared sandbox."""

    def run(assignment, work, out, *options, status=0):
        folder = getattr(assignment, "folder", assignment)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(forking, "early_parent", lambda wanted: nullcontext())
            patch.setattr(batch, "Sandbox", lambda *args: sandbox)
            patch.setattr(batch, "closing", lambda x: (nullcontext if x is sandbox else closing)(x))
            return whichmodel("grade", folder, work, "--out", out, *options, status=status)

    return run


@pytest.fixture(scope="session")
def table():
    """A CSV file's rows, by the column named."""

    def read(path, key):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            return {row[key]: row for row in csv.DictReader(stream)}

    return read


class Course:
    """Everything after the notebooks have run, with made-up records and a folder for the marks.

    Each piece of work is a file, its id, and its points for `aic` (None if it is unreadable). It
    earns nothing else. A fourth item is its written answer.
    """

    def __init__(self, assignment, out):
        self.assignment, self.out = assignment, out

    def write(self, name, text, encoding="utf-8"):
        (self.out / name).write_bytes(text.encode(encoding))

    def mark(self, *rows, file="marks.csv"):
        """Add rows to a marks file."""
        path = self.out / file
        before = path.read_text("utf-8") if path.exists() else "student,question,points,reason\n"
        self.write(file, before + "".join(f"{row}\n" for row in rows))

    def record(self, file, student, points, written=""):
        record = Record(file, digest(repr((file, points, written)).encode()), student=student)
        if points is None:
            return replace(record, unread="it is damaged")
        marks = {q.name: Mark(0.0, q.points, "blank", "") for q in self.assignment.questions}
        marks["aic"] = Mark(points, 2, "right", "", f"aic of {points}")
        if written:
            marks["why"] = Mark(None, 2, "written", "", written)
        prints = {name: fingerprint(mark, []) for name, mark in marks.items()}
        return replace(record, marks=marks, fingerprints=prints)

    def run(self, *work, book=None, column=None):
        records = [(identify(item[0], io.BytesIO, 0), self.record(*item)) for item in work]
        if book is not None:
            if isinstance(book, str):
                self.write("book.csv", book.replace("|", "\t"))
            folders = [submission.name for submission, _ in records]
            book = read_gradebook(self.out / "book.csv", self.assignment, column, folders)
        history = History(self.out / "history.json", Store(self.out / "stored"))
        entries = read_marks(self.out, self.assignment)
        self.standing = stand(self.assignment, records, book, entries, history)
        history.save(self.standing.everyone)
        self.book, self.results = book, self.standing.results
        self.scores = [result.score for result in self.results]
        self.cells = [person.row[book.column] for person in book.people] if book else []
        self.doubts = {}
        for line in self.standing.doubts:
            for name in line.names:
                self.doubts[name] = f"{self.doubts.get(name, '')} {line.reason}".strip()
        return self


@pytest.fixture(scope="session")
def new_course(trees, tmp_path_factory):
    return lambda assignment=trees: Course(assignment, tmp_path_factory.mktemp("out"))


@pytest.fixture
def course(new_course):
    return new_course()
