"""Reading an instructor's CSV file: as its clean form would be read, or not at all."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import pandas as pd

MAX_BYTES = 100 * 10**6
#: What stands for a missing value. pandas by itself takes a level named "None" for one too.
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"]

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_ADVICE = "Save it as CSV in UTF-8, with commas, decimal points, and the names in the first row."
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # or a number with three decimals
_FORMATTED_NUMBER = re.compile(
    r"""(?:[-+−–('$€£¥₹]\s?|=")*
    (?:\d{1,3}(?:[,.'’\s]\d{2,3})*[,.'’\s]\d{3}(?:[.,]\d+)? | \d+(?:[.,]\d+)? | [.,]\d+)
    (?:[eE][-+−]?\d+)? (?:\s?[-%)"$€£¥₹])*""",
    re.VERBOSE,
)
_MISSING_MARK = re.compile(r"[-–—.?*]+|n\.?/?a\.?|nan|null|\\N|#.+[!?]|#+", re.IGNORECASE)

Rows = dict[int, list[str]]  # by their numbers in a spreadsheet


class _Unclear(ValueError):
    """The cause and its fix, to which ``read_csv`` adds the file's name."""


def read_csv(path: Path) -> pd.DataFrame:
    """The table in a file, without empty rows, empty unnamed columns, or spaces around values."""
    try:
        separator, rows = _split(_text(path))
        names = rows.pop(min(rows))
        _check_rows(names, rows)
        names, rows = _without_empty_columns(names, rows)
        if separator != ",":
            rows = _with_decimal_points(rows, separator)
        clean = io.StringIO()
        csv.writer(clean).writerows([names, *rows.values()])
        clean.seek(0)
        data = pd.read_csv(clean, keep_default_na=False, na_values=MISSING, low_memory=False)
        data.index = pd.Index(list(rows))
        for _, column in data.items():
            if pd.api.types.infer_dtype(column) == "string":
                _check_text(column.dropna())
    except _Unclear as error:
        raise ValueError(f"{path.name} cannot be read: {error}") from None
    return data.dropna(how="all").reset_index(drop=True)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise _Unclear(f"it is larger than {MAX_BYTES // 10**6} MB. Use a sample of its rows.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _Unclear(f"line {line} is not UTF-8 text. {_ADVICE}") from None
    if "\0" in text:
        raise _Unclear(f"it is not UTF-8 text. {_ADVICE}")
    return text


def _split(text: str) -> tuple[str, Rows]:
    """The one separator that makes a table of the text, and the rows that it gives."""
    first_line = re.split("[\r\n]", text.lstrip(), maxsplit=1)[0]
    # If none makes a table, the error is that of the commonest in the first line.
    tried = sorted(_SEPARATORS, key=first_line.count, reverse=True)
    tables, errors = {}, []
    for separator in [s for s in tried if s in first_line] or [","]:
        try:
            tables[separator] = _table(text, separator)
        except _Unclear as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    if len(tables) > 1:
        either = " or by ".join(_SEPARATORS[separator] for separator in tables)
        raise _Unclear(
            f"its first row, {first_line[:80]!r}, and the rest could be split by {either}. "
            "Take out of that row the marks that are part of a name."
        )
    return tables.popitem()


def _table(text: str, separator: str) -> Rows:
    """The rows that hold anything: two or more names, and rows of one length under them."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    rows, number = {}, 0
    try:
        for number, row in enumerate(reader, 1):
            if any(values := [value.strip() for value in row]):
                rows[number] = values
    except csv.Error as error:
        raise _Unclear(
            f"row {number + 1} has a quotation mark that is not closed, or has text after it "
            f"({error}). Put quotes around the whole value, and double any inside it."
        ) from None
    if len(rows) < 2:
        raise _Unclear(f"it needs a row of names, and data under it. {_ADVICE}")
    (top, header), *body = rows.items()
    names = [name for name in header if name]
    if len(names) < 2 or all(map(_NUMBER.fullmatch, names)):
        raise _Unclear(
            f"row {top}, {_show(header)}, does not name two or more columns. "
            f"Delete any title above the names. {_ADVICE}"
        )
    named = max(i for i, name in enumerate(header, 1) if name)
    usual = max(named, Counter(len(row) for _, row in body).most_common(1)[0][0])
    for number, row in body:
        # One row's extra empty value may be its last one, pushed along by a comma in 1,200.
        if len(row) != usual or any(row[named:]):
            expected = named if any(row[named:]) else usual
            raise _Unclear(
                f"row {number}, {_show(row)}, has {len(row)} "
                f"{'value' if len(row) == 1 else 'values'}, not {expected}, under the names "
                f"{_show(names)}. Give each column a name and each row one value in each, put "
                f"quotes around text with {_SEPARATORS[separator]}, and delete titles and notes. "
                f"{_ADVICE}"
            )
    return {number: row[:named] for number, row in rows.items()}


def _check_rows(names: list[str], rows: Rows) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise _Unclear(f"{count} columns are named {name!r}. Give each its own name.")
    for number, row in rows.items():
        if row == names:
            raise _Unclear(f"row {number} repeats the names. Delete it.")
    label = next(filter(None, rows[max(rows)]))
    is_total = label.casefold().rstrip(":") in ("total", "totals", "grand total")
    if is_total and sum(label in row for row in rows.values()) == 1:
        raise _Unclear(f"row {max(rows)}, {label!r}, adds up the others. Delete it.")


def _without_empty_columns(names: list[str], rows: Rows) -> tuple[list[str], Rows]:
    """Only the first column may have values and no name: R and pandas put row labels there."""
    kept = [i for i, name in enumerate(names) if name or any(row[i] for row in rows.values())]
    for i in kept[1:]:
        if not names[i]:
            number = next(number for number, row in rows.items() if row[i])
            raise _Unclear(
                f"row {number} has {rows[number][i]!r} in column {i + 1}, which has no name. "
                "Name the column in the first row, or delete it."
            )
    if len(kept) == len(names):
        return names, rows
    return [names[i] for i in kept], {n: [row[i] for i in kept] for n, row in rows.items()}


def _with_decimal_points(rows: Rows, separator: str) -> Rows:
    """Where commas do not separate values, 1,5 shows that they are the file's decimal mark."""
    marked = [
        (number, value)
        for number, row in rows.items()
        for value in row
        if _DECIMAL_COMMA.fullmatch(value) or ("." in value and _NUMBER.fullmatch(value))
    ]
    decimal_marks = {"," if "," in v else "." for _, v in marked if not _THOUSANDS.fullmatch(v)}
    if decimal_marks == {"."} or (not decimal_marks and separator != ";"):
        return rows  # Any number with a comma is refused with the other formatted numbers.
    for number, value in marked:
        if "." in value or not decimal_marks:
            raise _Unclear(
                f"row {number} has {value!r}, whose mark could set off decimals or thousands. "
                f"Take out any thousands separators. {_ADVICE}"
            )
    return {
        number: [v.replace(",", ".") if _DECIMAL_COMMA.fullmatch(v) else v for v in row]
        for number, row in rows.items()
    }


def _check_text(column: pd.Series) -> None:
    """Refuse numbers that were read as text, since a model would take each for a level."""
    values = set(column)
    numbers = set(filter(_NUMBER.fullmatch, values))
    formatted = set(filter(_FORMATTED_NUMBER.fullmatch, values - numbers))
    words = {v for v in values - numbers - formatted if not _MISSING_MARK.fullmatch(v)}
    # A few whole numbers beside a word, such as 0, 1, 2 and "more", are the levels of a factor.
    measured = len(numbers | formatted) > 10 or any("." in number for number in numbers)
    stray_words = measured and column.isin(words).mean() <= 0.2
    others = column[~column.isin(numbers)]
    if len(others) and (numbers or formatted) and (not words or stray_words):
        raise _Unclear(
            f"row {others.index[0]} has {others.iloc[0]!r} in {column.name!r}, a column of "
            "numbers. Write plain numbers, such as 1200.5, and leave a missing one empty. "
            "If the values are labels, start each with a letter."
        )


def _show(row: list[str]) -> str:
    return repr([value[:30] for value in row[:8]]).removesuffix("]") + (
        ", ...]" if len(row) > 8 else "]"
    )
