"""Reading a solution notebook, and making the cells that students get in its place.

Notebooks are plain dictionaries here, since a student's install has no nbformat.
"""

import ast
import copy
import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from .key import Question
from .kinds import Figure, Function

Cell = dict[str, Any]

_MAGIC = re.compile(r"^(\s*)[%!](?![= ]).*$", re.MULTILINE)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read(path: Path) -> dict[str, Any]:
    """A notebook file."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise ValueError(f"{path} is not a notebook: it has no cells.")
    return content


def source(cell: Cell) -> str:
    """A cell's text."""
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    """A cell's tags, in lower case."""
    return {tag.strip().casefold() for tag in cell.get("metadata", {}).get("tags", [])}


def role(cell: Cell) -> str:
    """``key``, ``given`` or ``solution``. Untagged code is withheld, so a slip leaks nothing."""
    default = "given" if cell["cell_type"] == "markdown" else "solution"
    return next((tag for tag in ("key", "solution", "given") if tag in tags(cell)), default)


def python(cell: Cell) -> str:
    """A code cell's text, with IPython's own lines taken out."""
    return _MAGIC.sub(r"\1pass", source(cell))


def bindings(cell: Cell) -> dict[str, ast.AST]:
    """The top-level names that a cell sets, each with the node that sets it."""
    if cell["cell_type"] != "code":
        return {}
    try:
        pending: list[ast.AST] = [ast.parse(python(cell))]
    except SyntaxError as error:
        raise ValueError(f"The cell that starts {_opening(cell)} has an error: {error}") from None
    found: dict[str, ast.AST] = {}
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found[node.id] = node
        elif not isinstance(node, ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return found


def hand_out(
    solution: Iterable[Cell], questions: Mapping[str, Question], *, graded: bool
) -> list[Cell]:
    """What students get: the given cells, and a stub and a check for each answer."""
    result: list[Cell] = []
    waiting = {name: question for name, question in questions.items() if question.has_variable}
    variables = set(waiting)
    for cell in solution:
        bound = bindings(cell) if role(cell) != "key" else {}
        if role(cell) == "given":
            if answers := bound.keys() & variables:
                raise ValueError(
                    f"The cell that starts {_opening(cell)} is tagged 'given', so students would "
                    f"see it, but it sets the answer {', '.join(sorted(answers))}. Remove the tag."
                )
            result.append(_cleaned(cell))
            continue
        for name in [name for name in waiting if name in bound]:
            question = waiting.pop(name)
            worth = f"*{question.points:g} point{'s' * (question.points != 1)}*" if graded else ""
            if text := "\n\n".join(filter(None, [options(question), hints(question), worth])):
                result.append(markdown(text))
            result += [code(stub(question, bound[name])), code(f'check("{name}")')]
    if waiting:
        raise ValueError(f"No cell of the solution sets {', '.join(waiting)}, as the key requires.")
    return result


def options(question: Question) -> str:
    """A multiple-choice question's options, as a list."""
    pairs = zip(ascii_lowercase, question.options, strict=False)
    return "\n".join(f"- **({letter})** {text}" for letter, (text, _) in pairs)


def hints(question: Question) -> str:
    """A question's hints, each folded."""
    return "\n\n".join(
        f"<details><summary>{'Another hint' if i else 'Hint'}</summary>\n\n{hint}\n\n</details>"
        for i, hint in enumerate(question.hints)
    )


def markdown(text: str, **metadata: Any) -> Cell:
    """A new Markdown cell."""
    return {"cell_type": "markdown", "metadata": metadata, "source": text}


def code(text: str, **metadata: Any) -> Cell:
    """A new code cell."""
    return markdown(text, **metadata) | {
        "cell_type": "code",
        "execution_count": None,
        "outputs": [],
    }


def notebook(cells: Iterable[Cell]) -> dict[str, Any]:
    """A notebook of these cells, numbered afresh."""
    return {
        "cells": [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)],
        "metadata": {"kernelspec": dict(_KERNEL), "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _cleaned(cell: Cell) -> Cell:
    """The cell without its outputs, or the metadata in which editors keep copies of them."""
    if cell["cell_type"] == "code":
        return code(source(cell))
    pictures = {"attachments": copy.deepcopy(cell["attachments"])} if "attachments" in cell else {}
    return markdown(source(cell)) | pictures


def stub(question: Question, node: ast.AST) -> str:
    name = question.name
    if isinstance(question.kind, Function):
        if not isinstance(node, ast.FunctionDef):
            raise ValueError(
                f"Define {name} with def in the solution: students get its first line."
            )
        docstring = ast.get_docstring(node)
        body = (f'"""{docstring}"""\n' if docstring else "") + "return ..."
        return f"def {name}({ast.unparse(node.args)}):\n{textwrap.indent(body, '    ')}"
    if isinstance(question.kind, Figure):
        return f"{name} = ...  # a figure"
    if question.written:
        return f'{name} = r"""\n...\n"""'
    return f'{name} = "..."  # a letter' if question.options else f"{name} = ..."


def _opening(cell: Cell) -> str:
    return repr(source(cell).strip().partition("\n")[0][:60])
