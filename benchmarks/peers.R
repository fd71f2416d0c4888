# Times one of R's tasks on a job written by timing.py, and prints its seconds and its answer.
suppressPackageStartupMessages({library(leaps); library(MuMIn); library(MASS); library(lme4)})
options(na.action = "na.fail")
folder <- commandArgs(trailingOnly = TRUE)
job <- jsonlite::fromJSON(file.path(folder, "job.json"))
d <- read.csv(file.path(folder, "data.csv"), stringsAsFactors = TRUE)
extra <- readBin(file.path(folder, "extra.bin"), "double", file.size(file.path(folder, "extra.bin")) / 8)
f <- as.formula(job$formula)
fit_full <- function() {
  if ("|" %in% all.names(f)) return(lmer(f, d, REML = FALSE))
  if (is.null(job$family)) return(lm(f, d))
  if (job$family == "negative_binomial") glm.nb(f, d) else glm(f, job$family, d)
}
full <- fit_full()

null_repeat <- function(noise) {
  x <- noise[, -ncol(noise)]; y <- noise[, ncol(noise)]
  found <- regsubsets(x, y, nvmax = job$max_terms); best <- summary(found)
  null_cp <- found$nullrss / (found$sserr / (nrow(x) - ncol(x) - 1)) - nrow(x) + 2
  if (null_cp < min(best$cp)) return(1)
  min(coef(summary(lm(y ~ x[, best$which[which.min(best$cp), -1]])))[-1, 4])
}

task <- switch(job$task,
  fit = function() deviance(fit_full()),
  drop1 = function() sort(drop1(full)[[if (is.null(job$family)) "RSS" else "Deviance"]]),
  step = function() deviance(step(full, direction = job$direction, trace = 0)),
  dredge = function() suppressMessages(dredge(full, rank = "AIC"))$AIC,
  fit_and_stepAIC = function() AIC(stepAIC(fit_full(), trace = 0)),
  fit_and_dredge = function() suppressMessages(dredge(fit_full(), rank = "AIC"))$AIC,
  average = function() sort(coef(model.avg(suppressMessages(dredge(full, rank = "AIC"))), full = TRUE)),
  leaps = function() summary(regsubsets(f, d, nvmax = ncol(d), really.big = TRUE))$rss,
  null = function() apply(array(extra, c(dim(d), job$repeats)), 3, null_repeat),
  stability = function() apply(matrix(extra + 1, nrow(d)), 2, function(rows) {
    resample <- d[rows, ]
    environment(f) <- environment()
    length(coef(step(lm(f, resample), trace = 0)))
  })
)

seconds <- c()
while (sum(seconds) < job$budget && length(seconds) < 200) {
  started <- Sys.time()
  answer <- task()
  seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
}
cat(jsonlite::toJSON(list(seconds = median(seconds), answer = unname(answer)), digits = NA))
