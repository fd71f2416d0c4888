"""When `best_subsets` turns to the compiled search."""

import os
import subprocess
import sys

import pytest

from whichmodel.stats.estimators.branch_and_bound import search, start_up

FIRST_SEARCHES = """
import sys
import numpy as np, pandas as pd, whichmodel as wm
noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("x")
wm.best_subsets("x0 ~ .", noise.iloc[:, :13])
assert "numba" not in sys.modules
wm.best_subsets("x0 ~ .", noise)
from whichmodel.stats.estimators.branch_and_bound.search import is_compiled
assert not is_compiled()
"""


def test_small_searches_never_wait_for_numba(tmp_path):
    no_machine_code = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", FIRST_SEARCHES], check=True, env=no_machine_code)


@pytest.mark.parametrize(("compiled", "searches"), [(True, 250), (False, 2492)])
def test_a_loop_turns_to_it_once_it_has_lost_as_much_time(monkeypatch, compiled, searches):
    monkeypatch.setattr(start_up, "_work_so_far", 0)
    monkeypatch.setattr(search, "is_compiled", lambda: compiled)
    answers = [start_up.worth_the_wait(2**12, 14) for _ in range(3000)]
    assert answers == [False] * (searches - 1) + [True] * (3001 - searches)
