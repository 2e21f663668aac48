"""Beat the average: what R² measures, and how RMSE and MAE take one big miss."""

import numpy as np

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.evaluate.scores import Scores, score
from core.words import decimals, listing, percent, short

ACTUAL = np.array([1.0, 2.0, 3.0])
LARGEST_MISS = 20
_MISSES = 10
_HEIGHT = 300


def predictions(tilt: float) -> np.ndarray:
    """Perfect at 1, the average at 0, and backwards at −1."""
    return ACTUAL.mean() + tilt * (ACTUAL - ACTUAL.mean())


def scores(tilt: float) -> Scores:
    return score(ACTUAL, ACTUAL - predictions(tilt))


def with_one_miss(size: float) -> Scores:
    """Nine misses of 1, and one of this size."""
    return score(np.arange(float(_MISSES)), np.append(np.ones(_MISSES - 1), size))


def r2_sentences(tilt: float) -> tuple[str, ...]:
    r2, ours, baseline = scores(tilt).r2, *(len(ACTUAL) * scores(t).rmse ** 2 for t in (tilt, 0))
    guess = f"Predicting {listing(map(short, predictions(tilt)))} for 1, 2 and 3"
    share = f"{percent(r2)} of it is removed" if r2 >= 0 else "that is worse than no model"
    return (
        "R² is the share of the average's squared error (the grey squares on the left) that a model removes.",
        f"{guess} takes it from {short(baseline)} to {short(ours, 3)}: {share}, and R² is {short(round(r2, 2))}.",
    )


def miss_sentence(size: float) -> str:
    found = with_one_miss(size)
    moral = (
        "RMSE squares each miss first, so one big miss counts for more" if size > 1 else "equal misses make them equal"
    )
    return (
        f"With nine misses of 1 and one of {short(size)}, MAE is {decimals(found.mae, 2)} and RMSE is "
        f"{decimals(found.rmse, 2)}: {moral}."
    )


def r2_picture(tilt: float) -> base.Chart:
    axes, predicted = FixedAxes("Row", "Value", (0, 5), (0.5, 3.5)), predictions(tilt)
    lines = axes.lines({"Predicted": (ACTUAL, predicted), "The average": axes.straight(ACTUAL.mean(), 0)})
    return stack(
        axes.squares(ACTUAL, ACTUAL, predictions(0), rival=True),
        axes.squares(ACTUAL, ACTUAL, predicted),
        lines,
        axes.points(ACTUAL, ACTUAL, size=110),
        height=_HEIGHT,
    )


def miss_picture(size: float) -> base.Chart:
    axes, sizes = FixedAxes("The one big miss", "Score", (0, LARGEST_MISS + 1), (0, 7)), np.arange(1, LARGEST_MISS + 1)
    rmse, mae = np.array([(found.rmse, found.mae) for found in map(with_one_miss, sizes.tolist())]).T
    now = with_one_miss(size)
    lines = axes.lines({"RMSE": (sizes, rmse), "MAE": (sizes, mae)})
    return stack(lines, axes.points([size, size], [now.rmse, now.mae], size=130, opacity=1), height=_HEIGHT)
