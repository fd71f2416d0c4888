"""Whether a function question's inputs tell its solution from slightly wrong ones.

A mutant is the solution with one slip in it. One that passes the question is compared with the
solution on perturbed inputs, and is taken to be equivalent if they never differ. One that is
diagnosed as a declared mistake is compared with that mistake in the same way.
"""

import ast
import contextlib
import io
import re
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, Literal

from . import cells
from .key import Question
from .kinds.functions import Function, decode, describe
from .marking import Workings
from .mutations import mutations
from .perturbing import Call, perturbed
from .stepping import Program

#: How many perturbed inputs two functions must agree on, and how many may be drawn to find them.
PERTURBED, DRAWS = 24, 200
_DISMISSAL = re.compile(r"# Dismiss mutant ([0-9a-f]{6}), since +\w")

Outcome = Literal["killed", "equivalent", "dismissed", "survived", "misdiagnosed"]


@dataclass(frozen=True)
class Mutant:
    """The solution with one slip. ``line`` is the function's name and the changed line's number."""

    program: Program
    description: str
    line: tuple[str, int] | None = None

    @property
    def label(self) -> str:
        """What an author quotes to dismiss it. It lapses when the changed line is edited."""
        return f"{zlib.crc32(self.description.encode()):08x}"[:6]


@dataclass(frozen=True)
class Verdict:
    """What became of a mutant. ``fault`` is what to tell the author, if anything."""

    mutant: Mutant
    outcome: Outcome
    fault: str = ""


def try_mutants(
    question: Question,
    notebook: Sequence[cells.Cell],
    namespace: Mapping[str, Any],
    workings: Workings,
) -> list[Verdict]:
    """Try each mutant of a question's solution. ``namespace`` holds the notebook's variables."""
    functions, comments = _definitions(question.name, notebook)
    if not functions:
        return []
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        trial = _Trial(question, Program(question.name, functions, namespace), workings)
        dismissed = set(_DISMISSAL.findall(comments))
        return [trial.judge(mutant, mutant.label in dismissed) for mutant in trial.mutants()]


def _definitions(
    name: str, notebook: Sequence[cells.Cell]
) -> tuple[dict[str, ast.FunctionDef], str]:
    """The function and those of the solution's own that it uses, and the text of their cells."""
    defined = {
        bound: (node, cells.source(cell))
        for cell in notebook
        if cells.role(cell) == "solution"
        for bound, node in cells.bindings(cell).items()
        if isinstance(node, ast.FunctionDef)
    }
    functions: dict[str, ast.FunctionDef] = {}
    pending = [name]
    while pending:
        if (used := pending.pop()) in defined and used not in functions:
            functions[used] = defined[used][0]
            pending += [n.id for n in ast.walk(functions[used]) if isinstance(n, ast.Name)]
    return functions, "\n".join(defined[used][1] for used in functions)


@dataclass(frozen=True)
class _Case:
    """An input, the right result, and the lines that the solution runs to reach it."""

    call: Call
    right: Any
    lines: list[tuple[str, int]]


class _Trial:
    """One question's inputs, right results and mistakes, against which mutants are judged."""

    def __init__(self, question: Question, solution: Program, workings: Workings) -> None:
        assert isinstance(question.kind, Function)
        self.question, self.kind = question, question.kind
        self.solution, self.workings = solution, workings
        solved = workings.solve(question)
        self.cases = [
            _Case(call, right, solution.run(call)[1])
            for call, right in zip(self.kind.calls, solved.right, strict=True)
        ]
        declared = dict.fromkeys(mistake for mistake, _ in solved.mistakes)
        self.mistakes = [(m.name, function) for m in declared for function in m.values]
        self._mistaken: dict[tuple[int, int], Any] = {}

    def mutants(self) -> Iterator[Mutant]:
        solution = self.solution
        for name, function in solution.functions.items():
            for change in mutations(function):
                program = replace(solution, functions=solution.functions | {name: change.function})
                yield Mutant(program, change.description, (name, change.line))
        # Students see the first call, and so may write its values into their function.
        signature = solution.functions[solution.name].args
        parameters = [*signature.posonlyargs, *signature.args]
        for i, (parameter, first) in enumerate(zip(parameters, self.kind.calls[0], strict=False)):
            description = f"ignores `{parameter.arg}`, and uses its value in the first call"
            yield Mutant(replace(solution, fixed={i: first}), description)
        constant = replace(solution, fixed=dict(enumerate(self.kind.calls[0])))
        yield Mutant(constant, "always returns the first call's answer")

    def judge(self, mutant: Mutant, dismissed: bool) -> Verdict:
        passes, alike = True, self.mistakes
        for case in self.cases:
            result = self._result(mutant, case)
            passes = passes and self._same(result, case.right)
            alike = [m for m in alike if self._same(result, self._mistake_result(m[1], case))]
            if not passes and not alike:
                return Verdict(mutant, "killed")
        if dismissed:
            return Verdict(mutant, "dismissed")
        return self._judge_survivor(mutant) if passes else self._judge_diagnosis(mutant, alike)

    def _judge_survivor(self, mutant: Mutant) -> Verdict:
        others = self._perturbed_cases
        wrong = next((c for c in others if not self._same(self._result(mutant, c), c.right)), None)
        tried = len(others) == PERTURBED and any(mutant.line in case.lines for case in others)
        if tried and not wrong:
            return Verdict(mutant, "equivalent")
        fault = self._fault(mutant, "is marked as right", "it is wrong", wrong)
        return Verdict(mutant, "survived", fault)

    def _judge_diagnosis(self, mutant: Mutant, alike: list[tuple[str, Callable]]) -> Verdict:
        names = {name for name, _ in alike}
        if len(names) > 1:  # Then none of them is named.
            return Verdict(mutant, "killed")
        for case in self._perturbed_cases:
            result = self._result(mutant, case)
            results = [(m, self._mistake_result(m[1], case)) for m in alike]
            alike = [m for m, other in results if other is None or self._same(result, other)]
            if not alike:
                told = f"is told that it made the mistake {names.pop()}, which is another"
                fault = self._fault(mutant, told, "the two differ", case)
                return Verdict(mutant, "misdiagnosed", fault)
        return Verdict(mutant, "killed")

    def _fault(self, mutant: Mutant, fate: str, test: str, case: _Case | None) -> str:
        example = f", such as {describe(case.call)}" if case else ""
        return (
            f"{self.question.name}: a function that {mutant.description} {fate}. Add to the end of "
            f"`calls` an input on which {test}{example}. If the question allows none, put "
            f'"# Dismiss mutant {mutant.label}, since" and your reason in the solution\'s cell.'
        )

    @cached_property
    def _perturbed_cases(self) -> list[_Case]:
        """Only inputs on which the key and the solution agree are taken to make sense."""
        random = Random(0)
        cases: list[_Case] = []
        for draw in range(DRAWS):
            call = perturbed(self.kind.calls[draw % len(self.kind.calls)], random)
            kind = replace(self.kind, calls=[call])
            variant = replace(self.question, name=f"{self.question.name} perturbed", kind=kind)
            with contextlib.suppress(Exception):
                (right,) = self.workings.solve(variant).right
                value, lines = self.solution.run(call, 100 * self._most_steps)
                if self._same(self.kind.returns.read(value), right):
                    cases.append(_Case(call, right, lines))
            self.workings.forget(variant)
            if len(cases) == PERTURBED:
                break
        return cases

    @cached_property
    def _most_steps(self) -> int:
        return max(len(case.lines) for case in self.cases)

    def _result(self, mutant: Mutant, case: _Case) -> Any:
        """What a mutant returns: None if it fails, or takes far more steps than the solution."""
        budget = 3 * max(len(case.lines), self._most_steps) + 50
        return self._read(lambda: mutant.program.run(case.call, budget)[0])

    def _mistake_result(self, function: Callable, case: _Case) -> Any:
        if (key := (id(function), id(case))) not in self._mistaken:
            self._mistaken[key] = self._read(lambda: function(*map(decode, case.call)))
        return self._mistaken[key]

    def _read(self, compute: Callable[[], Any]) -> Any:
        try:
            return self.kind.returns.read(compute())
        except Exception:
            return None

    def _same(self, result: Any, expected: Any) -> bool:
        return None not in (result, expected) and self.kind.returns.same(result, expected)
