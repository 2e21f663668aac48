"""An estimate and its interval, in the words and units of the target's family."""

from dataclasses import dataclass

from core.analysis import Analysis
from core.data.units import Measure, measure_of
from core.design.target import Target
from core.fit.covariance import Estimate


def target_measure(analysis: Analysis) -> Measure:
    """A yes/no has no unit, whatever its column has."""
    target = analysis.design.target
    return Measure(target.name) if target.two_valued else measure_of(analysis.table[target.column])


@dataclass(frozen=True)
class Amounts:
    target: Target
    measure: Measure  # of an effect
    digits: int = 2

    @classmethod
    def of(cls, analysis: Analysis, digits: int = 2) -> "Amounts":
        target = analysis.design.target
        return cls(target, target_measure(analysis) if target.family.in_own_units else Measure(target.name), digits)

    def _number(self, change: float, digits: int | None = None) -> str:
        return self.target.family.size(change, digits or self.digits)

    def size(self, change: float, digits: int | None = None) -> str:
        return self.measure.change(self._number(change, digits))

    def signed(self, change: float) -> str:
        return ("−" if change < 0 else "+") + self.size(change)

    def span(self, change: Estimate) -> str:
        low = ("−" if change.low < 0 else "+") + self.measure.bound(self._number(change.low))
        return f"{low} to {self.signed(change.high)}"

    def plain(self, change: float, digits: int | None = None, rough: bool = False) -> str:
        """Returns '$35,000 more in price'."""
        size = ("about " if rough else "") + self.size(change, digits)
        return self.target.family.change_phrase(self.measure.name, size, change > 0)

    def phrase(self, change: Estimate, condition: str = "") -> str:
        """Returns '6.4 less in mpg (5.6 to 7.3)', then the condition.

        An interval that spans zero still has its estimate.
        """
        if change.spans_zero:
            return (
                f"{self.plain(change.value, rough=True)}{condition}, but the data cannot tell that from zero "
                f"({self.span(change)})"
            )
        if not change.clear:
            return self.plain(change.value) + condition
        # It may take a digit or two more to tell the three apart.
        values = [change.value, *sorted((change.low, change.high), key=abs)]
        digits = next(
            (d for d in range(self.digits, 5) if len({self._number(value, d) for value in values}) == 3), None
        )
        if digits and digits > 2 and abs(values[1]) < abs(values[0]):
            # The nearer end gets no more decimals than the estimate: 1.82 (0.93 to 2.70).
            places = [len(self._number(value, digits).partition(".")[2]) for value in values[:2]]
            near = self._number(values[1], max(2, digits - max(0, places[1] - places[0])))
        else:
            near = self._number(values[1], digits)
        ends = map(self.measure.bound, (near, self._number(values[2], digits)))
        interval = f" ({' to '.join(ends)})" if digits else ""
        return self.plain(change.value, digits or 3) + interval + condition

    def point(self, label: str, change: Estimate) -> tuple[str, float, float, float]:
        """Returns a row of an interval plot."""
        readable = self.target.family.readable
        return label, readable(change.value), readable(change.low), readable(change.high)

    @property
    def axis(self) -> str:
        return self.target.family.units(self.target.name)
