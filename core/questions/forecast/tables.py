"""A forecast's tables: at full precision for files, and as rounded text."""

import numpy as np
import pandas as pd

from core.explain.tables import SCORE_TIPS, interval_text, score_texts
from core.questions.forecast.backtest import MODEL, Backtest
from core.questions.forecast.forecast import Forecast
from core.questions.forecast.sentences import verdict
from core.questions.forecast.series import input_columns
from core.words import number, p_value, readable, to_interval


def ahead(forecast: Forecast) -> pd.DataFrame:
    """Returns the `time`, `group`, `estimate`, `low` and `high` of each period ahead, a group at a time."""
    times = forecast.period.stamps(forecast.ahead)
    frames = (
        pd.DataFrame({"time": times, "group": each.group if forecast.by else None}).assign(
            **{name: values[:-1] for name, values in vars(each.band).items()}
        )
        for each in forecast.outlooks
    )
    return pd.concat(frames, ignore_index=True)


def input_values(forecast: Forecast) -> pd.DataFrame:
    """Returns the value of each input that the forecast used, in the order of `ahead`."""
    names = input_columns(forecast.outlooks[0].inputs.spec)
    frames = (each.inputs.table().frame(names).reindex(range(each.past, len(each.index))) for each in forecast.outlooks)
    return pd.concat(frames, ignore_index=True)


def for_download(forecast: Forecast) -> pd.DataFrame:
    """Returns `ahead` under the user's own names, with the inputs."""
    spec, frame, level = forecast.spec, ahead(forecast), f"{100 * forecast.spec.confidence:g}%"
    names = [spec.time, forecast.by, f"forecast of {forecast.target}", f"low ({level})", f"high ({level})"]
    frame = frame.set_axis(names, axis=1).iloc[:, [place for place, name in enumerate(names) if name]]
    return pd.concat([frame, input_values(forecast)], axis=1)


def past(forecast: Forecast) -> pd.DataFrame:
    """Returns each past period as the model saw it, with the latest forecast of it from an earlier date."""
    spec, frames = forecast.spec, []
    for each in forecast.outlooks:
        index, trials = (
            each.index[: each.past],
            each.backtest.trials.groupby("place")[MODEL].last() if each.backtest else None,
        )
        own = each.inputs.table().frame([spec.target, *each.inputs.spec.feature_names]).iloc[: each.past]
        front = {spec.time: forecast.period.stamps(index)} | ({forecast.by: each.group} if forecast.by else {})
        tried = pd.Series(
            np.nan if trials is None else trials.reindex(index).to_numpy(),
            own.index,
            name="forecast from an earlier date",
        )
        frames.append(pd.concat([pd.DataFrame(front), own, tried], axis=1))
    return pd.concat(frames, ignore_index=True)


def period_rows(forecast: Forecast) -> pd.DataFrame:
    """Of all groups together, if they have a total."""
    bands = {"": forecast.band} if forecast.has_total else {f"{o.group}: ": o.band for o in forecast.outlooks}
    names, rows = list(map(forecast.period.name, forecast.ahead.tolist())), []
    for group, band in bands.items():
        widths = (band.high - band.low)[:-1]
        width = float(widths[widths > 0].min(initial=np.inf))
        rows += [(group + name, *to_interval(width, *band.at(place))) for place, name in enumerate(names)]
    return pd.DataFrame(rows, columns=[forecast.period.noun.capitalize(), "Forecast", "Low", "High"])


def group_rows(forecast: Forecast) -> pd.DataFrame:
    """Returns each group's answer, and how it did against the best of the simple rules that its past allows."""
    rows = []
    for each in forecast.largest_first:
        tried = each.backtest
        errors = [tried.scores[name].rmse for name in (MODEL, tried.best_naive)] if tried else [np.nan, np.nan]
        numbers = readable([*forecast.over_horizon(each.band), *errors])
        rows.append((each.group, *numbers, tried.best_naive if tried else "", verdict(tried)))
    headings = ["Forecast", "Low", "High", "Typical miss", "The rule's miss", "Best simple rule", "The forecast did"]
    return pd.DataFrame(rows, columns=["Group", *headings])


def score_rows(tried: Backtest) -> pd.DataFrame:
    rows = [{"From earlier dates": name, **score_texts(scores)} for name, scores in tried.scores.items()]
    return pd.DataFrame(rows).drop(columns=list(SCORE_TIPS)[1:3])


def coefficient_rows(forecast: Forecast) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Term": (each.group and f"{each.group}: ") + c.term.name + (" (on the log)" if each.on_log else ""),
            "Raw": "dropped" if c.repeats is not None else number(c.raw.value, 4),
            "Raw interval": interval_text(c.raw),
            "p-value": p_value(c.raw.p),
            "Standardized": number(c.standardized.value, 4),
            "Standardized interval": interval_text(c.standardized),
        }
        for each in forecast.outlooks
        for c in each.coefficients
    )
