"""Clustered standard errors of a large table, whose groups are spread over its parts."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from core.errors import LimitError
from core.evaluate.blocks import Block, Blocks, Parts
from core.evaluate.error_choice import StandardErrors
from core.evaluate.in_sample import InSample
from core.evaluate.model import FittedModel
from core.evaluate.standard_errors import of_clusters
from core.evaluate.totals import Totals
from core.fit import clusters
from core.fit.covariance import Covariance
from core.fit.sandwich import has_unit_leverage, sums_by
from core.large.pieces import plain
from core.large.tally import MOST_CELLS, Tally, by_group
from core.spec.spec import StandardErrorKind


def _rotated(model: FittedModel, block: Block, rows: np.ndarray) -> np.ndarray:
    """Returns the `q` of `core/fit/sandwich.py`."""
    return model.design.per_row(
        rows, lambda some: model.design.system(block.table, some).x.times(model.solution.inverse)
    )


def tally_by_group(model: FittedModel, column: str, block: Block, in_sample: InSample) -> Tally:
    """Returns each group's sum of q times the residuals, and then that of its leverages."""
    scores = _rotated(model, block, in_sample.rows) * in_sample.weighted[:, None]
    return by_group(block.table[column], in_sample.rows, np.column_stack([scores, in_sample.leverage]))


def _grams(model: FittedModel, name: str, parts: Parts, groups: pd.Index, block: Block) -> Totals:
    """Returns q'q within each of these groups."""
    column, rows = block.table[name], block.split.of(parts)
    if not len(rows := rows[plain(column.values.iloc[rows]).isin(groups).to_numpy()]):
        return {}
    codes, own = pd.factorize(plain(column.values.iloc[rows]))
    q = _rotated(model, block, rows)
    return {"grams": Tally(name, pd.DataFrame(np.hstack([sums_by(q * each[:, None], codes) for each in q.T]), own))}


def clustered(
    model: FittedModel, blocks: Blocks, parts: Parts, errors: StandardErrors, asked: bool, groups: Tally, rows: int
) -> tuple[Covariance, StandardErrors]:
    """Returns the covariance, and the errors that it is of: unless they were `asked` for, they may be another kind."""
    scores, leverage, rank = groups.sums.to_numpy()[:, :-1], groups.sums.to_numpy()[:, -1], model.solution.rank
    if errors.kind is StandardErrorKind.JACKKNIFE and len(scores) * rank**2 > MOST_CELLS:
        if asked:
            raise LimitError(
                f"{len(scores):,} groups are too many for the jackknife here; use clustered errors instead."
            )
        errors = replace(errors, kind=StandardErrorKind.CLUSTER)  # with so many groups the two hardly differ
    jackknife = errors.kind is StandardErrorKind.JACKKNIFE
    # Only a group whose leverages add up to 1 can be all that some coefficient rests on.
    heavy, grams = has_unit_leverage(leverage) | jackknife, np.empty((0, rank, rank))
    if heavy.any():
        wanted = groups.sums.index[heavy]
        tally = blocks.total(partial(_grams, model, groups.column, parts, wanted), "Weighing the groups")["grams"]
        grams = tally.sums.loc[wanted].to_numpy().reshape(-1, rank, rank)
    batches = clusters.of_grams(grams, scores[heavy], jackknife), clusters.Clusters(scores[~heavy], np.empty((0, rank)))
    return of_clusters(model, errors, batches, len(scores), rows, rows - rank), errors
