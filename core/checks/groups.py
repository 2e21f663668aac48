"""Looking among the unused columns for groups whose rows miss alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from core.analysis import Analysis
from core.data.table import Column
from core.distributions import f_sf
from core.rows.sampling import sample
from core.spec.reading import Kind

FEWEST_GROUPS = 10  # with fewer, the column serves better as a feature
_MOST_CELLS, _MOST_COLUMNS = 2_000_000, 100
_MOST_TEXT_ROWS = 100_000
_SCORE_CELLS = 1_000_000
_GROUP_WORDS = {"id", "code", "key", "no", "nr", "group", "cluster", "subject", "family", "batch", "site", "school"}


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    codes: np.ndarray  # for each fitted row, from 0 with no gap; a row with no value is a group of its own
    groups: int
    alike: float  # the intraclass correlation of the residuals
    p: float


def groupings(analysis: Analysis) -> list[Grouping]:
    """By one-way analysis of variance, the clearest first. The p-values allow for the number of columns tried."""
    rows = analysis.in_sample.rows
    candidates = sorted(_candidates(analysis), key=lambda c: (not c.name_words & _GROUP_WORDS, c.kind is Kind.NUMBER))
    candidates = candidates[: int(np.clip(_MOST_CELLS // len(rows), 3, _MOST_COLUMNS))]
    found = (_grouping(analysis, column, len(candidates)) for column in candidates)
    return sorted(filter(None, found), key=lambda grouping: (grouping.p, -grouping.alike))


def _candidates(analysis: Analysis) -> Iterator[Column]:
    used, rows = set(analysis.spec.columns), analysis.in_sample.rows
    some = rows[sample(len(rows), 200)]
    for column in analysis.table.columns:
        if column.name in used:
            continue
        if column.kind is Kind.NUMBER:
            values = column.numbers.take(some)
            likely = bool((np.isnan(values) | (values == np.round(values))).all())
        else:
            likely = column.kind is not Kind.TEXT or len(rows) <= _MOST_TEXT_ROWS
        if likely and column.count >= 0.9 * len(rows):
            yield column


def _grouping(analysis: Analysis, column: Column, tries: int) -> Grouping | None:
    in_sample = analysis.in_sample
    codes, values = pd.factorize(column.values.take(in_sample.rows))
    groups, gaps = len(values), np.flatnonzero(codes < 0)
    if not 2 <= groups <= 0.8 * (len(codes) - len(gaps)) or len(gaps) > 0.1 * len(codes):
        return None
    codes[gaps] = groups + np.arange(len(gaps))
    residuals = in_sample.weighted / in_sample.residual_sd
    residuals -= residuals.mean()
    sizes = np.bincount(codes)
    means = np.bincount(codes, residuals) / sizes
    if column.kind is Kind.NUMBER and not _is_code(column, values.to_numpy(), means[:groups], sizes[:groups]):
        return None
    top, bottom = len(sizes) - 1, len(codes) - len(sizes)
    between = float(sizes @ means**2)
    f = (between / top) / (max(residuals @ residuals - between, 1e-12) / bottom)
    usual_size = (len(codes) - sizes @ sizes / len(codes)) / top
    alike = (f - 1) / (f - 1 + usual_size)
    return Grouping(column.name, codes, groups, alike, f_sf(f, top, bottom) * tries)


def _is_code(column: Column, values: np.ndarray, means: np.ndarray, sizes: np.ndarray) -> bool:
    """Whole numbers are either codes or a measurement that the model lacks. Codes are named so, or else run on
    with few gaps while their neighbours miss no more alike than any two."""
    if column.name_words & _GROUP_WORDS:
        return True
    if len(values) < FEWEST_GROUPS or not np.isfinite(values).all():
        return False
    order = np.argsort(values)
    sums = (means * np.sqrt(sizes))[order]
    return bool(np.median(np.diff(values[order])) == 1 and sums[1:] @ sums[:-1] < 0.5 * (sums @ sums))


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
    for block in design.blocks(len(places)):
        some = places[block]
        roots = np.ones(len(some)) if in_sample.weights is None else np.sqrt(in_sample.weights[some])
        scores = np.column_stack([design.system(analysis.table, in_sample.rows[some])[:, :-1] @ bread, roots])
        scores *= residuals[some, None]
        sums += (
            sparse.csc_array((np.ones(len(some)), codes[some], np.arange(len(some) + 1)), (len(sums), len(some)))
            @ scores
        )
        squares += np.einsum("ij,ij->j", scores, scores)
    clustered = (sums**2).sum(axis=0) * total / (total - 1) * (len(in_sample.rows) - 1) / len(in_sample.rows)
    ratios = np.sqrt(np.divide(clustered, squares, out=np.ones_like(squares), where=squares > 0))
    return float(ratios[:-1].max(initial=1)), float(ratios[-1])
