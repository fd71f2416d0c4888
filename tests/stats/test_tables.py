import numpy as np
import pandas as pd
import pytest

import whichmodel as wm


@pytest.fixture
def both(data, monkeypatch):
    """One table in pandas and in polars, with gaps in every kind of column."""
    pl = pytest.importorskip("polars")
    columns = {name: data[name].tolist() for name in data}
    columns["flag"] = (data["k"] > 50).tolist()
    columns["dose"] = ["low", "high"] * 30
    columns["site"] = list("zzyyx") * 12
    for row, name in enumerate(["x", "k", "g", "flag", "dose", "site"]):
        columns[name][row] = None
    ours = pd.DataFrame(columns).astype({"dose": pd.CategoricalDtype(["low", "high"])})
    kinds = {"dose": pl.Enum(["low", "high"]), "site": pl.Categorical}
    theirs = pl.DataFrame(columns, schema_overrides=kinds)
    monkeypatch.setattr(pl.DataFrame, "to_pandas", None)  # it needs pyarrow, which users may lack
    return ours, theirs


FORMULA = "y ~ x + log(k) + g + flag + dose + site"


@pytest.mark.parametrize(
    "use",
    [
        lambda d: wm.fit(FORMULA, d, weights=d["w"]).params,
        lambda d: wm.fit(FORMULA, d).predict(d),
        lambda d: wm.fit(FORMULA, d).get_prediction(d[10:]).summary_frame().to_numpy(),
        lambda d: wm.fit("y ~ x + (1 | k)", d).predict(d),
        lambda d: wm.fit("count ~ x", d, family="poisson").predict(d, exposure=d["w"]),
        lambda d: wm.step(FORMULA, d).fit.params,
        lambda d: wm.all_subsets(FORMULA, d).table,
        lambda d: wm.average(wm.all_subsets(FORMULA, d)).predict(d),
        lambda d: wm.cross_validate(FORMULA, d, groups=d["count"], folds=3, seed=1).table,
        lambda d: wm.stability(FORMULA, d, repeats=5, seed=1).table,
        lambda d: wm.split_inference(FORMULA, d, seed=1).table,
    ],
)
def test_polars_gives_what_pandas_does(both, use):
    expected, found = (pd.DataFrame(use(table)) for table in both)
    pd.testing.assert_frame_equal(found, expected)


def test_a_lazy_frame_is_refused(both):
    with pytest.raises(TypeError, match=r"data\.collect\(\)"):
        wm.fit(FORMULA, both[1].lazy())


def test_no_later_change_reaches_a_result(data):
    models, expected = wm.all_subsets("y ~ x + k", data), np.polyfit(data["x"], data["y"], 1)
    fit, before = wm.fit("y ~ x", data), models.table["delta"].tolist()
    handed_out = [data, fit.estimator.design.data, models.table]
    for table, column in zip(handed_out, ["x", "x", "delta"], strict=True):
        table.loc[table.index[0], column] = 99.0
    assert models.table["delta"].tolist() == before
    assert fit.estimator.design.data["x"].max() < 99
    assert fit.model.fit(cov_type="HC1").params.tolist() == pytest.approx(expected[::-1])
