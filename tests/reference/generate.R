# Regenerates data/*.csv and cases.jsonl. Run it in this folder: Rscript generate.R
# It needs the packages leaps, MASS, MuMIn and jsonlite (conda-forge: r-base r-leaps r-mass r-mumin r-jsonlite).
source("answers.R")
set.seed(2027)

# Generated data sets.
made <- function(name, n, build) {
  x <- data.frame(x = rnorm(n), z = runif(n, 1, 9), u = rnorm(n), g = sample(c("a", "B", "c"), n, TRUE),
                  h = sample(c("no", "yes"), n, TRUE), w = sample(4, n, TRUE))
  x <- within(x, eval(build))
  x[] <- lapply(x, function(column) if (is.double(column)) round(column, 3) else column)
  write.csv(x, sprintf("data/%s.csv", name), row.names = FALSE, quote = FALSE)
}
made("factors", 70, quote({y <- x + (g == "c") * (1 + x) + (h == "yes") + rnorm(n); k <- sample(c(2, 5, 10), n, TRUE)}))
made("curves", 60, quote({y <- sin(z) + x^2 + rnorm(n, sd = 0.4); `body mass` <- exp(u / 3); year <- sample(1950:2020, n)}))
made("counts", 70, quote(y <- rpois(n, z * exp(0.4 * x + 0.5 * (g == "c")))))
made("trials", 50, quote({m <- sample(c(4, 5, 8, 10, 20), n, TRUE); s <- rbinom(n, m, plogis(0.6 * x - (h == "yes")))}))
made("binary", 120, quote({y <- rbinom(n, 1, plogis(x - 0.7 * (g == "c"))); said <- c("no", "yes")[y + 1]}))
made("skewed", 60, quote(y <- rgamma(n, 12, 12 / exp(1 + 0.2 * x + 0.05 * z + 0.3 * (h == "yes")))))
made("gaps", 60, quote({y <- x + z / 3 + rnorm(n); x[sample(n, 5)] <- NA; u[sample(n, 4)] <- NA; g[sample(n, 3)] <- NA; y[7] <- NA}))
made("aliased", 40, quote({x <- round(x, 2); u <- round(u, 2); total <- x + u; one <- 1; h[g == "c"] <- "no"; y <- x + rnorm(n)}))
made("spread", 110, quote({y <- rnbinom(n, 1.5, mu = z * exp(0.4 * x + 0.5 * (g == "c"))); many <- rnbinom(n, 0.6, mu = 900 * exp(x / 2))
                           few <- rnbinom(n, 0.7, mu = exp(x / 2 - 0.5)); steady <- rbinom(n, 6, plogis(x / 2))}))
made("litters", 60, quote({m <- sample(6:15, n, TRUE); s <- rbinom(n, m, plogis(0.6 * x - (h == "yes") + rnorm(n)))}))

read <- function(name) {
  path <- Filter(file.exists, sprintf(c("data/%s.csv", "../../data/%s.csv"), name))
  table <- read.csv(path, stringsAsFactors = TRUE, check.names = FALSE)
  if (name == "birthwt") table$race <- factor(table$race, labels = c("white", "black", "other"))
  table
}
lines <- character()
add <- function(kind, data, formulas, ...) for (f in formulas) lines <<- c(lines, answer(kind, data, read(data), f, ...))

# Single fits: the formula language.
add("fit", "trees", c("volume ~ .", "log(volume) ~ log(girth) + log(height)", "volume ~ 0 + I(girth^2 * height)",
  "volume^(1/3) ~ girth + height", "volume ~ poly(girth, 2) * scale(height)", "volume ~ 1",
  "log(volume) ~ log(height) + offset(2 * log(girth))", "volume ~ ns(girth, 3)", "volume ~ bs(girth, df = 5)"))
add("fit", "cement", c("y ~ . - x3", "y ~ (x1 + x2 + x4)^2", "y ~ . - 1", "y ~ sqrt(x1) + exp(x2 / 50)"))
add("fit", "states", c("Life.Exp ~ Murder * HS.Grad + log10(Population)", "Life.Exp ~ I(Population / Area) + log(Income, 2)",
  "`Life.Exp` ~ I(Frost > 100) * Murder"))
add("fit", "airquality", c("Ozone ~ .", "log(Ozone) ~ Solar.R + factor(Month) + poly(Temp, 3)", "Ozone ~ scale(Solar.R) + ns(Wind, df = 4)",
  "Ozone ~ relevel(factor(Month), ref = '7') + Wind", "Ozone ~ relevel(factor(Month), ref = 5)", "Ozone ~ ordered(Month) + Temp",
  "Ozone ~ I(Month %in% 6:8) + I(Month == '5')", "Ozone ~ ifelse(is.na(Solar.R), 0, Solar.R) + is.na(Solar.R)"))
add("fit", "evals", c("score ~ rank + age * gender", "score ~ (rank + gender + age)^3", "score ~ rank / age", "score ~ 0 + rank + gender",
  "score ~ interaction(gender, cls_level) + age", "score ~ cut(age, c(0, 40, 55, Inf)) + language"))
add("fit", "hitters", c("log(Salary) ~ poly(Years, 3, raw = TRUE) + League * Division", "Salary ~ pmin(Years, 10) + pmax(Hits - 100, 0)"))
add("fit", "prostate", c("lpsa ~ .", "lpsa ~ lcavol + I(gleason > 6 & !svi) + I(2 * age %% 10)"))
add("fit", "bodyfat", "siri ~ abdom + I(weight / height^2) + cut(age, c(20, 40, 60, 81), right = FALSE, include.lowest = TRUE)")
add("fit", "noise", "y ~ .")
add("fit", "birthwt", c("bwt ~ race * smoke + as.numeric(ftv > 0)", "bwt ~ factor(smoke, labels = c('no', 'yes')) + as.integer(lwt / 50)"))
add("fit", "factors", c("y ~ g:h", "y ~ 0 + g:h", "y ~ x:g", "y ~ g + x %in% g", "y ~ x %in% g", "y ~ h + (x + z) %in% (g + h)", "y ~ g / h / x", "y ~ (g + h) / x", "y ~ g * h * x - g:h:x",
  "y ~ x + g:h", "y ~ -1 + x * g", "y ~ x:g + x:h", "y ~ factor(k) * h", "y ~ C(g, contr.sum) + x", "y ~ C(g, contr.helmert) * h",
  "y ~ factor(k, levels = c(10, 2, 5))", "y ~ factor(g, levels = c('c', 'a', 'B'), ordered = TRUE)", "y ~ as.numeric(factor(g)) + round(z, 2)",
  "y ~ ifelse(x > 0, 'up', 'down') + abs(u)"))
add("fit", "factors", c("y ~ g * x", "y ~ x + offset(u) + offset(z / 9)", "y ~ 0 + h + poly(z, 2)"), weights = "w")
add("fit", "curves", c("y ~ x + I(x^2) + sin(z)", "y ~ log(`body mass`) + `body mass`:x", "y ~ poly(year, 4)", "y ~ bs(z, knots = c(3, 6), degree = 2)",
  "y ~ ns(z, knots = c(3, 5, 7), Boundary.knots = c(2, 8)) * h", "y ~ 0 + ns(z, 4, intercept = TRUE)",
  "y ~ scale(z, center = FALSE) + scale(x, scale = FALSE)", "y ~ cut(z, seq(1, 9, by = 2)) + cos(2 * pi * x)"))
add("fit", "gaps", c("y ~ .", "y ~ x + I(u > 0) + g", "y ~ . - u"))
add("fit", "aliased", c("y ~ x + u + total + one + z", "y ~ g * h"))

# Single fits: families, links, weights and offsets.
for (link in c("logit", "probit", "cloglog", "cauchit")) {
  add("fit", "birthwt", "low ~ lwt + race + smoke", "binomial", link)
  add("fit", "trials", "cbind(s, m - s) ~ x + h", "binomial", link)
}
add("fit", "binary", c("said ~ x * g", "I(y == 0) ~ poly(x, 2) + offset(u / 4)"), "binomial")
add("fit", "binary", "y ~ x + g", "binomial", weights = "w")
add("fit", "trials", "s / m ~ x * h", "binomial", weights = "m")
add("fit", "trials", "cbind(s, m - s) ~ x + g", "binomial", weights = "w")
add("fit", "counts", c("y ~ x * g + offset(log(z))", "y ~ 0 + g + ns(z, 2)"), "poisson")
add("fit", "counts", "y ~ x + g + offset(log(z))", "poisson", weights = "w")
for (link in c("sqrt", "identity")) add("fit", "counts", "y + 3 ~ z + g", "poisson", link)
for (family in c("gaussian", "Gamma", "inverse.gaussian")) {
  add("fit", "skewed", "y ~ z + h", family)
  for (link in c("log", if (family == "gaussian") "inverse" else "identity")) add("fit", "skewed", "y ~ x + z + h", family, link, "w")
  add("fit", "trees", "volume ~ log(girth) + offset(log(height))", family, "log")
}
add("influence", "trees", "volume ~ girth * height")
add("influence", "trees", "volume ~ girth + offset(height / 3)", weights = "height")
add("influence", "trees", "volume ~ log(girth)", "Gamma", "log")
add("influence", "trials", "cbind(s, m - s) ~ x + h", "binomial", "probit")

# Searches. Each entry is the data, the largest model, a smaller one, and the family, link and weights.
searches <- list(
  list("cement", "y ~ .", "x4"), list("prostate", "lpsa ~ .", "age"), list("noise", "y ~ .", "X1"),
  list("states", "Life.Exp ~ . - State", "Income"), list("hitters", "Salary ~ . - Player", "Hits"),
  list("bodyfat", "siri ~ . - brozek - density - free", "age"), list("evals", "score ~ (rank + gender + age + language)^2", "rank + age"),
  list("airquality", "log(Ozone) ~ Solar.R + Wind * Temp + factor(Month) + poly(Day, 2)", "Wind"),
  list("factors", "y ~ g * h * x + u + offset(z / 9)", "g + x", weights = "w"), list("gaps", "y ~ .", "z"),
  list("birthwt", "low ~ age + lwt + race * smoke + ptl + ht + ui + ftv", "smoke", "binomial"),
  list("trials", "cbind(s, m - s) ~ x * h + g + z", "z", "binomial", "probit"),
  list("counts", "y ~ (x + g + h)^2 + u + offset(log(z))", "h", "poisson", weights = "w"),
  list("skewed", "y ~ x * h + z + u + g", "u", "Gamma"), list("skewed", "y ~ x + h + z + u + g", "g", "inverse.gaussian", "log", "w"),
  list("skewed", "y ~ x * z + h + u", "x", "gaussian", "log"),
  list("spread", "y ~ x * h + g + u + offset(log(z))", "h", "negative_binomial"),
  list("spread", "many ~ x + z + u + g + h", "g", "negative_binomial", weights = "w"),
  list("binary", "y ~ x * h + g + z + u", "z", "binomial", weights = "w"),
  list("skewed", "y ~ x + h + z + u + g", "u", "Gamma", "log", "w"))
for (i in seq_along(searches)) {
  s <- searches[[i]]
  ask <- function(kind, ...) do.call(add, c(kind, s[-3], list(...)))
  by <- c("aic", "bic")[c(i, i + 1) %% 2 + 1]
  ask("drop1", criterion = by[1])
  ask("add1", start = s[[3]], criterion = by[2])
  ask("step", direction = "backward", criterion = by[1])
  ask("step", direction = "forward", criterion = by[2])
  ask("step", direction = "both", start = s[[3]], criterion = by[1])
  ask("step", direction = "both", keep = s[[3]], criterion = by[2])
}
add("drop1", "aliased", "y ~ x + u + total + g * h", criterion = "aic")
add("step", "aliased", "y ~ x + u + total + one + z", direction = "backward", criterion = "aic")

add("drop1", "factors", "y ~ g / x + h:z", criterion = "aic")
add("step", "factors", "y ~ g / h + x:g + z", direction = "backward", criterion = "bic")

add("leaps", "cement", "y ~ .", n_best = 3, max_terms = 4)
add("leaps", "prostate", "lpsa ~ .", n_best = 2, max_terms = 8)
add("leaps", "prostate", "lpsa ~ .", n_best = 1, max_terms = 6, keep = "gleason")
add("leaps", "noise", "y ~ .", n_best = 2, max_terms = 8)
add("leaps", "bodyfat", "siri ~ . - brozek - density - free", n_best = 1, max_terms = 14)
add("leaps", "airquality", "Ozone ~ .", n_best = 2, max_terms = 5)
add("leaps", "states", "Life.Exp ~ Income + Illiteracy + Murder + HS.Grad + Frost + Area", weights = "Population", n_best = 2, max_terms = 6)

for (criterion in c("aic", "aicc", "bic")) add("dredge", "cement", "y ~ x1 + x2 + x3 + x4", criterion = criterion)
add("dredge", "evals", "score ~ rank + age * gender", criterion = "aic")
add("dredge", "factors", "y ~ g * x + poly(z, 2)", weights = "w", criterion = "aicc")
add("dredge", "birthwt", "low ~ lwt + race + smoke + age", "binomial", criterion = "aicc")
add("dredge", "trials", "cbind(s, m - s) ~ x * h + z", "binomial", "cloglog", criterion = "bic")
add("dredge", "counts", "y ~ x + g + u + offset(log(z))", "poisson", criterion = "aic")
add("dredge", "skewed", "y ~ x + z + h", "Gamma", "log", criterion = "aicc")
add("dredge", "skewed", "y ~ z + u + h", "inverse.gaussian", criterion = "aic")
add("dredge", "skewed", "y ~ x + u + h", "gaussian", "log", criterion = "aicc")

# Overdispersed counts.
add("fit", "spread", c("y ~ x * g + offset(log(z))", "y ~ 1", "y ~ 0 + g + poly(z, 2)", "many ~ x + h", "few ~ x + g"), "negative_binomial")
add("fit", "spread", "y ~ x + g + offset(log(z))", "negative_binomial", weights = "w")
add("dredge", "spread", "y ~ x * h + g + offset(log(z))", "negative_binomial", criterion = "aicc")
add("dredge", "spread", "many ~ x + u + g", "negative_binomial", criterion = "bic")
add("dredge", "spread", "few ~ x + z + h", "negative_binomial", criterion = "aic")
add("quasi", "spread", c("y ~ x * h + g + offset(log(z))", "many ~ x + u + g", "few ~ x + z + h", "steady ~ x + u + h"), "quasipoisson")
add("quasi", "spread", "y ~ x + g + u", "quasipoisson", weights = "w")
add("quasi", "litters", "cbind(s, m - s) ~ x * h + g", "quasibinomial")
add("quasi", "litters", "s / m ~ x + h + u", "quasibinomial", weights = "m")

# Weights that count people, and weights that are precisions.
for (criterion in c("aicc", "bic")) add("dredge", "binary", "y ~ x + g + u", "binomial", weights = "w", criterion = criterion)
add("dredge", "skewed", "y ~ x + z + h", "Gamma", "log", "w", criterion = "aicc")

writeLines(lines, "cases.jsonl")
cat(length(lines), "cases from", R.version.string, "\n")
