"""What the instructor should know of a class, though it holds no mark."""

from collections import Counter
from collections.abc import Iterator

from whichmodel.grading.results import ALL
from whichmodel.grading.settling import standing as not_overruled
from whichmodel.grading.standing import Standing
from whichmodel.grading.tables import figure

MAX_NAMED = 12


def notices(standing: Standing) -> list[str]:
    """Sentences for the terminal and the report."""
    lines = [*_rubrics(standing), *_exceptions(standing), *_packages(standing)]
    if late := [r.handle for r in standing.results if r.late and not r.adjustments]:
        lines.append(f"Late, with no adjustment or extension: {_some(late)}.")
    return lines + standing.upload


def _rubrics(standing: Standing) -> Iterator[str]:
    for question in standing.assignment.questions:
        rubric = standing.rubrics[question.name]
        as_set = {text.strip(): points for points, text in question.rubric}
        for entry in not_overruled(rubric.entries):
            if entry.points != as_set[entry.reason]:
                yield (
                    f"{entry.where} makes {entry.reason!r} worth {figure(entry.points)}, and not "
                    f"{figure(as_set[entry.reason])}, wherever it is ticked in {question.name}."
                )
        if (most := round(sum(rubric.points.values()), 4)) < round(sum(as_set.values()), 4):
            yield f"So every criterion met earns only {most:g} of {question.points:g}."


def _exceptions(standing: Standing) -> Iterator[str]:
    for entry in standing.entries:
        if entry.student == ALL and entry.kind in ("mark", "adjustment"):
            name = entry.question or entry.kind
            if own := [result.handle for result in standing.results if name in result.excepted]:
                advice = " Write ** to include them." if entry.question else ""
                yield (
                    f"The * for {name} in {entry.where} does not apply to those with a row of "
                    f"their own: {_some(own)}.{advice}"
                )


def _packages(standing: Standing) -> Iterator[str]:
    lacked = Counter(name for result in standing.results for name in result.record.lacked)
    del lacked["google"]  # Colab's own
    if lacked:
        counts = ", ".join(f"{name} ({count})" for name, count in lacked.most_common(MAX_NAMED))
        yield (
            f"Some notebooks import what is not installed here: {counts}. "
            "If you install a package that you trust, they are run again."
        )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more
