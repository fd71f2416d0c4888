"""written.html: the page on which answers are marked by hand."""

from pathlib import Path

from whichmodel.grading.records import Store
from whichmodel.grading.standing import Standing


def write_marking_page(path: Path, standing: Standing, store: Store) -> None:
    path.write_text("", encoding="utf-8")
