"""Part of the linearity check: a date's weekly or yearly pattern, which its trend cannot follow."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.checks.added_variable import AddedVariableTest, Gain
from core.design.terms import SEASONS
from core.spec.reading import Kind


def seasons(analysis: Analysis, test: AddedVariableTest) -> dict[tuple[str, ...], Gain]:
    """Returns what each season would gain, by (feature, period)."""
    tried = dict(_gains(analysis, test))
    return {key: Gain(gain.share, gain.p * len(tried)) for key, gain in tried.items()}


def _gains(analysis: Analysis, test: AddedVariableTest) -> Iterator[tuple[tuple[str, ...], Gain]]:
    for feature in analysis.spec.features:
        column = analysis.table[feature.column]
        if column.kind is not Kind.DATE or feature.category:
            continue
        days = column.numbers[test.rows]
        for period, season in SEASONS.items():
            if not getattr(feature, period) and np.fmax.reduce(days) - np.fmin.reduce(days) >= season.fewest_days:
                codes = season.codes_of(column, test.rows)
                yield (column.name, period), test.gain(1.0 * (codes[:, None] == np.arange(len(season.names))))
