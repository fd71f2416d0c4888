import numpy as np
import pytest

import whichmodel as wm


@pytest.mark.parametrize("penalty", [0, 0.7, 6])
def test_the_best_subset_at_any_penalty_equals_brute_force(problem, penalty):
    def loss(model):
        return problem.scores[model]["aic"] + (penalty - 2) * problem.scores[model]["p"]

    best = min(problem.scores, key=loss)
    assert wm.best_subsets(problem.fit).best(penalty=penalty).terms == best
    assert wm.all_subsets(problem.fit, criterion="bic").best(penalty=penalty).terms == best


def test_a_penalty_of_log_n_is_bic(table):
    full, penalty = wm.fit("y ~ x + z + u + v + g", table), np.log(len(table))
    ours, by_bic = wm.step(full, penalty=penalty), wm.step(full, criterion="bic")
    assert ours.path["aic"].tolist() == pytest.approx(by_bic.path["bic"].tolist())
    assert "with penalty = 4.49981," in repr(ours)
    small = wm.fit("y ~ x", table)
    assert wm.add1(small, full, penalty=penalty)["aic"].tolist() == pytest.approx(
        wm.add1(small, full, criterion="bic")["bic"].tolist()
    )
    given_path = wm.selective_inference(ours).table
    np.testing.assert_allclose(given_path, wm.selective_inference(by_bic).table, rtol=1e-6)


@pytest.mark.parametrize("search", [wm.step, wm.drop1])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty": -1}, "penalty must be a number, 0 or more"),
        ({"penalty": float("nan")}, "penalty must be a number"),
        ({"penalty": "log(n)"}, "penalty must be a number"),
        ({"penalty": 3, "criterion": "bic"}, "cannot go with criterion='bic'"),
    ],
)
def test_a_bad_penalty_is_refused(table, search, options, message):
    with pytest.raises(ValueError, match=message):
        search(wm.fit("y ~ x", table), **options)
