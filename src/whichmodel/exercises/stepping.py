"""Running a function from its source with a count of its steps, so that it can be stopped."""

import ast
import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Any

from .kinds.functions import decode
from .perturbing import Call


class _OutOfSteps(BaseException):
    """Not an ``Exception``, which the running function might catch."""


@dataclass(frozen=True)
class Program:
    """The function ``name`` and its helpers, with the variables that they can see.

    ``fixed`` maps an argument's position to what it gets instead, whatever the call.
    """

    name: str
    functions: dict[str, ast.FunctionDef]
    namespace: Mapping[str, Any]
    fixed: Mapping[int, dict[str, Any]] = field(default_factory=dict)

    def run(self, call: Call, budget: float = math.inf) -> tuple[Any, list[tuple[str, int]]]:
        """The result, and each line that was run. ``TimeoutError`` after ``budget`` lines."""
        lines: list[tuple[str, int]] = []

        def step(function: str, first: int, last: int) -> bool:
            lines.extend((function, line) for line in range(first, last + 1))
            if len(lines) > budget:
                raise _OutOfSteps
            return True

        scope = {**self.namespace, "__step__": step}
        exec(self._code, scope)
        arguments = [decode(self.fixed.get(i, argument)) for i, argument in enumerate(call)]
        try:
            return scope[self.name](*arguments), lines
        except _OutOfSteps:
            raise TimeoutError(f"{self.name} ran more than {budget} lines.") from None

    @cached_property
    def _code(self) -> CodeType:
        body: list[ast.stmt] = [_counted(function) for function in self.functions.values()]
        body.reverse()  # Helpers come first, in case one is a default argument.
        return compile(ast.fix_missing_locations(ast.Module(body, [])), "<mutant>", "exec")


def _counted(function: ast.FunctionDef) -> ast.FunctionDef:
    """A copy that calls ``__step__`` before each statement and each item of a comprehension."""

    def step(node: ast.stmt | ast.expr) -> ast.Call:
        last = node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno
        where = [ast.Constant(function.name), ast.Constant(node.lineno), ast.Constant(last)]
        return ast.Call(ast.Name("__step__", ast.Load()), list(where), [])

    counted = copy.deepcopy(function)
    for node in list(ast.walk(counted)):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, step(node.target))
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                setattr(node, name, [s for old in block for s in (ast.Expr(step(old)), old)])
    return counted
