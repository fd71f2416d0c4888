"""A homework: a folder with ``assignment.toml``, ``key.py`` and ``solution.ipynb``."""

import re
import tomllib
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import cells, variants
from .key import Key, Question, Work, run_key
from .kinds import Function, Id
from .marking import AnswerSheet, Mark
from .workings import Workings, inputs, key_failure

FORMAT = 1
ID_REQUEST = {"name": "student_id"} | Id().request()
#: A number that opens a prompt, as in "**3.**", "### 3.", "3b)" or "Question 3:".
_NUMBER = re.compile(
    r"[#*_\s]*(?:(?:question|problem|exercise|q)\s*)?\(?(\d{1,3}(?:\.\d+)*[a-z]?)"
    r"(?:[.):](?!\d)|[*_]|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Assignment:
    """A homework and its key. Keep it out of any process that runs a student's code."""

    folder: Path
    title: str
    sources: tuple[str, ...]
    key: Key
    project: bool = False

    @property
    def name(self) -> str:
        """The folder's name."""
        return self.folder.name

    @property
    def questions(self) -> tuple[Question, ...]:
        """The questions, in the key's order."""
        return tuple(self.key.questions.values())

    @property
    def max_score(self) -> float:
        """The points for everything, written answers included."""
        return sum(question.points for question in self.questions)

    @property
    def data(self) -> tuple[str, ...]:
        """The course's data sets that must be at hand, those sent to functions included."""
        names = [name for name in self.sources if not variants.is_file(name)]
        for kind in (question.kind for question in self.questions):
            if isinstance(kind, Function):
                names += [item["data"] for call in kind.calls for item in call if "data" in item]
        return tuple(dict.fromkeys(names))

    @property
    def files(self) -> tuple[Path, ...]:
        """The instructor's own data files, which go beside the student's notebook."""
        return tuple(self.folder / name for name in self.sources if variants.is_file(name))

    @cached_property
    def solution(self) -> dict[str, Any]:
        """The solution notebook."""
        return cells.read(self.folder / "solution.ipynb")

    def prompts(self) -> dict[str, str]:
        """For each question, the last text that students see before its answer's cell.

        A report's is the Markdown cell that is tagged with its name, if there is one.
        """
        variables = {question.name for question in self.questions if question.has_variable}
        prompts, text = dict.fromkeys(self.key.questions, ""), ""
        for cell in self.solution["cells"]:
            if cell["cell_type"] == "markdown" and cells.role(cell) == "given":
                text = cells.source(cell)
                for name in prompts.keys() - variables:
                    if name.casefold() in cells.tags(cell):
                        prompts[name] = prompts[name] or text.strip()
            for name in cells.bindings(cell).keys() & variables:
                options = cells.options(self.key.questions[name])
                prompts[name] = prompts[name] or f"{text}\n\n{options}".strip()
        return prompts

    def numbers(self) -> dict[str, str]:
        """Each question's number: the one that opens its prompt, or else its position."""
        return {
            name: found[1] if (found := _NUMBER.match(prompt)) else str(position)
            for position, (name, prompt) in enumerate(self.prompts().items(), start=1)
        }

    def requests(self) -> list[dict[str, Any]]:
        """What to ``collect`` from every student's notebook: the id first. It holds no answer."""
        return [dict(ID_REQUEST), *(q.request() for q in self.questions if q.has_variable)]

    def student_id(self, answers: Any) -> str | None:
        """The id among the collected answers, if one was typed."""
        match answers:
            case {"student_id": {"value": value}} if Id().valid(value):
                return variants.normalise_id(value) or None
        return None

    def workings(self, student_id: str) -> Workings:
        """The key on one student's variant."""

        def load(stem: str) -> pd.DataFrame:
            return variants.own_rows(self._tables[stem], self._names[stem], student_id)

        return Workings(self.key, load, variants.normalise_id(student_id))

    def mark(self, answers: Any, student_id: str | None) -> dict[str, Mark]:
        """Mark collected answers, by name, on a student's variant.

        Malformed answers score nothing. ``RuntimeError`` means that the key itself failed.
        """
        answers = answers if isinstance(answers, Mapping) else {}
        sheet = AnswerSheet(
            lambda question: answers.get(question.name),
            lambda question: self._workings_for(question.work, student_id),
            self._whole_for,
        )
        return {question.name: sheet.mark(question) for question in self.questions}

    def expected(self, student_id: str | None) -> dict[str, str]:
        """The right answer to each automatic question on a student's rows, for a marker to read.

        Without an id, those that depend on the rows are left out. ``RuntimeError`` means that the
        key failed.
        """
        shown = {}
        for question in self.questions:
            workings = self._workings_for(question.work, student_id)
            if workings and not question.written:
                with key_failure(question.name):
                    shown[question.name] = question.kind.show(workings.solve(question).right)
        return shown

    def references(self, student_id: str | None) -> dict[str, dict[str, str]]:
        """As ``expected``, the labelled values that the key gives for hand-marked questions."""
        shown = {}
        for name, work in self.key.references.items():
            if workings := self._workings_for(work, student_id):
                with key_failure(name):
                    values = workings.call(work).items()
                    shown[name] = {str(label): _for_marker(value) for label, value in values}
        return shown

    def _workings_for(self, work: Work, student_id: str | None) -> Workings | None:
        """Where to call a function of the key: None if it needs the rows of an unknown student."""
        if not inputs(self.key, work):
            return self._whole
        return self._last_workings(student_id) if student_id else None

    def _whole_for(self, question: Question) -> Workings | None:
        """The key on the whole data, if the question's answer depends on the student's rows."""
        needs = inputs(self.key, question.work)
        return self._whole if needs and "student_id" not in needs else None

    @cached_property
    def _last_workings(self) -> Callable[[str], Workings]:
        """``workings``, kept for one student at a time, so that nothing is fitted twice."""
        return lru_cache(maxsize=1)(self.workings)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The key calls wages.csv ``wages``."""
        return {Path(name).stem: name for name in self.sources}

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {stem: variants.read(name, self.folder) for stem, name in self._names.items()}

    @cached_property
    def _whole(self) -> Workings:
        return Workings(self.key, lambda stem: self._tables[stem])


def load_assignment(folder: str | Path) -> Assignment:
    """Read a homework's folder, and run its ``key.py``. Nothing is loaded or fitted yet."""
    folder = Path(folder).resolve()
    for name in ("assignment.toml", "key.py", "solution.ipynb"):
        if not (folder / name).is_file():
            raise ValueError(
                f"{folder} is not an assignment: it has no {name}. "
                "`whichmodel new --assignment DIR` starts one."
            )
    title, sources, project = _settings(folder / "assignment.toml")
    assignment = Assignment(folder, title, sources, _key(folder / "key.py"), project)
    if not assignment.questions:
        raise ValueError(f"{folder / 'key.py'} declares no question.")
    for path in assignment.files:
        if path.parent != folder or not path.is_file():
            raise ValueError(f"assignment.toml lists {path.name}, which is not in {folder} itself.")
    key = assignment.key
    key.data = assignment._names.keys()
    key.check_order()
    if strays := key.references.keys() - {q.name for q in assignment.questions if q.written}:
        raise ValueError(
            f"key.py has a reference for {', '.join(sorted(strays))}, which is not a written, "
            "figure or report question."
        )
    for name, work in [*((q.name, q.work) for q in assignment.questions), *key.references.items()]:
        if unknown := inputs(key, work) - {*assignment._names, "student_id"}:
            raise ValueError(
                f"The key to {name} asks for {', '.join(sorted(unknown))}: list it under "
                "data in assignment.toml, or define it with @key.shared."
            )
    return assignment


def _for_marker(value: Any) -> str:
    """A reference value as text, with its numbers to four significant figures."""
    if isinstance(value, float | np.floating):
        return f"{float(f'{value:.4g}'):.12g}"
    if isinstance(value, Mapping | pd.Series):
        return ", ".join(f"{label}: {_for_marker(item)}" for label, item in value.items())
    if isinstance(value, list | tuple | np.ndarray | pd.Index):
        return ", ".join(map(_for_marker, value))
    return str(value)


def _settings(path: Path) -> tuple[str, tuple[str, ...], bool]:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} cannot be read: {error}") from None
    project = settings.pop("project", False)
    if not isinstance(project, bool):
        raise ValueError(f"{path}: project is true or false, without quotes; not {project!r}.")
    match settings:
        case {"format": version} if version != FORMAT:
            raise ValueError(
                f"{path} is in format {version!r}, and this whichmodel reads format {FORMAT}. "
                "Use the version that the assignment was written for."
            )
        case {"format": _, "title": str(title), "data": list(data), **rest} if not rest:
            if all(isinstance(name, str) for name in data):
                return title, tuple(data), project
    raise ValueError(
        f'{path} must set just format = {FORMAT}, title = "..." and data = ["..."], '
        "and may set project = true."
    )


def _key(path: Path) -> Key:
    try:
        return run_key(path.read_text("utf-8-sig"), str(path), {"__file__": str(path)})
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise ValueError(f"{path}{where}: {type(error).__name__}: {error}") from error
