"""Checking a practice set's key. It runs the notebook's code, and so has a process of its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from ..exercises import cells
from ..exercises.audit import audit_practice, run
from ..exercises.practice import load_practice
from .notebook import CELL_TIMEOUT, prepare_run, read_notebook


def check_key(path: Path) -> list[str]:
    """Every fault of the notebook's key; none if it has no key."""
    notebook = read_notebook(path)
    if not any(cells.role(cell) == "key" for cell in notebook.cells):
        return []
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "faults.json")
        try:
            done = subprocess.run(
                [sys.executable, "-m", __name__, path.resolve(), report],
                cwd=path.parent,
                env=prepare_run(notebook) | {"MPLBACKEND": "agg"},
                capture_output=True,
                encoding="utf-8",
                timeout=CELL_TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            return [f"Checking the key took more than {CELL_TIMEOUT} seconds, and was stopped."]
        if not report.exists():
            return [f"The key could not be checked:\n{done.stderr[-2000:]}"]
        return json.loads(report.read_bytes())


def _faults(path: Path) -> list[str]:
    try:
        practice = load_practice(path)
        return audit_practice(practice, run(practice.student_copy()))
    except Exception as error:
        return [f"The key could not be checked: {type(error).__name__}: {error}"]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(_faults(Path(sys.argv[1]))), encoding="utf-8")
