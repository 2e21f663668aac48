"""Too much curve: a polynomial learns from a few cars and is tested on the rest."""

import numpy as np
import pandas as pd

from core import limits
from core.charts import base
from core.charts.compare import error_by_degree
from core.charts.fixed_axes import TALL, FixedAxes, stack
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.evaluate.scores import score
from core.lessons.data import Example
from core.spec.spec import Spec
from core.words import number

PENALTIES = (0.0, 0.001, 0.01, 0.1, 1.0, 10.0)
BEYOND = 260.0
_FEATURE = "horsepower"
# The seed draws training cars that span nearly all horsepowers, so the test measures wiggle and not reach.
_FEW_CARS = Spec("mpg", test_size=0.9, seed=10, from_training=True).adding(_FEATURE)


def example(degree: int, penalty: float) -> Example:
    spec = _FEW_CARS.with_feature(_FEATURE, degree=degree)
    return Example("cars", spec.but(estimator=ESTIMATORS["ridge"], penalty=penalty) if penalty else spec)


def errors(degree: int, penalty: float) -> tuple[float, float]:
    """The RMSE on the training rows, and on the test rows."""
    model = example(degree, penalty)
    assert model.analysis.test
    return score(model.values("mpg"), model.analysis.in_sample.residuals).rmse, model.analysis.test.scores.rmse


def predict(degree: int, penalty: float, horsepowers: np.ndarray) -> np.ndarray:
    cars = Table.from_frame(pd.DataFrame({_FEATURE: horsepowers}))
    return example(degree, penalty).analysis.model.predict(cars, np.arange(len(cars)))


def sentences(degree: int, penalty: float) -> tuple[str, ...]:
    split, (training, test) = example(degree, penalty).analysis.split, errors(degree, penalty)
    return (
        f"The curve misses the {len(split.train)} cars it learnt from by {number(training, 2)} mpg, and the other "
        f"{len(split.test)} by {number(test, 2)}.",
        f"In the shade it has no data: for {BEYOND:.0f} horsepower it predicts "
        f"{number(predict(degree, penalty, np.array([BEYOND]))[0], 2)} mpg.",
        "A little ridge calms a high degree among the data, but nothing makes it safe beyond them.",
    )


def picture(degree: int, penalty: float) -> base.Chart:
    model, axes = example(degree, penalty), FixedAxes("Horsepower", "mpg", (20, 270), (0, 50))
    x, grid, table = model.values(_FEATURE), np.linspace(*axes.x_range, 400), model.analysis.table
    test = model.analysis.split.test
    return stack(
        axes.shade(axes.x_range[0], x.min()),
        axes.shade(x.max(), axes.x_range[1]),
        axes.points(table[_FEATURE].numbers[test], table["mpg"].numbers[test], color=base.GREY, size=14),
        axes.points(x, model.values("mpg")),
        axes.line(grid, predict(degree, penalty, grid).clip(-1000, 1000)),
    )


def error_picture(degree: int, penalty: float) -> base.Chart:
    found = {each: errors(each, penalty) for each in range(1, limits.MAX_DEGREE + 1)}
    frame = pd.DataFrame.from_dict(found, orient="index", columns=["Training", "Test"])
    return error_by_degree(frame, "RMSE", degree, "now").properties(height=TALL)
