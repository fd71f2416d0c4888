"""Code that two works share, and that neither the course nor the rest of the class has."""

from typing import NamedTuple

import numpy as np

from whichmodel.grading.copies import phrases
from whichmodel.grading.copies.evidence import Likeness, Passage, marked
from whichmodel.grading.copies.overlap import Bag, Overlap, bag, components, reaches
from whichmodel.grading.copies.phrases import Code, Outline, among, is_new, runs
from whichmodel.grading.copies.works import Course, Writing

SHAPE_RUN = 6  # a token is the student's own if the course has no such run of shapes around it,
EXACT_RUN = 3  # or, with its names, no such run of tokens
OUTLINE_RUN = 8  # tokens of an outline: about one line
LONG_RUN = 30  # tokens: two or three lines, or the whole of a short cell
MIN_OUTLINE = 35  # shared phrases, below which two outlines may well be the same by chance
NEARLY_ALL, HALF = 0.85, 0.5  # of the smaller outline and of the larger, which make a family
SOME = 0.25  # the least share of the smaller work: long notebooks share much by chance


class Measure(NamedTuple):
    tiers: list[tuple[float, float]]  # a weight of shared phrases and a share that make a flag
    cap: float = np.inf  # the most that a cell weighs


MEASURES = {
    # Most of the code, or half of a long work, though each cell was touched up.
    "outline": Measure([(15, 0.75), (35, 0.5)], cap=12),
    # Five cells, renamed.
    "shape": Measure([(38, SOME)], cap=8),
    # Three cells, name for name.
    "exact": Measure([(42, SOME)], cap=16),
    # Names, comments and labels, though the code was rearranged.
    "wording": Measure([(30, SOME)]),
}


class SharedCode:
    """Takes the works one at a time, and then compares them all."""

    def __init__(self, course: Course) -> None:
        self._outlines = np.sort(runs(Outline(course.code).tokens, OUTLINE_RUN))
        obvious = course.code, course.solution
        self._obvious_shapes = np.sort(np.concatenate([runs(c.shape, SHAPE_RUN) for c in obvious]))
        self._obvious_tokens = np.sort(np.concatenate([runs(c.exact, EXACT_RUN) for c in obvious]))
        self._wording = course.wording
        self._writings: list[Writing] = []
        self._bags: dict[str, list[Bag]] = {name: [] for name in MEASURES}

    def add(self, writing: Writing) -> None:
        self._writings.append(writing)
        cells = [self._phrases(Code(source)) for source in writing.code]
        # A written answer stands in a string, and is compared as text.
        answers = np.sort(phrases.prose(" ".join(writing.texts.values())))
        for name, measure in MEASURES.items():
            own = [found[is_own] for found, is_own in (cell[name] for cell in cells)]
            if name == "wording":
                own = [found[~among(found, answers)] for found in own]
            self._bags[name].append(bag(own, measure.cap))

    def compare(self, same_author: np.ndarray) -> Likeness:
        overlaps = {name: Overlap(bags) for name, bags in self._bags.items()}
        outline = overlaps["outline"]
        enough = outline.shared / MIN_OUTLINE
        alike = (outline.share_of_smaller >= NEARLY_ALL) & (outline.share_of_larger >= HALF)
        families = components((alike & (enough >= 1)) | same_author)
        strengths, rare = {}, {}
        for name, overlap in overlaps.items():
            weight, rare[name] = overlap.weigh(families)
            tiers = MEASURES[name].tiers
            if name == "outline":  # its share is of both works, and by weight
                whole = np.maximum(weight.diagonal(), 1)
                share = weight / np.sqrt(np.outer(whole, whole))
                strengths[name] = np.minimum(reaches(weight, share, tiers), enough)
            else:
                strengths[name] = reaches(weight, overlap.share_of_smaller, tiers)

        def show(first: int, second: int) -> tuple[list[Passage], list[Passage]]:
            shared = {}
            for name, bags in self._bags.items():
                if strengths[name][first, second] >= 1:
                    both = np.intersect1d(bags[first].phrases, bags[second].phrases)
                    shared[name] = both[among(both, rare[name])]
            return self._passages(first, shared), self._passages(second, shared)

        return Likeness("code", "shared rare code", np.maximum.reduce([*strengths.values()]), show)

    def _phrases(self, code: Code) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each measure, a cell's phrases, and which of them are the student's own."""
        shape, exact, wording = code.shape, code.exact, code.wording()
        outline = Outline(code).tokens
        return {
            "outline": (runs(outline, OUTLINE_RUN), is_new(outline, OUTLINE_RUN, self._outlines)),
            "shape": (runs(shape, LONG_RUN), is_new(shape, SHAPE_RUN, self._obvious_shapes)),
            "exact": (runs(exact, LONG_RUN), is_new(exact, EXACT_RUN, self._obvious_tokens)),
            "wording": (wording, ~among(wording, self._wording)),
        }

    def _passages(self, work: int, shared: dict[str, np.ndarray]) -> list[Passage]:
        """The cells that hold any of the shared phrases."""
        passages = []
        for source in self._writings[work].code:
            code = Code(source)
            found, spans = self._phrases(code), []
            places = dict.fromkeys(["shape", "exact"], code.spans())
            places |= {"outline": Outline(code).spans(), "wording": code.wording_spans()}
            for name, both in shared.items():
                hits = np.flatnonzero(among(found[name][0], both))
                spans += [places[name][index] for index in hits]
            if spans:
                passages.append(marked(source, spans))
        return passages
