"""Small changes to a function's source, each a slip that a student might make."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
#: Each name is tried in place of the others in its group.
_CONFUSED = [
    ("min", "max"),
    ("idxmin", "idxmax"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("nsmallest", "nlargest"),
    ("head", "tail"),
    ("any", "all"),
    ("sum", "mean", "median"),
    ("std", "var"),
    ("floor", "ceil"),
    ("log", "log10"),
    ("sqrt", "square", "abs"),
    ("iloc", "loc"),
    ("aic", "bic"),
    ("rsquared", "rsquared_adj"),
    ("nobs", "df_resid"),
    ("ssr", "ess", "mse_resid"),
]
#: The option that turns each of these functions round, and its value.
_REVERSED = {
    "sorted": ("reverse", True),
    "sort": ("reverse", True),
    "sort_values": ("ascending", False),
}


@dataclass(frozen=True)
class Mutation:
    """A changed copy of a function. ``line`` is the number of the line that was changed."""

    function: ast.FunctionDef
    line: int
    description: str


def mutations(function: ast.FunctionDef) -> Iterator[Mutation]:
    """Each distinct copy of the function with one change in its body."""
    original = ast.unparse(function)
    seen = {original}
    for statement in function.body:
        for node in ast.walk(statement):
            if not isinstance(node, ast.expr | ast.stmt):
                continue
            for replacement in _replacements(node, function):
                # deepcopy takes the replacement to be the copy of the node.
                changed = copy.deepcopy(function, {id(node): copy.deepcopy(replacement)})
                text = ast.unparse(ast.fix_missing_locations(changed))
                if text not in seen:
                    seen.add(text)
                    yield Mutation(
                        changed, node.lineno, _describe(node, replacement, original, text)
                    )


def _describe(node: ast.AST, replacement: ast.AST, original: str, changed: str) -> str:
    """The change, in words that can follow "a function that"."""
    match node, replacement:
        case _, ast.Pass():
            return f"leaves out `{ast.unparse(node)}`"
        case ast.For(body=old) | ast.While(body=old), ast.For(body=new) | ast.While(body=new):
            if len(new) > len(old):
                return f"returns inside the loop `{ast.unparse(node).splitlines()[0]}`"
    pairs = zip([*original.splitlines(), ""], [*changed.splitlines(), ""], strict=False)
    before, after = next(pair for pair in pairs if pair[0] != pair[1])
    return f"has `{after.strip()}` in place of `{before.strip()}`"


def _replacements(node: ast.expr | ast.stmt, function: ast.FunctionDef) -> Iterator[ast.AST]:
    if isinstance(node, ast.stmt):
        yield from _changed_statements(node, function)
    elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield from _other_operators(node)
        yield from _other_names(node, function)
        yield from _off_by_one(node)
        yield from _parts(node)
        yield from _reversed_sorts(node)


def _other_operators(node: ast.expr | ast.stmt) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            for other in _OPERATORS.get(type(op), ()):
                yield _with(node, op=other())
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in _OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])


def _other_names(node: ast.expr, function: ast.FunctionDef) -> Iterator[ast.AST]:
    match node:
        case ast.Name(name) if name in (variables := _variables(function)):
            yield from (_with(node, id=other) for other in variables)
        case ast.Name(name):
            yield from (_with(node, id=other) for other in _confused_with(name))
        case ast.Attribute(attr=name):
            yield from (_with(node, attr=other) for other in _confused_with(name))


def _off_by_one(node: ast.expr) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(value * 2), ast.Constant(value / 2))
        case ast.Call(func=ast.Name("len")):
            yield from _neighbours(node)
        case ast.Call(func=ast.Name("range") | ast.Attribute(attr="arange"), args=[*start, stop]):
            for other in _neighbours(stop):
                yield _with(node, args=[*start, other])
            for other in _neighbours(start[0]) if start else [ast.Constant(1)]:
                yield _with(node, args=[other, *start[1:], stop])
        case ast.Slice(lower, upper):
            yield _with(node, lower=upper, upper=lower)
            for other in _neighbours(lower) if lower else [ast.Constant(1)]:
                yield _with(node, lower=other)
            for other in _neighbours(upper) if upper else [ast.Constant(-1)]:
                yield _with(node, upper=other)


def _parts(node: ast.expr) -> Iterator[ast.AST]:
    """The expression with one of its operations forgotten, or its parts in the wrong order."""
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            yield from values
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.UnaryOp(operand=part) | ast.Subscript(value=ast.Attribute(part, "iloc" | "loc")):
            yield part
        case ast.Subscript(value=part):
            yield part
        case ast.Call(func=func, args=args, keywords=keywords):
            if len(args) == 1:
                yield args[0]
            if isinstance(func, ast.Attribute):
                yield func.value
            for keyword in keywords:
                yield _with(node, keywords=[k for k in keywords if k is not keyword])
        case ast.Tuple(elts=[first, second]) | ast.List(elts=[first, second]):
            yield _with(node, elts=[second, first])


def _reversed_sorts(node: ast.expr) -> Iterator[ast.AST]:
    match node:
        case ast.Call(func=ast.Attribute(ast.Name("np" | "numpy"), "sort" | "argsort")):
            yield ast.Subscript(node, ast.Slice(step=ast.Constant(-1)), ast.Load())
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)) if name in _REVERSED:
            option, value = _REVERSED[name]
            if all(keyword.arg != option for keyword in node.keywords):
                yield _with(
                    node, keywords=[*node.keywords, ast.keyword(option, ast.Constant(value))]
                )


def _changed_statements(node: ast.stmt, function: ast.FunctionDef) -> Iterator[ast.AST]:
    yield from _other_operators(node)
    match node:
        case ast.Expr(ast.Constant()):
            return  # a docstring
        case ast.Expr() | ast.Assign() | ast.AugAssign() | ast.Continue():
            yield ast.Pass()
        case ast.Break():
            yield from (ast.Pass(), ast.Continue())
        case ast.If():
            yield from (_with(node, test=ast.Constant(value)) for value in (True, False))
        case ast.While(test=ast.Name() as items):
            yield _with(node, test=ast.parse(f"len({items.id}) > 1", mode="eval").body)
        case ast.For(iter=items):
            for part in ("1:", ":-1"):
                shorter = ast.parse(f"list({ast.unparse(items)})[{part}]", mode="eval")
                yield _with(node, iter=shorter.body)
    if isinstance(node, ast.For | ast.While) and isinstance(last := function.body[-1], ast.Return):
        yield _with(node, body=[*node.body, last])  # the return, indented too far


def _variables(function: ast.FunctionDef) -> list[str]:
    """The names of the function's parameters, and those that it sets."""
    names = set()
    for node in ast.walk(function):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                names.add(name)
    return sorted(names)


def _confused_with(name: str) -> tuple[str, ...]:
    return next((group for group in _CONFUSED if name in group), ())


def _neighbours(node: ast.expr) -> list[ast.expr]:
    return [ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub())]


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    """A copy of the node, with some fields replaced."""
    changed = copy.copy(node)
    for name, value in fields.items():
        setattr(changed, name, value)
    return changed
