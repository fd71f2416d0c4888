"""What was handed in: a folder of notebooks, or the zip from Canvas or Moodle.

A zip is read in place and never unpacked. The file names follow Canvas's ``lib/content_zipper.rb``
and Moodle's ``mod/assign/classes/downloader.php``.
"""

import hashlib
import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

MAX_FILE = 250 * 10**6
MAX_ZIP = 2 * 10**9  # unpacked
MAX_FILES = 20_000
MAX_DATA = 100 * 10**6  # of a project's own files together
MAX_DATA_FILES = 200

# Moodle's default group, of those who are in no other, has no id.
_MOODLE = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_/|[_/]|$)"
)
# Canvas keeps the combining marks of a name, which \w does not match.
_CANVAS = re.compile(
    r"(?:(?P<name>(?:\w|[^\x00-\x7f])*?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)\d+)"
    r"_(?:\d+_(?P<original>.+)|text\.html|link\.html)"
)
_DATE = re.compile(r"20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d(?!\d)")  # which would pass for Canvas's ids
_TASK = re.compile(r"(?i)(hw|homework|assignment|pset|exercise|project)_\d\d?_")  # as would this
_LITTER = re.compile(
    r"__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|site-packages|\._.*|\.~.*|~\$.*"
    r"|\.(ipynb_checkpoints|virtual_documents|DS_Store|git|gitignore|gitkeep|venv|idea|vscode)"
)


@dataclass(frozen=True)
class Submission:
    """One file, and the ``attachments`` that came with it.

    ``owner`` is the platform's id for whoever handed it in. ``original`` is their own name for it,
    and ``upload`` the platform's: that of the zip, for a file inside one.
    """

    file: str
    open: Callable[[], IO[bytes]]
    size: int
    platform: str = ""
    owner: str = ""
    name: str = ""
    late: bool = False
    original: str = ""
    upload: str = ""
    attachments: tuple["Submission", ...] = ()

    @property
    def work(self) -> str:
        """What stays the same when it is handed in again."""
        return f"{self.platform} {self.owner or self.name}" if self.platform else self.file

    def read(self, limit: int | None = None) -> bytes:
        if self.size > MAX_FILE:
            raise ValueError(f"the file is larger than {MAX_FILE // 10**6} MB")
        try:
            with self.open() as stream:
                return stream.read(limit or self.size + 1)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"the file cannot be opened ({error})") from error

    def data_files(self) -> Mapping[str, Callable[[], bytes]]:
        """The attachments, by the paths at which the notebook would look for them."""
        files = [file for file in self.attachments if not file.file.endswith(".whl")]
        if len(files) > MAX_DATA_FILES or sum(file.size for file in files) > MAX_DATA:
            raise ValueError(
                f"it comes with over {MAX_DATA_FILES} files or {MAX_DATA // 10**6} MB of data"
            )
        home = f"{PurePosixPath(self.original).parent}/"
        named = {file.original.removeprefix(home): file.read for file in files}
        if self.platform == "Canvas":  # which calls a second upload of a.csv "a-1.csv"
            named = {re.sub(r"-\d+(?=\.\w+$)", "", n): read for n, read in named.items()} | named
        return named

    def data_digest(self) -> str:
        total = hashlib.sha256()
        for name, read in sorted(self.data_files().items()):
            total.update(name.encode(errors="replace") + hashlib.sha256(read()).digest())
        return total.hexdigest()


def identify(file: str, open: Callable[[], IO[bytes]], size: int) -> Submission:
    """A file, with what its name says of who handed it in."""
    plain = Submission(file, open, size, original=file, upload=file)
    if found := _MOODLE.search(file):
        owner, original = found["id"] or "", file[found.end() :]
        return replace(plain, platform="Moodle", owner=owner, name=found["name"], original=original)
    found = _CANVAS.fullmatch(PurePosixPath(file).name)
    if found and not _DATE.match(found.string, found.start("id")) and not _TASK.match(found.string):
        who = replace(plain, platform="Canvas", owner=found["id"], name=found["name"] or "")
        return replace(who, late=bool(found["late"]), original=found["original"] or found.string)
    return plain


@contextmanager
def open_submissions(path: Path, skip: list[Path]) -> Iterator[list[Submission]]:
    """Every piece of work, by name, but for those under the paths in ``skip``."""

    def listed(found: Iterable[Submission]) -> list[Submission]:
        kept = []
        for submission in _without_litter(found):
            kept += _unzipped(submission)
            if len(kept) > MAX_FILES:
                raise ValueError(f"{path} is refused: it holds more than {MAX_FILES:,} files.")
        if not kept:
            raise ValueError(f"{path} holds no submissions.")
        return _with_attachments(sorted(kept, key=lambda submission: submission.file))

    if path.is_dir():
        yield listed(_in_folder(path, skip))
    elif is_notebook(file := identify(path.name, lambda: path.open("rb"), path.stat().st_size)):
        yield [file]
    else:
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise ValueError(f"{path} is not a folder, a notebook or a complete zip.") from None
        with archive:
            yield listed(
                identify(_slashed(member), partial(archive.open, member), member.file_size)
                for member in _members(archive, str(path))
            )


def _slashed(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _members(archive: zipfile.ZipFile, called: str) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    refused = f"{called} is refused:"
    if sum(member.file_size for member in members) > MAX_ZIP:
        raise ValueError(f"{refused} it unpacks to more than {MAX_ZIP // 10**9} GB.")
    for name, count in Counter(archive.namelist()).items():
        path = PureWindowsPath(name)  # which takes either slash as a separator
        if path.anchor or ".." in path.parts:
            raise ValueError(f"{refused} {name!r} would lie outside its folder.")
        if count > 1:
            raise ValueError(f"{refused} it holds {name!r} twice. Unpack it and keep both.")
    return members


def _in_folder(folder: Path, skip: list[Path]) -> Iterator[Submission]:
    skip = [path.resolve() for path in skip if not folder.resolve().is_relative_to(path.resolve())]
    for path in folder.rglob("*"):
        ours = any((path.parent.resolve() / path.name).is_relative_to(other) for other in skip)
        if (path.is_file() or path.is_symlink()) and not ours:
            name = path.relative_to(folder).as_posix()
            yield identify(name, partial(_open_unless_link, path), path.lstat().st_size)


def _open_unless_link(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise ValueError("the file is a link to another, which is not followed")
    return path.open("rb")


def _without_litter(files: Iterable[Submission]) -> Iterator[Submission]:
    """Leave out what an operating system or an editor left, and nobody handed in."""
    return (file for file in files if not any(map(_LITTER.fullmatch, file.file.split("/"))))


def _unzipped(outer: Submission) -> list[Submission]:
    """The files in a student's own zip. One that cannot be read is left as it is, to be listed."""

    def open_inner(name: str) -> IO[bytes]:
        return zipfile.ZipFile(io.BytesIO(outer.read())).open(name)

    if outer.file.lower().endswith(".zip"):
        with suppress(ValueError, zipfile.BadZipFile, NotImplementedError):
            inner = [
                replace(
                    outer,
                    file=f"{outer.file}/{_slashed(member)}",
                    open=partial(open_inner, member.filename),
                    size=member.file_size,
                    original=_slashed(member)
                    if outer.platform
                    else f"{outer.file}/{_slashed(member)}",
                )
                for member in _members(zipfile.ZipFile(io.BytesIO(outer.read())), outer.file)
            ]
            if 0 < len(inner := list(_without_litter(inner))) <= MAX_DATA_FILES + 1:
                return inner
    return [outer]


def is_notebook(file: Submission) -> bool:
    """By its name or, since browsers rename a download, by how it starts."""
    name = PurePosixPath(file.file).name.lower()
    if ".ipynb" in name and not name.endswith((".pdf", ".html", ".zip", ".py")):
        return True
    with suppress(ValueError):
        if PurePosixPath(name).suffix in ("", ".txt", ".json"):
            return bool(re.match(rb'\W*{\s*"(cells|nbformat|metadata)"', file.read(200)))
    return False


def _with_attachments(files: list[Submission]) -> list[Submission]:
    """Give a notebook the other files of its owner, or of a folder in which it is the only one."""
    notebooks = {file.file: file for file in files if is_notebook(file)}
    near: dict[str, list[str]] = defaultdict(list)
    for notebook in notebooks.values():
        for place in _places(notebook):
            near[place].append(notebook.file)
    attached: dict[str, list[Submission]] = defaultdict(list)
    alone = []
    for file in files:
        if file.file in notebooks:
            continue
        found = next((near[place] for place in _places(file) if place in near), [])
        if found and (file.platform or len(found) == 1):
            for name in found:
                attached[name].append(file)
        else:
            alone.append(file)
    whole = [replace(file, attachments=tuple(attached[name])) for name, file in notebooks.items()]
    return sorted(whole + alone, key=lambda file: file.file)


def _places(file: Submission) -> list[str]:
    """Where a file's companions may be, the nearest first."""
    return [file.work] if file.platform else [f"{p}/" for p in PurePosixPath(file.file).parents]
