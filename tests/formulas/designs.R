# What R makes of each formula in a folder. It prints a line for each result: formula, name, shape
# and entries.
library(splines)
options(warn = -1)
setwd(commandArgs(TRUE)[1])
center <- function(x) scale(x, scale = FALSE)
read <- function(file) {
  table <- read.csv(file)
  table$g <- factor(table$g, c("lo", "unused", "mid", "hi"))
  table
}
data <- read("data.csv")
new <- read("new.csv")
say <- function(name, values) {
  cat(place, name, NROW(values), NCOL(values), sprintf("%.17g", as.numeric(values)), "\n")
}

# Note a divisor of 0, and a remainder that is 0 but for rounding: R takes 10 %% 0.2 to be 0.2.
watched <- function(operator) function(x, y) {
  left <- base::`%%`(x, y)
  if (any(y == 0 | abs(y - left) < 1e-14 * abs(x), na.rm = TRUE)) say("remainder", 1)
  operator(x, y)
}
`%%` <- watched(base::`%%`)
`%/%` <- watched(base::`%/%`)

formulas <- readLines("formulas.txt")
for (place in seq_along(formulas)) try(silent = TRUE, {
  fit <- lm(as.formula(formulas[place]), data)
  frame <- model.frame(fit)
  X <- model.matrix(fit)
  say("X", X)
  say("rows", as.integer(rownames(frame)) - 1)
  offset <- model.offset(frame)
  say("outputs", model.response(frame) - if (is.null(offset)) 0 else c(offset))

  # Each term with an indicator for every cell, which spans it whatever else is in the model.
  terms <- terms(fit)
  whole <- attr(terms, "factors")
  whole[whole > 0] <- 2L
  attr(terms, "factors") <- whole
  say("cells", model.matrix(terms, frame))
  say("margins", all(attr(terms(fit), "factors") < 2))

  # R takes summaries afresh from new data. Where other rows move a value, it is no reference.
  same <- function(a, b) isTRUE(all.equal(c(a), c(b), 1e-12, check.attributes = FALSE))
  both <- as.matrix(predict(fit, rbind(data, new)))
  more <- as.matrix(predict(fit, rbind(data, new, new)))
  if (fit$rank == ncol(X) && kappa(fit) < 1e6 && same(both, more[seq_len(nrow(both)), ]) &&
      same(both[as.integer(rownames(frame)), ], fitted(fit)))
    say("predicted", both[-seq_len(nrow(data)), ])
})
