"""The admissible submodels of a largest model, as a table of models by terms."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..formula import Formula, Submodel
from ..messages import check_count, listing


@dataclass(frozen=True)
class Space:
    """Models that obey marginality, hold `kept`, and have at most `max_terms` terms."""

    formula: Formula
    kept: Submodel
    max_terms: int

    @classmethod
    def of(cls, formula: Formula, kept: Submodel, max_terms: int | None) -> "Space":
        if max_terms is None:
            return cls(formula, kept, len(formula.terms))
        check_count("max_terms", max_terms, 0)
        if max_terms < len(kept):
            names = listing(formula.labels[i] for i in kept)
            raise ValueError(
                f"max_terms is {max_terms}, but keep holds {len(kept)} terms: {names}."
            )
        return cls(formula, kept, min(max_terms, len(formula.terms)))

    @cached_property
    def max_models(self) -> int:
        """The number of models; with interactions, an upper bound."""
        free = len(self.formula.terms) - len(self.kept)
        return sum(math.comb(free, k) for k in range(self.max_terms - len(self.kept) + 1))

    def members(self, limit: int, instead: str) -> np.ndarray:
        """Every model, in lexicographic order. More than `limit` of them are refused."""
        margins, terms = self.formula.margins, len(self.formula.terms)
        limit = min(limit, 2**28 // max(terms, 1))  # the table itself must fit in memory
        if not any(margins) and self.max_models > limit:
            raise self.too_many(limit, instead)
        members = np.zeros((1, terms), dtype=bool)
        members[:, self.kept] = True
        size = np.array([len(self.kept)])
        for term in (i for i in range(terms) if i not in self.kept):
            allowed = (size < self.max_terms) & members[:, list(margins[term])].all(axis=1)
            if len(members) + allowed.sum() > limit:
                raise self.too_many(limit, instead)
            copies = 1 + allowed
            members, size = members.repeat(copies, axis=0), size.repeat(copies)
            grown = (np.cumsum(copies) - 1)[allowed]
            members[grown, term] = True
            size[grown] += 1
        return members

    def too_many(self, limit: int, instead: str) -> ValueError:
        count = (
            f"{self.max_models:,}"
            if self.max_models < 10**18
            else f"10^{math.log10(self.max_models):.0f}"
        )
        about = "up to " if any(self.formula.margins) else ""
        return ValueError(
            f"These {len(self.formula.terms)} terms make {about}{count} models, and the limit for "
            f"this search is {limit:,}. Set max_terms= or keep=, or use {instead}."
        )


def term_tuples(labels: tuple[str, ...], members: np.ndarray) -> np.ndarray:
    """Each model's tuple of labels, joined from look-ups of eight terms at a time."""
    if len(members) < 256:
        rows = (tuple(itertools.compress(labels, row)) for row in members.tolist())
        return np.fromiter(rows, object, len(members))
    joined = None
    for start, byte in enumerate(np.packbits(members, axis=1, bitorder="little").T):
        lookup: list[tuple[str, ...]] = [()]
        for label in labels[8 * start : 8 * start + 8]:
            lookup += [(*terms, label) for terms in lookup]
        part = np.fromiter(lookup, object, len(lookup))[byte]
        joined = part if joined is None else np.add(joined, part, out=joined)
    assert joined is not None
    return joined
