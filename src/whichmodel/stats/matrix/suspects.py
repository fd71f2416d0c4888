"""Predictors that are unlikely to be what the user meant: identifiers, and misread text."""

import re

import numpy as np

from ..messages import DataError, listing, warn
from .values import Numeric, Values

_DATE = re.compile(r"\s*(\d{4}-\d\d?-\d\d?|\d\d?[/.-]\d\d?[/.-]\d{2,4})([ T]\d.*)?")


def check_predictor(values: Values, label: str, from_dot: bool, rows: np.ndarray) -> None:
    """`from_dot` tells that a dot took it in; `rows` are the positions of the rows used."""
    if isinstance(values, Numeric):
        if from_dot and _numbers_the_rows(values.array[:, 0], label, rows):
            warn(
                f"The dot in the formula takes in {label}, which only numbers the rows. "
                f"If it is an identifier, write . - {label}."
            )
        return
    levels = values.levels
    if len(levels) < 2:
        raise DataError(
            f"{label} has only one level, {levels[0]!r}, in the rows used, so it cannot be a "
            "predictor. Remove it from the formula."
        )
    if values.from_text:
        _check_text(levels, label)
    if from_dot and len(levels) > max(2, 0.9 * len(values.codes)):
        raise ValueError(
            f"The dot in the formula takes in {label}, which looks like an identifier: "
            f"{len(levels)} different values in {len(values.codes)} rows. Write . - {label}."
        )


def _numbers_the_rows(column: np.ndarray, label: str, rows: np.ndarray) -> bool:
    if re.search(r"(^|[\W_])(id|Id|ID)`?$", label):
        return len(rows) > 9 and len(np.unique(column)) == len(rows)
    first = column[0] - rows[0]
    return len(rows) > 9 and first in (0, 1) and np.array_equal(column, rows + first)


def _check_text(levels: tuple[str, ...], label: str) -> None:
    odd = [level for level in levels if not _looks_like_a_number(level)]
    if len(odd) < len(levels) / 2:
        cause = f" because of {listing(map(repr, odd), 3)}" if odd else ""
        commas = any("," in level for level in levels)
        cure = (
            "Read the file with decimal=',' or thousands=','"
            if commas
            else "Convert it with pd.to_numeric"
        )
        raise ValueError(
            f"{label} holds numbers stored as text{cause}, such as "
            f"{next(level for level in levels if level not in odd)!r}. {cure}, or write "
            f"factor({label}) if these are categories."
        )
    if all(map(_DATE.fullmatch, levels)):
        warn(
            f"{label} holds dates as text, so each of its {len(levels)} dates is a level. For a "
            f"trend, convert it to days since the start; otherwise write factor({label})."
        )
    spellings: dict[str, str] = {}
    for level in levels:
        if (first := spellings.setdefault(level.strip().casefold(), level)) != level:
            warn(
                f"{label} has both {first!r} and {level!r}, as separate levels. To merge them, use "
                f".str.strip().str.lower(); to keep them, write factor({label})."
            )
            return


def _looks_like_a_number(text: str) -> bool:
    try:
        float(text.strip().strip("$€£%").replace(",", ""))
    except ValueError:
        return False
    return any(sign.isdigit() for sign in text)
