# Writes data/searches.csv and searches.json: tests of terms, free penalties, selection by p-value,
# and searches over every kind of model. Run it from this folder: Rscript searches.R
suppressPackageStartupMessages({library(MASS); library(MuMIn); library(lme4)})
options(na.action = "na.fail", warn = -1)

set.seed(8)
n <- 160
d <- data.frame(a = rnorm(n), b = rnorm(n), u = rnorm(n), g = sample(c("p", "q", "r"), n, TRUE),
                school = sample(paste0("s", 1:16), n, TRUE), w = runif(n, 0.5, 2), m = 5 + rpois(n, 8))
d$b <- d$b + 0.6 * d$a
eta <- 0.4 * d$a + 0.15 * d$b + 0.3 * (d$g == "q")
d$y <- eta + rnorm(n)
d$score <- eta + rnorm(16)[factor(d$school)] + rnorm(n)
d$event <- rbinom(n, 1, plogis(2 * eta))
d$count <- rpois(n, exp(0.5 + eta))
d$days <- rnbinom(n, mu = exp(1.5 + eta), size = 2)
d$won <- rbinom(n, d$m, plogis(eta + rnorm(n, 0, 0.7)))
d$lost <- d$m - d$won
d$cost <- rgamma(n, 3, 3 / exp(eta / 2))
d[] <- lapply(d, function(column) if (is.double(column)) signif(column, 5) else column)
write.csv(d, "data/searches.csv", row.names = FALSE, quote = FALSE)
d <- read.csv("data/searches.csv", stringsAsFactors = TRUE)

exact <- glm.control(epsilon = 1e-13, maxit = 100)
mixed <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
# Each kind of model: its formula and the call that fits it, both to be filled in, and its test.
kinds <- list(
  least_squares = c("y ~ %s", "lm(%s, d)", "F"),
  weighted = c("y ~ %s", "lm(%s, d, weights = w)", "F"),
  gamma = c("cost ~ %s", "glm(%s, Gamma, d, control = exact)", "F"),
  binomial = c("event ~ %s", "glm(%s, binomial, d, control = exact)", "Chisq"),
  poisson = c("count ~ %s", "glm(%s, poisson, d, control = exact)", "Chisq"),
  negative_binomial = c("days ~ %s", "glm.nb(%s, d, control = glm.control(1e-11, 100))", "Chisq"),
  quasipoisson = c("days ~ %s", "glm(%s, quasipoisson, d, control = exact)", "F"),
  quasibinomial = c("cbind(won, lost) ~ %s", "glm(%s, quasibinomial, d, control = exact)", "F"),
  random_intercept = c("score ~ %s + (1 | school)", "lmer(%s, d, REML = FALSE, control = mixed)", "Chisq")
)
ALL <- "a + b + u + g + a:g"
fitting <- function(kind, terms) sprintf(kinds[[kind]][2], sprintf(kinds[[kind]][1], terms))
run <- function(command) suppressMessages(eval(parse(text = command), globalenv()))

# A table's statistic and p-value, whatever the function that made it calls them.
tests <- function(table) {
  statistic <- grep("^(F|F value|LRT|Chisq|LR stat.)$", trimws(names(table)))
  if (!length(statistic)) statistic <- match("Deviance", names(table))
  list(statistic = table[[statistic]], p_value = table[[grep("^Pr", trimws(names(table)))]])
}
labels_of <- function(fit) attr(terms(fit), "term.labels")
# drop1 and add1 hold theta fixed, and take a quasi family's dispersion from the deviance.
# So those families are tested by MASS's refitting versions, and by anova beside the largest model.
quasi_tests <- function(fit, terms, sign) {
  each <- sapply(terms, function(term) {
    other <- update(fit, paste(". ~ .", sign, term))
    pair <- if (sign == "-") list(other, fit) else list(fit, other)
    sapply(tests(anova(pair[[1]], pair[[2]], full, test = "F")), `[`, 2)
  })
  list(statistic = c(NA, each[1, ]), p_value = c(NA, each[2, ]))
}
dropping <- function(fit) {
  if (quasi) return(quasi_tests(fit, drop.scope(terms(fit)), "-"))
  tests(if (inherits(fit, "negbin")) dropterm(fit, test = test) else drop1(fit, test = test))
}
adding <- function(fit) {
  scope <- add.scope(terms(fit), terms(full))
  if (quasi) return(quasi_tests(fit, scope, "+"))
  tests(if (inherits(fit, "negbin")) addterm(fit, scope, test = test) else add1(fit, scope, test = test))
}
by_p <- function(fit, alpha, direction) {
  repeat {
    drops <- if (direction != "forward") drop.scope(terms(fit))
    adds <- if (direction != "backward") add.scope(terms(fit), terms(full))
    if (length(drops) && max(p <- dropping(fit)$p_value[-1]) > alpha) {
      fit <- update(fit, paste(". ~ . -", drops[which.max(p)]))
    } else if (length(adds) && min(p <- adding(fit)$p_value[-1]) < alpha) {
      fit <- update(fit, paste(". ~ . +", adds[which.min(p)]))
    } else return(list(terms = labels_of(fit)))
  }
}
# step does not take an lmer, so this is backward elimination from drop1.
mixed_step <- function(fit, k) {
  while ((best <- which.min((table <- drop1(fit, k = k))$AIC)) > 1) {
    fit <- update(fit, paste(". ~ . -", rownames(table)[best]))
  }
  fit
}
dredged <- function(fit, rank, ...) {
  table <- dredge(fit, rank = rank, ...)
  present <- !is.na(as.data.frame(table)[labels_of(fit)])
  list(models = apply(present, 1, function(has) paste(labels_of(fit)[has], collapse = " + ")),
       value = table[[match("delta", names(table)) - 1]], weight = as.numeric(table$weight))
}

cases <- c()
to_json <- function(values) {
  text <- if (is.character(values)) sprintf('"%s"', values) else sprintf("%.12g", values)
  sprintf("[%s]", paste(ifelse(is.na(values), "null", text), collapse = ", "))
}
case <- function(work, options, command) {
  answer <- run(command)
  values <- paste(sprintf('"%s": %s', names(answer), sapply(answer, to_json)), collapse = ", ")
  cases <<- c(cases, sprintf(
    '{"kind": "%s", "work": "%s", "options": {%s}, "full": "%s", "r": "%s", "answer": {%s}}',
    kind, work, options, fitting(kind, ALL), command, values))
}

for (kind in names(kinds)) {
  test <- kinds[[kind]][3]
  quasi <- startsWith(kind, "quasi")
  full <- run(fitting(kind, ALL))
  small <- run(fitting(kind, "a"))
  middle <- run(fitting(kind, "a + b + g"))
  empty <- run(fitting(kind, "1"))
  case("drop1", "", "dropping(full)")
  case("add1", "", "adding(small)")
  case("anova", "", sprintf("tests(anova(empty, small, middle, full, test = '%s'))", test))
  for (alpha in c(0.01, 0.1, 0.4)) for (direction in c("backward", "forward", "both")) {
    start <- c(backward = "full", forward = "empty", both = "small")[direction]
    case("step", sprintf('"criterion": "p", "alpha": %g, "direction": "%s"', alpha, direction),
         sprintf("by_p(%s, %g, '%s')", start, alpha, direction))
  }
  if (quasi) {
    chat <- summary(full)$dispersion
    plain <- run(sub("quasi", "", fitting(kind, ALL)))
    case("dredge", '"criterion": "aic"', "dredged(plain, 'QAIC', chat = chat)")
    case("dredge", '"criterion": "aicc"', "dredged(plain, 'QAICc', chat = chat)")
  } else for (rank in c("AIC", "AICc", "BIC")) {
    case("dredge", sprintf('"criterion": "%s"', tolower(rank)), sprintf("dredged(full, '%s')", rank))
  }
  for (k in c(0.5, 2, 3, 8)) {
    search <- if (kind == "random_intercept") "mixed_step(full, %g)" else "stepAIC(full, k = %g, trace = 0)"
    if (quasi) search <- "stepAIC(plain, k = %g * chat, trace = 0)"
    case("step", sprintf('"penalty": %g', k), sprintf("list(terms = labels_of(%s))", sprintf(search, k)))
  }
  if (kind %in% c("least_squares", "weighted", "binomial", "poisson")) {
    case("penalised", '"penalty": 3, "convention": "step"', "list(aic = drop1(full, k = 3)$AIC)")
  }
}
kind <- "random_intercept"
case("intercept", "", "tests(anova(full, lm(score ~ a, d), lm(score ~ a + b + u + g + a:g, d)))")
writeLines(c("[", paste0(cases, c(rep(",", length(cases) - 1), "")), "]"), "searches.json")
