"""Take a student's process through a notebook, and survive whatever the cells do.

A statement that fails costs only what depends on it. There are two rounds. The first goes from top
to bottom. The second fills in what that left undone: statements that lacked something defined
further down, and those that the student's own kernel never reached.
"""

import base64
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from whichmodel.grading.running.runner import Process, Runner
from whichmodel.grading.running.statements import Statement

MAX_SETBACKS = 20  # interruptions and restarts
MAX_OUTPUTS = 20 * 2**20  # bytes of captured output for a notebook
SET_UP_TIME = 60.0
FILE_PART = 2**22
DIED = "Python died here"
STOPPED = "stopped after"


@dataclass(frozen=True)
class Code:
    """A cell to run.

    ``saw`` tells whether the student got a given error there too. A ``stub`` is as it was released,
    and a ``spare`` cell is text that looks like code. Neither replaces an answer, and a spare one
    runs only in the second round.
    """

    source: str
    saw: Callable[[str], bool] = lambda error: False
    stub: bool = False
    spare: bool = False


class Place(NamedTuple):
    """A statement's position, counted from 0."""

    cell: int
    statement: int


@dataclass
class Failure:
    error: str
    seen: bool
    mended: bool = False  # it ran in the second round


@dataclass
class Run:
    """What came of a notebook."""

    statements: list[list[Statement]] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)
    failures: dict[Place, Failure] = field(default_factory=dict)
    setters: dict[str, list[Place]] = field(default_factory=dict)  # the last one counts
    outputs: dict[int, Any] = field(default_factory=dict)  # by cell
    abandoned: str = ""  # why
    seconds: float = 0.0

    def at(self, place: Place) -> Statement:
        return self.statements[place.cell][place.statement]

    def places(self) -> list[Place]:
        return [Place(c, s) for c, cell in enumerate(self.statements) for s in range(len(cell))]

    def needs(self, place: Place) -> set[str]:
        """The names that a statement reads, itself or through the notebook's functions."""
        names = set(self.at(place).reads)
        while more := {n for name in names for n in self._function_reads.get(name, ())} - names:
            names |= more
        return names

    @property
    def modules(self) -> set[str]:
        """The names that were imported."""
        return {name for cell in self.statements for s in cell if s.imports for name in s.binds}

    @cached_property
    def _function_reads(self) -> dict[str, set[str]]:
        reads: dict[str, set[str]] = {}
        for statement in map(self.at, self.places()):
            if statement.code.startswith(("def ", "class ", "@")) or "= lambda" in statement.code:
                for name in statement.binds:
                    reads.setdefault(name, set()).update(statement.reads)
        return reads


class _Abandoned(Exception):
    pass


@dataclass
class _Limits:
    """What carries over when a process has died, and the notebook starts again in a new one."""

    timeout: float
    allowed: float  # seconds for the whole notebook
    setbacks: int = 0
    seconds: float = 0.0
    lost: dict[Place | str, str] = field(default_factory=dict)  # statements and answers, and why

    @property
    def late(self) -> str:
        return f"{STOPPED} {self.timeout:g} seconds"

    def check(self) -> None:
        if self.setbacks > MAX_SETBACKS:
            raise _Abandoned(f"it had to be stopped more than {MAX_SETBACKS} times")
        if self.seconds > self.allowed:
            raise _Abandoned(f"it ran for more than {self.allowed:g} seconds")


def execute(
    runner: Runner,
    cells: Sequence[Code],
    requests: list[dict[str, Any]],
    timeout: float,
    *,
    allowed: float = math.inf,
    files: Mapping[str, Callable[[], bytes]] | None = None,
    capture: bool = False,
) -> Run:
    """Run the cells, and ask for each answer. ``files`` are the student's own data, by name.

    ``timeout`` is the seconds for a statement, and ``allowed`` for them all.

    A process that hangs or dies takes its variables with it. So the notebook starts again in a
    new one, without the statement to blame.
    """
    limits = _Limits(timeout, allowed)
    while True:
        with runner.process("\n".join(cell.source for cell in cells)) as process:
            attempt = _Attempt(process, cells, requests, limits)
            try:
                attempt.set_up(files or {}, capture)
                attempt.first_round()
                attempt.second_round()
            except (TimeoutError, EOFError):
                continue
            except _Abandoned as reason:
                attempt.run.abandoned = str(reason)
        attempt.run.seconds = limits.seconds
        return attempt.run


class _Attempt:
    """A notebook in one process."""

    def __init__(
        self,
        process: Process,
        cells: Sequence[Code],
        requests: list[dict[str, Any]],
        limits: _Limits,
    ) -> None:
        self.run = Run()
        self._process, self._cells, self._limits = process, cells, limits
        # Functions go last, since calling one may change the other answers.
        in_order = sorted(requests, key=lambda request: request["kind"] == "function")
        self._requests = {request["name"]: request for request in in_order}
        self._unfinished: list[Place] = []  # where a cell ended for the student
        self._changed_at: dict[str, int] = {}  # by name, in statements run
        self._tried_at: dict[Place, int] = {}
        self._clock = 0

    def set_up(self, files: Mapping[str, Callable[[], bytes]], capture: bool) -> None:
        for name, read in files.items():
            content = read()
            for start in range(0, len(content) or 1, FILE_PART):
                part = base64.b64encode(content[start : start + FILE_PART]).decode()
                self._prepare(f"{name} could not be copied", "add_file", name=name, content=part)
        sources = [cell.source for cell in self._cells]
        found = self._prepare("its code could not be read", "start", cells=sources, capture=capture)
        self.run.statements = [[Statement(**fields) for fields in cell] for cell in found]

    def first_round(self) -> None:
        for index, cell in enumerate(self._cells):
            if not cell.spare:
                self._run_from(Place(index, 0), self._answered() if cell.stub else set(), True)
        self._collect(self._requests)

    def second_round(self) -> None:
        before = {name: list(places) for name, places in self.run.setters.items()}
        clock = self._clock
        for index, cell in enumerate(self._cells):
            if cell.spare:
                self._run_from(Place(index, 0), self._answered())
        for place in self._unfinished:
            self._go_back(place)
            self._run_from(Place(place.cell, place.statement + 1), self._answered())
        while any([self._try_again(place) for place in sorted(self.run.failures)]):
            pass
        if self._clock > clock:
            self._collect(
                name
                for name, answer in self.run.answers.items()
                if self.run.setters.get(name) != before.get(name) or not has_value(answer)
            )

    def _try_again(self, place: Place) -> bool:
        """Whether a failed statement runs now that something which it needs has changed."""
        failure = self.run.failures[place]
        changed = max((self._changed_at.get(name, 0) for name in self.run.needs(place)), default=0)
        if failure.mended or place in self._limits.lost or changed <= self._tried_at[place]:
            return False
        # What the cell set after an error of our making may rest on stale values, and is redone.
        keep = {
            name
            for name, places in self.run.setters.items()
            if failure.seen or places[-1].cell != place.cell or places[-1] < place
        }
        self._go_back(place)
        if self._run_one(place, keep):
            return False
        self._run_from(Place(place.cell, place.statement + 1), keep)
        return True

    def _run_from(self, start: Place, keep: set[str], as_student: bool = False) -> None:
        """Run the rest of a cell. What follows a failure never replaces an answer."""
        for index in range(start.statement, len(self.run.statements[start.cell])):
            place = Place(start.cell, index)
            if self._run_one(place, keep):
                keep = keep | self._answered()
                if as_student and self.run.failures[place].seen:
                    self._unfinished.append(place)
                    break
        outputs = self._ask(f"outputs {start.cell}", "end_cell").get("result")
        if outputs and len(repr(outputs)) + len(repr(self.run.outputs)) < MAX_OUTPUTS:
            self.run.outputs.setdefault(start.cell, outputs)

    def _run_one(self, place: Place, keep: set[str]) -> bool:
        """Whether the statement failed."""
        statement, cell = self.run.at(place), self._cells[place.cell]
        reply = self._ask(
            place,
            "run",
            place=str(place),
            code=statement.code,
            last=place.statement == len(self.run.statements[place.cell]) - 1,
            answers=list(self._requests),
            keep=sorted(keep),
            stand_in=statement.binds[0] if statement.imports else "",
        )
        result = reply.get("result")
        result = result if isinstance(result, dict) else {}
        for name in self._requests:
            if _listed(name, result.get("set")) and not cell.stub:
                self.run.setters.setdefault(name, []).append(place)
            elif _listed(name, result.get("cleared")):
                self.run.setters.pop(name, None)
        self._clock += 1
        self._tried_at[place] = self._clock
        if error := str(reply.get("error") or result.get("error") or "")[:500]:
            seen = error.startswith("SystemExit") or cell.saw(error)  # exit() was meant
            self.run.failures[place] = Failure(error, seen)
            return True
        self._changed_at.update(dict.fromkeys(statement.changes, self._clock))
        if place in self.run.failures:
            self.run.failures[place].mended = True
        return False

    def _answered(self) -> set[str]:
        return set(self.run.setters)

    def _go_back(self, place: Place) -> None:
        self._ask(f"before {place}", "go_back", place=str(place), answers=list(self._requests))

    def _collect(self, names: Iterable[str]) -> None:
        for name in list(names):
            reply = self._ask(name, "collect", request=self._requests[name])
            self.run.answers[name] = reply.get("result")
            if error := reply.get("error"):
                problem = f"This answer could not be worked out: {str(error)[:500]}."
                self.run.answers[name] = {"problem": problem}

    def _prepare(self, failed: str, method: str, **arguments: Any) -> Any:
        """An order that is given before any of the student's code has run."""
        try:
            reply = self._process.ask(method, arguments, SET_UP_TIME)
        except (TimeoutError, EOFError):
            raise _Abandoned(failed) from None
        if "error" in reply:
            raise _Abandoned(f"{failed} ({reply['error']})")
        return reply["result"]

    def _ask(self, what: Place | str, method: str, /, **arguments: Any) -> dict[str, Any]:
        """The reply to an order. One that hangs or kills the process is not given twice."""
        limits = self._limits
        limits.check()
        if what in limits.lost:
            return {"error": limits.lost[what]}
        started = time.monotonic()
        try:
            reply = self._process.ask(method, arguments, limits.timeout)
        except (TimeoutError, EOFError) as failure:
            limits.setbacks += 1
            limits.lost[what] = DIED if isinstance(failure, EOFError) else limits.late
            raise
        finally:
            limits.seconds += time.monotonic() - started
        if reply.get("expired"):
            limits.setbacks += 1
            limits.lost[what] = reply["error"] = limits.late
        return reply


def has_value(answer: Any) -> bool:
    """Whether what ``collect`` gave is an answer of the right form."""
    return isinstance(answer, dict) and "value" in answer


def _listed(name: str, names: Any) -> bool:
    return isinstance(names, list) and name in names
