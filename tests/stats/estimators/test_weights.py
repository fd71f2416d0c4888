"""What weights mean: people on a yes-or-no response, and precisions on a continuous one."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

import whichmodel as wm


def test_a_table_of_people_gives_what_one_row_each_gives(data):
    table = wm.fit("won ~ x + g + k", data, family="binomial", weights="w")
    each = wm.fit("won ~ x + g + k", data.loc[data.index.repeat(data.w)], family="binomial")
    for question in [
        lambda f: [wm.aic(f), wm.aicc(f), wm.bic(f), f.df_resid, f.bic_llf, f.null_deviance],
        lambda f: f.model.fit(cov_type="HC0").bse,
        lambda f: wm.all_subsets(f).table[["aic", "aicc", "bic"]],
        lambda f: wm.average(wm.all_subsets(f)).table,
        lambda f: f.estimator.one_row_each().design.matrix,
        lambda f: f.estimator.one_row_each().estimate.standard_errors,
    ]:
        np.testing.assert_allclose(question(table), question(each), rtol=1e-7)


def test_proportions_and_cbind_keep_the_row_as_their_unit(data):
    data = data.assign(s=data.won * data.w)  # all of a row's trials agree
    fit = wm.fit("cbind(s, w - s) ~ x", data, family="binomial")
    assert wm.bic(fit) - wm.aic(fit) == pytest.approx(2 * (np.log(60) - 2))
    fit = wm.fit("count / (count + w) ~ x", data, family="binomial", weights=data["count"] + data.w)
    assert wm.bic(fit) - wm.aic(fit) == pytest.approx(2 * (np.log(60) - 2))


@pytest.mark.parametrize("response", ["won", "I(won == 1)", "cbind(won, 1 - won)"])
def test_sampling_weights_are_refused_by_name(data, response):
    with pytest.raises(ValueError, match="these weights are not whole numbers. Sampling weights"):
        wm.fit(f"{response} ~ x", data, family="binomial", weights=data.w / 3)


def test_too_many_people_to_draw_are_refused(data):
    fit = wm.fit("won ~ x", data, family="binomial", weights=data.w * 10**5)
    with pytest.raises(ValueError, match="up to 5,000,000"):
        wm.cross_validate(fit)


@pytest.mark.parametrize("family", ["gamma", "inverse_gaussian"])
@pytest.mark.parametrize("unit", [0.01, 100])
def test_the_unit_of_precisions_changes_no_score(data, family, unit):
    def scores(weights):
        table = wm.all_subsets("y ~ x + g + k", data, family=family, weights=weights).table
        return table[["aic", "aicc", "bic"]]

    np.testing.assert_allclose(scores(np.full(60, unit)), scores(None), rtol=1e-9)
    np.testing.assert_allclose(scores(unit * data.w), scores("w"), rtol=1e-9)


def test_a_new_rows_interval_uses_its_weight(data):
    fit, new = wm.fit("y ~ x", data, weights="w"), data.tail(2).assign(w=[0.5, 9])
    theirs = smf.wls("y ~ x", data, weights=data.w).fit()
    expected = [
        theirs.get_prediction(new[i : i + 1], weights=new.w.iloc[i]).se_obs[0] for i in (0, 1)
    ]
    for prediction in [
        fit.get_prediction(new),
        fit.get_prediction(new[["x"]], weights=[0.5, 9]),
        fit.get_prediction(new.rename(columns={"w": "size"}), weights="size"),
    ]:
        assert prediction.se_obs.tolist() == pytest.approx(expected)


def test_a_row_of_unknown_weight_has_an_interval_for_its_mean_only(data):
    fit = wm.fit("y ~ x", data, weights=1 / data.w)
    prediction = fit.get_prediction(data.head(3))
    np.testing.assert_allclose(prediction.conf_int(), fit.get_prediction().conf_int()[:3])
    with pytest.warns(wm.ModelWarning, match="Pass the new rows' weights="):
        assert np.isnan(prediction.conf_int(obs=True)).all()


def test_weighted_prediction_intervals_cover(data):
    random, covered = np.random.default_rng(0), []
    data = data.assign(w=100 * data.w**2)
    for _ in range(60):
        data["y"] = data.x + random.normal(size=60) / np.sqrt(data.w)
        new = data.tail(30)
        ends = wm.fit("y ~ x", data.head(30), weights="w").get_prediction(new).conf_int(obs=True)
        covered.extend((ends[:, 0] < new.y) & (new.y < ends[:, 1]))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)
