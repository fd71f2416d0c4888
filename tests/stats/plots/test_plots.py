"""Each figure draws the result's own numbers, on the axes it is given, with labelled axes."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import whichmodel as wm


@pytest.fixture
def full():
    data = wm.load("prostate").rename(columns={"age": "age $^{ $"})  # not mathematics
    return wm.fit("lpsa ~ .", data)


@pytest.fixture
def ax():
    figure, ax = plt.subplots()
    yield ax
    figure.canvas.draw()
    assert ax.get_xlabel()
    plt.close("all")


def line(ax, label):
    return next(line for line in ax.lines if line.get_label().startswith(label)).get_xydata()


def test_path(full, ax):
    chosen = wm.step(full, criterion="bic")
    assert chosen.plot(ax) is ax
    assert np.allclose(line(ax, "Path")[:, 1], chosen.path["bic"])


def test_cp_is_drawn_against_p(full, ax):
    subsets = wm.best_subsets(full, n_best=3)
    assert subsets.plot("cp", ax=ax) is ax
    assert np.allclose(
        line(ax, "Best of each"), subsets.table.groupby("p")["cp"].min().reset_index()
    )
    assert np.allclose(*line(ax, "Cp = p").T)


def test_inclusion_map(full, ax):
    models = wm.all_subsets(full, criterion="bic")
    top = models.plot("inclusion", ax).collections[0].get_array()[0]
    assert top.tolist() == [term in models.terms for term in full.params.index[1:]]


def test_cross_validation(full, ax):
    result = wm.cross_validate(full, select=wm.best_subsets, seed=1)
    assert line(result.plot(ax=ax), "Simplest")[0, 0] == result.one_se
    single = wm.cross_validate(full, seed=1)
    assert np.allclose(line(single.plot(), "One fold")[:, 1], single.folds["error"])


def test_stability(full, ax):
    result = wm.stability(full, repeats=20, seed=1)
    for axes, shares in [
        (result.plot(ax=ax), result.table["inclusion"]),
        (result.plot("models"), result.models["frequency"][:10]),
    ]:
        assert sorted(bar.get_width() for bar in axes.patches) == sorted(shares)
    assert np.allclose(line(result.plot("coefficients"), "Full")[:, 0], full.tvalues[1:])


def test_intervals(full, ax):
    result = wm.selective_inference(wm.step(full))
    table = result.table
    table.loc["svi", "ci_high"] = np.inf
    result = wm.Inference(table, result.level)
    result.plot(ax)
    drawn = np.array(ax.collections[0].get_segments())[:, :, 0]
    assert np.allclose(drawn[:, 0], result.table["ci_low"][1:])
    assert np.isfinite(drawn).all()
    assert len(next(line for line in ax.lines if line.get_marker() == ">").get_xdata()) == 1


def test_null(ax):
    result = wm.simulate_null(30, 5, repeats=50, seed=1)
    first_bin = result.plot(ax).patches[0].get_data().values[0]
    assert first_bin == pytest.approx(result.summary.loc["significant", "selected"])
