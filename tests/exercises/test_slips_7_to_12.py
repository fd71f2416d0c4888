"""Practice sets 7 to 12, answered from their wording: rightly, and with the slips students make.

Each set has a student's working, and then rows of a diagnosis and the code that must get it.
Indented lines continue a row. The question is the one whose variable the code sets last. Every row
starts from the working alone, so a row that tests follow-through sets the earlier answer too.
"""

import re

import pytest

WORKING, ROWS = {}, {}

WORKING[7] = """
def akaike(scores, scale=-0.5):
    relative = np.exp(scale * (np.array(scores) - min(scores)))
    return relative / relative.sum()
aiccs = [212.4, 210.0, 215.0]
three = "Life.Exp ~ Murder + HS.Grad + Frost"
sides = {"three": "", "four": " + Population", "five": " + Population + Income"}
fits = {name: wm.fit(three + side, states) for name, side in sides.items()}
by = {c: wm.all_subsets("Life.Exp ~ .", states, criterion=c) for c in ["aic", "aicc", "bic"]}
avg = {c: wm.average(models) for c, models in by.items()}
def reached(scores, scale=-0.5):
    return np.sort(akaike(scores, scale))[::-1].cumsum()
"""
ROWS[7] = """
right: corrected = 41 + 10 + 60 / 9
right: corrected = 57.7
variance_not_counted: corrected = 41 + 8 + 40 / 10
only_predictors_counted: corrected = 41 + 6 + 24 / 11
no_correction: corrected = 41 + 10
likelihood_sign: corrected = -41 + 10 + 60 / 9
not_doubled: corrected = 20.5 + 10 + 60 / 9
denominator: corrected = 41 + 10 + 60 / 10
penalty_replaced: corrected = 41 + 60 / 9
right: shares = [0.218, 0.722, 0.0593]
delta_not_halved: shares = akaike(aiccs, -1)
highest_chosen: shares = akaike(aiccs, 0.5)
weights_not_normalised: shares = np.exp(-(np.array(aiccs) - 210) / 2)
sorted_by_weight: shares = sorted(akaike(aiccs), reverse=True)
percentage: shares = 100 * akaike(aiccs)
deltas_for_weights: shares = [2.4, 0, 5]
right: odds = 3.67
right: odds = 0.218 / 0.0593
upside_down: odds = np.exp(-1.3)
delta_not_halved: odds = np.exp(2.6)
against_the_best: odds = np.exp(2.5)
against_the_best: odds = np.exp(1.2)
gap_for_ratio: odds = 2.6
follow_through: shares = akaike(aiccs, -1)
    odds = shares[0] / shares[2]
follow_through: shares = akaike(aiccs, 0.5)
    odds = shares[0] / shares[2]
follow_through: shares = np.sort(akaike(aiccs))[::-1]
    odds = shares[0] / shares[2]
right: order = wm.compare(fits, criterion="aicc")
other_criterion: order = wm.compare(fits)
reversed_order: order = wm.compare(fits, criterion="aicc").index[::-1]
penalty_left_out: order = sorted(fits, key=lambda name: -fits[name].llf)
right: top_weight = by["aicc"].table["weight"].max()
other_criterion: top_weight = by["aic"].table["weight"].max()
other_criterion: top_weight = by["bic"].table["weight"].max()
three_models_only: top_weight = wm.compare(fits, criterion="aicc")["weight"].max()
delta_not_halved: top_weight = akaike(by["aicc"].table["aicc"], -1).max()
weights_not_normalised: top_weight = 1
right: def set_size(s, level): return np.searchsorted(reached(s), level) + 1
level_not_reached: def set_size(s, level): return (reached(s) < level).sum()
not_sorted: def set_size(s, level): return (akaike(s).cumsum() < level).sum() + 1
highest_chosen: def set_size(s, level): return (akaike(sorted(s), 0.5).cumsum() < level).sum() + 1
level_ignored: def set_size(s, level): return (reached(s) < 0.95).sum() + 1
delta_not_halved: def set_size(s, level): return (reached(s, -1) < level).sum() + 1
worst_first: def set_size(s, level): return (np.sort(akaike(s)).cumsum() < level).sum() + 1
right: supported = avg["aicc"].term_weights.loc[lambda w: w > 0.8]
best_model: supported = by["aicc"].table["terms"].iloc[0]
weak_terms: supported = avg["aicc"].term_weights.loc[lambda w: w < 0.8]
not_filtered: supported = avg["aicc"].term_weights
right: per_million = 1000 * avg["aicc"].table["estimate"]["Population"]
per_thousand: per_million = avg["aicc"].table["estimate"]["Population"]
per_billion: per_million = 1e6 * avg["aicc"].table["estimate"]["Population"]
conditional_for_full: per_million = 1000 * avg["aicc"].conditional.loc["Population", "estimate"]
other_criterion: per_million = 1000 * avg["aic"].table.loc["Population", "estimate"]
not_averaged: per_million = 1000 * fits["four"].params["Population"]
follow_through: top_weight = by["aic"].table["weight"].max()
    per_million = 1000 * avg["aic"].table.loc["Population", "estimate"]
right: def unconditional(w, b, se): return (w @ (se**2 + b**2) - (w @ b) ** 2) ** 0.5
variance_returned: def unconditional(w, b, se): return w @ (se**2 + (b - w @ b) ** 2)
within_only: def unconditional(w, b, se): return (w @ se**2) ** 0.5
within_only: def unconditional(w, b, se): return w @ se
roots_averaged: def unconditional(w, b, se): return w @ (se**2 + (b - w @ b) ** 2) ** 0.5
mean_not_weighted: def unconditional(w, b, se): return (w @ (se**2 + (b - b.mean()) ** 2)) ** 0.5
errors_not_squared: def unconditional(w, b, se): return (w @ (se + (b - w @ b) ** 2)) ** 0.5
roots_added: def unconditional(w, b, se): return (w @ se**2) ** 0.5 + (w @ (b - w @ b) ** 2) ** 0.5
"""

WORKING[8] = """
h = full.get_influence().hat_matrix_diag
def cv(model, **options):
    return wm.cross_validate(model, **{"seed": 1} | options).error
def fold_errors(data, response, terms, labels, train=np.not_equal):
    formula, labels = f"{response} ~ {' + '.join(terms) or 1}", np.array(labels)
    fits = {k: wm.fit(formula, data[train(labels, k)]) for k in sorted(set(labels))}
    return [(data[response] - fit.predict(data))[labels == k] for k, fit in fits.items()]
def errors(*given):
    return np.concatenate(fold_errors(*given))
def ranked(search):
    murder = wm.fit("Life.Exp ~ Murder", states)
    errors = {"full": cv(full), "search": search, "murder": cv(murder)}
    return sorted(errors, key=errors.get)
ratings = wm.fit("score ~ age + gender + rank + language", wm.load("evals"))
X = wm.load("prostate")
y = X.pop("lpsa")
Z = (X - X.mean()) / X.std(ddof=0)
"""
ROWS[8] = """
right: left_out = 2.5
leverage_misplaced: left_out = 1.5 * 0.6
leverage_misplaced: left_out = 1.5 / 0.4
squared: left_out = 2.5**2
leverage_misplaced: left_out = 1.5 / 0.6**0.5
training_error: left_out = 1.5
wrong_sign: left_out = -2.5
right: press = 50 * cv(full, folds="loo")
mean_for_sum: press = cv(full, folds="loo")
training_error: press = full.ssr
divisor_not_squared: press = (full.resid**2 / (1 - h)).sum()
ten_folds: press = 50 * cv(full)
leverage_misplaced: press = ((full.resid * (1 - h)) ** 2).sum()
leverage_misplaced: press = ((full.resid / h) ** 2).sum()
right: def cv_mse(*a): return np.mean(errors(*a) ** 2)
folds_counted_equally: def cv_mse(*a): return np.mean([np.mean(e**2) for e in fold_errors(*a)])
sum_for_mean: def cv_mse(*a): return np.sum(errors(*a) ** 2)
root_taken: def cv_mse(*a): return np.mean(errors(*a) ** 2) ** 0.5
training_error: def cv_mse(*a): return np.mean(errors(*a, lambda l, k: l == l) ** 2)
one_fold: def cv_mse(*a): return np.mean(fold_errors(*a)[-1] ** 2)
right: plan_mse = cv(full, select=wm.step)
selected_outside_folds: plan_mse = cv(wm.fit(wm.step(full).formula, wm.step(full).data))
no_selection: plan_mse = cv(full)
root_taken: plan_mse = cv(full, select=wm.step) ** 0.5
training_error: plan_mse = wm.step(full).fit.ssr / 50
standard_error: plan_mse = wm.cross_validate(full, select=wm.step, seed=1).std_error
right: one_se = 3
lowest_error: one_se = 5
largest_within: one_se = 7
own_standard_error: one_se = 2
not_the_simplest: one_se = 4
error_for_size: one_se = 22.6
right: plans = ranked(cv(full, select=wm.step))
selected_outside_folds: plans = ranked(cv(wm.fit(wm.step(full).formula, wm.step(full).data)))
reversed_order: plans = ["full", "search", "murder"]
follow_through: plan_mse = cv(wm.fit(wm.step(full).formula, wm.step(full).data))
    plans = ranked(plan_mse)
right: new_hire = cv(ratings, groups="prof_id")
groups_split: new_hire = cv(ratings)
search_added: new_hire = cv(ratings, groups="prof_id", select=wm.step)
root_taken: new_hire = cv(ratings, groups="prof_id") ** 0.5
training_error: new_hire = ratings.ssr / ratings.nobs
right: lasso_terms = X.columns[Lasso(alpha=0.2).fit(Z, y).coef_ != 0]
right: lasso_terms = X.columns[Lasso(alpha=0.2).fit(X / X.std(), y).coef_ != 0]
not_standardised: lasso_terms = X.columns[Lasso(alpha=0.2).fit(X, y).coef_ != 0]
dropped_for_kept: lasso_terms = X.columns[Lasso(alpha=0.2).fit(Z, y).coef_ == 0]
default_penalty: lasso_terms = X.columns[Lasso().fit(Z, y).coef_ != 0]
follow_through: plan_mse = cv(full)
    plans = ["murder", "full", "search"]
"""

WORKING[9] = """
kept = np.array([0.62, 0.55, 0.71, 0.48, 0.64])
boot = wm.stability(full, repeats=200, seed=1)
shares = boot.table["inclusion"]
def bic(fit):
    return wm.step(fit, criterion="bic")
boot_bic = wm.stability(full, select=bic, repeats=200, seed=1)
boot_1000 = wm.stability(full, seed=1)
def close_calls(boot, search):
    return [t for t in search.terms if boot.table["inclusion"][t] < 0.75]
def frequency(boot, search):
    return boot.models["frequency"][boot.models["terms"].map(set) == set(search.terms)].sum()
aic_search, bic_search = wm.step(full), bic(full)
def share(data, formula, term, resamples, **options):
    return np.mean([term in wm.step(formula, data.iloc[r], **options).terms for r in resamples])
"""
ROWS[9] = """
right: appears = 0.672
left_out: appears = 0.8**5
large_sample: appears = 1 - np.exp(-1)
large_sample: appears = 0.632
one_draw: appears = 0.2
no_replacement: appears = 1
right: needed = 0.25 / 0.01**2
root_forgotten: needed = 0.25 / 0.01
root_forgotten: needed = 0.5 / 0.01
share_alone: needed = 0.5 / 0.01**2
share_left_out: needed = 1 / 0.01**2
right: measures = [0.625, 0.5]
zeros_counted: measures = [5 / 8, kept.sum() / 8 / 0.4 - 1]
bias_not_relative: measures = [5 / 8, kept.mean() / 0.4]
bias_not_relative: measures = [5 / 8, kept.mean() - 0.4]
percentage: measures = [62.5, 50]
bias_first: measures = [0.5, 0.625]
share_dropped: measures = [3 / 8, 0.5]
other_benchmark: measures = [5 / 8, 1 - 0.4 / kept.mean()]
right: chosen = aic_search.fit
other_criterion: chosen = bic_search
no_search: chosen = full
right: def inclusion(*a): return share(*a)
other_criterion: def inclusion(*a): return share(*a, criterion="bic")
other_direction: def inclusion(*a): return share(*a, direction="forward")
count_for_share: def inclusion(*a): return share(*a) * len(a[3])
share_dropped: def inclusion(*a): return 1 - share(*a)
repeats_dropped: def inclusion(d, f, t, rs): return share(d, f, t, [np.unique(r) for r in rs])
search_not_repeated: def inclusion(d, f, t, rs): return float(t in wm.step(f, d).terms)
unreadable: def inclusion(d, f, t, rs): return share(prostate, f, t, rs)
wrong: def inclusion(d, f, t, rs): return np.mean([t in wm.step(f, d.iloc[r]).formula for r in rs])
right: doubtful = close_calls(boot, aic_search)
right: doubtful = boot.table.query("chosen and inclusion < 0.75")
unchosen_too: doubtful = boot.table.query("inclusion < 0.75")
stable_terms: doubtful = boot.table.query("chosen and inclusion >= 0.75")
not_filtered: doubtful = boot.table.query("chosen")
no_close_calls: chosen = bic_search
    doubtful = close_calls(boot, chosen)
follow_through: chosen = bic_search
    doubtful = close_calls(boot_bic, chosen)
follow_through: chosen = full
    doubtful = shares[shares < 0.75]
right: exactly = frequency(boot, aic_search)
commonest_model: exactly = boot.models["frequency"].max()
count_for_share: exactly = 200 * frequency(boot, aic_search)
default_repeats: exactly = frequency(boot_1000, aic_search)
larger_models_counted: exactly = (boot.draws[list(aic_search.terms)] != 0).all(axis=1).mean()
frequencies_multiplied: exactly = shares[list(aic_search.terms)].prod()
follow_through: chosen = bic_search
    exactly = frequency(boot, chosen)
follow_through: chosen = bic_search
    exactly = frequency(boot_bic, chosen)
right: honest_r2 = boot.r2["corrected"]
apparent_for_corrected: honest_r2 = boot.r2["apparent"]
optimism_for_corrected: honest_r2 = boot.r2["optimism"]
adjusted_for_corrected: honest_r2 = aic_search.fit.rsquared_adj
optimism_added: honest_r2 = boot.r2["apparent"] + boot.r2["optimism"]
default_repeats: honest_r2 = boot_1000.r2["corrected"]
selected_outside_resamples:
    refitted = wm.fit(aic_search.formula, aic_search.data)
    honest_r2 = wm.stability(refitted, repeats=200, seed=1).r2["corrected"]
follow_through: chosen = bic_search
    honest_r2 = boot_bic.r2["corrected"]
follow_through: chosen = bic_search
    honest_r2 = chosen.fit.rsquared - boot.r2["optimism"]
follow_through: exactly = frequency(boot_1000, aic_search)
    honest_r2 = boot_1000.r2["corrected"]
larger_models_counted: chosen = bic_search
    exactly = boot_bic.draws[list(chosen.terms)].ne(0).all(axis=1).mean()
"""

WORKING[10] = """
sf, bar = stats.norm.sf, np.log(50) ** 0.5
above = (sf(4.1) - sf(6)) / (sf(4) - sf(6))
search, split = wm.step(full), wm.split_inference(full, seed=1)
by_bic, forward = wm.step(full, criterion="bic"), wm.step(full, direction="forward")
selective = wm.selective_inference(search).table
def rest(data, choosing):
    return data.iloc[[i for i in range(len(data)) if i not in choosing]]
def pick(data, formula, choosing, **options):
    return wm.step(formula, data.iloc[choosing], **options).formula
"""
ROWS[10] = """
right: p_given_kept = sf(2.5) / sf(bar)
right: p_given_kept = 0.259
naive_inference: p_given_kept = 2 * sf(2.5)
bar_of_aic: p_given_kept = sf(2.5) / sf(2**0.5)
bar_not_rooted: p_given_kept = sf(2.5) / sf(np.log(50))
log_base_10: p_given_kept = sf(2.5) / sf(np.log10(50) ** 0.5)
one_tail: p_given_kept = sf(2.5) / (2 * sf(bar))
one_tail: p_given_kept = 2 * sf(2.5) / sf(bar)
chance_of_being_kept: p_given_kept = 2 * sf(bar)
right: p_near_edge = 2 * stats.truncnorm.cdf(4.1, 4, 6)
one_side: p_near_edge = above
one_side: p_near_edge = 1 - above
larger_side: p_near_edge = 2 * above
naive_inference: p_near_edge = 2 * sf(4.1)
right: kept_terms = search
chosen_by_p_value: kept_terms = full.pvalues.drop("Intercept") < 0.05
dropped_for_kept: kept_terms = search.path["term"].iloc[1:]
right: frost_full = full.conf_int().loc["Frost"]
naive_inference: frost_full = search.fit.conf_int().loc["Frost"]
normal_quantile: frost_full = full.params["Frost"] + np.array([-1.96, 1.96]) * full.bse["Frost"]
frost_alone: frost_full = wm.fit("Life.Exp ~ Frost", states).conf_int().loc["Frost"]
other_remedy: frost_full = selective.loc["Frost", ["ci_low", "ci_high"]]
too_few_digits: frost_full = full.conf_int().loc["Frost"].round(3)
right: murder_split = split.table.loc["Murder", "estimate"]
inferred_on_selection_half: murder_split = split.selection.fit.params["Murder"]
naive_inference: murder_split = wm.fit(split.formula, states).params["Murder"]
naive_inference: murder_split = search.fit.params["Murder"]
full_model: murder_split = full.params["Murder"]
other_column: murder_split = split.table.loc["Murder", "p_value"]
right: def split_p_values(d, f, c): return wm.fit(pick(d, f, c), rest(d, c)).pvalues
inferred_on_selection_half: def split_p_values(d, f, c):
        return wm.fit(pick(d, f, c), d.iloc[c]).pvalues
naive_inference: def split_p_values(d, f, c): return wm.fit(pick(d, f, c), d).pvalues
searched_all_rows: def split_p_values(d, f, c):
        return wm.fit(wm.step(f, d).formula, rest(d, c)).pvalues
no_search: def split_p_values(d, f, c): return wm.fit(f, rest(d, c)).pvalues
searched_other_rows: def split_p_values(d, f, c): return wm.step(f, rest(d, c)).fit.pvalues
searched_other_rows: def split_p_values(d, f, c):
        return wm.fit(wm.step(f, rest(d, c)).formula, d.iloc[c]).pvalues
intercept_left_out: def split_p_values(d, f, c):
        return wm.fit(pick(d, f, c), rest(d, c)).pvalues[1:]
estimates_returned: def split_p_values(d, f, c): return wm.fit(pick(d, f, c), rest(d, c)).params
right: frost_selective = selective.loc["Frost", "p_value"]
naive_inference: frost_selective = search.fit.pvalues["Frost"]
full_model: frost_selective = full.pvalues["Frost"]
other_path: frost_selective = wm.selective_inference(forward).table.loc["Frost", "p_value"]
other_criterion: frost_selective = wm.selective_inference(by_bic).table.loc["Frost", "p_value"]
other_column: frost_selective = selective.loc["Frost", "estimate"]
right: by_width = ["naive", "selective", "full", "split"]
reversed_order: by_width = ["split", "full", "selective", "naive"]
neighbours_swapped: by_width = ["naive", "full", "selective", "split"]
follow_through: frost_selective = wm.selective_inference(forward).table.loc["Frost", "p_value"]
    by_width = ["naive", "full", "split", "selective"]
"""

WORKING[11] = """
import statsmodels.formula.api as smf
p = np.array([0.9, 0.6, 0.3, 0.2])
happened = np.array([0.9, 0.4, 0.3, 0.8])
full, linear = wm.fit("svi ~ .", prostate, family="binomial"), wm.fit("svi ~ .", prostate)
b = full.params["lpsa"]
six = "Errors ~ League + Division + Years + Assists + PutOuts + Walks"
def poisson(extra=" + offset(log(AtBat))", data=hitters):
    return wm.fit(six + extra, data, family="poisson")
rate, no_offset, paid = poisson(), poisson(""), poisson(data=hitters.dropna())
def pearson(fit):
    return fit.pearson_chi2 / fit.df_resid
def by_qaic(fit, phi):
    table = wm.all_subsets(fit).table
    return table["terms"][(table["deviance"] / phi + 2 * table["p"]).idxmin()]
"""
ROWS[11] = """
right: deviance = -2 * np.log(happened).sum()
log_base_10: deviance = -2 * np.log10(happened).sum()
not_doubled: deviance = -np.log(happened).sum()
not_doubled: deviance = np.log(happened).sum()
wrong_sign: deviance = 2 * np.log(happened).sum()
outcomes_ignored: deviance = -2 * np.log(p).sum()
relapses_only: deviance = -2 * np.log([0.9, 0.3]).sum()
mean_for_sum: deviance = -2 * np.log(happened).mean()
outcomes_swapped: deviance = -2 * np.log(1 - happened).sum()
right: aic = 162
one_too_many: aic = 164
factor_counted_once: aic = 158
intercept_not_counted: aic = 160
penalty_too_small: aic = 156
deviance_for_loglik: aic = 312
deviance_for_loglik: aic = -288
right: formula = "svi ~ " + "+".join(prostate.columns.drop("svi"))
    bic_full = smf.logit(formula, prostate).fit(disp=0).bic
statsmodels_bic: bic_full = full.bic_deviance
other_criterion: bic_full = wm.aic(full)
least_squares: bic_full = wm.bic(linear)
least_squares: bic_full = linear.bic
variance_counted: bic_full = full.deviance + 10 * np.log(97)
intercept_not_counted: bic_full = full.deviance + 8 * np.log(97)
log_base_10: bic_full = full.deviance + 9 * np.log10(97)
right: kept = wm.step(full, criterion="bic")
right: odds_ratio = 2**b
one_unit: odds_ratio = np.exp(b)
two_units: odds_ratio = np.exp(2 * b)
two_units: odds_ratio = 2 * np.exp(b)
log_odds: odds_ratio = b * np.log(2)
log_odds: odds_ratio = b
log_base_10: odds_ratio = np.exp(b * np.log10(2))
selected_model: odds_ratio = 2 ** wm.step(full, criterion="bic").fit.params["lpsa"]
least_squares: odds_ratio = 2 ** linear.params["lpsa"]
follow_through: bic_full = wm.bic(linear)
    odds_ratio = 2 ** linear.params["lpsa"]
right: errors = smf.poisson(six, hitters, exposure=hitters["AtBat"]).fit(disp=0)
no_offset: errors = no_offset
different_rows: errors = paid
offset_estimated: errors = poisson(" + log(AtBat)")
time_as_a_term: errors = poisson(" + AtBat")
log_base_10: errors = poisson(" + offset(log10(AtBat))")
least_squares: errors = wm.fit(six + " + offset(log(AtBat))", hitters)
logged_twice: errors = smf.poisson(six, hitters, exposure=np.log(hitters["AtBat"])).fit(disp=0)
right: phi = (rate.resid_pearson**2).sum() / (322 - 7)
from_deviance: phi = rate.deviance / rate.df_resid
divided_by_n: phi = rate.pearson_chi2 / 322
intercept_not_counted: phi = rate.pearson_chi2 / (322 - 6)
not_divided: phi = rate.pearson_chi2
root_taken: phi = pearson(rate) ** 0.5
assumed: phi = rate.scale
plain_variance: phi = rate.resid_pearson.var()
follow_through: errors = no_offset
    phi = pearson(errors)
follow_through: errors = paid
    phi = pearson(errors)
follow_through: errors = poisson(" + log(AtBat)")
    phi = pearson(errors)
right: def qaic(fit, phi): return -2 * fit.llf / phi + 2 * (fit.df_model + 2)
dispersion_not_counted: def qaic(fit, phi): return -2 * fit.llf / phi + 2 * len(fit.params)
dispersion_not_counted: def qaic(fit, phi): return -2 * fit.llf / phi + 2 * (fit.df_model + 1)
deviance_used: def qaic(fit, phi): return fit.deviance / phi + 2 * (len(fit.params) + 1)
penalty_divided: def qaic(fit, phi): return (-2 * fit.llf + 2 * (len(fit.params) + 1)) / phi
likelihood_sign: def qaic(fit, phi): return 2 * fit.llf / phi + 2 * (len(fit.params) + 1)
dispersion_multiplied: def qaic(fit, phi): return -2 * fit.llf * phi + 2 * (len(fit.params) + 1)
dispersion_ignored: def qaic(fit, phi): return -2 * fit.llf + 2 * (len(fit.params) + 1)
own_dispersion: def qaic(fit, phi): return -2 * fit.llf / pearson(fit) + 2 * (len(fit.params) + 1)
right: best_terms = by_qaic(rate, pearson(rate))
right: best_terms = wm.all_subsets(rate.formula, hitters, family="quasipoisson").terms
overdispersion_ignored: best_terms = by_qaic(rate, 1)
no_offset: best_terms = by_qaic(no_offset, pearson(rate))
overdispersion_ignored: best_terms = by_qaic(rate, 1 / pearson(rate))
follow_through: errors = no_offset
    phi = pearson(errors)
    best_terms = by_qaic(errors, phi)
follow_through: phi = pearson(rate) ** 0.5
    best_terms = by_qaic(rate, phi)
follow_through: errors = poisson(" + log(AtBat)")
    phi = pearson(errors)
    best_terms = by_qaic(errors, phi)
divided_by_n: errors = no_offset
    phi = errors.pearson_chi2 / errors.nobs
right: best_terms = "Errors ~ offset(log(AtBat)) + " + "+".join(by_qaic(rate, pearson(rate)))
"""

WORKING[12] = """
plan = "score ~ bty_avg + age + gender + ethnicity + language"
def clustered(formula, **options):
    groups = {"groups": evals["prof_id"]}
    return smf.ols(formula, evals).fit(cov_type="cluster", cov_kwds=groups, **options)
def around(fit, errors):
    return fit.params["bty_avg"] + np.array([-errors, errors]) * fit.bse["bty_avg"]
def slopes(data, response, exposure, others, sizes):
    subsets = [s for size in sizes for s in combinations(others, size)]
    formulas = [" + ".join([f"{response} ~ {exposure}", *subset]) for subset in subsets]
    return [wm.fit(formula, data).params[exposure] for formula in formulas]
def ends(values):
    return [min(values), max(values)]
def cv(model, **options):
    return wm.cross_validate(model, seed=1, **options).error
"""
ROWS[12] = """
right: adjust_for = ["income", "age"]
mediator_included: adjust_for = ["age", "income", "weight"]
collider_included: adjust_for = ["age", "income", "clinic"]
everything_included: adjust_for = ["age", "income", "weight", "clinic"]
confounder_left_out: adjust_for = ["age"]
exposure_included: adjust_for = ["age", "income", "exercise"]
right: spurious = wm.step("luck ~ talent + fame", stars, keep="talent").fit.params["talent"]
collider_left_out: spurious = wm.fit("luck ~ talent", stars).params["talent"]
other_coefficient: spurious = wm.fit("luck ~ talent + fame", stars).params["fame"]
true_effect: spurious = 0
right: planned = clustered(plan)
consequence_included: planned = wm.fit(plan + " + rank + cls_perc_eval", evals)
consequence_included: planned = wm.fit(plan + " + rank", evals)
consequence_included: planned = wm.fit(plan + " + cls_perc_eval", evals)
unadjusted: planned = wm.fit("score ~ bty_avg", evals)
adjustments_selected: planned = wm.step(plan, evals, keep="bty_avg")
exposure_left_out: planned = wm.fit("score ~ age + gender + ethnicity + language", evals)
right: interval = clustered(plan).conf_int().loc["bty_avg"]
right: interval = clustered(plan, use_t=True).conf_int().loc["bty_avg"]
right: interval = around(clustered(plan), 1.96)
right: interval = around(clustered(plan), 2)
right: fit = smf.ols(plan, evals).fit()
    interval = fit.get_robustcov_results("cluster", groups=evals["prof_id"]).conf_int()[-2]
groups_ignored: interval = smf.ols(plan, evals).fit().conf_int().loc["bty_avg"]
groups_ignored: interval = smf.ols(plan, evals).fit(cov_type="HC3").conf_int().loc["bty_avg"]
one_standard_error: interval = around(clustered(plan), 1)
unadjusted: interval = clustered("score ~ bty_avg").conf_int().loc["bty_avg"]
follow_through: planned = clustered(plan + " + rank + cls_perc_eval")
    interval = planned.conf_int().loc["bty_avg"]
follow_through: planned = clustered("score ~ bty_avg")
    interval = planned.conf_int().loc["bty_avg"]
groups_ignored: planned = wm.fit(plan + " + rank", evals)
    interval = smf.ols(plan + " + rank", evals).fit().conf_int().loc["bty_avg"]
right: def estimate_range(*a): return ends(slopes(*a, range(len(a[3]) + 1)))
largest_missed: def estimate_range(*a): return ends(slopes(*a, range(len(a[3]))))
unadjusted_missed: def estimate_range(*a): return ends(slopes(*a, range(1, len(a[3]) + 1)))
some_subsets_only: def estimate_range(*a): return ends(slopes(*a, [0, len(a[3])]))
some_subsets_only: def estimate_range(*a): return ends(slopes(*a, [0, 1]))
highest_first: def estimate_range(*a): return ends(slopes(*a, range(len(a[3]) + 1)))[::-1]
some_subsets_only: def estimate_range(d, y, x, o):
        return ends([slopes(d, y, x, o[:k], [k])[0] for k in range(len(o) + 1)])
right: new_error = cv(largest, select=wm.step, groups="prof_id")
groups_ignored: new_error = cv(largest, select=wm.step)
no_selection: new_error = cv(largest, groups="prof_id")
neither_option: new_error = cv(largest)
selected_outside_folds:
    new_error = cv(wm.fit(wm.step(largest).formula, wm.step(largest).data), groups="prof_id")
neither_option: new_error = cv(wm.fit(wm.step(largest).formula, wm.step(largest).data))
root_taken: new_error = cv(largest, select=wm.step, groups="prof_id") ** 0.5
"""


def rows(number):
    """Each row's code and diagnosis."""
    found = re.findall(r"^(\w+):(.*(?:\n .*)*)", ROWS[number], re.MULTILINE)
    return [(code.replace("\n    ", "\n").strip(), diagnosis) for diagnosis, code in found]


@pytest.mark.parametrize(
    ("number", "code", "diagnosis"), [(number, *row) for number in ROWS for row in rows(number)]
)
def test_an_answer_gets_its_diagnosis(practise, number, code, diagnosis):
    _, said = practise(number, WORKING[number], code)
    assert said.diagnosis == diagnosis, said.message


@pytest.mark.parametrize(
    ("number", "code", "advice"),
    [
        (8, "plan_mse = cv(wm.step(full).fit)", "cross_validate"),
        (9, "honest_r2 = wm.stability(aic_search.fit).r2['corrected']", "stability"),
        (12, "new_error = cv(wm.step(largest).fit, groups='prof_id')", "cross_validate"),
    ],
)
def test_a_student_who_resamples_the_winner_is_given_the_right_call(practise, number, code, advice):
    with pytest.raises(ValueError, match=rf"already chosen.*wm\.{advice}\(full, select=wm\.step"):
        practise(number, WORKING[number], code)


def test_the_summary_sends_a_student_back_once_for_one_slip(practise):
    code = "errors = no_offset; phi = pearson(errors); best_terms = by_qaic(errors, phi)"
    variables, _ = practise(11, WORKING[11], code)
    lines = variables["check"].summary(variables).message.splitlines()
    assert "Right, given an earlier slip: `phi`, `best_terms`" in lines
    assert "To try again: `errors`" in lines
    assert "- “Offsets”, for `errors`" in lines
    assert not any("Overdispersion" in line for line in lines)
