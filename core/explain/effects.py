"""One effect per feature, in real units, whatever its terms."""

import math
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.data.table import as_date
from core.design.inputs import Aspect, Category, Number
from core.explain.averages import Averages, Held
from core.explain.steps import Step, step_for
from core.fit.covariance import Estimate, estimates
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import short

_SAMPLE_ROWS = 20_000
_MOST_LINES = 6


@dataclass(frozen=True)
class Setting:
    """One value of a feature that another interacts with."""

    label: str
    value: float  # as in `Held`


@dataclass(frozen=True)
class Contrast:
    label: str
    change: Estimate  # on the fitted scale


@dataclass(frozen=True)
class Variation:
    """How an effect differs with one other feature."""

    partner: str
    changes: tuple[Contrast, ...]
    clear: bool | None  # `None` without a test


@dataclass(frozen=True)
class Reversal:
    rises_alone: bool
    because: str


@dataclass(frozen=True)
class Effect:
    feature: str
    step: Step | None  # for a number or date
    changes: tuple[Contrast, ...]  # the step's average effect, or each level against the reference
    reference: str | None = None
    bend: tuple[float, float] | None = None  # the effect of a step at low and at high values
    turns: tuple[str, ...] = ()
    variations: tuple[Variation, ...] = ()
    seasons: tuple[Variation, ...] = ()  # a date's months or weekdays, against their references
    reversal: Reversal | None = None


class Effects:
    """The effects of one analysis. Steps and plain trends are judged on a seeded sample of a large table."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.design, self.averages = analysis, analysis.design, Averages(analysis)
        most = max(2_000, min(_SAMPLE_ROWS, 2_000_000 // len(self.design.terms)))
        self.rows = analysis.in_sample.rows[sample(len(analysis.in_sample.rows), most)]
        matrix = self.design.matrix(analysis.table, self.rows)
        self._contributions = self.averages.contributions(matrix, analysis.model.coefficients)

    @property
    def largest_first(self) -> list[str]:
        """The features, by how much each moves the predictions."""
        return sorted(self._contributions, key=lambda name: -self._contributions[name].std())

    def place(self, feature: str) -> int:
        return self.design.inputs.index(self.design.main_input(feature))

    def partners(self, feature: str) -> list[str]:
        return [b if a == feature else a for a, b in self.analysis.spec.interactions if feature in (a, b)]

    def estimate(self, rows: list[np.ndarray]) -> list[Estimate]:
        analysis, matrix = self.analysis, np.reshape(rows, (len(rows), len(self.design.terms)))
        return estimates(matrix @ analysis.model.coefficients, matrix, analysis.covariance, analysis.spec.confidence)

    def shown(self, source: Number, raw: float) -> str:
        """A raw value as the user would write it."""
        if self.analysis.table[source.column].kind is Kind.DATE:
            return str(as_date(raw).date())
        return short(math.exp(raw) if source.log else raw, 3)

    def settings(self, feature: str) -> list[Setting]:
        """A category's commonest levels, or a low, a middle and a high value."""
        source = self.design.main_input(feature)
        if isinstance(source, Category):
            commonest = np.argsort(-source.shares, kind="stable")[:_MOST_LINES]
            return [Setting(source.levels[k], k) for k in sorted(commonest) if source.shares[k]]
        values = np.quantile(source.raw(self.analysis.table, self.rows), [0.1, 0.5, 0.9], method="nearest")
        return list({s.label: s for s in (Setting(self.shown(source, v), v) for v in values)}.values())

    def of(self, feature: str) -> Effect:
        place = self.place(feature)
        source = self.design.inputs[place]
        if isinstance(source, Category):
            changes = self._levels(place, {})
            variations = self._variations(feature, None, len(changes) == 1)
            reversal = None
            if len(source.levels) == 2 and changes:
                alone = (source.codes(self.analysis.table, self.rows) != source.reference).astype(float)
                reversal = self._reversal(feature, alone, changes[0].change)
            reference = source.levels[self._reference(source)]
            return Effect(feature, None, changes, reference, variations=variations, reversal=reversal)

        values = source.raw(self.analysis.table, self.rows)
        step = step_for(source, values, self.analysis.table[feature].kind is Kind.DATE)
        changes = self._slope(place, step, {})
        if not changes:
            return Effect(feature, step, ())
        bend, turns = self._shape(place, source, step, values) if source.degree > 1 else (None, ())
        seasons = tuple(
            Variation(
                other.aspect,
                (Contrast(other.levels[self._reference(other)], Estimate(0.0)), *self._levels(index, {})),
                self._clear(index),
            )
            for index, other in enumerate(self.design.inputs)
            if isinstance(other, Category) and other.column == feature and other.aspect is not Aspect.MISSING
        )
        variations, reversal = (
            self._variations(feature, step, True),
            self._reversal(feature, values, changes[0].change),
        )
        return Effect(feature, step, changes, None, bend, turns, variations, seasons, reversal)

    def _is_dropped(self, place: int, k: int) -> bool:
        terms = zip(self.design.terms, self.analysis.model.kept, strict=True)
        return any(term.parts == ((place, k),) and not kept for term, kept in terms)

    def _reference(self, source: Category) -> int:
        """The chosen one, unless the rows of the fit lack it."""
        return source.reference if source.shares[source.reference] else int(source.shares.argmax())

    def _levels(self, place: int, held: Held) -> tuple[Contrast, ...]:
        source = self.design.inputs[place]
        assert isinstance(source, Category)
        reference = self._reference(source)
        levels = [k for k in np.flatnonzero(source.shares).tolist() if k != reference]
        if reference == source.reference:
            levels = [k for k in levels if not self._is_dropped(place, k)]
        base = self.averages.row({**held, place: reference})
        changes = self.estimate([self.averages.row({**held, place: k}) - base for k in levels])
        return tuple(Contrast(source.levels[k], change) for k, change in zip(levels, changes, strict=True))

    def _slope(self, place: int, step: Step, held: Held) -> tuple[Contrast, ...]:
        if self._is_dropped(place, 1):
            return ()
        return (Contrast(step.phrase, self.estimate([self.averages.slope(place, held) * step.size])[0]),)

    def _clear(self, *places: int) -> bool | None:
        """Whether the terms made of exactly these inputs are, together, clearly not zero."""
        analysis = self.analysis
        if analysis.covariance is None:
            return None
        terms = np.array([{place for place, _ in term.parts} == set(places) for term in self.design.terms])
        p = analysis.covariance.joint_test(analysis.model.coefficients, terms & analysis.model.kept)[1]
        return None if math.isnan(p) else p < 1 - analysis.spec.confidence

    def _variations(self, feature: str, step: Step | None, itemised: bool) -> tuple[Variation, ...]:
        place, variations = self.place(feature), []
        for partner in self.partners(feature):
            other, changes = self.place(partner), []
            for setting in self.settings(partner) if itemised else ():
                held = {other: setting.value}
                found = self._slope(place, step, held) if step else self._levels(place, held)
                changes += [Contrast(setting.label, contrast.change) for contrast in found]
            variations.append(Variation(partner, tuple(changes), self._clear(place, other)))
        return tuple(variations)

    def _shape(
        self, place: int, source: Number, step: Step, values: np.ndarray
    ) -> tuple[tuple[float, float], tuple[str, ...]]:
        def slope(value: float) -> float:
            return float(self.averages.slope(place, {place: value}) @ self.analysis.model.coefficients) * step.size

        first, low, high, last = np.quantile(values, [0.01, 0.1, 0.9, 0.99])
        grid = np.linspace(first, last, 101)
        slopes = np.array([slope(value) for value in grid])
        crossings = np.flatnonzero((slopes[:-1] > 0) != (slopes[1:] > 0))
        turns = [grid[i] + (grid[1] - grid[0]) * slopes[i] / (slopes[i] - slopes[i + 1]) for i in crossings]
        ends = (slope(first), slope(last)) if turns else (slope(low), slope(high))
        return ends, tuple(self.shown(source, turn) for turn in turns)

    def _reversal(self, feature: str, values: np.ndarray, change: Estimate) -> Reversal | None:
        """The plain slope is the sum of each feature's contribution's slope on this one (Gelbach 2016)."""
        target, centred = self.design.target.centred(self.analysis.table, self.rows), values - values.mean()
        target, others = target - target.mean(), [name for name in self._contributions if name != feature]
        plain, lengths = centred @ target, np.linalg.norm(centred) * np.linalg.norm(target)
        # Only a plain trend that stands out from noise can be contradicted.
        if not others or plain * change.value >= 0 or abs(plain) < lengths * max(0.1, 2 / np.sqrt(len(values))):
            return None
        return Reversal(plain > 0, max(others, key=lambda name: np.sign(plain) * centred @ self._contributions[name]))
