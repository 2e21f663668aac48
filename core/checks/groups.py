"""Looking for groups whose rows miss alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.checks.verdict import FAIR
from core.data.table import Column
from core.fit.alike import Alike
from core.fit.matrix import group_sums
from core.roles.roles import Roles, roles_of
from core.roles.units import Unit
from core.rows.sampling import sample
from core.spec.reading import Kind

_MOST_CELLS, _MOST_COLUMNS = 2_000_000, 100
_SCORE_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    codes: np.ndarray  # for each fitted row, from 0 with no gap; a row with no value is a group of its own
    groups: int
    alike: float  # the intraclass correlation of the residuals
    p: float
    is_unit: bool  # its groups are individuals; a class of them, or a time, serves better as a feature


def groupings(analysis: Analysis) -> list[Grouping]:
    """By one-way analysis of variance, the clearest first. The p-values allow for the number of columns tried."""
    rows = analysis.in_sample.rows
    roles = roles_of(analysis.table)
    candidates = sorted(_candidates(analysis, roles), key=lambda column: not roles.unit(column.name))
    candidates = candidates[: int(np.clip(_MOST_CELLS // len(rows), 3, _MOST_COLUMNS))]
    found = (_grouping(analysis, column, roles.unit(column.name), len(candidates)) for column in candidates)
    return sorted(filter(None, found), key=lambda grouping: (not grouping.is_unit, grouping.p, -grouping.alike))


def _candidates(analysis: Analysis, roles: Roles) -> Iterator[Column]:
    """An ID that has a slope in the model is among them: a slope says nothing of which rows belong together."""
    used = set(analysis.spec.columns)
    for column in analysis.table.columns:
        unit = roles.unit(column.name)
        if column.name in used:
            if unit and unit.sure and column.name in analysis.design.numbers:
                yield column
        elif unit or column.name in roles.codes or column.kind is Kind.CATEGORY:
            yield column


def _grouping(analysis: Analysis, column: Column, unit: Unit | None, tries: int) -> Grouping | None:
    in_sample = analysis.in_sample
    codes, values = pd.factorize(column.values.take(in_sample.rows), sort=column.kind is Kind.NUMBER)
    groups, gaps = len(values), np.flatnonzero(codes < 0)
    if not 2 <= groups <= 0.8 * (len(codes) - len(gaps)) or len(gaps) > 0.1 * len(codes):
        return None
    codes[gaps] = groups + np.arange(len(gaps))
    found = Alike.of(in_sample.weighted / in_sample.residual_sd, codes)
    if found.p * tries >= FAIR or (unit and not unit.sure and column.kind is Kind.NUMBER and found.smooth):
        return None
    is_unit = bool(unit and (unit.many or not unit.recurs))
    return Grouping(column.name, codes, groups, found.correlation, found.p * tries, is_unit)


def widening(analysis: Analysis, grouping: Grouping) -> tuple[float, float]:
    """Clustered standard errors over unclustered ones: the most for any coefficient, and for the average row."""
    design, in_sample, inverse = analysis.design, analysis.in_sample, analysis.model.solution.inverse
    # Whole groups are sampled, since a sample of rows would thin each one and hide its effect.
    total = int(grouping.codes.max()) + 1
    chosen = sample(total, max(50, int(total * _SCORE_CELLS / (len(in_sample.rows) * len(design.terms)))))
    renumbered = np.full(total, -1)
    renumbered[chosen] = np.arange(len(chosen))
    codes = renumbered[grouping.codes]
    places = np.flatnonzero(codes >= 0)

    slopes = analysis.model.solution.kept & np.array([bool(term.parts) for term in design.terms])
    bread, residuals = inverse @ inverse[slopes].T, in_sample.weighted / in_sample.residual_sd
    sums, squares = np.zeros((len(chosen), slopes.sum() + 1)), np.zeros(slopes.sum() + 1)
    for block in design.blocks_in_full(len(places)):
        some = places[block]
        roots = np.ones(len(some)) if in_sample.weights is None else np.sqrt(in_sample.weights[some])
        scores = np.column_stack([design.system(analysis.table, in_sample.rows[some]).x.times(bread), roots])
        scores *= residuals[some, None]
        sums += group_sums(scores, codes[some], len(sums))
        squares += np.einsum("ij,ij->j", scores, scores)
    clustered = (sums**2).sum(axis=0) * total / (total - 1) * (len(in_sample.rows) - 1) / len(in_sample.rows)
    ratios = np.sqrt(np.divide(clustered, squares, out=np.ones_like(squares), where=squares > 0))
    return float(ratios[:-1].max(initial=1)), float(ratios[-1])
