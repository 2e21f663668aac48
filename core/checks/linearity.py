"""Does the target bend with a feature, or do two features act together?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.checks.added_variable import AddedVariableTest, Gain
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import TOO_FEW, has_enough_rows, judge, log_fix, sampled_places
from core.design.terms import CURVES, SEASONS
from core.spec.reading import Kind
from core.words import listing, percent, quoted

CAUTION, PROBLEM = 0.03, 0.10  # shares of the residual variance
_MOST_TRIED = 6  # features, and pairs of them
_MOST_PAIR_TERMS = 24


@dataclass(frozen=True)
class _Pattern:
    features: tuple[str, ...]
    share: float
    status: Status


def linearity(analysis: Analysis) -> Finding:
    if analysis.in_sample.dof < 3:
        return Finding("linearity", Status.NOT_APPLICABLE, TOO_FEW)
    if analysis.in_sample.exact:
        return Finding("linearity", Status.OK, "The model fits exactly, so it has the right shape.")
    places = sampled_places(analysis)
    if found := _through_zero(analysis, places):
        return found
    test = AddedVariableTest(analysis, places)
    bends, pairs = _raised(analysis, _bends(analysis, test)), _raised(analysis, _pairs(analysis, test))
    if cycles := _raised(analysis, _seasons(analysis, test)):
        rivals = [(other.status.rank, -other.share) for other in bends[:1] + pairs[:1]]
        if all((cycles[0].status.rank, -cycles[0].share) <= rival for rival in rivals):
            return _season(analysis, cycles[0])
    # Among features that go together, a bend shows as an interaction too. The simpler account wins a near tie.
    if pairs and (not bends or pairs[0].status.rank < bends[0].status.rank or pairs[0].share > 1.5 * bends[0].share):
        return _interaction(analysis, pairs[0])
    if bends:
        return _bend(analysis, bends)
    if not has_enough_rows(analysis):
        return Finding("linearity", Status.NOT_APPLICABLE, TOO_FEW)
    return Finding("linearity", Status.OK, "No bend or interaction that matters is left in the misses.")


def _raised(analysis: Analysis, gains: dict[tuple[str, ...], Gain]) -> list[_Pattern]:
    patterns = (_Pattern(names, g.share, judge(analysis, g.share, g.p, CAUTION, PROBLEM)) for names, g in gains.items())
    return sorted((p for p in patterns if p.status.raised), key=lambda p: (p.status.rank, -p.share))


def _through_zero(analysis: Analysis, places: np.ndarray) -> Finding | None:
    if analysis.spec.intercept:
        return None
    gain = AddedVariableTest(analysis, places, constant=False).gain(np.ones((len(places), 1)))
    if not (status := judge(analysis, gain.share, gain.p, CAUTION, PROBLEM)).raised:
        return None
    message = f"Without an intercept the line must pass through zero, and the rows do not. {_cost(gain.share)}"
    fix = Fix("Add an intercept", analysis.spec.but(intercept=True))
    return Finding("linearity", status, message, (fix,), Plot(View.RESIDUALS), gist="the line needs an intercept")


def _bends(analysis: Analysis, test: AddedVariableTest) -> dict[tuple[str, ...], Gain]:
    """Each number is tried with its next power, with a cubic in its ranks (for a log-like bend), and with both."""
    numbers = list(analysis.design.numbers.values())
    if not numbers:
        return {}
    values = np.array([number.unit_positions(analysis.table, test.rows) for number in numbers])
    ranks = 2 * np.array(list(map(_ranks, values))) / (len(test.rows) + 1) - 1
    powers = [own ** (number.size + 1) for own, number in zip(values, numbers, strict=True)]
    shapes = np.stack([powers, ranks, ranks**2, ranks**2 * ranks], axis=1)
    gains: dict[tuple[str, ...], Gain] = {}
    for place in np.argsort(-test.reach(shapes), kind="stable")[:_MOST_TRIED]:
        own = shapes[place].T
        tries = [Gain(g.share, g.p * 3 * len(numbers)) for g in map(test.gain, (own[:, :1], own[:, 1:], own))]
        best = min(tries, key=lambda g: (judge(analysis, g.share, g.p, CAUTION, PROBLEM).rank, -g.share))
        gains[numbers[place].column,] = best
    return gains


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their average rank. This is several times as quick as pandas' own."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[codes]


def _pairs(analysis: Analysis, test: AddedVariableTest) -> dict[tuple[str, ...], Gain]:
    """Every product of two terms gets a rough score at once; the best few pairs of features get the real test."""
    design, spec = analysis.design, analysis.spec
    encoders = map(design.encoder, spec.feature_names)
    main = [design.main_terms[design.place(encoder), k] for encoder in encoders for k in encoder.interacting()]
    owners = np.array([spec.feature_names.index(design.terms[place].features[0]) for place in main], int)
    centred = test.matrix[:, main] - test.matrix[:, main].mean(axis=0)
    squares, sizes = centred**2, np.bincount(owners)
    covariances, variances = centred.T @ (centred * test.weighted(test.residuals)[:, None]), squares.T @ squares
    scores = np.divide(covariances**2, variances, out=np.zeros_like(variances), where=variances > 0)
    open_ = (owners[:, None] < owners) & (np.outer(sizes[owners], sizes[owners]) <= _MOST_PAIR_TERMS)
    for first, second in (sorted(map(spec.feature_names.index, pair)) for pair in spec.interactions):
        open_ &= ~np.outer(owners == first, owners == second)
    left, right = np.nonzero(open_)
    order = np.argsort(-scores[left, right], kind="stable")
    pairs = list(dict.fromkeys(zip(owners[left[order]].tolist(), owners[right[order]].tolist(), strict=True)))
    gains: dict[tuple[str, ...], Gain] = {}
    for first, second in pairs[:_MOST_TRIED]:
        products = centred[:, owners == first, None] * centred[:, None, owners == second]
        gain = test.gain(products.reshape(len(centred), -1))
        gains[spec.feature_names[first], spec.feature_names[second]] = Gain(gain.share, gain.p * len(pairs))
    return gains


def _cost(share: float) -> str:
    saved = 1 - (1 - share) ** 0.5
    if saved > 0.95:
        return "That accounts for nearly all of the misses."
    return f"At a rough guess, allowing for that takes {percent(saved)} off the typical miss."


def _bend(analysis: Analysis, bends: list[_Pattern]) -> Finding:
    worst, target = bends[0], analysis.spec.target
    (name,) = worst.features
    shape = "straight line" if analysis.spec.feature(name).degree == 1 else "curve"
    gist = f"{quoted(target)} bends with {quoted(name)}"
    message = f"{gist}, so the model's {shape} runs too high in some places and too low in others. {_cost(worst.share)}"
    if others := [quoted(bend.features[0]) for bend in bends[1:]]:
        message += f" A bend also shows with {listing(others, 4)}; mend one, then look again."
    fixes = (*_curves(analysis, name), *log_fix(analysis, target))
    return Finding("linearity", worst.status, message, fixes, Plot(View.FEATURE, (name,)), gist=gist)


def _interaction(analysis: Analysis, pair: _Pattern) -> Finding:
    spec, (first, second) = analysis.spec, map(quoted, pair.features)
    message = (
        f"How {quoted(spec.target)} goes with {first} depends on {second}, but the model treats the two "
        f"separately. {_cost(pair.share)}"
    )
    joined = Fix(f"Add the interaction of {first} and {second}", spec.with_interaction(*pair.features))
    fixes, gist = (joined, *log_fix(analysis, spec.target)), f"the effect of {first} depends on {second}"
    return Finding("linearity", pair.status, message, fixes, Plot(View.INTERACTION, pair.features), gist=gist)


def _season(analysis: Analysis, cycle: _Pattern) -> Finding:
    name, period = cycle.features
    gist = f"{quoted(analysis.spec.target)} differs by the {period} of {quoted(name)}"
    fix = Fix(f"Add the {period} of {quoted(name)}", analysis.spec.with_feature(name, **{period: True}))
    message = f"{gist}, but the model follows only its trend. {_cost(cycle.share)}"
    return Finding("linearity", cycle.status, message, (fix,), Plot(View(period), (name,)), gist=gist)


def _curves(analysis: Analysis, name: str) -> Iterator[Fix]:
    """Yields every curve that can be fitted. Which is best is left to cross-validation on the training rows."""
    column = analysis.table[name]
    if column.kind is Kind.NUMBER:
        yield from log_fix(analysis, name)
    distinct = len(np.unique(column.numbers[analysis.in_sample.rows[sampled_places(analysis)]]))
    for kind in CURVES.values():
        yield from (
            Fix(each.label, each.spec, rival=each.rival) for each in kind.remedies(analysis.spec, name, distinct)
        )


def _seasons(analysis: Analysis, test: AddedVariableTest) -> dict[tuple[str, ...], Gain]:
    """Returns what each season would gain, by (feature, period)."""
    tried = dict(_season_gains(analysis, test))
    return {key: Gain(gain.share, gain.p * len(tried)) for key, gain in tried.items()}


def _season_gains(analysis: Analysis, test: AddedVariableTest) -> Iterator[tuple[tuple[str, ...], Gain]]:
    for feature in analysis.spec.features:
        column = analysis.table[feature.column]
        if column.kind is not Kind.DATE or feature.category:
            continue
        days = column.numbers[test.rows]
        for period, season in SEASONS.items():
            if not getattr(feature, period) and np.fmax.reduce(days) - np.fmin.reduce(days) >= season.fewest_days:
                codes = season.codes_of(column, test.rows)
                yield (column.name, period), test.gain(1.0 * (codes[:, None] == np.arange(len(season.names))))
