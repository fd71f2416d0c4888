"""Split a cell into its top-level statements, and find the names that each reads and changes."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

MAX_SALVAGED_LINES = 200

_WRAPPER = re.compile(r"\A\s*%%(time|capture)\b.*")  # cell magics that only run their body
_CHANGES_ANY = re.compile(r"\b(exec|globals)\(|run_line_magic\('(run|load|store|time)'")
_ONLY_SHOW = ("print", "display", "Image", "check", "help", "open", "get_ipython")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    """``changes`` errs on the side of too many names, and ``binds`` has those assigned outright."""

    code: str
    reads: list[str] = field(default_factory=list)
    binds: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    changes_any: bool = False
    imports: bool = False


def split(cell: str, to_python: Callable[[str], str]) -> list[Statement]:
    """``to_python`` rewrites IPython's syntax.

    A cell with a syntax error fails before any of it runs. So it becomes a statement that raises
    the error, and then whichever of its statements can be parsed.
    """
    cell = _WRAPPER.sub("", cell)
    if not isinstance(whole := _parse(cell, to_python), str):
        return whole
    starts_a_piece = r"\n(?=[^\s)\]}])(?!(?:else|elif|except|finally)\b)"
    pieces = re.split(starts_a_piece, cell) if cell.count("\n") < MAX_SALVAGED_LINES else [cell]
    salvaged: list[Statement] = []
    lost: list[str] = []
    while pieces:
        for length in range(1, len(pieces) + 1):
            if not isinstance(found := _parse("\n".join(pieces[:length]), to_python), str):
                salvaged += found
                break
        else:
            length = 1
            lost += re.findall(r"(?m)(?:^\s*def\s+|^\s*(?=\w+\s*=))(\w+)", pieces[0])
        del pieces[:length]
    return [Statement(f"raise SyntaxError({whole!r})", binds=lost, changes=lost), *salvaged]


def _parse(text: str, to_python: Callable[[str], str]) -> list[Statement] | str:
    """The statements, or what is wrong with the text."""
    try:
        body = ast.parse(to_python(text)).body
        return [_describe(part) for node in body for part in _one_import_each(node)]
    except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
        return str(error).replace("<unknown>, ", "")


def _one_import_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """So that a missing package does not take those on the same line with it."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single


def _describe(statement: ast.stmt) -> Statement:
    reads, binds, altered = set(), set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()):
                reads.add(name)
            case ast.Name(name):
                binds.add(name)
            case ast.alias(name, alias):
                binds.add(alias or name.partition(".")[0])
            case ast.AugAssign(target):
                reads.add(_root(target))
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                altered.add(_root(node))
            case ast.Expr(ast.Call(ast.Name(name), arguments)) if name not in _ONLY_SHOW:
                altered.update(map(_root, arguments))
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                altered.add(_root(method))
            case _ if isinstance(node, _DEFINITIONS):
                binds.add(node.name)
    if isinstance(statement, _DEFINITIONS):  # its other names are its own
        reads -= binds | {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        binds, altered = {statement.name}, set()
    code = ast.unparse(statement)
    return Statement(
        code,
        reads=sorted(reads),
        binds=sorted(binds),
        changes=sorted((binds | altered) - {"", *_ONLY_SHOW}),
        changes_any=bool(_CHANGES_ANY.search(code)),
        imports=isinstance(statement, ast.Import | ast.ImportFrom),
    )


def _root(node: ast.AST) -> str:
    """The ``a`` of ``a.b[c]``."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
