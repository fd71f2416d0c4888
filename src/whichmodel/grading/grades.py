"""grades.csv, and how the marks differ from those of the last run."""

from whichmodel.exercises import Assignment
from whichmodel.grading.records import Store, write_json
from whichmodel.grading.results import ALL, Result
from whichmodel.grading.tables import as_id, as_text, figure

FIRST = ("file", "student", "status", "score", "max_score")
LAST = (
    *("late", "platform_id", "platform_name", "platform_status", "feedback", "notes"),
    *("adjustment", "overridden", "reasons", "authors"),
)


def column(question: str) -> str:
    """A question's column, which must not be mistaken for one of the others."""
    return f"{question} (question)" if question in FIRST + LAST else question


def grade_rows(assignment: Assignment, results: list[Result]) -> list[list[str]]:
    """The table of grades.csv."""
    rows = [[*FIRST, *(column(question.name) for question in assignment.questions), *LAST]]
    for result in results:
        submission, moves = result.submission, result.adjustments.get(ALL, [])
        overridden = [
            q.name for q in assignment.questions if q.name in result.hand and not q.written
        ]
        row = [submission.file, as_id(result.student), result.status]
        row += map(figure, (result.score, assignment.max_score, *result.points.values()))
        row += ["yes" if result.late else "", as_id(submission.owner), submission.name]
        row += [result.authors[0].status if result.authors else "", f"feedback/{result.page}"]
        held = [d for d in result.doubts if d.kind != "awaited" or d.question in result.earlier]
        row += ["; ".join([*(f"held: {doubt}" for doubt in held), *result.notes])]
        row += [figure(sum(move.points for move in moves)) if moves else ""]
        row += [" ".join(overridden + (["total"] if result.totals else [])), _reasons(result)]
        row += [as_id(" ".join(person.label for person in result.authors))]
        rows.append([as_text(cell) for cell in row])
    return rows


def _reasons(result: Result) -> str:
    labels = {ALL: "", **{person.owner: f" for {person.label}" for person in result.authors}}
    said = list(result.hand.items())
    said += [(f"total{labels[whom]}", total) for whom, total in result.totals.items()]
    for whom, moves in result.adjustments.items():
        said += [(f"adjustment{labels[whom]} of {move.points:+g}", move) for move in moves]
    lines = [f"{what}: {' '.join(mark.reason.split())}" for what, mark in said if mark.reason]
    if result.extension is not None:
        lines.append(f"extension: {result.extension}".removesuffix(": "))
    return "; ".join(lines)


def changes(store: Store, results: list[Result]) -> list[str]:
    """How the marks differ from those last reported, which these then replace."""
    path = store.folder / "reported.json"
    before = store.read(path) or {"files": {}}
    files, digests, lines, first_marks = {}, {}, [], 0
    for result in results:
        who = result.handle
        new = {column(name): figure(points) for name, points in result.points.items()}
        new |= {"score": figure(result.score)}
        files[who], digests[who] = new, result.record.digest
        so_far = " so far" if result.status == "awaiting_written_marks" else ""
        if old := before["files"].get(who):
            changed = [name for name in new if old.get(name) != new[name]]
            steps = [f"{name} {old.get(name) or '-'} -> {new[name] or 'held'}" for name in changed]
            by_hand = {column(name) for name in result.hand if not old.get(column(name))}
            if by_hand and by_hand == set(changed) - {"score"} and old["score"]:
                first_marks += 1
            elif steps:
                lines.append(f"{who}: {', '.join(steps)}{so_far if 'score' in changed else ''}")
        elif before["files"]:
            lines.append(f"{who}: new, score {new['score'] or 'held'}{so_far}")
    if first_marks:
        lines.append(f"students whose awaited answers now have marks: {first_marks}")
    lines += [f"{who}: no longer among the work" for who in before["files"] if who not in files]
    write_json(path, {"files": files, "digests": digests})
    return lines
