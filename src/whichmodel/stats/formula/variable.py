"""One variable of a formula, such as ``log(Solar.R)``: its identity and its evaluation."""

import ast
import builtins
import itertools
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import factors, functions
from .expression import PLAIN, compiled, translate
from .formulaic_compat import is_stateful
from .functions import ELEMENTWISE, FUNCTIONS


@dataclass(frozen=True)
class Variable:
    """A column or an expression. Two spellings of the same variable are equal."""

    key: str
    label: str = field(compare=False)
    code: str | None = field(compare=False)  # Python that reads columns as Q('name')
    columns: tuple[str, ...] = field(compare=False)
    free_names: tuple[str, ...] = field(default=(), compare=False)  # the caller may define these
    calls: tuple[str, ...] = field(default=(), compare=False)  # outermost first

    @property
    def rowwise(self) -> bool:
        """Whether each row's value is sure to depend on that row alone."""
        if "cut" in self.calls and not ({"c", "seq"} & set(self.calls) or "[" in self.label):
            return False  # its breaks come from the data's range
        return all(name in ELEMENTWISE for name in self.calls)

    @classmethod
    def from_column(cls, name: str) -> "Variable":
        if re.fullmatch(PLAIN, name):
            return cls(name, name, None, (name,))
        return cls(f"Q({name!r})", f"`{name}`", None, (name,))

    @classmethod
    def from_expression(cls, text: str, columns: Collection[str]) -> "Variable":
        if re.fullmatch(f"{PLAIN}|`[^`]+`", text):
            return cls.from_column(text.strip("`"))
        code = translate(text, columns)
        code = re.sub(rf"\b(?:np|numpy)\.({'|'.join(ELEMENTWISE)})\(", r"\1(", code)
        nodes = list(ast.walk(ast.parse(code, mode="eval")))
        calls = [(ast.unparse(node.func), node) for node in nodes if isinstance(node, ast.Call)]
        read = [ast.literal_eval(node.args[0]) for name, node in calls if name == "Q"]
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        ours = {"Q"} | (FUNCTIONS.keys() & {name for name, _ in calls})
        key = re.sub(r"\bC\(", "factor(", re.sub(rf"Q\('({PLAIN})'\)", r"\1", code))
        return cls(
            key,
            text,
            code,
            tuple(dict.fromkeys(read)),
            tuple(sorted(names - ours)),
            tuple(name for name, _ in calls if name != "Q"),
        )

    def evaluate(
        self, column: Callable[[str], Any], scope: Mapping[str, Any], state: dict[int, Any]
    ) -> Any:
        """The variable's values. Stateful functions fill `state`, or follow it if it is full."""
        if self.code is None:
            return column(self.columns[0])
        order = itertools.count()

        def remembering(function: Any) -> Any:
            if not is_stateful(function):
                return function
            return lambda *args, **kwargs: function(
                *args, _state=state.setdefault(next(order), {}), **kwargs
            )

        code = compiled(self.code)
        known = {**FUNCTIONS, **scope}
        namespace = {name: remembering(known[name]) for name in code.co_names if name in known}
        namespace |= {
            "Q": column,
            "_functions": functions,
            "_factors": factors,
            "_operator": operator,
        }
        return eval(code, {"__builtins__": builtins, **namespace})
