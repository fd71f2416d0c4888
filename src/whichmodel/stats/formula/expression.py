"""An R expression, rewritten as Python that means the same."""

import ast
import keyword
import re
from collections.abc import Collection
from functools import lru_cache, partial
from types import CodeType

MAX_DEPTH = 200  # of operations within operations, well inside Python's limit on recursion
PLAIN = r"(?:[^\W\d]|\.[^\W\d])[\w.]*"
_WORD = re.compile(
    rf"""(?P<text>Q\((?:"[^"]*"|'[^']*')\)|"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`"""
    rf"""|(?<![\w.)\]])(?P<name>{PLAIN})(?P<callee>(?=\s*(?:\(|=(?!=))))?"""
    r"""|(?<![\w.])(?P<start>-?\d+):(?P<end>\d+)(?![^(]*[]}])"""  # not in a slice or a dict
    r"""|(?P<sign>\^|%%|%/%|%in%|&&?|\|\|?|!(?!=))"""
)
# Swapped in the text and not in the syntax tree, because Python's ^, & and | bind differently.
_R_SIGNS = {"^": "**", "%%": "%", "%/%": "//", "%in%": "@", "!": " not "}
_R_SIGNS |= {"&": " and ", "&&": " and ", "|": " or ", "||": " or "}
_R_NAMES = {"as.factor": "factor", "as.ordered": "ordered", "from": "start"}
_R_NAMES |= {
    n: n.replace(".", "_") for n in ["na.rm", "include.lowest", "length.out", "Boundary.knots"]
}


def translate(text: str, columns: Collection[str]) -> str:
    """Python for `text`, in a standard spelling. It reads columns as Q('name')."""
    try:
        tree = _parsed(_WORD.sub(partial(_to_python, columns), text).strip())
    except (RecursionError, MemoryError):  # how Python's parser gives up
        raise _too_long(text) from None
    except SyntaxError:
        advice = "Put a name that has spaces or signs in `backticks`."
        if "$" in text:
            advice = "Name a column alone, without its table and $."
        raise ValueError(f"Cannot read {text!r} in the formula. {advice}") from None
    if _depth(tree) > MAX_DEPTH:
        raise _too_long(text)
    return ast.unparse(_BindTighter().visit(tree) if re.search("%(/|in)?%", text) else tree)


def _depth(tree: ast.expr) -> int:
    depth, nodes = 0, list[ast.AST]([tree])
    while nodes := [child for node in nodes for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth - 3  # those within a call and a column's name are not operations


def _too_long(text: str) -> ValueError:
    return ValueError(
        f"{text[:30]}... chains more than {MAX_DEPTH} operations, the limit. Compute it as a "
        "column of the data; for a long sum, use data[columns].sum(axis=1, skipna=False)."
    )


def _to_python(columns: Collection[str], word: re.Match[str]) -> str:
    if word["sign"]:
        return _R_SIGNS[word["sign"]]
    if word["text"]:
        return word["text"]
    if word["start"]:
        return f"seq({word['start']}, {word['end']})"
    if word["quoted"]:
        return f"Q({word['quoted']!r})"
    name = word["name"]
    if word["callee"] is None and name in columns:
        return f"Q({name!r})"
    if name in _R_NAMES:
        return _R_NAMES[name]
    for dot in reversed([i for i, sign in enumerate(name) if sign == "."]):
        if name[:dot] in columns and name[:dot] != "np":  # a method, as in x.clip(0, 1)
            return f"Q({name[:dot]!r}){name[dot:]}"
    # Python cannot spell as.numeric or is.na.
    return name.replace(".", "_") if keyword.iskeyword(name.partition(".")[0]) else name


class _BindTighter(ast.NodeTransformer):
    """R's %% and its kin bind more tightly than * and /: a * b %% c is a * (b %% c)."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        left, special = node.left, isinstance(node.op, ast.Mod | ast.FloorDiv | ast.MatMult)
        unbracketed = left.col_offset == node.col_offset
        if (
            special
            and unbracketed
            and isinstance(left, ast.BinOp)
            and isinstance(left.op, ast.Mult | ast.Div)
        ):
            left.right = ast.BinOp(left.right, node.op, node.right)
            return left
        return node


class _AsInR(ast.NodeTransformer):
    """Logic works row by row and keeps missing values; truth values count as 0 and 1."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        sign = " & " if isinstance(node.op, ast.And) else " | "
        return _parsed(sign.join(self._truth(value) for value in node.values))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Not | ast.Invert):
            return _parsed(f"~{self._truth(node.operand)}")
        return ast.UnaryOp(node.op, self._number(node.operand))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if isinstance(node.op, ast.MatMult):
            return _parsed(f"_factors.within({self._text(node.left)}, {self._text(node.right)})")
        left, right = self._number(node.left), self._number(node.right)
        if isinstance(node.op, ast.Pow):
            return ast.Call(_parsed("_functions.power"), [left, right], [])
        return ast.BinOp(left, node.op, right)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.value, ast.Call) and not isinstance(node.slice, ast.Compare):
            raise ValueError(
                "R counts positions from 1 and Python from 0, so write the value itself"
            )
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        names = {"Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"}
        name = names.get(type(node.ops[0]).__name__)
        if name is None or len(node.ops) > 1:
            return self.generic_visit(node)
        sides = f"{self._text(node.left)}, {self._text(node.comparators[0])}"
        return _parsed(f"_functions.compared(_operator.{name}, {sides})")

    def _text(self, node: ast.expr) -> str:
        return ast.unparse(self.visit(node))

    def _truth(self, node: ast.expr) -> str:
        return f"_functions.as_logical({self._text(node)})"

    def _number(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            return self.visit(node)  # arithmetic gives a number already
        return ast.Call(_parsed("_functions.as_number"), [self.visit(node)], [])


def _parsed(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


@lru_cache(maxsize=1024)
def compiled(code: str) -> CodeType:
    return compile(ast.unparse(_AsInR().visit(_parsed(code))), "<formula>", "eval")
