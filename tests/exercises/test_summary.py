"""The summary that ends a practice notebook, and the sections that it names."""

import re
from pathlib import Path

import pytest

from whichmodel.exercises import Key, Mistake, cells, load_practice
from whichmodel.exercises.feedback import PracticeChecks

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SETS = sorted((NOTEBOOKS / "exercises").glob("[0-9]*.ipynb"))


def headings(chapter):
    texts = [cells.source(c) for c in cells.read(chapter)["cells"] if c["cell_type"] == "markdown"]
    prose = re.sub(r"(?ms)^```.*?^```", "", "\n".join(texts))
    return set(re.findall(r"(?m)^#{2,} +(.+?) *$", prose))


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_each_section_is_a_heading_of_the_chapter(path):
    sections = {question.section for question in load_practice(path).key.questions.values()}
    known = headings(NOTEBOOKS / path.name)
    assert known and sections <= known


def test_the_summary_says_what_is_right_what_is_left_and_what_to_reread():
    key = Key()

    @key.number("slipped", section="Logs")
    def _():
        yield 1.5
        yield Mistake("log_base_10", 2.5)

    key.number("followed", section="Powers")(lambda slipped: slipped**2)
    key.number("fine", section="Sums")(lambda: 3)
    key.number("empty", section="Logs")(lambda: 4)
    key.written("essay", {"Clear": 1}, section="Reports")
    namespace = {"slipped": 2.5, "followed": 6.25, "fine": 3, "essay": "Words."}
    namespace["check"] = PracticeChecks(key)
    last = cells.source(load_practice(SETS[0]).student_copy()["cells"][-1])
    assert eval(last, namespace).message.splitlines() == [
        "1 of the 4 answers that can be checked are right.",
        "Right: `fine`",
        "Right, given an earlier slip: `followed`",
        "To judge yourself: `essay`",
        "Not answered: `empty`",
        "To try again: `slipped`",
        "In the chapter, reread:",
        "- “Logs”, for `slipped`, `empty`",
    ]
