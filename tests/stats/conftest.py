import numpy as np
import pandas as pd
import pytest
import statsmodels.formula


@pytest.fixture
def data():
    random, n = np.random.default_rng(1), 60
    x, k = random.normal(size=n), random.integers(1, 100, n)
    table = pd.DataFrame({"x": x, "k": k, "g": list("abc") * 20, "w": random.integers(1, 5, n)})
    table["y"] = 10 + x + k / 50 + random.normal(size=n)
    table["won"] = (x + random.logistic(size=n) > 0).astype(int)
    return table.assign(count=random.poisson(table.w * np.exp(x / 2)))


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)
    return request.param
