"""One effect per feature, in real units, whatever its terms."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.data.table import as_date
from core.design.terms.category import Categorical
from core.design.terms.numeric import Numeric
from core.evaluate.inflation import inflation
from core.evaluate.summary import JointTest
from core.explain.averages import Averages, Held
from core.explain.margins import margins_of
from core.explain.shapes import shape
from core.explain.steps import Step, step_for
from core.fit.covariance import Estimate, estimates
from core.lazy import cached_property
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import short

_SAMPLE_ROWS = 20_000
_MOST_LINES = 6
_TWIN_VIF, _TOLD_APART = 100, 0.001  # how far a near copy's variance is inflated; the p-value that still settles it


@dataclass(frozen=True)
class Condition:
    """One value of a feature that another interacts with."""

    label: str
    position: float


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
    bend: tuple[float, float] | None = None  # a step's effect at low and at high values; with turns, the slopes
    turns: tuple[str, ...] = ()
    variations: tuple[Variation, ...] = ()
    seasons: tuple[Variation, ...] = ()  # a date's months or weekdays, against their references
    reversal: Reversal | None = None
    joint: JointTest | None = None  # of a curve: whether all its terms could be zero together
    shape: tuple[str, float] | None = None  # of a smooth curve: its words, and its height
    twins: tuple[str, ...] = ()  # the features that it cannot be told apart from; it then has no `changes`


class Effects:
    """The effects of one analysis. Steps and plain trends are judged on a seeded sample of a large table."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.design, self.averages = analysis, analysis.design, Averages(analysis)
        self.margins = margins_of(analysis, self.averages)
        most = max(2_000, min(_SAMPLE_ROWS, 2_000_000 // len(self.design.terms)))
        self.rows = analysis.in_sample.rows[sample(len(analysis.in_sample.rows), most)]

    @cached_property
    def _contributions(self) -> dict[str, np.ndarray]:
        matrix = self.design.matrix(self.analysis.table, self.rows)
        return self.averages.contributions(matrix, self.analysis.model.coefficients)

    @cached_property
    def largest_first(self) -> list[str]:
        """The features, by how much each moves the predictions. Near copies largely cancel, so they count together."""
        moves = self._contributions
        return sorted(moves, key=lambda name: -np.std(sum(moves[each] for each in (name, *self.twins(name)))))

    @cached_property
    def _near_copies(self) -> dict[str, tuple[str, ...]]:
        if self.analysis.spec.estimator.shrinks or self.analysis.in_sample.exact:
            return {}
        return {each.feature: each.partners for each in inflation(self.analysis.model) if each.vif >= _TWIN_VIF}

    def twins(self, feature: str) -> tuple[str, ...]:
        """Returns the features that all but repeat this one, if the rows cannot tell its effect from theirs."""
        if not self._near_copies.get(feature):
            return ()
        test = self._joint_test(feature, lambda places: self.place(feature) in places)
        return () if test and test.p < _TOLD_APART else self._near_copies[feature]

    def place(self, feature: str) -> int:
        return self.design.place(self.design.encoder(feature))

    def partners(self, feature: str) -> list[str]:
        return [b if a == feature else a for a, b in self.analysis.spec.interactions if feature in (a, b)]

    def estimate(self, margins: np.ndarray) -> list[Estimate]:
        """Returns each row of `margins` with its interval."""
        return estimates(margins[:, -1], margins[:, :-1], self.analysis.covariance, self.analysis.spec.confidence)

    def shown(self, number: Numeric, position: float, digits: int = 3) -> str:
        """Returns a position as the user would write it."""
        if self.analysis.table[number.column].kind is Kind.DATE:
            return str(as_date(position).date())
        return short(float(number.back_transform(np.asarray(position))), digits)

    def conditions(self, feature: str) -> list[Condition]:
        """Returns a category's commonest levels, or a number's low, middle and high value."""
        if category := self.design.categories.get(feature):
            return [Condition(category.levels[k], k) for k in category.commonest(_MOST_LINES)]
        number = self.design.numbers[feature]
        values = np.quantile(number.positions(self.analysis.table, self.rows), [0.1, 0.5, 0.9], method="nearest")
        return list({c.label: c for c in (Condition(self.shown(number, v), v) for v in values)}.values())

    def of(self, feature: str) -> Effect:
        if twins := self.twins(feature):
            return Effect(feature, None, (), twins=twins)
        category = self.design.categories.get(feature)
        return self._of_category(category) if category else self._of_number(self.design.numbers[feature])

    def _of_category(self, category: Categorical) -> Effect:
        feature, changes, reversal = category.column, self._levels(category, {}), None
        variations = self._variations(feature, lambda held: self._levels(category, held) * (len(changes) == 1))
        if len(category.levels) == 2 and changes:
            dummy = 1.0 * (category.positions(self.analysis.table, self.rows) != category.reference)
            reversal = self._reversal(feature, dummy, changes[0].change)
        reference = category.levels[self.reference(category)]
        return Effect(feature, None, changes, reference, variations=variations, reversal=reversal)

    def _of_number(self, number: Numeric) -> Effect:
        feature, values = number.column, number.positions(self.analysis.table, self.rows)
        step = step_for(number, values, self.analysis.table[feature])
        if not (changes := self._rise(number, step, {})):
            return Effect(feature, step, ())
        bend, turns = self._bend(number, step, values) if number.size > 1 and not number.is_smooth else (None, ())
        seasons = tuple(self._season(season) for season in self.design.categoricals if season.column == feature)
        variations = self._variations(feature, lambda held: self._rise(number, step, held))
        reversal = self._reversal(feature, values, changes[0].change)
        joint = self._joint_test(feature, lambda places: self.design.place(number) in places) if bend else None
        if number.is_smooth:
            return Effect(
                feature, step, changes, variations=variations, seasons=seasons, shape=self._shape(number, values)
            )
        return Effect(feature, step, changes, None, bend, turns, variations, seasons, reversal, joint)

    def _shape(self, number: Numeric, values: np.ndarray) -> tuple[str, float]:
        """The words are those of its picture, but for the 2% of the rows at either end."""
        grid = np.unique(np.quantile(values, np.linspace(0.02, 0.98, 97)))
        grid = np.union1d(grid, np.linspace(grid[0], grid[-1], 30)) if grid[1:].size else np.unique(values)
        heights = self.margins.prediction({self.design.place(number): grid})[:, -1]
        x, y = number.back_transform(grid), self.margins.in_own_units(heights)
        if np.ptp(y) <= 1e-9 * np.abs(y).max():
            return "stays level", 0.0

        def nearest_seen(at: float) -> str:
            return self.shown(number, values[np.abs(number.back_transform(values) - at).argmin()], 2)

        return shape(x, y, nearest_seen), float(np.ptp(heights))

    def _season(self, season: Categorical) -> Variation:
        reference = Contrast(season.levels[self.reference(season)], Estimate(0.0))
        return Variation(season.noun, (reference, *self._levels(season, {})), self._clear(self.design.place(season)))

    def _is_dropped(self, place: int, k: int) -> bool:
        return (place, k) in self.design.main_terms and not self.analysis.model.kept[self.design.main_terms[place, k]]

    def reference(self, category: Categorical) -> int:
        """Returns the chosen reference, unless the rows of the fit lack it."""
        return category.reference if category.shares[category.reference] else int(category.shares.argmax())

    def _levels(self, category: Categorical, held: Held) -> tuple[Contrast, ...]:
        place, reference = self.design.place(category), self.reference(category)
        levels = [k for k in np.flatnonzero(category.shares).tolist() if k != reference]
        if reference == category.reference:
            levels = [k for k in levels if not self._is_dropped(place, k)]
        base, rows = (self.margins.prediction({**held, place: np.array(at)}) for at in (reference, levels))
        return tuple(map(Contrast, (category.levels[k] for k in levels), self.estimate(rows - base)))

    def _rise(self, number: Numeric, step: Step, held: Held) -> tuple[Contrast, ...]:
        if all(self._is_dropped(self.design.place(number), k) for k in number.indices()):
            return ()
        return (Contrast(step.phrase, self.estimate(self.margins.rise(number, step, held)[None])[0]),)

    def _joint_test(self, name: str, wanted: Callable[[set[int]], bool]) -> JointTest | None:
        """Tests that all those terms are zero whose encoders' places are `wanted`. `None` if there is no test."""
        model, covariance = self.analysis.model, self.analysis.covariance
        terms = np.array([wanted({place for place, _ in term.parts}) for term in self.design.terms]) & model.kept
        f, p = covariance.joint_test(model.coefficients, terms) if covariance else (math.nan, math.nan)
        return None if math.isnan(p) else JointTest(name, int(terms.sum()), f, p)

    def _clear(self, *places: int) -> bool | None:
        """Returns whether the terms made of exactly these encoders are, together, clearly not zero."""
        test = self._joint_test("", set(places).__eq__)
        return None if test is None else test.p < 1 - self.analysis.spec.confidence

    def _variations(self, feature: str, effect: Callable[[Held], tuple[Contrast, ...]]) -> tuple[Variation, ...]:
        variations = []
        for partner in self.partners(feature):
            other, conditions = self.place(partner), self.conditions(partner)
            changes = (Contrast(at.label, found.change) for at in conditions for found in effect({other: at.position}))
            variations.append(Variation(partner, tuple(changes), self._clear(self.place(feature), other)))
        return tuple(variations)

    def _bend(self, number: Numeric, step: Step, values: np.ndarray) -> tuple[tuple[float, float], tuple[str, ...]]:
        """Returns the effect of a step at both ends of a curve, and the values at which the curve turns."""
        place = self.design.place(number)

        def change_from(start: float) -> float:
            before, after = self.margins.prediction({place: np.array([start, start + step.size])})[:, -1]
            return float(after - before)

        first, low, high, last = np.quantile(values, [0.01, 0.1, 0.9, 0.99])
        grid = np.linspace(first, last, 101)
        slopes = self.margins.slope(number, {place: grid})[:, -1]
        crossings = np.flatnonzero((slopes[:-1] > 0) != (slopes[1:] > 0))
        turns = [grid[i] + (grid[1] - grid[0]) * slopes[i] / (slopes[i] - slopes[i + 1]) for i in crossings]
        ends = (float(slopes[0]), float(slopes[-1])) if turns else (change_from(low), change_from(high - step.size))
        return ends, tuple(self.shown(number, turn) for turn in turns)

    def _reversal(self, feature: str, values: np.ndarray, change: Estimate) -> Reversal | None:
        """The plain slope is the sum of each feature's contribution's slope on this one (Gelbach 2016)."""
        target, centred = self.design.target.centred(self.analysis.table, self.rows), values - values.mean()
        target, others = target - target.mean(), [name for name in self._contributions if name != feature]
        plain, lengths = centred @ target, np.linalg.norm(centred) * np.linalg.norm(target)
        # Only a plain trend that stands out from noise can be contradicted.
        if self.analysis.spec.offsets:  # the plain trend is then of another quantity
            return None
        if not others or plain * change.value >= 0 or abs(plain) < lengths * max(0.1, 2 / np.sqrt(len(values))):
            return None
        return Reversal(plain > 0, max(others, key=lambda name: np.sign(plain) * centred @ self._contributions[name]))
