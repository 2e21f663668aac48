"""A forecast in words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from core.computed.sentences import divisions_by_zero
from core.data.table import as_date, label
from core.data.units import Measure, measure_of
from core.evaluate.coefficients import Coefficient
from core.explain.steps import round_step
from core.questions.forecast.backtest import MODEL, Backtest, naive_forecasts
from core.questions.forecast.components import trend, trend_span
from core.questions.forecast.ensemble import Band
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.outlook import Outlook
from core.questions.forecast.question import Aggregate, ForecastQuestion
from core.questions.forecast.seasons import seasons_of
from core.questions.forecast.series import MOST_PERIODS, built_on_target, input_columns
from core.questions.forecast.special_days import SpecialDays
from core.words import count, listing, number, percent, quoted, sentence_case, short, spoken, to_interval

ABOUT_THE_SAME = 0.03
_FAR = 0.5  # past the range seen, as a share of it
_TOO_FEW_HELD = 0.15  # how far the share inside the band may fall short


def amount(forecast: Forecast, estimate: float, low: float, high: float) -> str:
    """Returns 'about 18,400 (16,900 to 19,900)'."""
    middle, near, far = to_interval(high - low, estimate, low, high)
    measure = measure_of(forecast.table[forecast.spec.target]) if forecast.has_total else Measure("")
    return f"about {measure.amount(middle)}" + (f" ({measure.bound(near)} to {measure.bound(far)})" * (near != far))


def horizon(forecast: Forecast) -> str:
    ahead, period = forecast.horizon, forecast.period
    return f"the next {period.noun if ahead == 1 else period.counted(ahead)}"


def _asked(forecast: Forecast) -> str:
    if forecast.periods.combine is Aggregate.LAST:
        return f"Expected {forecast.target} at the end of {horizon(forecast)}"
    how = "Expected" if forecast.horizon == 1 else "Total" if forecast.adds_up else "Average"
    return f"{how} {forecast.target} over {horizon(forecast)}"


def answer(forecast: Forecast, band: Band, of: str = "") -> str:
    return f"{_asked(forecast)}{of}: {amount(forecast, *forecast.over_horizon(band))}."


def headline(forecast: Forecast) -> str:
    if not forecast.has_total:
        each = (f"{amount(forecast, *forecast.over_horizon(o.band))} for {o.group}" for o in forecast.largest_first)
        return f"{_asked(forecast)}: {listing(each, 4)}."
    return answer(forecast, forecast.band, f", for every {forecast.by} together" if forecast.outlooks[1:] else "")


def scope(forecast: Forecast) -> Iterator[str]:
    """Yields what the forecast rests on, and what was done to the rows to get there."""
    found, period, spec = forecast.periods, forecast.period, forecast.spec
    first, last = (period.name(int(place)) for place in forecast.ahead[[0, -1]])
    span = f"is for {first}" if forecast.horizon == 1 else f"runs from {first} to {last}"
    past = forecast.history.index
    yield (
        f"The forecast {span}, and rests on {period.counted(len(past))} since {period.name(int(past[0]))}. "
        f"Brackets and bands give the {100 * spec.confidence:g}% range."
    )
    if forecast.adds_up and forecast.horizon > 1 and forecast.has_total:
        usual = np.array(forecast.band.at(-1)) / forecast.horizon
        yield f"That total is about {to_interval(usual[2] - usual[1], usual[0])[0]} {period.one}."
        if (latest := forecast.history.iloc[-forecast.horizon :]).count() == forecast.horizon:
            before = to_interval(forecast.horizon * (usual[2] - usual[1]), latest.sum())[0]
            yield f"The last {period.counted(forecast.horizon)} came to {before}."
    if any(np.ptp(each.inputs.lengths[each.past :]) for each in forecast.outlooks):
        yield f"The {period.noun}s' unequal lengths are allowed for."
    if any((each.sizes[each.past :] == 0).any() for each in forecast.outlooks):
        yield f"{period.noun.capitalize()}s that have always been zero stay zero."
    if period.open and period.noun != "working day":
        yield f"Some {period.noun}s of the week never have a row, so they are skipped."
    if found.too_early:
        yield f"Only the last {period.counted(MOST_PERIODS)} are used."
    holes = sum(each.covered.holes for each in found.series) if found.grain == period else 0
    if (gaps := sum(int((~each.used[each.used.argmax() :]).sum()) for each in forecast.outlooks) - holes) > 0:
        yield f"For lack of a value, {period.counted(gaps)} {'is' if gaps == 1 else 'are'} not used."
    if found.blank:
        yield f"Left out for a missing value: {count(found.blank, 'row')}."
    if spec.left_out:
        yield f"Left out by hand: {count(len(spec.left_out), 'row')}."


def notes(forecast: Forecast) -> list[str]:
    """Returns what changes how the forecast reads."""
    period, spec, found = forecast.period, forecast.spec, []
    for place in forecast.periods.unfinished:
        fate = "is forecast, not learnt from" if place > forecast.periods.last else "is left out"
        found.append(f"The rows cover only part of {_part(forecast, place)}, so it {fate}.")
    if len(strays := forecast.periods.rows.strays):
        times = forecast.table[spec.time or ""].values
        named = listing((f"{label(times.iloc[row])} (row {row + 1:,})" for row in strays), 3)
        found.append(f"Left out as far from all other dates, and perhaps mistyped: {named}.")
    if young := [each for each in forecast.outlooks if each.borrowed]:
        found.append(
            f"{listing((quoted(each.group) for each in young), 4)} {'are' if young[1:] else 'is'} too young to show a "
            "season, so that of the others is used."
        )
    unfitted = Counter(season.name for each in forecast.outlooks for season in each.unfitted)
    for name, groups in unfitted.items():
        where = f" for {count(groups, 'group')}" if groups < len(forecast.outlooks) else ""
        found.append(
            f"No pattern within the {name} is fitted{where}: it takes two full {name}s to tell one from chance."
        )
    if guessed := list(dict.fromkeys(name for each in forecast.outlooks for name in each.given.unknown)):
        found.append(
            f"Where {listing(map(quoted, guessed))} {'have' if guessed[1:] else 'has'} no value for {period.one} "
            "ahead, one is guessed from its own past, and the band is wider for that."
        )
    found += list(_far_values(forecast))[:3]
    found += _unseen_events(forecast)
    if own := built_on_target(spec):
        found.append(f"{listing(map(quoted, own))} would need the target's future values, and is not used.")
    if forecast.too_short:
        found.append(f"There are too few {period.noun}s to forecast {listing(map(quoted, forecast.too_short))}.")
    if forecast.ended:
        found.append(
            f"The rows of {listing(map(quoted, forecast.ended))} stop well before the end, so there is no "
            "forecast for that."
        )
    found += divisions_by_zero(forecast.table, spec.with_sources(spec.columns))
    return found


def _far_values(forecast: Forecast) -> Iterator[str]:
    for each in forecast.outlooks:
        for name in input_columns(each.given.spec):
            past, ahead = each.given.frame[name].iloc[: each.past], each.given.frame[name].iloc[each.past :]
            if past.dtype.kind != "f":
                continue
            low, high = past.min(), past.max()
            # A column that climbs steadily, such as a counter, is expected to go on past its range.
            room = (high - low) * (_FAR + (forecast.horizon / each.past if past.is_monotonic_increasing else 0))
            if len(far := ahead[(ahead < low - room) | (ahead > high + room)]):
                when = forecast.period.name(int(far.index[0])) + (each.group and f" ({each.group})")
                yield (
                    f"{quoted(name)} is {short(far.iloc[0])} in {when}, far outside the {short(low)} to {short(high)} "
                    "seen so far. Nothing shows that its effect holds there."
                )


def _unseen_events(forecast: Forecast) -> list[str]:
    if not (events := ForecastQuestion.of(forecast.spec).events):
        return []
    ends = forecast.period.start(np.array([forecast.history.index[0], forecast.periods.last + 1]))
    first, end = (as_date(day).date() for day in ends)
    seen = {each.name for each in events if each.last >= first and each.first < end}
    if unseen := sorted({each.name for each in events} - seen):
        return [f"{listing(map(quoted, unseen))} has no past dates, so its effect is unknown; add some."]
    return []


def narrow_band(forecast: Forecast) -> list[str]:
    """Returns a warning if the band held far too little from earlier dates."""
    if not (tried := forecast.backtest) or tried.coverage >= forecast.spec.confidence - _TOO_FEW_HELD:
        return []
    return [f"The range is probably too narrow: in trials on the past, only {percent(tried.coverage)} fell inside it."]


def _part(forecast: Forecast, place: int) -> str:
    name = forecast.period.name(place)
    return f"the week of {name}" if forecast.period.noun == "week" else name


def verdict(tried: Backtest | None) -> str:
    if not tried:
        return "not tried"
    return "worse" if tried.gain < -ABOUT_THE_SAME else "about the same" if tried.gain < ABOUT_THE_SAME else "better"


def against_naive(forecast: Forecast, tried: Backtest | None) -> str:
    if not tried:
        return "The past is too short to try the forecast from earlier dates, so it has no score."
    tally = Counter(verdict(each.backtest) for each in forecast.outlooks)
    by_group = (
        f"Against its own best simple rule, the forecast did better for {tally['better']:,} of "
        f"{count(len(forecast.outlooks), 'group')}, and worse for {tally['worse'] or 'none'}."
    )
    if not forecast.has_total:
        return by_group
    ours, theirs = (spoken(tried.scores[name].rmse, 2 + (abs(tried.gain) < 0.1)) for name in (MODEL, tried.best_naive))
    rival, period = tried.best_naive[0].lower() + tried.best_naive[1:], forecast.period
    dates = count(tried.starts, "earlier date")
    outcome = {
        "better": f"The forecast's error is {percent(tried.gain)} smaller.",
        "about the same": "That simple rule does about as well.",
    }.get(verdict(tried)) or f"That simple rule did better.{_second_opinion(forecast, tried.best_naive)}"
    each = f"one {forecast.by} and {period.noun}" if forecast.outlooks[1:] else period.one
    return (
        f"Tried from {dates}, up to {period.counted(tried.horizon)} ahead, the forecast for {each} was typically "
        f"off by {ours}. Repeating {rival} was off by {theirs}. {outcome}"
    ) + (f" {by_group}" if forecast.outlooks[1:] else "")


def _second_opinion(forecast: Forecast, rule: str) -> str:
    """Returns what a simple rule gives in the headline's place."""
    seasons = list(seasons_of(forecast.period))
    found = [
        naive_forecasts(each.actual, [s for s in seasons if s.naive_lag <= each.past], forecast.horizon).get(rule)
        for each in forecast.outlooks
    ]
    if len(values := [own for own in found if own is not None]) < len(found):
        return ""
    by_aggregate = {
        Aggregate.SUM: np.sum(values),
        Aggregate.MEAN: np.mean(values),
        Aggregate.LAST: np.sum(values, 0)[-1],
    }
    value = by_aggregate[forecast.periods.combine]
    estimate, low, high = forecast.over_horizon(forecast.band)
    theirs, ours = to_interval(high - low, value, estimate)
    agrees = ", which agrees" if theirs == ours else ""
    return f" Take its answer as a second opinion: about {theirs} for {horizon(forecast)}{agrees}."


def backtest_details(forecast: Forecast, tried: Backtest) -> list[str]:
    level, short = f"{100 * forecast.spec.confidence:g}%", tried.horizon < forecast.horizon
    return [
        f"The {level} band held {percent(tried.coverage)} of what then happened.",
        "Each of those forecasts saw only the values before its date.",
        *([f"The past is too short to try the whole of {horizon(forecast)}."] if short else []),
    ]


def trend_sentence(forecast: Forecast, outlook: Outlook) -> str:
    period, found, steps = forecast.period, trend(outlook.estimates), trend_span(forecast.period, forecast.horizon)
    over = "the next year" if period.unit and abs(steps * period.days - 365) < 5 else horizon(forecast)
    parts = {"the season": outlook.seasons or outlook.borrowed, "the features": outlook.regressors}
    aside = listing(name for name, present in parts.items() if present)
    level = f"{forecast.target} now stands at about {to_interval(abs(found.now) / 10, found.now)[0]}"
    if forecast.adds_up:
        level += f" {period.one}"
    level = f"Leaving aside {aside}, {level}" if aside else f"Under its ups and downs, {level}"
    change = found.later - found.now
    if abs(change) <= (1e-9 if found.clear else 0.01) * abs(found.now):
        return f"{level}, with no clear trend from here.{_past_change(forecast, outlook)}"
    size = _relative(outlook, abs(change), found.now)
    move = f"{'rise' if change > 0 else 'fall'} by about {size} over {over}"
    return (
        f"{level}, and is set to {move}."
        if found.clear
        else f"{level}. It may {move}, but that is far from sure.{_past_change(forecast, outlook)}"
    )


def _past_change(forecast: Forecast, outlook: Outlook) -> str:
    """A rise or fall that the picture shows needs a word, if the forecast does not carry it on."""
    known = outlook.actual[outlook.used]
    span = max([len(known) // 10, 2, *(season.naive_lag for season in outlook.seasons)])
    first, last = known[:span], known[-span:]
    change = last.mean() - first.mean()
    if len(known) < 2 * span or abs(change) <= 3 * np.sqrt((first.var(ddof=1) + last.var(ddof=1)) / span):
        return ""
    size, periods = _relative(outlook, abs(change), first.mean()), forecast.period.counted(span)
    return f" The last {periods} were {size} {'above' if change > 0 else 'below'} the first {span:,}."


def holiday_sentences(forecast: Forecast, outlook: Outlook) -> list[str]:
    if not SpecialDays.of(forecast.spec):
        return []
    moves = [
        f"{name} {'adds' if effect > 0 else 'takes off'} {_relative(outlook, abs(effect), usual)}"
        for name, effect, usual in outlook.holidays.head(3).itertuples()
        if abs(effect) > 0.005 * abs(usual)
    ]
    if not moves:
        return ["No holiday or event makes a clear difference."]
    return [f"Against {forecast.period.one} without it, {listing(moves)}."]


def season_sentences(outlook: Outlook) -> Iterator[str]:
    for pattern in outlook.patterns:
        part, levels, usual = pattern.season.part, pattern.levels, pattern.levels.mean()
        if not pattern.clear:
            yield f"There is no clear pattern within the {pattern.season.name}."
            continue
        above, below = (_relative(outlook, gap, usual) for gap in (levels.max() - usual, usual - levels.min()))
        yield f"{levels.idxmax()} runs {above} above an ordinary {part}, and {levels.idxmin()} {below} below."


def _relative(outlook: Outlook, size: float, level: float) -> str:
    """A share of the level for amounts, and the target's own units for what can be below zero or barely moves."""
    share = size / level if outlook.floor == 0 and level > 0 else np.inf
    return percent(share, int(share < 0.02)) if 0.001 < share < 10 else number(size, 2)


def effect_sentence(forecast: Forecast, outlook: Outlook, coefficient: Coefficient) -> str:
    name, features = coefficient.term.name, coefficient.term.features
    is_level = outlook.regressors and features[0] in outlook.regressors.design.categories
    spread = abs(coefficient.standardized.value / (coefficient.raw.value or np.nan))
    step = round_step(spread) if not is_level and 0 < spread < np.inf else 1.0
    raw, measure = coefficient.raw.times(step), measure_of(forecast.table[name]) if name in features else Measure(name)
    if outlook.on_log:
        size, low, high = (f"{number(100 * np.expm1(min(value, 50)), 2)}%" for value in (raw.value, raw.low, raw.high))
    else:
        size, low, high = to_interval((raw.high - raw.low) / 2, raw.value, raw.low, raw.high)
    way = "more" if raw.value > 0 else "less"
    unclear = "" if raw.clear else ", but the data cannot tell that from zero"
    rise = f"A rise of {measure.change(short(step))} in {measure.name}"
    cause = f"{sentence_case(forecast.period.one)} with {name}" if is_level else rise
    return f"{cause} goes with {size.lstrip('−')} {way} {forecast.target}{unclear} ({low} to {high})."


def next_period(forecast: Forecast) -> str:
    return f"For the first {forecast.period.noun} alone, the forecast is {amount(forecast, *forecast.band.at(0))}."
