"""The automatic marks for one file, and how they are kept between runs."""

import hashlib
import json
import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from whichmodel.exercises import Mark
from whichmodel.grading.notebooks import words

FORMAT = 2


class CellError(NamedTuple):
    place: str  # as in "code cell 3"
    question: str  # empty above the first question
    error: str


@dataclass(frozen=True)
class Record:
    """``digest`` identifies the notebook, ``data`` a project's files, and ``setup`` all the rest.

    The dictionaries are by question.
    """

    file: str
    digest: str = ""
    data: str = ""
    setup: str = ""
    student: str = ""
    unread: str = ""  # why there are no marks
    key_error: str = ""  # if that is why. It may quote an answer, so no student sees it
    seconds: float = 0.0
    errors: list[CellError] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)  # why a person must look at a mark
    reassigned: dict[str, str] = field(default_factory=dict)  # the cells that set a wrong answer
    fingerprints: dict[str, str] = field(default_factory=dict)
    expected: dict[str, str] = field(default_factory=dict)  # for markers, and never for students
    references: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def lacked(self) -> set[str]:
        """The packages that it imports, and that are not installed."""
        errors = " ".join(error for _, _, error in self.errors)
        return set(re.findall(r"No module named '(\w+)", errors))

    def stamp(self, question: str = "") -> str:
        """Identifies an answer and, after the hyphen, the file. No spreadsheet changes it."""
        file = f"{self.digest[:10]}{self.data[:6]}"
        return f"v{self.fingerprints.get(question, file)}-{file}"


@dataclass(frozen=True)
class Pictures:
    """What the grader's run showed. It is large, so it stays on disk until a page needs it."""

    outputs: dict[str, Any] = field(default_factory=dict)  # by cell, and not yet checked
    figures: dict[str, str] = field(default_factory=dict)  # by question, as PNG in base64


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(mark: Mark, cells: Iterable[str]) -> str:
    """What a person judges: the answer or, where none could be read, the question's cells."""
    judged = [mark.answer, mark.diagnosis] if mark.answer else cells
    return digest(words(" ".join(judged)).encode(errors="replace"))[:10]


def same_answer(stamp: str, other: str) -> bool:
    """Whether the answer is unchanged, or the whole file, which a new version may read anew."""
    return any(map(operator.eq, stamp.split("-"), other.split("-")))


def read_json(path: Path) -> dict[str, Any] | None:
    """A stored file, with its ``format``. None if it is not there."""
    if not path.exists():
        return None
    content = json.loads(path.read_bytes())
    if (found := content.get("format")) not in (1, FORMAT):
        raise ValueError(
            f"{path} is in format {found}, and this whichmodel reads formats 1 to {FORMAT}. "
            "Upgrade whichmodel."
        )
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    """The file is replaced in one step, so an interruption does not spoil it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps({"format": FORMAT, **content}, indent=1), encoding="utf-8")
    draft.replace(path)


class Store:
    """A folder of JSON files, all of which can be worked out again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, file: str) -> Record | None:
        return self._record(self._path(file))

    def records(self) -> Iterator[Record]:
        return filter(None, map(self._record, sorted(self.folder.glob("[0-9a-f]" * 24 + ".json"))))

    def save(self, record: Record, pictures: Pictures) -> None:
        path = self._path(record.file, "-pictures")
        if pictures == Pictures():
            path.unlink(missing_ok=True)
        else:
            write_json(path, asdict(pictures))
        write_json(self._path(record.file), asdict(record))

    def pictures(self, file: str) -> Pictures:
        content = self.read(self._path(file, "-pictures"))
        return Pictures(content["outputs"], content["figures"]) if content else Pictures()

    def read(self, path: Path) -> dict[str, Any] | None:
        try:
            return read_json(path)
        except json.JSONDecodeError:
            return None

    def _record(self, path: Path) -> Record | None:
        if not (content := self.read(path)):
            return None
        content["marks"] = {name: Mark(**mark) for name, mark in content["marks"].items()}
        if content.pop("format") == 1:
            content = _from_format_1(content)
        content["errors"] = [CellError(*error) for error in content["errors"]]
        return Record(**content)

    def _path(self, file: str, ending: str = "") -> Path:
        return self.folder / f"{digest(file.encode(errors='backslashreplace'))[:24]}{ending}.json"


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Format 1 did not weigh errors against the saved outputs, so any might explain a lost mark."""
    del content["crashed"]
    errors, marks = content["errors"], content["marks"]
    cause = next((f"{place}: {error}" for place, error in errors.items()), "")
    return content | {
        "errors": [(place, "", error) for place, error in errors.items()],
        "fingerprints": {
            name: fingerprint(mark, [content["digest"]]) for name, mark in marks.items()
        },
        "doubts": {
            name: f"it was lost after {cause}. Grade without --only to have this looked into"
            for name, mark in marks.items()
            if cause and mark.points not in (None, mark.max_points)
        },
    }
