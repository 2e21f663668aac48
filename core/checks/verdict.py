"""From a fault's size and its evidence to a status. See docs/diagnostics.md."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Fix, Status
from core.estimators.huber import Huber
from core.estimators.ridge import Ridge
from core.rows.sampling import sample
from core.words import quoted

ENOUGH_SPARE_ROWS = 20  # beyond one for each term
OVERWHELMING, STRONG, FAIR = 0.001, 0.003, 0.01  # p-values
TOO_FEW = "There are too few rows to tell."
EXACT = "The model fits exactly, so there are no misses to judge."
YES_NO = "The target has only two values, so its misses always take this shape."


def has_enough_rows(analysis: Analysis) -> bool:
    return analysis.in_sample.dof >= ENOUGH_SPARE_ROWS


def judge(analysis: Analysis, size: float, p: float, caution: float, problem: float) -> Status:
    """A fault must be both large enough to matter and too clear for chance. Few rows can convict, but not acquit."""
    enough = has_enough_rows(analysis)
    if size >= problem and p < (STRONG if enough else OVERWHELMING):
        return Status.PROBLEM
    if size >= caution and p < (FAIR if enough else OVERWHELMING):
        return Status.CAUTION
    return Status.OK if enough else Status.NOT_APPLICABLE


def sampled_places(analysis: Analysis) -> np.ndarray:
    """The places among the fitted rows that shape is judged from: fewer as the terms grow in number."""
    return sample(len(analysis.in_sample.rows), int(np.clip(200_000 // len(analysis.design.terms), 2_500, 5_000)))


def predictions(analysis: Analysis, places: np.ndarray) -> np.ndarray:
    """In standard deviations of the target, and rounded so that equal predictions tie."""
    fitted = analysis.in_sample.fitted[places]
    return np.round((fitted - fitted[0]) / (analysis.in_sample.spread or 1), 7)


def log_fix(analysis: Analysis, column: str) -> Iterator[Fix]:
    """For the target or a number feature, if its values are above zero and span enough for a log to bend them."""
    spec = analysis.spec
    target = analysis.design.target
    if (not target.family.identity_link or target.two_valued) if column == spec.target else spec.feature(column).log:
        return
    values = analysis.table[column].numbers.take(analysis.split.rows)
    if 0 < 1.5 * np.fmin.reduce(values) < np.fmax.reduce(values):
        verb = "Predict" if column == spec.target else "Use"
        yield Fix(f"{verb} the log of {quoted(column)}", spec.with_log(column))


def huber_fix(analysis: Analysis) -> Iterator[Fix]:
    target = analysis.design.target
    if analysis.spec.estimator.least_squares and not (target.two_valued or target.generalised):
        yield Fix("Give large misses less weight (Huber)", analysis.spec.with_estimator(Huber()))


def ridge_fix(analysis: Analysis) -> Iterator[Fix]:
    if not analysis.spec.estimator.shrinks:
        yield Fix("Steady the coefficients, and lose their intervals (ridge)", analysis.spec.with_estimator(Ridge()))


def errors_fix(analysis: Analysis) -> Iterator[Fix]:
    """Back to the standard errors that suit the split."""
    reason = "This changes no prediction. It makes the intervals as wide as they should be."
    yield Fix("Use robust standard errors", analysis.spec.but(errors=None, cluster=None), reason)
