"""The model that says what a picture shows."""

import numpy as np

from core.data.yes_no import is_two_valued
from core.explore import trend
from core.explore.view import OTHERS, View
from core.spec import fields
from core.spec.reading import Kind
from core.spec.setting import Pair


def model_settings(view: View) -> tuple[Pair, ...]:
    """Returns them as a link has them: the colour is an interaction, a log axis a log, and a bend a smooth curve."""
    up, across, target = view.up, view.x, view.up.column.name
    colour, panels = (
        each if each and each.column not in (up.column, across.column) else None for each in (view.colour, view.panels)
    )
    features = {each.column.name: each for each in (across, colour, panels) if each}
    pairs = [("target", target), *(("feature", name) for name in features)]
    if up.levels:
        pairs.append(("yes", up.column.levels.labels[np.bincount(up.column.levels.codes[view.rows]).argmax()]))
    logged = (each.column for each in (up, across) if each.log and not view.dropped)
    pairs += [("log", column.name) for column in logged if not is_two_valued(column)]
    for name, each in features.items():
        if each.levels[-1:] == (OTHERS,):  # the levels that the picture pools
            pairs.append(("pool", fields.join(name, np.bincount(each.values)[:-1].min())))
    coded = (name for name, each in features.items() if each.levels and not each.banded)
    pairs += [("category", name) for name in coded if view.table[name].kind is Kind.NUMBER]
    if colour:
        pairs.append(("interact", fields.join(across.column.name, colour.column.name)))
    elif not (across.levels or up.levels) and trend.trend(across.positions, up.positions).bends:
        pairs.append(("spline", fields.join(across.column.name, min(3, len(np.unique(across.values[:5_000])) - 1))))
    return tuple(pairs)
