"""written.html: the page on which answers are marked by hand.

It is one file. ``marking_index`` lists what there is to mark, which the page reads as it opens.
``marking_work`` gives each student's work, which the page reads only when it is shown.
"""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from whichmodel.grading.marks import read_marks
from whichmodel.grading.pages.marking_index import Index
from whichmodel.grading.pages.marking_seats import take_seats
from whichmodel.grading.pages.marking_work import WorkBlocks, json_block
from whichmodel.grading.pages.templating import TEMPLATES
from whichmodel.grading.records import Store
from whichmodel.grading.standing import Standing

#: In templates/marking. They are joined into one script, and each uses only those before it.
SCRIPTS = (
    "page.js",
    "storage.js",
    "rows.js",
    "marks.js",
    "comments.js",
    "csv.js",
    "names.js",
    "queue.js",
    "notebook.js",
    "work.js",
    "actions.js",
    "panel.js",
    "list.js",
    "main.js",
)


def write_marking_page(path: Path, standing: Standing, store: Store) -> None:
    """Write the page, a student at a time. The marks files are those in the same folder."""
    results = [result for result in standing.results if result.status != "ignored"]
    seats = take_seats(path.with_name("marking.json"), results)
    index = Index(standing, read_marks(path.parent, standing.assignment), seats)

    def blocks() -> Iterator[Markup]:
        work = WorkBlocks(standing.assignment, store)
        for result in sorted(results, key=seats.code):
            if index.add(result):
                yield from work.blocks(seats.code(result), result)
        yield json_block("index", index.content())

    script = '"use strict";\n' + "\n".join(map(_source, SCRIPTS))
    style = _source("style.css")
    page = TEMPLATES.get_template("written.html").generate(
        title=standing.assignment.title,
        blocks=blocks(),
        script=Markup(script),
        script_hash=_hash(script),
        style=Markup(style),
        style_hash=_hash(style),
    )
    draft = path.with_suffix(".part")
    with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        stream.writelines(page)
    draft.replace(path)


def _source(name: str) -> str:
    return (files("whichmodel.grading") / "templates/marking" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    """How a content security policy names the one script, or style, that it allows."""
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
