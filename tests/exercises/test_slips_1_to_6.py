"""Practice sets 1 to 6, answered from their wording: rightly, and with the slips students make.

Each row is a student's code and the diagnosis that it must get. The question is the one whose
variable the code sets last. Every row starts from a blank copy, so a row that tests follow-through
sets the earlier answer too.
"""

import pytest

#: What a student might define along the way, for the rows below to use.
WORKING = """
from functools import cache
from itertools import combinations
import numpy as np
import statsmodels.formula.api as smf
from numpy import exp, log, log10, sqrt

def ols(response, terms, data):
    return wm.fit(f"{response} ~ {' + '.join(terms) or '1'}", data)

def without(terms, *gone):
    return [term for term in terms if term not in gone]

MOTHER = ["age", "lwt", "race", "smoke", "ptl", "ht", "ui", "ftv"]
"""

SET_1 = """
def wind(response):
    return smf.ols(f"{response} ~ Wind", air).fit().params["Wind"]

def ratios(logged="np.log(Ozone)", root="np.cbrt(Ozone)", spread=np.std, data=air):
    fits = [smf.ols(f"{y} ~ Temp", data).fit() for y in ("Ozone", root, logged)]
    return np.array([spread(f.resid[thirds == "hot"]) / spread(f.resid[thirds == "cool"])
                     for f in fits])

def errors(fitted_to, tried_on):
    fits = {name: smf.ols(f"siri ~ {side}", fitted_to).fit() for name, side in sides.items()}
    return pd.Series({name: sqrt(((tried_on.siri - fit.predict(tried_on)) ** 2).mean())
                      for name, fit in fits.items()}).sort_values()

def cements(score):
    subsets = [s for size in range(5) for s in combinations(["x1", "x2", "x3", "x4"], size)]
    return pd.Series({" + ".join(s) or "1": score(ols("y", s, cement)) for s in subsets})

aics = cements(wm.aic)
gaps = aics - aics.min()
"""
SLIPS_1 = [
    ("n_models = 128", "right"),
    ("n_models = 2**9", "none_fixed"),
    ("n_models = 2**7 - 1", "smallest_left_out"),
    ("n_models = 2 * 7", "choices_added"),
    ("n_models = 7**2", "choices_added"),
    ("short_aic = 35.5", "right"),
    ("short_aic = 30 * log10(75 / 30) + 8", "log_base_10"),
    ("short_aic = 30 * log(75 / 30) + 6", "intercept_not_counted"),
    ("short_aic = 30 * log(75 / 30) + 10", "other_convention"),
    ("short_aic = 30 * log(75 / 30)", "penalty_left_out"),
    ("short_aic = 30 * log(75) + 8", "not_over_n"),
    ("short_aic = 30 * (75 / 30) + 8", "not_logged"),
    ("short_aic = 30 * log(75 / 26) + 8", "not_over_n"),
    ("break_even = 70.2", "right"),
    ("break_even = 70", "too_few_digits"),
    ("break_even = 75 * exp(2 / 30)", "rss_rises"),
    ("break_even = 75 - 2", "rss_less_two"),
    ("break_even = 75 * 10 ** (-2 / 30)", "log_base_10"),
    ("break_even = 75 * exp(-1 / 30)", "charged_one"),
    ("break_even = 75 - 75 * exp(-2 / 30)", "the_fall"),
    ("break_even = 2.5 * exp(-2 / 30)", "over_n"),
    ("short_aic = 30 * log(2.5) + 6; break_even = 30 * exp((short_aic - 8) / 30)", "right"),
    (
        "short_aic = 30 * log(2.5) + 6; break_even = 30 * exp((short_aic - 10) / 30)",
        "follow_through",
    ),
    (
        "short_aic = 30 * log10(2.5) + 8; break_even = 30 * 10 ** ((short_aic - 10) / 30)",
        "follow_through",
    ),
    ("programs = '(B)'", "right"),
    ("wind_factor = round(exp(wind('log(Ozone)')) ** 5, 3)", "right"),
    ("wind_factor = 5 * wind('log(Ozone)')", "still_logged"),
    ("wind_factor = exp(wind('log(Ozone)'))", "one_unit"),
    ("wind_factor = 5 * exp(wind('log(Ozone)'))", "one_unit"),
    ("wind_factor = exp(5 * wind('log10(Ozone)'))", "log_base_10"),
    ("wind_factor = 10 ** (5 * wind('log(Ozone)'))", "log_base_10"),
    ("wind_factor = exp(-5 * wind('log(Ozone)'))", "wrong_direction"),
    ("wind_factor = 1 - exp(5 * wind('log(Ozone)'))", "relative_change"),
    ("wind_factor = 5 * wind('Ozone')", "log_left_out"),
    ("wind_factor = exp(5 * wind('Ozone'))", "log_left_out"),
    (
        "wind_factor = exp(5 * ols('log(Ozone)', ['Wind'], air.dropna()).params['Wind'])",
        "too_few_rows",
    ),
    ("spread_ratios = ratios(spread=pd.Series.std)", "right"),
    ("spread_ratios = ratios()", "right"),
    ("spread_ratios = pd.DataFrame({'model': list('abc'), 'ratio': ratios()})", "right"),
    ("spread_ratios = 1 / ratios()", "upside_down"),
    ("spread_ratios = 1 / ratios(spread=pd.Series.std)", "upside_down"),
    ("spread_ratios = ratios(spread=pd.Series.var)", "variances"),
    ("spread_ratios = ratios(spread=pd.Series.std, root='I(Ozone ** 1 / 3)')", "root_left_out"),
    ("spread_ratios = ratios(spread=pd.Series.std)[[0, 2, 1]]", "out_of_order"),
    ("prediction_error = lambda f, d, y: sqrt(((d[y] - f.predict(d)) ** 2).mean())", "right"),
    ("prediction_error = lambda f, d, y: ((d[y] - f.predict(d)) ** 2).mean()", "no_root"),
    ("prediction_error = lambda f, d, y: sqrt(((d[y] - f.predict(d)) ** 2).sum())", "summed"),
    ("prediction_error = lambda f, d, y: (d[y] - f.predict(d)).abs().mean()", "not_squared"),
    ("prediction_error = lambda f, d, y: (d[y] - f.predict(d)).std()", "standard_deviation"),
    (
        "prediction_error = lambda f, d, y: sqrt((d[y] - f.predict(d)).mean() ** 2)",
        "averaged_first",
    ),
    ("prediction_error = lambda f, d, y: sqrt((f.resid**2).mean())", "training_error"),
    ("by_held_out = errors(study, others).to_frame()", "right"),
    ("by_held_out = errors(study, study)", "training_error"),
    ("by_held_out = errors(men, others)", "training_error"),
    ("by_held_out = errors(study, others)[::-1]", "reversed_order"),
    (
        "prediction_error = lambda f, d, y: sqrt((f.resid**2).mean()); "
        "by_held_out = errors(study, study)",
        "follow_through",
    ),
    ("lowest_aic = aics.idxmin()", "right"),
    ("lowest_aic = aics.idxmax()", "highest_chosen"),
    ("lowest_aic = cements(wm.bic).idxmin()", "other_criterion"),
    ("lowest_aic = cements(lambda fit: fit.ssr).idxmin()", "penalty_left_out"),
    ("contenders = (gaps <= 2).sum()", "right"),
    ("contenders = (gaps <= 2).sum() - 1", "one_short"),
    ("contenders = (gaps > 2).sum()", "complement"),
    ("bics = cements(wm.bic); contenders = (bics - bics.min() < 2).sum()", "one_short"),
    (
        "bics = cements(wm.bic); lowest_aic = bics.idxmin(); "
        "contenders = (bics - bics.min() < 2).sum()",
        "follow_through",
    ),
]

SET_2 = """
def drops(terms, score="rsquared_adj", data=births, response="bwt"):
    fits = {term: ols(response, without(terms, term), data) for term in terms}
    return pd.Series({term: getattr(fit, score) for term, fit in fits.items()})

def eliminate(data, response, terms, steps=99):
    terms = list(terms)
    for _ in range(min(steps, len(terms))):
        scores = drops(terms, data=data, response=response)
        if scores.max() <= ols(response, terms, data).rsquared_adj:
            break
        terms.remove(scores.idxmax())
    return terms

def rank(score):
    sides = {"size": "lwt ht ui", "history": "age lwt ht ui ftv", "habit": "smoke ftv"}
    return pd.Series({name: score(ols("bwt", side.split(), births))
                      for name, side in sides.items()}).sort_values(ascending=False)

def survivors(criterion):
    return set(wm.step(wm.fit("lpsa ~ .", prostate), criterion=criterion).terms)

LOW = [*MOTHER, "low"]
"""
SLIPS_2 = [
    ("adjusted = 0.312", "right"),
    ("adjusted = 1 - 120 / 200", "r2_for_adjusted"),
    ("adjusted = 1 - (120 / 35) / (200 / 39)", "intercept_not_counted"),
    ("adjusted = 1 - (120 / 34) / (200 / 40)", "tss_over_n"),
    ("adjusted = 1 - (120 / 33) / (200 / 39)", "variance_counted"),
    ("adjusted = (120 / 34) / (200 / 39)", "not_subtracted"),
    ("adjusted = 1 - (120 / 200) * (34 / 39)", "upside_down"),
    ("adjusted = 31.2", "percentage"),
    ("full = smf.ols('bwt ~ ' + ' + '.join(MOTHER[::-1]), births).fit()", "right"),
    ("full = wm.fit('bwt ~ .', births)", "response_leaked"),
    ("full = ols('bwt', without(MOTHER, 'ftv'), births)", "term_left_out"),
    ("full = ols('bwt', without(MOTHER, 'race'), births)", "term_left_out"),
    ("full = ols('log(bwt)', MOTHER, births)", "other_response"),
    ("p_full = 10", "right"),
    ("p_full = 9", "one_short"),
    ("p_full = 8", "terms_counted"),
    ("p_full = 11", "one_over"),
    ("p_full = 189 - 10", "residual_df"),
    ("full = ols('bwt', LOW, births); p_full = len(full.params)", "follow_through"),
    ("full = ols('bwt', without(MOTHER, 'ftv'), births); p_full = 9", "follow_through"),
    ("without_race = drops(MOTHER)['race'].round(3)", "right"),
    ("without_race = drops(MOTHER, 'rsquared')['race']", "r2_for_adjusted"),
    ("without_race = ols('bwt', MOTHER, births).rsquared_adj", "not_dropped"),
    ("without_race = drops(LOW)['race']", "wrong"),
    (
        "without_race = ols('bwt', MOTHER, births).rsquared_adj - drops(MOTHER)['race']",
        "the_change",
    ),
    ("full = ols('bwt', LOW, births); without_race = drops(LOW)['race']", "follow_through"),
    ("first_out = drops(MOTHER).idxmax()", "right"),
    ("first_out = drops(MOTHER).idxmin()", "lowest_chosen"),
    ("first_out = list(drops(MOTHER).nlargest(3).index)", "dropped_all_at_once"),
    (
        "short = without(MOTHER, 'ftv'); full = ols('bwt', short, births); "
        "first_out = drops(short).idxmax()",
        "follow_through",
    ),
    (
        "full = ols('bwt', LOW, births); without_race = drops(LOW, 'rsquared')['race']",
        "r2_for_adjusted",
    ),
    ("rivals = rank(lambda fit: fit.rsquared_adj)", "right"),
    ("rivals = rank(lambda fit: fit.rsquared)", "r2_for_adjusted"),
    ("rivals = rank(lambda fit: -fit.rsquared_adj)", "reversed_order"),
    ("backward = eliminate", "right"),
    ("backward = lambda d, y, t: eliminate(d, y, t, steps=1)", "one_step"),
    ("backward = lambda d, y, t: without(t, *eliminate(d, y, t))", "the_dropped"),
    ("kept = eliminate(births, 'bwt', MOTHER)", "right"),
    ("kept = ols('bwt', eliminate(births, 'bwt', MOTHER), births).params", "right"),
    ("kept = without(MOTHER, *eliminate(births, 'bwt', MOTHER))", "the_dropped"),
    ("kept = eliminate(births, 'bwt', MOTHER, steps=1)", "one_step"),
    ("kept = eliminate(births, 'bwt', MOTHER, steps=2)", "stopped_early"),
    ("kept = eliminate(births, 'bwt', LOW)", "response_leaked"),
    ("full = ols('bwt', LOW, births); kept = eliminate(births, 'bwt', LOW)", "follow_through"),
    (
        "backward = lambda d, y, t: eliminate(d, y, t, steps=1); "
        "kept = backward(births, 'bwt', MOTHER)",
        "follow_through",
    ),
    ("may_leave = ['smoke:lwt', 'race']", "right"),
    ("may_leave = ['lwt', 'smoke', 'race', 'lwt:smoke']", "main_effect_dropped"),
    ("may_leave = ['lwt * smoke', 'race']", "main_effect_dropped"),
    ("may_leave = ['lwt:smoke']", "only_interactions"),
    ("may_leave = ['race']", "interaction_not_tried"),
    ("may_leave = ['lwt', 'smoke', 'race']", "main_effect_dropped"),
    ("disputed = survivors('adj_r2') - survivors('aic')", "right"),
    ("disputed = survivors('aic') - survivors('adj_r2')", "no_difference"),
    ("disputed = survivors('adj_r2')", "whole_model"),
    ("disputed = survivors('aic')", "whole_model"),
    (
        "backward = lambda d, y, t: without(t, *eliminate(d, y, t)); "
        "disputed = set(backward(prostate, 'lpsa', list(prostate.drop(columns='lpsa')))) "
        "- survivors('aic')",
        "follow_through",
    ),
    ("disputed = set(prostate) - {'lpsa'} - survivors('aic')", "all_that_aic_drops"),
]

SET_3 = """
Y, MEANS = [11, 12, 11], [10, 12, 15]

def misfit(fit, df=None):
    return -2 * stats.norm.logpdf(fit.resid, 0, sqrt(fit.ssr / (df or fit.nobs))).sum()

def psa(*terms, score=wm.aic, response="lpsa"):
    return score(ols(response, terms, prostate))

def hypotheses(**options):
    sides = {"grade": "gleason + pgg45", "bulk": "lcavol + lweight", "spread": "svi + lcp"}
    return pd.Series({name: psa(side, **options) for name, side in sides.items()}).sort_values()

def sun_less_ozone(days, score=wm.aic):
    return score(wm.fit("Temp ~ Solar.R", days)) - score(wm.fit("Temp ~ Ozone", days))

def cubics(side, score=wm.aic):
    ages = prostate.age, prostate.age - prostate.age.mean()
    return [score(ols("lpsa", [side], prostate.assign(a=age))) for age in ages]

BULK, BOTH = "lcavol + lweight", "lcavol + lweight + svi + lcp"
logs = log(births.bwt).sum()
"""
SLIPS_3 = [
    ("three_rows = -6.96", "right"),
    ("three_rows = stats.norm.pdf(Y, MEANS, 2).prod()", "not_logged"),
    ("three_rows = stats.norm.pdf(Y, MEANS, 2).sum()", "densities_added"),
    ("three_rows = log(stats.norm.pdf(Y, MEANS, 2).sum())", "densities_added"),
    ("three_rows = log10(stats.norm.pdf(Y, MEANS, 2)).sum()", "log_base_10"),
    ("three_rows = stats.norm.logpdf(Y, MEANS, 4).sum()", "variance_for_sd"),
    ("three_rows = stats.norm.logpdf(Y, MEANS, sqrt(2)).sum()", "variance_for_sd"),
    ("three_rows = stats.norm.logpdf(Y, MEANS).sum()", "sd_left_out"),
    ("three_rows = -2 * stats.norm.logpdf(Y, MEANS, 2).sum()", "deviance"),
    ("three_rows = 6.96", "wrong_sign"),
    ("from_loglik = 183", "right"),
    ("from_loglik = 168.6 + 2 * 6", "one_short"),
    ("from_loglik = 168.6 + 2 * 5", "several_short"),
    ("from_loglik = 168.6 + 2 * 4", "several_short"),
    ("from_loglik = 168.6 + 2 * 8", "every_level_counted"),
    ("from_loglik = 168.6 + 7", "charged_one"),
    ("from_loglik = -168.6 + 2 * 7", "likelihood_sign"),
    ("from_loglik = 84.3 + 2 * 7", "not_doubled"),
    ("from_loglik = 168.6", "penalty_left_out"),
    ("my_aic = lambda f: misfit(f) + 2 * (len(f.params) + 1)", "right"),
    ("my_aic = lambda f: misfit(f) + 2 * len(f.params)", "variance_not_counted"),
    ("my_aic = lambda f: misfit(f, f.df_resid) + 2 * (len(f.params) + 1)", "unbiased_variance"),
    ("my_aic = lambda f: -misfit(f) + 2 * (len(f.params) + 1)", "likelihood_sign"),
    ("my_aic = lambda f: misfit(f) / 2 + 2 * (len(f.params) + 1)", "not_doubled"),
    ("my_aic = lambda f: misfit(f) + 2 * len(f.params) + 1", "variance_charged_one"),
    ("my_aic = lambda f: misfit(f) - f.nobs + 2 * (len(f.params) + 1)", "constant_left_out"),
    (
        "my_aic = lambda f: f.nobs * log(f.ssr / f.nobs) + 2 * (len(f.params) + 1)",
        "other_convention",
    ),
    ("my_aic = lambda f: f.nobs * log(f.ssr / f.nobs) + 2 * len(f.params)", "other_convention"),
    (
        "my_aic = lambda f: f.nobs * (log10(2 * np.pi * f.ssr / f.nobs) + 1) + 2 * f.df_model + 4",
        "log_base_10",
    ),
    ("order = hypotheses().reset_index()", "right"),
    ("order = hypotheses()[::-1]", "highest_chosen"),
    ("gain = psa(BULK, score=lambda f: f.aic) - psa(BOTH, score=lambda f: f.aic)", "right"),
    ("gain = psa(BOTH) - psa(BULK)", "wrong_sign"),
    ("gain = psa(BOTH)", "not_subtracted"),
    ("gain = psa('svi + lcp') - psa(BOTH)", "other_rival"),
    ("gain = psa(BULK, score=wm.bic) - psa(BOTH, score=wm.bic)", "other_criterion"),
    ("gain = psa(BULK) - psa(BOTH, score=lambda f: f.aic)", "conventions_mixed"),
    ("gain = psa(BULK, score=misfit) - psa(BOTH, score=misfit)", "penalty_left_out"),
    ("order = hypotheses()[::-1]; gain = psa('gleason + pgg45') - psa(BOTH)", "follow_through"),
    (
        "my_aic = lambda f: -misfit(f) + 2 * (len(f.params) + 1); order = hypotheses(score=my_aic)",
        "follow_through",
    ),
    (
        "my_aic = lambda f: -misfit(f) + 2 * (len(f.params) + 1); "
        "order = hypotheses(score=my_aic); "
        "gain = psa('gleason + pgg45', score=my_aic) - psa(BOTH, score=my_aic)",
        "follow_through",
    ),
    (
        "my_aic = lambda f: misfit(f) / 2 + 2 * (len(f.params) + 1); "
        "sun_behind = sun_less_ozone(airquality.dropna(), my_aic)",
        "follow_through",
    ),
    ("sun_behind = sun_less_ozone(airquality.dropna())", "right"),
    ("sun_behind = sun_less_ozone(airquality)", "different_rows"),
    ("sun_behind = sun_less_ozone(airquality.dropna(subset='Ozone'))", "different_rows"),
    ("sun_behind = sun_less_ozone(airquality.dropna(subset='Solar.R'))", "different_rows"),
    ("sun_behind = sun_less_ozone(airquality.fillna(0))", "gaps_filled"),
    ("sun_behind = sun_less_ozone(airquality.fillna(airquality.mean()))", "gaps_filled"),
    ("sun_behind = -sun_less_ozone(airquality.dropna())", "wrong_sign"),
    ("logged_in_grams = wm.aic(logged) + 2 * logs", "right"),
    ("logged_in_grams = round(wm.aic(logged) + 2 * logs, -1)", "whole_digits_rounded"),
    ("logged_in_grams = wm.aic(logged)", "y_against_log_y"),
    ("logged_in_grams = wm.aic(logged) - 2 * logs", "jacobian_wrong_sign"),
    ("logged_in_grams = wm.aic(logged) + logs", "jacobian_not_doubled"),
    ("logged_in_grams = wm.aic(logged) + 2 * log10(births.bwt).sum()", "log_base_10"),
    ("logged_in_grams = wm.aic(logged) + 2 * births.bwt.sum()", "not_a_sum_of_logs"),
    ("logged_in_grams = wm.aic(logged) + 2 * log(births.bwt.sum())", "not_a_sum_of_logs"),
    ("logged_in_grams = logged.aic + 2 * logs", "variance_not_counted"),
    ("logged_in_grams = wm.aic(grams)", "other_model"),
    ("logged_in_grams = wm.aic(logged) + 2 * logs - wm.aic(grams)", "the_difference"),
    ("cubic_aics = cubics('a + I(a**2) + I(a**3)')", "right"),
    ("cubic_aics = cubics('a + I(a**2) + I(a**3)', lambda f: f.aic)", "variance_not_counted"),
    ("cubic_aics = cubics('I(a**3)')", "power_left_out"),
    ("cubic_aics = cubics('a + I(a**3)')", "power_left_out"),
    ("cubic_aics = cubics('a + a**2 + a**3')", "straight_line"),
    (
        "my_aic = lambda f: misfit(f) + 2 * len(f.params); "
        "cubic_aics = cubics('a + I(a**2) + I(a**3)', my_aic)",
        "follow_through",
    ),
    (
        "my_aic = lambda f: misfit(f) + 2 * len(f.params); "
        "logged_in_grams = my_aic(logged) + 2 * logs",
        "follow_through",
    ),
]

SET_4 = """
rss = ols("volume", ["girth"], trees).ssr
START = "pm2_5 ~ avg_temp + rain_mm + wind_m_s * location"
MOTHERS = wm.fit("bwt ~ (age + lwt + race) * smoke", births)

def minimal(**options):
    return wm.step(wm.fit(START, air), **options).fit

def slope(fit, location):
    days = air.iloc[[0, 0]].assign(wind_m_s=[0, 1], location=location)
    return np.diff(fit.predict(days))[0]

def inside(small, large):
    return set(small.split(":")) < set(large.split(":"))

def scales(times, log=log):
    jacobian = times * log(trees.volume).sum()
    return pd.Series({
        "product": wm.aic(wm.fit("volume ~ girth * height", trees)),
        "cone": wm.aic(wm.fit("log(volume) ~ log(girth) + log(height)", trees)) + jacobian,
        "pole": wm.aic(wm.fit("log(volume) ~ log(height)", trees)) + jacobian,
    }).sort_values()

INNER, OUTER = sorted(air.location.unique())
"""
SLIPS_4 = [
    (
        'on_offer = wm.drop1(wm.fit("pm2_5 ~ avg_temp + rain_mm + wind_m_s * location", air))',
        "right",
    ),
    ("gap = 5", "right"),
    ("gap = -3", "main_effect_alone"),
    ("gap = 0.8 * 10", "interaction_alone"),
    ("gap = -3 + 0.8", "one_unit"),
    ("gap = 4 + 5 - 3 + 8", "fitted_value"),
    ("gap = -3 + (0.5 + 0.8) * 10", "shared_slope_kept"),
    ("gap = -5", "wrong_sign"),
    ("step_aic = 31 * log(rss / 31) + 4", "right"),
    ("step_aic = 31 * log(rss / 31) + 6", "other_convention"),
    ("step_aic = 31 * log(rss / 31) + 2", "intercept_not_counted"),
    ("step_aic = 31 * log10(rss / 31) + 4", "log_base_10"),
    ("step_aic = 31 * log(rss / 29) + 4", "not_over_n"),
    ("step_aic = 31 * log(rss) + 4", "not_over_n"),
    ("step_aic = wm.aic(ols('volume', ['girth'], trees))", "other_convention"),
    ("step_aic = ols('volume', ['girth'], trees).aic", "other_convention"),
    ("timber = ols('volume', ['height * girth'], trees)", "right"),
    ("timber = ols('volume', ['height + girth'], trees)", "step_too_far"),
    ("timber = ols('volume', ['height:girth'], trees)", "main_effect_dropped"),
    ("timber = ols('log(volume)', ['height * girth'], trees)", "other_response"),
    ("on_offer = ['location:wind_m_s', 'avg_temp', 'rain_mm']", "right"),
    ("on_offer = wm.drop1(wm.fit(START, air)).drop('<none>')", "right"),
    ("on_offer = ['wind_m_s:location']", "only_interactions"),
    ("on_offer = ['avg_temp', 'rain_mm']", "interaction_not_tried"),
    ("on_offer = ['avg_temp', 'rain_mm', 'wind_m_s * location']", "main_effect_dropped"),
    ("on_offer = ['avg_temp', 'rain_mm', 'wind_m_s', 'location']", "main_effect_dropped"),
    ("particles = minimal(margin=2)", "right"),
    ("particles = wm.fit(START, air)", "nothing_dropped"),
    ("on_offer = ['wind_m_s:location']; particles = wm.fit(START, air)", "follow_through"),
    ("outer_slope = slope(minimal(margin=2), OUTER)", "right"),
    ("outer_slope = slope(minimal(margin=2), INNER)", "main_effect_alone"),
    ("f = minimal(margin=2); outer_slope = slope(f, OUTER) - slope(f, INNER)", "interaction_alone"),
    (
        "f = minimal(margin=2); outer_slope = 2 * slope(f, INNER) - slope(f, OUTER)",
        "interaction_subtracted",
    ),
    ("outer_slope = slope(wm.fit(START, air), OUTER)", "before_elimination"),
    ("particles = wm.fit(START, air); outer_slope = slope(particles, OUTER)", "follow_through"),
    (
        "particles = wm.fit('pm2_5 ~ wind_m_s + location', air); "
        "outer_slope = particles.params['wind_m_s']",
        "follow_through",
    ),
    ("particles = wm.fit(START, air); outer_slope = slope(particles, INNER)", "main_effect_alone"),
    ("may_leave = lambda ts: [t for t in ts if not any(inside(t, u) for u in ts)]", "right"),
    ("may_leave = lambda ts: [t for t in ts if any(inside(t, u) for u in ts)]", "those_that_stay"),
    (
        "may_leave = lambda ts: [t for t in ts if not any(inside(u, t) for u in ts)]",
        "containment_reversed",
    ),
    (
        "may_leave = lambda ts: [t for t in ts if not any(t in u and t != u for u in ts)]",
        "text_matched",
    ),
    (
        "may_leave = lambda ts: [t for t in ts if t.count(':') == max(u.count(':') for u in ts)]",
        "only_interactions",
    ),
    (
        "may_leave = lambda ts: "
        "[t for t in ts if not any(t in u.split(':') and t != u for u in ts)]",
        "only_main_effects_wait",
    ),
    ("kept = wm.step(MOTHERS, margin=2)", "right"),
    ("kept = wm.step(MOTHERS)", "no_margin"),
    ("kept = set(wm.step(MOTHERS, margin=2).terms) | {'age'}", "stopped_early"),
    ("kept = MOTHERS", "nothing_dropped"),
    ("ranked = scales(2)", "right"),
    ("ranked = scales(0)", "y_against_log_y"),
    ("ranked = scales(-2)", "y_against_log_y"),
    ("ranked = scales(1)", "y_against_log_y"),
    ("ranked = scales(2, log10)", "y_against_log_y"),
    ("ranked = scales(2)[::-1]", "reversed_order"),
]

SET_5 = """
pair = ols("y", ["x1", "x2"], cement)
misfit = 13 * log(pair.ssr / 13)
OTHERS = without(MOTHER, "smoke")

def search(data, response, candidates, size, pick=min):
    return pick(combinations(candidates, size), key=lambda terms: ols(response, terms, data).ssr)

def chosen(criterion, terms=OTHERS):
    return list(wm.best_subsets(ols("bwt", terms, births)).best(criterion).terms)

def smoking(terms):
    return ols("bwt", [*terms, "smoke"], births).params.filter(like="smoke").item()

psa = wm.best_subsets(wm.fit("lpsa ~ .", prostate))
X = ["x1", "x2", "x3", "x4"]
"""
SLIPS_5 = [
    ("cp_small = 4 + (50 - 4) * (200 / 46 - 4) / 4", "right"),
    ("cp_small = 200 / 4 - 50 + 2 * 3", "intercept_not_counted"),
    ("cp_small = 200 / 4 - 50 + 2 * 5", "variance_counted"),
    ("cp_small = 200 / 4 - 50 + 2 * 10", "full_models_p"),
    ("cp_small = 200 / (160 / 41) - 50 + 2 * 3", "intercept_not_counted"),
    ("cp_small = 200 / (160 / 41) - 50 + 2 * 4", "intercept_not_counted"),
    ("cp_small = 200 / (160 / 50) - 50 + 2 * 4", "variance_over_n"),
    ("cp_small = 200 / (200 / 46) - 50 + 2 * 4", "own_variance"),
    ("cp_small = 200 / 4 + 2 * 4", "n_left_out"),
    ("cp_small = (200 + 2 * 4 * 4) / 50", "other_convention"),
    ("bic_pair = misfit + 4 * log(13)", "right"),
    ("bic_pair = misfit + 3 * log(13)", "variance_not_counted"),
    ("bic_pair = misfit + 2 * log(13)", "predictors_counted"),
    ("bic_pair = misfit + 4 * 2", "other_criterion"),
    ("bic_pair = (misfit + 4 * log(13)) / log(10)", "log_base_10"),
    ("bic_pair = 13 * log(pair.ssr / 10) + 4 * log(13)", "not_over_n"),
    ("bic_pair = wm.bic(pair)", "other_convention"),
    ("bic_pair = pair.bic", "other_convention"),
    ("mallows = lambda f, g: f.ssr / g.scale - f.nobs + 2 * len(f.params)", "right"),
    ("mallows = lambda f, g: f.ssr / f.scale - f.nobs + 2 * len(f.params)", "own_variance"),
    ("mallows = lambda f, g: f.ssr / g.scale - f.nobs + 2 * f.df_model", "intercept_not_counted"),
    ("mallows = lambda f, g: f.ssr / g.scale - f.nobs + 2 * len(g.params)", "full_models_p"),
    (
        "mallows = lambda f, g: f.ssr / g.scale - f.nobs + 2 * (len(f.params) + 1)",
        "variance_counted",
    ),
    (
        "mallows = lambda f, g: f.ssr / (g.ssr / g.nobs) - f.nobs + 2 * len(f.params)",
        "variance_over_n",
    ),
    ("mallows = lambda f, g: f.ssr / g.scale + 2 * len(f.params)", "n_left_out"),
    ("how_many = 5 * 4", "right"),
    ("how_many = 2**5", "marginality_ignored"),
    ("how_many = 2**4", "no_interaction"),
    ("how_many = 19", "ends_left_out"),
    ("how_many = 18", "ends_left_out"),
    ("how_many = 5 + 4", "choices_added"),
    ("best_of_size = search", "right"),
    ("best_of_size = lambda *given: search(*given, pick=max)", "highest_chosen"),
    (
        "best_of_size = lambda d, y, c, n: sorted(c, key=lambda t: ols(y, [t], d).ssr)[:n]",
        "ranked_singly",
    ),
    ("best_pair = search(cement, 'y', X, 2)", "right"),
    ("best_pair = ['x4', 'x1']", "greedy"),
    ("best_pair = search(cement, 'y', X, 2, max)", "wrong"),
    ("best_pair = wm.step(ols('y', X, cement), direction='forward')", "whole_model"),
    (
        "best_of_size = lambda *given: search(*given, pick=max); "
        "best_pair = best_of_size(cement, 'y', X, 2)",
        "follow_through",
    ),
    ("by_cp = psa.best('cp')", "right"),
    ("by_cp = psa.best('bic')", "other_criterion"),
    ("by_cp = psa.best('aic')", "other_criterion"),
    ("by_cp = psa.best('adj_r2')", "other_criterion"),
    ("by_cp = prostate.columns.drop('lpsa')", "lowest_rss"),
    ("smoke_gap = round(smoking(chosen('bic')))", "right"),
    ("smoke_gap = -smoking(chosen('bic'))", "wrong_sign"),
    ("smoke_gap = smoking(chosen('aic'))", "other_adjustment"),
    ("smoke_gap = smoking(chosen('bic', MOTHER))", "other_adjustment"),
    ("smoke_gap = smoking(OTHERS)", "not_selected"),
    ("smoke_gap = smoking([])", "unadjusted"),
]

SET_6 = """
@cache
def study(criterion):
    return wm.simulate_null(n=40, p=6, repeats=300, seed=1, criterion=criterion)

def covered(criterion="aic", model="selected"):
    return study(criterion).summary.loc["coverage", model]

def alarms(runs, test=any):
    return np.mean([test(p < 0.05 for p in run) for run in runs])

def pooled(runs):
    return np.mean(np.concatenate(runs) < 0.05)

def split(data, response, choose, test, **options):
    half = len(data) // 2
    rows = {"first": data.iloc[:half], "rest": data.iloc[half:], "all": data}
    search = wm.step(wm.fit(f"{response} ~ .", rows[choose]), **options)
    return wm.fit(search.formula, rows[test]).f_pvalue

blank = wm.best_subsets(wm.fit("y ~ .", noise), max_terms=8)
big = wm.fit("lpsa ~ .", padded)
survivors = list(wm.step(big).terms)

def only_noise(terms):
    return [term for term in terms if term.startswith("X")]
"""
SLIPS_6 = [
    ("at_least_one = 0.46", "right"),
    ("at_least_one = 0.95**12", "complement"),
    ("at_least_one = 12 * 0.05", "probabilities_added"),
    ("at_least_one = 12 * 0.05 * 0.95**11", "exactly_one"),
    ("at_least_one = 1 - 0.05**12", "not_all"),
    ("at_least_one = 0.05", "one_test"),
    ("at_least_one = 46", "percentage"),
    ("expected = 200 * 2 * stats.norm.sf(sqrt(log(5000)))", "right"),
    ("expected = stats.chi2.sf(log(5000), 1)", "one_predictor"),
    ("expected = 200 * stats.chi2.sf(log10(5000), 1)", "log_base_10"),
    ("expected = 200 * stats.chi2.sf(log(200), 1)", "predictors_for_rows"),
    ("expected = 200 * stats.chi2.cdf(log(5000), 1)", "complement"),
    ("expected = 200 * stats.chi2.sf(sqrt(log(5000)), 1)", "t_for_t_squared"),
    ("expected = 200 * stats.chi2.sf(2, 1)", "other_criterion"),
    ("expected = 5000 * stats.chi2.sf(log(5000), 1)", "rows_for_predictors"),
    ("expected = 200 * 0.05", "five_per_cent"),
    ("by_bic = blank.best('bic')", "right"),
    ("by_bic = blank.best('aic')", "other_criterion"),
    ("by_bic = blank.best('cp')", "other_criterion"),
    ("by_bic = blank.of_size(8)", "largest_size"),
    ("by_bic = []", "null_model"),
    ("error_rates = lambda runs: (alarms(runs), pooled(runs))", "right"),
    ("error_rates = lambda runs: (pooled(runs), alarms(runs))", "rates_swapped"),
    (
        "error_rates = lambda runs: (alarms([r for r in runs if r]), pooled(runs))",
        "null_runs_dropped",
    ),
    ("error_rates = lambda runs: (alarms(runs, all), pooled(runs))", "all_for_any"),
    (
        "error_rates = lambda runs: (alarms(runs), np.mean([pooled([r]) for r in runs if r]))",
        "averaged_by_run",
    ),
    ("error_rates = lambda runs: (100 * alarms(runs), 100 * pooled(runs))", "percentage"),
    ("coverage = covered()", "right"),
    ("coverage = 1 - covered()", "complement"),
    ("coverage = 0.95", "not_selected"),
    ("coverage = covered(model='full')", "not_selected"),
    ("coverage = covered('cp')", "other_criterion"),
    ("coverage = covered('bic')", "other_criterion"),
    ("coverage = 100 * covered()", "percentage"),
    ("impostors = only_noise(survivors)", "right"),
    ("impostors = survivors", "whole_model"),
    ("impostors = without(only_noise(padded), *survivors)", "the_dropped"),
    ("impostors = only_noise(wm.step(big, criterion='bic').terms)", "none_survive"),
    ("impostors = only_noise(wm.step(big, direction='forward').terms)", "forward_for_backward"),
    ("impostors = only_noise(wm.step(big, margin=2).terms)", "none_survive"),
    ("impostors = only_noise(big.pvalues.index[big.pvalues < 0.05])", "none_survive"),
    ("split_p_value = lambda d, y: split(d, y, 'first', 'rest')", "right"),
    ("split_p_value = lambda d, y: split(d, y, 'first', 'first')", "inferred_on_selection_half"),
    ("split_p_value = lambda d, y: split(d, y, 'first', 'all')", "naive_inference"),
    ("split_p_value = lambda d, y: split(d, y, 'all', 'rest')", "naive_inference"),
    ("split_p_value = lambda d, y: split(d, y, 'rest', 'first')", "halves_swapped"),
    ("split_p_value = lambda d, y: split(d, y, 'rest', 'rest')", "searched_again"),
    (
        "split_p_value = lambda d, y: wm.fit(y + ' ~ .', d.iloc[len(d) // 2 :]).f_pvalue",
        "not_selected",
    ),
]

SETS = {
    1: (SET_1, SLIPS_1),
    2: (SET_2, SLIPS_2),
    3: (SET_3, SLIPS_3),
    4: (SET_4, SLIPS_4),
    5: (SET_5, SLIPS_5),
    6: (SET_6, SLIPS_6),
}


@pytest.mark.parametrize(
    ("number", "code", "diagnosis"),
    [(number, *row) for number, (_, rows) in SETS.items() for row in rows],
)
def test_an_answer_gets_its_diagnosis(practise, number, code, diagnosis):
    _, said = practise(number, WORKING + SETS[number][0], code)
    assert said.diagnosis == diagnosis, said.message
