"""One line for each term of art, and the lesson that shows it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    meaning: str
    lesson: str | None = None


GLOSSARY = {
    "target": Entry("The column that the model predicts."),
    "feature": Entry("A column that the model predicts from.", "others-fixed"),
    "baseline": Entry("Guessing the training rows' average for every row: the score to beat.", "average"),
    "r2": Entry("The share of squared error removed: 1 is perfect, 0 is no better than the average.", "average"),
    "rmse": Entry("Root mean squared error: the typical miss, with big misses counting extra.", "average"),
    "mae": Entry("Mean absolute error: the average size of a miss.", "average"),
    "test rows": Entry("Rows hidden from the model while it learns, then used to score it.", "curve"),
    "seed": Entry("Decides which rows are drawn for the test. The same seed draws the same rows."),
    "cross-validation": Entry("Each part of the training rows is predicted in turn from the others.", "curve"),
    "coefficient": Entry("The change in the target for one more unit, holding the others fixed.", "others-fixed"),
    "standardized": Entry("Per standard deviation of each feature, so that sizes can be compared.", "downhill"),
    "beta": Entry("The standardized coefficient in standard deviations of the target, so it has no unit."),
    "interval": Entry("The range of values that the data leave plausible."),
    "standard error": Entry("How much an estimate would vary from one sample of rows to the next."),
    "p-value": Entry("How often chance alone would give a result this strong, if the true value were zero."),
    "degree": Entry("1 is a straight line, 2 adds a square and one bend, 3 allows two bends.", "curve"),
    "log": Entry("Makes equal percentage changes count equally. It needs values above zero."),
    "interaction": Entry("Lets what one feature does depend on the value of another."),
    "reference": Entry("The level that a category's other levels are compared with."),
    "pooling": Entry("Treats rare levels as one, since a few rows each cannot tell them apart."),
    "intercept": Entry("The constant in the equation. Without it, the line must pass through zero.", "by-hand"),
    "weights": Entry("A row of weight 2 counts as twice as precise as a row of weight 1."),
    "residual": Entry("A row's actual value less the model's value for it.", "by-hand"),
    "partial residual": Entry("A row's target, adjusted as if its other features were average."),
    "leverage": Entry("How unusual a row's features are, and so how hard it can pull the fit.", "bad-point"),
    "cooks distance": Entry("How far the whole fit moves if this one row is left out.", "bad-point"),
    "vif": Entry("Variance inflation factor: above 5, other features largely repeat this one.", "others-fixed"),
    "q-q": Entry("The sorted residuals against those that a bell curve would give."),
    "prediction interval": Entry("The range that one new row's actual value should fall in."),
    "average interval": Entry("The range for the average of many rows with these values."),
    "extrapolation": Entry("Predicting for values unlike any that the model learnt from.", "curve"),
    "improve": Entry("Lets features curve and act together, as far as the training rows support that.", "curve"),
    "change": Entry("Things move without any change too, so before against after is not enough.", "before-after"),
    "family": Entry("A line suits amounts. Logistic keeps a chance between 0 and 1, and Poisson a count above 0."),
    "exposure": Entry("What a count grows in step with, such as people at risk or days observed."),
    "log loss": Entry("How surprised the model is by what happened; lower is better. A sure miss costs most."),
    "root brier": Entry("The typical gap between the chance given and what happened: the root of the Brier score."),
    "brier": Entry("The mean squared gap between the chance given and what happened, as 1 or 0; lower is better."),
    "auc": Entry("How often a random “yes” row is given a higher chance than a random “no”. 0.5 is a coin toss."),
    "caught": Entry("The share of the rows with a yes that the model flags."),
    "wrongly flagged": Entry("The share of the other rows that it flags too."),
    "right": Entry(
        "The share of all rows for which it gives the right answer. The baseline always gives the commoner."
    ),
    "threshold": Entry("The chance from which a row is flagged. The slider on the Model page sets it."),
    "calibration": Entry("Whether things that are given a chance of 30% happen 30% of the time."),
    "effect": Entry(
        "How the target differs with one feature, among rows that are alike in the others.", "others-fixed"
    ),
    "absorb": Entry("Compares each row only with others of its own group, such as a shop with itself in other years."),
    "forecast": Entry("A regression on trend, season and any features, whose level follows the series as it drifts."),
    "backtest": Entry("Forecasts are made from earlier dates, and compared with what then happened."),
    "future": Entry("A feature needs a value for each period ahead. Type over any, or add rows with a blank target."),
    "shares": Entry("Each feature's part of R², averaged over the orders in which features could be added (LMG)."),
    "estimator": Entry("The rule that picks the best line. Least squares is the usual one.", "bad-point"),
    "penalty": Entry("Pulls coefficients towards zero, trading a little fit for steadier predictions.", "curve"),
    "correlation": Entry("How closely two columns follow a straight line, from −1 to 1.", "anscombe"),
    "adjusted r2": Entry("R² on the fitted rows, marked down for the number of terms."),
    "aic": Entry("Fit traded against size; lower is better, between models of the same rows and target."),
    "joint test": Entry("Whether all of a feature's terms could be zero together."),
}
