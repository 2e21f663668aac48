"""Lags and the like for new rows, which look back into the model's own table."""

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.computed.table import computing, fault_of
from core.computed.timeline import Timeline
from core.data.table import Column, Table
from core.errors import FileError
from core.rows.periods import times_of


def looking_back(analysis: Analysis, new: Table, names: list[str]) -> list[Column]:
    """Returns these computed columns for `new`, which has the time and any group.

    A new row in a period that the table has already adds its values to that row's.
    """
    spec, table = analysis.spec, analysis.table
    timeline = Timeline.of(table, spec)
    roles = [name for name in (spec.time, spec.group) if name]
    read = [name for name in spec.with_sources([*names, *roles]) if name not in spec.over_time]
    frames = [table.frame(read).iloc[timeline.rows], new.frame(name for name in read if name in new)]
    stacked = Table.from_frame(pd.concat(frames))
    times = times_of(stacked[roles[0]])[0]
    keys = [
        np.where(np.isnan(times), np.nan, timeline.period.index(np.nan_to_num(times))),
        *(stacked[name].values for name in roles[1:]),
    ]
    periods = stacked.frame().groupby(keys)
    places = periods.ngroup().to_numpy(float)[len(timeline.rows) :]
    if pd.Series(places).dropna().duplicated().any():
        raise FileError(
            f"Two new rows fall in one {timeline.period.noun}, so their lags are unclear; keep one of each."
        )
    whole = Table.from_frame(periods.last())
    wanted = (each for each in spec.computed if each.name in spec.with_sources(names))
    merged = computing(whole, wanted, lambda: Timeline.of(whole, spec.but(filters=()), timeline.period))
    if fault := next(filter(None, (fault_of(merged[name]) for name in names)), ""):
        raise FileError(fault)
    return [Column(name, merged[name].values.reindex(places).reset_index(drop=True)) for name in names]
