"""Comparing a chapter's stored outputs with the ledger.

A cell's ``ledger`` metadata ties it to entries: it says which model each row shows, and under
which label each quantity stands. It holds no values. ``data/ledger/README.md`` gives the forms.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ..stats.formula import Formula, parse
from .ledger import Entry, read_ledger
from .notebook import chapter_number, name_cell, read_notebook
from .outputs import Reading, readings

_OPTIONS = {"model", "rows", "drop_from", "none", "table"}


@dataclass
class Comparison:
    """What a chapter shows for each of its entries, and what is wrong."""

    entries: list[Entry]
    shown: dict[Entry, str] = field(default_factory=dict)
    faults: list[tuple[Entry | None, str]] = field(default_factory=list)

    def faults_of(self, entry: Entry | None) -> list[str]:
        return [message for about, message in self.faults if about is entry]


def compare_chapter(path: Path) -> Comparison:
    """Look up each of the chapter's entries in the cells that are tied to it."""
    notebook = read_notebook(path)
    ledger = read_ledger(path.resolve().parent.parent)
    result = Comparison([entry for entry in ledger if entry.chapter == chapter_number(path)])
    for cell in notebook.cells:
        if not (ties := cell.metadata.get("ledger")):
            continue
        where, on_show = name_cell(notebook, cell), readings(cell)
        for tie in ties if isinstance(ties, list) else [ties]:
            try:
                places = _places(tie, result.entries)
            except ValueError as error:
                result.faults.append((None, f"{where}: {error}"))
                continue
            table = [r for r in on_show if tie.get("table") in (None, r.table)]
            for entry, labels in places:
                shown, fault = _look_up(entry, labels, table)
                result.shown.setdefault(entry, shown)
                if fault:
                    result.faults.append((entry, f"{where} {fault}. The ledger has {entry}."))
    for entry in result.entries:
        if entry not in result.shown:
            message = (
                f"No cell is tied to the ledger's {entry}. If you cut it from the chapter, delete "
                f"it from {entry.file} too. Otherwise data/ledger/README.md says how to tie one."
            )
            result.faults.append((entry, message))
    return result


def _places(tie: Any, entries: list[Entry]) -> list[tuple[Entry, list[str]]]:
    """The entries that a tie covers, each with the labels at which it must stand."""
    if not isinstance(tie, dict) or len(tie.keys() & {"model", "rows", "drop_from"}) != 1:
        raise ValueError('a tie has one of "model", "rows" and "drop_from", and then quantities.')
    columns = {key: label for key, label in tie.items() if key not in _OPTIONS}
    if not columns or not all(isinstance(label, str) for label in columns.values()):
        raise ValueError('a tie gives the label of each quantity shown, as in "aic": "AIC".')
    rows = list(_rows(tie, entries))
    places: list[tuple[Entry, list[str]]] = []
    for quantity, column in columns.items():
        before = len(places)
        for entry, row in rows:
            kind, _, name = entry.quantity.partition(" ")
            if quantity in (entry.quantity, kind):
                places.append((entry, [row, column, name if quantity == kind else ""]))
        if len(places) == before:
            held = ", ".join(sorted({entry.quantity for entry, _ in rows})) or "nothing"
            raise ValueError(f"the ledger has no {quantity!r} for this tie's models, only {held}.")
    return places


def _rows(tie: dict[str, Any], entries: list[Entry]) -> Iterator[tuple[Entry, str]]:
    """The entries of the tie's models, each with its row's label."""
    if "drop_from" in tie:
        full = _parse(tie["drop_from"])
        response, terms = _identity(full)
        for entry in entries:
            for term in full.terms:
                if _identity(_parse(entry.formula)) == (response, terms - {term.key}):
                    yield entry, term.label
        rows = {tie["none"]: tie["drop_from"]} if "none" in tie else {}
    else:
        rows = tie.get("rows", {"": tie.get("model")})
    if not isinstance(rows, dict) or not all(isinstance(m, str) for m in rows.values()):
        raise ValueError('"model" takes a formula, and "rows" takes {"label": "formula", ...}.')
    for label, model in rows.items():
        matches = [entry for entry in entries if _is(entry, model)]
        if not matches:
            raise ValueError(
                f"this chapter's ledger has no model {model!r}. An entry belongs to the notebook "
                "whose file name starts with its `chapter` number: if you renamed the file, "
                "change that too. If you cut the model, remove it from the cell's ledger metadata."
            )
        yield from ((entry, label) for entry in matches)


def _is(entry: Entry, model: str) -> bool:
    if "name" in entry.model or "~" not in model:
        return entry.model.get("name") == model
    return _identity(_parse(entry.formula)) == _identity(_parse(model))


@cache
def _parse(formula: str) -> Formula:
    return parse(formula)


def _identity(formula: Formula) -> tuple[str, frozenset[Any]]:
    return "".join(formula.response.split()), frozenset(term.key for term in formula.terms)


def _look_up(entry: Entry, labels: list[str], on_show: list[Reading]) -> tuple[str, str | None]:
    """The value at these labels, and its fault. Every value there must be right."""
    labels = [label for label in labels if label]
    place = " and ".join(map(repr, labels)) or "no label"
    found = on_show
    for label in map(_plain, labels):
        # A whole name inside a longer label will do (`age` in `- age`, not in `age:gender`),
        # unless some value bears the label itself.
        inside = re.compile(rf"(?<![\w.:(\[]){re.escape(label)}(?![\w\[(^]|[.:]\S)")
        exact = [r for r in found if label in map(_plain, r.labels)]
        found = exact or [r for r in found if any(inside.search(_plain(x)) for x in r.labels)]
    if not found:
        seen = ", ".join(dict.fromkeys(repr(x) for r in on_show for x in r.labels if x))
        return "", f"shows nothing at {place}; its labels are {seen[:400] or 'none'}"
    for reading in found:
        if fault := entry.fault(reading.text):
            hint = f', where {len(found)} values stand: give closer labels, or a "table" number'
            return reading.text, f"{fault}, at {place}{hint * (len(found) > 1)}"
    return found[0].text, None


def _plain(label: str) -> str:
    """A label without what differs between R's spelling and Python's."""
    label = label.replace("[T.", "[").replace("np.", "").replace("**", "^")
    return " ".join(label.casefold().split())
