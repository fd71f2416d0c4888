"""A class with every accident, from each platform's zip to an upload with no wrong mark in it.

Each case has the automatic score that it must get, out of 17, or else words from the reason for
which it must be held. The scores were worked out from the points and credits in hw1's key.
"""

import html
import io
import json
import re
import zipfile

import pytest

pytestmark = pytest.mark.needs_program("bwrap")

PROSE = "Courses taught by men score a little higher, which is only an association."
NO_SQUARE = 'salary_fit = wm.fit("log(Salary) ~ Hits + Years", hitters)'  # which earns 1 of 2
SAVE = 'import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig("figures/q1.png")'
UNSEEN = "print(open('notes.txt').read())"
DRAFT = 'salary_fit = wm.fit("log(Salary) ~ Hits + Runs", hitters)'
DRIVE = """from google.colab import drive
drive.mount("/content/drive")
import os
os.chdir("/content/drive/MyDrive/stats")"""
NO_VARIANCE = "salary_aic = salary_fit.aic"  # which earns 1 of 2
LACKING = "name 'mine' is not defined"


def swapped(n):
    """The answer uses a `fit` that was set further down, and run first."""
    n.above("salary_fit", 'fit = wm.fit("log(Salary) ~ Hits", hitters)')
    n.answer("salary_aic", "salary_aic = wm.aic(fit)")
    n.add("fit = salary_fit", execution_count=n["salary_fit"]["execution_count"] + 1)
    return n


def stale(n):
    """The saved check shows a right answer, from code that has since been changed."""
    return n.answer("stricter", 'stricter = "a"').checked("stricter", "b")


def zipped(n):
    with io.BytesIO() as content:
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("work/hw1.ipynb", str(n))
            archive.writestr("work/.ipynb_checkpoints/hw1-checkpoint.ipynb", "{}")
            archive.writestr("work/notes.txt", "notes")
        return content.getvalue()


def written(n, code):
    return n.answer("gender_reading", code)


CASES = {
    "right": (lambda n: n, 17),
    "cleared": (lambda n: n.cleared(), 17),
    # Right work keeps its marks.
    "savefig": (lambda n: n.above("salary_fit", SAVE), 17),
    "image": (
        lambda n: n.above(
            "salary_aic", "from IPython.display import Image\nImage(filename='a.png')"
        ),
        17,
    ),
    "chdir": (lambda n: n.above("salary_fit", "import os\nos.chdir('/home/me/stats')"), 17),
    "cd": (lambda n: n.above("salary_fit", "%cd C:/Users/me\n!pip install seaborn"), 17),
    "drive": (lambda n: n.above("student_id", DRIVE), 17),
    "drive_cleared": (lambda n: n.above("student_id", DRIVE).cleared(), 17),
    "out_of_order": (lambda n: n.move_to_end("salary_fit"), 17),
    "id_at_the_end": (lambda n: n.move_to_end("student_id").move_to_end("with_rank"), 17),
    "column_below": (
        lambda n: n.answer(
            "salary_fit", 'salary_fit = wm.fit("y ~ Hits + Years + I(Years^2)", hitters)'
        ).add('hitters["y"] = np.log(hitters["Salary"])'),
        17,
    ),
    "own_copy": (
        lambda n: n.above(
            "salary_fit", "import pandas\nhitters = pandas.read_csv('/content/h.csv')"
        ),
        17,
    ),
    "dies": (lambda n: n.add("import os; os._exit(1)", after="salary_fit"), 17),
    "dies_in_the_cell": (lambda n: n.above("salary_aic", "import os; os.abort()"), 17),
    "loop": (lambda n: n.above("with_rank", "while True: pass"), 17),
    "exit": (lambda n: n.below("salary_aic", "exit()\nsalary_aic = 0").add("quit()"), 17),
    "sys_exit": (lambda n: n.above("salary_aic", "import sys\nsys.exit()"), 17),
    "input": (lambda n: n.above("stricter", "name = input('Name?')"), 17),
    "seaborn": (
        lambda n: n.above("salary_fit", "import seaborn as sns\nsns.histplot(hitters)"),
        17,
    ),
    "after_failure": (lambda n: n.below("salary_ranking", "1 / 0\nsalary_ranking.reverse()"), 17),
    "prose_in_code": (lambda n: n.below("salary_aic", "So the AIC is about 470, I think."), 17),
    "stub_below": (lambda n: n.add("salary_aic = ..."), 17),
    "timed": (lambda n: n.above("salary_fit", "%%time"), 17),
    "savefig_in_try": (
        lambda n: n.answer(
            "salary_aic",
            f"try:\n    {SAVE.replace(chr(10), '; ')}\n    salary_aic = wm.aic(salary_fit)\n"
            "except OSError:\n    pass",
        ),
        17,
    ),
    "own_module_written": (
        lambda n: n.add("%%writefile mine.py\ntwo = 2", "student_id").answer(
            "salary_aic", "import mine\nsalary_aic = salary_fit.aic + mine.two"
        ),
        17,
    ),
    "with_seaborn": (
        lambda n: n.answer(
            "stricter", "import seaborn\nwith seaborn.axes_style():\n stricter = 'b'"
        ),
        17,
    ),
    "nearest_value": (
        lambda n: (
            n.answer("salary_fit", "salary_fit = wm.fit(f, hitters)")
            .add("f = 'log(Salary) ~ Hits + Years + I(Years^2)'", "salary_fit")
            .add("f = 'score ~ age'")
        ),
        17,
    ),
    "leftovers": (
        lambda n: n.add("salary_aic = ...  # above").add('student_id = ""').add("%reset -f"),
        17,
    ),
    "in_zip": (zipped, 17),
    "txt": (lambda n: n, 17),
    # Written answers that missed their variable still await a mark.
    "comment": (lambda n: written(n, f"# {PROSE}"), 17),
    "tilde": (lambda n: written(n, f"# Men get ~0.2 more. {PROSE}"), 17),
    "essay_above": (lambda n: n.blank("gender_reading").add(f"# {PROSE * 4}", "stricter"), 17),
    "pointer": (
        lambda n: written(n, "gender_reading = 'See below.'").add(PROSE, kind="markdown"),
        17,
    ),
    "second_draft": (
        lambda n: written(n, f"gender_reading = 'TODO'\n{UNSEEN}\ngender_reading = {PROSE!r}"),
        17,
    ),
    "bare_string": (lambda n: written(n, f'"""{PROSE}"""'), 17),
    "bad_quotes": (lambda n: written(n, f'gender_reading = """{PROSE}""""'), 17),
    "markdown": (lambda n: n.blank("gender_reading").add(PROSE, "gender_reading", "markdown"), 17),
    "misspelt": (lambda n: written(n, f"gender_readng = {PROSE!r}"), 17),
    # Errors that are the student's own, and blanks, hold nobody.
    "slip": (lambda n: n.answer("salary_aic", NO_VARIANCE), 16),
    "slip_on_drive": (lambda n: n.above("student_id", DRIVE).answer("salary_aic", NO_VARIANCE), 16),
    "slip_was_checked": (
        lambda n: n.answer("stricter", f"{UNSEEN}\nstricter = 'a'").checked("stricter", "a"),
        16,
    ),
    "never_ran": (
        lambda n: n.add("salary_aic = 0\nSo it is 0?"),
        17,
    ),
    "saw_error": (
        lambda n: n.answer("salary_aic", "salary_aic = mine").saw(
            "salary_aic", "NameError", LACKING
        ),
        15,
    ),
    "saw_no_message": (
        lambda n: n.answer("salary_aic", "salary_aic = mine").saw(
            "salary_aic", "NameError", "ignored"
        ),
        15,
    ),
    "gave_up": (
        lambda n: n.blank("salary_aic").add(
            "## Part 2\nI could not do it.", "salary_aic", "markdown"
        ),
        15,
    ),
    "remark": (
        lambda n: n.answer("salary_aic", NO_VARIANCE).add(
            "So `salary_aic = 470`, which is large.", "salary_aic", "markdown"
        ),
        16,
    ),
    "star_import": (
        lambda n: n.above("student_id", "from seaborn import *").answer("salary_aic", NO_VARIANCE),
        16,
    ),
    "saw_it_above": (
        lambda n: n.above("salary_aic", "mine").saw("salary_aic", "NameError", LACKING),
        17,
    ),
    "never_reached": (
        lambda n: n.below("salary_fit", "mine\nhitters = hitters[:99]").saw(
            "salary_fit", "NameError", LACKING
        ),
        17,
    ),
    "run_all_stopped": (  # questions 1 to 4 are lost
        lambda n: n.answer("salary_fit", "salary_fit = mine").saw(
            "salary_fit", "NameError", LACKING, stopped=True
        ),
        9,
    ),
    "saw_syntax": (
        lambda n: n.answer("stricter", 'stricter = "b').saw("stricter", "SyntaxError", "(1.py)"),
        16,
    ),
    "interrupted": (
        lambda n: n.answer("salary_aic", "while True: pass").saw("salary_aic", "KeyboardInterrupt"),
        15,
    ),
    "blank": (lambda n: n.blank("salary_aic", "adjusted_r2", "stricter").cleared(), 12),
    "blank_written": (
        lambda n: (
            n.blank("gender_reading")
            .add("A note on my fit.", "salary_fit", "markdown")
            .add("path = '/content/my hw1.ipynb'")
        ),
        17,
    ),
    "id_only": (lambda n: n.blank(), 0),
    "untouched": (lambda n: n.blank().blank("student_id").cleared(), 0),
    "mistyped_id": (lambda n: n, 17),
    "no_square": (lambda n: n.answer("salary_fit", NO_SQUARE), 16),
    # Held, with the cause.
    "deleted_cell": (lambda n: n.answer("salary_aic", "salary_aic = mine"), LACKING),
    "no_outputs": (lambda n: n.answer("salary_aic", "salary_aic = mine").cleared(), "no outputs"),
    "slip_below_failure": (
        lambda n: n.answer("stricter", f"{UNSEEN}\nstricter = 'a'"),
        "notes.txt",
    ),
    "other_error": (
        lambda n: n.answer("salary_aic", "salary_aic = mine").saw("salary_aic", "TypeError"),
        "did not see",
    ),
    "own_module": (
        lambda n: n.answer("salary_aic", "from helpers import aic\nsalary_aic = aic(salary_fit)"),
        "No module named 'helpers'",
    ),
    "stale_value": (
        lambda n: n.above("salary_aic", "k = 2\nk = int(open('k.txt').read())").below(
            "salary_aic", "salary_aic = -2 * salary_fit.llf + 2 * k"
        ),
        "k.txt",
    ),
    "helper_deleted": (
        lambda n: n.answer("adjusted_r2", "def adjusted_r2(y, fitted, p):\n    return mine(y)"),
        LACKING,
    ),
    "draft_kept": (
        lambda n: n.add(DRAFT, "student_id").above("salary_fit", UNSEEN),
        "salary_fit: .*hits_percent: .*salary_aic: .*notes.txt",
    ),
    "draft_and_markdown": (
        lambda n: n.add(DRAFT, "student_id").turn("salary_fit", "markdown"),
        "hits_percent: it is wrong after Markdown cell",
    ),
    "helper_in_markdown": (
        lambda n: (
            n.add("k = 4", "student_id")
            .add("k = 5", "salary_fit", "markdown")
            .answer("salary_aic", "salary_aic = -2 * salary_fit.llf + 2 * k")
        ),
        "fails to set k",
    ),
    "scratch_never_run": (
        lambda n: n.add("hitters = hitters[:99]", "student_id", execution_count=None),
        "as the student ran them",
    ),
    "in_markdown": (lambda n: n.turn("salary_aic", "markdown"), "Markdown cell"),
    "in_raw": (lambda n: n.turn("adjusted_r2", "raw"), "earns 2 of 2"),
    "in_words": (lambda n: n.blank("stricter").add("b", "stricter", "markdown"), "is not code"),
    "swapped": (swapped, "as the student ran them"),
    "stale_check": (stale, "the saved check shows the right answer"),
    "no_id": (lambda n: n.add("student_id = ''"), "sets no student_id"),
    "truncated": (lambda n: str(n)[:900], "damaged"),
    "another_notebook": (
        lambda n: re.sub("|".join(n._stubs.keys() - {"student_id"}), "other", str(n)),
        "another notebook",
    ),
    # Doubts about the person, or the cell.
    "classmates_id": (lambda n: n, "that of a classmate"),
    "two_files": (lambda n: n, "the scores differ"),
    "same_twice": (lambda n: n, 17),
    "missing": (None, "no work is here"),
    "closed": (lambda n: n, "does not assign|has locked"),
    "marked_already": (lambda n: n, "the gradebook has 12"),
    "unmarked": (lambda n: n, "gender_reading: it awaits its mark"),
    "long_id": (lambda n: n, 17),
    "devanagari": (lambda n: n, 17),
    "dot": (lambda n: n, 17),
}
NO_WRITING = {"blank_written", "id_only", "untouched"}
NAMES = {"devanagari": "परीक्षार्थी", "dot": ". Student"}
LOGINS = {case: f"student{n:02}" for n, case in enumerate(CASES, 1)} | {"long_id": "202600000001"}
TYPED = LOGINS | {"classmates_id": LOGINS["right"], "mistyped_id": f"{LOGINS['slip']}@example.com"}


def canvas(case, number, name):
    who = re.sub(r"[. ]", "", NAMES.get(case, case)).replace("_", "")
    late = "_LATE" if case == "devanagari" else ""
    cell = {"closed": "N/A", "marked_already": "12"}.get(case, "")
    return f"{who}{late}_{number}_9{number}_{name}", f"{case},{number},{LOGINS[case]},A,3,{cell}"


def moodle(case, number, name):
    who = NAMES.get(case, case).replace("_", " ")
    cell, free = "12" if case == "marked_already" else "", "No" if case == "closed" else "Yes"
    status = "Submitted - 1 day late" if case == "devanagari" else "Submitted"
    row = f"Participant {number};{who};{LOGINS[case]}@example.org;{status};{cell};20,00;{free};-"
    return f"{who}_{number}_assignsubmission_file/{name}", row


PLATFORMS = {
    "Canvas": (
        canvas,
        "Student,ID,SIS Login ID,Section,Midterm (77),Homework 1 (5)\nPoints Possible,,,,5,20.00",
        ("ID", "{}", "Homework 1 (5)"),
    ),
    "Moodle": (
        moodle,
        "Identifier;Full name;Email address;Status;Grade;Maximum Grade;Grade can be changed;"
        "Last modified (grade)",
        ("Identifier", "Participant {}", "Grade"),
    ),
}


@pytest.fixture(scope="module", params=PLATFORMS)
def graded(request, hw1, notebook, grade, table, tmp_path_factory):
    """The class after two runs. In between, a marker gives each written answer but one 2.5."""
    folder = tmp_path_factory.mktemp(request.param)
    place, header, (key, spelling, column) = PLATFORMS[request.param]
    book, files = [header], {}
    with zipfile.ZipFile(folder / "in.zip", "w") as archive:
        for number, (case, (change, _)) in enumerate(CASES.items(), 101):
            name = {"in_zip": "hw1.zip", "txt": "hw1.ipynb.txt"}.get(case, "hw1.ipynb")
            files[case], row = place(case, number, name)
            book.append(row)
            if change:
                content = change(notebook(hw1, TYPED[case]))
                archive.writestr(files[case], content if case == "in_zip" else str(content))
            if case in ("two_files", "same_twice"):
                second = notebook(hw1, TYPED[case])
                second = second.blank("stricter") if case == "two_files" else second
                archive.writestr(files[case].replace("hw1", "hw1-1"), str(second))
                archive.writestr(files[case].replace(".ipynb", ".pdf"), "%PDF")
    (folder / "book.csv").write_text("\n".join(book), encoding="utf-8")
    out = folder / "out"

    def run():
        said = grade(
            hw1, folder / "in.zip", out, "--gradebook", folder / "book.csv", "--timeout", 3
        )
        rows = table(out / "upload.csv", key)
        return said, {c: rows[spelling.format(n)][column] for n, c in enumerate(CASES, 101)}

    _, first = run()
    marks = (out / "marks.csv").read_text("utf-8-sig")
    marks = re.sub(rf"(?m)^(?!{LOGINS['unmarked']})(.*,gender_reading),,", r"\1,2.5,Good", marks)
    (out / "marks.csv").write_text(marks, encoding="utf-8")
    said, upload = run()
    rows = table(out / "grades.csv", "file")
    rows = {c: next((rows[f] for f in rows if f.startswith(file)), {}) for c, file in files.items()}
    return dict(platform=request.param, out=out, first=first, said=said, upload=upload, rows=rows)


def listed(said):
    """The terminal's list of doubts: each name, with its reasons."""
    lines = said.partition("In doubt")[2].partition("upload.csv has")[0].splitlines()
    reasons = {}
    for names, reason in re.findall(r"(?m)^  (\S.*?): (.*)", "\n".join(lines)):
        for name in names.split(", "):
            reasons[name] = f"{reasons.get(name, '')} {reason}"
    return reasons


def test_the_class_is_large_enough():
    assert len(CASES) >= 60


def test_each_entered_mark_is_the_one_worked_out(graded):
    expected = {
        case: f"{score + 2.5 * (case not in NO_WRITING):g}" if isinstance(score, int) else ""
        for case, (_, score) in CASES.items()
    }
    expected["marked_already"] = "12"
    expected["closed"] = "N/A" if graded["platform"] == "Canvas" else ""
    assert graded["upload"] == expected


def test_nothing_is_entered_while_its_written_answer_is_unmarked(graded):
    entered = {case for case, cell in graded["first"].items() if cell}
    assert entered - {"closed", "marked_already"} == NO_WRITING


def test_everybody_else_is_on_the_list_with_the_true_reason(graded):
    reasons = listed(graded["said"])
    for case, (_, expected) in CASES.items():
        names = (LOGINS[case], f"{LOGINS[case]}@example.org", graded["rows"][case].get("file"))
        found = " ".join(reasons.pop(name, "") for name in names).strip()
        assert re.search(expected, found) if isinstance(expected, str) else not found, (case, found)
    (second,) = reasons
    assert "hw1-1" in second


def test_the_report_has_the_same_list(graded):
    report = (graded["out"] / "report.html").read_text("utf-8")
    items = re.findall(r"<li>(.*?)<br><small>To settle", report)
    shown = [html.unescape(re.sub("<.*?>", "", item)) for item in items]
    doubts = graded["said"].partition("In doubt")[2]
    assert shown == re.findall(r"(?m)^  (\S.*)", doubts) and shown
    assert not re.search("needs_review|awaiting_written|variance_not_counted", report)


def test_the_column_and_the_order_of_upload_are_named(graded):
    words = {"Canvas": "in 'Homework 1 (5)', out of 20", "Moodle": "upload.csv first"}
    assert words[graded["platform"]] in graded["said"]


def test_notes_have_the_students_own_errors_and_lateness_is_kept(graded):
    rows = graded["rows"]
    assert LACKING in rows["saw_error"]["notes"] and "held" not in rows["saw_error"]["notes"]
    assert "id mismatch" in rows["mistyped_id"]["notes"]
    assert [case for case, row in rows.items() if row.get("late")] == ["devanagari"]
    assert rows["long_id"]["student"] == "'202600000001"
    assert rows["deleted_cell"]["status"] == "needs_review" and not rows["deleted_cell"]["score"]


def test_stray_prose_reaches_the_marker(graded):
    for case in (
        *("comment", "bare_string", "bad_quotes", "markdown", "misspelt", "tilde"),
        *("essay_above", "pointer", "second_draft"),
    ):
        assert PROSE in (graded["out"] / graded["rows"][case]["feedback"]).read_text("utf-8")


def test_every_upload_gets_feedback_that_opens(graded):
    with zipfile.ZipFile(graded["out"] / "feedback.zip") as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    assert len(entries) == len(CASES) - 1 + 2
    assert not [name for name in entries if name.startswith(".")]

    def entry(start):
        return next(content for name, content in entries.items() if name.startswith(start))

    assert b"19.5 out of 20" in entry("txt_")
    if graded["platform"] == "Canvas":
        assert b"19.5 out of 20" in zipfile.ZipFile(io.BytesIO(entry("inzip_"))).read(
            "feedback.html"
        )
        assert "19.5 out of 20" in json.loads(entry("right_"))["cells"][0]["source"]
