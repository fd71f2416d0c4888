import io

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm
from whichmodel.stats.messages import ModelWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("entry", [wm.fit, wm.step, wm.all_subsets, wm.cross_validate])
def test_the_level_none_read_as_missing_is_reported_with_its_cure(data, entry):
    data["garage"] = ["None", "None", "Attached", "Detached"] * 15
    data.loc[2, "x"] = np.nan
    text = data.to_csv(index=False, na_rep="NA")
    said = r"31 of the 60 rows .* garage \(30\), x \(1\).*keep_default_na=False, na_values=\["
    with pytest.warns(ModelWarning, match=said):
        entry("y ~ x + garage", pd.read_csv(io.StringIO(text)))
    cured = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=["", "NA"])
    assert wm.fit("y ~ x + garage", cured).nobs == 59


def test_the_warning_begins_above_a_third(data):
    assert wm.fit("y ~ x", data.assign(x=data["x"].mask(data.index < 20))).nobs == 40
    with pytest.warns(ModelWarning, match=r"21 of the 60 rows .* in x \(21\)\. The rows that"):
        wm.fit("y ~ log(x + 9)", data.assign(x=data["x"].mask(data.index < 21)))


def test_missing_weights_count_and_zero_weights_do_not(data):
    with pytest.warns(ModelWarning, match=r"the weights \(30\)"):
        wm.fit("y ~ x", data, weights=[1, np.nan] * 30)
    assert wm.fit("y ~ x", data, weights=[1, 0] * 30).nobs == 30
