"""The arithmetic of totals: which rows add up others, too closely for it to be chance.

Every test here estimates the chance that an ordinary row would fit as well. That is roughly the cell's error over its
size, multiplied over the columns that fit, and by the number of sums that were tried.
"""

from collections.abc import Iterable
from functools import cache
from itertools import islice, product
from math import comb
from typing import NamedTuple

import numpy as np

SLIP = 0.005  # the share by which a total may be off, beyond rounding
_SURE, _LIKELY, _POSSIBLE = 1e-4, 2e-3, 1e-2
_TELLING = 0.25  # a fit with a higher chance than this shows nothing
_REACH = 50  # the rows, and the earlier totals, after which a sum may start
_SUSPECTS, _EVERY_ROW = 6, 5_000


class _Sums(NamedTuple):
    """The sums that a row is compared with. Each field has one entry for each."""

    values: np.ndarray
    parts: np.ndarray  # how many rows it adds up
    tries: np.ndarray  # how many sums of its kind are tried in all; infinite for one that does not count


class _Fit(NamedTuple):
    place: int  # among the sums
    chance: float
    hits: int  # the columns that fit, where those in proportion to one another count once
    misses: int


class _Total(NamedTuple):
    start: int  # the row at which its parts start
    sure: bool


class Amounts:
    """A table's numbers, with a row of `cells` for each of its rows.

    `signs` has the share of rows that look as odd as each does, by a blank key or by its label. It is 1 for most.
    """

    def __init__(self, cells: np.ndarray, signs: np.ndarray) -> None:
        self.cells, self.signs, self.odd = cells, signs, signs <= 0.5
        self.filled = np.where(np.abs(cells) < 1e15, cells, 0)
        # The step in which each column is written, such as 0.01, 1 or 500.
        self.steps = np.gcd.reduce(_millionths(self.filled[:1_000])).clip(1) / 1e6
        self.has_losses = bool((self.filled < 0).any())

    def subtotals(self) -> list[int]:
        """Returns the rows that add up a run of rows above them, or that are differences of such totals."""
        lead = self.filled[:, (np.abs(self.filled[:1_000]).sum(axis=0) / self.steps).argmax()]
        off = np.abs(np.cumsum(lead) / lead - 2)  # 0 where a cell is the sum of all above it
        odd, rows = np.flatnonzero(self.odd), np.arange(len(lead))
        # Most tables have none, which shows on the few rows that would most likely be one.
        suspects = {*np.argsort(off)[:2], *np.argsort(-np.abs(lead))[:_SUSPECTS], *odd[:_SUSPECTS]}
        if not (first := self._walk(sorted(suspects), marked=False)):
            return []
        if len(rows) > _EVERY_ROW:
            larger = rows[np.abs(lead) > 1.5 * np.abs(np.roll(lead, 1))]
            rows = odd if self.odd[list(first)].all() else np.union1d(odd, larger)
        marked = self.odd[list(self._walk(odd[:_SUSPECTS], marked=True))].any()
        found = self._walk(rows.tolist(), bool(marked))
        # A total that may be chance stands only in a chain of totals, which ends with a sure one or with the table.
        confirmed = {len(lead) - 1} if len(found) > 1 else set()
        for row, total in reversed(found.items()):
            if total.sure or row in confirmed:
                confirmed |= {row, row - 1, total.start - 1}
        return [row for row in found if row in confirmed]

    def _walk(self, rows: Iterable[int], marked: bool) -> dict[int, _Total]:
        """Returns the totals among `rows`. Each is left out of the sums that later rows are compared with.

        In most long columns some cell is the sum of a few above it, so a sure total has a second sign. One without
        must follow on from the total before it, and is not tried where the table's totals are `marked` by their look.
        """
        counted = np.c_[self.filled, np.ones(len(self.filled))]
        above = np.cumsum(counted, axis=0) - counted  # the sums and the count of the rows of data above each row
        found: dict[int, _Total] = {}
        breaks, removed, done = [0], np.zeros(counted.shape[1]), 0  # a break is the top, or the row after a total
        for row in rows:
            above[done : row + 1] -= removed
            done = row + 1
            starts = [*breaks, *range(max(1, row - _REACH), row)]
            sums = self._runs(row, above[row] - above[starts], breaks)
            if found and row < breaks[-1] + 3:
                terms = [*(start - 1 for start in breaks[1:]), *range(breaks[-1], row)][-5:]
                sums = _Sums(*map(np.concatenate, zip(sums, self._differences(row, terms), strict=True)))
            previous = self.filled[[each for each in range(max(0, row - 8), row) if each not in found][-3:] or [0]]
            if self.odd[row] and any(total.sure and self.odd[place] for place, total in islice(found.items(), 1)):
                previous = np.full_like(previous, np.inf)  # it looks like the first total, whatever cell it is near
            fit = self._best(row, sums, self._chances(row, sums, previous), _POSSIBLE)
            if not fit or (fit.misses and sums.parts[fit.place] == 1):
                continue
            is_run = fit.place < len(starts)
            start = starts[fit.place] if is_run else breaks[-1]
            while start in found:
                start += 1
            adds_totals = row - 1 in found and start in breaks and start < found[row - 1].start
            if self._has_second_sign(row, fit):
                sure, possible = fit.chance <= _SURE, fit.misses <= (fit.hits + 1 if is_run else 0)
            else:
                sure, possible = False, not fit.misses and not (marked and is_run)
            if sure or (possible and (start == breaks[-1] or adds_totals)):
                found[row] = _Total(start, sure)
                breaks = [0, *breaks[1:][-_REACH:], row + 1]
                removed += counted[row]
        return found

    def _runs(self, row: int, sums: np.ndarray, breaks: list[int]) -> _Sums:
        """Weighs the runs that end above a row. The first start at the `breaks`, and the last column counts rows."""
        parts = sums[:, -1]
        tries = 10 * len(self.cells) * (1 + parts)  # a run that may start anywhere has many chances
        # A sum of gains soon outgrows every cell. With losses among them, any row may meet it.
        tries[: len(breaks)] = parts[: len(breaks)] if self.has_losses else 1
        tries[parts < 2] = np.inf
        if self.odd[row] and row - 1 == breaks[-1] > 0:
            tries[len(breaks) - 1] = 1  # a group of one row
        return _Sums(sums[:, :-1], parts, tries)

    def _differences(self, row: int, terms: list[int]) -> _Sums:
        """Weighs the ways to combine the rows in `terms`. A statement's last line may just repeat the one above."""
        ways = _ways_to_combine(len(terms), 1 if row == len(self.cells) - 1 else 2)
        return _Sums(ways @ self.filled[terms], np.full(len(ways), 3), 4 ** (np.abs(ways).sum(axis=1) - 1))

    def sums_up(self, row: int, data: np.ndarray, groups: list[np.ndarray], named: bool) -> bool:
        """Returns whether one of the last rows holds the sums or the means of the rows in the mask `data`.

        It may also hold the sums of one group. `groups` has each row's level in some categories, counted from 0.
        `named` says that it has a label which no other row has.
        """
        parts = self.filled[data]
        by_group = [np.transpose([np.bincount(levels[data], column) for column in parts.T]) for levels in groups]
        counts = np.concatenate([[len(parts)], *(np.bincount(levels[data]) for levels in groups)])
        tries = np.where(counts < 2, np.inf, np.r_[1, np.full(len(counts) - 1, len(counts))])
        sums = _Sums(np.vstack([parts.sum(axis=0), *by_group]), counts, tries)
        chances = self._chances(row, sums, parts[-3:])
        # It is rare for one row to be many times the size of all others.
        rarity = np.fmin(1, 2 * np.abs(parts).max(axis=0) / np.abs(self.cells[row])) ** 2
        chances = np.where(chances < _TELLING, chances * rarity, chances)
        fit = self._best(row, sums, chances, _LIKELY)
        if fit and (self._has_second_sign(row, fit) or (len(parts) > 3 and (named or not fit.misses))):
            return True
        if len(parts) < 5 or not (named or self.odd[row]):
            return False
        known = np.count_nonzero(~np.isnan(self.cells[data]), axis=0)
        means, digits = sums.values[0] / known, np.minimum(1, _last_digits(self.filled[row]))
        spreads = np.sqrt(np.nansum((self.cells[data] - means) ** 2, axis=0) / known)
        chances[0] = np.where(np.abs(self.cells[row] - means) <= 0.501 * digits, digits / spreads / 2, chances[0])
        fit = self._best(row, sums, np.fmin(chances, 1), _SURE)
        return bool(fit and not fit.misses)

    def _has_second_sign(self, row: int, fit: _Fit) -> bool:
        return bool(self.odd[row]) or fit.hits >= max(2, fit.misses)

    def _chances(self, row: int, sums: _Sums, previous: np.ndarray) -> np.ndarray:
        """Returns, for each sum and each column, the chance of so close a fit; 1 where it does not fit.

        A spreadsheet adds up digits that it does not show, so each part may be half a step off. A fit shows little
        where the cell is as close to one in the `previous` rows of data or, for a sum of one part, in the next row.
        """
        cells, parts = self.cells[row], sums.parts[:, None]
        size, errors = np.abs(cells), np.abs(cells - sums.values)
        rounding = self.steps * (0.5 + np.minimum(parts / 2, 1.2 * np.sqrt(parts)))  # many errors mostly cancel
        following = np.abs(cells - self.cells[row + 1 : row + 2]).min(axis=0, initial=np.inf)
        scale = np.fmin(size, 2 * np.where(parts == 1, following, np.abs(cells - previous).min(axis=0)))
        chances = (2 * errors + np.maximum(self.steps, _last_digits(self.filled[row]))) / scale
        return np.where(errors <= rounding + SLIP * size, np.fmin(_TELLING, chances), 1)

    def _best(self, row: int, sums: _Sums, chances: np.ndarray, most: float) -> _Fit | None:
        """Returns the closest fit, unless its chance is above `most`."""
        overall = np.where(chances < _TELLING, chances, 1).prod(axis=1) * sums.tries
        if not overall[place := int(overall.argmin())] * self.signs[row] <= most:
            return None
        cells, nearby = self.cells[row], self.cells[max(0, row - 500) : row + 500]
        # A value that its column often has, such as a list price, fits by chance more often than its digits suggest.
        own = np.fmax(chances[place], (np.count_nonzero(nearby == cells, axis=0) - 2) / len(nearby))
        shares = self.filled[max(0, row - int(min(sums.parts[place], 8))) : row] / cells
        hits: list[int] = []
        for j in np.argsort(own)[: np.count_nonzero(own < _TELLING)]:
            # A column in proportion to another, as closely as it fits, had to fit too.
            alike = np.abs(shares[:, hits] - shares[:, [j]]) <= np.minimum(10 * own[j], 0.1 * np.abs(shares[:, [j]]))
            if not alike.all(axis=0).any():
                hits.append(j)
        misses = int(np.count_nonzero((chances[place] == 1) & (self.steps / np.abs(cells) < _TELLING)))
        chance = own[hits].prod() * comb(len(hits) + misses, misses) * sums.tries[place] * self.signs[row]
        return _Fit(place, chance, len(hits), misses) if hits and chance <= most else None


def _millionths(values: np.ndarray) -> np.ndarray:
    return np.round(values.clip(-1e12, 1e12) * 1e6).astype(np.int64)


def _last_digits(values: np.ndarray) -> np.ndarray:
    """Returns the place of each value's last digit: 0.01 for 2.75, and 100 for 125,000, since one zero may be luck."""
    zeros = np.count_nonzero(_millionths(values)[:, None] % 10 ** np.arange(1, 13) == 0, axis=1) - 6
    return 10.0 ** np.where(zeros > 0, zeros - 1, zeros)


@cache
def _ways_to_combine(terms: int, fewest: int) -> np.ndarray:
    """Returns the ways to add or subtract `fewest` to three of these terms, of which the last must be one."""
    ways = [way for way in product((-1, 0, 1), repeat=terms) if way[-1] and fewest <= np.count_nonzero(way) <= 3]
    return np.array(ways).reshape(-1, terms)
