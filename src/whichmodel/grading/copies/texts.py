"""Written answers that are nearly the same, and notebooks that are the same word for word."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from whichmodel.exercises import Question
from whichmodel.grading.copies.evidence import Likeness, Passage, Piece, Support, marked
from whichmodel.grading.copies.overlap import Overlap, bag, components, reaches
from whichmodel.grading.copies.phrases import (
    WORD_RUN,
    Code,
    Span,
    among,
    prose,
    prose_spans,
    prose_words,
)
from whichmodel.grading.copies.works import Course, Writing
from whichmodel.grading.notebooks import words

#: The weight of shared phrases, and their share of the shorter text, that make a flag:
#: most of a short answer, or some paragraphs of a report.
MOST, PARAGRAPHS = (20, 0.6), (120, 0.3)
#: The words in the same order, and their share of both answers, that are worth showing.
IN_ORDER = (12, 0.5)
MAX_ALIGNED = 200  # words of an answer, since the time can grow with the cube of their number
MIN_NOTEBOOK = 200  # tokens of code below which two notebooks may well be the same by chance
WORD = 15  # tokens that a word of prose counts as, since there are more ways to choose it


def similar_texts(
    course: Course, question: Question, writings: Sequence[Writing], same_author: np.ndarray
) -> Likeness:
    texts = [writing.texts.get(question.name, "") for writing in writings]
    bags = [bag([found[~among(found, course.wording)]]) for found in map(prose, texts)]
    # A report may be written into a brief that was changed after its release.
    overlap = Overlap(bags, may_be_handed_out=not question.has_variable)
    weight, rare = overlap.weigh(components((overlap.share_of_larger >= MOST[1]) | same_author))

    def show(first: int, second: int) -> tuple[list[Passage], list[Passage]]:
        both = np.intersect1d(bags[first].phrases, bags[second].phrases)
        both = both[among(both, rare)]
        return _paragraphs(texts[first], both), _paragraphs(texts[second], both)

    title = "nearly the same " + (question.name if question.has_variable else "passages of text")
    strength = reaches(weight, overlap.share_of_smaller, [MOST, PARAGRAPHS])
    support = Support(
        f"similar words in {question.name}", lambda i, j: _aligned(texts[i], texts[j], rare)
    )
    return Likeness("text", title, strength, show, support if question.has_variable else None)


def same_notebooks(writings: Sequence[Writing]) -> Likeness:
    """Whatever the course shows or the class writes, nobody picks all of it alike by chance."""

    def parts(writing: Writing) -> list[str]:
        return [*writing.code, *filter(None, writing.texts.values())]

    keys = np.array([hash(tuple(map(words, parts(writing)))) for writing in writings])
    same = np.equal.outer(keys, keys)
    strength = np.zeros(same.shape)
    for index in np.unique(keys, return_index=True)[1]:
        writing = writings[index]
        if same[index].sum() > 1:
            size = len(Code("\n".join(writing.code)).exact)
            size += WORD * sum(len(text.split()) for text in writing.texts.values())
            strength[np.ix_(same[index], same[index])] = size / MIN_NOTEBOOK

    def show(first: int, second: int) -> tuple[list[Passage], list[Passage]]:
        left, right = (
            [[Piece(text, True)] for text in parts(writings[i])] for i in (first, second)
        )
        return left, right

    return Likeness("notebook", "the same notebook but for the id", strength, show)


def _aligned(
    first: str, second: str, rare: np.ndarray
) -> tuple[list[Passage], list[Passage]] | None:
    """Two answers with the words that stand in the same order marked, if there are enough."""
    left, right = _own_words(first, rare), _own_words(second, rare)
    matcher = SequenceMatcher(None, [w for w, _ in left], [w for w, _ in right], autojunk=False)
    pairs = [(i + k, j + k) for i, j, size in matcher.get_matching_blocks() for k in range(size)]
    if len(pairs) < IN_ORDER[0] or matcher.ratio() < IN_ORDER[1]:
        return None
    return (
        [marked(first, [left[i][1] for i, _ in pairs])],
        [marked(second, [right[j][1] for _, j in pairs])],
    )


def _own_words(text: str, rare: np.ndarray) -> list[tuple[int, Span]]:
    """The first words, but for those in a phrase of the course's or of most of the class."""
    starts = np.flatnonzero(~among(prose(text), rare)[:MAX_ALIGNED])
    common = {start + k for start in starts for k in range(WORD_RUN)}
    return [word for i, word in enumerate(prose_words(text)[:MAX_ALIGNED]) if i not in common]


def _paragraphs(text: str, shared: np.ndarray) -> list[Passage]:
    """The paragraphs that hold any of the shared phrases."""
    passages = []
    for paragraph in map(str.strip, text.split("\n\n")):
        if len(hits := np.flatnonzero(among(prose(paragraph), shared))):
            spans = prose_spans(paragraph)
            passages.append(marked(paragraph, [spans[index] for index in hits]))
    return passages
