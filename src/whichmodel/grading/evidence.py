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

    return any(gist(saved) == gist(error) for saved in cell.saved("error"))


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
        self._spoilt: dict[str, Place] = {}  # names, and the unseen failure that each rests on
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
            relevant = not cell.code and (mark.diagnosis == "blank" or assigns(cell, name))
            if relevant and self._layout.added(cell):
                return f"{name_cell(self._cells, index)}, which is not code, may hold the answer"
        return ""

    def _lost_here(self, name: str, mark: Mark, right: str) -> str:
        checked, read_as = self._saved_check(name)
        ours, right = (textwrap.shorten(text, 200) for text in (mark.answer, right))
        if read_as == ours != right:  # the student saw this very answer
            return _NEAR_TIE if mark.near_tie else ""
        if (place := self._cause(name, mark)) is not None:
            state = "missing" if mark.diagnosis == "blank" else "wrong"
            return f"it is {state} after {self._failure(place)}"
        if read_as == right != ours:
            return f"the saved check shows the right answer, but here it is {ours or 'missing'}"
        lacked = _LACKED.search(mark.message) if mark.diagnosis == "unreadable" else None
        if lacked and lacked[0] not in checked:
            return f"the saved outputs do not show this: {mark.message.rstrip('.')}"
        return _NEAR_TIE if mark.near_tie else ""

    def _failure(self, place: Place) -> str:
        failure, where = self._run.failures[place], name_cell(self._cells, place.cell)
        why = "that the student did not see" if was_run(self._cells) else "(no outputs were saved)"
        retried = "; it ran when tried again at the end" if failure.mended else ""
        return f"a failure in {where} {why}: {failure.error}{retried}"

    def _cause(self, name: str, mark: Mark) -> Place | None:
        """The unseen failure that an answer rests on, or that stands above it in its cell."""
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
                return place
        return None

    def _trace(self) -> None:
        """Follow each failure down the notebook, through the names that it left unset or stale."""
        run = self._run
        modules = {n for cell in run.statements for s in cell if s.imports for n in s.binds}
        own: set[str] = set()  # names that the student lacked too
        for place in run.places():
            statement, cell = run.at(place), self._cells[place.cell]
            changes = set(statement.changes)
            if not statement.imports and "seed" not in statement.code:
                changes -= modules
            failure, needs = run.failures.get(place), run.needs(place)
            if not cell.code:
                continue
            if self._layout.is_stub(cell):
                own |= changes - set(run.setters)
                continue
            cause = next((self._spoilt[n] for n in sorted(needs) if n in self._spoilt), None)
            # Jupyter stops at an error, so the student has not seen what follows from their own.
            unreached = was_run(self._cells) and (cell.count is None or bool(cell.saved("error")))
            if failure and (failure.seen or (cause is None and unreached and needs & own)):
                own |= changes
            elif failure or cause is not None:
                self._unseen += [place] if failure else []
                self._spoilt.update(dict.fromkeys(changes, place if cause is None else cause))
            elif _ASSIGNMENT.match(statement.code):
                for name in statement.binds:
                    self._spoilt.pop(name, None)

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
