"""The files of an assignment: those that define it, and the data that students' code may read."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from whichmodel.datasets import fetch
from whichmodel.exercises import Assignment


def assignment_files(assignment: Assignment) -> list[Path]:
    """The files that define an assignment, and nothing else that was left in its folder."""
    patterns = ("*.toml", "*.py", "solution.ipynb")
    found = {path for pattern in patterns for path in assignment.folder.glob(pattern)}
    return sorted(found | set(assignment.files))


@contextmanager
def data_folder(assignment: Assignment) -> Iterator[Path]:
    """The data that students' code may read: the course's, and the instructor's in ``files``."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        fetch(folder, assignment.data)
        (folder / "files").mkdir()
        for file in assignment.files:
            shutil.copyfile(file, folder / "files" / file.name)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o444)
        yield folder
