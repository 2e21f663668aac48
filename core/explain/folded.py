"""The coefficients by feature: a smooth curve, or a pair with one, has a single row in place of its terms."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from core.analysis import Analysis
from core.design.moments import moments
from core.design.terms.numeric import Numeric
from core.evaluate.coefficients import Coefficient
from core.explain.averages import Averages
from core.fit.covariance import Estimate, estimates
from core.rows.sampling import sample

_MOST_ROWS = 2_000


def is_by_feature(analysis: Analysis) -> bool:
    """Returns whether the model has terms that mean little one by one."""
    return bool(analysis.model.prior) or any(number.is_smooth for number in analysis.design.numbers.values())


def folded_coefficients(analysis: Analysis) -> list[Coefficient]:
    if not is_by_feature(analysis):
        return list(analysis.coefficients)
    design, averages, rows = analysis.design, Averages(analysis), []
    smooth = {design.place(number): number for number in design.numbers.values() if number.is_smooth}
    for places, group in groupby(analysis.coefficients, lambda c: tuple(place for place, _ in c.term.parts)):
        own = list(group)
        if len(places) == 1 and places[0] in smooth:
            rows.append(_of_curve(analysis, averages, smooth[places[0]], own[0]))
        elif own[1:] and places[1:] and (analysis.model.prior or smooth.keys() & set(places)):
            part = analysis.parts[own[0].term.features]
            whole = Estimate(np.nan, p=part.p_value)
            rows.append(Coefficient(replace(own[0].term, name=f"{part.name} (pair)"), whole, whole, np.nan, None))
        elif own[1:] and analysis.model.prior and not any(each.raw.value for each in own):
            rows.append(replace(own[0], term=replace(own[0].term, name=f"{own[0].term.features[0]} (every level)")))
        else:
            rows += own
    return rows


def _of_curve(analysis: Analysis, averages: Averages, number: Numeric, first: Coefficient) -> Coefficient:
    """Its slope is that of the least-squares line through the curve."""
    in_sample = analysis.in_sample
    positions = number.positions(analysis.table, in_sample.rows[sample(len(in_sample.rows), _MOST_ROWS)])
    centred = positions - positions.mean()
    row = (centred @ averages.row({analysis.design.place(number): positions}) / (centred @ centred or np.nan))[None]
    (slope,) = estimates(row @ analysis.model.coefficients, row, analysis.covariance, analysis.spec.confidence)
    slope = replace(slope, p=analysis.parts[number.column,].p_value)
    _, spread = moments(
        number.positions(analysis.table, in_sample.rows), analysis.design.weights(analysis.table, in_sample.rows)
    )
    beta = slope.value * spread / in_sample.spread if in_sample.spread else np.nan
    return Coefficient(replace(first.term, name=f"{number.label} (curve)"), slope, slope.times(spread), beta, None)
