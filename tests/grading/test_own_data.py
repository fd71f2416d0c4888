"""Data that are not the course's: the instructor's CSV file, and a project's own files."""

import json
import zipfile

import pytest

from whichmodel.exercises import cells, load_assignment
from whichmodel.grading.records import Store

pytestmark = pytest.mark.needs_program("bwrap")

CARS = "speed,dist\n" + "".join(f"{n},{n * n % 17}\n" for n in range(30))
READS = [
    'pd.read_csv("cars.csv")',
    'pd.read_csv("/content/cars.csv")',
    r'pd.read_csv(r"C:\Users\me\Downloads\Cars (1).csv")',
    'pd.read_csv(Path.home() / "stats" / "cars.csv")',
    'pd.read_csv("~/Desktop/cars.csv") if os.path.exists("../data/cars.csv") else None',
    'pd.DataFrame(np.loadtxt("/data/cars.csv", delimiter=",", skiprows=1), columns=["s", "dist"])',
    'pd.read_csv(io.StringIO(Path("data/cars.csv").read_text()))',
    'os.chdir("/tmp") or pd.read_csv("cars.csv")',
]
IMPORTS = "import io, os\nfrom pathlib import Path\nimport numpy as np, pandas as pd"


def assignment(folder, settings, key, given, answer):
    folder.mkdir()
    solution = [cells.code(f'{IMPORTS}\nstudent_id = "sample"\n{given}', tags=["given"])]
    solution += [cells.markdown("**1.** Go on."), cells.code(answer)]
    (folder / "assignment.toml").write_text(f'format = 1\ntitle = "Cars"\n{settings}')
    (folder / "key.py").write_text(f"from whichmodel.exercises import Key\nkey = Key()\n{key}")
    (folder / "solution.ipynb").write_text(json.dumps(cells.notebook(solution)))
    (folder / "cars.csv").write_text(CARS)
    return load_assignment(folder)


def test_the_assignments_file_is_found_under_any_folder(whichmodel, notebook, table, tmp_path):
    key = """@key.number("mean")
def _(cars):
    yield cars["dist"].mean()
@key.number("most")
def _():
    yield 16"""
    given = 'from whichmodel.exercises import variant\ncars = variant("cars.csv", student_id)'
    answer = 'mean = cars["dist"].mean()\nmost = 16'
    homework = assignment(tmp_path / "hw", 'data = ["cars.csv"]', key, given, answer)
    (tmp_path / "work").mkdir()
    for number, read in enumerate(READS):
        work = notebook(homework, f"student{number}").answer(
            "most", f'most = ({read})["dist"].max()'
        )
        work.answer("mean", 'mean = variant("/content/Cars.csv", student_id)["dist"].mean()')
        (tmp_path / f"work/{number}.ipynb").write_text(str(work))
    whichmodel("grade", homework.folder, tmp_path / "work", "--out", tmp_path / "out")
    rows = table(tmp_path / "out/grades.csv", "file").values()
    assert [(row["score"], "Error" in row["notes"]) for row in rows] == [("2", False)] * len(READS)


def test_a_project_is_run_with_its_own_data(grade, notebook, table, tmp_path):
    key = 'key.report("analysis", {"Is honest": 4})'
    project = assignment(tmp_path / "project", "data = []\nproject = true", key, "", "pass")

    def work(ids, path):
        return str(notebook(project, ids).add(f'print(pd.read_csv({path!r})["x"].sum())'))

    def hand_in(value):
        with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
            archive.writestr("a_101_1_project.ipynb", work("student01, student02", "data/mine.csv"))
            archive.writestr("a_101_2_mine-1.csv", f"x\n{value}\n1\n")
            with (
                archive.open("c_103_3_all.zip", "w") as stream,
                zipfile.ZipFile(stream, "w") as own,
            ):
                own.writestr("p/project.ipynb", work("", "data/mine.csv"))
                own.writestr("p/data/mine.csv", "x\n7\n")
            archive.writestr("d_104_4_project.ipynb", work("student04", "mine.csv"))
        said = grade(project, tmp_path / "in.zip", tmp_path / "out", "--gradebook", book)
        store, files = Store(tmp_path / "out/stored"), table(tmp_path / "out/grades.csv", "file")
        return said, [[*store.pictures(file).outputs.values()][-1][-1][1] for file in files]

    book = tmp_path / "book.csv"
    people = "".join(f"S,10{n},student0{n},A,\n" for n in (1, 2, 3, 4))
    book.write_text(f"Student,ID,SIS Login ID,Section,Cars (1)\nPoints Possible,,,,4\n{people}")
    _, (first, second, third) = hand_in(40)
    assert (first, second) == ("41\n", "7\n") and "No such file" in third
    marks = (tmp_path / "out/marks.csv").read_text("utf-8").replace("analysis,,", "analysis,3,")
    (tmp_path / "out/marks.csv").write_text(marks, "utf-8")
    said, shown = hand_in(50)
    assert "1 run now" in said and shown[0] == "51\n"
    upload = table(tmp_path / "out/upload.csv", "SIS Login ID")
    assert [row["Cars (1)"] for row in upload.values()] == ["4", "3", "3", "3", "3"]
