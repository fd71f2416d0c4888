"""What each kind of evidence hands to the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichmodel.grading.copies.phrases import Span

MAX_SHOWN = 6_000  # characters of one work in one comparison


class Piece(NamedTuple):
    text: str
    shared: bool = False


Passage = list[Piece]


@dataclass(frozen=True)
class Comparison:
    """Two works side by side. ``kind`` is "numbers", "text", "code" or "notebook"."""

    kind: str
    title: str
    names: tuple[str, str]
    sides: tuple[list[Passage], list[Passage]]


@dataclass(frozen=True)
class Support:
    """A likeness too common to make a flag, which is shown for works that have one already.

    ``show(i, j)`` gives the two sides, or None if they are not alike.
    """

    title: str
    show: Callable[[int, int], tuple[list[Passage], list[Passage]] | None]


@dataclass(frozen=True)
class Likeness:
    """One kind of evidence for a whole class.

    ``strength[i, j]`` is 1 at the threshold for a flag. ``show(i, j)`` gives the two sides.
    """

    kind: str
    title: str
    strength: np.ndarray
    show: Callable[[int, int], tuple[list[Passage], list[Passage]]]
    support: Support | None = None


def marked(text: str, spans: Iterable[Span]) -> Passage:
    """The text in pieces. Shared spans with only spaces and brackets between them are joined."""
    joined: list[list[int]] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip(" (),"):
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    edges = [0, *(edge for span in joined for edge in span), len(text)]
    pieces = [Piece(text[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1)]
    return [piece for piece in pieces if piece.text]


def shortened(passages: list[Passage]) -> list[Passage]:
    """The first ``MAX_SHOWN`` characters, with a sign that there are more."""
    shown: list[Passage] = []
    left = MAX_SHOWN
    for passage in passages:
        shown.append([])
        for text, shared in passage:
            shown[-1].append(Piece(text[:left], shared))
            if (left := left - len(text)) < 0:
                return [*shown, [Piece("[The rest is in the notebook.]")]]
    return shown
