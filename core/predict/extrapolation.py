"""Whether a new row is like those that the model learnt from."""

from itertools import combinations

import numpy as np

from core.analysis import Analysis
from core.data.table import Table, as_date
from core.design.terms.category import Categorical
from core.design.terms.numeric import Numeric
from core.spec.reading import Kind
from core.words import short

_MOST_CATEGORIES = 12


class ExtrapolationCheck:
    def __init__(self, analysis: Analysis) -> None:
        table, in_sample, design = analysis.table, analysis.in_sample, analysis.design
        self.ranges: dict[Numeric, tuple[float, float, str]] = {}
        for name, number in design.numbers.items():
            values = number.actual(table, in_sample.rows)
            low, high = float(values.min()), float(values.max())
            dated = table[name].kind is Kind.DATE
            span = " to ".join(str(as_date(v).date()) if dated else short(v) for v in (low, high))
            self.ranges[number] = (low, high, f"{name} is outside the range seen ({span})")
        leverage = in_sample.leverage if in_sample.weights is None else in_sample.leverage / in_sample.weights
        # A level with one row has leverage 1 and would hide everything else.
        self.most_leverage = float(leverage[~in_sample.unit_leverage].max() if in_sample.dof else leverage.max())
        self.rare = [c for c in design.categoricals if (c.shares * len(in_sample.rows) < 1.5).any()]

        # Pairs of levels that never meet, though chance alone would have made them meet five times or more.
        self.unseen_pairs: list[tuple[Categorical, Categorical, np.ndarray]] = []
        self.categories = list(design.categories.values())
        plain = self.categories[:_MOST_CATEGORIES]
        codes = {category: category.positions(table, in_sample.rows) for category in plain}
        for a, b in combinations(plain, 2):
            shape = (len(a.levels), len(b.levels))
            met = np.bincount(codes[a] * shape[1] + codes[b], minlength=shape[0] * shape[1]).reshape(shape)
            self.unseen_pairs.append((a, b, (met == 0) & (np.outer(met.sum(1), met.sum(0)) >= 5 * met.sum())))

    def warnings(
        self, table: Table, rows: np.ndarray, leverage: np.ndarray, off_plane: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns why each row is an extrapolation, and its first feature that is out of range. Either may be empty."""
        unusual = leverage > self.most_leverage * (1 + 1e-6)
        for category in self.rare:
            codes = category.positions(table, rows)
            unusual &= category.shares[codes] > category.shares[category.shares > 0].min()
        unusual |= off_plane
        for a, b, never in self.unseen_pairs:
            unusual |= never[a.positions(table, rows), b.positions(table, rows)]
        phrases = np.where(unusual, "each value is in range, but this combination was not seen", "").astype(object)
        for category in self.categories:
            labels, codes = category.labels_of(column := table[category.column]), category.codes_of(column, rows)
            new = np.append(~np.isin(labels, category.choices()), False)[codes]
            phrases[new] = f"{category.column} has a level that the model never saw, which counts as a rare one"
        outside = np.full(len(rows), "", object)
        for number, (low, high, phrase) in reversed(self.ranges.items()):
            values = number.actual(table, rows)
            beyond = (values < low) | (values > high)
            phrases[beyond], outside[beyond] = phrase, number.column
        return phrases, outside
