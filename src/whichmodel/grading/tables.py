"""CSV files that may have been through a spreadsheet, and those that are going to one."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bs4 import UnicodeDammit

from whichmodel.exercises import normalise_id

MAX_TABLE = 50 * 10**6
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?")
#: An id that a spreadsheet has taken for a number, and rounded.
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
#: Ids that a spreadsheet would take for a number, a date, a time or a truth value.
_CHANGEABLE = re.compile(
    r"[\d\W]+|\d+e[+-]?\d+|true|false|\d+[ap]m?"
    r"|[\d\W]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\W*\d[\d\W]*",
    re.IGNORECASE,
)

Row = list[str]


@dataclass(frozen=True)
class Table:
    """The header, the rows under it by row number and as wide, and how the file was saved."""

    path: Path
    header: Row
    rows: dict[int, Row]
    text: str
    encoding: str
    separator: str
    indent: int  # empty columns on the left

    def append(self, rows: list[Row]) -> None:
        """Add rows in the file's own style, after all that it holds."""
        newline = found[0] if (found := re.search(r"\r\n?|\n", self.text)) else "\r\n"
        stream = io.StringIO()
        stream.write("" if self.text.endswith(("\r", "\n")) else newline)
        writer = csv.writer(stream, delimiter=self.separator, lineterminator=newline)
        writer.writerows([""] * self.indent + row for row in rows)
        added = stream.getvalue()
        # Without a byte-order mark, a spreadsheet would not take the first accent for UTF-8.
        if added.isascii() or not self.text.isascii() or "16" in self.encoding:
            with suppress(UnicodeEncodeError), self.path.open("ab") as file:
                file.write(added.encode(self.encoding))
                return
        draft = self.path.with_suffix(".part")
        draft.write_bytes((self.text + added).encode("utf-8-sig", "replace"))
        draft.replace(self.path)


def read_table(path: Path, is_header: Callable[[Row, Row], bool], wanted: str) -> Table:
    """The table under the first row of which ``is_header(row, next_row)`` holds.

    Any separator will do. ``wanted`` describes the header for the error.
    """
    if path.stat().st_size > MAX_TABLE:
        raise ValueError(f"{path} is refused: it is larger than {MAX_TABLE // 10**6} MB.")
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    csv.field_size_limit(MAX_TABLE)
    damage = ""
    for separator in ",;\t|":
        stream = io.StringIO(text, newline="")
        reader = csv.reader(stream, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            rows = [(n, row) for n, row in enumerate(reader, 1) if "".join(row).strip()]
        except csv.Error as error:
            damage = damage or f" Or it is damaged at line {reader.line_num}: {error}."
            continue
        for index, ((_, row), (_, below)) in enumerate(pairwise([*rows[:30], (0, [])])):
            start = next(column for column, cell in enumerate(row) if cell.strip())
            header = [cell.strip() for cell in row[start:]]
            while not header[-1]:
                header.pop()
            if is_header(header, below[start:]):
                body = {n: _fitted(path, n, r[start:], len(header)) for n, r in rows[index + 1 :]}
                return Table(path, header, body, text, encoding, separator, start)
    raise ValueError(f"{path} is not a CSV file with {wanted}.{damage}")


def _fitted(path: Path, number: int, row: Row, width: int) -> Row:
    if "".join(row[width:]).strip():
        raise ValueError(
            f"{path}, row {number}, has more cells than the header. "
            "Put quotes around a cell that holds the separator."
        )
    return (row + [""] * width)[:width]


def number(cell: str) -> float | None:
    """A mark, with a decimal point or comma. Marks have no thousands to separate."""
    cell = cell.strip().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def figure(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def as_text(cell: str) -> str:
    """The cell, marked as text if a spreadsheet would take it for a formula."""
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky and cell != "-" and number(cell) is None else cell


def as_id(cell: str) -> str:
    """An id, marked as text if a spreadsheet would not give it back as it is."""
    safe = re.fullmatch(r"[1-9]\d{0,10}", cell) or not _CHANGEABLE.fullmatch(cell)
    return as_text(cell) if safe else f"'{cell}"


def write_table(path: Path, rows: Iterable[Iterable[str]]) -> None:
    """With a byte-order mark, by which spreadsheets know UTF-8. Canvas and Moodle pass over it."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        csv.writer(stream).writerows(rows)


def loose_id(text: str) -> str:
    """An id as it can be recognised after a spreadsheet has taken it for a number."""
    text = normalise_id(text.strip().removeprefix("'")) or ""
    return re.sub(r"^0*(\d+?)([.,]0+)?$", r"\1", text)
