"""How much each two works share, and how rare that is in the class.

A phrase weighs 1 if two families hold it, 2/h if h do, and nothing if most do. A family is the
works that are nearly the same throughout, or are by one author. So a ring of ten counts once, and
cannot make what it shares look common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

HANDED_OUT = 0.75  # what more than this share of the different works hold came from the teacher
LONG_CELL = 80  # phrases, past which a cell counts as several
MIN_CROWD = 3  # fewer holders than this are never "most of the class"


class Bag(NamedTuple):
    """A work's distinct phrases, sorted, and the most that each can weigh."""

    phrases: np.ndarray
    weights: np.ndarray


def bag(parts: Sequence[np.ndarray], cap: float = np.inf) -> Bag:
    """The phrases of several cells, of which each weighs ``cap`` at most, unless it is long.

    Students often hit on the same way to do one question. They seldom do so for several.
    """
    weights = [min(1, max(cap / max(len(part), 1), cap / LONG_CELL)) for part in parts]
    phrases, first = np.unique(np.concatenate([np.empty(0, np.int64), *parts]), return_index=True)
    lengths = [len(part) for part in parts]
    return Bag(phrases, np.repeat(np.array(weights, np.float32), lengths)[first])


class Overlap:
    """One kind of phrase in a whole class. Each matrix has a row and a column for each work."""

    def __init__(self, bags: Sequence[Bag], *, may_be_handed_out: bool = True) -> None:
        # Equal bags share a row, so 300 copies cost no more than one.
        seen: dict[bytes, int] = {}
        self._rows = np.array([seen.setdefault(b.phrases.tobytes(), len(seen)) for b in bags])
        distinct = [bags[index] for index in np.unique(self._rows, return_index=True)[1]]
        phrases, columns, holders = np.unique(
            np.concatenate([b.phrases for b in distinct]), return_inverse=True, return_counts=True
        )
        starts = np.cumsum([0, *(len(b.phrases) for b in distinct)])
        weights = np.concatenate([b.weights for b in distinct])
        matrix = sparse.csr_array((weights, columns, starts), shape=(len(distinct), len(phrases)))
        handed_out = (holders >= MIN_CROWD) & (holders > HANDED_OUT * len(distinct))
        kept = np.flatnonzero(~(handed_out & may_be_handed_out))
        self._phrases, self._weights = phrases[kept], matrix[:, kept]
        self._held = self._weights.sign()
        self.shared = shared = self._by_work(self._held)
        sizes = np.maximum(shared.diagonal(), 1)
        self.share_of_smaller = shared / np.minimum.outer(sizes, sizes)
        self.share_of_larger = shared / np.maximum.outer(sizes, sizes)

    def weigh(self, families: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weight of what each two works share, and the phrases that weigh anything."""
        members = sparse.csr_array((np.ones(len(families)), (families, self._rows)))
        holders = np.ravel((members @ self._held).sign().sum(axis=0))
        common = (holders >= MIN_CROWD) & (holders > len(set(families)) / 2)
        rarity = np.where(common, 0, 2 / np.maximum(holders, 2))
        weight = self._by_work(self._weights.multiply(rarity[None, :]).tocsr())
        return np.maximum(weight, weight.T), self._phrases[~common]

    def _by_work(self, weights: sparse.csr_array) -> np.ndarray:
        return (weights @ self._held.T).toarray()[np.ix_(self._rows, self._rows)]


def reaches(
    weight: np.ndarray, share: np.ndarray, tiers: Sequence[tuple[float, float]]
) -> np.ndarray:
    """1 or more where a tier's least weight and its least share are both met."""
    return np.maximum.reduce([np.minimum(weight / tier[0], share / tier[1]) for tier in tiers])


def components(linked: np.ndarray) -> np.ndarray:
    """For each row of a symmetric matrix, the first row that a chain of links joins it to."""
    labels = np.arange(len(linked))
    while True:
        lowest = np.where(linked, labels, labels[:, None]).min(axis=1)
        lowest = np.minimum(lowest, labels)
        if (lowest == labels).all():
            return labels
        labels = lowest[lowest]
