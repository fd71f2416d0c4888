"""The answer is the same whoever computes it."""

import os
import time

import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import whichmodel as wm
from whichmodel.stats.resampling import loop


def everything(**options):
    full = wm.fit("lpsa ~ lcavol + poly(age, 2) + lbph + factor(svi)", wm.load("prostate"))

    def select(fit):
        return wm.step(fit, criterion="bic")

    return [
        wm.stability(full, select=select, repeats=12, seed=1, **options).draws,
        wm.cross_validate(full, select=select, seed=1, **options).folds,
        wm.simulate_null(30, 4, repeats=12, seed=1, **options).coefficients,
    ]


def assert_same(found, expected):
    for one, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


def test_worker_processes_give_the_same_answers(monkeypatch):
    monkeypatch.setattr(loop, "WORTH_WORKERS", -1)
    monkeypatch.setattr(loop, "TRIAL", -1)
    assert set(loop.repeat(lambda i: os.getpid(), 8, 2, "tasks")) - {os.getpid()}
    assert_same(everything(n_jobs=2), everything(n_jobs=1))


def test_short_work_starts_no_workers(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: 1.0)
    assert set(loop.repeat(lambda i: os.getpid(), 50, 2, "tasks")) == {os.getpid()}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_dask_cluster_gives_the_same_answers():
    expected = everything()
    cluster = LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        assert os.getpid() not in loop.repeat(lambda i: os.getpid(), 4, None, "tasks")
        assert_same(everything(), expected)


def test_a_seed_fixes_the_result_and_no_seed_does_not():
    def run(seed):
        return wm.simulate_null(20, 2, repeats=3, seed=seed).table

    assert run(1).equals(run(1))
    assert not run(1).equals(run(2))
    assert not run(None).equals(run(None))
