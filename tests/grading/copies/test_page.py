from whichmodel.grading.pages.templating import render


def page(school, copies):
    pages = {"a5": "feedback/a5.html"}
    return render("copies.html", assignment=school.assignment, copies=copies, pages=pages).decode()


def test_both_sides_are_shown_and_students_text_stays_text(school, find):
    hostile = {name: f"{cell}\n# </pre><script>" for name, cell in school.solutions["a5"].items()}
    html = page(school, find([*school.honest(["a5", "b2"]), school.work("<b>x", hostile)]))
    assert "<script" not in html and "<b>" not in html
    assert "&lt;/pre&gt;&lt;script&gt;" in html
    assert '<a href="feedback/a5.html">a5</a> and &lt;b&gt;x' in html
    assert html.count("log_difference") == 4
    assert "<mark>" in html.partition("<section>")[2] and "innocent causes" in html


def test_a_large_group_makes_a_short_page(school, find):
    html = page(school, find(school.work(f"x{i}", school.solutions["a5"]) for i in range(300)))
    assert "A group of 300" in html and "x299" in html
    assert html.count("<table") == 1


def test_no_flag_is_not_called_proof(school):
    assert "does not show that nothing was copied" in page(school, [])
