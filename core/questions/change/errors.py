"""The mean gap of some rows from what would have happened, and the fit's coefficients, with their uncertainty."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from core.fit.covariance import square_root
from core.fit.sandwich import left_out_residuals
from core.lazy import cached_property
from core.questions.change.imputation import Imputation
from core.questions.change.panel import Method, Panel
from core.questions.change.uncertain import Uncertain
from core.rows.sampling import sample

_MOST_PLACEBOS, _FEWEST_PLACEBOS = 200, 2


@dataclass(frozen=True, eq=False)
class Gaps:
    """The estimates are the mean gap of each bin's rows, and then the coefficients that `terms` pick."""

    panel: Panel
    fit: Imputation
    bins: np.ndarray  # for each row; `size` for a row in none
    size: int
    terms: np.ndarray

    def uncertain(self) -> Uncertain:
        draws = {Method.GROUPS: _jackknife, Method.ROWS: _robust, Method.PLACEBO: _placebos}[self.panel.method]
        return draws(self)

    @cached_property
    def values(self) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            means = self.by_group(self.fit.gaps).sum(axis=0) / self.weights.sum(axis=0)
        return np.append(means, self.fit.coefficients[self.terms])

    @cached_property
    def weights(self) -> np.ndarray:
        return self.by_group(np.ones(()))

    def by_group(self, values: np.ndarray) -> np.ndarray:
        """Returns their weighted sums, as groups by bins."""
        rows, width = self.fit.rows, self.size + 1
        return np.bincount(rows.groups * width + self.bins, rows.weights * values, rows.count * width).reshape(
            -1, width
        )[:, :-1]

    @cached_property
    def columns(self) -> np.ndarray:
        """For each bin, the weighted sum of its rows of z, less their groups' means."""
        rows = self.fit.rows
        return rows.z.sums_by(rows.weights, self.bins, self.size + 1)[:-1] - self.weights.T @ self.fit.means

    def without_each(self) -> np.ndarray:
        """Returns each bin's mean gap without each group. It is NaN where that group is all that the bin has."""
        fit, sums, totals = self.fit, self.by_group(self.fit.gaps), self.weights.sum(axis=0)
        others = sums.sum(axis=0) - sums - fit.moves @ self.columns.T + self.by_group(fit.own_moves)
        return others / np.where((left := totals - self.weights) > 1e-9 * totals, left, np.nan)


def _jackknife(gaps: Gaps) -> Uncertain:
    """Leaves out each group in turn. With few groups on either side, t has few degrees of freedom."""
    panel, count = gaps.panel, gaps.fit.rows.count
    draws = np.column_stack([gaps.without_each(), gaps.fit.moves[:, gaps.terms]])
    draws = (draws - draws.mean(axis=0)) * np.sqrt((count - 1) / count)
    changed = int(panel.is_changed.sum())
    if panel.comparisons == 1:  # its own noise shows nowhere, and is taken to be like a changed group's
        return Uncertain(gaps.values, draws * np.sqrt(1 + changed), changed - 1, panel.spec.confidence)
    return Uncertain(gaps.values, draws, min(changed, panel.comparisons) - 1, panel.spec.confidence)


def _robust(gaps: Gaps) -> Uncertain:
    """HC3, for rows that are independent. The groups are few, and are among the columns of z."""
    panel, fit = gaps.panel, gaps.fit
    rows, totals = fit.rows, np.where(gaps.weights[0] > 0, gaps.weights[0], np.nan)
    cases = np.ones(len(rows.y)) if panel.table.frequencies is None else panel.table.frequencies[panel.rows]
    bread, (mean,), (total,) = fit.bread(), fit.means, fit.totals
    leverage = rows.z.quadratic(bread) - 2 * rows.z.times(bread @ mean) + mean @ bread @ mean + 1 / total
    scales = fit.weights * left_out_residuals(fit.gaps, fit.weights * leverage / cases) / np.sqrt(cases)
    # A known row's pull on each estimate is linear in its row of z.
    slopes = np.vstack([-gaps.columns @ bread / totals[:, None], bread[gaps.terms]])
    constants = np.append(np.full(gaps.size, -1 / total), np.zeros(len(gaps.terms))) - slopes @ mean
    crossed = np.outer(slopes @ rows.z.sums(scales**2), constants)
    covariance = (
        slopes @ rows.z.gram(scales) @ slopes.T + crossed + crossed.T + scales @ scales * np.outer(constants, constants)
    )

    inside = gaps.bins < gaps.size
    bins, shares = gaps.bins[inside], rows.weights[inside] / totals[gaps.bins[inside]]
    own = shares * left_out_residuals(fit.gaps[inside] - gaps.values[bins], shares / cases[inside])
    covariance[np.diag_indices(gaps.size)] += np.bincount(bins, own**2 / cases[inside], gaps.size)
    dof = max(0, panel.table.cases(panel.rows) - len(bread) - gaps.size)
    draws = square_root(np.nan_to_num(covariance)).T
    draws[:, np.flatnonzero(np.bincount(bins, cases[inside], gaps.size) < 2)] = np.nan
    return Uncertain(gaps.values, draws, dof, panel.spec.confidence)


def _placebos(gaps: Gaps) -> Uncertain:
    """Gives the change to each other group in turn, or to each two of them (Conley and Taber 2011).

    A placebo is the gap that such a group shows in the same periods, from a fit in which it has no say.
    """
    panel, fit = gaps.panel, gaps.fit
    rows, periods = fit.rows, len(panel.index)
    changed, others = np.flatnonzero(panel.is_changed), np.flatnonzero(~panel.is_changed)
    if len(others) < max(_FEWEST_PLACEBOS, len(changed)):
        return Uncertain(gaps.values, np.empty((0, len(gaps.values))), None, panel.spec.confidence)
    others, cells = others[sample(len(others), _MOST_PLACEBOS)], panel.groups * periods + panel.times
    weights, sums = (
        np.bincount(cells, each, rows.count * periods).reshape(-1, periods)[others]
        for each in (fit.weights, fit.weights * (fit.gaps - fit.own_moves))
    )
    means, present = np.divide(sums, weights, out=np.zeros_like(sums), where=weights > 0), weights > 0

    def placebos(group: int) -> np.ndarray:
        own, width = panel.groups == group, gaps.size + 1
        # Its known rows are the last column: those that its gaps are measured from.
        counted = np.where(gaps.bins < gaps.size, rows.weights, fit.weights)[own]
        used = np.bincount(panel.times[own] * width + gaps.bins[own], counted, periods * width).reshape(-1, width)
        with np.errstate(invalid="ignore"):
            found = means @ used / (present @ used)
        return np.where(gaps.weights[group] > 0, found[:, :-1] - found[:, -1:], 0) * gaps.weights[group]

    chosen = np.array(list(permutations(range(len(others)), len(changed))))
    chosen = chosen[sample(len(chosen), 10 * _MOST_PLACEBOS)]
    with np.errstate(invalid="ignore"):
        draws = sum(placebos(group)[chosen[:, k]] for k, group in enumerate(changed.tolist())) / gaps.weights.sum(
            axis=0
        )
    draws = np.pad(draws, ((0, 0), (0, len(gaps.terms))), constant_values=np.nan)
    return Uncertain(gaps.values, draws, None, min(panel.spec.confidence, len(others) / (len(others) + 1)))
