"""Can the forecast be trusted? The findings of the Diagnostics page, when the question is a forecast."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core import limits
from core.checks.finding import Finding, Fix, Status, Threat
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.question import changing
from core.questions.forecast.sentences import ABOUT_THE_SAME, against_naive, horizon, narrow_band
from core.words import listing, percent

_MUCH_WORSE = 0.25
_UNUSUAL, _MOST_UNUSUAL = 4.0, 6  # in standard deviations; periods
_UNTRIED = "The past is too short to try forecasts from earlier dates."
_FORECAST, _BAND = Threat("the forecast", True), Threat("the band, which may be too narrow", False)


def forecast_findings(forecast: Forecast) -> tuple[Finding, ...]:
    """Returns every check's finding, worst first."""
    found = (check(forecast) for check in (naive, band, unusual, reach))
    return tuple(sorted(found, key=lambda finding: finding.shown.rank))


def naive(forecast: Forecast) -> Finding:
    if not (tried := forecast.backtest):
        return Finding("naive", Status.NOT_APPLICABLE, _UNTRIED)
    message = against_naive(forecast, tried)
    gain = tried.gain if forecast.has_total else np.mean([o.backtest.gain for o in forecast.outlooks if o.backtest])
    if gain >= -ABOUT_THE_SAME:
        return Finding("naive", Status.OK, message)
    status = Status.PROBLEM if gain < -_MUCH_WORSE else Status.CAUTION
    fix = Fix("Forecast without the features", forecast.spec.with_features(()), "They may add only noise.")
    gist = "a simple rule would have forecast the past better"
    return Finding("naive", status, message, (fix,) if forecast.spec.features else (), gist=gist, threat=_FORECAST)


def band(forecast: Forecast) -> Finding:
    if not (tried := forecast.backtest):
        return Finding("band", Status.NOT_APPLICABLE, _UNTRIED)
    level = forecast.spec.confidence
    message = f"From earlier dates, the {100 * level:g}% band held {percent(tried.coverage)} of what then happened."
    if not narrow_band(forecast):
        return Finding("band", Status.OK, message)
    message += " The series has lately moved more than its earlier past suggested, and may do so again."
    return Finding("band", Status.CAUTION, message, gist="the range is probably too narrow", threat=_BAND)


def _surprises(forecast: Forecast) -> Iterator[tuple[float, str, int]]:
    """Yields the size, the group and the number of each period that was far from what the one before suggested."""
    for each in forecast.outlooks:
        errors = pd.Series(each.errors, each.index[: each.past]).dropna()
        far = errors.abs() > _UNUSUAL
        # The period after a one-off is surprising only because of it.
        for place, error in errors[far & ~far.shift(fill_value=False)].items():
            yield abs(error), each.group, int(place)


def unusual(forecast: Forecast) -> Finding:
    period, places, spec = forecast.period, forecast.periods.places, forecast.spec
    if not (found := sorted(_surprises(forecast), reverse=True)[:_MOST_UNUSUAL]):
        return Finding("unusual", Status.OK, f"No {period.noun} was far from what those before it suggested.")
    names = [period.name(place) + (group and f" ({group})") for _, group, place in found]
    labels = forecast.periods.rows.groups.labels
    wanted = [(labels.get_loc(group), place) for _, group, place in found]
    rows = places.index[pd.MultiIndex.from_frame(places).isin(wanted)]
    message = (
        f"{listing(names)} {'were' if names[1:] else 'was'} far from what came before. A one-off, such as a strike or "
        f"a typing slip, widens the band and can bend the forecast; leave it out. A lasting change should stay in."
    )
    if latest := any(place == forecast.periods.last for _, _, place in found):
        message += f" If the last {period.noun} is not complete yet, leave it out too."
    fixes: tuple[Fix, ...] = ()
    if 0 < len(rows) <= limits.MAX_LEFT_OUT - len(spec.left_out):
        label = f"Leave out {names[0] if len(names) == 1 else f'these {period.counted(len(names))}'}"
        fixes = (Fix(label, spec.leaving_out(rows), "The model then treats it as a gap."),)
    status = Status.PROBLEM if latest else Status.CAUTION
    return Finding("unusual", status, message, fixes, gist=f"{names[0]} is unusual", threat=_FORECAST)


def reach(forecast: Forecast) -> Finding:
    past = int(np.median([each.used.sum() for each in forecast.outlooks]))
    if forecast.horizon <= past / 2:
        return Finding("reach", Status.OK, "The past is at least twice as long as the forecast.")
    message = f"It takes more than {forecast.period.counted(past)} of past to say much of {horizon(forecast)}."
    shorter = changing(forecast.spec, ahead=past // 2)
    fix = Fix(f"Forecast {forecast.period.counted(past // 2)}", shorter, "The past can speak for that many.")
    return Finding(
        "reach", Status.CAUTION, message, (fix,), gist="the forecast is long for so short a past", threat=_BAND
    )
