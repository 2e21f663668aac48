"""Whether a new row is like those that the model learnt from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.analysis import Analysis
from core.data.table import Table, as_date
from core.design.terms.category import Categorical
from core.design.terms.numeric import Numeric
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import short

_MOST_CATEGORIES = 12
_BANDS, _CLOSE, _MOST_PAIRS = 5, 0.85, 20  # of a number; the correlation of two numbers' bands; the closest pairs
_FEWEST_ROWS, _MOST_ROWS, _HARDLY = 500, 20_000, 0.005  # the last is a share of what chance would put in two bands


def blanks(size: int) -> np.ndarray:
    """Returns an array of empty texts, several times faster than `np.full` does."""
    return np.array([""], object).repeat(size)


@dataclass(frozen=True, eq=False)
class _Banded:
    number: Numeric
    cuts: np.ndarray

    def bands(self, table: Table, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.cuts, self.number.actual(table, rows))


def _rarely_together(analysis: Analysis) -> Iterator[tuple[_Banded, _Banded, np.ndarray]]:
    """Yields two numbers that move closely together, and a mask of the pairs of their fifths that hardly ever meet.

    Leverage misses those where a few mistyped rows lie further out still.
    """
    table, rows = analysis.table, analysis.in_sample.rows[sample(len(analysis.in_sample.rows), _MOST_ROWS)]
    if len(rows) < _FEWEST_ROWS or len(analysis.design.numbers) < 2:
        return
    shares = np.arange(1, _BANDS) / _BANDS
    numbers = [
        _Banded(each, np.quantile(each.actual(table, rows), shares)) for each in analysis.design.numbers.values()
    ]
    bands = np.array([each.bands(table, rows) for each in numbers])
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant is close to nothing
        closeness = np.triu(np.nan_to_num(np.abs(np.corrcoef(bands))), 1)
    for a, b in sorted(np.argwhere(closeness > _CLOSE), key=lambda pair: -closeness[*pair])[:_MOST_PAIRS]:
        met, by_chance = _meetings(bands[a], bands[b], (_BANDS, _BANDS))
        yield numbers[a], numbers[b], met < _HARDLY * by_chance


def _meetings(a: np.ndarray, b: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Returns how often each pair of codes occurs, and how often it would by chance."""
    met = np.bincount(a * shape[1] + b, minlength=shape[0] * shape[1]).reshape(shape)
    return met, np.outer(met.sum(1), met.sum(0)) / met.sum()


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
            met, by_chance = _meetings(codes[a], codes[b], (len(a.levels), len(b.levels)))
            self.unseen_pairs.append((a, b, (met == 0) & (by_chance >= 5)))
        self.rare_pairs = list(_rarely_together(analysis))

    def warnings(
        self, table: Table, rows: np.ndarray, leverage: np.ndarray, off_plane: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns why each row is an extrapolation, and its first feature that is out of range. Either may be empty."""
        unusual = leverage > self.most_leverage * (1 + 1e-6)
        for category in self.rare:
            codes = category.positions(table, rows)
            unusual &= category.shares[codes] > category.shares[category.shares > 0].min()
        unusual |= off_plane
        phrases = blanks(len(rows))
        phrases[unusual] = "each value is in range, but this combination was not seen"
        for a, b, never in reversed(self.unseen_pairs):
            phrases[never[a.positions(table, rows), b.positions(table, rows)]] = (
                f"no row has this {a.column} together with this {b.column}"
            )
        for one, other, rare in reversed(self.rare_pairs):
            phrases[rare[one.bands(table, rows), other.bands(table, rows)]] = (
                f"{one.number.column} and {other.number.column} go together, and rarely have two such values"
            )
        for category in self.categories:
            labels, codes = category.labels_of(column := table[category.column]), category.codes_of(column, rows)
            new = np.append(~np.isin(labels, category.choices()), False)[codes]
            phrases[new] = f"{category.column} has a level that the model never saw, which counts as a rare one"
        outside = blanks(len(rows))
        for number, (low, high, phrase) in reversed(self.ranges.items()):
            values = number.actual(table, rows)
            beyond = (values < low) | (values > high)
            phrases[beyond], outside[beyond] = phrase, number.column
        return phrases, outside
