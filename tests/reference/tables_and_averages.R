# R's answers for coefficient tables, residuals, averages and held-out predictions.
# Run from this folder: Rscript tables_and_averages.R
suppressMessages({library(MASS); library(MuMIn); library(lme4)})
options(na.action = "na.fail")
invisible(Sys.setlocale("LC_COLLATE", "C"))
for (name in c("factors", "binary", "counts", "trials", "skewed"))
  assign(name, read.csv(paste0("data/", name, ".csv"), stringsAsFactors = TRUE))
school <- read.csv("data/school.csv", stringsAsFactors = TRUE)
tight <- glm.control(epsilon = 1e-13, maxit = 200)

# Estimates, errors, p-values and 90% Wald limits.
wald <- function(fit, df = Inf, ratios = FALSE) {
  table <- coef(summary(fit))
  half <- qt(0.95, df) * table[, 2]
  scale <- if (ratios) exp else identity
  cbind(scale(table[, 1]), table[, 2], table[, 4], scale(table[, 1] - half), scale(table[, 1] + half))
}
blend <- function(full, within = Inf, rank = "AIC", ...) {
  ranked <- suppressMessages(dredge(full, rank = rank, ...))
  list(fits = get.models(ranked, ranked$delta <= within),
       weights = c(Weights(c(ranked$delta)[ranked$delta <= within])))
}
# Full averages of x's and u's coefficients, with their unconditional errors.
slopes <- function(blend, ...) t(sapply(c("x", "u"), function(name) {
  each <- sapply(blend$fits, function(fit) {
    table <- coefTable(fit, ...)
    if (name %in% rownames(table)) table[name, 1:2] else c(0, 0)
  })
  par.avg(each[1, ], each[2, ], blend$weights)[1:2]
}))
# For the first five rows: the average mean, and par.avg's limits carried through the link.
limits <- function(blend, data, t = FALSE, ...) {
  each <- lapply(blend$fits, predict, newdata = data[1:5, ], se.fit = TRUE, ...)
  eta <- sapply(each, `[[`, "fit"); se <- sapply(each, `[[`, "se.fit")
  df <- if (t) sapply(blend$fits, df.residual)
  inverse <- family(blend$fits[[1]])$linkinv
  ends <- sapply(1:5, function(i) sort(inverse(par.avg(eta[i, ], se[i, ], blend$weights, df)[4:5])))
  cbind(inverse(eta) %*% blend$weights, t(ends))
}
# Row i is held out in fold (i - 1) mod 4.
held_out <- function(fit, data, fold = (seq_len(nrow(data)) - 1) %% 4, loss = NULL, ...) {
  out <- numeric(nrow(data))
  for (k in unique(fold)) {
    trained <- update(fit, data = data[fold != k, ])
    mu <- predict(trained, data[fold == k, ], type = "response", ...)
    out[fold == k] <- if (is.null(loss)) mu else loss(data$y[fold == k], mu, trained)
  }
  out
}
yes_or_no <- function(y, p) c(
  wilcox.test(p[y == 1], p[y == 0], exact = FALSE)$statistic / sum(y) / sum(1 - y),
  mean((y - p)^2), coef(glm(y ~ qlogis(p), binomial, control = tight))[2])
nb_loss <- function(y, mu, fit)
  2 * (dpois(y, y, log = TRUE) - dnbinom(y, fit$theta, mu = mu, log = TRUE))

linear <- lm(y ~ x + z + u + h, factors)
weighted <- lm(y ~ x + z + u + h, factors, weights = w)
logistic <- glm(y ~ x + z + u + h, binomial, binary, control = tight)
grouped <- glm(cbind(s, m - s) ~ x + z + u + h, binomial, trials, control = tight)
rates <- glm(y ~ x + z + u + h + offset(log(w)), poisson, counts, control = tight)
gamma <- glm(y ~ x + z + u + h, Gamma, skewed, control = tight)
plain <- glm(days ~ x + z + u + h, poisson, school, control = tight)
quasi <- update(plain, family = quasipoisson)
spread <- summary(quasi)$dispersion
negative_binomial <- glm.nb(days ~ x + z + u + h, school, control = tight)
mixed <- lmer(y ~ x + z + u + h + (1 | room), school, REML = FALSE)

cases <- alist(
  "coefficients linear" = wald(linear, df.residual(linear)),
  "coefficients weighted" = wald(weighted, df.residual(weighted)),
  "coefficients gamma" = wald(gamma, df.residual(gamma)),
  "ratios logistic" = wald(logistic, ratios = TRUE),
  "ratios grouped" = wald(grouped, ratios = TRUE),
  "ratios rates" = wald(rates, ratios = TRUE),
  "ratios quasi" = wald(quasi, df.residual(quasi), TRUE),
  "ratios negative_binomial" = wald(negative_binomial, ratios = TRUE),
  "residuals weighted" = head(cbind(fitted(weighted), residuals(weighted, "deviance"))),
  "residuals gamma" = head(cbind(fitted(gamma), residuals(gamma, "deviance"))),
  "residuals grouped" = head(cbind(fitted(grouped), residuals(grouped, "pearson"))),
  "residuals negative_binomial" =
    head(cbind(fitted(negative_binomial), residuals(negative_binomial, "pearson"))),
  "residuals mixed" = head(cbind(fitted(mixed), residuals(mixed))),
  "slopes linear 5" = slopes(blend(linear, 5)),
  "slopes logistic 5" = slopes(blend(logistic, 5)),
  "slopes negative_binomial inf" = slopes(blend(negative_binomial)),
  "slopes quasi inf" = slopes(blend(plain, rank = "QAIC", chat = spread), dispersion = spread),
  "slopes mixed inf" = slopes(blend(mixed)),
  "limits linear inf" = limits(blend(linear), factors, t = TRUE),
  "limits linear 2" = limits(blend(linear, 2), factors, t = TRUE),
  "limits weighted inf" = limits(blend(weighted), factors, t = TRUE),
  "limits logistic inf" = limits(blend(logistic), binary),
  "limits grouped 4" = limits(blend(grouped, 4), trials),
  "limits rates inf" = limits(blend(rates, fixed = "offset(log(w))"), counts),
  "limits gamma inf" = limits(blend(gamma), skewed, t = TRUE),
  "limits negative_binomial inf" = limits(blend(negative_binomial), school),
  "limits quasi inf" =
    limits(blend(plain, rank = "QAIC", chat = spread), school, t = TRUE, dispersion = spread),
  "means mixed inf" = predict(model.avg(blend(mixed)$fits, rank = "AIC"), school[1:5, ], re.form = NA),
  "measures logistic" = yes_or_no(binary$y, held_out(logistic, binary)),
  "loss negative_binomial" =
    mean(held_out(negative_binomial, transform(school, y = days), loss = nb_loss)),
  "new_groups mixed" = head(held_out(mixed, school, school$room, re.form = NA), 20)
)
quoted <- function(text) encodeString(text, quote = '"')
lines <- sapply(names(cases), function(name) sprintf(' %s: {"r": %s, "values": [%s]}',
  quoted(name), quoted(deparse1(cases[[name]])),
  paste(sprintf("%.12g", t(eval(cases[[name]], globalenv()))), collapse = ", ")))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "tables_and_averages.json")
