# Writes additive.json: mgcv's and lme4's fits to the samples, at every tenth row. Run it from the project's root.
library(mgcv)

sample_table <- function(name) read.csv(file.path("core/data/samples", paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = c("", "NA"))
cars <- sample_table("cars")
galton <- transform(sample_table("galton"), family = factor(family))
penguins <- na.omit(sample_table("penguins"))
some <- function(values) unname(values[seq(1, length(values), 10)])
lines <- function(...) sapply(c(...), function(name) list(diag(1)), simplify = FALSE)

of_gam <- function(model) {
  found <- predict(model, se.fit = TRUE)
  list(fitted = some(found$fit), error = some(found$se.fit), effective = sum(model$edf))
}
cases <- list(
  random_intercept = list(fitted = some(fitted(lme4::lmer(height ~ (1 | family), galton)))),
  lines = of_gam(gam(
    mpg ~ weight + horsepower + acceleration + s(origin, bs = "re"),
    data = cars, method = "REML", paraPen = lines("weight", "horsepower", "acceleration")
  )),
  curves = of_gam(gam(mpg ~ s(weight) + s(horsepower), data = cars, method = "REML", select = TRUE)),
  logistic = of_gam(gam(
    sex ~ body_mass_g + bill_depth_mm + s(species, bs = "re"), binomial,
    data = penguins, method = "REML", paraPen = lines("body_mass_g", "bill_depth_mm")
  )),
  poisson = of_gam(gam(
    horsepower ~ weight + acceleration + s(origin, bs = "re"), quasipoisson,
    data = cars, method = "REML", paraPen = lines("weight", "acceleration")
  ))
)
writeLines(jsonlite::toJSON(cases, digits = 6, auto_unbox = TRUE), "tests/from_r/additive.json")
