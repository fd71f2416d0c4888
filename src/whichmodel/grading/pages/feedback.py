"""A page of feedback for each piece of work, and the zip that the platform takes back."""

import io
import json
import re
import zipfile
from pathlib import Path, PurePosixPath
from string import ascii_lowercase
from typing import Any

from bs4 import BeautifulSoup

from whichmodel.exercises import Question, cells
from whichmodel.exercises.kinds import Figure
from whichmodel.grading.pages.templating import markdown, render
from whichmodel.grading.results import ALL, Result
from whichmodel.grading.standing import Standing

#: What opens a prompt with its number, which the heading has already.
_NUMBERED = r"^\**{}[.):]\**\s*"


def write_feedback(out: Path, standing: Standing) -> None:
    assignment, folder = standing.assignment, out / "feedback"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.html"):
        stale.unlink()
    numbers, wording = assignment.numbers(), {}
    for name, prompt in assignment.prompts().items():
        prompt = prompt.removesuffix(cells.options(assignment.key.questions[name]))
        wording[name] = markdown(re.sub(_NUMBERED.format(re.escape(numbers[name])), "", prompt))
    shared = {"assignment": assignment, "numbers": numbers, "wording": wording, "ALL": ALL}
    shared |= {"rubrics": standing.rubrics, "in_words": _in_words}
    pages: set[str] = set()
    entries: set[str] = set()
    with zipfile.ZipFile(out / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for result in standing.results:
            by_file = result.handle == result.submission.file
            stem = (
                (result.student or PurePosixPath(result.handle).stem) if by_file else result.handle
            )
            result.page = _unused(re.sub(r"[^a-z0-9]+", "-", stem.lower())[:60].strip("-"), pages)
            values = shared | {"result": result}
            page = render("feedback.html", **values)
            (folder / result.page).write_bytes(page)
            if result.status != "ignored" and (entry := _entry(result, page, values, entries)):
                archive.writestr(*entry)


def _in_words(question: Question, answer: str) -> str:
    """An answer as the student would know it: a chosen option has its text."""
    if isinstance(question.kind, Figure):
        return "the figure in your notebook"
    options = dict(zip(ascii_lowercase, question.options, strict=False))
    return f"({answer}) {options[answer][0]}" if answer in options else answer


def _entry(
    result: Result, page: bytes, values: dict[str, Any], taken: set[str]
) -> tuple[str, bytes | str] | None:
    """The feedback, named as the platform wants it."""
    submission = result.submission
    if submission.platform == "Moodle":
        name = submission.name.replace("_", " ").lstrip(".~")  # or Moodle takes the file as hidden
        return _unused(f"{name}_{submission.owner}_assignsubmission_file_feedback", taken), page
    if submission.platform != "Canvas":
        return result.page, page
    # Canvas gives a returned file the name of the one handed in, so it has to open as that.
    upload = PurePosixPath(submission.upload)
    if upload.name in taken:
        return None
    taken.add(upload.name)
    match upload.suffix.lower():
        case ".zip":
            with io.BytesIO() as content:
                with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as inner:
                    inner.writestr("feedback.html", page)
                return upload.name, content.getvalue()
        case ".html" | ".htm":
            return upload.name, page
        case ".txt" | ".py" | ".md" | ".json" | "":
            text = BeautifulSoup(render("marks.html", **values), "html.parser").get_text()
            return upload.name, re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
        case ".ipynb":
            return upload.name, _as_notebook(render("marks.html", **values).decode())
    return None


def _unused(stem: str, taken: set[str]) -> str:
    name, copy = f"{stem or 'unnamed'}.html", 1
    while name in taken:
        copy += 1
        name = f"{stem or 'unnamed'}-{copy}.html"
    taken.add(name)
    return name


def _as_notebook(html: str) -> str:
    """With no blank line in it, the HTML is one block, within which Markdown changes nothing."""
    source = "\n".join(line or "&#32;" for line in map(str.rstrip, html.splitlines()))
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
