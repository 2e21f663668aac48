"""The best settings in words."""

from collections.abc import Iterator

from core.data.units import measure_of
from core.explain.amounts import target_measure
from core.predict.best import Best
from core.predict.sentences import cautions, one_prediction
from core.roles.roles import runs_were_set
from core.spec.goal import HIGHEST
from core.words import listing, short, spoken, to_interval


def _shown(best: Best, name: str, low: float, high: float) -> list[str]:
    """Returns the ends of a number's leeway, rounded, but never so that they leave out its best setting."""
    field, setting = next(field for field in best.space.numbers if field.column == name), float(best.settings[name])
    texts = to_interval((field.high - field.low) / 4, low, high)
    low, high = (float(text.replace(",", "").replace("−", "-")) for text in texts)
    return [short(end, 4 if end == setting else 9) for end in (min(low, setting), max(high, setting))]


def _settings(best: Best, names: list[str]) -> str:
    numbers, settings = {field.column for field in best.space.numbers}, best.settings

    def shown(name: str) -> str:
        measure = measure_of(best.space.analysis.table[name])
        return (
            f"{measure.name} {measure.amount(short(float(settings[name]), 4)) if name in numbers else settings[name]}"
        )

    return listing(map(shown, names), len(names) + 1)


def headline(best: Best) -> str:
    target, goal = best.space.analysis.design.target, best.goal
    what = f"the chance of {target.name}" if target.family.predicts_chance else target.name
    settings = _settings(best, [field.column for field in best.space.free_fields()])
    if goal.value is None:
        opening = f"The {'highest' if goal.aim == HIGHEST else 'lowest'} {what.removeprefix('the ')} is expected"
    elif best.reached:
        opening = f"One way to bring {what} to {short(goal.value)} is"
    else:
        opening = f"No settings among the data bring {what} to {short(goal.value)}. The nearest is"
    return f"{opening} at {settings}."


def details(best: Best) -> Iterator[str]:
    analysis, free = best.space.analysis, [field.column for field in best.space.free_fields()]
    yield one_prediction(analysis, best.prediction, "There")[0]
    if fixed := [name for name in best.settings if name not in free]:
        yield f"That is with {_settings(best, fixed)}."
    if idle := _of_no_clear_use(best, free):
        yield f"The data show no clear effect of {listing(idle, 8, 'or')}, so other settings of those may do as well."
    if onward := {name: higher for name, higher in best.onward.items() if name not in idle}:
        ways = listing(f"{'higher' if higher else 'lower'} {name}" for name, higher in onward.items())
        yield f"This combination is at the edge of the data, and the model points further: try {ways} next."
    leeway = {name: ends for name, ends in best.leeway.items() if name not in idle}
    if leeway and not best.reached:
        amount = target_measure(analysis).change(spoken(best.allowance, 2))
        if analysis.design.target.two_valued:
            amount = f"{spoken(100 * best.allowance, 2)} points"
        ranges = (f"{name} between {' and '.join(_shown(best, name, *ends))}" for name, ends in leeway.items())
        yield f"Any one setting can move, at a cost of at most {amount}: {'; '.join(list(ranges)[:8])}."


def _of_no_clear_use(best: Best, free: list[str]) -> list[str]:
    """Returns the features of which no part, alone or in a pair, can be told from zero."""
    analysis = best.space.analysis
    if not analysis.covariance:
        return []
    parts = (part for part in analysis.parts.values() if part.effective_terms)
    useful = {name for part in parts if not part.p_value > 1 - analysis.spec.confidence for name in part.features}
    return [name for name in free if name in analysis.spec.feature_names and name not in useful]


def caveats(best: Best) -> list[str]:
    analysis = best.space.analysis
    if runs_were_set(analysis.table, analysis.spec):
        return [*cautions(analysis, best.prediction), "Confirm it with a run at these settings."]
    return [
        *cautions(analysis, best.prediction),
        "If these data were only observed, setting a value yourself may not do what the model shows.",
    ]


def in_words(best: Best) -> list[str]:
    return [headline(best), *details(best), *caveats(best)]
