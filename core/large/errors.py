"""The standard errors of a large table's coefficients, from sums over its blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from core.data.table import Column
from core.errors import LimitError, SpecError
from core.evaluate.model import Model
from core.extended import Extended
from core.fit import clusters, sandwich
from core.fit.covariance import Covariance, square_root
from core.fit.refine import exact_residuals
from core.large.pieces import plain
from core.large.rows import Block, Rows
from core.large.totals import MOST_CELLS, Moments, Tally, Totals, added
from core.large.training import Parts
from core.spec.spec import StandardErrorKind
from core.words import quoted


def by_group(column: Column, rows: np.ndarray, values: np.ndarray) -> Tally:
    """Sums the values, which have a row for each of `rows`."""
    codes, groups = pd.factorize(column.values.iloc[rows])
    return Tally(column.name, pd.DataFrame(sandwich.sums_by(values, codes), pd.Index(plain(pd.Series(groups)))))


@dataclass(frozen=True, eq=False)
class Reported:
    """The reported model, as a worker needs it."""

    model: Model
    precise: Extended | None
    parts: Parts
    kind: StandardErrorKind
    cluster: str | None

    def _rotated(self, block: Block, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yields the `q` and the weighted residuals of `core/fit/sandwich.py`, for a few rows at a time."""
        design = self.model.design
        for some in (rows[each] for each in design.blocks(len(rows))):
            system, weights = design.weighted_system(block.table, some)
            residuals = system @ np.append(-self.model.coefficients, 1)
            if self.precise:
                residuals = exact_residuals(design.exact_blocks(block.table, some), self.precise)
                residuals *= 1 if weights is None else np.sqrt(weights)
            yield self.model.solution.rotated(system), residuals

    def sums(self, block: Block) -> Totals:
        if not len(rows := block.split.of(self.parts)):
            return {}
        design, table, pieces, scores = self.model.design, block.table, list[Totals](), []
        for q, residuals in self._rotated(block, rows):
            leverage = np.minimum(np.einsum("ij,ij->i", q, q), 1)
            pieces.append({"squares": residuals @ residuals})
            if self.cluster:
                scores.append(np.column_stack([q * residuals[:, None], leverage]))
            elif self.kind is not StandardErrorKind.CLASSICAL:
                own = (
                    sandwich.left_out_residuals(residuals, leverage)
                    if self.kind is StandardErrorKind.HC3
                    else residuals
                )
                pieces.append(
                    {"filling": sandwich.independent(q, own), "blind": list(q[sandwich.has_unit_leverage(leverage)])}
                )
        found, weights = added(pieces), design.weights(table, rows)
        if self.cluster:
            found["groups"] = by_group(table[self.cluster], rows, np.concatenate(scores))
        found["log weights"] = 0.0 if weights is None else np.log(weights).sum()
        found["fitted target"] = Moments.of(design.target.transformed(table, rows), weights)
        for name, number in design.numbers.items():
            found["moments", name] = Moments.of(number.column_at(1, number.positions(table, rows)), weights)
        return found

    def grams(self, groups: pd.Index, block: Block) -> Totals:
        """Returns q'q within each of these groups."""
        column, rows = block.table[self.cluster or ""], block.split.of(self.parts)
        if not len(rows := rows[plain(column.values.iloc[rows]).isin(groups).to_numpy()]):
            return {}
        codes, own = pd.factorize(plain(column.values.iloc[rows]))
        q = np.concatenate([q for q, _ in self._rotated(block, rows)])
        grams = np.hstack([sandwich.sums_by(q * each[:, None], codes) for each in q.T])
        return {"grams": Tally(column.name, pd.DataFrame(grams, own))}


def covariance(
    reported: Reported, rows: Rows, found: Totals, count: int
) -> tuple[Covariance | None, StandardErrorKind]:
    """Returns what `core.evaluate.inference` would for `count` rows, and the kind of error that it is of."""
    solution, kind = reported.model.solution, reported.kind
    rank, dof = solution.rank, count - solution.rank
    if not dof or not rank:
        return None, kind
    if kind is StandardErrorKind.CLASSICAL:
        return Covariance(
            solution.inverse, np.sqrt(found["squares"] / dof) * np.eye(rank), np.empty((rank, 0)), dof
        ), kind
    if not reported.cluster:
        filling = found["filling"] * (count / dof if kind is StandardErrorKind.HC1 else 1)
        return Covariance(solution.inverse, square_root(filling), np.reshape(found["blind"], (-1, rank)).T, dof), kind

    sums = found["groups"].sums
    scores, leverage, groups = sums.to_numpy()[:, :-1], sums.to_numpy()[:, -1], len(sums)
    if groups < 2:
        raise SpecError(f"{quoted(reported.cluster)} has one group in the rows used; choose another column, or none.")
    if kind is StandardErrorKind.JACKKNIFE and groups * rank**2 > MOST_CELLS:
        if rows.spec.errors:
            raise LimitError(f"{groups:,} groups are too many for the jackknife here; use clustered errors instead.")
        kind = StandardErrorKind.CLUSTER  # with so many groups the two hardly differ
    # Only a group whose leverages add up to 1 can be all that some coefficient rests on.
    wanted = sums.index[sandwich.has_unit_leverage(leverage) | (kind is StandardErrorKind.JACKKNIFE)]
    grams = np.empty((0, rank, rank))
    if len(wanted):
        tally = rows.total(partial(reported.grams, wanted), "Weighing the groups")["grams"]
        grams = tally.sums.loc[wanted].to_numpy().reshape(-1, rank, rank)
    jackknife, heavy = kind is StandardErrorKind.JACKKNIFE, sums.index.isin(wanted)
    batches = clusters.of_grams(grams, scores[heavy], jackknife), clusters.Clusters(scores[~heavy], np.empty((0, rank)))
    filling, blind = clusters.filling_and_blind(batches, rank, jackknife)
    if not jackknife:
        filling *= (count - 1) / dof
    return Covariance(solution.inverse, square_root(filling), blind, groups - 1), kind
