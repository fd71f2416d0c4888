import numpy as np
import pandas as pd
import pytest

import whichmodel as wm

RESULTS = {
    "split": lambda fit: wm.split_inference(fit, groups="k", level=0.9, seed=1),
    "selective": lambda fit: wm.selective_inference(wm.step(fit), level=0.9),
    "average": lambda fit: wm.average(wm.all_subsets(fit), level=0.9),
}


@pytest.mark.parametrize("make", RESULTS.values(), ids=RESULTS)
def test_coefficients_gives_a_results_own_intervals(data, make):
    result = make(wm.fit("log(y) ~ x + w", data))
    own, ends = result.table.copy(), ["estimate", "ci_low", "ci_high"]
    ratios = wm.coefficients(result, exponentiate=True)
    pd.testing.assert_frame_equal(ratios, own.assign(**np.exp(own[ends])))
    pd.testing.assert_frame_equal(wm.coefficients(result), own)
    with pytest.raises(ValueError, match=r"made at level=0\.9\."):
        wm.coefficients(result, level=0.95)
    with pytest.raises(ValueError, match="not logarithms"):
        wm.coefficients(make(wm.fit("y ~ x + w", data)), exponentiate=True)
    with pytest.raises(TypeError, match=r"pass it to wm\.coefficients"):
        wm.drop1(result, test=True)
