"""A notebook that was handed in: its cells, and what the student saw when they last ran them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import nbformat

MAX_CELLS = 2_000
MAX_CODE = 5 * 10**6
MAX_TEXT = 20_000  # characters kept of one output
MAX_PICTURE = 5 * 10**6  # characters of base64
PICTURES = ("image/png", "image/jpeg")

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")


class Output(NamedTuple):
    """``kind`` is "text", "error" or one of ``PICTURES``, whose content is base64."""

    kind: str
    content: str


@dataclass(frozen=True)
class Cell:
    """``count`` says when the student ran it. A text cell's outputs are its pasted pictures."""

    kind: str
    source: str
    count: int | None = None
    outputs: tuple[Output, ...] = ()

    @property
    def code(self) -> bool:
        return self.kind == "code"

    def saved(self, kind: str) -> list[str]:
        return [output.content for output in self.outputs if output.kind == kind]


def read_notebook(content: bytes) -> list[Cell]:
    """The cells, unvalidated: editors break the schema in harmless ways."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        cells = [_cell(cell) for cell in notebook.cells]
    except Exception as error:  # nbformat raises whatever a malformed file happens to cause
        raise ValueError("the file is not a Jupyter notebook, or is damaged") from error
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells if cell.code) > MAX_CODE:
        raise ValueError(f"it has over {MAX_CELLS:,} cells or {MAX_CODE // 10**6} MB of code")
    return cells


def was_run(cells: list[Cell]) -> bool:
    """Whether the notebook was saved with its outputs."""
    return any(cell.outputs for cell in cells if cell.code)


def checked_outputs(pairs: Any) -> tuple[Output, ...]:
    """The well-formed among pairs of kind and content, which a student's code may have forged."""
    outputs = []
    for pair in pairs if isinstance(pairs, list) else []:
        match pair:
            case ["text" | "error" as kind, str(text)]:
                outputs.append(Output(kind, _COLOURS.sub("", text[:MAX_TEXT])))
            case [kind, str(text)] if kind in PICTURES and len(text) <= MAX_PICTURE:
                if _BASE64.fullmatch(text := "".join(text.split())):
                    outputs.append(Output(kind, text))
    return tuple(outputs)


def words(text: str) -> str:
    """A text without the spacing, which editors change."""
    return " ".join(text.split())


def _cell(cell: dict[str, Any]) -> Cell:
    count = cell.get("execution_count")
    bundles = [{"data": data} for data in (cell.get("attachments") or {}).values()]
    pairs = [pair for output in cell.get("outputs") or bundles for pair in _pairs(output)]
    source = "".join(cell.get("source") or "")
    counted = count if isinstance(count, int) else None
    return Cell(str(cell["cell_type"]), source, counted, checked_outputs(pairs))


def _pairs(output: Any) -> Iterator[tuple[str, Any]]:
    """One saved output, as a picture or as text. Its HTML and scripts are never used."""
    match output:
        case {"ename": name}:
            yield "error", f"{name}: {output.get('evalue', '')}"
        case {"text": text}:
            yield "text", _joined(text)
        case {"data": dict(data)}:
            for kind in [kind for kind in (*PICTURES, "text/plain") if kind in data][:1]:
                yield kind.removesuffix("/plain"), _joined(data[kind])


def _joined(lines: Any) -> Any:
    return "".join(map(str, lines)) if isinstance(lines, list) else lines
