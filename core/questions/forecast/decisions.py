"""What was decided on the way from rows to periods. Each decision is one line, with the other way beside it."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.questions.forecast.forecast import Forecast, modelled
from core.questions.forecast.question import Absent, Aggregate, ForecastQuestion, changing, combining_input
from core.questions.forecast.repeats import clocks_go_back
from core.questions.forecast.series import input_columns
from core.roles.columns import is_amount
from core.rows.periods import times_of
from core.spec.spec import Spec
from core.words import count, listing


@dataclass(frozen=True)
class Decision:
    sentence: str
    other_way: str  # as a button's label
    spec: Spec  # that takes it
    option: str  # that does the same on the command line


def decisions(forecast: Forecast) -> list[Decision]:
    return [each for kind in (_target, _inputs, _units, _repeats, _absences) for each in kind(forecast)]


def _target(forecast: Forecast) -> Iterator[Decision]:
    spec, name, noun = forecast.spec, forecast.target, forecast.period.noun
    rows = f"each {noun}'s rows and " if forecast.periods.combined else ""
    sentence, label, other = {
        Aggregate.SUM: (f"{name} is added up over {rows}the {noun}s ahead.", "Average it", Aggregate.MEAN),
        Aggregate.MEAN: (f"{name} is averaged over {rows}the {noun}s ahead.", "Add it up", Aggregate.SUM),
        Aggregate.LAST: (f"{name} is a balance, so each {noun} has its last value.", "Add it up", Aggregate.SUM),
    }[forecast.periods.combine]
    yield Decision(sentence, label, changing(spec, combine=other), f"--combine {other}")


def _inputs(forecast: Forecast) -> Iterator[Decision]:
    spec = forecast.spec
    for name in input_columns(modelled(spec)) if forecast.periods.combined else ():
        if is_amount(forecast.table[name]):
            added = name in forecast.periods.flows
            yield Decision(
                f"{name} is {'added up' if added else 'averaged'} within each {forecast.period.noun}.",
                "Average it" if added else "Add it up",
                combining_input(spec, name, other := "mean" if added else "sum"),
                f"--combine-feature {name}={other}",
            )


def _units(forecast: Forecast) -> Iterator[Decision]:
    spec = forecast.spec
    if unit := forecast.periods.rows.groups.unit:
        sentence = f"Each {unit} gets its own forecast, since amounts in different ones cannot be added."
        yield Decision(sentence, "They are all in one", changing(spec, one_unit=True), "--one-unit")
    elif ForecastQuestion.of(spec).one_unit:
        sentence = f"{forecast.target} is taken to be in one currency or unit."
        yield Decision(sentence, "Keep them apart", changing(spec, one_unit=False), "leaving out --one-unit")


def _repeats(forecast: Forecast) -> Iterator[Decision]:
    spec, table, repeats = forecast.spec, forecast.table, forecast.periods.rows.repeats
    if not len(repeats):
        return
    if ForecastQuestion.of(spec).keep_repeats:
        sentence = f"Rows that stand twice both count ({len(repeats):,})."
        yield Decision(sentence, "Count them once", changing(spec, keep_repeats=False), "leaving out --keep-repeats")
        return
    times, dated = times_of(table[spec.time or ""])
    numbers = listing(map(str, table.row_numbers(repeats)), 4)
    sentence = f"Rows that stand twice, as when exports overlap, count once: {count(len(repeats), 'row')} ({numbers})."
    if dated and clocks_go_back(times[repeats]):
        sentence = "The hour that stands twice when the clocks go back counts once."
    yield Decision(sentence, "Count both", changing(spec, keep_repeats=True), "--keep-repeats")


def _absences(forecast: Forecast) -> Iterator[Decision]:
    spec, grain = forecast.spec, forecast.periods.grain
    zeroed = sum(each.covered.zeroed for each in forecast.periods.series)
    holes = sum(each.covered.holes for each in forecast.periods.series)
    if zeroed:
        sentence = f"With no row at all, {grain.counted(zeroed)} {'counts' if zeroed == 1 else 'count'} as zero."
        yield Decision(sentence, "They are unknown", changing(spec, absent=Absent.GAP), "--absent gap")
    if holes:
        sentence = f"With no row at all, {grain.counted(holes)} {'is' if holes == 1 else 'are'} taken as unknown."
        yield Decision(sentence, "They are zero", changing(spec, absent=Absent.ZERO), "--absent zero")
