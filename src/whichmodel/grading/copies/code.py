"""Code that two works share, and that neither the course nor the rest of the class has."""

from typing import NamedTuple

import numpy as np

from whichmodel.grading.copies import phrases
from whichmodel.grading.copies.evidence import Likeness, Passage, marked
from whichmodel.grading.copies.overlap import Bag, Overlap, bag, components
from whichmodel.grading.copies.phrases import Code, among, is_new, runs
from whichmodel.grading.copies.works import Course, Writing

SHAPE_RUN = 6  # a token is the student's own if the course has no such run of shapes around it,
EXACT_RUN = 3  # or, with its names, no such run of tokens
LONG_RUN = 30  # tokens: two or three lines, or the whole of a short cell
#: The phrases of outline that two works share, and their share of the smaller work.
NEARLY_ALL, MOST_OF_A_LONG_WORK = (50, 0.85), (100, 0.7)
HALF = 0.5  # the least share of the larger work, in either case
SOME = 0.25  # the least share of the smaller work: long notebooks share much by chance


class Measure(NamedTuple):
    threshold: float  # the weight of shared phrases that makes a flag
    cap: float = np.inf  # the most that a cell weighs
    power: int = 1  # to which a phrase's rarity is raised


MEASURES = {
    # Most of the code, though each cell was touched up. Short runs count only if very rare.
    "outline": Measure(20, power=3),
    # Five cells, renamed.
    "shape": Measure(38, cap=8),
    # Three cells, name for name.
    "exact": Measure(42, cap=16),
    # Names, comments and labels, though the code was rearranged.
    "wording": Measure(24),
}


class SharedCode:
    """Takes the works one at a time, and then compares them all."""

    def __init__(self, course: Course) -> None:
        self._shapes = np.sort(runs(course.code.shape, SHAPE_RUN))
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
        half = outline.share_of_larger / HALF
        nearly_all = np.minimum(outline.reaches(outline.shared, [NEARLY_ALL]), half)
        alike = np.minimum(outline.reaches(outline.shared, [NEARLY_ALL, MOST_OF_A_LONG_WORK]), half)
        families = components((nearly_all >= 1) | same_author)
        strengths, rare = {}, {}
        for name, overlap in overlaps.items():
            weight, rare[name] = overlap.weigh(families, MEASURES[name].power)
            share = alike if name == "outline" else overlap.share_of_smaller / SOME
            strengths[name] = np.minimum(weight / MEASURES[name].threshold, share)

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
        return {
            "outline": (runs(shape, SHAPE_RUN), is_new(shape, SHAPE_RUN, self._shapes)),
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
            for name, both in shared.items():
                if len(hits := np.flatnonzero(among(found[name][0], both))):
                    places = code.wording_spans() if name == "wording" else code.spans()
                    spans += [places[index] for index in hits]
            if spans:
                passages.append(marked(source, spans))
        return passages
