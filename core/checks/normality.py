"""Are the misses lopsided, or are a few of them far larger than the rest?"""

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Plot, Status, View
from core.checks.verdict import EXACT, TOO_FEW, YES_NO, errors_fix, huber_fix, judge, log_fix
from core.distributions import norm_isf, norm_sf
from core.rows.sampling import sample
from core.spec.spec import StandardErrorKind
from core.words import decimals, percent

# (caution, problem). A bell curve has an L-skewness of 0, an L-kurtosis of 0.12, and an RMSE of 1.25 times its MAE.
SKEW, TAILS, RATIO = (0.12, 0.22), (0.18, 0.22), (1.45, 1.6)
_MOST_ROWS = 5_000  # Shapiro and Francia's p-value holds up to here
_FEWEST_ROWS = 8


def normality(analysis: Analysis) -> Finding:
    in_sample, spec = analysis.in_sample, analysis.spec
    if in_sample.dof < _FEWEST_ROWS:
        return Finding("normality", Status.NOT_APPLICABLE, TOO_FEW)
    if in_sample.exact or analysis.design.target.two_valued:
        return Finding("normality", Status.NOT_APPLICABLE, EXACT if in_sample.exact else YES_NO)

    residuals = in_sample.weighted[~in_sample.unit_leverage] / in_sample.residual_sd
    residuals -= residuals.mean()
    some = residuals[sample(len(residuals), _MOST_ROWS)]
    if np.ptp(some) < 1e-9:
        return Finding("normality", Status.NOT_APPLICABLE, "Nearly every miss is the same, so they have no shape.")
    skew, tails = l_moment_ratios(some)
    ratio, p = _rmse_over_mae(residuals), _evidence(residuals, some)
    statistics = {"l_skewness": skew, "l_kurtosis": tails, "rmse_over_mae": ratio}
    lopsided = judge(analysis, abs(skew), p, *SKEW)
    status = min(lopsided, judge(analysis, tails, p, *TAILS), judge(analysis, ratio, p, *RATIO), key=lambda s: s.rank)
    if not status.raised:
        message = "The misses are close enough to a bell curve." if status is Status.OK else TOO_FEW
        return Finding("normality", status, message, statistics=statistics)
    if spec.estimator.resists_outliers:
        message = "Some misses are far larger than the rest, and this estimator already gives them less weight."
        return Finding("normality", Status.OK, message, statistics=statistics)

    if lopsided.raised:
        message = (
            f"The misses are lopsided: the largest are where the model guesses too {'low' if skew > 0 else 'high'}."
        )
    else:
        message = (
            f"A few misses are far larger than the rest, which makes the typical miss (RMSE) {decimals(ratio, 2)} "
            "times the average one (MAE), where 1.25 is usual."
        )
    fixes = [*(log_fix(analysis, spec.target) if skew > 0 else ()), *huber_fix(analysis)]
    message += " " + _ranges(residuals, bool(lopsided.raised))
    if spec.estimator.has_sandwich and spec.error_kind is StandardErrorKind.CLASSICAL:
        message += " With classical errors, the Predict page gives such ranges."
        fixes += errors_fix(analysis)
    gist = "the misses are lopsided" if lopsided.raised else "a few misses are far larger than the rest"
    return Finding("normality", status, message, tuple(fixes), Plot(View.QUANTILES), statistics=statistics, gist=gist)


def _rmse_over_mae(residuals: np.ndarray) -> float:
    return float(np.sqrt(residuals @ residuals * len(residuals)) / np.abs(residuals).sum())


def _evidence(residuals: np.ndarray, some: np.ndarray) -> float:
    """Shapiro and Francia's test on the sample and Geary's on all rows, each without its wildest row: one row is a
    matter for the influence check."""
    residuals, some = (np.delete(values, np.abs(values).argmax()) for values in (residuals, some))
    if np.ptp(some) < 1e-9:
        return 1.0
    geary = (np.sqrt(2 / np.pi) - 1 / _rmse_over_mae(residuals - residuals.mean())) * np.sqrt(
        len(residuals) / (1 - 3 / np.pi)
    )
    return 2 * min(shapiro_francia(some), float(norm_sf(geary)))


def _ranges(residuals: np.ndarray, lopsided: bool) -> str:
    """What becomes of the textbook's prediction interval."""
    if lopsided:
        reach = norm_isf(0.025) * residuals.std()
        above, below = (percent(float(np.mean(sign * residuals > reach)), 1) for sign in (1, -1))
        return (
            f"A textbook 95% prediction range should leave 2.5% of rows on each side; here it leaves {above} above "
            f"and {below} below."
        )
    outside = percent(float(np.mean(np.abs(residuals) > norm_isf(0.005) * residuals.std())), 1)
    return f"A textbook 99% prediction range should leave 1% of rows outside it; here it leaves {outside}."


def l_moment_ratios(values: np.ndarray) -> tuple[float, float]:
    """Returns the L-skewness and the L-kurtosis (Hosking 1990)."""
    ordered, places = np.sort(values), np.arange(len(values))
    weights = np.cumprod([(places - k) / (len(values) - 1 - k) for k in range(3)], axis=0)
    moments = np.append(ordered.mean(), weights @ ordered / len(values))
    scale, skew, tails = np.array([[-1, 2, 0, 0], [1, -6, 6, 0], [-1, 12, -30, 20]]) @ moments
    return float(skew / scale), float(tails / scale)


def shapiro_francia(values: np.ndarray) -> float:
    """Returns the p-value for normality, by Royston's (1993) approximation. It holds for 5 to 5,000 values."""
    count = len(values)
    expected = -norm_isf((np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4))
    misfit, u = 1 - np.corrcoef(np.sort(values), expected)[0, 1] ** 2, np.log(count)
    mean, spread = -1.2725 + 1.0521 * (np.log(u) - u), 1.0308 - 0.26758 * (np.log(u) + 2 / u)
    return float(norm_sf((np.log(max(misfit, 1e-300)) - mean) / spread))
