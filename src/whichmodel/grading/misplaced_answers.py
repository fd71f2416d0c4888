"""Written answers and figures that missed their variable, and are still for a person to mark."""

import ast
import re

from whichmodel.exercises import Mark, Question
from whichmodel.exercises.kinds import Written
from whichmodel.exercises.kinds.words import MAX_WRITTEN
from whichmodel.grading.layout import Layout, assigns
from whichmodel.grading.notebooks import Cell, words
from whichmodel.grading.running.execute import Run

NO_TEXT = "[The variable held no text. This is from the notebook's cells.]"
NO_FIGURE = "[The variable held no figure. This is from the notebook's cells.]"
MORE_TEXT = "[This is in the notebook's cells too.]"
SENTENCES = 15  # words that make a text an answer, and not a pointer to one or a remark on it
ESSAY = 40  # words that make a text worth reading wherever it stands

_THREE_WORDS = re.compile(r"(?<!\S)(?:\w\S{0,40}\s+){2}\w")  # which no formula or path has


def with_misplaced(
    mark: Mark, question: Question, layout: Layout, cells: list[Cell], section: list[int], run: Run
) -> Mark:
    """The mark, with whatever else the student wrote for this question in its answer."""
    name, given = question.name, mark.points is None
    if not isinstance(question.kind, Written):
        texts = [] if given else [cells[i].source for i in section if layout.added(cells[i])]
        parts = [NO_FIGURE, *texts]
    elif given:
        least = SENTENCES if _length(mark.answer) >= SENTENCES else 0
        found = (text for index in section for text in _prose(layout, cells[index]))
        texts = [t for t in found if _length(t) >= least and words(t) not in words(mark.answer)]
        parts = [mark.answer, MORE_TEXT, *texts]
    else:
        tried = {place.cell for place in [*run.failures, *run.setters.get(name, [])]}
        own = [cells[i] for i in section if i in tried and assigns(cells[i], name)]
        whole = [cell.source for cell in own if not layout.is_stub(cell)]
        rest = _anywhere(layout, cells, section)
        texts = whole + [text for text in rest if not any(text in cell for cell in whole)]
        parts = [NO_TEXT, *texts]
    if not texts:
        return mark
    answer = "\n\n".join(parts)[:MAX_WRITTEN].encode(errors="replace").decode()
    return Mark(None, question.points, "written", "Awaiting its mark.", answer)


def _anywhere(layout: Layout, cells: list[Cell], section: list[int]) -> list[str]:
    """The prose in the question's cells or after the last answer, and any long text elsewhere."""
    answers = [i for i, cell in enumerate(cells) if any(assigns(cell, n) for n in layout.names)]
    found = []
    for index, cell in enumerate(cells):
        if index in section or index > max(answers, default=-1) or not (section or cell.code):
            found += _prose(layout, cell)
        elif not (cell.code and re.search(r"(?m)^\s*[^#\s]", cell.source)):  # text, or all comment
            found += [text for text in _prose(layout, cell) if _length(text) >= ESSAY]
    return found


def _prose(layout: Layout, cell: Cell) -> list[str]:
    """A text cell's new lines, or a code cell's comments and strings. All, if it is not Python."""
    if not (added := layout.added(cell)):
        return []
    if not cell.code:
        return [re.sub(r"!\[[^\[\]]*\]\([^()]*\)", "[a picture]", added)]
    try:
        nodes = list(ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", cell.source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [cell.source]
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    outside_strings = [line for line in added.splitlines() if not any(line in t for t in texts)]
    texts.append("\n".join(re.findall(r"#+ ?(.*)", "\n".join(outside_strings))))
    return [text.strip() for text in texts if _THREE_WORDS.search(text) or _unspaced(text) >= 3]


def _length(text: str) -> int:
    return max(len(text.split()), _unspaced(text))


def _unspaced(text: str) -> int:
    """About how many words there are, in a script such as Chinese or Thai."""
    return len(re.findall("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]", text)) // 3
