"""The pictures of a forecast. `group` is one group's name, or `None` for all of them together."""

from __future__ import annotations

import numpy as np
import pandas as pd

from core.charts import base
from core.charts.altair import alt
from core.data.table import SECONDS_A_DAY
from core.questions.forecast.backtest import MODEL
from core.questions.forecast.components import trend, trend_span
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.model import FEATURES, TREND

_HORIZONS_SHOWN, _LEAST_SHOWN = 8, 60
_SMALL, _MOST_HOLIDAYS = 200, 8


def _on_time(forecast: Forecast, index: np.ndarray, **values: object) -> alt.Chart:
    period, name = forecast.period, forecast.spec.time or ""
    times = period.time(np.asarray(index))
    frame = pd.DataFrame({"x": times * 1000 * SECONDS_A_DAY if period.unit else times, **values})
    when = alt.Tooltip(
        "x:T", title="When", formatType="utc", format="%e %b %Y" + (" %H:%M" if period.unit == "h" else "")
    )
    x = base.date_x("x", name) if period.unit else base.x("x", name, times, nice=False)
    return base.on(frame).encode(x, tooltip=[when if period.unit else base.tip("x", name), base.tip("y", "Value")])


def _past(forecast: Forecast, group: str | None) -> pd.Series:
    """Only so much is drawn that the forecast can still be made out."""
    past = forecast.history
    if group is not None:
        past = pd.Series((own := forecast.of(group)).actual, own.index[: own.past])
    return past.iloc[-max(_LEAST_SHOWN, min(_HORIZONS_SHOWN * forecast.horizon, 1_100)) :]


def _line(forecast: Forecast, values: pd.Series, colour: str, **mark: object) -> alt.Chart:
    point = {"color": colour, "size": 22, "opacity": 1 if len(values) <= _LEAST_SHOWN else 0}
    chart = _on_time(forecast, values.index.to_numpy(), y=values.to_numpy())
    style = {"color": colour, "strokeWidth": 2 if len(values) < 200 else 1, "point": point} | mark
    return chart.mark_line(**style).encode(base.y("y", forecast.target))  # type: ignore[arg-type]


def past_and_forecast(forecast: Forecast, group: str | None = None) -> base.Chart:
    band = forecast.band if group is None else forecast.of(group).band
    ahead = _on_time(forecast, forecast.ahead, y=band.estimate[:-1], low=band.low[:-1], high=band.high[:-1])
    spread = (
        ahead.mark_area(color=base.ORANGE, opacity=0.22) if forecast.horizon > 1 else ahead.mark_rule(color=base.ORANGE)
    )
    layers = [
        spread.encode(base.y("low", forecast.target), y2="high:Q"),
        _line(forecast, _past(forecast, group), base.BLUE),
        _line(forecast, pd.Series(band.estimate[:-1], forecast.ahead), base.ORANGE),
    ]
    return alt.LayerChart(layer=layers).properties(height=base.HEIGHT - 50 * (group is not None))


def from_earlier_dates(forecast: Forecast) -> base.Chart:
    """The forecasts that were tried on the largest group, over what then happened."""
    own = forecast.largest
    assert own.backtest
    trials = own.backtest.trials
    actual = pd.Series(own.actual, own.index[: own.past]).loc[trials["start"].min() - own.backtest.horizon - 1 :]
    tried = _on_time(forecast, trials["place"].to_numpy(), y=trials[MODEL].to_numpy(), start=trials["start"].to_numpy())
    marks = tried.mark_line(
        color=base.ORANGE, strokeWidth=1.5, opacity=0.7, point=own.backtest.horizon == 1 and {"color": base.ORANGE}
    )
    layers = [_line(forecast, actual, base.BLUE), marks.encode(base.y("y", forecast.target), detail="start:N")]
    return alt.LayerChart(layer=layers).properties(height=base.HEIGHT - 50)


def surprises(forecast: Forecast) -> base.Chart:
    """Each period's error from the one before, in the group where it is largest."""
    errors = forecast.errors
    worst = errors.max(axis=1).where(errors.max(axis=1) > -errors.min(axis=1), errors.min(axis=1)).dropna()
    points = _on_time(forecast, worst.index.to_numpy(), y=worst.to_numpy()).mark_point(
        filled=True, color=base.BLUE, size=24
    )
    return (points.encode(base.y("y", "Miss, in standard deviations")) + base.zero_rule("y")).properties(
        height=base.HEIGHT - 50
    )


def _part(forecast: Forecast, name: str) -> pd.Series:
    parts = forecast.outlooks[0].parts
    assert parts is not None
    return parts[name]


def trend_line(forecast: Forecast) -> base.Chart:
    (only,) = forecast.outlooks
    past = _part(forecast, TREND).loc[: forecast.periods.last]
    found, span = trend(only.estimates), trend_span(forecast.period, forecast.horizon)
    ahead = pd.Series([found.now, found.later], forecast.periods.last + 1 + np.array([0, span]))
    layers = [_line(forecast, past, base.BLUE, point=False), _line(forecast, ahead, base.ORANGE, point=False)]
    return alt.LayerChart(layer=layers).properties(height=_SMALL)


def feature_part(forecast: Forecast) -> base.Chart:
    added = _part(forecast, FEATURES).loc[forecast.ahead]
    return (_line(forecast, added, base.ORANGE) + base.zero_rule("y")).properties(height=_SMALL)


def holiday_bars(forecast: Forecast) -> base.Chart:
    effects = forecast.outlooks[0].holidays["effect"].head(_MOST_HOLIDAYS)
    bars = base.on(pd.DataFrame({"name": effects.index, "x": effects.to_numpy()})).mark_bar(color=base.BLUE)
    x = base.x("x", f"Against {forecast.period.one} without it", zero=True)
    tips = [alt.Tooltip("name:N", title="When"), base.tip("x", "Difference")]
    return bars.encode(x, base.names_y("name"), tooltip=tips).properties(height=max(_SMALL, 70 + 20 * len(effects)))


def season_bars(forecast: Forecast, place: int) -> base.Chart:
    pattern = forecast.outlooks[0].patterns[place]
    gaps = pattern.levels - pattern.levels.mean()
    frame = pd.DataFrame(
        {"name": gaps.index if pattern.season.part == "hour" else gaps.index.str[:3], "y": gaps.to_numpy()}
    )
    x = alt.X(
        "name:N", title=None, sort=base.AS_GIVEN, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=3)
    )
    bars = base.on(frame).mark_bar(color=base.BLUE)
    y = base.y("y", f"Against an ordinary {pattern.season.part}", zero=True)
    return bars.encode(x, y, tooltip=[alt.Tooltip("name:N", title="When"), base.tip("y", "Difference")]).properties(
        height=_SMALL
    )
