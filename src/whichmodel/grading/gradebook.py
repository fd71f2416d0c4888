"""Read the Canvas gradebook or the Moodle grading worksheet that the instructor downloaded.

The layouts follow Canvas's ``lib/gradebook_importer.rb`` and Moodle's
``mod/assign/gradingtable.php``.
"""

import html
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from whichmodel.exercises import Assignment, normalise_id
from whichmodel.grading.tables import ROUNDED, Row, loose_id, number, read_table

_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 12", in any language
_CANVAS_IDS = ("sis login id", "sis user id", "integration id")
_CANVAS_COLUMN = re.compile(r"(.*?)\s*\(\d+\)")


@dataclass(frozen=True)
class Person:
    """One student's row. ``ids`` are the platform's other names for them, the login first."""

    row: Row
    owner: str
    name: str
    ids: tuple[str, ...]
    status: str = ""
    group: str = ""
    locked: bool = False

    @property
    def label(self) -> str:
        return self.ids[0] if self.ids else self.name or self.owner


@dataclass(frozen=True)
class Gradebook:
    platform: str
    header: Row
    rows: list[Row]
    people: list[Person]
    column: int
    maximum: float | None
    by_group: bool = False


def name_words(name: str) -> list[str]:
    """A person's or a group's name, without what Moodle takes out of a folder's name."""
    kept = re.sub(r"""[&<>"`|':\\/]""", "", html.unescape(name)).replace("_", " ")
    return re.sub(r"[.,]", " ", unicodedata.normalize("NFKC", kept)).casefold().split()


def _is_canvas(row: Row) -> bool:
    return {"id", "section"} <= {cell.casefold() for cell in row}


def _is_header(row: Row, below: Row) -> bool:
    if _is_canvas(row) or {"identifier", "grade"} <= {cell.casefold() for cell in row}:
        return True
    # Moodle translates its headers, so they are known by what stands under them.
    named = len(row) >= 6 and all(row) and not _PARTICIPANT.fullmatch(row[0])
    return named and bool(below and _PARTICIPANT.fullmatch(below[0].strip()))


def read_gradebook(
    path: Path, assignment: Assignment, column: str | None, folders: Collection[str] = ()
) -> Gradebook:
    """``folders`` are the names in Moodle's zip, by which a translated Group column is known."""
    wanted = "the header of a Canvas gradebook or a Moodle grading worksheet"
    table = read_table(path, _is_header, wanted)
    header, rows = table.header, table.rows
    try:
        chosen = _named(header, column) if column else None
        if _is_canvas(header):
            chosen = _canvas_column(header, assignment) if chosen is None else chosen
            book = _canvas(header, rows, chosen)
        else:
            book = _moodle(header, rows, chosen, folders)
        if not book.people:
            raise ValueError("it lists no students.")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return book


def _named(header: Row, name: str) -> int:
    """The column with this header. Canvas's "(id)" may be left off."""
    found = [
        index
        for index, cell in enumerate(header)
        if name.strip().casefold() in (cell.casefold(), _title(cell).casefold())
    ]
    if len(found) != 1:
        raise ValueError(f"it has {len(found)} columns named {name!r}: {', '.join(header)}.")
    return found[0]


def _title(cell: str) -> str:
    return found[1] if (found := _CANVAS_COLUMN.fullmatch(cell)) else cell


def _words(title: str) -> list[str]:
    """Both "Homework 01" and "hw1" give hw, 1."""
    words = re.findall(r"\d+|[^\W\d_]+", title.casefold())
    return [word.replace("homework", "hw").lstrip("0") for word in words]


def _canvas_column(header: Row, assignment: Assignment) -> int:
    """The one column that bears the homework's title, or its short title, or its folder's name."""
    ours = [_words(assignment.title), _words(assignment.title.partition(":")[0])]
    numbers = {word for word in ours[1] if word.isdigit()}
    if not numbers or numbers >= {word for word in _words(assignment.name) if word.isdigit()}:
        ours.append(_words(assignment.name))
    found = [index for index, cell in enumerate(header) if _words(_title(cell)) in ours]
    if len(found) != 1:
        offered = [index for index, cell in enumerate(header) if _CANVAS_COLUMN.fullmatch(cell)]
        choices = ", ".join(repr(header[index]) for index in found or offered) or "there is none"
        raise ValueError(f"name the column for {assignment.title!r} with --column: {choices}.")
    return found[0]


def _is_maximum(row: Row) -> bool:
    return "points possible" in (" ".join(cell.casefold().split()) for cell in row)


def _canvas(header: Row, rows: dict[int, Row], column: int) -> Gradebook:
    names = [cell.casefold() for cell in header]
    if names[column] in ("student", "id", "section", *_CANVAS_IDS):
        raise ValueError(f"{header[column]!r} is not an assignment's column.")
    people, maximum = [], None
    for index, row in rows.items():
        cells = dict(zip(names, row, strict=True))
        name = cells.get("student") or f"{cells.get('lastname', '')} {cells.get('firstname', '')}"
        owner = loose_id(cells["id"])
        if _is_maximum(row):
            maximum = number(row[column])
            if maximum is None and row[column].strip():
                raise ValueError(f"{header[column]!r} is out of {row[column]!r}: not a number.")
        elif owner.isdigit():
            others = [cells.get(o, "") for o in _CANVAS_IDS]
            people.append(Person(row, owner, name.strip(), _ids(index, others)))
        elif owner or name.strip():
            raise ValueError(_spoilt(index, cells["id"]))
    return Gradebook("Canvas", header, list(rows.values()), people, column, maximum)


def _moodle(
    header: Row, rows: dict[int, Row], column: int | None, folders: Collection[str]
) -> Gradebook:
    names = [cell.casefold() for cell in header]

    def place(name: str, otherwise: int) -> int:
        return names.index(name) if name in names else otherwise

    def numbers(index: int) -> set[float | None]:
        return {number(row[index]) for row in rows.values()}

    # In any language the grade comes just before its maximum, the last column of a single number.
    constant = [i for i in range(len(header)) if len(numbers(i)) == 1 and numbers(i) != {None}]
    top = place("maximum grade", column + 1 if column else max(constant, default=0))
    column = place("grade", top - 1) if column is None else column
    if "scale" in names or column < 0:
        raise ValueError("it has no maximum grade. The assignment must be marked in points.")
    for index, row in rows.items():
        if row[column].strip() and number(row[column]) is None:
            raise ValueError(
                f"row {index} has {row[column]!r} under {header[column]!r}, which is no grade. "
                "Mend that, or name the grades' column with --column."
            )
    english = "identifier" in names and "grade" in names
    group = place("group", -1) if english else _group_column(list(rows.values()), column, folders)
    first, status = place("identifier", 0), place("status", (group if group > 0 else column) - 1)
    named = place("full name", 1 if status > 1 else first)
    # The site chooses which of these to show. They stand between the name and the status.
    identities = [names.index(n) for n in ("username", "email address", "id number") if n in names]
    identities = identities or list(range(named + 1, status))
    people = []
    for index, row in rows.items():
        if not (found := _PARTICIPANT.fullmatch(row[first].strip())):
            raise ValueError(_spoilt(index, row[first]))
        cells = dict(zip(names, map(str.strip, row), strict=True))
        person = Person(
            row,
            owner=found[1],
            name=row[named].strip(),
            ids=_ids(index, [row[i] for i in identities]),
            status=row[status].strip(),
            group=row[group].strip() if group >= 0 else "",
            locked=cells.get("grade can be changed", "").casefold() == "no",
        )
        people.append(person)
    if "maximum grade" in names and rows and top not in constant:
        raise ValueError(f"{header[top]!r} is not one number on every row. Download it again.")
    maximum = numbers(top).pop() if top in constant else None
    return Gradebook("Moodle", header, list(rows.values()), people, column, maximum, group >= 0)


def _group_column(rows: list[Row], grade: int, folders: Collection[str]) -> int:
    """It stands before the grade, or before the marker, and holds the folders' names. Else -1."""

    def cells(index: int) -> set[tuple[str, ...]]:
        return {tuple(name_words(row[index])) for row in rows}

    teams = {tuple(name_words(name)) for name in folders} - cells(1) - {()}
    return next((i for i in (grade - 1, grade - 2) if i > 1 and teams & cells(i)), -1)


def _ids(row: int, cells: list[str]) -> tuple[str, ...]:
    for cell in filter(ROUNDED.fullmatch, map(str.strip, cells)):
        raise ValueError(_spoilt(row, cell))
    return tuple(filter(None, (normalise_id(cell.strip().removeprefix("'")) for cell in cells)))


def _spoilt(row: int, cell: str) -> str:
    return f"row {row} has {cell!r} where the platform's id should be. Download the file again."
