"""The branch and bound against enumeration."""

import _thread
import subprocess
import sys
import threading
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from tqdm import tqdm

import whichmodel as wm
from whichmodel.stats import progress
from whichmodel.stats.estimators.branch_and_bound.search import best_of_each_size

TOLERANCE, TIE = 1e-7, 1e-10


def search(x, y, edges, requires=None, keep=None, *, n_best=1, max_terms=62):
    t, m = len(edges) - 1, x.shape[1] + 1
    root = np.zeros((m, m))
    root[: len(y)] = np.linalg.qr(np.column_stack([unit(x), y]), mode="r")
    members, rss, rank = best_of_each_size(
        root,
        np.asarray(edges),
        np.zeros((t, t), bool) if requires is None else requires,
        np.zeros(t, bool) if keep is None else keep,
        n_best=n_best,
        max_terms=max_terms,
        tolerance=TOLERANCE,
        tie=TIE,
    )
    models = [tuple(np.flatnonzero(row).tolist()) for row in members]
    assert len(set(models)) == len(models)
    return dict(zip(models, zip(rss, rank, strict=True), strict=True))


def unit(x):
    norms = np.linalg.norm(x, axis=0)
    return x / np.where(norms, norms, 1)


def score(x, y):
    """RSS and rank by LAPACK on the rows themselves, removing aliased columns from the left."""
    while True:
        q, r = np.linalg.qr(x)
        aliased = np.flatnonzero(abs(np.diag(r)) < TOLERANCE)
        if not len(aliased):
            rss = np.sum((y - q @ (q.T @ y)) ** 2)
            return (rss if rss > 1e-22 * (y @ y) else 0.0), q.shape[1]
        x = np.delete(x, aliased[0], axis=1)


def enumerate_best(x, y, edges, requires, keep, *, n_best, max_terms, tie=TIE):
    x, t, scores = unit(x), len(keep), {}
    for size in range(min(t, max_terms) + 1):
        for model in combinations(range(t), size):
            has = np.isin(np.arange(t), model)
            if not ((requires[has].any(axis=0) | keep) & ~has).any():
                scores[model] = score(x[:, np.repeat([True, *has], np.diff([0, *edges]))], y)
    best = set()
    for group, places in (len, n_best), (lambda model: scores[model][1], 1):
        for value in set(map(group, scores)):
            rivals = [model for model in scores if group(model) == value]  # in order of precedence
            for _ in range(min(places, len(rivals))):
                lowest = min(scores[model][0] for model in rivals)
                winner = next(model for model in rivals if scores[model][0] <= lowest * (1 + tie))
                rivals.remove(winner)
                best.add(winner)
    return {model: scores[model] for model in best}


def draw(rng, kind, t):
    """A random problem of t terms, with the awkward feature that `kind` names."""
    n = rng.integers(3, t + 2) if kind == "few rows" else rng.choice([40, 90])
    shared = rng.normal(size=(n, 1)) * rng.choice([0, 1, 5])
    blocks, requires = [], np.zeros((t, t), bool)
    mixed = kind != "numeric" and (kind in ("factors", "interactions") or rng.random() < 0.5)
    for term in range(t):
        block = rng.normal(size=(n, 1)) + shared
        a, b = rng.choice(max(term, 2), 2, replace=False)
        if mixed and rng.random() < 0.4:
            levels = rng.integers(2, 5)
            block = np.eye(levels)[rng.integers(levels, size=n), 1:]
        if term >= 2 and rng.random() < 0.4:
            first, second = blocks[a][:, :1], blocks[b][:, :1]
            if kind == "aliased":
                block = [blocks[a], first - 2 * second, 0 * block, block**0][rng.integers(4)]
            elif kind == "collinear":
                block = first + rng.choice([1e-2, 1e-4, 1e-5, 1e-6]) * rng.normal(size=(n, 1))
            elif mixed and kind != "factors" and blocks[a].shape[1] * blocks[b].shape[1] < 10:
                block = np.column_stack([u * v for u, v in product(blocks[a].T, blocks[b].T)])
                requires[term] = requires[a] | requires[b]
                requires[term, [a, b]] = True
        blocks.append(block)
    fixed = np.ones((n, int(rng.random() < 0.8)))
    x = np.column_stack([fixed, *blocks])
    slopes = rng.normal(size=x.shape[1]) * (rng.random(x.shape[1]) < rng.choice([0, 0.3, 1]))
    keep = rng.random(t) < rng.choice([0, 0.15])
    keep |= requires[keep].any(axis=0)
    edges = np.cumsum([block.shape[1] for block in [fixed, *blocks]])
    noise = rng.normal(size=n) * (kind != "perfect")
    return x, unit(x) @ slopes * n**0.5 + noise, edges, requires, keep


def assert_same(found, expected, rel):
    assert found.keys() == expected.keys()
    for model, (rss, rank) in expected.items():
        assert found[model] == (pytest.approx(rss, rel=rel), rank)


KINDS = ["numeric", "factors", "interactions", "aliased", "collinear", "perfect", "few rows"]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("kind", KINDS)
def test_equals_enumeration(kind, seed):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    t = rng.integers(4, 10)
    problem = draw(rng, kind, t)
    options = {
        "n_best": rng.choice([1, 1, 2, 5]),
        "max_terms": rng.choice([t, rng.integers(problem[-1].sum(), t + 1)]),
    }
    rel = 1e-7 if kind in ("collinear", "few rows") else 1e-10
    assert_same(search(*problem, **options), enumerate_best(*problem, **options), rel)


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_equals_enumeration_in_a_deeper_tree(kind):
    problem = draw(np.random.default_rng(KINDS.index(kind)), kind, 12)
    options = {"n_best": 2, "max_terms": 12}
    assert_same(search(*problem, **options), enumerate_best(*problem, **options), 1e-7)


def test_a_factor_with_more_than_64_columns():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 78))
    edges = [1, 2, 68, 69, 72, 73, 75, 78]
    problem = x, x[:, 68] + rng.normal(size=150), edges, np.zeros((7, 7), bool), np.zeros(7, bool)
    options = {"n_best": 1, "max_terms": 5}
    assert_same(search(*problem, **options), enumerate_best(*problem, **options), 1e-10)


def test_the_first_of_duplicate_columns_wins():
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 30))
    found = search(np.column_stack([b, 3 * a, a, 7 * b]), 5 * a + b + noise, range(5))
    assert set(found) == {(), (1,), (0, 1), (0, 1, 2), (0, 1, 2, 3)}


def test_no_terms():
    assert search(np.ones((3, 1)), np.array([1.0, 2, 6]), [1]) == {(): (pytest.approx(14), 1)}


def test_62_orthogonal_terms_enter_in_order_of_effect():
    y = np.random.default_rng(0).normal(size=63)
    order = np.argsort(-abs(y[:62])).tolist()
    assert set(search(np.eye(63, 62), y, range(63))) == {
        tuple(sorted(order[:k])) for k in range(63)
    }


def test_ctrl_c_ends_a_search_that_would_take_years():
    # Equal effects leave nothing to prune. The timer's thread needs the GIL to be released.
    search(np.eye(3, 2), np.ones(3), range(3))
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        search(np.eye(61, 60), np.ones(61), range(61))


def test_equal_effects_show_a_bar_that_advances_and_can_be_interrupted(monkeypatch, capsys):
    class Interrupted(tqdm):
        def update(self, n):
            super().update(n)
            steps.append(n)
            if len(steps) == 10:
                raise KeyboardInterrupt

    steps, shown = [], {"disable": False, "mininterval": 0}
    monkeypatch.setattr(progress, "tqdm", lambda **options: Interrupted(**options | shown))
    monkeypatch.setattr(progress, "DELAY", 0)
    x = np.random.default_rng(0).normal(size=(1000, 41))
    data = pd.DataFrame(x[:, :40]).add_prefix("x").assign(y=x.sum(axis=1))
    with pytest.raises(KeyboardInterrupt):
        wm.best_subsets("y ~ .", data)
    assert min(steps) > 0 and sum(steps) < 2**40
    assert "Subsets settled:   0%" in capsys.readouterr().err


def test_a_later_process_loads_the_compiled_search():
    search(np.eye(3, 2), np.ones(3), range(3))
    script = """
import numpy as np
from whichmodel.stats.estimators.branch_and_bound import search as bound
assert bound.is_compiled()
bound.best_of_each_size(np.eye(2), np.arange(2), np.zeros((1, 1), bool), np.zeros(1, bool),
                        n_best=1, max_terms=1, tolerance=1e-7, tie=1e-10)
assert bound._resume.stats.cache_hits and not bound._resume.stats.cache_misses
"""
    subprocess.run([sys.executable, "-c", script], check=True)
