"""report.html and copies.html, both for the instructor alone."""

from collections import Counter
from pathlib import Path
from statistics import fmean, median

from whichmodel.exercises.catalogue import FOLLOW_THROUGH
from whichmodel.grading.copies import Copy
from whichmodel.grading.notices import notices
from whichmodel.grading.pages.templating import render
from whichmodel.grading.standing import Standing

STATUSES = {
    "graded": "marked",
    "awaiting_written_marks": "awaiting marks by hand",
    "needs_review": "held for review",
    "ignored": "left out",
}
MAX_MISTAKES = 15


def write_report(out: Path, standing: Standing, copies: list[Copy]) -> None:
    assignment, results = standing.assignment, standing.results
    counted = [result for result in results if result.status != "ignored"]
    questions = []
    for question in assignment.questions:
        points = [p for result in counted if (p := result.points[question.name]) is not None]
        full, none = points.count(question.points), points.count(0)
        mean = round(fmean(points), 2) if points else None
        questions.append((question, mean, full, len(points) - full - none, none, len(points)))
    slips = [
        (name, mark)
        for result in counted
        for name, mark in result.record.marks.items()
        if mark.diagnosis not in ("right", "blank", "written", FOLLOW_THROUGH)
    ]
    mistakes = Counter((name, mark.diagnosis) for name, mark in slips)
    told = {(name, mark.diagnosis): mark.message for name, mark in slips}
    scores = [result.score or 0.0 for result in results if result.status == "graded"]
    pages = {result.handle: f"feedback/{result.page}" for result in results}
    report = render(
        "report.html",
        assignment=assignment,
        standing=standing,
        notices=notices(standing),
        numbers=assignment.numbers(),
        words=STATUSES,
        statuses=Counter(STATUSES[result.status] for result in results),
        scores=scores,
        median=median(scores) if scores else None,
        questions=questions,
        mistakes=[(key[0], n, told[key]) for key, n in mistakes.most_common(MAX_MISTAKES)],
        slowest=sorted(results, key=lambda result: -result.record.seconds)[:5],
        copies=copies,
        pages=pages,
    )
    (out / "report.html").write_bytes(report)
    alike = render("copies.html", assignment=assignment, copies=copies, pages=pages)
    (out / "copies.html").write_bytes(alike)
