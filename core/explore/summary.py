"""The figures behind a picture, group by group, over all its rows and all its levels."""

import numpy as np
import pandas as pd

from core.data.level_order import reading_order
from core.explore.view import NO_VALUE, Variable, View

_BANDS = 5
_FIGURES = {
    "size": "Count",
    "mean": "Mean",
    "median": "Median",
    "std": "Standard deviation",
    "min": "Least",
    "max": "Greatest",
}


def summary(view: View) -> pd.DataFrame:
    """With no category in the picture, the groups are fifths of the number across."""
    groups = [each for each in (view.up, view.across, view.colour, view.panels) if each and each.levels]
    if not groups and view.across and len(view.rows):
        groups = [view.across.as_levels(_BANDS)]
    keys = {each.column.name: _labels(view, each) for each in groups} or {
        "Rows": pd.Categorical(["All"] * len(view.rows))
    }
    grouped = pd.Series(view.up.values).groupby(
        [pd.Series(own, name=f"{name} ") for name, own in keys.items()], observed=True
    )
    figures = ["size"] if view.up.levels else ["size", "mean"] if view.up.yes else list(_FIGURES)
    frame = grouped.agg(figures).rename(columns=_FIGURES | ({"mean": f"Share {view.up.yes}"} if view.up.yes else {}))
    frame = frame.reset_index().astype({f"{name} ": "str" for name in keys})
    return frame.rename(columns={f"{name} ": name for name in keys if name not in frame})


def _labels(view: View, variable: Variable) -> pd.Categorical:
    """The levels that the picture pools stand apart here."""
    if variable.banded:
        return pd.Categorical.from_codes(variable.values, pd.Index(variable.levels))
    levels = variable.column.levels
    labels = pd.Index([*levels.labels, f"{NO_VALUE}\u2060"])
    found = pd.Categorical.from_codes(np.mod(levels.codes[view.rows], len(labels)), labels)
    return found.reorder_categories(labels[np.append(reading_order(levels.labels.tolist()), -1)])
