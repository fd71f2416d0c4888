"""The marking page in Chromium, opened from disk and worked by keyboard, and then `grade`."""

import base64
import io
import json
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from matplotlib.figure import Figure

from whichmodel.exercises import load_assignment
from whichmodel.site.browser import QUIET, chromium, find_chromium

pytestmark = pytest.mark.needs_program("chromium")

AXE = (Path(__file__).parents[1] / "site/vendor/axe.min.js").read_text(encoding="utf-8")
NAMES = {"ann1": "Ann Archer", "bob2": "Bob Baker", "cyd3": "Cyd Cooper", "dee4": "Dee Dyer"}
MARKUP = "</script><!--<script>window.ran = 1</script><img src=absent.png onerror='window.ran = 1'>"


def png(width=1):
    figure, file = Figure(figsize=(width, 1)), io.BytesIO()
    figure.savefig(file)
    return base64.b64encode(file.getvalue()).decode()


class Class:
    """Work, a gradebook and the folder of marks. The automatic questions give 8 of 10 points."""

    def __init__(self, folder, assignment, grade, table, notebook):
        self.folder, self.out, self.assignment = folder, folder / "out", assignment
        self._grade, self._table, self._notebook = grade, table, notebook
        (folder / "work").mkdir(parents=True, exist_ok=True)
        rows = [f"{name},{n},{id},A," for n, (id, name) in enumerate(NAMES.items(), 101)]
        head = ["Student,ID,SIS Login ID,Section,Cherry trees (5)", "Points Possible,,,,10"]
        (folder / "book.csv").write_text("\n".join(head + rows))

    def notebook(self, student, why=None):
        text = why or f"R² never falls, says {student}."
        return self._notebook(self.assignment, student).answer("why", f"why = {text!r}")

    def hand_in(self, student, content=None):
        path = self.folder / f"work/{student}.ipynb"
        path.write_text(str(content or self.notebook(student)), encoding="utf-8")

    def grade(self):
        """What is in upload.csv, for those who have a mark."""
        book = self.folder / "book.csv"
        self.said = self._grade(
            self.assignment, self.folder / "work", self.out, "--gradebook", book
        )
        rows = self._table(self.out / "upload.csv", "SIS Login ID")
        return {
            id: float(r["Cherry trees (5)"])
            for id, r in rows.items()
            if id and r["Cherry trees (5)"]
        }

    def feedback(self, student):
        return (self.out / f"feedback/{student}.html").read_text(encoding="utf-8")


class Tab:
    def __init__(self, context, out, marker=None, part="All of them"):
        self.page, self.out, self.problems = context.new_page(), out, []
        self.page.set_default_timeout(20_000)
        url = (out / "written.html").as_uri()
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", lambda message: self.problems.append(message.text))
        self.page.on("request", lambda r: r.url != url and self.problems.append(r.url))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(url)
        self._wait_until_open()
        if marker:
            self.page.select_option("#part", label=part)
            self.type(f"{marker}\n")

    def _wait_until_open(self):
        self.page.locator("#sign-in[open], #who:not(:empty)").first.wait_for()

    def reload(self):
        self.page.reload()
        self._wait_until_open()
        return self

    def type(self, keys):
        self.page.keyboard.type(keys)
        return self

    def text(self, selector="body"):
        return self.page.inner_text(selector)

    def listed(self):
        """The handles in the present question's list."""
        self.type("na")
        labels = self.page.locator("#reader-body button").all_inner_texts()
        self.page.keyboard.press("Escape")
        self.type("n")
        return [re.sub(r".*\((.*)\)", r"\1", label) for label in labels]

    def go(self, student):
        self.type("na").page.locator("#reader-body button", has_text=student).first.click()
        return self.type("n")

    def points(self):
        return self.page.input_value("#points")

    def set_worth(self, index, points):
        self.page.fill(f"#worth-{index}", points)
        return self.type("\n")

    def save(self):
        """As a browser does, it never replaces an earlier download."""
        with self.page.expect_download() as download:
            self.type("s")
        path = self.out / download.value.suggested_filename
        copies = len(list(self.out.glob(f"{path.stem}*")))
        path = path.with_stem(f"{path.stem} ({copies})") if copies else path
        download.value.save_as(path)
        assert not self.problems
        return path

    def warns_on_leaving(self):
        return not self.page.evaluate(
            "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        )

    def faults(self):
        self.page.evaluate(AXE)
        found = []
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            found += self.page.evaluate("axe.run({preload: false})")["violations"]
        return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def laptop(browser):
    yield lambda: browser.new_context(viewport={"width": 1280, "height": 720})
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="module")
def graded(tmp_path_factory, trees, grade, table, notebook):
    made = Class(tmp_path_factory.mktemp("class"), trees, grade, table, notebook)
    for student in ("ann1", "bob2", "cyd3"):
        made.hand_in(student)
    assert made.grade() == {}
    return made


@pytest.fixture
def course(graded, tmp_path, trees, grade, table, notebook):
    shutil.copytree(graded.folder, tmp_path, dirs_exist_ok=True)
    return Class(tmp_path, trees, grade, table, notebook)


def test_marks_by_key_reach_the_upload_and_a_zero_is_not_a_blank(course, laptop):
    tab = Tab(laptop(), course.out, "Tam")
    first, second, third = tab.listed()
    assert "3 left" in tab.text("nav") and not tab.warns_on_leaving()
    tab.type('2c=Half, "so" far; f0u\n\n0' + "11")
    assert "1 left" in tab.text("nav") and tab.warns_on_leaving()
    content = tab.save().read_bytes()
    assert content.startswith(b"\xef\xbb\xbfstudent,") and b"\"'=Half" in content
    assert not tab.warns_on_leaving()
    assert course.grade() == {first: 9, second: 8}
    assert ">=Half, &#34;so&#34; far; f0u<" in course.feedback(first)
    assert "✓ Met</strong> (1): Names a penalty" in course.feedback(first)
    tab.type("f").save()
    assert course.grade() == {first: 9, second: 8, third: 10}


def test_parts_cover_the_class_once_and_a_late_student_moves_nobody(course, laptop):
    def parts():
        return [set(Tab(laptop(), course.out, "Tam", f"Part {n} of 2").listed()) for n in (1, 2)]

    one, two = parts()
    assert sorted([*one, *two]) == ["ann1", "bob2", "cyd3"]
    course.hand_in("dee4")
    course.grade()
    assert parts() == [one, two | {"dee4"}]


def test_a_dispute_is_held_until_somebody_who_has_seen_it_settles_it(course, laptop):
    tam, uma = Tab(laptop(), course.out, "Tam"), Tab(laptop(), course.out, "Uma")
    tam.go("ann1").type("f").save()
    uma.go("ann1").type("1").save()
    assert course.grade() == {} and "markers disagree" in course.said
    uma.reload()
    assert "Take 2, from Tam" in uma.text("#panel") and "Take 1, from you" in uma.text("#panel")
    assert uma.faults() == []
    uma.type("k").go("ann1")
    assert "2 from Tam." in uma.text("#panel")
    uma.type("u").type("l").go("ann1").save()
    assert "2 from Tam, overruled." in uma.text("#panel")
    assert course.grade() == {"ann1": 9}
    tam.save()
    assert course.grade() == {"ann1": 9}


def test_a_criterions_points_change_for_every_marker_and_can_be_undone(course, laptop):
    tam, uma = Tab(laptop(), course.out, "Tam"), Tab(laptop(), course.out, "Uma")
    uma.go("bob2").type("1").save()
    tam.go("ann1").type("1").set_worth(0, "1,5")
    assert tam.points() == "1.5" and "add up to 2.5" in tam.text("#panel")
    tam.save()
    assert course.grade() == {"ann1": 9.5, "bob2": 9.5}
    tam.type("u").save()
    assert course.grade() == {"ann1": 9, "bob2": 9}
    uma.set_worth(0, "0.5").save()
    assert course.grade() == {}
    uma.reload()
    assert "disputed" in uma.text("#panel")
    uma.set_worth(0, "0.5").save()
    assert course.grade() == {"ann1": 8.5, "bob2": 8.5}


def test_a_comment_is_reused_and_reworded_everywhere(course, laptop):
    tab = Tab(laptop(), course.out, "Tam").type("1cToo breif\n\nqff")
    first, second, third = tab.listed()
    tab.page.get_by_label("Edit: Too breif").click()
    tab.page.fill("#edit-text", "Too brief")
    tab.type("\n").save()
    course.grade()
    assert ["Too brief" in course.feedback(s) for s in (first, second, third)] == [1, 1, 0]


def test_the_mouse_will_do_and_what_was_typed_is_kept(course, laptop):
    tab = Tab(laptop(), course.out, "Tam")
    first, second, _ = tab.listed()
    tab.page.fill("#comment", "Well put")
    tab.page.locator("#panel").get_by_text("Names a penalty").click(delay=50)
    tab.page.fill("#points", "1.5")
    tab.page.click("#next", delay=50)
    tab.page.get_by_role("button", name="All met").click()
    tab.type("\n").save()
    assert course.grade() == {first: 9.5, second: 10}
    assert "Well put" in course.feedback(first) and "✓ Met" in course.feedback(first)


def test_points_out_of_range_are_refused(course, laptop):
    tab = Tab(laptop(), course.out, "Tam").type("p3\n")
    assert "from 0 to 2" in tab.text("#status") and "3 left" in tab.text("nav")


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_pressed_grade_gives_what_the_page_shows(course, laptop, seed):
    tab, draw = Tab(laptop(), course.out, "Tam"), random.Random(seed)
    for _ in range(30):
        move = draw.choice([*"12f0xuu\n", "p0.5\n", "cA note\n", "save", "worth"])
        if move == "save":
            tab.save()
        elif move == "worth":
            tab.set_worth(draw.randrange(2), draw.choice(["0", "0.5", "2"]))
        else:
            tab.type(move)
    shown = {student: tab.go(student).points() for student in tab.listed()}
    tab.save()
    assert course.grade() == {id: 8 + float(points) for id, points in shown.items() if points}


def test_work_survives_a_reload_and_a_second_tab_but_not_a_changed_answer(course, laptop):
    context = laptop()
    one = Tab(context, course.out, "Tam")
    two = Tab(context, course.out)
    one.go("ann1").type("f")
    two.go("bob2").type("f")
    one.page.get_by_text("1 left").wait_for()
    two.page.close()
    course.hand_in("bob2", course.notebook("bob2", "Another answer."))
    course.grade()
    one.reload()
    assert "2 left" in one.text("nav") and one.warns_on_leaving()
    one.save()
    assert course.grade() == {"ann1": 10}


def test_another_laptop_saves_the_earlier_rows_and_sees_what_has_changed(course, laptop, table):
    first = Tab(laptop(), course.out, "Tam").type("fff").save()
    before = table(first, "student")
    course.grade()
    course.hand_in("bob2", course.notebook("bob2", "Another answer."))
    assert course.grade() == {"ann1": 10, "cyd3": 10}
    first.unlink()
    tab = Tab(laptop(), course.out, "Tam")
    assert re.search(r"(?s)Another answer.*had 2 of 2.*never falls", tab.text("#work"))
    assert table(tab.save(), "student") == before
    tab.type("k").go("cyd3").type("x").save()
    assert course.grade() == {"ann1": 10, "bob2": 10}


def test_marks_survive_the_killing_of_the_browser(course, browser, tmp_path):
    def launch():
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=find_chromium(), args=QUIET
        )

    before = set(psutil.Process().children(recursive=True))
    tab = Tab(launch(), course.out, "Tam")
    first, second, _ = tab.listed()
    started = set(psutil.Process().children(recursive=True)) - before
    tab.type("f1").page.wait_for_timeout(500)
    with tab.page.context.expect_event("close"):
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    with launch() as context:
        tab = Tab(context, course.out)
        assert "1 left" in tab.text("nav") and tab.points() == "1"
        tab.save()
    assert course.grade() == {first: 10, second: 9}


def test_a_new_page_opens_on_the_first_answer_that_is_left(course, laptop):
    tab = Tab(laptop(), course.out, "Tam")
    first, second, third = tab.listed()
    tab.type("f").go(third).type("1").save()
    course.grade()
    assert second in tab.reload().type("n").text("#position")


def test_the_list_is_searched_by_text_and_by_name_once_names_are_shown(course, laptop):
    def found(text):
        tab.page.fill("#search", text)
        return tab.page.locator("#reader-body button:visible").count()

    course.hand_in("cyd3", course.notebook("cyd3", "It overfits, says Cyd Cooper."))
    course.grade()
    tab = Tab(laptop(), course.out, "Tam").go("bob2").type("1cToo vague\na")
    texts = ("OVERFITS", "never falls", "vague", "cooper", "cyd3", "")
    assert [found(text) for text in texts] == [1, 2, 1, 0, 0, 3]
    tab.page.keyboard.press("Escape")
    tab.type("na")
    assert [found(text) for text in ("archer ann", "cyd3", "nobody", "")] == [1, 1, 0, 3]
    assert "Ann Archer" in tab.type("archer\n").text("#position")


def test_typed_points_and_ticks_beyond_the_question_come_back_as_they_were(course, laptop, table):
    tab = Tab(laptop(), course.out, "Tam").set_worth(0, "2")
    tab.go("ann1").type("f").go("bob2").type("2p1.5\n").go("cyd3").type("12p0.5\n")
    path = tab.save()
    rows = table(path, "student")
    beyond = {id: json.loads(rows[id]["criteria"])[""] for id in ("ann1", "bob2", "cyd3")}
    assert beyond == {"ann1": -1, "bob2": 0.5, "cyd3": -2.5}
    assert course.grade() == {"ann1": 10, "bob2": 9.5, "cyd3": 8.5}
    assert all("✓ Met" in course.feedback(id) for id in beyond)
    path.unlink()
    tab = Tab(laptop(), course.out, "Tam")
    assert table(tab.save(), "student") == rows
    assert "+0.5 by hand" in tab.go("bob2").text("#verdict")
    path.unlink()
    tab.set_worth(0, "1").set_worth(1, "0.25").save()
    assert course.grade() == {"ann1": 9.25, "bob2": 8.75, "cyd3": 8}
    path.write_bytes(path.read_bytes().replace(b"bob2,why,1.5,", b"bob2,why,1.75,"))
    assert course.grade()["bob2"] == 9.75
    assert tab.reload().go("bob2").points() == "1.75"
    tab.save()
    assert course.grade()["bob2"] == 9.75


def test_two_classes_do_not_share_what_the_browser_keeps(course, laptop):
    context = laptop()
    Tab(context, course.out, "Tam").type("f")
    course.out = shutil.copytree(course.out / "stored", course.folder / "other/stored").parent
    course.grade()
    assert "3 left" in Tab(context, course.out, "Tam").text("nav")


@pytest.mark.parametrize(
    "fault",
    [
        "IDBFactory.prototype.open = () => { throw new Error('refused') }",
        "IDBTransaction.prototype.commit = function () { this.abort() }",
    ],
)
def test_without_storage_the_page_says_so_and_still_saves(course, laptop, fault):
    context = laptop()
    context.add_init_script(fault)
    tab = Tab(context, course.out, "Tam").type("fff")
    tab.page.get_by_text("not keeping your marks").wait_for()
    tab.save()
    assert course.grade() == {"ann1": 10, "bob2": 10, "cyd3": 10}


def test_held_marks_are_settled(course, laptop):
    course.hand_in("ann1", course.notebook("ann1").answer("aic", "aic = open('lost').read()"))
    course.hand_in("dee4", "{")
    (course.out / "marks.csv").write_text(
        "student,question,points,reason\n*,why,2,\ndee4.ipynb,author,,dee4\n"
    )
    book = course.folder / "book.csv"
    book.write_text(book.read_text().replace("bob2,A,", "bob2,A,3"))
    assert course.grade() == {"bob2": 3, "cyd3": 10}
    tab = Tab(laptop(), course.out, "Tam")
    assert tab.text("nav") == "Held 3 left"
    assert "FileNotFoundError" in tab.go("ann1").text("#work") and tab.faults() == []
    tab.type("k").go("bob2").type("k").go("dee4").type("p6.5\n").save()
    settled = {"ann1": 8, "bob2": 10, "cyd3": 10, "dee4": 6.5}
    assert course.grade() == settled
    tab = Tab(laptop(), course.out, "Tam")
    assert tab.text("nav") == "Held done"
    tab.go("ann1").type("f").save()
    assert course.grade() == settled | {"ann1": 10}


def test_names_are_hidden_until_asked_for(course, laptop):
    named = course.notebook("ANN 1", "I, Ann Archer (Ann 1), say so.").add("# ann1.ipynb")
    course.hand_in("ann1", named)
    course.grade()
    tab = Tab(laptop(), course.out, "Tam").go("ann1").type("b")
    assert "say so" in tab.text("#reader") and not re.search(r"(?i)\bann|archer", tab.text())
    tab.page.keyboard.press("Escape")
    assert "I, Ann Archer" in tab.type("n").text("#work")


def test_nothing_from_a_notebook_runs_or_loads(course, laptop):
    data = {"text/html": MARKUP, "image/svg+xml": MARKUP, "text/plain": MARKUP}
    outputs = [
        {"output_type": "display_data", "data": data},
        {"output_type": "display_data", "data": {"image/png": f'x" {MARKUP}'}},
        {"output_type": "error", "ename": MARKUP, "evalue": MARKUP},
    ]
    marked_up = course.notebook(MARKUP, MARKUP).add(f"raise OSError({MARKUP!r})", outputs=outputs)
    marked_up.add(f"{MARKUP} ![a](absent.png) [b](absent.html)\n\n|a|\n|-:|\n|1|", kind="markdown")
    course.hand_in("dee4", marked_up.add(MARKUP, kind=MARKUP))
    with (course.out / "marks.csv").open("a") as file:
        file.write(f"dee4.ipynb,why,1,{MARKUP}\n")
    course.grade()
    tab = Tab(laptop(), course.out, "Tam").go("window.ran").type("n")
    assert MARKUP in tab.text("#work") and MARKUP in tab.text("#panel")
    assert tab.type("b").text("#reader").count(MARKUP) >= 6
    tab.page.keyboard.press("Escape")
    assert "nobody's" in tab.type("]").text("#work")
    assert tab.page.locator("img, a, script:not([type])").count() == 1
    assert tab.page.evaluate("window.ran") is None and tab.problems == []


def test_every_view_passes_axe_and_the_rubric_needs_no_scrolling(course, laptop):
    tab = Tab(laptop(), course.out)
    assert tab.faults() == []
    tab.type("Tam\n").type("1cA note\n").page.click("summary")
    for selector in (".answer", "#met-1", "#next"):
        box = tab.page.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= 720
    assert tab.faults() == []
    for key in "ba?":
        assert tab.type(key).faults() == []
        tab.page.keyboard.press("Escape")


def with_figure(trees, folder, project):
    shutil.copytree(trees.folder, folder)
    with (folder / "assignment.toml").open("a") as file:
        file.write("project = true\n" if project else "")
    with (folder / "key.py").open("a") as file:
        file.write('key.report("whole", {"Is clear": 1})\nkey.figure("plot", {"Has axes": 1})\n')
        file.write('key.report("honest", {"Names a limit": 1})\n')
    solution = (folder / "solution.ipynb").read_text(encoding="utf-8")
    code = "import matplotlib.pyplot as plt; plot, ax = plt.subplots(); ax.plot([1, 2])"
    cell = f'{{"cell_type": "code", "metadata": {{}}, "outputs": [], "source": "{code}"}},'
    solution = re.sub(r'"cells": *\[', lambda found: found[0] + cell, solution)
    (folder / "solution.ipynb").write_text(solution, encoding="utf-8")
    return folder


def showing(picture):
    return [{"output_type": "display_data", "data": {"image/png": picture}}]


def test_a_project_shows_its_text_its_figure_and_the_graders_outputs(
    tmp_path, trees, grade, notebook, laptop
):
    folder = with_figure(trees, tmp_path / "project", project=True)
    picture, forged = png(), [{"output_type": "stream", "text": "forged"}]
    work = notebook(load_assignment(folder), "ann1").add("print(6 * 7001)", outputs=forged)
    text = f"## Findings\n\n$a*b*c$ costs **$5**. ![](data:image/png;base64,{picture})"
    work.add(text, kind="markdown", attachments={"a.png": {"image/png": picture}})
    (tmp_path / "a.ipynb").write_text(str(work), encoding="utf-8")
    grade(folder, tmp_path / "a.ipynb", tmp_path / "out")
    assert (tmp_path / "out/written.html").read_text(encoding="utf-8").count(picture) == 1
    tab = Tab(laptop(), tmp_path / "out", "Tam").type("]")
    shown = tab.text("#work")
    assert all(part in shown for part in ("42006", "grader's own run", "$a*b*c$ costs $5."))
    assert "forged" not in shown and tab.text("#work .text .h2") == "Findings"
    assert tab.page.locator(f"img[src$='{picture}']").count() == 2 and tab.faults() == []
    assert (
        tab.type("]").page.get_by_alt_text("The student's figure").evaluate("i => i.naturalWidth")
    )
    assert tab.type("[f").text("[aria-current]") == "honest 1 left"
    assert tab.problems == []


@pytest.mark.parametrize(
    ("code", "error", "seen"),
    [
        ("import absent_plots as ap; ap.scatter()", "No module named 'absent_plots'", False),
        ("open('flats.csv')", "FileNotFoundError", False),
        ("1 / 0", "ZeroDivisionError", True),
    ],
)
def test_a_project_that_fails_only_here_shows_what_was_saved(
    tmp_path, trees, grade, notebook, laptop, code, error, seen
):
    folder, picture = with_figure(trees, tmp_path / "project", project=True), png(2)
    raised = [{"output_type": "error", "ename": error, "evalue": ""}] if seen else []
    work = notebook(load_assignment(folder), "ann1").add("print(6 * 7001)")
    work.add(code, outputs=showing(picture) + raised)
    (tmp_path / "a.ipynb").write_text(str(work), encoding="utf-8")
    grade(folder, tmp_path / "a.ipynb", tmp_path / "out")
    tab = Tab(laptop(), tmp_path / "out", "Tam").type("]")
    saved, shown = tab.page.locator(f"#work img[src$='{picture}']"), tab.text("#work")
    assert "the setup and the brief" in shown and "Ready." not in shown
    if seen:
        assert "42006" in shown and "student saved" not in shown and not saved.count()
        return
    assert saved.is_visible() and shown.count(error) == shown.count("student saved") == 1
    assert "Mock" not in shown and "42006" not in shown and tab.faults() == []
    tab.page.get_by_label("Show the grader's run").check()
    assert "42006" in tab.text("#work") and not saved.is_visible()


@pytest.mark.parametrize("drawn", ["", "; ax.axhline(0); ax.plot([1, 2])"])
def test_a_figure_that_fails_only_here_is_shown_as_saved_and_enter_leads_to_it(
    tmp_path, trees, grade, notebook, laptop, drawn
):
    folder, picture = with_figure(trees, tmp_path / "homework", project=False), png(2)
    work = notebook(load_assignment(folder), "ann1")
    code = "import matplotlib.pyplot as plt; plot, ax = plt.subplots(); ap.scatter(ax=ax)"
    work.answer("plot", f"import absent_plots as ap; {code}{drawn}")["plot"]["outputs"] = showing(
        picture
    )
    (tmp_path / "a.ipynb").write_text(str(work), encoding="utf-8")
    grade(folder, tmp_path / "a.ipynb", tmp_path / "out")
    tab = Tab(laptop(), tmp_path / "out", "Tam").type("f")
    assert "“whole” has 1 left: Enter goes there" in tab.text("#status")
    assert tab.type("\n").text("[aria-current]") == "whole 1 left"
    assert "plot” has 1 left" in tab.type("f1\n").text("#status")
    assert "plot" in tab.type("\n").text("[aria-current]")
    assert tab.text("#work .part h2 >> nth=0") == "Figure, as saved in their notebook"
    assert tab.page.locator("#work img").first.get_attribute("src").endswith(picture)
    assert "absent_plots" in tab.text("#work .warning")
    assert ("As the grader drew it" in tab.text("#work")) == bool(drawn)
    assert "Nothing is left. Save" in tab.type("f").text("#status")
