"""From a class's works to the pairs and groups that a person should look at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from whichmodel.exercises import Assignment
from whichmodel.grading.copies.code import SharedCode
from whichmodel.grading.copies.evidence import Comparison, Likeness, shortened
from whichmodel.grading.copies.numbers import BorrowedNumbers
from whichmodel.grading.copies.overlap import components
from whichmodel.grading.copies.texts import same_notebooks, similar_texts
from whichmodel.grading.copies.works import Course, Work


@dataclass(frozen=True)
class Copy:
    """Works that are alike. In a group of three or more, each is like at least one other.

    ``evidence`` has each work beside the one that it is most like, for each kind of likeness.
    Of the works in ``identical``, each list is one notebook, and only its first is compared.
    """

    names: tuple[str, ...]
    summary: str
    evidence: tuple[Comparison, ...]
    identical: tuple[tuple[str, ...], ...] = ()


def find_copies(assignment: Assignment, works: Iterable[Work]) -> list[Copy]:
    """Compare a class's works, which are read once and not kept. Nothing in them is run."""
    names, likenesses = compare(assignment, works)
    if not likenesses:
        return []
    linked = np.logical_or.reduce([likeness.strength >= 1 for likeness in likenesses])
    return [_copy(members, names, likenesses) for members in _groups(linked | linked.T)]


def compare(assignment: Assignment, works: Iterable[Work]) -> tuple[list[str], list[Likeness]]:
    """The works' names, and each kind of evidence between each two, flagged or not."""
    course = Course(assignment)
    code, numbers = SharedCode(course), BorrowedNumbers(assignment)
    names, writings = [], []
    by_author: dict[tuple[str, str], list[int]] = {}
    for index, work in enumerate(works):
        names.append(work.name)
        writings.append(course.writing(work))
        code.add(writings[-1])
        numbers.add(work)
        # Each member of a project's group may hand in its notebook.
        members = work.record.student.split(",") if assignment.project else []
        for author in [("author", work.author), *(("member", member) for member in members)]:
            if author[1]:
                by_author.setdefault(author, []).append(index)
    if len(names) < 2:
        return names, []
    same_author = np.eye(len(names), dtype=bool)
    for indices in by_author.values():
        same_author[np.ix_(indices, indices)] = True
    likenesses = [same_notebooks(writings), numbers.compare(), code.compare(same_author)]
    for question in assignment.questions:
        if any(question.name in writing.texts for writing in writings):
            likenesses.append(similar_texts(course, question, writings, same_author))
    return names, [replace(x, strength=np.where(same_author, 0, x.strength)) for x in likenesses]


def _groups(linked: np.ndarray) -> Iterator[np.ndarray]:
    """Linked works as one group. But a mere chain is its pairs: its ends have nothing in common."""
    labels = components(linked)
    for label in np.unique(labels[linked.any(axis=1)]):
        members = np.flatnonzero(labels == label)
        pairs = np.argwhere(np.triu(linked[np.ix_(members, members)]))
        if len(pairs) < len(members):
            yield from members[pairs]
        else:
            yield members


def _closest(strength: np.ndarray) -> list[tuple[int, int]]:
    """Each flagged row, with the column that it is most like."""
    return [(i, int(row.argmax())) for i, row in enumerate(strength) if row.max() >= 1]


def _support(
    first: int, second: int, names: list[str], likenesses: list[Likeness]
) -> Iterator[Comparison]:
    """What else a flagged pair has in common, though it would not be flagged for that."""
    for likeness in likenesses:
        support = likeness.support
        if (
            support
            and likeness.strength[first, second] < 1
            and (sides := support.show(first, second))
        ):
            left, right = map(shortened, sides)
            yield Comparison(
                likeness.kind, support.title, (names[first], names[second]), (left, right)
            )


def _copy(members: np.ndarray, names: list[str], likenesses: list[Likeness]) -> Copy:
    within = np.ix_(members, members)
    twins = components(likenesses[0].strength[within] >= 1)
    is_first = twins == np.arange(len(members))
    evidence, flagged = [], set()
    pairs: list[tuple[int, int]]
    for likeness in likenesses:
        strength = likeness.strength[within]
        if likeness.kind == "notebook":
            pairs = [pair for pair in _closest(strength) if is_first[pair[0]]]
        elif likeness.kind == "numbers":
            pairs = _closest(strength)
        else:
            closest = _closest(strength * np.outer(is_first, is_first))
            pairs = sorted({(min(pair), max(pair)) for pair in closest})
        for first, second in (members[list(pair)] for pair in pairs):
            left, right = map(shortened, likeness.show(first, second))
            title = likeness.title
            if likeness.kind == "numbers" and len(members) == 2:
                title = f"numbers in {names[first]} that are right for the rows of {names[second]}"
            pair_names = names[first], names[second]
            evidence.append(Comparison(likeness.kind, title, pair_names, (left, right)))
            if likeness.kind != "notebook":
                flagged.add((min(first, second), max(first, second)))
    for first, second in sorted(flagged):
        evidence += _support(first, second, names, likenesses)
    identical = [tuple(names[i] for i in members[twins == twin]) for twin in np.unique(twins)]
    return Copy(
        tuple(names[index] for index in members),
        "; ".join(dict.fromkeys(comparison.title for comparison in evidence)),
        tuple(evidence),
        tuple(group for group in identical if len(group) > 1),
    )
