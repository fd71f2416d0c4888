# What we ask R about a model. Each function returns plain values, for JSON.
suppressPackageStartupMessages({library(splines); library(MASS); library(leaps); library(MuMIn)})
icuSetCollate(locale = "en_US")  # sort levels as on an English desktop

# R's stepwise tables only approximate a GLM with a dispersion. This class makes it refit instead.
# Without a family it is glm.nb, whose tables would otherwise hold theta fixed.
refitted <- function(formula, ...) {
  call <- match.call()
  inner <- call
  inner[[1]] <- if (is.null(call$family)) quote(glm.nb) else quote(glm)
  fit <- eval(inner, parent.frame())
  fit$call <- call
  class(fit) <- c("refitted", class(fit))
  fit
}
registerS3method("drop1", "refitted", getS3method("drop1", "default"))
registerS3method("add1", "refitted", getS3method("add1", "default"))

# R's AIC takes the weights of these two families as counts. This makes them precisions.
precisions <- function(family) {
  log_density <- switch(family$family,
    Gamma = function(y, mu, phi) dgamma(y, shape = 1 / phi, scale = mu * phi, log = TRUE),
    inverse.gaussian = function(y, mu, phi) -log(2 * pi * phi * y^3) / 2 - (y - mu)^2 / (2 * phi * y * mu^2))
  family$aic <- function(y, n, mu, wt, dev) 2 - 2 * sum(log_density(y, mu, dev / length(y) / wt))
  family
}

labels_of <- function(fit) I(attr(terms(fit), "term.labels"))

fit_values <- function(fit) {
  table <- coef(summary(fit))
  predicted <- predict(fit, whole, type = "response", se.fit = TRUE)
  list(n = if (identical(fit$call$data, quote(each))) nrow(d) else nobs(fit), theta = fit$theta, df_resid = df.residual(fit), deviance = deviance(fit), loglik = c(logLik(fit)), aic = AIC(fit),
       bic = BIC(fit), aicc = AICc(fit), step_aic = extractAIC(fit)[2],
       step_bic = extractAIC(fit, k = log(nobs(fit)))[2], adj_r2 = summary(fit)$adj.r.squared,
       null_deviance = fit$null.deviance, names = I(rownames(table)), estimate = I(table[, 1]), std_error = I(table[, 2]),
       p_value = I(table[, 4]), predicted = I(c(predicted$fit)[held]), predicted_se = I(c(predicted$se.fit)[held]))
}

table_values <- function(table) list(terms = I(rownames(table)), df = I(table$Df), score = I(table$AIC))

step_values <- function(fit) {
  path <- fit$anova
  list(moves = I(as.character(path$Step)[-1]), deviance = I(path[["Resid. Dev"]]),
       score = I(path$AIC), terms = labels_of(fit))
}

leaps_values <- function(found) {
  s <- summary(found)
  list(terms = unname(apply(s$which[, -1], 1, function(has) paste(names(which(has)), collapse = "+"))),
       rss = s$rss, cp = s$cp, adj_r2 = s$adjr2, bic = s$bic)
}

# A quasi fit, with MuMIn's criteria from the `plain` fit that has a likelihood.
quasi_values <- function(fit, plain) {
  chat <- summary(fit)$dispersion
  floored <- max(chat, 1 + 1e-12)  # at exactly 1, MuMIn stops counting it as a parameter
  table <- coef(summary(fit))
  predicted <- predict(fit, whole, type = "response", se.fit = TRUE)
  models <- dredge(plain, rank = "QAIC", chat = floored, ct.args = list(dispersion = chat),
                   fixed = if (!is.null(plain$offset)) "offset(log(z))")
  fits <- get.models(models, TRUE)
  averaged <- coefTable(model.avg(models), full = TRUE, adjust.se = FALSE)
  list(dispersion = chat, aic = QAIC(plain, chat = floored), aicc = QAICc(plain, chat = floored),
       names = I(rownames(table)), estimate = I(table[, 1]), std_error = I(table[, 2]), p_value = I(table[, 4]),
       predicted_se = I(c(predicted$se.fit)[held]),
       terms = unname(vapply(fits, function(m) paste(labels_of(m), collapse = "+"), "")), all_aic = models$QAIC,
       all_aicc = unname(vapply(fits, QAICc, 0, chat = floored)), weight = c(unclass(models$weight)),
       averaged = list(names = rownames(averaged), estimate = averaged[, 1], std_error = averaged[, 2]))
}

dredge_values <- function(models) {
  averaged <- model.avg(models, fit = TRUE)
  side <- function(full) {
    table <- coefTable(averaged, full = full, adjust.se = FALSE)
    limits <- confint(averaged, full = full)
    list(names = rownames(table), estimate = table[, 1], std_error = table[, 2],
         ci_low = limits[, 1], ci_high = limits[, 2])
  }
  terms <- vapply(get.models(models, TRUE), function(m) paste(labels_of(m), collapse = "+"), "")
  list(terms = unname(terms), loglik = models$logLik, score = models[[ncol(models) - 2]],
       weight = c(unclass(models$weight)), full = side(TRUE), conditional = side(FALSE),
       term_weights = as.list(c(sw(averaged))), predicted = c(predict(averaged, whole[held, ], type = "response")))
}

influence_values <- function(fit) {
  list(leverage = hatvalues(fit), cook = cooks.distance(fit),
       student = if (!inherits(fit, "glm")) rstudent(fit),
       dfbetas = if (!inherits(fit, "glm")) dfbetas(fit)[, 2],
       sum_sq = if (!inherits(fit, "glm")) anova(fit)[["Sum Sq"]])
}

# One case as a line of JSON: its description, the R command, and what the command gave.
# The model is fitted to `d`; `ok` marks its complete rows. A "fit" holds three rows out, to predict.
answer <- function(kind, data, table, formula, family = NULL, link = NULL, weights = NULL, ...) {
  option <- list(...)
  held <<- c(1, nrow(table) %/% 2, nrow(table))
  d <<- if (kind == "fit") table[-held, ] else table
  whole <<- table
  ok <<- complete.cases(model.frame(as.formula(formula), d, na.action = na.pass))
  fitter <- if (is.null(family)) "lm" else if (kind %in% c("fit", "influence", "dredge", "quasi")) "glm" else "refitted"
  negative_binomial <- identical(family, "negative_binomial")
  if (negative_binomial && fitter == "glm") fitter <- "glm.nb"
  called <- sprintf("%s(%s)", toString(family), toString(link))
  if (!is.null(weights) && isTRUE(family %in% c("Gamma", "inverse.gaussian"))) called <- sprintf("precisions(%s)", called)
  # Weights on a 0/1 response or a count are numbers of people, so R is given one row for each.
  people <- !is.null(weights) && data %in% c("binary", "counts", "spread")
  if (people) each <<- d[rep(seq_len(nrow(d)), d[[weights]]), ]
  rest <- paste0("",
    if (!is.null(family) && !negative_binomial) paste(", family =", called),
    if (!is.null(family)) ", epsilon = 1e-14, maxit = 500",
    if (!is.null(weights) && !people) paste(", weights =", weights), if (!all(ok) && kind != "fit") ", subset = ok",
    if (kind %in% c("dredge", "quasi")) ", na.action = na.fail")
  model <- function(f) sprintf("%s(%s, data = %s%s)", fitter, f, if (people) "each" else "d", rest)
  written_out <- formula(terms(as.formula(formula), data = d, simplify = TRUE))
  from <- function(start) {
    offsets <- grep("^offset\\(", vapply(attr(terms(written_out), "variables"), deparse1, ""), value = TRUE)
    model(paste(deparse1(written_out[[2]]), "~", paste(c(start, offsets), collapse = " + ")))
  }
  upper <- deparse1(as.formula(paste("~", deparse1(written_out[[3]]))))
  k <- if (identical(option$criterion, "bic")) if (people) "log(nrow(each))" else "log(sum(ok))" else "2"
  first <- if (identical(option$direction, "forward")) c("1", option$keep, option$start) else option$start
  command <- switch(kind,
    fit = sprintf("fit_values(%s)", model(formula)),
    quasi = sprintf("quasi_values(%s, %s)", model(formula), sub("quasi", "", model(formula))),
    influence = sprintf("influence_values(%s)", model(formula)),
    drop1 = sprintf("table_values(drop1(%s, k = %s))", model(formula), k),
    add1 = sprintf("table_values(add1(%s, %s, k = %s))", from(option$start), upper, k),
    step = sprintf("step_values(step(%s, list(lower = ~%s, upper = %s), direction = '%s', k = %s, trace = 0))",
                   if (is.null(first)) model(formula) else from(first),
                   paste(c(1, option$keep), collapse = " + "), upper, option$direction, k),
    leaps = sprintf("leaps_values(regsubsets(%s, d, nbest = %d, nvmax = %d%s%s))", formula, option$n_best,
                    option$max_terms, if (is.null(weights)) "" else paste0(", weights = d$", weights),
                    if (is.null(option$keep)) "" else sprintf(", force.in = '%s'", option$keep)),
    dredge = sprintf("dredge_values(dredge(%s, rank = '%s'%s))", model(formula),
                     c(aic = "AIC", aicc = "AICc", bic = "BIC")[option$criterion],
                     if (grepl("offset", formula)) sprintf(", fixed = '%s'", sub(".*(offset.*)", "\\1", formula)) else ""))
  values <- suppressMessages(eval(str2lang(command), globalenv()))
  case <- list(kind = kind, data = data, formula = formula, family = family, link = link,
               weights = weights, options = if (length(option)) option, r = command,
               values = Filter(Negate(is.null), values))
  jsonlite::toJSON(Filter(Negate(is.null), case), auto_unbox = TRUE, digits = I(13), na = "null")
}
