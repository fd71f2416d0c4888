"""Hits and false alarms on whole classes. ``pytest -s`` prints the figures in the manual."""

import gc
import random
import re
import time
import weakref
from collections import Counter
from dataclasses import replace

import pytest

from whichmodel.grading.copies import Work, find_copies, finding
from whichmodel.grading.notebooks import Cell, Output, read_notebook
from whichmodel.grading.records import Record
from whichmodel.home import COURSE

WRITTEN = "gender_reading"
DISGUISES = [
    "verbatim",
    "code only",
    "renamed",
    "reformatted",
    "comments rewritten",
    "cells reordered",
    "renamed, reformatted, no comments or prints",
    "prose only, reworded",
    "half the questions",
    "half the questions, renamed",
    "numbers typed in",
    "saved outputs",
]


def groups(copies):
    return {frozenset(copy.names) for copy in copies}


def test_none_of_the_independent_solutions_is_flagged(school):
    works = school.honest(school.solutions)
    assert len(works) == 75
    assert find_copies(school.assignment, iter(works)) == []
    _, likenesses = finding.compare(school.assignment, works)
    print({likeness.kind: round(float(likeness.strength.max()), 2) for likeness in likenesses})


def test_nor_in_smaller_classes(school, find):
    draw = random.Random(1)
    for size in [*range(3, 31), *[3, 4, 5, 8] * 8]:
        assert find(school.honest(draw.sample(sorted(school.solutions), size))) == []


@pytest.mark.parametrize(
    "pair",
    [
        *["a2 c2", "a1 d1", "d6 e7", "b1 e1", "b4 d9", "a5 e1", "c6 d1"],
        *["c4 f4", "e1 f1", "b1 f1", "d1 e8", "d1 d7", "a3 f12", "b6 g5"],
    ],
)
def test_nor_the_most_alike_with_nobody_to_show_what_is_common(school, find, pair):
    assert find(school.honest(pair.split())) == []


def test_nine_in_ten_planted_copies_are_flagged_and_nobody_else(school, find):
    draw, hits, plants = random.Random(2), Counter(), Counter()
    for honest, count in [(38, 12)] * 10 + [(6, 2)] * 30:
        names = draw.sample(sorted(school.solutions), honest + count)
        disguises = [DISGUISES[(plants.total() + i) % len(DISGUISES)] for i in range(count)]
        works, pairs = school.honest(names[:honest]), {}
        for disguise, source, own in zip(disguises, names, names[honest:], strict=False):
            works.append(school.plant(disguise, f"x{own}", source, own, draw))
            pairs[frozenset([source, f"x{own}"])] = disguise
        found = groups(find(works))
        assert found <= pairs.keys()
        plants.update(disguises)
        hits.update(pairs[pair] for pair in found)
    print(*(f"\n{name}: {hits[name]} of {plants[name]}" for name in DISGUISES))
    assert hits.total() >= 0.9 * plants.total()


def test_nine_in_ten_copies_that_a_model_disguised_are_flagged_and_nobody_else(school, find):
    copies = [school.work(name, cells) for name, (_, cells) in school.disguised.items()]
    pairs = {frozenset([name, source]) for name, (source, _) in school.disguised.items()}
    found = groups(find(school.honest(school.solutions) + copies))
    print(f"{len(found)} of {len(pairs)}")
    assert found <= pairs
    assert len(found) >= 0.9 * len(pairs)


def test_a_reworded_answer_is_shown_beside_copied_code_but_is_no_flag_alone(school, find):
    source, cells = school.disguised["x11"]
    others = school.honest([source, "a2", "b3", "d4", "e5"])
    (copy,) = find([*others, school.work("x", cells)])
    assert copy.summary == f"shared rare code; similar words in {WRITTEN}"
    left, right = (
        re.findall(r"\w+", " ".join(piece.text for piece in side[0] if piece.shared).lower())
        for side in copy.evidence[-1].sides
    )
    assert left == right and "men teach better since" in " ".join(left)
    own = school.solutions["g2"]
    assert find([*others, school.work("x", own | {WRITTEN: cells[WRITTEN]})]) == []
    (copy,) = find([*others, school.work("x", cells | {WRITTEN: own[WRITTEN]})])
    assert copy.summary == "shared rare code"


def test_a_quotation_of_the_course_is_not_shown_beside_copied_code(school, find):
    chapter = read_notebook((COURSE / "notebooks/02-backward-elimination.ipynb").read_bytes())
    quote = max((cell.source for cell in chapter if not cell.code), key=len)
    cells = school.solutions["a5"] | {WRITTEN: f'{WRITTEN} = """{quote}"""'}
    other = cells | {"stricter": 'stricter = "c"'}
    (copy,) = find([school.work("x", cells), school.work("y", other), *school.honest(["b2"])])
    assert copy.summary == "shared rare code"


@pytest.mark.parametrize(("copies", "others"), [(300, 0), (300, 20), (10, 30), (5, 3), (3, 0)])
def test_notebooks_that_differ_only_in_the_id_are_one_group(school, find, copies, others):
    source, *rest = school.solutions
    ring = [school.work(f"x{i}", school.solutions[source]) for i in range(copies)]
    (copy,) = find(ring + school.honest(rest[:others]))
    assert copy.names == tuple(work.name for work in ring) == copy.identical[0]
    assert copy.summary == "the same notebook but for the id"
    assert len(copy.evidence) == 1


@pytest.mark.parametrize(("size", "others"), [(5, 2), (5, 30), (10, 30)])
@pytest.mark.parametrize("disguise", ["renamed", "prose only, reworded"])
def test_a_ring_does_not_make_its_work_common(school, find, disguise, size, others):
    draw = random.Random(3)
    source, *rest = draw.sample(sorted(school.solutions), 50)
    ring = [school.plant(disguise, f"x{own}", source, own, draw) for own in rest[:size]]
    found = find(ring + school.honest([source, *rest[size : size + others]]))
    assert set().union(*groups(found)) == {source, *(work.name for work in ring)}


def test_a_leaked_solution_is_found_though_renamed(school, find):
    cells = [
        Cell(c["cell_type"], "".join(c["source"])) for c in school.assignment.solution["cells"]
    ]
    other = [Cell(c.kind, c.source.replace("paid", "known") + "\n# mine") for c in cells]
    pair = [Work("x", "", Record("x"), cells), Work("y", "", Record("y"), other)]
    assert groups(find(pair + school.honest(["b2", "c3", "d4"]))) == {frozenset("xy")}


def test_a_chain_is_reported_as_its_pairs(school, find):
    draw = random.Random(4)
    code = school.plant("code only", "x", "a5", "b2", draw)
    prose = school.plant("prose only, reworded", "y", "a5", "c4", draw)
    found = {copy.names: copy.summary for copy in find([*school.honest(["a5"]), code, prose])}
    assert found == {("a5", "x"): "shared rare code", ("a5", "y"): f"nearly the same {WRITTEN}"}


def test_one_author_is_never_a_pair(school, find):
    drafts = [school.work(name, school.solutions["a5"], author="ann") for name in "xy"]
    assert find(drafts + school.honest(["b2", "c3"])) == []
    assert groups(find([drafts[0], replace(drafts[1], author="bob")])) == {frozenset("xy")}


@pytest.mark.parametrize("takers", [20, 14, 6])
def test_code_that_the_teacher_handed_out_is_no_evidence(school, find, takers):
    handout = [Cell("code", source) for source in list(school.solutions["c9"].values())[:5]]
    names = [name for name in school.solutions if name[0] in "ab"]
    works = [
        school.work(name, school.solutions[name], extra=handout * (i < takers))
        for i, name in enumerate(names)
    ]
    assert find(works) == []


def test_what_the_chapters_show_is_no_evidence(school, find):
    chapter = read_notebook((COURSE / "notebooks/02-backward-elimination.ipynb").read_bytes())
    quote = max((cell.source for cell in chapter if not cell.code), key=len)
    answer = {WRITTEN: f'{WRITTEN} = """{quote}"""'}
    works = [school.work(n, school.solutions[n] | answer, extra=chapter) for n in ("a4", "b7")]
    assert find(works + school.honest(["c3", "d4", "e5"])) == []


def test_blank_and_barely_begun_notebooks_are_not_flagged(school, find):
    begun = {name: school.solutions["a1"][name] for name in school.questions[:3]}
    short = {WRITTEN: f'{WRITTEN} = "Men get higher scores, but correlation is not causation."'}
    for solution in ({}, begun, short):
        assert find([school.work(name, solution) for name in "wxyz"]) == []
    assert find([]) == find(school.honest(["a1"])) == []


def test_the_set_up_cells_of_another_version_are_no_evidence(school, find):
    old = Cell("code", "check = form_checks([])\n" + "\n".join(school.solutions["c9"].values()))
    assert find([school.work(n, school.solutions[n], extra=[old]) for n in ("a1", "b5")]) == []


@pytest.mark.parametrize(
    "piece",
    ["(", '"', "'''\\", "x", "1", "1.", "1.5e99 ", "#\n", "\0\ud800 ", "rb", "a = b\n", " "],
)
def test_huge_and_broken_cells_do_not_stall_it(school, find, piece):
    text = piece * (2_000_000 // len(piece))
    junk = [Cell("code", text, 1, (Output("text", text[:20_000]),) * 50)]
    works = [school.work(name, school.solutions["a5"], extra=junk) for name in "xy"]
    start = time.process_time()
    assert groups(find(works + school.honest(["b2"]))) == {frozenset("xy")}
    assert time.process_time() - start < 5


def test_no_work_is_kept(school, find):
    seen = []

    def works():
        for name in ("a1", "b2", "c3", "d4"):
            gc.collect()
            assert not any(cell() for cell in seen[:-1])
            work = school.work(name, school.solutions[name])
            seen.append(weakref.ref(next(cell for cell in work.cells if cell.outputs)))
            yield work

    assert find(works()) == []
    assert len(seen) == 4


def test_five_hundred_take_seconds(school, find):
    """Each cell is drawn from one of the 75, so any cell is the same in about seven works."""
    draw, solutions = random.Random(5), list(school.solutions.values())
    words = " ".join(solution[WRITTEN] for solution in solutions).split()
    works = []
    for number in range(500):
        cells = {name: draw.choice(solutions)[name] for name in school.questions}
        cells[WRITTEN] = f"{WRITTEN} = " + " ".join(draw.choices(words, k=80))
        works.append(school.work(f"s{number}", cells))
    works.append(school.work("x", cells))
    start = time.process_time()
    assert groups(find(works)) == {frozenset(["s499", "x"])}
    print(f"{(seconds := time.process_time() - start):.1f} s")
    assert seconds < 20
