"""The one loop behind cross-validation, the bootstrap and simulation."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from ..messages import check_count, silence
from ..progress import progress

T = TypeVar("T")

MAX_REPEATS = 1_000_000
# Worker processes take a few seconds to import the libraries, which shorter work never repays.
WORTH_WORKERS = 8.0  # seconds of work left
TRIAL = 0.2  # seconds of work from which that is projected


@dataclass(frozen=True)
class Seeds:
    """A random stream for each repeat, so that no result depends on who computes it."""

    entropy: Any

    @classmethod
    def of(cls, seed: int | np.random.Generator | None) -> "Seeds":
        if isinstance(seed, np.random.Generator):
            return cls(int(seed.integers(2**32)))
        if seed is None:
            return cls.of(np.random.default_rng())
        check_count("seed", seed, 0, 2**32 - 1)
        return cls(int(seed))

    def __getitem__(self, repeat: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.entropy, spawn_key=(repeat,)))


def repeat(task: Callable[[int], T], count: int, n_jobs: int | None, unit: str) -> list[T]:
    """`[task(i) for i in range(count)]`, on joblib's backend where that is worth it."""
    workers = joblib.effective_n_jobs(n_jobs)
    # One BLAS thread: the matrices are small, and workers must not fight over the cores.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return list(progress(_results(task, count, n_jobs, workers), unit, count))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _results(task: Callable[[int], T], count: int, n_jobs: int | None, workers: int) -> Iterator[T]:
    """Work here for as long as that is quicker, and hand the rest to the workers."""
    done = 0
    backend, _ = joblib.parallel.get_active_backend()
    if workers == 1 or isinstance(backend, joblib.parallel.LokyBackend):
        started = 0.0
        while done < count:
            yield from _batch(task, range(done, done + 1))
            done += 1
            started = started or time.perf_counter()  # the first may have compiled something
            spent = time.perf_counter() - started
            if workers > 1 and spent > TRIAL and spent * (count - done) > WORTH_WORKERS * done:
                break
    if done < count:
        edges = np.unique(np.linspace(done, count, 16 * workers + 1).astype(int)).tolist()
        batches = (joblib.delayed(_batch)(task, range(*span)) for span in itertools.pairwise(edges))
        for batch in joblib.Parallel(n_jobs, return_as="generator")(batches):
            yield from batch


def _batch(task: Callable[[int], T], indices: range) -> list[T]:
    with silence():
        return [task(i) for i in indices]
