"""Whether a new row is like those that the model learnt from."""

from itertools import combinations

import numpy as np

from core.analysis import Analysis
from core.data.table import Table, as_date
from core.design.inputs import Aspect, Category, Number
from core.spec.reading import Kind
from core.words import short

_MOST_CATEGORIES = 12


class ExtrapolationCheck:
    def __init__(self, analysis: Analysis) -> None:
        table, in_sample, design = analysis.table, analysis.in_sample, analysis.design
        self.ranges: dict[Number, tuple[float, float, str]] = {}
        for source in design.inputs:
            if isinstance(source, Number):
                values = source.own(table, in_sample.rows)
                low, high = float(values.min()), float(values.max())
                dated = table[source.column].kind is Kind.DATE
                span = " to ".join(str(as_date(v).date()) if dated else short(v) for v in (low, high))
                self.ranges[source] = (low, high, f"{source.column} is outside the range seen ({span})")
        leverage = in_sample.leverage if in_sample.weights is None else in_sample.leverage / in_sample.weights
        # A level with one row has leverage 1 and would hide everything else.
        self.most_leverage = float(leverage[~in_sample.unit_leverage].max() if in_sample.dof else leverage.max())
        self.rare = [c for c in design.categories if (c.shares * len(in_sample.rows) < 1.5).any()]

        # Pairs of levels that never meet, though chance alone would have made them meet five times or more.
        self.strangers: list[tuple[Category, Category, np.ndarray]] = []
        plain = [c for c in design.categories if c.aspect is Aspect.LEVEL][:_MOST_CATEGORIES]
        codes = {category: category.codes(table, in_sample.rows) for category in plain}
        for a, b in combinations(plain, 2):
            shape = (len(a.levels), len(b.levels))
            met = np.bincount(codes[a] * shape[1] + codes[b], minlength=shape[0] * shape[1]).reshape(shape)
            self.strangers.append((a, b, (met == 0) & (np.outer(met.sum(1), met.sum(0)) >= 5 * met.sum())))

    def warnings(self, table: Table, rows: np.ndarray, leverage: np.ndarray, off_plane: np.ndarray) -> np.ndarray:
        """A phrase for each row that is an extrapolation, and an empty one for the others."""
        unusual = leverage > self.most_leverage * (1 + 1e-6)
        for category in self.rare:
            codes = category.codes(table, rows)
            unusual &= category.shares[codes] > category.shares[category.shares > 0].min()
        unusual |= off_plane
        for a, b, never in self.strangers:
            unusual |= never[a.codes(table, rows), b.codes(table, rows)]
        phrases = np.where(unusual, "each value is in range, but this combination was not seen", "").astype(object)
        for source, (low, high, phrase) in reversed(self.ranges.items()):
            values = source.own(table, rows)
            phrases[(values < low) | (values > high)] = phrase
        return phrases
