"""Which lost marks may be the grader's doing, judged by the outputs that the student saved."""

import re
import textwrap
from collections.abc import Mapping

from whichmodel.exercises import Mark
from whichmodel.grading.layout import Layout, assigns
from whichmodel.grading.notebooks import Cell, was_run, words
from whichmodel.grading.running.execute import DIED, STOPPED, Place, Run

#: How a function fails when it lacks something that the student's own kernel may have had.
_LACKED = re.compile(
    rf"NameError|FileNotFoundError|ModuleNotFoundError|MemoryError|{STOPPED}|{DIED}"
)
_NEAR_TIE = "it is wrong, but a near tie on this student's rows"
_GIVING_UP = re.compile(r"(?i)\b(could|did|do|can) ?(not|n.t)\b|\bskip|\bout of time|\bto ?do\b")
_SET_IN_TEXT = re.compile(r"(?m)^`*([A-Za-z_]\w*)(?:\[.*?\])? *=[^=]")
_ASSIGNMENT = re.compile(r"[\w, ()]+ = ")


def saw(cell: Cell, error: str) -> bool:
    """Whether the student got this error in this cell. Versions word it differently."""

    def gist(text: str) -> tuple[str, set[str]]:
        kind, _, message = text.partition(":")
        if kind.startswith(STOPPED):  # they pressed the stop button
            return "KeyboardInterrupt", set()
        if kind in ("SyntaxError", "IndentationError", "TabError"):
            return "SyntaxError", set()
        return kind, set(re.findall(r"""['"`]([\w./\\ -]+)['"`]""", message[:400]))

    kind, names = gist(error)
    # Colab has been known to save no message.
    return any(gist(saved) in ((kind, names), (kind, set())) for saved in cell.saved("error"))


def _may_answer(text: str) -> bool:
    """Whether a text under a question is more than a heading, or a few words of giving up."""
    body = re.sub("(?m)^#+ [^=]*$", "", text).strip()
    return bool(body) and not (_GIVING_UP.search(body) and re.fullmatch(r"\D{,80}", body))


def name_cell(cells: list[Cell], index: int) -> str:
    """As in "code cell 3", counting the cells of that kind."""
    kind = cells[index].kind
    label = {"code": "code", "markdown": "Markdown"}.get(kind, "raw")
    return f"{label} cell {sum(cell.kind == kind for cell in cells[: index + 1])}"


class Evidence:
    """A notebook as it was saved, beside the grader's run of it."""

    def __init__(self, layout: Layout, cells: list[Cell], run: Run) -> None:
        self._layout, self._cells, self._run = layout, cells, run
        self._sections = layout.sections(cells)
        self._unseen: list[Place] = []  # failures that are not the student's own
        self._spoilt: dict[str, str] = {}  # names, and the accident that each rests on
        self._was_run, self._modules = was_run(cells), run.modules
        self._trace()

    def doubts(self, marks: Mapping[str, Mark], expected: Mapping[str, str]) -> dict[str, str]:
        """The automatic marks that a person must look at, and why."""
        found = {}
        for name, mark in marks.items():
            if mark.points is None or name not in expected:
                continue
            reason = self._outside_code(name, mark)
            if mark.points < mark.max_points:
                reason = reason or self._lost_here(name, mark, expected[name])
            if reason:
                found[name] = reason
        return found

    def _outside_code(self, name: str, mark: Mark) -> str:
        for place in self._run.setters.get(name, [])[-1:]:
            if not self._cells[place.cell].code:
                return (
                    f"it stands in {name_cell(self._cells, place.cell)}, which is not code. "
                    f"Run as code, it earns {mark.points:g} of {mark.max_points:g}"
                )
        if mark.points == mark.max_points:
            return ""
        for index in self._sections[name]:
            cell = self._cells[index]
            text = "" if cell.code else self._layout.added(cell)
            if text and (assigns(cell, name) or (mark.diagnosis == "blank" and _may_answer(text))):
                return f"{name_cell(self._cells, index)}, which is not code, may hold the answer"
        return ""

    def _lost_here(self, name: str, mark: Mark, right: str) -> str:
        checked, read_as = self._saved_check(name)
        ours, right = (textwrap.shorten(text, 200) for text in (mark.answer, right))
        if read_as == ours != right:  # the student saw this very answer
            return _NEAR_TIE if mark.near_tie else ""
        if cause := self._cause(name, mark):
            state = "missing" if mark.diagnosis == "blank" else "wrong"
            return f"it is {state} after {cause}"
        if read_as == right != ours:
            return f"the saved check shows the right answer, but here it is {ours or 'missing'}"
        lacked = _LACKED.search(mark.message) if mark.diagnosis == "unreadable" else None
        if lacked and lacked[0] not in checked:
            return f"the saved outputs do not show this: {mark.message.rstrip('.')}"
        return _NEAR_TIE if mark.near_tie else ""

    def _failure(self, place: Place) -> str:
        failure, where = self._run.failures[place], name_cell(self._cells, place.cell)
        why = "that the student did not see" if self._was_run else "(no outputs were saved)"
        retried = "; it ran when tried again at the end" if failure.mended else ""
        return f"a failure in {where} {why}: {failure.error}{retried}"

    def _cause(self, name: str, mark: Mark) -> str:
        """The accident that an answer rests on, or an unseen failure above it in its cell."""
        run = self._run
        names = {name}.union(*(run.needs(place) for place in run.setters.get(name, [])[-1:]))
        is_function = any(run.at(p).code.startswith("def ") for p in run.setters.get(name, []))
        for other in sorted(names if is_function else {name}):
            if other in self._spoilt:
                return self._spoilt[other]
        for place in self._unseen:
            below = run.statements[place.cell][place.statement :]
            if run.at(place).changes_any or (
                mark.diagnosis != "blank" and any(name in statement.changes for statement in below)
            ):
                return self._failure(place)
        return ""

    def _trace(self) -> None:
        """Follow each accident down the notebook, through the names that it left unset or stale."""
        own: set[str] = set()  # names that the student lacked too
        for index, cell in enumerate(self._cells):
            if not cell.code:
                for name in _SET_IN_TEXT.findall(self._layout.added(cell)):
                    where = name_cell(self._cells, index)
                    self._spoilt[name] = f"{where}, which is not code, fails to set {name}"
            elif self._layout.is_stub(cell):
                bound = {name for s in self._run.statements[index] for name in s.binds}
                own |= bound - set(self._run.setters)
            else:
                self._trace_cell(index, own)

    def _trace_cell(self, index: int, own: set[str]) -> None:
        run, cell, above = self._run, self._cells[index], ""
        # Jupyter stops at an error, so the student has not seen what follows from their own.
        unreached = self._was_run and (cell.count is None or bool(cell.saved("error")))
        for position, statement in enumerate(run.statements[index]):
            place, changes = Place(index, position), set(statement.changes)
            if not statement.imports and "seed" not in statement.code:
                changes -= self._modules
            failure, needs = run.failures.get(place), run.needs(place)
            cause = next((self._spoilt[n] for n in sorted(needs) if n in self._spoilt), "")
            if failure and (failure.seen or (not cause and unreached and needs & own)):
                own |= changes
            elif failure or cause:
                if failure:
                    self._unseen.append(place)
                    above = above or self._failure(place)
                self._spoilt.update(dict.fromkeys(changes, cause or self._failure(place)))
            elif _ASSIGNMENT.match(statement.code):
                for name in statement.binds:
                    self._spoilt.pop(name, None)
            for name in changes & run.setters.keys():
                if above and place not in run.setters[name]:  # it was not allowed to replace this
                    self._spoilt[name] = above

    def _saved_check(self, name: str) -> tuple[str, str | None]:
        """What ``check(name)`` last said, and the answer that it read, unless that has changed."""
        runs = [c.count or 0 for c in self._cells if c.code and assigns(c, name)]
        said = [
            words(text)
            for cell in self._cells
            if (cell.count or 0) >= max(runs, default=0)
            for text in cell.saved("text")
            if text.startswith(f"{name}: ")
        ]
        found = re.match(r"\w+: Read as: (.*) That is the right form", said[-1]) if said else None
        return " ".join(said), found[1] if found else None
