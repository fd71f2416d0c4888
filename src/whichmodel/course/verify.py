"""The three checks, and that of a practice set's key, run on one notebook."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from nbformat import NotebookNode

from .keys import check_key
from .notebook import CELL_TIMEOUT, code_cells, is_chapter, name_cell, prepare_run, read_notebook
from .prose import check_prose
from .refresh import unrepeatable
from .ties import compare_chapter

_EVASION = re.compile(r"(nbval|pytest.validate).(skip|ignore.output)", re.IGNORECASE)


def verify_notebook(path: Path, *, run: bool = True) -> list[str]:
    """Every fault of the notebook. Only chapters answer to the ledger and the prose check."""
    notebook = read_notebook(path)
    faults = check_stored(notebook, path)
    if faults:  # The other checks read the outputs, and would only echo these.
        return faults
    if is_chapter(path):
        faults += [message for _, message in compare_chapter(path).faults]
        faults += check_prose(notebook)
    return faults + (check_with_nbval(path) + check_key(path) if run else [])


def check_stored(notebook: NotebookNode, path: Path) -> list[str]:
    """nbval passes a cell that was never run, or that asks to be let off: this does not."""
    cells = [cell for cell in code_cells(notebook) if cell.source.strip()]
    faults = [
        f"{name_cell(notebook, cell)} is exempt from nbval by {found[0]}. Remove that."
        for cell in cells
        if (found := _EVASION.search(f"{cell.source} {cell.metadata.get('tags')}"))
    ]
    for count, cell in enumerate(cells, 1):
        if cell.execution_count != count:
            faults.append(
                f"{name_cell(notebook, cell)} was not run, or not in order. "
                f"Run `whichmodel refresh {path}`."
            )
            break
    return faults + unrepeatable(notebook, path)


def check_with_nbval(path: Path) -> list[str]:
    """Run the notebook under strict nbval, in this Python, whatever pytest is set to do here."""
    notebook = read_notebook(path)
    if not code_cells(notebook):
        return []
    env = prepare_run(notebook) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    with tempfile.TemporaryDirectory() as folder:
        settings, report = Path(folder, "pytest.ini"), Path(folder, "report.xml")
        settings.touch()
        command = [sys.executable, "-m", "pytest", "-p", "nbval.plugin", "-p", "no:cacheprovider"]
        command += ["--nbval", "--nbval-current-env", f"--nbval-cell-timeout={CELL_TIMEOUT}"]
        command += ["-c", str(settings), "--rootdir=.", "--noconftest", f"--junitxml={report}"]
        command += ["-xvv", "--color=no", path.name]
        done = subprocess.run(
            command, cwd=path.parent, env=env, capture_output=True, encoding="utf-8"
        )
        if done.returncode == 0:
            return []
        cases = ElementTree.parse(report).findall(".//testcase[failure]") if report.exists() else []
    if not cases:
        return [f"nbval could not run:\n{(done.stdout + done.stderr)[-2000:]}"]
    cell = code_cells(notebook)[int(cases[0].attrib["name"].removeprefix("Cell "))]
    detail = re.sub(r"#x1B\[[\d;]*m", "", cases[0].findtext("failure", ""))
    return [
        f"{name_cell(notebook, cell)} no longer gives its stored output. If the change is meant, "
        f"run `whichmodel refresh {path}`. nbval says:\n{_brief(detail)}"
    ]


def _brief(detail: str) -> str:
    """nbval's report, without the cell's source or the unchanged lines of a long comparison."""
    lines = detail.split("\nTraceback:", 1)[-1].strip().splitlines()
    changed = [line for line in lines if re.match(r" {2,4}[-+?] ", line)]
    return "\n".join(line[:160] for line in changed[:24] or lines[-24:])
