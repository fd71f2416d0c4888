"""The linear algebra of least squares, done on one triangular factor.

If [X y] = QR, any regression of y on columns of X has the same coefficients and residual sum of
squares as that of R's last column on the same columns of R. So the rows are read once, and every
submodel is solved on the small matrix R. Its X columns are scaled to norm 1, which makes results
and the test for aliasing independent of units (`shifts` makes that test independent of origins). A
*reduced* factor is that of one submodel's unaliased columns and y: its last entry, squared, is the
RSS.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

# R's tolerance: a column is aliased if no more than this share of it is new.
ALIASED = 1e-7


class QR(NamedTuple):
    """The triangular factor R of the weighted, scaled [X y], and the divisors of X's columns."""

    r: np.ndarray
    norms: np.ndarray

    def with_columns(self, columns: list[int]) -> "QR":
        """The same for some columns of X. Then `r` is no longer triangular, but serves as well."""
        return QR(self.r.take([*columns, -1], axis=1), self.norms[columns])


@lru_cache(maxsize=256)
def _upper(rows: int, columns: int) -> np.ndarray:
    return ~np.tri(rows, columns, -1, dtype=bool)


def triangle(a: np.ndarray) -> np.ndarray:
    """R of the Householder QR of `a`."""
    if len(a) == a.shape[1] and not np.count_nonzero(a[~_upper(*a.shape)]):
        return a.copy()  # as when the submodel is the whole model
    if a.shape[1] > 24 and len(a) >= a.shape[1]:  # the recursive form is faster on wide blocks
        r = lapack.dgeqrt(8, a)[0][: a.shape[1]]
    else:
        r = lapack.dgeqrf(a)[0][: a.shape[1]]
    return r * _upper(*r.shape)


def factorise(x: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> QR:
    width = x.shape[1] + 1
    full_r = np.empty((0, width))
    step = max(2048, 4 * width)  # block by block, in cache and with no copy of X
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        stack = np.empty((len(full_r) + len(y[rows]), width), order="F")
        stack[: len(full_r)] = full_r
        block = stack[len(full_r) :]
        block[:, :-1], block[:, -1] = x[rows], y[rows]
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        full_r = triangle(stack)
    norms = np.hypot.reduce(full_r[:, :-1], axis=0, initial=0.0)
    norms[norms == 0] = 1
    full_r[:, :-1] /= norms
    return QR(full_r, norms)


def merge(pieces: list[QR]) -> QR:
    """What `factorise` gives for several sets of rows together, from what it gave for each."""
    x = np.vstack([full_r[:, :-1] * norms for full_r, norms in pieces])
    return factorise(x, np.concatenate([full_r[:, -1] for full_r, _ in pieces]), None)


def reduce(full_r: np.ndarray, columns: Sequence[int]) -> tuple[list[int], np.ndarray]:
    """Those of `columns` that earlier ones do not alias, and the reduced factor of them and y."""
    kept = list(columns)
    r = triangle(full_r.take([*kept, -1], axis=1))
    while (aliased := np.abs(r.diagonal()[: len(kept)]) < ALIASED).any():
        j = int(aliased.argmax())
        del kept[j]
        r = np.delete(r, j, axis=1)
        tail = triangle(r[j:, j:])  # the later columns, made triangular again
        r[j:, j:] = 0
        r[j : j + len(tail), j:] = tail
    if len(kept) >= len(r):  # as many columns as rows: the rest are aliased, and nothing is left
        kept = kept[: len(r)]
        r = np.vstack([r[:, [*range(len(kept)), -1]], np.zeros(len(kept) + 1)])
    return kept, r[: len(kept) + 1]


def invert(r: np.ndarray) -> np.ndarray:
    """The inverse of the X part of a reduced factor."""
    return lapack.dtrtri(r[:-1, :-1])[0] if len(r) > 1 else np.empty((0, 0))


def rss_without(r: np.ndarray, starts: list[int], widths: list[int]) -> np.ndarray:
    """The RSS after dropping each block of columns from a reduced factor.

    Row j of the inverse is the direction that column j alone contributes, so the cost of a block
    is the squared projection of y on its rows.
    """
    inverse, z = invert(r), r[:-1, -1]
    rows = inverse.take(starts, axis=0)
    cost = (rows @ z) ** 2 / np.vecdot(rows, rows)
    for i, width in enumerate(widths):
        if width > 1:
            rows = inverse[starts[i] : starts[i] + width]
            along = triangle(np.column_stack([rows.T, z]))[:width, -1]
            cost[i] = along @ along
    return r[-1, -1] ** 2 + cost


def residuals(full_r: np.ndarray, kept: list[int], vectors: np.ndarray) -> np.ndarray:
    """What the independent columns `kept` leave of `vectors`, in orthonormal coordinates."""
    if not kept:
        return vectors
    q, tau = lapack.dgeqrf(full_r.take(kept, axis=1))[:2]
    return lapack.dormqr("L", "T", q, tau, vectors, 32 * vectors.shape[1])[0][len(kept) :]


def rss_with(
    full_r: np.ndarray, kept: list[int], extra: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The RSS after adding each single `extra` column, and the share of each that is new."""
    rest = residuals(full_r, kept, full_r.take([*extra, -1], axis=1))
    x, y = rest[:, :-1].T, rest[:, -1]
    new = np.vecdot(x, x)
    left = y - x * (x @ y / np.maximum(new, ALIASED**2))[:, None]
    return np.vecdot(left, left), np.sqrt(new)


def rss_of_many(
    full_r: np.ndarray, edges: Sequence[int], members: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The RSS and rank of each model in `members` (models by terms), by modified Gram-Schmidt.

    Neighbouring models that begin with the same terms share a node, which holds the later columns
    with those terms projected out. In lexicographic order most of the work is therefore shared.
    """
    batch = max(64, 2**23 // full_r.size)
    if len(members) > batch:
        parts = [
            rss_of_many(full_r, edges, members[i : i + batch])
            for i in range(0, len(members), batch)
        ]
        return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])
    rss, rank = np.empty(len(members)), np.empty(len(members), dtype=int)
    # How many terms must be decided before each model is complete: up to its last.
    length = (members * np.arange(1, members.shape[1] + 1, dtype=np.int16)).max(axis=1, initial=0)
    nodes, ranks = _project_out(full_r.T[None].copy(), edges[0])
    waiting = np.arange(len(members))  # the models that are not yet complete,
    node = np.zeros(len(members), dtype=int)  # and the node that each has reached
    for term in range(members.shape[1] + 1):
        done = length[waiting] == term
        residual = nodes[node[done], -1]
        rss[waiting[done]], rank[waiting[done]] = np.vecdot(residual, residual), ranks[node[done]]
        waiting, node = waiting[~done], node[~done]
        if not len(waiting):
            break
        # Node i has two children: 2i without this term, and 2i + 1 with it. Make those in use.
        child = 2 * node + members[waiting, term]
        first = np.concatenate([[True], child[1:] != child[:-1]])
        parent, has_term = child[first] // 2, child[first] % 2 == 1
        width, node = edges[term + 1] - edges[term], np.cumsum(first) - 1
        projected, gained = _project_out(nodes[parent[has_term]], width)
        nodes, ranks = nodes[parent, width:], ranks[parent]
        nodes[has_term] = projected
        ranks[has_term] += gained
    return rss, rank


def _project_out(nodes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Remove each node's first `count` columns from its others. Nodes are (columns, rows)."""
    gained = np.zeros(len(nodes), dtype=int)
    for _ in range(count):
        lead, nodes = nodes[:, :1], nodes[:, 1:]
        size = np.vecdot(lead, lead)
        useful = size >= ALIASED**2
        nodes -= (np.vecdot(nodes, lead) / np.where(useful, size, np.inf))[:, :, None] * lead
        gained += useful[:, 0]
    return nodes, gained
