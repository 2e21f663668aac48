"""Regression to the mean: Galton's fathers and sons, read in both directions."""

from dataclasses import dataclass

from core.charts import base
from core.charts.fixed_axes import FixedAxes, stack
from core.lessons.data import Example, line_of, one_level
from core.words import decimals

HEIGHTS = (62.0, 78.0)


@dataclass(frozen=True)
class Direction:
    known: str
    guessed: str
    feature: str
    target: str

    @property
    def example(self) -> Example:
        return one_level("galton", "sex", "M", self.target, self.feature)

    @property
    def averages(self) -> tuple[float, float]:
        """Of the known heights, and of the guessed ones."""
        return self.example.values(self.feature).mean(), self.example.values(self.target).mean()

    def predict(self, height: float) -> float:
        intercept, slope = line_of(self.example.analysis)
        return intercept + slope * height


DIRECTIONS = {
    "Son from father": Direction("father", "son", "father", "height"),
    "Father from son": Direction("son", "father", "height", "father"),
}


def _from_average(difference: float) -> str:
    return f"{decimals(abs(difference), 1)} inches {'below' if difference < 0 else 'above'}"


def sentences(way: Direction, height: float) -> tuple[str, ...]:
    known, guessed = way.averages
    return (
        f"A {way.known} who is {_from_average(height - known)} average goes with a {way.guessed} who is only "
        f"{_from_average(way.predict(height) - guessed)} it.",
        "It holds in both directions, so nobody is being pulled to the middle over time.",
        "Any extreme is partly chance, and the relative does not share that part.",
    )


def picture(way: Direction, height: float) -> base.Chart:
    example, (known, guessed), predicted = way.example, way.averages, way.predict(height)
    across, up = (f"{who.capitalize()}'s height, inches" for who in (way.known, way.guessed))
    axes = FixedAxes(across, up, (59, 80), (59, 80))
    lines = {
        "Least squares": axes.straight(*line_of(example.analysis)),
        "Just as far from average": axes.straight(guessed - known, 1),
    }
    return stack(
        axes.points(example.values(way.feature), example.values(way.target), opacity=0.3),
        axes.lines(lines),
        axes.line([height, height], [predicted, guessed - known + height], color=base.GREY),
        axes.points([height], [predicted], shape="diamond", size=260, opacity=1, color=base.ORANGE),
    )
