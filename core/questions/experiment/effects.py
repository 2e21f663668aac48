"""An experiment's effects, each from a factor's low setting to its high one."""

from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from core.analysis import Analysis
from core.distributions import t_isf, t_sf
from core.evaluate.anova import source_terms
from core.explain.effects import Condition, Effects
from core.fit.covariance import Estimate
from core.questions.experiment.aliases import Names, Runs, aliases
from core.roles.vocabulary import are_all

_MOST_LEVELS = 12
Ends = tuple[Condition, Condition]


@dataclass(frozen=True)
class FactorEffect:
    name: str
    features: Names  # a square has its factor twice
    estimate: Estimate  # on the scale that effects are told on
    p_value: float  # of all its terms together
    aliases: tuple[str, ...]
    ends: tuple[Ends, ...]  # the two settings of each of its factors


@dataclass(frozen=True, eq=False)
class Findings:
    effects: tuple[FactorEffect, ...]  # the largest first
    ends: dict[str, Ends]  # each factor's low and high setting
    with_blocks: tuple[str, ...]  # the interactions that cannot be told from the blocks
    by_lenth: bool
    confidence: float

    @property
    def clear(self) -> list[FactorEffect]:
        return [effect for effect in self.effects if effect.p_value < 1 - self.confidence]


def findings_of(analysis: Analysis) -> Findings:
    """An interaction is half the difference between two effects, and a square is both ends less twice the middle.

    So each is twice its coefficient in a model of factors that are coded −1 and 1.
    """
    spec, design, effects = analysis.spec, analysis.design, Effects(analysis)
    runs = Runs(analysis.table, spec, analysis.in_sample.rows)
    ends, terms = {name: _ends(effects, name) for name in runs.factors}, source_terms(design)

    def at(*settings: tuple[str, float]) -> np.ndarray:
        return effects.margins.prediction({effects.place(name): position for name, position in settings})

    def crossed(first: str, second: str) -> tuple[np.ndarray, tuple[Ends, ...]]:
        """Of more than two levels, it takes those that interact most."""
        lefts, rights = (_settings(effects, name, ends[name]) for name in (first, second))
        cells = np.array([[at((first, a.position), (second, b.position)) for b in rights] for a in lefts])

        def contrast(a: tuple[int, int], b: tuple[int, int]) -> np.ndarray:
            return (cells[a[1], b[1]] - cells[a[0], b[1]] - cells[a[1], b[0]] + cells[a[0], b[0]]) / 2

        choices = product(combinations(range(len(lefts)), 2), combinations(range(len(rights)), 2))
        a, b = max(choices, key=lambda choice: abs(contrast(*choice)[-1]))
        return contrast(a, b), ((lefts[a[0]], lefts[a[1]]), (rights[b[0]], rights[b[1]]))

    contrasts: dict[tuple[str, Names], tuple[np.ndarray, tuple[Ends, ...]]] = {}
    for name, (low, high) in ends.items():
        below, above = at((name, low.position)), at((name, high.position))
        contrasts[name, (name,)] = above - below, (ends[name],)
        if f"{name}²" in terms:
            middle = at((name, (low.position + high.position) / 2))
            contrasts[f"{name}²", (name, name)] = below + above - 2 * middle, (ends[name],)
    for first, second in (pair for pair in spec.interactions if set(pair) <= set(ends)):
        contrasts[f"{first} × {second}", (first, second)] = crossed(first, second)
    contrasts = {key: own for key, own in contrasts.items() if analysis.model.kept[terms.get(key[0], [])].any()}

    rows = np.array([row for row, _ in contrasts.values()]).reshape(len(contrasts), len(design.terms) + 1)
    by_lenth = not analysis.in_sample.dof and len(rows) > 2 and not design.target.generalised
    estimates, found = _lenth(analysis, rows) if by_lenth else effects.estimate(rows), aliases(runs, spec)
    listed = (
        FactorEffect(name, names, each, _p_value(effects, names, terms[name], each), _named(found.get(names, [])), own)
        for ((name, names), (_, own)), each in zip(contrasts.items(), estimates, strict=True)
    )
    blocked = [each for (name, *more), own in found.items() if not more and name not in ends for each in own]
    ordered = tuple(sorted(listed, key=lambda effect: -abs(effect.estimate.value)))
    return Findings(ordered, ends, _named(blocked), by_lenth, spec.confidence)


def _named(effects: list[Names]) -> tuple[str, ...]:
    return tuple(" × ".join(names) for names in effects)


def _settings(effects: Effects, name: str, ends: Ends) -> list[Condition]:
    if (category := effects.design.categories.get(name)) and np.count_nonzero(category.shares) > 2:
        return [Condition(category.levels[k], k) for k in category.commonest(_MOST_LEVELS)]
    return list(ends)


def _ends(effects: Effects, name: str) -> Ends:
    """A number's are its commonest values below and above its middle, which leaves out axial points.

    Of more than two levels they are those with the lowest and the highest prediction.
    """
    if category := effects.design.categories.get(name):
        levels = category.commonest(len(category.levels))
        if len(levels) > 2:
            levels = levels[np.argsort(effects.margins.prediction({effects.place(name): levels})[:, -1])]
        elif are_all("low", category.levels[levels[-1] :][:1]):
            levels = levels[::-1]
        low, high = int(levels[0]), int(levels[-1])
        return Condition(category.levels[low], low), Condition(category.levels[high], high)
    number = effects.design.numbers[name]
    values, sizes = np.unique(number.positions(effects.analysis.table, effects.rows), return_counts=True)
    half = max(1, len(values) // 2)
    below, above = values[sizes[:half].argmax()], values[-1 - sizes[::-1][:half].argmax()]
    return Condition(effects.shown(number, below, 6), below), Condition(effects.shown(number, above, 6), above)


def _p_value(effects: Effects, names: Names, places: list[int], estimate: Estimate) -> float:
    """The gap between the best and the worst of several levels would flatter, so those are tested together."""
    model, covariance = effects.analysis.model, effects.analysis.covariance
    if len(places) == 1 or not covariance:
        return estimate.p
    if names[1:]:
        return covariance.joint_test(model.coefficients, np.isin(np.arange(len(model.kept)), places) & model.kept)[1]
    # A level's own coefficient holds only where its partners are at their reference, so the averages are compared.
    levels = np.flatnonzero(effects.design.categories[names[0]].shares)
    gaps = np.diff(effects.margins.prediction({effects.place(names[0]): levels}), axis=0)
    of_gaps = replace(covariance, inverse=gaps[:, :-1] @ covariance.inverse)
    return of_gaps.joint_test(gaps[:, -1], np.ones(len(gaps), bool))[1]


def _lenth(analysis: Analysis, rows: np.ndarray) -> list[Estimate]:
    """With no run to spare, the smaller effects stand in for the noise (Lenth 1989)."""
    values, lengths = rows[:, -1], np.linalg.norm(rows[:, :-1] @ analysis.model.solution.inverse, axis=1)
    sizes = np.abs(values / lengths)
    small = sizes[sizes <= 2.5 * 1.5 * np.median(sizes)]
    errors = max(1.5 * np.median(small), 1e-9 * sizes.max(), 1e-300) * lengths
    margins = t_isf((1 - analysis.spec.confidence) / 2, len(values) / 3) * errors
    p = 2 * t_sf(np.abs(values / errors), len(values) / 3)
    return [Estimate(*row) for row in np.column_stack([values, errors, values - margins, values + margins, p]).tolist()]
