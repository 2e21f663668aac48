# Writes answers.json: R's coefficients and standard errors for models of the samples. Run it from the project's root.
library(sandwich)

sample_table <- function(name) read.csv(file.path("core/data/samples", paste0(name, ".csv")), na.strings = c("", "NA"))
cars <- sample_table("cars")
galton <- sample_table("galton")
penguins <- sample_table("penguins")

case <- function(file, options, model, covariance) {
  list(
    file = file,
    options = options,
    estimate = unname(coef(model)),
    std_error = unname(sqrt(diag(covariance(model))))
  )
}
hc3 <- function(model) vcovHC(model, "HC3")

cases <- list(
  case("cars", "--target mpg --features weight horsepower", lm(mpg ~ weight + horsepower, cars), hc3),
  case(
    "cars", "--target mpg --features weight origin --category origin=Europe --log mpg --se classical",
    lm(log(mpg) ~ weight + origin, cars), vcov
  ),
  case(
    "cars", "--target mpg --features horsepower --degree horsepower=2 --weights weight --se hc1",
    lm(mpg ~ horsepower + I(horsepower^2), cars, weights = weight), function(model) vcovHC(model, "HC1")
  ),
  case(
    "cars", "--target mpg --features weight --spline weight=3",
    lm(mpg ~ splines::ns(weight, 3), cars), hc3
  ),
  case(
    "cars", "--target cylinders --features weight year --family poisson",
    glm(cylinders ~ weight + year, poisson, cars, control = list(epsilon = 1e-14)), hc3
  ),
  case(
    "galton", "--target height --features father mother --se cluster=family",
    lm(height ~ father + mother, galton), function(model) vcovCL(model, galton$family, type = "HC1")
  ),
  case(
    "penguins", "--target sex --yes male --features body_mass_g bill_depth_mm --se classical",
    glm(sex == "male" ~ body_mass_g + bill_depth_mm, binomial, penguins, control = list(epsilon = 1e-14)), vcov
  )
)
jsonlite::write_json(cases, "tests/from_r/answers.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
