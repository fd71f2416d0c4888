# Regenerates random_intercept.json, and its data. Run it in this folder: Rscript random_intercept.R
# It needs lme4 and MuMIn (conda-forge: r-base r-lme4 r-mumin).
suppressMessages({library(lme4); library(MuMIn)})
set.seed(2027)

school <- rep(sprintf("s%02d", 1:14), c(1, 1, 2, 3, 3, 5, 6, 8, 8, 9, 12, 14, 18, 30))
n <- length(school)
by_school <- function() rnorm(14)[factor(school)]
d <- data.frame(school, x = rnorm(n), z = runif(n, 1, 9), size = by_school(), w = runif(n, 0.5, 4),
                g = sample(c("a", "b", "c"), n, TRUE), batch = sample(6, n, TRUE))
d$y <- with(d, x + 0.5 * size + (g == "c") + by_school() + rnorm(n))
d$flat <- with(d, x + resid(lm(rnorm(n) ~ school)))  # no variance between the schools
d$steep <- with(d, x + 100 * by_school() + rnorm(n))
d$gappy <- replace(d$z, sample(n, 9), NA)
d[] <- lapply(d, function(column) if (is.double(column)) round(column, 3) else column)
write.csv(d, "data/pupils.csv", row.names = FALSE, quote = FALSE)
tables <- list(pupils = d, evals = read.csv("../../data/evals.csv"))

precise <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12), check.conv.singular = "ignore")
numbers <- function(x) sprintf("[%s]", paste(sprintf("%.12g", x), collapse = ", "))
texts <- function(x) sprintf("[%s]", paste0('"', x, '"', collapse = ", "))
command <- function(data, f, weighted) sprintf(
  "lmer(%s, %s%s, REML = FALSE, control = precise)", f, data, if (weighted) ", weights = w" else "")
case <- function(data, f, call, values) sprintf(
  '{"command": "%s", "data": "%s", "formula": "%s", %s}', call, data, f,
  paste0('"', names(values), '": ', values, collapse = ", "))
attach(tables)

fit <- function(f, data = "pupils", weighted = FALSE) {
  call <- command(data, f, weighted)
  m <- eval(str2lang(call), globalenv())
  case(data, f, call, c(weighted = tolower(weighted), sapply(list(
    criteria = c(logLik(m), AIC(m), BIC(m), AICc(m)), fixef = fixef(m), se = coef(summary(m))[, 2],
    variances = as.data.frame(VarCorr(m))$vcov, ranef = head(ranef(m)[[1]][, 1], 6),
    fitted = head(fitted(m)), overall = head(predict(m, re.form = NA)),
    reml_se = coef(summary(update(m, REML = TRUE)))[, 2]), numbers)))
}
fits <- c(
  sapply(c("y ~ 1 + (1 | school)", "y ~ x + size + g + (1 | school)", "y ~ x * g + (1 | school)",
           "y ~ 0 + g + x + (1 | school)", "y ~ poly(z, 2) + offset(x) + (1 | school)",
           "y ~ x + gappy + (1 | school)", "y ~ x + batch + (1 | batch)", "flat ~ x + (1 | school)",
           "steep ~ x + size + (1 | school)", "log(z) ~ x + (1 | school)"), fit),
  fit("y ~ x + size + (1 | school)", weighted = TRUE),
  fit("score ~ age + gender + bty_f1lower + cls_students + (1 | prof_id)", "evals"))

search <- function(f, data = "pupils", weighted = FALSE) {
  call <- sprintf("dredge(%s, rank = AIC)", command(data, f, weighted))
  options(na.action = "na.fail")
  table <- suppressMessages(eval(str2lang(call), globalenv()))
  terms <- setdiff(attr(table, "terms"), "(Intercept)")
  present <- apply(!is.na(as.data.frame(table)[terms]), 1, function(has) paste(terms[has], collapse = " "))
  average <- model.avg(table)
  case(data, f, call, c(weighted = tolower(weighted), terms = texts(present), aic = numbers(table$AIC),
    names = texts(colnames(average$coefficients)), average = numbers(average$coefficients["full", ])))
}
searches <- c(search("y ~ g * x + z + size + (1 | school)"), search("flat ~ x + z + size + (1 | school)"),
  search("steep ~ x + z + size + (1 | school)"), search("y ~ x + z + size + (1 | school)", weighted = TRUE),
  search("score ~ age + gender + bty_f1lower + cls_students + (1 | prof_id)", "evals"))

writeLines(c('{"fits": [', paste(fits, collapse = ",\n"), '], "searches": [',
             paste(searches, collapse = ",\n"), "]}"), "random_intercept.json")
