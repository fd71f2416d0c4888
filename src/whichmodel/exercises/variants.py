"""Each student's own rows of a data set."""

import hashlib
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

import pandas as pd

import whichmodel as wm
from whichmodel.datasets.csv_file import read_csv

#: One row in this many is left out of each variant. Part of the assignment format.
LEAVE_OUT = 10
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.csv$)")
#: The homework's CSV files as its assignment.toml spells them, once ``require_files`` has run.
_required: list[str] = []


def normalise_id(student_id: object) -> str:
    """An id without its case or its spaces.

    Examples
    --------
    >>> normalise_id(" AB 1234 ")
    'ab1234'
    """
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    visible = "".join(c for c in text if c.isprintable() and not c.isspace())
    return unicodedata.normalize("NFKC", visible)


def variant(name: str | os.PathLike[str], student_id: str | int) -> pd.DataFrame:
    """A student's own rows of a data set: nine in ten, in their original order.

    Parameters
    ----------
    name : str or path
        One of the course's data sets, or a CSV file. The rows are the same whatever folder the
        file is in, and in whatever case its name is typed.
    student_id : str or int
        Case and spaces do not matter.

    Examples
    --------
    >>> variant("states", "ab1234").shape
    (45, 9)
    """
    if not isinstance(student_id, str | int) or not normalise_id(student_id):
        raise ValueError('Type your id between the quotes in student_id = "", and run that cell.')
    name = os.fspath(name)
    if not is_file(name):
        return own_rows(wm.load(name), name, student_id)
    path = _find(name)
    if path is None:
        raise _not_found([_file_name(name)])
    # The key draws rows by the assignment's spelling, which the file has unless it was renamed.
    spelling = _match(path.name, _required) or path.name
    return own_rows(read_csv(path), spelling, student_id)


def require_files(names: list[str]) -> None:
    """See that a homework's CSV files are beside the notebook. In Colab, ask for them."""
    _required[:] = names
    missing = [name for name in names if not _find(name)]
    if missing and "google.colab" in sys.modules:
        from google.colab import files

        print(f"Choose {' and '.join(missing)}, which came with this notebook.")
        files.upload()
        missing = [name for name in names if not _find(name)]
    if missing:
        raise _not_found(missing)


def read(name: str, folder: Path = Path()) -> pd.DataFrame:
    """The whole of a course data set, or of a CSV file in ``folder``."""
    return read_csv(folder / name) if is_file(name) else wm.load(name)


def is_file(name: str) -> bool:
    """Whether a data set's name is that of the instructor's own file."""
    return name.lower().endswith(".csv")


def own_rows(data: pd.DataFrame, name: str, student_id: str | int) -> pd.DataFrame:
    """Rows drawn by SHA-256 alone, so that no platform or random generator can change them."""
    prefix = f"{_file_name(name)}\n{normalise_id(student_id)}\n"
    rows = sorted(range(len(data)), key=lambda i: hashlib.sha256(f"{prefix}{i}".encode()).digest())
    return data.iloc[sorted(rows[len(data) // LEAVE_OUT :])].reset_index(drop=True)


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # which splits at both kinds of slash


def _find(path: str) -> Path | None:
    """The file, under the name that it has on disk: in its folder, or else beside the notebook."""
    for folder in (Path(path.replace("\\", "/")).expanduser().parent, Path()):
        if found := _match(_file_name(path), (file.name for file in folder.glob("*"))):
            return folder / found
    return None


def _match(name: str, names: Iterable[str]) -> str | None:
    """``name`` among ``names``: as it is, or but for its case or the " (1)" that browsers add."""

    def folded(text: str) -> str:
        return unicodedata.normalize("NFC", text).casefold()

    def same(copy: str, original: str) -> bool:
        return folded(original) in (folded(copy), _COPY_NUMBER.sub("", folded(copy)))

    alike = sorted(other for other in names if same(other, name) or same(name, other))
    return name if name in alike else min(alike, key=len, default=None)


def _not_found(names: list[str]) -> FileNotFoundError:
    return FileNotFoundError(
        f"Put {' and '.join(names)}, which came with this notebook, in {Path.cwd()}, "
        "and run this cell again."
    )
