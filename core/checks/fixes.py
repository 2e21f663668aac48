"""Whether a fix can be fitted, and what it would do to the cross-validated error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from core import limits
from core.analysis import Analysis
from core.checks.finding import Fix
from core.computed.table import with_computed
from core.design.learn import learn
from core.errors import SlopewiseError
from core.evaluate.cross_validation import CrossValidation
from core.evaluate.evaluation import usable_rows
from core.evaluate.trainer import Trainer
from core.rows.sampling import sample
from core.rows.split import Split, draw_parts
from core.spec.conflicts import admitted
from core.spec.spec import Spec
from core.words import number, percent

_PREVIEW_CELLS = 200_000
_NEGLIGIBLE = 0.005  # a smaller change in the error counts as none
_MOST_SHOWN = 3


def possible(analysis: Analysis, fixes: Iterable[Fix]) -> Iterator[Fix]:
    """Yields the fixes that can be fitted, and that keep the other settings and what is asked about."""
    asked = set(analysis.spec.question.features)
    for fix in fixes:
        if not (spec := admitted(fix.spec)) or spec == analysis.spec:
            continue
        if asked <= set(spec.with_sources(spec.question.features)) and can_be_fitted(analysis, spec):
            yield replace(fix, spec=spec)


def can_be_fitted(analysis: Analysis, spec: Spec) -> bool:
    """Without fitting it. Rows are gone through again only if the fix can change which are used."""
    table, old, rows = with_computed(analysis.table, spec), analysis.spec, analysis.split.rows
    changed = set(old.columns) ^ set(spec.columns)
    gappy = table is not analysis.table or any(table[name].count < len(table) for name in changed)
    try:
        if gappy or spec.fill != old.fill or spec.left_out != old.left_out or spec.time != old.time:
            rows = usable_rows(table, spec).rows
        same = (spec.features, spec.interactions, spec.fill) == (old.features, old.interactions, old.fill)
        terms = len((analysis.design if same and spec.intercept == old.intercept else learn(table, spec, rows)).terms)
    except SlopewiseError:
        return False
    if spec.cluster_column and table.origin is analysis.table.origin:
        fitted = np.intersect1d(analysis.in_sample.rows, rows, assume_unique=True)
        if not len(fitted) or not np.ptp(table[spec.cluster_column].levels.codes[fitted]):
            return False
    if spec.holds_matrix and len(rows) * terms > limits.sizes().matrix_cells:
        return False
    learnt_from = len(analysis.in_sample.rows) + len(rows) - len(analysis.split.rows)
    return spec.estimator.shrinks or learnt_from >= terms


@dataclass(frozen=True)
class Preview:
    """Cross-validated RMSE in the target's own units, over the rows that both models predict."""

    before: float
    after: float
    steady: bool  # it falls in most folds, and not just in one lucky one
    rows: int
    sampled: bool
    same_rows: bool  # both models predict the very same rows

    @property
    def change(self) -> float:
        return self.after / self.before - 1 if self.before else np.inf if self.after else 0.0

    @property
    def helps(self) -> bool:
        return self.change <= -_NEGLIGIBLE and self.steady

    @property
    def sentence(self) -> str:
        where = ""
        if self.sampled or not self.same_rows:
            where = f", on {'a sample of' if self.sampled else 'the'} {self.rows:,} rows that both models predict"
        if abs(self.change) < _NEGLIGIBLE:
            return f"The cross-validated miss stays at about {number(self.before)}{where}."
        size = f" by {percent(abs(self.change))}" if -0.995 < self.change < 10 else ""
        way = "falls" if self.change < 0 else "rises"
        if self.change < 0 and not self.steady:
            where += ", but in most folds it does not"
        return f"The cross-validated miss {way}{size}, from {number(self.before)} to {number(self.after)}{where}."


def preview(analysis: Analysis, spec: Spec) -> Preview | None:
    """Each model learns from its own training rows. `None` if either has too few for folds."""
    table = with_computed(analysis.table, spec)
    if analysis.cv is None or spec.target != analysis.spec.target or len(table) != len(analysis.table):
        return None
    most = int(np.clip(_PREVIEW_CELLS // len(analysis.design.terms), 3_000, 20_000))
    try:
        selection = usable_rows(table, spec)
        splits = [
            analysis.split,
            Split(selection.rows, draw_parts(table, spec, selection)[selection.rows], bool(spec.time)),
        ]
        pool = np.flatnonzero(np.bincount(np.concatenate([split.train for split in splits])))
        if sampled := len(pool) > most:
            splits = [split.only(pool[sample(len(pool), most)]) for split in splits]
        before = (
            Trainer(analysis.table, analysis.spec, splits[0], analysis.split.rows).cross_validate()
            if sampled
            else analysis.cv
        )
        after = (trainer := Trainer(table, spec, splits[1], selection.rows)).cross_validate()
    except SlopewiseError:
        return None
    if not before or not after or trainer.design.target.name != analysis.design.target.name:
        return None
    if not len(common := np.intersect1d(before.rows, after.rows)):
        return None
    folds = splits[0].parts[np.searchsorted(splits[0].rows, common)] * (not before.pooled)
    old, new = (_fold_rmses(analysis, cv, folds, common) for cv in (before, after))
    same_rows = len(common) == len(before.rows) == len(after.rows)
    return Preview(
        float(old.mean()), float(new.mean()), bool(np.median(new - old) < 0), len(common), sampled, same_rows
    )


def _fold_rmses(analysis: Analysis, cv: CrossValidation, folds: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Returns the RMSE of `rows` in each of the present model's folds, as on the Model page."""
    squares = cv.residuals[np.searchsorted(cv.rows, rows)] ** 2
    weights = analysis.design.weights(analysis.table, rows)
    weights = np.ones(len(rows)) if weights is None else weights
    totals = np.bincount(folds, weights)
    rmses = np.sqrt(np.bincount(folds, weights * squares)[totals > 0] / totals[totals > 0])
    return np.where(rmses < 1e-10 * (analysis.cv_baseline.rmse if analysis.cv_baseline else 0), 0, rmses)


Previewer = Callable[[Spec], Preview | None]


def shortlist(fixes: Sequence[Fix], previewed: Previewer) -> tuple[list[Fix], list[Fix]]:
    """Returns the fixes to recommend and, if none of those is for accuracy, a few that are not shown to help.

    A fix for honesty is always recommended. One for accuracy must first lower the cross-validated error.
    """

    def change(spec: Spec) -> float:
        return found.change if (found := previewed(spec)) else 0.0

    scored = [f for f in fixes if not f.reason and not (f.rival and change(f.spec) > change(f.rival) - 2 * _NEGLIGIBLE)]
    scored.sort(key=lambda fix: change(fix.spec))
    helping = [fix for fix in scored if (found := previewed(fix.spec)) and found.helps]
    return [*(fix for fix in fixes if fix.reason), *helping[:_MOST_SHOWN]], [] if helping else scored[:_MOST_SHOWN]


def recommended(analysis: Analysis, fixes: Sequence[Fix]) -> list[Fix]:
    return shortlist(fixes, cache(partial(preview, analysis)))[0]
