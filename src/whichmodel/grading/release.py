"""``whichmodel release``: what the students get and, in another folder, what they must not."""

import json
import shutil
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

from whichmodel.course.wheel import build_wheel
from whichmodel.exercises import Assignment, audit, load_assignment, student_notebook
from whichmodel.grading.assignment_files import assignment_files, data_folder
from whichmodel.grading.batch import make_private_folder
from whichmodel.grading.pages.templating import render

# The autograder and the container get the versions that the assignment was checked with.
PINNED = ("formulaic", "ipython", "matplotlib", "numba", "numpy", "pandas", "scipy", "statsmodels")


def release_assignment(folder: Path, out: Path) -> list[str]:
    assignment = load_assignment(folder)
    students, instructor = out / "students", out / "instructor"
    autograder = instructor / f"{assignment.name}-gradescope.zip"
    with data_folder(assignment) as data:
        warnings = [f"Warning: {sentence}" for sentence in audit(assignment)]
        students.mkdir(parents=True, exist_ok=True)
        wheel = build_wheel(students)
        notebook = json.dumps(student_notebook(assignment, wheel=wheel.name), indent=1)
        (students / f"{assignment.name}.ipynb").write_text(notebook + "\n", encoding="utf-8")
        for file in assignment.files:
            shutil.copyfile(file, students / file.name)
        make_private_folder(instructor)
        write_autograder(autograder, assignment, wheel, data)
        write_container(instructor / "container", wheel, data)
    return [
        *warnings,
        f"Give students everything in {students}.",
        f"Keep {instructor} to yourself: {autograder.name} holds the key.",
    ]


def _script(name: str, wheel: Path) -> bytes:
    pins = " ".join(f"{package}=={version(package)}" for package in PINNED)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return render(name, wheel=wheel.name, pins=pins, python=python)


def write_container(folder: Path, wheel: Path, data: Path) -> None:
    """The data go into the image, since a container keeps no download from one run to the next."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for file in filter(Path.is_file, data.iterdir()):
        shutil.copyfile(file, folder / "data" / file.name)
    shutil.copyfile(wheel, folder / wheel.name)
    (folder / "Dockerfile").write_bytes(_script("Dockerfile", wheel))


def write_autograder(path: Path, assignment: Assignment, wheel: Path, data: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in ("setup.sh", "run_autograder"):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # a Unix executable
            archive.writestr(entry, _script(name, wheel))
        archive.write(wheel, wheel.name)
        for file in assignment_files(assignment):
            archive.write(file, f"assignment/{assignment.name}/{file.name}")
        for file in filter(Path.is_file, data.iterdir()):
            archive.write(file, f"data/{file.name}")
